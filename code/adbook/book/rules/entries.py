"""The operations of the table, section by section."""

from adbook.book.rules.entry import Domain, Entry

VECTOR = Domain("n")
POSITIVE = Domain("n", "positive")
NONZERO = Domain("n", "nonzero")
MATRIX = Domain("mn")
SQUARE = Domain("nn")
INVERTIBLE = Domain("nn", "invertible")
SYMMETRIC = Domain("nn", "symmetric")
DEFINITE = Domain("nn", "definite")

ELEMENTWISE = [
    Entry(
        "exp",
        ("Exponentielle", "Exponential"),
        {"x": VECTOR},
        value="y = exp(x)",
        jvp="y_dot = y * x_dot",
        vjp="x_bar = y * y_bar",
        fails=(
            "La valeur est infinie dès $x = 89$ en float32, et $x = 710$ en "
            "float64.",
            "The value is infinite from $x = 89$ in float32, and $x = 710$ "
            "in float64.",
        ),
    ),
    Entry(
        "log",
        ("Logarithme", "Logarithm"),
        {"x": POSITIVE},
        value="y = log(x)",
        jvp="y_dot = x_dot / x",
        vjp="x_bar = y_bar / x",
        fails=(
            "En 0, même un cotangent nul donne 0/0, donc NaN "
            "(@sec-pitfalls-where).",
            "At 0, even a zero cotangent gives 0/0, which is NaN "
            "(@sec-pitfalls-where).",
        ),
    ),
    Entry(
        "sqrt",
        ("Racine carrée", "Square root"),
        {"x": POSITIVE},
        value="y = sqrt(x)",
        jvp="y_dot = x_dot / (2 * y)",
        vjp="x_bar = y_bar / (2 * y)",
        fails=(
            "En 0, la valeur est finie mais la dérivée est infinie.",
            "At 0 the value is finite, but the derivative is infinite.",
        ),
    ),
    Entry(
        "power",
        ("Puissance", "Power"),
        {"x": POSITIVE, "a": Domain("")},
        value="y = x**a",
        jvp="y_dot = a * x**(a - 1) * x_dot + a_dot * y * log(x)",
        vjp="x_bar = a * x**(a - 1) * y_bar; a_bar = inner(y_bar, y * log(x))",
        fails=(
            r"Le terme en $\log x$ vaut NaN pour $x \le 0$ : omettez-le si "
            "l'exposant est constant.",
            r"The term in $\log x$ is NaN for $x \le 0$: leave it out if the "
            "exponent is constant.",
        ),
    ),
    Entry(
        "tanh",
        ("Tangente hyperbolique", "Hyperbolic tangent"),
        {"x": VECTOR},
        value="y = tanh(x)",
        jvp="y_dot = (1 - y**2) * x_dot",
        vjp="x_bar = (1 - y**2) * y_bar",
        fails=(
            "En float32, $y$ s'arrondit à 1 vers $x = 10$, et la dérivée à 0 "
            "(@sec-pitfalls-saturation).",
            "In float32, $y$ rounds to 1 near $x = 10$, and the derivative "
            "to 0 (@sec-pitfalls-saturation).",
        ),
    ),
    Entry(
        "sigmoid",
        ("Sigmoïde", "Sigmoid"),
        {"x": VECTOR},
        value="y = 1 / (1 + exp(-x))",
        jvp="y_dot = y * (1 - y) * x_dot",
        vjp="x_bar = y * (1 - y) * y_bar",
        fails=(
            "En float32, $1 - y$ s'arrondit à 0 dès $x = 17$. La sigmoïde de "
            "$-x$ donne ce facteur sans soustraction.",
            "In float32, $1 - y$ rounds to 0 from $x = 17$. The sigmoid of "
            "$-x$ gives that factor with no subtraction.",
        ),
    ),
    Entry(
        "softplus",
        ("Softplus", "Softplus"),
        {"x": VECTOR},
        value="y = log(1 + exp(x))",
        jvp="y_dot = x_dot / (1 + exp(-x))",
        vjp="x_bar = y_bar / (1 + exp(-x))",
        fails=(
            "L'exponentielle peut déborder : calculez la valeur par "
            "`logaddexp`, et multipliez par `sigmoid(x)` au lieu de diviser.",
            "The exponential can overflow: compute the value with "
            "`logaddexp`, and multiply by `sigmoid(x)` instead of dividing.",
        ),
    ),
    Entry(
        "relu",
        ("ReLU", "ReLU"),
        {"x": NONZERO},
        value="y = maximum(x, 0)",
        jvp="y_dot = (y > 0) * x_dot",
        vjp="x_bar = (y > 0) * y_bar",
        fails=(
            "Il n'y a pas de dérivée en 0 ; la règle y choisit 0 "
            "(@sec-surrogates-kinks).",
            "There is no derivative at 0, where the rule chooses 0 "
            "(@sec-surrogates-kinks).",
        ),
    ),
    Entry(
        "multiply",
        ("Produit terme à terme", "Elementwise product"),
        {"u": VECTOR, "v": VECTOR},
        value="y = u * v",
        jvp="y_dot = u_dot * v + u * v_dot",
        vjp="u_bar = y_bar * v; v_bar = y_bar * u",
        fails=(
            "Si les formes diffèrent, sommez chaque cotangent sur les axes "
            "le long desquels son entrée a été répétée "
            "(@sec-signatures-broadcasting).",
            "If the shapes differ, sum each cotangent over the axes along "
            "which its input was repeated (@sec-signatures-broadcasting).",
        ),
    ),
    Entry(
        "divide",
        ("Quotient", "Quotient"),
        {"u": VECTOR, "v": NONZERO},
        value="y = u / v",
        jvp="y_dot = (u_dot - y * v_dot) / v",
        vjp="u_bar = y_bar / v; v_bar = -(u_bar * y)",
        fails=(
            "Ne repassez pas par $u / v^2$ : le carré déborde ou s'arrondit "
            "à 0 bien avant $v$.",
            "Do not rewrite it with $u / v^2$: the square overflows, or "
            "rounds to 0, long before $v$ does.",
        ),
    ),
]

SUMS = [
    Entry(
        "sum",
        ("Somme", "Sum"),
        {"x": VECTOR},
        value="y = sum(x)",
        jvp="y_dot = sum(x_dot)",
        vjp="x_bar = y_bar * ones(n)",
        fails=(
            "Pour une somme le long d'un axe, rétablissez cet axe dans "
            r"$\bar y$ avant de le répéter. Pour une moyenne, divisez tout "
            "par $n$.",
            r"For a sum along one axis, put that axis back in $\bar y$ "
            "before repeating it. For a mean, divide everything by $n$.",
        ),
    ),
    Entry(
        "broadcast",
        ("Ajout d'un biais (broadcasting)", "Adding a bias (broadcasting)"),
        {"X": MATRIX, "b": VECTOR},
        value="Y = X + outer(ones(m), b)",
        jvp="Y_dot = X_dot + outer(ones(m), b_dot)",
        vjp="X_bar = Y_bar; b_bar = Y_bar.T @ ones(m)",
        fails=(
            "Dans le code, ce sont `X + b` et `Y_bar.sum(0)`. Si $m = n$, "
            "sommer sur le mauvais axe ne lève aucune erreur.",
            "In code these are `X + b` and `Y_bar.sum(0)`. If $m = n$, "
            "summing over the wrong axis raises no error.",
        ),
    ),
    Entry(
        "index",
        ("Indexation", "Indexing"),
        {"x": VECTOR, "k": Domain("p", "index")},
        value="y = x[k]",
        jvp="y_dot = x_dot[k]",
        vjp="x_bar = scatter(y_bar, k, n)",
        fails=(
            "Si un indice se répète, `x_bar[k] += y_bar` ne le compte qu'une "
            "fois. Utilisez `index_add` (PyTorch) ou `.at[k].add` (JAX).",
            "If an index repeats, `x_bar[k] += y_bar` counts it only once. "
            "Use `index_add` (PyTorch) or `.at[k].add` (JAX).",
        ),
    ),
    Entry(
        "max",
        ("Maximum", "Maximum"),
        {"x": VECTOR},
        value="k = argmax(x); y = x[k]",
        jvp="y_dot = x_dot[k]",
        vjp="x_bar = y_bar * unit(k, n)",
        fails=(
            "Il n'y a pas de dérivée si le maximum est atteint plusieurs "
            "fois ; la règle donne alors tout au premier indice.",
            "There is no derivative at a tie, where the rule gives "
            "everything to the first index.",
        ),
    ),
    Entry(
        "cumsum",
        ("Somme cumulée", "Cumulative sum"),
        {"x": VECTOR},
        value="y = cumsum(x)",
        jvp="y_dot = cumsum(x_dot)",
        vjp="x_bar = flip(cumsum(flip(y_bar)))",
        fails=(
            "Cumulez bien depuis la fin : retrancher les sommes partielles "
            "du total perd les petits termes.",
            "Accumulate from the end: subtracting partial sums from the "
            "total loses the small terms.",
        ),
    ),
    Entry(
        "prod",
        ("Produit des coefficients", "Product of the entries"),
        {"x": NONZERO},
        value="y = prod(x)",
        jvp="y_dot = y * sum(x_dot / x)",
        vjp="x_bar = y_bar * y / x",
        fails=(
            "Un coefficient nul donne NaN, alors que la dérivée existe : "
            "remplacez $y / x_i$ par le produit des autres coefficients.",
            "A zero entry gives NaN, although the derivative exists: replace "
            "$y / x_i$ with the product of the other entries.",
        ),
    ),
]

PRODUCTS = [
    Entry(
        "matmul",
        ("Produit matriciel", "Matrix product"),
        {"A": MATRIX, "B": Domain("np")},
        value="Y = A @ B",
        jvp="Y_dot = A_dot @ B + A @ B_dot",
        vjp="A_bar = Y_bar @ B.T; B_bar = A.T @ Y_bar",
        fails=(
            "Avec des matrices carrées, une transposée oubliée ne lève "
            "aucune erreur (@sec-pitfalls-transpose).",
            "With square matrices, a forgotten transpose raises no error "
            "(@sec-pitfalls-transpose).",
        ),
    ),
    Entry(
        "quadratic",
        ("Forme quadratique", "Quadratic form"),
        {"A": SQUARE, "x": VECTOR},
        value="y = inner(x, A @ x)",
        shared="g = (A + A.T) @ x",
        jvp="y_dot = inner(x, A_dot @ x) + inner(g, x_dot)",
        vjp="A_bar = y_bar * outer(x, x); x_bar = y_bar * g",
        fails=(
            "Le raccourci $g = 2Ax$ suppose $A$ symétrique.",
            "The shortcut $g = 2Ax$ needs a symmetric $A$.",
        ),
    ),
    Entry(
        "convolution",
        ("Convolution", "Convolution"),
        {"x": VECTOR, "w": Domain("p")},
        value="y = conv(x, w)",
        jvp="y_dot = conv(x_dot, w) + conv(x, w_dot)",
        vjp="x_bar = corr(y_bar, w); w_bar = corr(y_bar, x)",
        fails=(
            "Les couches dites de convolution calculent en fait "
            r"$\operatorname{corr}$, soit la convolution par le noyau "
            "retourné.",
            "So-called convolution layers really compute "
            r"$\operatorname{corr}$, which is the convolution with the "
            "kernel reversed.",
        ),
    ),
    Entry(
        "fft",
        ("Transformée de Fourier (FFT)", "Fourier transform (FFT)"),
        {"x": VECTOR},
        value="y = fft(x)",
        jvp="y_dot = fft(x_dot)",
        vjp="x_bar = n * Re(ifft(y_bar))",
        fails=(
            "La sortie est complexe, et ce VJP suit la convention de "
            r"PyTorch. Dans JAX, conjuguez d'abord $\bar y$ "
            "(@sec-signatures-complex).",
            "The output is complex, and this VJP follows PyTorch's "
            r"convention. In JAX, conjugate $\bar y$ first "
            "(@sec-signatures-complex).",
        ),
    ),
]

NORMS = [
    Entry(
        "norm",
        ("Norme euclidienne", "Euclidean norm"),
        {"x": VECTOR},
        value="y = norm(x)",
        jvp="y_dot = inner(x, x_dot) / y",
        vjp="x_bar = y_bar * x / y",
        fails=(
            "Il n'y a pas de dérivée en $x = 0$, où la règle donne NaN. Cela "
            "arrive sur la diagonale d'une matrice de distances.",
            "There is no derivative at $x = 0$, where the rule gives NaN. "
            "This happens on the diagonal of a matrix of distances.",
        ),
    ),
    Entry(
        "normalise",
        ("Vecteur unitaire", "Unit vector"),
        {"x": VECTOR},
        value="r = norm(x); y = x / r",
        jvp="y_dot = (x_dot - inner(y, x_dot) * y) / r",
        vjp="x_bar = (y_bar - inner(y, y_bar) * y) / r",
        fails=(
            "La dérivée croît comme $1/r$ près de $x = 0$, où la valeur "
            "elle-même n'est pas définie.",
            "The derivative grows like $1/r$ near $x = 0$, where even the "
            "value is undefined.",
        ),
    ),
    Entry(
        "layer-norm",
        ("Normalisation de couche", "Layer normalisation"),
        {"x": VECTOR, "eps": Domain("", "constant")},
        value="c = x - mean(x); s = sqrt(mean(c**2) + eps); y = c / s",
        jvp="u = x_dot - mean(x_dot); y_dot = (u - mean(y * u) * y) / s",
        vjp="v = y_bar - mean(y_bar); x_bar = (v - mean(y * v) * y) / s",
        fails=(
            "Si les coefficients de $x$ sont presque égaux, le facteur $1/s$ "
            r"approche $1/\sqrt{\varepsilon}$.",
            "If the entries of $x$ are nearly equal, the factor $1/s$ "
            r"approaches $1/\sqrt{\varepsilon}$.",
        ),
    ),
    Entry(
        "logsumexp",
        ("Log-sum-exp", "Log-sum-exp"),
        {"x": VECTOR},
        value="c = max(x); y = c + log(sum(exp(x - c)))",
        jvp="y_dot = inner(exp(x - y), x_dot)",
        vjp="x_bar = y_bar * exp(x - y)",
        fails=(
            r"NaN si tous les coefficients valent $-\infty$, comme dans une "
            "ligne entièrement masquée.",
            r"NaN if every entry is $-\infty$, as in a fully masked row.",
        ),
    ),
    Entry(
        "softmax",
        ("Softmax", "Softmax"),
        {"x": VECTOR},
        value="u = exp(x - max(x)); y = u / sum(u)",
        jvp="y_dot = y * (x_dot - inner(y, x_dot))",
        vjp="x_bar = y * (y_bar - inner(y, y_bar))",
        fails=(
            "Une petite probabilité s'arrondit à 0. Pour en prendre le "
            "logarithme, utilisez le log-softmax.",
            "A small probability rounds to 0. To take its logarithm, use the "
            "log-softmax.",
        ),
    ),
    Entry(
        "log-softmax",
        ("Log-softmax", "Log-softmax"),
        {"x": VECTOR},
        value="z = x - max(x); y = z - log(sum(exp(z)))",
        jvp="y_dot = x_dot - inner(exp(y), x_dot)",
        vjp="x_bar = y_bar - sum(y_bar) * exp(y)",
        fails=(
            "Contrairement à celle du softmax, la jacobienne n'est pas "
            "symétrique : le JVP ne peut pas servir de VJP.",
            "Unlike that of the softmax, the Jacobian is not symmetric: the "
            "JVP cannot serve as the VJP.",
        ),
    ),
    Entry(
        "cross-entropy",
        ("Entropie croisée", "Cross-entropy"),
        {"x": VECTOR, "k": Domain("", "index")},
        value="z = x - max(x); y = log(sum(exp(z))) - z[k]",
        shared="g = exp(x - x[k] - y) - unit(k, n)",
        jvp="y_dot = inner(g, x_dot)",
        vjp="x_bar = y_bar * g",
        fails=(
            "$x$ contient des scores (*logits*), et non des probabilités. La "
            "perte est infinie si la bonne classe $k$ est masquée.",
            "$x$ holds scores (*logits*), not probabilities. The loss is "
            "infinite if the true class $k$ is masked.",
        ),
    ),
]

SYSTEMS = [
    Entry(
        "inverse",
        ("Inverse", "Inverse"),
        {"A": INVERTIBLE},
        value="Y = inv(A)",
        jvp="Y_dot = -(Y @ A_dot @ Y)",
        vjp="A_bar = -(Y.T @ Y_bar @ Y.T)",
        fails=(
            "Près d'une matrice singulière, la dérivée croît comme le carré "
            "de l'inverse.",
            "Near a singular matrix, the derivative grows like the square of "
            "the inverse.",
        ),
    ),
    Entry(
        "solve",
        ("Système linéaire", "Linear solve"),
        {"A": INVERTIBLE, "b": VECTOR},
        value="y = solve(A, b)",
        jvp="y_dot = solve(A, b_dot - A_dot @ y)",
        vjp="b_bar = solve(A.T, y_bar); A_bar = -outer(b_bar, y)",
        fails=(
            "La règle suppose le système résolu exactement : arrêter tôt un "
            "solveur itératif fausse aussi les dérivées.",
            "The rule assumes an exact solution: stopping an iterative "
            "solver early makes the derivatives wrong too.",
        ),
    ),
    Entry(
        "det",
        ("Déterminant", "Determinant"),
        {"A": INVERTIBLE},
        value="y = det(A)",
        jvp="y_dot = y * inner(inv(A.T), A_dot)",
        vjp="A_bar = y_bar * y * inv(A.T)",
        fails=(
            "La formule échoue si $A$ est singulière, alors que la dérivée "
            "existe. En grande dimension, $y$ déborde vite.",
            "The formula fails at a singular $A$, although the derivative "
            "exists. In high dimension, $y$ soon overflows.",
        ),
    ),
    Entry(
        "logdet",
        ("Log-déterminant", "Log-determinant"),
        {"A": INVERTIBLE},
        value="y = log(abs(det(A)))",
        jvp="y_dot = inner(inv(A.T), A_dot)",
        vjp="A_bar = y_bar * inv(A.T)",
        fails=(
            "Calculez la valeur par `slogdet`, qui ne forme pas le "
            "déterminant. Une valeur finie ne prouve pas que $A$ est définie "
            "positive.",
            "Compute the value with `slogdet`, which never forms the "
            "determinant. A finite value does not prove that $A$ is positive "
            "definite.",
        ),
    ),
    Entry(
        "lyapunov",
        ("Équation de Lyapunov", "Lyapunov equation"),
        {"A": Domain("nn", "stable"), "Q": SQUARE},
        value="P = lyap(A, Q)",
        jvp="R = A_dot @ P @ A.T + A @ P @ A_dot.T;P_dot = lyap(A, R + Q_dot)",
        vjp="Q_bar = lyap(A.T, P_bar);"
        "A_bar = Q_bar @ A @ P.T + Q_bar.T @ A @ P",
        fails=(
            "Si $A$ n'est pas stable, SciPy peut renvoyer sans erreur une "
            "solution qui n'est pas semi-définie positive, même si $Q$ l'est "
            "(@sec-implicit).",
            "If $A$ is not stable, SciPy may silently return a solution that "
            "is not positive semidefinite, even if $Q$ is (@sec-implicit).",
        ),
    ),
]

DECOMPOSITIONS = [
    Entry(
        "cholesky",
        ("Facteur de Cholesky", "Cholesky factor"),
        {"A": DEFINITE},
        value="L = cholesky(A)",
        jvp="L_dot = L @ Phi(inv(L) @ A_dot @ inv(L.T))",
        vjp="M = sym(Phi(L.T @ L_bar)); A_bar = inv(L.T) @ M @ inv(L)",
        fails=(
            r"$L$ est triangulaire inférieure, avec $A = LL^\top$. Le "
            "`cholesky` de SciPy renvoie par défaut sa transposée.",
            r"$L$ is lower triangular, with $A = LL^\top$. By default, "
            "SciPy's `cholesky` returns its transpose.",
        ),
    ),
    Entry(
        "eigenvalues",
        ("Valeurs propres", "Eigenvalues"),
        {"A": SYMMETRIC},
        value="lam, U = eigh(A)",
        jvp="lam_dot = diag(U.T @ A_dot @ U)",
        vjp="A_bar = U @ Diag(lam_bar) @ U.T",
        fails=(
            "Une valeur propre multiple n'a pas de dérivée. Le VJP reste "
            "juste si la perte est une fonction lisse des valeurs propres "
            "qui ne dépend pas de leur ordre.",
            "A repeated eigenvalue has no derivative. The VJP is still right "
            "if the loss is a smooth function of the eigenvalues that does "
            "not depend on their order.",
        ),
    ),
    Entry(
        "eigenvectors",
        ("Valeurs et vecteurs propres", "Eigenvalues and eigenvectors"),
        {"A": SYMMETRIC},
        value="lam, U = eigh(A)",
        shared="F[i, j] = 1 / (lam[j] - lam[i]) if i != j else 0",
        jvp="M = U.T @ A_dot @ U; lam_dot = diag(M); U_dot = U @ (F * M)",
        vjp="N = Diag(lam_bar) + F * (U.T @ U_bar); A_bar = U @ sym(N) @ U.T",
        fails=(
            "$F$ est infinie si deux valeurs propres sont égales. Le signe "
            "de chaque vecteur propre est arbitraire : la perte ne doit pas "
            "en dépendre.",
            "$F$ is infinite if two eigenvalues are equal. The sign of each "
            "eigenvector is arbitrary: the loss must not depend on it.",
        ),
    ),
    Entry(
        "singular-values",
        ("Valeurs singulières", "Singular values"),
        {"A": MATRIX},
        value="U, s, V = svd(A)",
        jvp="s_dot = diag(U.T @ A_dot @ V)",
        vjp="A_bar = U @ Diag(s_bar) @ V.T",
        fails=(
            "Une valeur singulière nulle ou multiple n'a pas de dérivée. Le "
            r"`linalg.svd` des bibliothèques renvoie $V^\top$, et non $V$.",
            "A zero or repeated singular value has no derivative. The "
            r"libraries' `linalg.svd` returns $V^\top$, not $V$.",
        ),
    ),
    Entry(
        "matrix-sqrt",
        ("Racine carrée d'une matrice", "Matrix square root"),
        {"A": DEFINITE},
        value="lam, U = eigh(A); Y = U @ Diag(sqrt(lam)) @ U.T",
        shared="D[i, j] = sqrt(lam[i]) + sqrt(lam[j])",
        jvp="M = U.T @ A_dot @ U; Y_dot = U @ (M / D) @ U.T",
        vjp="N = U.T @ sym(Y_bar) @ U; A_bar = U @ (N / D) @ U.T",
        fails=(
            "La règle reste juste aux valeurs propres multiples, mais, en "
            "ces points, on ne peut pas la dériver à son tour à travers "
            "`eigh` : voir la @sec-deriving-sqrt.",
            "The rule is still right at repeated eigenvalues, but there it "
            "cannot be differentiated again through `eigh`: see "
            "@sec-deriving-sqrt.",
        ),
    ),
    Entry(
        "expm",
        ("Exponentielle d'une matrice", "Matrix exponential"),
        {"A": SQUARE},
        value="Y = expm(A)",
        jvp="Y_dot = dexpm(A, A_dot)",
        vjp="A_bar = dexpm(A.T, Y_bar)",
        fails=(
            r"Le raccourci $\dot Y = Y \dot A$ suppose que $A$ et $\dot A$ "
            "commutent.",
            r"The shortcut $\dot Y = Y \dot A$ needs $A$ and $\dot A$ to "
            "commute.",
        ),
    ),
]

SECTIONS = {
    "elementwise": ELEMENTWISE,
    "sums": SUMS,
    "products": PRODUCTS,
    "norms": NORMS,
    "systems": SYSTEMS,
    "decompositions": DECOMPOSITIONS,
}
ENTRIES = {e.key: e for entries in SECTIONS.values() for e in entries}
