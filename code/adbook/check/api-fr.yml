adbook.check.Report:
  digest: "7129ae5f"
  text: |
    Ce qu'a trouvé `check_rule`. Le rapport s'affiche en tableau, et vaut vrai
    si `ok` est vrai.

    Attributes:
        findings: un `Finding` par test, sous le nom de celui-ci.
        arguments: les arguments et les paramètres qui ont été dérivés.
        required: les tests qui doivent réussir, outre `"reverse"`.
        language: la langue d'affichage.
        unchecked: les entrées et les sorties flottantes laissées de côté.
        explored: le nombre de points jugés ; 0 avec `explore=False`.
        counterexample: les plus petits `args` trouvés pour lesquels un test
            échoue, ou `None`. Repassez-les avec les mêmes options.
        counterexample_kwargs: les `kwargs` qui les accompagnent.
        excluded: ceux de `unchecked` qui sont écartés à dessein : par
            `argnums`, ou en tant que nombres fixés dans un `partial`.

    Members:
        status: le statut de chaque test, sous son nom.
        ok: vrai si rien n'échoue, et si le mode inverse et tous les tests
            exigés réussissent.
        resolution: à peu près la plus petite erreur relative sur le gradient
            qui aurait été vue.
        assert_ok(): lève une exception, sauf si `ok` est vrai. Avertit de ce
            qui n'est pas vérifié ou est faux en amont.
        summary(): donne le tableau sans les réussites, les omissions
            ordinaires ni les répétitions.

adbook.check.Finding:
  digest: "375b226d"
  text: |
    Le résultat d'un test.

    Attributes:
        status: `"pass"`, `"fail"`, `"unsupported"`, `"upstream"` ou
            `"skipped"`.
        cause: un mot-clé pour la cause, ou pour la raison d'une
            omission.
        argument: l'argument en cause, par exemple « 2 (b) ».
        got: ce qu'a donné la règle.
        expected: ce qu'elle aurait dû donner.
        entry: la dérivée partielle dont il s'agit, par exemple
            « ∂y[3]/∂x[3] ». Si ce champ est vide, les deux valeurs sont prises
            dans une direction aléatoire.
        error: l'exception levée par la bibliothèque, le cas échéant.
        condition: quand la règle échoue, si ce n'est pas toujours, par exemple
            « sous autocast ».
        digits: le nombre de chiffres exacts, si la règle est presque juste.
        resolution: à peu près la plus petite erreur relative qui ne serait pas
            passée, si le test compare à des différences finies.

    Members:
        is_mismatch: vrai si le test a échoué sur un nombre faux, sans
            exception.
