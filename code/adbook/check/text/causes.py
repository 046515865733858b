"""Why a check fails, is refused or is skipped, and what to do about it."""

from enum import StrEnum
from typing import Self

from adbook.check.text.words import Text


class Cause(StrEnum):
    """A key, which is a string, and its text in French then in English."""

    text: Text

    def __new__(cls, key: str, fr: str = "", en: str = "") -> Self:
        member = str.__new__(cls, key)
        member._value_, member.text = key, Text(fr, en)
        return member

    def __repr__(self) -> str:
        return repr(self.value)

    # Wrong values
    FORMULA = (
        "formula",
        "Le VJP contredit les différences finies, et aucun test n'a pu dire "
        "pourquoi. Comparez-le terme à terme à la dérivée.",
        "The VJP disagrees with finite differences, and no probe could tell "
        "why. Compare it with the derivative, term by term.",
    )
    NEAR_MISS = (
        "near_miss",
        "La règle est presque juste. Cherchez une constante arrondie, une "
        "approximation, ou un solveur arrêté trop tôt. Si cette précision "
        "vous suffit, déclarez-la avec tolerance=.",
        "The rule is nearly right. Look for a rounded constant, an "
        "approximation, or a solver that stops early. If this accuracy is "
        "enough, declare it with tolerance=.",
    )
    VALUE_CHANGES = (
        "value_changes",
        "La valeur de la fonction change quand on la dérive. La règle doit "
        "renvoyer la même sortie que la fonction : dans JAX, appelez la "
        "fonction décorée ; dans PyTorch, ne faites pas dépendre la sortie "
        "de requires_grad.",
        "The value changes when the function is differentiated. The rule "
        "must return the same output as the function: in JAX, call the "
        "decorated function; in PyTorch, do not let the output depend on "
        "requires_grad.",
    )
    OTHER_DRAWS = (
        "other_draws",
        "La passe arrière tire d'autres nombres aléatoires que la passe "
        "avant. Conservez le tirage, ou rejouez-le à partir de la même clé "
        "ou du même état du générateur.",
        "The backward pass draws other random numbers than the forward pass. "
        "Save the draw, or replay it from the same key or generator state.",
    )
    FORWARD_FORMULA = (
        "forward_formula",
        "Le JVP contredit les différences finies, et aucun test n'a pu dire "
        "pourquoi. Il lui faut un terme par argument.",
        "The JVP disagrees with finite differences, and no probe could tell "
        "why. It needs one term for each argument.",
    )
    SIGN = (
        "sign",
        "Le signe est inversé. Corrigez-le ou, si c'est voulu, déclarez-le "
        "avec reference=.",
        "The sign is reversed. Correct it or, if that is intended, declare "
        "it with reference=.",
    )
    ZERO = (
        "zero",
        "Aucune dérivée n'atteint cet argument. Cherchez un None, un detach, "
        "un stop_gradient, une saturation, ou un conteneur passé à apply ; "
        "s'il est constant, excluez-le avec argnums=.",
        "No derivative reaches this argument. Look for a None, a detach, a "
        "stop_gradient, saturation, or a container passed to apply; if it is "
        "a constant, leave it out with argnums=.",
    )
    SURROGATE = (
        "surrogate",
        "La fonction est plate ici, mais la règle donne une pente. S'il "
        "s'agit d'un gradient de substitution, déclarez-le avec reference=.",
        "The function is flat here, yet the rule gives a slope. If it is a "
        "surrogate gradient, declare it with reference=.",
    )
    CONJUGATE = (
        "conjugate",
        "Il y a une conjugaison en trop ou en moins. Le VJP de PyTorch "
        "conjugue la dérivée ; celui de JAX, non.",
        "A complex conjugate is missing or extra. PyTorch's VJP conjugates "
        "the derivative; JAX's does not.",
    )
    NOT_FINITE = (
        "not_finite",
        "La dérivée n'est pas finie là où la fonction est lisse. Cherchez un "
        "0/0, un inf/inf ou un 0 × inf, et récrivez la formule pour l'éviter. "
        "S'il naît dans la branche écartée d'un where, donnez à celle-ci une "
        "entrée sans danger par un second where.",
        "The derivative is not finite where the function is smooth. Look for "
        "a 0/0, an inf/inf or a 0 × inf, and rewrite the formula to avoid it. "
        "If it arises in the branch that a where discards, give that branch "
        "a safe input with a second where.",
    )
    HALF_ONLY = (
        "half_only",
        "La règle est juste en float32, mais pas dans ce type. Vérifiez le "
        "code réservé à la demi-précision, et calculez les sommes en float32.",
        "The rule is right in float32, but not in this dtype. Check any code "
        "kept for half precision, and take sums in float32.",
    )
    SHARED_LOSS = (
        "shared_loss",
        "La règle n'est juste que si tous les processus calculent la même "
        "perte. Si chacun a la sienne, la passe arrière doit additionner "
        "leurs vecteurs cotangents. Sinon, passez les mêmes tableaux entiers "
        "à tous, et découpez-les dans f.",
        "The rule is right only if all ranks compute the same loss. If each "
        "has its own, the backward pass must add up their cotangents. "
        "Otherwise give all of them the same whole arrays, and slice those "
        "inside f.",
    )
    SUMMED_LOSS = (
        "summed_loss",
        "La règle dérive la somme des pertes des processus, et compte donc "
        "plusieurs fois une perte commune. Si chacun a la sienne, donnez à "
        "chacun ses propres valeurs.",
        "The rule differentiates the sum of the ranks' losses, so it counts a "
        "shared loss several times. If each rank has its own, give each its "
        "own values.",
    )
    MODES_DIFFER = (
        "modes_differ",
        "Le JVP et le VJP ne sont pas transposés l'un de l'autre. Corrigez "
        "celui qui échoue plus haut.",
        "The JVP and the VJP are not each other's transpose. Correct the one "
        "that fails above.",
    )
    SECOND_FORMULA = (
        "second_formula",
        "Les dérivées premières sont justes ici, mais pas leur dérivée, et "
        "aucun test n'a pu dire pourquoi. Si la règle en appelle une autre, "
        "vérifiez celle-ci seule.",
        "First derivatives are right here, but their own derivative is not, "
        "and no probe could tell why. If the rule calls another, check that "
        "one alone.",
    )
    CUT_GRAPH = (
        "cut_graph",
        "Les dérivées premières sont justes, mais une valeur dont se sert la "
        "règle est coupée du graphe. Conservez des entrées ou des "
        "sorties, et recalculez le reste ; dans JAX, écrivez un custom_jvp "
        "qui obtient la sortie en appelant la fonction décorée, et qui "
        "porte @scannable s'il se trouve dans un scan. Si le "
        "premier ordre vous suffit, passez order=1.",
        "First derivatives are right, but a value that the rule uses is "
        "cut off from the graph. Save inputs or outputs, and "
        "recompute the rest; in JAX, write a custom_jvp that gets the output "
        "by calling the decorated function, with @scannable if it is inside "
        "a scan. If first order is all you need, pass order=1.",
    )
    # Linearity
    UNUSED_COTANGENT = (
        "unused_cotangent",
        "La passe arrière ignore son vecteur cotangent. Multipliez la "
        "dérivée par le gradient reçu.",
        "The backward pass leaves its cotangent unused. Multiply the "
        "derivative by the incoming gradient.",
    )
    UNUSED_TANGENT = (
        "unused_tangent",
        "Le JVP ignore son vecteur tangent. Multipliez la dérivée par ce "
        "vecteur.",
        "The JVP leaves its tangent unused. Multiply the derivative by the "
        "tangent.",
    )
    NONLINEAR_COTANGENT = (
        "nonlinear_cotangent",
        "La règle n'est pas linéaire en son vecteur cotangent : écrêtage, "
        "pénalité ou terme constant. Pour un vrai VJP, sortez cette "
        "opération de la règle.",
        "The rule is not linear in the cotangent: clipping, a penalty or a "
        "constant term. For a true VJP, move that operation out of the rule.",
    )
    NONLINEAR_TANGENT = (
        "nonlinear_tangent",
        "La règle n'est pas linéaire en son vecteur tangent, et ne peut donc "
        "pas être transposée. Appliquez where, clip ou nan_to_num au "
        "coefficient, jamais au vecteur tangent.",
        "The rule is not linear in the tangent, so it cannot be transposed. "
        "Apply where, clip or nan_to_num to the coefficient, never to the "
        "tangent.",
    )
    # Side effects and memory
    MUTATED_INPUT = (
        "mutated_input",
        "La fonction modifie son entrée. Évitez l'opération en place, ou "
        "travaillez sur une copie.",
        "The function changes its input. Avoid the in-place operation, or "
        "work on a copy.",
    )
    MUTATED_COTANGENT = (
        "mutated_cotangent",
        "La passe arrière modifie en place son vecteur cotangent, qui peut "
        "servir ailleurs. Écrivez y_bar * d, et non y_bar.mul_(d).",
        "The backward pass changes its cotangent in place, and others may "
        "still need it. Write y_bar * d, not y_bar.mul_(d).",
    )
    MUTATED_TANGENT = (
        "mutated_tangent",
        "Le JVP modifie en place son vecteur tangent, qui peut servir "
        "ailleurs. Renvoyez un nouveau tableau.",
        "The JVP changes its tangent in place, and others may still need it. "
        "Return a new array.",
    )
    MUTATED_SAVED = (
        "mutated_saved",
        "La règle modifie en place une valeur conservée. Calculez dans un "
        "nouveau tableau.",
        "The rule changes a saved value in place. Compute into a new array.",
    )
    SHARED_STATE = (
        "shared_state",
        "Un second appel change le gradient du premier. Conservez les "
        "valeurs dans ctx ou dans les résidus, pas dans une variable "
        "globale, la classe ou un tampon réutilisé.",
        "A second call changes the gradient of the first. Keep values in ctx "
        "or in the residuals, not in a global, the class or a reused buffer.",
    )
    STRIDES = (
        "strides",
        "La règle suppose ses tableaux contigus en mémoire, ce qu'un sum, un "
        "cat ou une transposée dément. Appelez .contiguous() avant un accès "
        "direct, et préférez reshape à view.",
        "The rule assumes contiguous arrays, but after a sum, a cat or a "
        "transpose they are strided. Call .contiguous() before raw access, "
        "and prefer reshape to view.",
    )
    BATCHING = (
        "batching",
        "Sous vmap, le résultat n'est pas celui d'une boucle. Dans la règle "
        "vmap, tenez compte de l'axe du lot de chaque argument ; avant un "
        "callback, donnez la même forme aux arguments.",
        "Under vmap the result is not that of a loop. In the vmap rule, heed "
        "each argument's batch axis; before a callback, broadcast the "
        "arguments.",
    )
    COMPILED = (
        "compiled",
        "Le résultat change à la compilation. Retirez de la règle les effets "
        "de bord et l'état Python.",
        "The result changes when compiled. Remove side effects and Python "
        "state from the rule.",
    )
    # Faults that show under one condition
    FROZEN = (
        "frozen",
        "La règle traite mal un argument dont le gradient n'est pas demandé. "
        "Renvoyez None à sa place, et calculez les autres gradients comme "
        "d'habitude.",
        "The rule mishandles an argument whose gradient is not wanted. "
        "Return None in its place, and compute the other gradients as usual.",
    )
    SECOND_BACKWARD = (
        "second_backward",
        "La passe arrière détruit ce dont elle a besoin. Ne modifiez pas ctx "
        "dans backward : save_for_backward libère les tableaux au bon "
        "moment.",
        "The backward pass destroys what it needs. Leave ctx unchanged in "
        "backward: save_for_backward frees arrays at the right time.",
    )
    SHAPE = (
        "shape",
        "La règle suppose une forme particulière. Cherchez un dernier bloc "
        "incomplet, un squeeze sans axe, ou un axe pris pour un autre de "
        "même taille.",
        "The rule assumes a particular shape. Look for an incomplete last "
        "block, a squeeze with no axis, or an axis mistaken for another of "
        "the same size.",
    )
    EMPTY = (
        "empty",
        "La règle échoue sur un lot vide, que la fonction accepte. Cherchez "
        "une moyenne, un max ou un reshape(-1) sur ce lot.",
        "The rule fails on an empty batch, which the function accepts. Look "
        "for a mean, a max or a reshape(-1) over that batch.",
    )
    REGION = (
        "region",
        "La formule ne vaut que sur une partie du domaine. Donnez sa pente à "
        "chaque branche de la fonction, zones plates comprises, et évitez de "
        "soustraire deux nombres voisins.",
        "The formula holds on part of the domain only. Give each branch of "
        "the function its own slope, flat parts included, and avoid "
        "subtracting two close numbers.",
    )
    INDICES = (
        "indices",
        "La règle traite les indices autrement que la fonction. Additionnez "
        "les contributions d'un indice répété, et annulez celles d'une "
        "étiquette ignorée.",
        "The rule treats indices differently from the function. Add up the "
        "contributions of a repeated index, and zero those of an ignored "
        "label.",
    )
    DEFAULT = (
        "default",
        "La règle ne prévoit pas la valeur par défaut d'un argument "
        "facultatif. Traitez ce cas, et renvoyez None pour un argument "
        "absent.",
        "The rule does not allow for an optional argument's default. Handle "
        "that case, and return None for an absent argument.",
    )
    SETTING = (
        "setting",
        "La règle ne suit pas ce réglage comme la fonction. Pensez aux axes "
        "négatifs, au reste d'une division, et à chaque branche d'une option.",
        "The rule does not follow this setting as the function does. Allow "
        "for negative axes, for the remainder of a division, and for each "
        "branch of a flag.",
    )
    TRAIN_EVAL = (
        "train_eval",
        "La fonction change avec le mode du module, et la règle ne la suit "
        "pas. Conservez le mode, et donnez à chacun sa formule.",
        "The function changes with the module's mode, and the rule does not "
        "follow. Save the mode, and give each its own formula.",
    )
    GRADIENT_DTYPE = (
        "gradient_dtype",
        "La règle impose son propre type. Créez ses tableaux dans le type de "
        "l'entrée, et renvoyez chaque gradient dans celui de son argument.",
        "The rule forces a dtype of its own. Create its arrays in the "
        "input's dtype, and return each gradient in that of its argument.",
    )
    LONG_SUM = (
        "long_sum",
        "Une longue somme cesse de croître en demi-précision. Accumulez en "
        "float32, et ne convertissez qu'à la fin.",
        "A long sum stalls in half precision. Accumulate in float32, and "
        "cast only at the end.",
    )
    AUTOCAST = (
        "autocast",
        "Sous autocast, le vecteur cotangent et les valeurs conservées n'ont "
        "pas le même type. Convertissez-les dans un même type, ou décorez "
        "forward et backward avec torch.amp.custom_fwd et custom_bwd.",
        "Under autocast the cotangent and the saved values differ in dtype. "
        "Cast them to one dtype, or decorate forward and backward with "
        "torch.amp.custom_fwd and custom_bwd.",
    )
    CHECKPOINT = (
        "checkpoint",
        "Le checkpointing recalcule les valeurs conservées, et ne les "
        "fournit qu'une fois. Lisez ctx.saved_tensors une seule fois, et "
        "évitez les effets de bord.",
        "Checkpointing recomputes the saved values, and hands them over only "
        "once. Read ctx.saved_tensors a single time, and avoid side effects.",
    )
    UNSAVED_OUTPUT = (
        "unsaved_output",
        "La règle garde sa sortie à l'insu de PyTorch, qui ne la voit donc "
        "pas changer. Conservez-la avec save_for_backward, et non dans un "
        "attribut de ctx.",
        "The rule keeps its output where PyTorch cannot see it change. Save "
        "it with save_for_backward, not in an attribute of ctx.",
    )
    HELD_MEMORY = (
        "held_memory",
        "Un tenseur rangé dans un attribut de ctx reste en mémoire tant que "
        "la perte existe. Conservez-le avec save_for_backward, qui le libère.",
        "A tensor kept as an attribute of ctx stays in memory for as long as "
        "the loss does. Keep it with save_for_backward, which frees it.",
    )
    FAKE_KERNEL = (
        "fake_kernel",
        "Le noyau factice (fake) d'un opérateur annonce d'autres formes, "
        "types ou pas mémoire que le vrai. Accordez-les, par exemple en "
        "rendant les deux résultats contigus.",
        "An operator's fake kernel promises other shapes, dtypes or strides "
        "than the real one gives. Make them agree, for instance by making "
        "both results contiguous.",
    )
    # Faults that the framework raises
    GRADIENT_STRUCTURE = (
        "gradient_structure",
        "La passe arrière doit renvoyer un gradient par entrée, dans l'ordre "
        "et de même forme. Sommez sur les axes créés par broadcasting, et "
        "renvoyez None pour ce qui ne se dérive pas.",
        "The backward pass must return one gradient for each input, in order "
        "and of the same shape. Sum over broadcast axes, and return None for "
        "what is not differentiable.",
    )
    TANGENT_STRUCTURE = (
        "tangent_structure",
        "Le JVP doit recevoir un vecteur tangent par entrée, et en renvoyer "
        "un par sortie, de même forme et de même type.",
        "The JVP must take one tangent for each input, and return one for "
        "each output, of the same shape and dtype.",
    )
    INTEGER_TANGENT = (
        "integer_tangent",
        "Le vecteur tangent d'un entier est de type float0. Pour une sortie "
        "entière, renvoyez np.zeros(shape, jax.dtypes.float0) ; ne calculez "
        "pas avec celui d'une entrée entière.",
        "The tangent of an integer has dtype float0. For an integer output, "
        "return np.zeros(shape, jax.dtypes.float0); do no arithmetic on that "
        "of an integer input.",
    )
    CAPTURED = (
        "captured",
        "La règle capture une valeur que l'on dérive. Passez celle-ci en "
        "argument, et donnez sa dérivée.",
        "A differentiated value is captured by the rule's closure. Pass it "
        "as an argument, and give its derivative.",
    )
    TANGENT_CALLBACK = (
        "tangent_callback",
        "Le vecteur tangent traverse du code externe (callback ou appel "
        "FFI), que JAX ne sait pas transposer. N'y calculez que le "
        "coefficient, ou donnez aussi la transposée : "
        "lax.custom_linear_solve pour un système linéaire, sinon un "
        "custom_vjp avec un callback pour la valeur et un autre pour le VJP.",
        "The tangent passes through outside code (a callback or an FFI "
        "call), which JAX cannot transpose. Compute only the coefficient "
        "there, or give the transpose too: lax.custom_linear_solve for a "
        "linear system, else a custom_vjp with one callback for the value "
        "and another for the VJP.",
    )
    NOT_TRANSPOSABLE = (
        "not_transposable",
        "Le JVP s'exécute, mais JAX ne sait pas transposer une opération "
        "qu'il applique au vecteur tangent, comme un solveur itératif, un "
        "noyau Pallas ou un custom_vmap. Confiez un système linéaire à "
        "lax.custom_linear_solve ; sinon, écrivez un custom_vjp.",
        "The JVP runs, but JAX cannot transpose an operation that it applies "
        "to the tangent, such as an iterative solver, a Pallas kernel or a "
        "custom_vmap. Hand a linear system to lax.custom_linear_solve; "
        "otherwise write a custom_vjp.",
    )
    NO_RULE = (
        "no_rule",
        "La fonction n'a pas de règle en mode inverse. Écrivez backward.",
        "The function has no reverse rule. Write backward.",
    )
    RAISED = (
        "raised",
        "La règle lève une erreur. Dérivez f hors du vérificateur pour en "
        "voir la trace.",
        "The rule raises an error. Differentiate f outside the checker to "
        "see the traceback.",
    )
    # What the framework refuses
    NO_FORWARD_RULE = (
        "no_forward_rule",
        "Il n'y a pas de règle pour le mode direct. Écrivez un jvp (PyTorch) "
        "ou un custom_jvp (JAX).",
        "There is no rule for forward mode. Write a jvp (PyTorch) or a "
        "custom_jvp (JAX).",
    )
    COMPILED_JVP = (
        "compiled_jvp",
        "torch.compile refuse une Function munie d'un jvp. Décorez-la avec "
        "torch.compiler.allow_in_graph.",
        "torch.compile refuses a Function that has a jvp. Decorate it with "
        "torch.compiler.allow_in_graph.",
    )
    OLDER_STYLE = (
        "older_style",
        "torch.func refuse un custom_op et le style forward(ctx, …). Écrivez "
        "une Function avec setup_context.",
        "torch.func refuses a custom_op and the forward(ctx, …) style. Write "
        "a Function with setup_context.",
    )
    NO_VMAP_RULE = (
        "no_vmap_rule",
        "Il n'y a pas de règle pour les lots. Donnez generate_vmap_rule ou "
        "vmap à la Function, ou vmap_method au callback.",
        "There is no batching rule. Give the Function generate_vmap_rule or "
        "vmap, or the callback a vmap_method.",
    )
    OPAQUE = (
        "opaque",
        "Il faudrait dériver du code externe (callback ou appel FFI). S'il "
        "calcule une valeur ou une pente, donnez-lui son propre custom_jvp. "
        "S'il reçoit un vecteur tangent ou cotangent, confiez-le à "
        "lax.custom_linear_solve pour un système linéaire ; sinon, donnez-lui "
        "un custom_vjp qui obtient son VJP par un autre callback.",
        "Outside code (a callback or an FFI call) would have to be "
        "differentiated. If it computes a value or a slope, give it a "
        "custom_jvp of its own. If it takes a tangent or a cotangent, hand "
        "it to lax.custom_linear_solve for a linear system; otherwise give "
        "it a custom_vjp that gets its VJP from another callback.",
    )
    LOOP = (
        "loop",
        "Le mode inverse ne traverse pas while_loop. Utilisez scan, ou "
        "écrivez une règle.",
        "Reverse mode cannot go through while_loop. Use scan, or write a "
        "rule.",
    )
    CONCRETE = (
        "concrete",
        "Le code lit des valeurs concrètes (NumPy, .item(), if), que cette "
        "transformation ne fournit pas. Passez par where, un callback ou une "
        "seconde Function.",
        "The code reads concrete values (NumPy, .item(), if), which this "
        "transformation does not provide. Use where, a callback or a second "
        "Function.",
    )
    OUTPUT_IN_USE = (
        "output_in_use",
        "PyTorch refuse de modifier en place une sortie conservée ou une "
        "vue, comme il le fait pour exp. Modifiez-en une copie.",
        "PyTorch refuses an in-place change to a saved output or a view, as "
        "it does for exp. Change a copy of it.",
    )
    NOT_IMPLEMENTED = (
        "not_implemented",
        "La règle ou la bibliothèque refuse cette transformation. Son message "
        "est dans report.findings.",
        "The rule or the framework refuses this transformation. Its message "
        "is in report.findings.",
    )
    # What the framework gets wrong on a right rule
    UPSTREAM_NESTED = (
        "upstream_nested",
        "PyTorch désactive le mode direct dans jvp, ce qui fausse même une "
        "Function correcte. Décorez la classe avec nestable, du module "
        "adbook.examples.common.torch_plumbing.",
        "PyTorch turns forward mode off inside jvp, which spoils even a "
        "correct Function. Decorate the class with nestable, from "
        "adbook.examples.common.torch_plumbing.",
    )
    UPSTREAM_OPERATOR = (
        "upstream_operator",
        "PyTorch donne 0 en mode direct à travers tout custom_op. "
        "Enveloppez-le dans une Function munie d'un jvp.",
        "PyTorch gives 0 in forward mode through any custom_op. Wrap it in a "
        "Function that has a jvp.",
    )
    UPSTREAM_ONCE = (
        "upstream_once",
        "Avec once_differentiable, PyTorch peut perdre le second ordre sans "
        "lever d'erreur. Ne dérivez qu'une fois, ou rendez backward "
        "dérivable.",
        "With once_differentiable, PyTorch can drop the second order without "
        "raising. Differentiate once only, or make backward differentiable.",
    )
    UPSTREAM_BUILT_IN = (
        "upstream_built_in",
        "Le mode direct d'une opération de PyTorch est en cause, pas votre "
        "règle. Utilisez le mode inverse, et jacrev de jacrev au second "
        "ordre.",
        "The forward mode of one of PyTorch's own operations is at fault, "
        "not your rule. Use reverse mode, and jacrev of jacrev at second "
        "order.",
    )
    UPSTREAM_POINT = (
        "upstream_point",
        "f n'a aucune règle personnalisée, et la dérivée qu'en donne la "
        "bibliothèque est fausse en ce point. Évitez-le, ou écrivez une "
        "règle.",
        "f has no custom rule, and the framework's own derivative of it is "
        "wrong at this point. Avoid the point, or write a rule.",
    )
    UPSTREAM_COMPILE = (
        "upstream_compile",
        "torch.compile ignore aussi une règle correcte sous torch.func. "
        "Décorez la Function avec torch.compiler.allow_in_graph.",
        "torch.compile also ignores a correct rule under torch.func. "
        "Decorate the Function with torch.compiler.allow_in_graph.",
    )
    UPSTREAM_SUM = (
        "upstream_sum",
        "Les opérations de la bibliothèque perdent elles-mêmes cette longue "
        "somme en demi-précision. Gardez en float32 les paramètres partagés "
        "par beaucoup de lignes.",
        "The framework's own operations lose this long sum in half "
        "precision. Keep parameters that many rows share in float32.",
    )
    # What cannot be decided, or was not tried
    BY_DESIGN = (
        "by_design",
        "Cette opération de la bibliothèque s'écarte à dessein des "
        "différences finies, qui ne peuvent donc pas juger ce qui la "
        "traverse. Vérifiez votre règle sans elle.",
        "This built-in departs from finite differences by design, so they "
        "cannot judge what passes through it. Check your rule without it.",
    )
    KINK = (
        "kink",
        "Les pentes à gauche et à droite diffèrent : les différences finies "
        "ne peuvent pas trancher. Éloignez-vous de ce point anguleux.",
        "The slopes on the left and right differ, so finite differences "
        "cannot decide. Move away from this kink.",
    )
    NOISE = (
        "noise",
        "La fonction saute ou est bruitée ici : les différences finies ne "
        "peuvent pas trancher. Changez de point ou, pour un solveur, "
        "resserrez sa tolérance ou déclarez-la avec tolerance=.",
        "The function jumps or has noise here, so finite differences cannot "
        "decide. Try another point or, for a solver, tighten its tolerance "
        "or declare it with tolerance=.",
    )
    EDGE = (
        "edge",
        "Ce point est au bord du domaine : les différences finies ne peuvent "
        "pas trancher. Prenez un point intérieur.",
        "This point is on the edge of the domain, so finite differences "
        "cannot decide. Take one inside it.",
    )
    PRECISION = (
        "precision",
        "La dérivée se perd dans les arrondis de la fonction. Passez en "
        "float64, ou changez de point.",
        "The derivative is lost in the function's rounding noise. Use "
        "float64, or try another point.",
    )
    RANDOM = (
        "random",
        "Deux appels de la fonction diffèrent, même en rejouant les "
        "générateurs globaux. Passez son générateur aléatoire en argument, "
        "ou fixez sa graine dans f.",
        "Two calls of the function differ, even with the global generators "
        "replayed. Pass its random generator as an argument, or fix its seed "
        "inside f.",
    )
    LOW_PRECISION = (
        "low_precision",
        "La fonction calcule en float32 ou moins, malgré son type : la règle "
        "est juste à cette précision.",
        "The function works in float32 or less, despite its dtype: the rule "
        "is right to that precision.",
    )
    FIRST_ORDER = (
        "first_order",
        "Corrigez d'abord la dérivée première.",
        "Fix the first derivative first.",
    )
    NOT_REQUESTED = (
        "not_requested",
        "torch.compile est lent : demandez-le avec compile=True.",
        "torch.compile is slow: ask for it with compile=True.",
    )
    KERNEL = (
        "kernel",
        "f confie des adresses à du code compilé, que d'autres tailles, types "
        "ou indices pourraient faire déborder. Les valeurs restent dans "
        "l'intervalle donné. Si ce code vérifie ses entrées, passez "
        "explore=True.",
        "f hands addresses to compiled code, which other sizes, dtypes or "
        "indices could make overrun. Values stay within the range given. If "
        "that code checks its inputs, pass explore=True.",
    )
    RANKS = (
        "ranks",
        "Ce test ne se fait pas sur plusieurs processus.",
        "This check does not run on several ranks.",
    )
    NO_STRIDES = (
        "no_strides",
        "JAX n'expose pas la disposition de ses tableaux en mémoire.",
        "JAX does not expose how its arrays lie in memory.",
    )
    FIRST_ORDER_ONLY = (
        "first_order_only",
        "Seul le premier ordre est demandé.",
        "Only first order was asked for.",
    )
    NOT_REPLAYED = (
        "not_replayed",
        "Les tirages aléatoires ne se rejouent pas sous cette transformation.",
        "Random draws cannot be replayed under this transformation.",
    )
    NO_OTHER_POINT = (
        "no_other_point",
        "La fonction échoue ou n'est pas lisse pour toutes les autres valeurs "
        "essayées. Appelez check_rule en d'autres points de son domaine.",
        "The function fails or is not smooth at every other value tried. "
        "Call check_rule at other points of its domain.",
    )
    NOT_APPLICABLE = (
        "not_applicable",
        "Il n'y a rien de tel à essayer pour cet appel.",
        "There is nothing of this kind to try for this call.",
    )
