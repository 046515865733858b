adbook.examples.matrices:
  digest: "c4954fa9"
  text: |
    La log-densité gaussienne et la racine carrée d'une matrice.

    Les deux fonctions prennent une seule matrice symétrique définie positive,
    de forme (n, n) ; pour un lot, utilisez `vmap`. Elles admettent les deux
    modes, à tout ordre, même si des valeurs propres sont égales. Le gradient
    par rapport à la matrice est symétrique. Les différences finies déplacent
    un coefficient à la fois : testez donc `lambda a: f((a + a.T) / 2)`.

    Les entiers sont convertis. La demi-précision lève TypeError, et une
    mauvaise forme ValueError. Une matrice lève aussi ValueError si elle ne
    partage pas la moitié de ses chiffres avec sa transposée, si elle n'est pas
    définie positive, ou si sa matrice de corrélation est singulière aux
    arrondis près. Sous `vmap`, `jit` et `torch.compile`, elle donne à la place
    NaN, dans la valeur et ses dérivées.

adbook.examples.matrices.*.gaussian_log_density:
  digest: "a0b86992"
  text: |
    Renvoie log N(y ; 0, covariance), pour y de forme (n,).

adbook.examples.matrices.*.matrix_sqrt:
  digest: "61075165"
  text: |
    Renvoie la matrice symétrique définie positive s telle que `s @ s` vaille a.
