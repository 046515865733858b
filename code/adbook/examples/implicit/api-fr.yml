adbook.examples.implicit:
  digest: "776b518e"
  text: |
    Points fixes et équation de Lyapunov.

adbook.examples.implicit.*.fixed_point:
  digest: "049d02f8"
  text: |
    Renvoie le z tel que z == step(z, params), en itérant à partir de start.

    `step` doit être une contraction près de z, et renvoyer un tableau de même
    forme et de même type que `start`. `params` est un tableau, ou un tuple ou
    un dictionnaire de tableaux. Les dérivées viennent d'une seconde itération,
    qui ne forme aucune jacobienne.

    Chaque itération se poursuit jusqu'à ce que l'erreur de chaque coefficient,
    mesurée à l'aide d'une copie déplacée de z, soit inférieure à `tolerance`
    fois ce coefficient, ou fois les termes qui s'y compensent : par défaut
    `3e-6` en float32, `3e-13` en float64. Les arrondis ajoutent environ
    eps / (1 - r) si `step` contracte d'un facteur r. L'itération dispose de
    `max_iterations` pas pour ralentir, et d'à peu près autant pour le contrôle.

    PyTorch : une itération qui ne converge pas lève une `ValueError`. Les
    tenseurs que `step` capture sont dérivés eux aussi ; si c'est impossible,
    par exemple pour l'argument direct d'une autre `Function`, une `ValueError`
    demande de le passer dans `params`. `torch.compile` interrompt son graphe
    le temps de l'appel.

    JAX : une itération qui ne converge pas lève une `ValueError`, ou donne NaN
    sous `jit` et `vmap`, et dans une dérivée. Les tableaux que `step` capture
    sont dérivés eux aussi. Hors de `jit`, chaque appel recompile ses boucles.

adbook.examples.implicit.*.solve_lyapunov:
  digest: "94419a43"
  text: |
    Renvoie le P tel que P = A P Aᵀ + Q ; SciPy résout chaque système.

    `a` et `q` ont la forme (n, n), en float32, en float64 ou en entiers. `q`
    n'a pas à être symétrique. S'il n'est pas fini, le résultat est NaN. Chaque
    solution est corrigée par son résidu, et contrôlée coefficient par
    coefficient.

    PyTorch : si `a` a une valeur propre de module 1 ou plus, ou si son
    conditionnement ne permet pas d'obtenir six chiffres, la fonction lève une
    `ValueError`.

    JAX : si `a` a une valeur propre de module 1 ou plus, ou si son
    conditionnement ne permet pas d'obtenir six chiffres, la fonction lève une
    `ValueError`, ou donne NaN sous `jit` et `vmap`, et dans une dérivée.
