adbook.examples.signatures:
  digest: "807e892c"
  text: |
    Formes, conteneurs, entiers et complexes.

    `polar` et `top_k` appliquent le broadcasting à leurs tableaux. `top_k`
    agit le long du dernier axe, et retient les coefficients où `mask` est
    vrai, ou vaut 1 ; elle refuse un masque additif. Les entiers sont convertis
    en flottants, et seule `kerr` accepte des complexes.

    Dans PyTorch, seule `polar` a un mode direct. Dans JAX, seules
    `global_norm` et `top_k` en ont un.

adbook.examples.signatures.*.global_norm:
  digest: "5bc80b2e"
  text: |
    Renvoie la norme euclidienne d'un arbre ; son gradient en 0 est nul.

adbook.examples.signatures.*.kerr:
  digest: "d04eefec"
  text: |
    Renvoie z exp(i |z|²) : déphase z d'un angle égal à son intensité.

adbook.examples.signatures.*.polar:
  digest: "885fc7b7"
  text: |
    Renvoie le rayon et l'angle de (x, y) ; le gradient en 0 vaut NaN.

adbook.examples.signatures.*.top_k:
  digest: "60f875f4"
  text: |
    Renvoie les k plus grandes valeurs qu'autorise le masque, et leurs indices.

    S'il en autorise moins de k, les dernières valeurs sont -inf.
