adbook.examples.sinkhorn:
  digest: "af6853db"
  text: |
    Transport optimal entropique.

adbook.examples.sinkhorn.*.transport_plan:
  digest: "9bb487ff"
  text: |
    Renvoie le plan de transport entropique entre les poids a et b.

    Le plan P minimise ⟨P, cost⟩ + epsilon Σ P log P. `cost` est une matrice n
    × m à coefficients finis ; `a` et `b` sont strictement positifs, et chacun
    est normalisé pour que sa somme vaille 1. L'itération s'arrête quand
    l'écart relatif entre chaque somme de ligne ou de colonne et son poids ne
    dépasse plus `tolerance` : par défaut `6e-6` en float32, `2e-12` en
    float64.

    P est dérivé implicitement par rapport à `cost`, `a`, `b` et `epsilon`,
    dans les deux modes et à tout ordre. La dérivée est refusée si
    elle risque de perdre plus de la moitié des chiffres de `tolerance`, par
    exemple quand P est presque diagonal par blocs.

    Une entrée incorrecte, un défaut de convergence ou une dérivée refusée
    lèvent une erreur. Sous `vmap` et dans du code compilé, on obtient NaN à la
    place, dans le plan et ses dérivées, ou dans la seule dérivée si c'est elle
    qui est refusée.
