adbook.examples.fused:
  digest: "75e0868d"
  text: |
    Une couche linéaire fusionnée avec l'entropie croisée.

adbook.examples.fused.*.linear_cross_entropy:
  digest: "64b8d882"
  text: |
    Renvoie l'entropie croisée moyenne des logits `hidden @ weight.T`.

    Les formes sont (..., variables), (classes, variables) et (...). Seules `chunk`
    lignes de logits existent à la fois. La moyenne écarte les lignes d'étiquette
    -100 ; s'il n'en reste aucune, elle vaut NaN et son gradient est nul. En
    demi-précision, les sommes et le résultat sont en float32.

    Toute autre étiquette hors limites lève une `ValueError`, de même que des
    logits qui débordent. Dans du code compilé et sous `vmap`, la perte et son
    gradient valent alors NaN.

    PyTorch : sous `torch.autocast`, les produits se font en bfloat16 si on le
    demande, mais jamais en float16.
