adbook.examples.surrogates:
  digest: "9e7b7579"
  text: |
    Gradients de substitution.

    Aucune de ces règles n'est la vraie dérivée. `clip_gradient` et
    `add_penalty` n'ont pas de mode direct. Elles agissent une fois par appel,
    et `vmap` ne fait qu'un appel : sur un poids commun à tous les exemples,
    elles agissent une seule fois, sur la somme de leurs gradients. Une boucle
    fait autant d'appels qu'il y a d'exemples. Pour agir sur le gradient de chaque exemple,
    placez `grad` à l'intérieur de `vmap`.

    Dans PyTorch, `scale`, `bound` et `weight` sont des nombres Python, et ne
    sont pas dérivés. Les règles restent en vigueur sous `torch.compile`.

    Dans JAX, ce sont des scalaires, éventuellement tracés. Une valeur
    incorrecte lève une `ValueError` ou, si elle est tracée, donne NaN pour la
    valeur et le gradient.

adbook.examples.surrogates.*.straight_through_round:
  digest: "ad8b05a6"
  text: |
    Arrondit x, et laisse passer le gradient tel quel.

adbook.examples.surrogates.*.straight_through_sign:
  digest: "550e4d7e"
  text: |
    Renvoie le signe de x, avec une pente de 1 sur [−1, 1] et de 0 ailleurs.

adbook.examples.surrogates.*.reverse_gradient:
  digest: "a84b8186"
  text: |
    Renvoie x, et multiplie son gradient par `-scale`.

adbook.examples.surrogates.*.clip_gradient:
  digest: "527373f5"
  text: |
    Renvoie x, et écrête chaque coefficient de son gradient à `[-bound,
    bound]`.

    Chaque appel écrête une fois, après avoir additionné les contributions de
    tous les usages de son résultat.

adbook.examples.surrogates.*.add_penalty:
  digest: "60828abf"
  text: |
    Renvoie x, et ajoute `weight * x` à son gradient, une fois par appel.
