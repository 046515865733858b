adbook.check_rule:
  digest: "bd970c33"
  text: |
    Vérifie les dérivées de `f` en `args`, et en d'autres entrées semblables.

    Les tableaux flottants et complexes sont dérivés, même dans des conteneurs
    imbriqués, de même que les paramètres des modules et les tenseurs que `f`
    capture. Le rapport nomme ce qui est laissé de côté. Les tirages aléatoires
    sont rejoués. Les tableaux, les modules, les états aléatoires et les
    réglages de l'appelant restent intacts. Si `f` communique entre processus,
    appelez cette fonction dans chacun.

    Args:
        f: une fonction PyTorch ou JAX, ou un module.
        args: le tuple de ses arguments, qui déterminent la bibliothèque.
        kwargs: ses arguments nommés.
        reference: un substitut dont la règle doit donner la dérivée, à la
            place de celle de `f`.
        argnums: les seules positions à dériver. Par défaut, toutes ; dans
            PyTorch, les tenseurs qui ont `requires_grad`, s'il y en a.
        order: 1 pour ne vérifier que les dérivées premières.
        tolerance: l'erreur relative à accepter, par exemple celle d'un solveur
            itératif. Par défaut, seulement ce qu'expliquent les arrondis.
        explore: par défaut, d'autres formes, valeurs et contextes sont aussi
            essayés, sauf ceux qui pourraient faire déborder un noyau compilé.
            `False` s'en tient à `args`. `True` essaie tout, et compte comme un
            échec un défaut dans une autre précision.
        require: les tests qui doivent réussir, outre `"reverse"`.
        compile: indique s'il faut essayer `torch.compile`, qui est lent, ou
            nomme son backend. Exiger `"jit"` l'active. Dans JAX, `jit` est
            toujours essayé.
        language: `"en"` ou `"fr"`. Par défaut `BOOK_LANG`, sinon l'anglais.
        seed: la graine des directions et des entrées aléatoires.
        progress: indique si un long calcul affiche sa progression. Par défaut,
            seulement dans un terminal ou un notebook.

    Returns:
        Un `Report`. Dans un test, écrivez `check_rule(f, args).assert_ok()`.

    Raises:
        TypeError: si `args` n'est pas un tuple, ou s'il contient des tableaux
            des deux bibliothèques, ou d'aucune.
        ValueError: s'il n'y a rien à dériver, si `f` lève une exception ou
            donne NaN en `args`, ou si les entrées et les sorties comptent plus
            de 20 millions de coefficients.
