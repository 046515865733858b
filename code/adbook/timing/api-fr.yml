adbook.timing.compare:
  digest: "b18c0b87"
  text: |
    Chronomètre des concurrents sur les mêmes arguments. Le premier sert de
    référence.

    Chacun est appelé deux fois, et doit s'accorder avec `expected` ou, à
    défaut, avec les autres : même type, même forme et mêmes valeurs. Les
    entiers doivent être égaux. Un coefficient réel peut s'écarter d'une
    fraction de sa valeur, ou de la médiane du tableau si elle est plus grande :
    1e-9 en float64, 1e-4 en float32, 0,01 en float16 et 0,05 en bfloat16, selon
    le moins précis de son type et de ceux des arguments. Avec `tolerance`,
    l'écart permis est cette fraction du plus grand coefficient de chaque
    tableau.

    Tant qu'une dispersion dépasse 10 %, de nouveaux tours remplacent les
    premiers. Si elle persiste, le tableau ne donne pas de rapport. Pour
    chronométrer une compilation, les caches de JAX sont d'abord vidés.

    Avec `memory`, un appel de plus donne le `peak_memory` de chaque
    concurrent. Avec `progress`, une barre apparaît si le travail dépasse deux
    secondes. Affichez le résultat pour voir son tableau. Des comparaisons de
    même `name` et de `size` différents forment une série.

adbook.timing.peak_memory:
  digest: "b1657827"
  text: |
    Compte les octets occupés au plus fort d'un appel, hors ses arguments.

    Les sorties sont comptées. Le chiffre couvre les tenseurs de PyTorch, le
    plan de XLA si `function` est le résultat de `jax.jit`, et les tableaux de
    NumPy, y compris à l'intérieur d'un appel à PyTorch ou à JAX. La mémoire
    qu'une bibliothèque en C se réserve lui échappe. Du code JAX hors de `jit`
    ne peut pas être pesé, et donne None.

adbook.timing.torch_tools.bytes_kept:
  digest: "d33a4f59"
  text: |
    Compte les octets qu'un appel PyTorch conserve pour sa passe arrière.

    Chaque bloc de mémoire compte une fois et en entier, même s'il appartient à
    un argument. PyTorch ne conserve rien si aucun tenseur ne demande de
    gradient.

adbook.timing.Contender:
  digest: "dd43f251"
  text: |
    Une façon de calculer un résultat.

    `label` est un texte, ou un couple de textes français et anglais. `convert`
    est appliqué à chaque argument, hors chronométrage. `compiler`, par exemple
    `jax.jit`, est appliqué à `function` et chronométré à part, avec le premier
    appel. `needs` énumère des paquets facultatifs, ou `COMPILER`. Un
    concurrent `partial` ne renvoie que les premiers tableaux du résultat, par
    exemple une valeur sans son gradient. `figures` contient des nombres à
    enregistrer avec les temps.

adbook.timing.Comparison:
  digest: "f98aadb4"
  text: |
    Des concurrents chronométrés ensemble, accessibles par leur nom. Le premier
    sert de référence.

    Members:
        ratio(name, baseline=None): divise le temps médian d'un concurrent par
            celui de la référence.
        break_even(compiled, eager): compte les appels qui amortissent la
            compilation ; renvoie l'infini si elle ne l'est jamais.
