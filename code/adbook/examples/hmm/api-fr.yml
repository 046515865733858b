adbook.examples.hmm:
  digest: "5bc10b45"
  text: |
    La vraisemblance d'un modèle de Markov caché.

adbook.examples.hmm.*.log_likelihood:
  digest: "ef9315fb"
  text: |
    Renvoie la log-vraisemblance d'un modèle de Markov caché à K états.

    `initial`, de forme (K,), est la loi du premier état. La ligne i de
    `transition`, de forme (K, K), est celle de l'état qui suit i. Le coefficient
    (t, j) de `log_emission`, de forme (T, K), est la log-densité de l'observation
    t dans l'état j. Le résultat a le plus large de leurs types, et au moins float32.

    Les probabilités sont dérivées comme des coefficients libres : leur somme peut
    différer de 1. Une probabilité strictement négative lève une `ValueError`, ou
    donne NaN dans du code compilé et sous `vmap`. Elles peuvent valoir 0, et les
    log-émissions -inf. Des données impossibles donnent -inf, et un gradient NaN.
    Une dérivée par rapport à une probabilité nulle peut déborder, et valoir inf
    ou NaN. À partir du troisième ordre, elle n'est pas fiable si l'écart entre les
    poids des états dépasse l'étendue du type.

    PyTorch : `torch.compile` coupe son graphe à cet appel.

adbook.examples.hmm.*.compiled_log_likelihood:
  digest: "6d8dd40b"
  text: |
    Renvoie `log_likelihood`, calculée sur le processeur par un noyau C++.

    Le premier appel compile le noyau, avec `CXX`, g++ ou clang++, et lève
    RuntimeError s'il n'y a pas de compilateur. La bibliothèque est conservée dans
    le dossier `adbook` de `XDG_CACHE_HOME`, par défaut `~/.cache`. Chaque appel
    calcule aussi le gradient. Les dérivées secondes sont exactes ; les dérivées
    troisièmes lèvent une erreur.

    JAX : les tableaux d'un autre appareil sont copiés vers le processeur, et les
    résultats en sens inverse.
