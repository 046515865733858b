# Other words for a section, by anchor, which search adds to the section's own.
# A page as a whole is sec-NAME. The French edition searches both lists.

# index.qmd
sec-index:
  en: introduction, about this book, who this book is for, how to read it, download the PDF
  fr: introduction, avant-propos, à qui s'adresse ce livre, télécharger le PDF
sec-preface-example:
  en: hello world, minimal example, simplest custom gradient, derivative of x cubed
  fr: exemple minimal, exemple le plus simple, dérivée de x au cube
sec-preface-paths:
  en: prerequisites, required background, maths level, difficulty of the exercises, meaning of the stars
  fr: prérequis, niveau requis, connaissances préalables, difficulté des exercices
sec-preface-code:
  en: installation, pip install adbook, setup, requirements, supported versions, Jupyter notebooks, source code, No module named adbook
  fr: installer le paquet, dépendances, versions compatibles, télécharger les notebooks, code source
sec-preface-cite:
  en: citation, BibTeX, how to reference this work, bibliography entry
  fr: comment citer, référence bibliographique, citer dans un article
sec-preface-errors:
  en: typo, bug report, open an issue, feedback, contact the authors
  fr: coquille, faute de frappe, rapport de bug, contacter les auteurs
sec-preface-credit:
  en: license, copyright, Creative Commons, MIT, permission to reuse, authors, acknowledgements, written by AI
  fr: droits d'auteur, réutiliser les figures, auteurs, remerciements, écrit par une IA

# conclusion.qmd
sec-conclusion:
  en: when to write a custom gradient, is autograd enough, should I write my own backward, manual gradient versus autodiff
  fr: quand écrire son propre gradient, l'autodiff suffit-elle, gradient manuel ou automatique
sec-conclusion-why:
  en: motivation, use cases, why override the gradient, limits of autodiff, when autograd fails
  fr: cas d'usage, pourquoi un gradient personnalisé, limites de l'autodiff
sec-conclusion-plan:
  en: roadmap, outline, overview, reading order, syllabus
  fr: sommaire, vue d'ensemble, ordre de lecture, feuille de route

# theory.qmd
sec-theory:
  en: autodiff basics, introduction to AD, algorithmic differentiation, differentiable programming, mathematics of backprop
  fr: bases de l'autodiff, dérivation automatique, différentiation algorithmique, programmation différentiable
sec-theory-ways:
  en: finite differences versus autodiff, numerical gradient, choosing the step size, which epsilon, truncation and round-off error, central difference, computer algebra, SymPy
  fr: dérivée numérique, différences finies centrées, choix du pas, erreur de troncature et d'arrondi, calcul formel, taux d'accroissement
sec-theory-jacobian:
  en: matrix of partial derivatives, gradient versus Jacobian, derivative of a vector-valued function, first-order approximation, linearisation
  fr: matrice des dérivées partielles, matrice de Jacobi, jacobien, développement limité à l'ordre un
sec-theory-chain:
  en: composite function, derivative of a composition, product of Jacobians, differentiable almost everywhere, differentiating an if statement, control flow, piecewise function
  fr: dérivation des fonctions composées, dérivation en chaîne, dérivable presque partout, branchement conditionnel, fonction définie par morceaux
sec-theory-products:
  en: Jacobian-vector product, vector-Jacobian product, pushforward, pullback, directional derivative, upstream gradient, what grad_output means, Rop and Lop
  fr: produit jacobienne-vecteur, produit vecteur-jacobienne, dérivée directionnelle, gradient amont, tiré en arrière, vecteurs tangent et cotangent
sec-theory-linear:
  en: Fréchet derivative, total derivative, differential, linear operator, covector, dual space, why it is called a cotangent
  fr: différentielle de Fréchet, application linéaire tangente, forme linéaire, covecteur, espace dual
sec-theory-cost:
  en: backpropagation, backprop, forward versus reverse accumulation, tangent mode, adjoint mode, cheap gradient principle, computational complexity
  fr: rétropropagation du gradient, mode adjoint, mode tangent, mode avant, mode rétrograde, complexité algorithmique
sec-theory-hessian:
  en: HVP, Pearlmutter trick, forward over reverse, Hessian-free, curvature, Newton-CG, second-order optimisation
  fr: sans former la hessienne, hessien, courbure, matrice des dérivées secondes, méthodes du second ordre
sec-theory-notation:
  en: list of symbols, conventions, meaning of the dot and the bar, x_dot, x_bar, overbar
  fr: liste des symboles, conventions d'écriture, x point, x barre

# graph.qmd
sec-graph:
  en: autograd from scratch, build your own autodiff engine, micrograd, how autograd works, computational graph, DAG, under the hood
  fr: coder son propre autograd, moteur de différentiation maison, graphe computationnel, graphe orienté acyclique, sous le capot
sec-graph-dual:
  en: operator overloading, implement forward AD in Python, epsilon squared is zero, infinitesimals, ForwardDiff
  fr: surcharge d'opérateurs, implémenter le mode direct, infinitésimaux
sec-graph-tape:
  en: Wengert list, gradient tape, evaluation trace, implement backprop in Python, record operations, variable used twice, fan-out
  fr: liste de Wengert, ruban, enregistrer les opérations, implémenter la rétropropagation, variable utilisée deux fois
sec-graph-order:
  en: topological sort, toposort, Kahn's algorithm, graph traversal, dependency counting, ready queue, gradient counted twice
  fr: tri topologique, parcours du graphe, algorithme de Kahn, gradient compté deux fois
sec-graph-jax:
  en: autograd internals, grad_fn, next_functions, AccumulateGrad, register_hook, make_jaxpr, tracing, inspect the graph
  fr: fonctionnement interne d'autograd, afficher le graphe, tenseur feuille, traçage, gradients intermédiaires
sec-graph-custom:
  en: extend the engine, new primitive in a toy engine, register a VJP, table of primitives
  fr: étendre le moteur, nouvelle primitive, enregistrer un VJP
sec-graph-nested:
  en: derivative inside a derivative, grad of grad, tagging, epsilon tags, higher-order AD
  fr: dérivée d'une dérivée, dérivations emboîtées, étiquettes des perturbations

# deriving.qmd
sec-deriving:
  en: matrix calculus, matrix derivatives, backprop on paper, work out the backward formula, analytic gradient, Matrix Cookbook
  fr: calcul différentiel matriciel, dérivées matricielles, gradient analytique, calculer un gradient sur papier
sec-deriving-method:
  en: recipe for finding a VJP, from JVP to VJP, method of differentials, Frobenius inner product, isolate the tangent
  fr: passer du JVP au VJP, identifier le gradient, produit scalaire de Frobenius, recette en trois étapes
sec-deriving-arrays:
  en: backprop through an activation, pointwise function, bias gradient, why broadcasting becomes a sum, repeated indices, np.add.at
  fr: fonction terme à terme, gradient du biais, dérivée d'une activation, indices répétés
sec-deriving-product:
  en: matmul backward derivation, trace trick, dense layer gradient, fully connected layer, weight gradient, where the transpose comes from
  fr: astuce de la trace, couche dense, couche entièrement connectée, gradient des poids, multiplication de matrices
sec-deriving-softmax:
  en: softmax Jacobian, softmax backward derivation, logsumexp gradient, LSE, softargmax
  fr: jacobienne du softmax, démontrer la dérivée du softmax, exponentielle normalisée
sec-deriving-inverse:
  en: derivative of a matrix inverse, Jacobi's formula, logdet gradient proof, differentiate Ax = b, backprop through linalg.solve
  fr: différentielle de l'inverse, différentielle du déterminant, formule de Jacobi, dériver Ax = b
sec-deriving-symmetric:
  en: symmetrise the gradient, gradient with respect to a covariance matrix, factor of two off the diagonal, only the lower triangle is read, SPD input
  fr: symétriser le gradient, gradient par rapport à une covariance, facteur deux hors diagonale, partie symétrique

# torch.qmd
sec-torch:
  en: custom backward, custom gradient in PyTorch, extending autograd, override the gradient, user-defined autograd function
  fr: backward personnalisé, gradient personnalisé en PyTorch, étendre autograd, redéfinir le gradient
sec-torch-primitives:
  en: requires_grad, loss.backward, torch.func.grad, zero_grad, gradients accumulate, gradient doubles on the second call, detach, functorch
  fr: calculer un gradient en PyTorch, accumulation des gradients, remettre les gradients à zéro
sec-torch-function:
  en: subclass Function, forward and backward methods, ctx, setup_context, save_for_backward, save_for_forward, jvp staticmethod, grad_output
  fr: écrire son propre backward, sous-classe de Function, méthodes statiques, objet contexte
sec-torch-check:
  en: torch.autograd.gradcheck, gradgradcheck, check_forward_ad, test my backward, verify a Function numerically
  fr: tester son backward, valider une Function, vérification numérique en PyTorch
sec-torch-save:
  en: double backward, double backprop, create_graph, higher-order gradients in PyTorch, Hessian is zero, saved_tensors, save inputs or outputs
  fr: double rétropropagation, hessienne nulle, tenseurs sauvegardés, dérivées d'ordre supérieur en PyTorch
sec-torch-nesting:
  en: jacfwd of jacfwd, forward over forward, jvp of jvp, nested forward AD
  fr: JVP imbriqués, mode direct sur mode direct, emboîter jacfwd
sec-torch-vmap:
  en: per-sample gradients, per-example gradients, generate_vmap_rule, batching rule, in_dims, torch.func.vmap
  fr: gradient par exemple, gradients individuels, traitement par lots, règle de batch
sec-torch-numpy:
  en: SciPy in PyTorch, NumPy breaks the gradient, backprop through non-PyTorch code, tensor to ndarray and back, external library in forward
  fr: SciPy dans PyTorch, NumPy casse le gradient, convertir un tenseur en tableau, bibliothèque externe
sec-torch-linear:
  en: custom layer, wrap a Function in a module, nn.Parameter, learnable weights, reimplement nn.Linear, training loop
  fr: couche personnalisée, poids apprenables, encapsuler une Function dans un module, boucle d'entraînement

# jax.qmd
sec-jax:
  en: custom gradient in JAX, custom derivative rules, override jax.grad, user-defined derivative
  fr: gradient personnalisé en JAX, redéfinir une dérivée en JAX, dérivée définie par l'utilisateur
sec-jax-grad:
  en: jax.grad, argnums, JAX basics, gradient with respect to several arguments, compute a Jacobian
  fr: calculer un gradient en JAX, débuter avec JAX, calculer une jacobienne
sec-jax-jvp:
  en: defjvp, primals and tangents, jax.jvp, automatic transposition, linearise then transpose, how JAX gets a VJP from a JVP
  fr: définir un JVP, transposition automatique, linéariser puis transposer
sec-jax-vjp:
  en: defvjp, fwd and bwd functions, residuals, custom backward in JAX, JAX equivalent of save_for_backward, jax.vjp, check_grads
  fr: définir un VJP, résidus, passe arrière personnalisée en JAX
sec-jax-choice:
  en: which decorator to use, custom_jvp versus custom_vjp, jax.hessian fails with custom_vjp, jacfwd refused, forward mode not supported
  fr: quel décorateur choisir, différence entre custom_jvp et custom_vjp, mode direct refusé
sec-jax-shortcut:
  en: higher-order derivatives in JAX, jax.hessian returns zero, recursive rule, compute the primal output in the rule
  fr: dérivées d'ordre supérieur en JAX, hessienne nulle en JAX, règle récursive
sec-jax-transforms:
  en: per-sample gradients in JAX, in_axes, batching, tracers, if on a traced value, TracerBoolConversionError, jax.debug.print, print inside jit
  fr: gradient par exemple en JAX, compilation à la volée, afficher une valeur sous jit, condition sur un traceur
sec-jax-outside:
  en: NumPy inside jit, host callback, external Python code in JAX, TracerArrayConversionError, ShapeDtypeStruct, vmap_method, Dawson function
  fr: NumPy sous jit, fonction de rappel, code externe dans JAX, fonction de Dawson
sec-jax-linear:
  en: dense layer with custom_vjp, fully connected layer in JAX, affine map, matmul plus bias
  fr: couche dense en JAX, couche affine, produit matriciel et biais

# checking.qmd
sec-checking:
  en: gradient checking, is my gradient correct, verify derivatives, validate a backward pass, numerical gradient test
  fr: vérification du gradient, mon gradient est-il juste, valider une dérivée, tester un gradient
sec-checking-by-hand:
  en: compare with finite differences, dot-product test, adjoint test, Taylor remainder, order of convergence, log-log slope, random direction
  fr: comparer aux différences finies, test du produit scalaire, test de l'adjoint, test du gradient, reste de Taylor, ordre de convergence
sec-checking-second:
  en: check the Hessian, verify double backward, second-order finite differences, four mode combinations, test an HVP
  fr: vérifier la hessienne, différences finies d'ordre deux, contrôle au second ordre
sec-checking-frameworks:
  en: gradcheck fails in float32, gradcheck passes but the gradient is wrong, jax.test_util.check_grads, atol and rtol, Jacobian mismatch, false alarm, limits of gradcheck
  fr: gradcheck échoue en simple précision, limites de gradcheck, fausse alerte, seuils de tolérance
sec-checking-check-rule:
  en: automatic gradient checker, alternative to gradcheck, assert_ok, unit test for a gradient, find the wrong Jacobian entry
  fr: vérificateur automatique, alternative à gradcheck, test unitaire d'un gradient

# surrogates.qmd
sec-surrogates:
  en: non-differentiable operation, fake gradient, pseudo-gradient, proxy gradient, gradient is zero everywhere, weights do not update
  fr: opération non dérivable, pseudo-gradient, faux gradient, gradient nul partout, les poids ne bougent pas
sec-surrogates-kinks:
  en: subgradient, ReLU derivative at zero, abs at zero, non-smooth point, corner, ties in maximum
  fr: sous-gradient, dérivée de ReLU en zéro, valeur absolue en zéro, point de non-dérivabilité, fonction non lisse
sec-surrogates-straight-through:
  en: STE, quantisation-aware training, QAT, fake quantization, backprop through round or sign, detach trick, VQ-VAE, step function
  fr: quantification, dériver un arrondi, fonction en escalier, fonction signe, seuillage, astuce du detach
sec-surrogates-identities:
  en: GRL, DANN, domain-adversarial training, domain adaptation, flip the gradient's sign, clip gradients in the backward pass, exploding gradients, activation regularisation
  fr: inversion du gradient, adaptation de domaine, apprentissage adverse, écrêtage, explosion du gradient, borner le gradient
sec-surrogates-check:
  en: test an STE, gradcheck rejects straight-through, reference function, deliberately wrong gradient
  fr: tester un STE, fonction de référence, gradient volontairement faux
sec-surrogates-breaks:
  en: line search fails, L-BFGS stuck, loss scaling changes the result, micro-batches, gradient accumulation with clipping, non-conservative field, drawbacks of surrogates
  fr: échec de la recherche linéaire, L-BFGS bloqué, mise à l'échelle de la perte, champ non conservatif
sec-surrogates-digits:
  en: BNN, binarised neural network, 1-bit activations, sign activation, handwritten digits, does STE work
  fr: réseau binarisé, activations sur un bit, chiffres manuscrits

# implicit.qmd
sec-implicit:
  en: backprop through a solver, implicit layers, implicit gradients, avoid unrolling, differentiate an iterative algorithm, JAXopt, Optimistix
  fr: dériver à travers un solveur, différentiation implicite, couches implicites, éviter de dérouler les itérations
sec-implicit-root:
  en: root finding, bisection, Newton's method, nonlinear equation in one unknown, binary search gives a wrong gradient, differentiate an inverse function
  fr: zéro d'une fonction, dichotomie, méthode de Newton, équation non linéaire, dérivée de la réciproque
sec-implicit-theorem:
  en: IFT, sensitivity of a solution to parameters, sensitivity analysis, tangent and adjoint systems, nonlinear system, invertible Jacobian
  fr: TFI, analyse de sensibilité, système tangent, système adjoint, système non linéaire
sec-implicit-linear:
  en: lax.custom_linear_solve, solve_discrete_lyapunov, Lyapunov equation, Stein equation, stationary covariance, matrix equation
  fr: équation de Lyapunov, covariance stationnaire, équation matricielle
sec-implicit-fixed:
  en: deep equilibrium model, DEQ, steady state, Picard iteration, Neumann series, recurrent backpropagation, iterate until convergence, gradient through while_loop
  fr: modèle à l'équilibre, état stationnaire, itération de Picard, série de Neumann, application contractante, itérer jusqu'à convergence
sec-implicit-argmin:
  en: bilevel optimisation, hypergradient, hyperparameter optimization, meta-learning, inner and outer problem, differentiate through a minimiser, learn the regularisation strength
  fr: optimisation bi-niveau, hypergradient, réglage des hyperparamètres, méta-apprentissage, régularisation de Tikhonov
sec-implicit-kkt:
  en: KKT conditions, Lagrange multipliers, differentiable optimisation layer, quadratic program (QP), OptNet, cvxpylayers, simplex projection, sparsemax
  fr: conditions de Karush-Kuhn-Tucker, multiplicateurs de Lagrange, optimisation convexe différentiable, programme quadratique, projection sur le simplexe, contraintes actives
sec-implicit-envelope:
  en: Danskin's theorem, gradient of the optimal value, value function, detach the minimiser, derivative of a minimum, profile likelihood gradient
  fr: théorème de Danskin, dérivée de la valeur optimale, fonction valeur, figer le minimiseur

# sampling.qmd
sec-sampling:
  en: backprop through sampling, Monte Carlo gradient estimation, gradient of an expectation, stochastic nodes, variational inference, ELBO gradient
  fr: gradient d'une espérance, dériver un échantillonnage, gradient Monte-Carlo, inférence variationnelle, variable aléatoire
sec-sampling-estimators:
  en: REINFORCE, policy gradient, log-derivative trick, likelihood-ratio estimator, reparameterization trick, pathwise derivative, VAE, variational autoencoder
  fr: astuce de reparamétrisation, gradient de politique, apprentissage par renforcement, rapport de vraisemblance, dérivée trajectorielle, auto-encodeur variationnel
sec-sampling-implicit:
  en: implicit reparameterisation gradients, CDF, inverse transform sampling, quantile function, gradient through rejection sampling
  fr: reparamétrisation implicite, méthode d'inversion, fonction quantile, méthode de rejet
sec-sampling-rule:
  en: rsample versus sample, torch.distributions, Gamma Beta and Dirichlet samples, distribution without rsample, differentiable sampler, attach a gradient to samples, closure_convert
  fr: échantillonneur différentiable, lois gamma bêta et de Dirichlet, loi sans rsample
sec-sampling-check:
  en: von Mises distribution, circular distribution, directional statistics, concentration kappa, test a sampler's gradient, ppf
  fr: loi de von Mises, loi circulaire, statistiques directionnelles, tester le gradient d'un tirage
sec-sampling-variances:
  en: variance reduction, control variate, optimal baseline, noisy gradients, REINFORCE versus pathwise, how many samples
  fr: réduction de variance, variable de contrôle, gradient bruité, nombre de tirages
sec-sampling-discrete:
  en: Gumbel-softmax, Concrete distribution, categorical variable, Bernoulli, continuous relaxation, discrete latent variables, biased estimator
  fr: variable catégorielle, loi de Bernoulli, relaxation continue, variable latente discrète, estimateur biaisé

# timings.qmd
sec-timings:
  en: performance, speed, runtime, why is my gradient slow, speed up autodiff
  fr: temps de calcul, vitesse, gradient trop lent, accélérer le calcul
sec-timings-method:
  en: measure execution time, timeit, warm-up, block_until_ready, torch.cuda.synchronize, asynchronous dispatch, first call is slow, microbenchmark
  fr: chronométrer, mesurer le temps d'exécution, banc d'essai, synchroniser le GPU, premier appel lent
sec-timings-torch:
  en: Python overhead, dispatch cost, jit speed-up, torch.compile versus eager, PyTorch versus JAX speed, jax.grad slow without jit, graph mode
  fr: surcoût de Python, mode eager, gain de la compilation, vitesse de PyTorch et de JAX
sec-timings-compiling:
  en: compile time, break-even point, amortise compilation, recompilation, retracing, jit inside a loop, is jit worth it
  fr: temps de compilation, seuil de rentabilité, amortir la compilation, recompile à chaque appel
sec-timings-modes:
  en: jacfwd versus jacrev, tall or wide Jacobian, fastest way to get a full Jacobian, many inputs or many outputs, Jacobian is slow
  fr: jacfwd ou jacrev, quel mode choisir, jacobienne complète, jacobienne lente à calculer
sec-timings-gradient:
  en: backward to forward time ratio, backward twice as slow as forward, Baur-Strassen theorem, Amdahl's law, FLOPs of backprop
  fr: coût de la rétropropagation, théorème de Baur-Strassen, loi d'Amdahl, backward plus lent que forward
sec-timings-loops:
  en: for loop is slow, vmap versus loop, vectorization, stack of a list, unrolled loop compiles slowly
  fr: boucle for lente, remplacer une boucle par vmap, calcul par lots
sec-timings-gelu:
  en: GELU, custom Function slower than autograd, benchmark a custom backward, operator fusion, time_rule, compare with the built-in
  fr: règle plus lente que l'autodiff, fusion d'opérations, comparer à la fonction native
sec-timings-wins:
  en: is a handwritten gradient faster, expected speed-up, exploit mathematical structure, implicit versus unrolled timing
  fr: un gradient manuel est-il plus rapide, accélération attendue, exploiter la structure

# memory.qmd
sec-memory:
  en: out of memory, OOM, CUDA out of memory, reduce VRAM, memory footprint, backprop through a long simulation
  fr: mémoire insuffisante, mémoire GPU saturée, empreinte mémoire, réduire la consommation de RAM
sec-memory-measure:
  en: peak_memory, memory profiling, memory usage, size of saved activations, how much RAM does backward use, Fisher-KPP
  fr: pic de mémoire, profilage mémoire, taille des activations, occupation mémoire
sec-memory-checkpointing:
  en: rematerialisation, remat, activation checkpointing, gradient checkpointing, trade compute for memory, torch.utils.checkpoint, use_reentrant, recompute activations
  fr: rematérialisation, recalcul des activations, échanger du calcul contre de la mémoire
sec-memory-adjoint:
  en: discretise then optimise, backpropagation through time, BPTT, adjoint of an Euler scheme, time stepping, differentiable simulation
  fr: discrétiser puis dériver, rétropropagation dans le temps, adjoint d'un schéma d'Euler, simulation différentiable
sec-memory-continuous:
  en: continuous adjoint, neural ODE, adjoint sensitivity method, optimise then discretise, costate, Pontryagin, optimal control, gradient through a differential equation
  fr: adjoint continu, EDO neuronale, état adjoint, contrôle optimal, dériver une équation différentielle
sec-memory-backwards:
  en: odeint_adjoint, torchdiffeq, diffrax, BacksolveAdjoint, reverse-time integration blows up, constant-memory backprop, reversibility
  fr: intégration rétrograde instable, remonter le temps, mémoire constante, réversibilité

# matrices.qmd
sec-matrices:
  en: differentiable linear algebra, functions of a covariance matrix, SPD matrices, backprop through a factorisation
  fr: algèbre linéaire différentiable, matrice de covariance, matrice symétrique définie positive
sec-deriving-gaussian:
  en: multivariate normal log-likelihood, MVN, Gaussian process marginal likelihood, GP hyperparameters, mixed model, precision matrix
  fr: log-vraisemblance gaussienne, loi normale multivariée, vraisemblance marginale, modèle mixte, matrice de précision
sec-matrices-precomputed:
  en: dummy argument, reuse a Cholesky factor, cached result, avoid computing twice, attach a gradient to a detached value
  fr: argument factice, réutiliser une factorisation, résultat mis en cache, éviter de recalculer
sec-matrices-density:
  en: MultivariateNormal.log_prob is slow, multivariate_normal.logpdf, gaussian_log_density, Cholesky backward is slow, speed up a GP likelihood
  fr: accélérer la vraisemblance gaussienne, gradient de Cholesky lent, processus gaussien plus rapide
sec-deriving-sqrt:
  en: sqrtm, eigh gradient is NaN, repeated eigenvalues, degenerate spectrum, Sylvester equation, ZCA whitening, Bures-Wasserstein distance, Daleckii-Krein formula
  fr: valeurs propres multiples, valeurs propres dégénérées, équation de Sylvester, blanchiment, racine d'une matrice

# matern.qmd
sec-matern:
  en: special functions, scipy.special.kv, Gaussian process kernel, GP covariance function, learn the smoothness nu, spatial statistics
  fr: fonctions spéciales, noyau de processus gaussien, paramètre de régularité, statistique spatiale
sec-matern-family:
  en: besselk, modified Bessel function of the second kind, derivative with respect to the order, trapezoidal rule, quadrature, differentiate under the integral sign
  fr: Bessel modifiée de seconde espèce, dérivée par rapport à l'ordre, méthode des trapèzes, dérivation sous le signe intégral
sec-matern-wrapper:
  en: differentiable kv, Bessel K in PyTorch or JAX, recursive wrapper, derivatives of any order of external code
  fr: rendre kv dérivable, encapsuler Bessel, dérivées de tout ordre
sec-matern-zero:
  en: kernel is NaN at zero distance, covariance diagonal, zero times infinity, special case kills the gradient, exponential kernel, nu stuck at one half
  fr: distance nulle, forme indéterminée, NaN sur la diagonale, noyau exponentiel
sec-matern-fit:
  en: kriging, geostatistics, maximum likelihood, standard errors from the Hessian, observed Fisher information, nugget, Meuse zinc data, scipy.optimize.minimize with autodiff
  fr: krigeage, géostatistique, maximum de vraisemblance, erreurs types, information de Fisher, effet de pépite

# sparse.qmd
sec-sparse:
  en: PDE-constrained optimisation, differentiable PDE solver, finite elements, FEM, differentiable physics, scipy.sparse, gradient of spsolve
  fr: optimisation sous contrainte d'EDP, équation aux dérivées partielles, éléments finis, solveur creux différentiable
sec-sparse-adjoint:
  en: adjoint state method, gradient with respect to nonzero entries, sparsity pattern, COO format, Poisson equation, steady heat equation, finite volumes
  fr: méthode de l'état adjoint, coefficients non nuls, équation de Poisson, équation de la chaleur, volumes finis
sec-sparse-rule:
  en: splu, SuperLU, reuse the LU factorization, sparse direct solver, cache the factors, sparse_solve, several right-hand sides
  fr: réutiliser la décomposition LU, solveur direct creux, cache des facteurs, plusieurs seconds membres
sec-sparse-cost:
  en: sparse solver benchmark, klujax, torchsparsegradutils, JAX spsolve, unrolled conjugate gradient, dense versus sparse
  fr: comparatif de solveurs creux, gradient conjugué déroulé, dense ou creux
sec-sparse-inverse:
  en: inverse problem, Gauss-Newton, nonlinear least squares, parameter identification, thermal tomography, matrix-free, LinearOperator, jax.linearize
  fr: problème inverse, moindres carrés non linéaires, identification de paramètres, tomographie thermique
sec-sparse-eigenpair:
  en: eigsh, ARPACK, Lanczos, sparse eigenvector gradient, smallest eigenvalue, Hellmann-Feynman theorem, ground state, Nelson's method
  fr: mode propre, plus petite valeur propre, état fondamental, sensibilité d'un vecteur propre, théorie des perturbations

# sinkhorn.qmd
sec-sinkhorn:
  en: OT, Wasserstein distance, earth mover's distance, entropic regularisation, soft assignment, differentiable matching, coupling matrix
  fr: distance de Wasserstein, régularisation entropique, appariement différentiable, couplage, Monge-Kantorovitch
sec-sinkhorn-algorithm:
  en: Sinkhorn-Knopp, matrix scaling, iterative proportional fitting, IPFP, log-domain iterations, dual potentials, doubly stochastic matrix
  fr: normalisation des lignes et des colonnes, potentiels duaux, matrice bistochastique, domaine logarithmique
sec-sinkhorn-unrolling:
  en: unrolled Sinkhorn, backprop through the iterations, Sinkhorn as a fixed point, Sinkhorn runs out of memory
  fr: dérouler Sinkhorn, dériver les itérations, Sinkhorn comme point fixe
sec-sinkhorn-theorem:
  en: implicit Sinkhorn gradient, derivative of the transport plan, gradient with respect to the cost matrix, gradient with respect to the marginals
  fr: dérivée du plan de transport, gradient par rapport aux coûts, contraintes de marges
sec-sinkhorn-linear:
  en: rank-deficient Jacobian, null space, gauge freedom, redundant constraint, non-invertible matrix, potentials defined up to a constant
  fr: matrice non inversible, défaut de rang, invariance de jauge, équation redondante, défini à une constante près
sec-sinkhorn-rule:
  en: Sinkhorn custom backward, optimal transport layer, implement implicit Sinkhorn
  fr: couche de transport optimal, implémenter le gradient de Sinkhorn, passe arrière de Sinkhorn
sec-sinkhorn-hypotheses:
  en: small epsilon, Sinkhorn does not converge, ill-conditioned system, condition number, zero weights, stabilised Sinkhorn, transport_plan
  fr: epsilon trop petit, Sinkhorn ne converge pas, système mal conditionné, poids nuls
sec-sinkhorn-cost:
  en: unrolling versus implicit differentiation, OTT-JAX, truncated iterations, gradient accuracy before convergence, Sinkhorn benchmark
  fr: déroulement ou dérivation implicite, itérations tronquées, précision avant convergence

# hmm.qmd
sec-hmm:
  en: hidden Markov model, HMM, C++ extension, native code, differentiate compiled code, sequential recursion, dynamic programming
  fr: modèle de Markov caché, chaîne de Markov cachée, extension C++, code natif, programmation dynamique
sec-hmm-forward:
  en: forward algorithm, alpha recursion, HMM likelihood, transition matrix, emission probabilities, filtering
  fr: algorithme forward, matrice de transition, probabilités d'émission, filtrage
sec-hmm-backward:
  en: forward-backward algorithm, beta recursion, Baum-Welch, gradient of an HMM, message passing is backprop
  fr: algorithme avant-arrière, gradient d'un HMM, passage de messages
sec-hmm-scaling:
  en: underflow, probabilities round to zero, normalised forward variables, log-likelihood of a long sequence, smoothing, posterior state probabilities
  fr: sous-dépassement, renormalisation, lissage, probabilités a posteriori des états
sec-hmm-kernel:
  en: extern C, raw pointers, row-major arrays, forward-backward loops in C
  fr: pointeurs bruts, stockage par lignes, boucles en C
sec-hmm-binding:
  en: ctypes, Python bindings, shared library, g++, load a .so file, pass a NumPy array to C, segfault
  fr: interfacer C++ et Python, bibliothèque partagée, bibliothèque dynamique, erreur de segmentation
sec-hmm-rule:
  en: jax.ffi, foreign function interface, XLA custom call, C++ custom operator, external code returns value and gradient, set_materialize_grads
  fr: brancher du C++ sur l'autodiff, opérateur C++, code qui renvoie valeur et gradient
sec-hmm-earthquakes:
  en: Poisson HMM, count time series, regime switching, fit an HMM by gradient, stationary distribution, seismic data
  fr: série de comptages, changements de régime, loi stationnaire, tremblements de terre
sec-hmm-cost:
  en: lax.scan versus C++, dynamax, HMM benchmark, is C++ worth it
  fr: scan ou C++, vitesse d'un HMM, faut-il passer au C++

# fused.qmd
sec-fused:
  en: fused linear cross-entropy, large vocabulary, LLM loss runs out of memory, logits too large, LM head, Liger Kernel, cut cross-entropy
  fr: grand vocabulaire, modèle de langue, logits trop gros, entropie croisée économe en mémoire
sec-memory-fused:
  en: chunked cross-entropy, avoid materialising the logits, chunking over tokens, next-token prediction loss
  fr: entropie croisée par morceaux, ne pas stocker les logits, découpage en tranches
sec-fused-rule:
  en: compute the gradient in the forward pass, precomputed gradient of a scalar loss, fuse the projection with the loss
  fr: gradient calculé dès la passe avant, gradient anticipé, fusionner projection et perte
sec-memory-second:
  en: F.linear_cross_entropy Hessian is zero, double backward of a chunked loss, vhp returns zero, saved gradient treated as a constant
  fr: hessienne d'une perte fusionnée, gradient figé en constante, produit hessienne-vecteur nul
sec-fused-size:
  en: linear_cross_entropy, ignore_index, label -100, fused loss benchmark, padding tokens
  fr: étiquettes ignorées, gain de mémoire de la perte, jetons de remplissage
sec-memory-mixed:
  en: AMP, autocast, custom_fwd and custom_bwd, bf16, fp16, half precision, loss scaling with GradScaler, dtype mismatch in backward
  fr: demi-précision, entraînement en 16 bits, précision réduite, types incompatibles dans backward

# kernels.qmd
sec-kernels:
  en: Triton, Pallas, CUDA, custom GPU operation, fused kernel with a backward pass, GPU programming
  fr: programmation GPU, carte graphique, noyau CUDA, kernel fusionné
sec-kernels-vjp:
  en: RMSNorm, root mean square normalisation, RMSNorm gradient, Llama normalisation layer, memory-bound operation
  fr: dérivée de RMSNorm, normalisation par la moyenne quadratique, bande passante mémoire
sec-kernels-forward:
  en: triton.jit, tl.load, program_id, pallas_call, BlockSpec, launch grid, block size power of two, masking and padding
  fr: écrire un noyau Triton, grille de lancement, taille de bloc, masque et remplissage
sec-kernels-backward:
  en: race condition, data race, alternative to atomic add, reduce the weight gradient across rows, partial sums, Triton backward
  fr: accès concurrents, situation de compétition, sommes partielles, réduction parallèle
sec-kernels-rule:
  en: wrap a Triton kernel in autograd.Function, Pallas with custom_vjp, make a kernel differentiable, Liger RMSNorm, refuse double backward
  fr: rendre un noyau dérivable, brancher Triton sur autograd, refuser la dérivée seconde
sec-kernels-check:
  en: TRITON_INTERPRET, interpret=True, run Triton on CPU, debug a kernel, interpreter mode, compile for H100 offline
  fr: Triton sur CPU, déboguer un noyau, mode interprété, pas de carte graphique
sec-kernels-finished:
  en: rms_norm, production-ready kernel, rows longer than a block, int32 offset overflow, kernel review checklist
  fr: noyau prêt pour la production, lignes plus longues qu'un bloc, débordement d'indice

# attention.qmd
sec-attention:
  en: FlashAttention, flash attention, memory-efficient attention, transformer, long context, long sequences, quadratic memory
  fr: attention économe en mémoire, contexte long, longues séquences, mémoire quadratique
sec-attention-plain:
  en: naive attention, self-attention formula, query key value, QKV, query chunking
  fr: auto-attention, attention naïve, requêtes clés et valeurs
sec-attention-online:
  en: streaming softmax, running maximum, one-pass softmax, incremental logsumexp, rescaling trick, FlashAttention forward
  fr: softmax incrémental, maximum courant, softmax en une passe
sec-attention-backward:
  en: FlashAttention backward, attention gradient, dQ dK dV, recompute attention weights, saved logsumexp
  fr: gradient de l'attention, rétropropagation dans l'attention, recalcul des poids d'attention
sec-attention-tiles:
  en: tiling, is_causal, autoregressive masking, look-ahead mask, triangular mask, decoder attention
  fr: tuilage, masquage autorégressif, masque triangulaire, masquer le futur
sec-attention-second:
  en: double backward through attention, forward-mode attention, SDPA derivative not implemented, Hessian of a transformer, gradient penalty with flash attention
  fr: hessienne de l'attention, attention en mode direct, dériver deux fois l'attention
sec-attention-size:
  en: scaled_dot_product_attention, SDPA, jax.nn.dot_product_attention, attention benchmark, multi-head shapes
  fr: comparaison à l'attention native, performances de l'attention, attention multi-têtes

# collectives.qmd
sec-collectives:
  en: distributed training, multi-GPU, torch.distributed, differentiable communication, SPMD, sharding, MPI
  fr: entraînement distribué, plusieurs GPU, calcul parallèle, calcul réparti
sec-collectives-matrices:
  en: all-reduce, all-gather, reduce-scatter, all-to-all, transpose of a collective, backward of all_gather
  fr: opérations collectives, transposée d'une communication, échanges entre rangs
sec-collectives-replicated:
  en: gradient of all_reduce, psum, shard_map, replicated versus sharded, Megatron f and g operators, varying values
  fr: valeur répliquée, valeur locale, gradient d'un all-reduce
sec-collectives-mlp:
  en: tensor parallelism, model parallelism, Megatron-LM, column-parallel and row-parallel linear, sharded MLP
  fr: parallélisme de tenseurs, parallélisme de modèle, découper une couche entre GPU
sec-collectives-contrastive:
  en: data parallelism, CLIP, SimCLR, InfoNCE, all_gather with gradients, negatives from other GPUs, gather embeddings
  fr: parallélisme de données, apprentissage contrastif, négatifs des autres GPU
sec-collectives-bugs:
  en: gradient scaled by world size, DDP averages gradients, DistributedDataParallel, multi-GPU gradient differs from single GPU, sum versus mean, check_vma=False
  fr: gradient multiplié par le nombre de GPU, somme ou moyenne, gradient différent en multi-GPU
sec-collectives-practice:
  en: test distributed gradients, pmean, grad inside shard_map, process group, hang or deadlock, Gloo, NCCL
  fr: tester un gradient distribué, groupe de processus, interblocage

# start.qmd
sec-start:
  en: boilerplate, copy-paste code, cookbook, recipes, snippets, getting started, starter code
  fr: code prêt à l'emploi, copier-coller, recettes, squelette de code, prise en main
sec-start-formula:
  en: custom activation function, I know the derivative, elementwise function, closed-form derivative, numerically stable log1pexp
  fr: fonction d'activation personnalisée, dérivée connue, dérivée explicite, fonction terme à terme
sec-start-scipy:
  en: make scipy.special differentiable, wrap a NumPy function, ufunc, Airy function, special function missing from the framework
  fr: rendre une fonction NumPy dérivable, fonction spéciale absente, fonction d'Airy
sec-start-solve:
  en: third-party solver, black-box linear solve, scipy.linalg.lu_solve, LAPACK, PETSc, transposed solve
  fr: solveur tiers, solveur linéaire boîte noire, résoudre le système transposé
sec-start-root:
  en: fsolve, scipy.optimize.root, brentq, differentiate through scipy.optimize.minimize, nonlinear solver, custom_root, equilibrium
  fr: solveur non linéaire, dériver la solution d'une équation, dériver un optimum, équilibre
sec-start-surrogate:
  en: straight-through snippet, hard forward and soft backward, Heaviside, spiking neuron, SNN, differentiable threshold, stop_gradient trick
  fr: seuil différentiable, neurone impulsionnel, échelon, dérivée lissée
sec-start-layer:
  en: trainable activation, learnable parameter, Swish, SiLU, custom layer template, write only the JVP
  fr: paramètre apprenable, activation entraînable, n'écrire que la différentielle
sec-start-adjoint:
  en: legacy Fortran code, black-box simulator, existing adjoint code, CFD solver, Tapenade, external physics model, only the VJP is available
  fr: code Fortran existant, code de calcul, simulateur boîte noire, modèle adjoint, code métier
sec-start-partials:
  en: gammainc, incomplete gamma function, gamma CDF shape derivative, unknown partial derivative, finite differences in backward, numerical derivative fallback
  fr: fonction gamma incomplète, dérivée partielle inconnue, différences finies dans la règle
sec-start-settings:
  en: RNN cell, recurrent cell, non-differentiable hyperparameter, configuration option, multiple inputs and outputs, pytest example
  fr: cellule récurrente, hyperparamètre non dérivé, plusieurs entrées et sorties
sec-conclusion-which:
  en: PyTorch to JAX translation, port a rule between frameworks, JAX equivalent of autograd.Function, API correspondence, which API to use, general recipe
  fr: passer de PyTorch à JAX, équivalences entre PyTorch et JAX, tableau de correspondance, quelle API choisir
sec-conclusion-trust:
  en: checklist, best practices, sanity checks, is my backward being called, before shipping
  fr: liste de contrôle, bonnes pratiques, ma règle est-elle appelée
sec-start-helpers:
  en: helper functions, utilities, floating, require, outside, is_solution, is_root
  fr: fonctions auxiliaires, utilitaires, fonctions d'aide

# signatures.qmd
sec-signatures:
  en: function signatures, argument types, what backward must return, non-tensor arguments
  fr: signature d'une fonction, types des arguments, que doit renvoyer backward
sec-signatures-broadcasting:
  en: unbroadcast, sum_to_size, gradient has the wrong shape, shape mismatch, reduce over expanded axes
  fr: gradient de mauvaise forme, dimensions incompatibles, sommer sur les axes diffusés
sec-signatures-outputs:
  en: multiple return values, return a tuple, multiple grad_outputs, unused output, polar coordinates, atan2
  fr: sorties multiples, renvoyer un tuple, sortie inutilisée, coordonnées polaires
sec-signatures-containers:
  en: list of tensors, dict of parameters, nested structure, tree_map, flatten the leaves, backward is never called, global norm
  fr: liste de tenseurs, structure imbriquée, arbre de paramètres, backward jamais appelé
sec-signatures-integers:
  en: nondiff_argnums, mark_non_differentiable, float0, boolean mask, indices as output, top-k gradient, non-differentiable argument
  fr: argument non dérivable, masque booléen, indices en sortie, k plus grandes valeurs
sec-signatures-complex:
  en: Wirtinger calculus, conjugation convention, holomorphic function, complex-valued autograd, complex64, PyTorch and JAX gradients are conjugates, imaginary part has the wrong sign
  fr: dérivées de Wirtinger, fonction holomorphe, conjugué, partie imaginaire de signe opposé

# checker.qmd
sec-checker:
  en: checker manual, check_rule options, gradient checker documentation
  fr: mode d'emploi du vérificateur, options de check_rule, manuel du vérificateur
sec-checker-report:
  en: interpret the output, unsupported, upstream, skipped, report.ok, report.status, require a check, pytest
  fr: interpréter le résultat, sens des statuts, comprendre le verdict
sec-checking-limits:
  en: inconclusive check, check skipped at a kink, edge of the domain, report.resolution, what a pass proves
  fr: test non concluant, bord du domaine, limites du vérificateur
sec-checking-modules:
  en: gradcheck on model weights, test an nn.Module, parameter gradients, layer never learns, test a Flax or Equinox model, argnums and kwargs
  fr: vérifier le gradient des poids, tester une couche, la couche n'apprend pas
sec-checking-tolerance:
  en: loosen the tolerance, inexact solver, gradcheck with dropout, stochastic function, gradient check in bfloat16 or float16, skip second order
  fr: assouplir la tolérance, solveur approché, fonction stochastique, vérifier en 16 bits
sec-checking-explore:
  en: fuzzing, edge cases, corner cases, minimal counterexample, odd shapes, empty batch, explore=True
  fr: cas limites, contre-exemple minimal, valeurs extrêmes, lot vide
sec-checking-domain:
  en: property-based testing, QuickCheck, generate valid inputs, constrained inputs, probability vectors, shrinking
  fr: tests de propriétés, générer des entrées valides, entrées contraintes
sec-checking-cost:
  en: gradcheck is slow, fast_mode, gradient check on large tensors, number of function evaluations
  fr: gradcheck trop lent, vérifier de grands tenseurs, durée des tests
sec-checking-styles:
  en: compatibility matrix, feature support table, Function versus custom_op, what works with vmap and compile, torch.func compatibility
  fr: tableau de compatibilité, Function ou custom_op, transformations prises en charge

# pitfalls.qmd
sec-pitfalls:
  en: common mistakes, troubleshooting, debugging gradients, gotchas, my gradient is wrong, FAQ
  fr: erreurs fréquentes, pièges classiques, déboguer un gradient, dépannage, mon gradient est faux
sec-pitfalls-ignored:
  en: grad_output ignored, not multiplied by the upstream gradient, scaling the loss has no effect, right only for sum, warp-ctc
  fr: gradient entrant ignoré, oubli de grad_output, pondérer la perte ne change rien
sec-pitfalls-transpose:
  en: missing transpose, roll, shift in the wrong direction, inverse permutation, permuted gradient
  fr: transposée manquante, décalage dans le mauvais sens, permutation inverse
sec-pitfalls-argument:
  en: one parameter never updates, None means zero gradient, missing partial derivative, defjvps, exponent is not learnt
  fr: paramètre jamais mis à jour, terme manquant, gradient nul pour un argument
sec-pitfalls-where:
  en: double where trick, torch.where, jnp.where, safe division, masked branch gives NaN, finite loss but NaN gradient, zero over zero, removable singularity
  fr: division par zéro, astuce du double where, branche non choisie, perte finie mais gradient NaN
sec-pitfalls-in-place:
  en: mutating grad_output, mul_ in backward, aliasing, overwritten gradient buffer, wrong with a residual connection
  fr: gradient écrasé, modifier grad_output, mémoire partagée, connexion résiduelle
sec-pitfalls-strides:
  en: non-contiguous tensor, strides, memory layout, wrong after transpose or permute, data_ptr, scrambled gradient
  fr: tenseur non contigu, disposition en mémoire, gradient faux après transposition
sec-pitfalls-detached:
  en: NumPy in backward, detach in backward, gradgradcheck fails, right gradient but wrong Hessian, broken graph
  fr: NumPy dans backward, graphe coupé, gradient juste mais hessienne fausse
sec-pitfalls-bypass:
  en: rule calls the raw solver, undecorated function, second derivative off by a factor of two, check_grads fails at order 2
  fr: fonction non décorée, règle court-circuitée, dérivée seconde doublée
sec-pitfalls-count:
  en: incorrect number of gradients, expected 2 got 1, return None for non-tensor arguments, one result per input
  fr: nombre de gradients incorrect, None manquant, un résultat par argument
sec-pitfalls-linear:
  en: transpose rule not implemented, clipping the tangent, jvp works but grad fails, NotImplementedError for max
  fr: JVP non transposable, écrêter la tangente, jvp marche mais pas grad
sec-pitfalls-callback:
  en: pure callbacks do not support transpose, grad fails through a callback, tangent sent to NumPy
  fr: callback non transposable, tangente envoyée à NumPy, grad échoue sur un callback
sec-pitfalls-closure:
  en: UnexpectedTracerError, leaked tracer, closed-over value, free variable, outer scope, nested function
  fr: fuite de traceur, variable libre, variable externe, fonction imbriquée
sec-pitfalls-value:
  en: value_and_grad gives a different loss, wrong primal output, fwd disagrees with the function, training and evaluation differ
  fr: perte différente sous grad, sortie primale fausse, écart entre entraînement et évaluation
sec-pitfalls-redrawn:
  en: dropout mask, RNG state, random seed, non-deterministic gradient, backward is not reentrant, nondet_tol
  fr: masque de dropout, graine aléatoire, gradient non déterministe, gradient non reproductible
sec-pitfalls-conditions:
  en: exp overflow, NaN for large inputs, intermittent failure, fails for batch size 1, fails under autocast, wrong for some shapes only
  fr: dépassement de capacité, NaN pour les grandes valeurs, bug intermittent, faux pour certaines tailles
sec-pitfalls-saturation:
  en: catastrophic cancellation, loss of precision, vanishing gradient, gradient rounds to zero, numerical stability, mpmath
  fr: annulation catastrophique, perte de précision, gradient évanescent, stabilité numérique
sec-pitfalls-legacy:
  en: legacy autograd function, non-static forward method is deprecated, instantiating a Function, missing staticmethod
  fr: instancier une Function, méthode forward non statique, oubli de apply
sec-pitfalls-dirty:
  en: in-place operation in forward, inplace activation, mutated input, backward is skipped
  fr: opération en place, entrée écrasée, mutation d'un argument
sec-pitfalls-held:
  en: memory leak, memory grows every iteration, reference cycle, tensor stored as a ctx attribute, tensors never freed
  fr: fuite de mémoire, la mémoire augmente à chaque itération, référence circulaire, tenseur jamais libéré
sec-pitfalls-recompute:
  en: autograd.grad inside backward, does not require grad and does not have a grad_fn, reentrant autograd, recompute the forward, hand-made checkpoint
  fr: autograd dans la passe arrière, refaire le calcul dans backward, réactiver l'enregistrement
sec-pitfalls-convolution:
  en: transposed convolution, deconvolution, conv_transpose, output_padding, gradient one element too short, invalid gradient shape
  fr: convolution transposée, déconvolution, gradient trop court
sec-pitfalls-export:
  en: torch.export, deployment, serialise a model, exported model no longer learns, FakeTensor data pointer
  fr: déploiement, sérialiser un modèle, le modèle exporté n'apprend plus
sec-pitfalls-gmres:
  en: gmres, cg, bicgstab, Krylov method, conjugate gradient cannot be transposed, jax.scipy.sparse.linalg
  fr: méthode de Krylov, gradient conjugué non transposable, GMRES dans une règle
sec-pitfalls-module:
  en: custom_vjp on a method, missing self, NNX, eqx.Module, decorate __call__, class method
  fr: décorer une méthode, argument self manquant, méthode de classe
sec-pitfalls-bridges:
  en: interoperability, jax2torch, torch2jax, DLPack, mix frameworks, gradient lost in conversion
  fr: interopérabilité, mélanger PyTorch et JAX, passerelle, gradient perdu à la conversion
sec-pitfalls-index:
  en: RuntimeError, TypeError, exception, traceback, what does this error mean, modified by an inplace operation, can't call numpy() on Tensor that requires grad
  fr: que signifie cette erreur, exception levée, liste des erreurs, plantage

# faults.qmd
sec-faults:
  en: known bugs, known issues, framework bugs, wrong result with no warning, upstream bug, workarounds
  fr: bugs connus, résultat faux sans avertissement, bug du framework, contournements
sec-faults-nested:
  en: jacfwd(jacfwd) returns zero, forward-over-forward bug, how nestable works, third derivative, issue 197867
  fr: jacfwd imbriqué renvoie zéro, fonctionnement de nestable, dérivée troisième
sec-faults-outputs:
  en: return intermediates as extra outputs, auxiliary output, cache an activation for backward, double backward with saved results
  fr: sortie auxiliaire, sortie supplémentaire, garder un résultat de forward
sec-torch-styles:
  en: migrate to setup_context, must override the setup_context staticmethod, old-style Function, torch.func refuses my Function, combined forward
  fr: migrer vers setup_context, ancienne syntaxe, torch.func refuse ma Function
sec-faults-once:
  en: non-differentiable backward, forbid double backward, first order only, second-order term silently dropped
  fr: backward non dérivable, interdire la dérivée seconde, dérivable une seule fois
sec-torch-compile:
  en: torch.library, register_fake, register_autograd, allow_in_graph, graph break, Dynamo, fullgraph, meta kernel
  fr: opérateur personnalisé, enregistrer un opérateur, rupture de graphe, tenseurs factices
sec-faults-operator:
  en: custom operator has no JVP, zero tangent, opcheck, torch.func.grad refuses custom_op
  fr: opérateur sans JVP, tangente nulle, mode direct faux sur un opérateur
sec-faults-compile:
  en: gradient changes after compiling, compiled and eager gradients differ, custom backward not called, STE broken by compile, aot_eager
  fr: gradient différent après compilation, backward non appelé, règle perdue à la compilation
sec-faults-export:
  en: exported model has zero gradient, fine-tuning after export, ExportedProgram loses the custom gradient
  fr: gradient nul après export, réentraîner un modèle exporté, règle perdue à l'export
sec-faults-double:
  en: double backward with torch.compile, create_graph with a compiled model, gradient penalty under compile, AOTAutograd
  fr: hessienne d'un modèle compilé, double backward et compilation, pénalité de gradient compilée
sec-faults-built-in:
  en: torch.linalg bugs, vmap of hessian is wrong, batched Hessian, lu_solve, cholesky_solve, Hessian of det is NaN
  fr: bugs de torch.linalg, hessienne par lots fausse, hessienne du déterminant
sec-faults-scan:
  en: scannable, custom_jvp ignored in a loop, fori_loop, lax.map, wrong Hessian with lax.scan
  fr: règle ignorée dans une boucle, hessienne fausse dans scan, custom_jvp perdu
sec-faults-affine:
  en: affine tangent, jvp and grad disagree, jacfwd differs from jacrev, offset dropped by transposition
  fr: JVP affine, les deux modes diffèrent, terme constant ignoré
sec-faults-sum:
  en: bf16 accumulation error, sum stuck at 256, embedding gradient too small, swamping, float32 master weights
  fr: erreur d'accumulation, somme bloquée à 256, absorption, gradient d'un embedding
sec-faults-fixed:
  en: which version fixes it, should I upgrade, affected versions, newer PyTorch or JAX
  fr: mise à jour, versions concernées, bugs corrigés

# rules.qmd
sec-rules:
  en: cheat sheet, list of derivatives, gradient formulas, backward formulas, reference card, lookup table
  fr: formulaire, aide-mémoire, dérivées usuelles, tableau des dérivées, antisèche
sec-rules-reading:
  en: legend of the table, card symbols, turn a formula into code, chain several operations
  fr: légende des fiches, passer de la formule au code, enchaîner des opérations
sec-rules-elementwise:
  en: pointwise functions, activation derivatives, diagonal Jacobian, unary operations
  fr: dérivées des activations, composante par composante, jacobienne diagonale
sec-rules-exp:
  en: exp, torch.exp, jnp.exp, e to the x
sec-rules-log:
  en: log, ln, natural log, torch.log
  fr: logarithme népérien, log naturel, log de zéro
sec-rules-sqrt:
  en: sqrt, torch.sqrt, infinite gradient at zero
  fr: radical, dérivée infinie en zéro, gradient de sqrt
sec-rules-power:
  en: pow, exponent, exponentiation, x to the n, square
  fr: exposant, élever au carré, exponentiation
sec-rules-tanh:
  en: tanh, torch.tanh, sech squared
sec-rules-sigmoid:
  en: logistic function, expit, inverse logit
  fr: fonction logistique, logit inverse, courbe en S
sec-rules-softplus:
  en: log1pexp, logaddexp, smooth ReLU, log(1 + exp(x))
sec-rules-relu:
  en: rectified linear unit, rectifier, positive part, ramp, clamp at zero
  fr: partie positive, fonction rampe, redresseur
sec-rules-multiply:
  en: Hadamard product, mul, multiply, product rule, gating
  fr: produit de Hadamard, multiplication terme à terme, règle de Leibniz
sec-rules-divide:
  en: division, div, divide, ratio, reciprocal
  fr: rapport, fraction, diviser terme à terme
sec-rules-sums:
  en: reductions, reduce operations, gather and scatter
  fr: réductions, agrégations, sélection d'éléments
sec-rules-sum:
  en: mean, average, reduce_sum, sum along an axis
  fr: moyenne, somme sur un axe, sommation
sec-rules-broadcast:
  en: bias gradient, bias_add, add a vector to each row, expand
  fr: gradient du biais, ajouter un vecteur à chaque ligne, diffusion d'un vecteur
sec-rules-index:
  en: gather, take, index_select, embedding lookup, scatter_add, index_add, fancy indexing, slicing
  fr: extraire des éléments, table de plongements, indices en double
sec-rules-max:
  en: max, amax, argmax, max pooling, largest entry
  fr: plus grand élément, ex æquo, gradient du max
sec-rules-cumsum:
  en: cumsum, prefix sum, running total, reverse cumsum
  fr: sommes partielles, somme préfixe, cumul
sec-rules-prod:
  en: prod, torch.prod, reduce_prod, product with a zero
  fr: multiplier tous les éléments, produit avec un zéro, gradient de prod
sec-rules-products:
  en: bilinear operations, linear algebra products, signal processing
  fr: opérations bilinéaires, traitement du signal, produits de tableaux
sec-rules-matmul:
  en: matmul, mm, GEMM, matrix multiplication, np.dot, matrix-vector product
  fr: multiplication matricielle, produit matrice-vecteur, dérivée de AB
sec-rules-quadratic:
  en: x^T A x, xTAx, squared Mahalanobis distance
  fr: distance de Mahalanobis, x transposé A x
sec-rules-convolution:
  en: conv1d, np.convolve, cross-correlation, CNN backward, FIR filter
  fr: corrélation croisée, couche convolutive, produit de convolution, filtre
sec-rules-fft:
  en: DFT, ifft, torch.fft, jnp.fft, spectrum, frequency domain
  fr: TFD, Fourier rapide, spectre, domaine fréquentiel
sec-rules-norms:
  en: normalization layers, classification losses, row-wise operations
  fr: couches de normalisation, pertes de classification, opérations par ligne
sec-rules-norm:
  en: L2 norm, linalg.norm, vector length, Euclidean distance, norm gradient is NaN at zero, pairwise distances, cdist
  fr: norme L2, longueur d'un vecteur, distance euclidienne, NaN en zéro
sec-rules-normalise:
  en: F.normalize, L2 normalisation, divide by the norm, projection onto the sphere, cosine similarity
  fr: normaliser un vecteur, projection sur la sphère, similarité cosinus
sec-rules-layer-norm:
  en: LayerNorm, layer_norm, standardise, z-score, subtract the mean and divide by the standard deviation
  fr: centrer et réduire, standardisation, gradient de LayerNorm
sec-rules-logsumexp:
  en: logsumexp, LSE, log partition function, smooth maximum, fully masked row gives NaN
  fr: log-partition, maximum lissé, ligne entièrement masquée
sec-rules-softmax:
  en: F.softmax, jax.nn.softmax, logits to probabilities, Boltzmann distribution
  fr: loi de Gibbs, des scores aux probabilités, formule du gradient du softmax
sec-rules-log-softmax:
  en: log_softmax, LogSoftmax, log-probabilities
sec-rules-cross-entropy:
  en: CrossEntropyLoss, NLL, negative log-likelihood, log loss, softmax minus one-hot, multinomial logistic loss
  fr: log-vraisemblance négative, perte logistique multinomiale, perte de classification
sec-rules-systems:
  en: linalg derivatives, linear systems formulas, matrix identities
  fr: dérivées en algèbre linéaire, systèmes linéaires, identités matricielles
sec-rules-inverse:
  en: inv, linalg.inv, matrix inversion
  fr: inversion de matrice, matrice inverse, gradient de inv
sec-rules-solve:
  en: linalg.solve, Ax = b, backslash, system of equations
  fr: système d'équations, résoudre Ax = b, gradient de solve
sec-rules-det:
  en: det, linalg.det, Jacobi's formula, adjugate, cofactors
  fr: comatrice, cofacteurs, formule de Jacobi
sec-rules-logdet:
  en: logdet, slogdet, log abs det, normalising flow Jacobian term
sec-rules-lyapunov:
  en: solve_discrete_lyapunov, dlyap, Stein equation, controllability Gramian
  fr: équation de Stein, gramien, covariance asymptotique
sec-rules-decompositions:
  en: matrix factorisations, factorization gradients, spectral functions
  fr: factorisations matricielles, fonctions spectrales, dériver une factorisation
sec-rules-cholesky:
  en: chol, linalg.cholesky, potrf, LLT decomposition, Cholesky backward
  fr: décomposition de Cholesky, factorisation de Choleski, facteur triangulaire
sec-rules-eigenvalues:
  en: eigvalsh, spectrum of a symmetric matrix, spectral loss, eigenvalue sensitivity
  fr: spectre d'une matrice, perte spectrale, sensibilité des valeurs propres
sec-rules-eigenvectors:
  en: eigh, eigendecomposition, diagonalisation, spectral decomposition, PCA, eigengap
  fr: diagonaliser, décomposition spectrale, éléments propres, ACP
sec-rules-singular-values:
  en: SVD, svdvals, singular value decomposition, nuclear norm, spectral norm
  fr: décomposition en valeurs singulières, norme nucléaire, norme spectrale
sec-rules-matrix-sqrt:
  en: sqrtm, SPD root, matrix to the power one half
  fr: racine d'une covariance, puissance un demi, racine matricielle
sec-rules-expm:
  en: expm, matrix_exp, expm_frechet, Lie group exponential map
  fr: exponentielle matricielle, dérivée de expm, application exponentielle

# tuning.qmd
sec-tuning:
  en: optimise a slow rule, performance tuning, fast Bessel function, share work between value and gradient
  fr: optimiser une règle lente, Bessel rapide, mutualiser les calculs
sec-tuning-share:
  en: vectorised quadrature, common subexpressions, one grid for all integrals, Bessel K without SciPy
  fr: quadrature vectorisée, sous-expressions communes, Bessel sans SciPy
sec-tuning-derivatives:
  en: Bessel overflow, log-space computation, Bessel recurrence, Matérn Hessian, exp2
  fr: débordement de Bessel, calcul en échelle logarithmique, hessienne de Matérn
sec-tuning-table:
  en: precomputed derivatives, symbolic_zeros, SymbolicZero, loop with a data-dependent length, skip unused tangents
  fr: dérivées précalculées, zéros symboliques, boucle de longueur variable
sec-tuning-time:
  en: matern_correlation, bessel_k, valid range of nu, Matérn benchmark
  fr: domaine de validité, vitesse de Matérn, comparaison avec SciPy

# teachers.qmd
sec-teachers:
  en: instructor resources, teaching material, lecturer, professor, classroom, master's course
  fr: ressources pédagogiques, enseignant, professeur, support de cours, cours de master
sec-teachers-aims:
  en: learning outcomes, learning objectives, student background, skills
  fr: objectifs pédagogiques, compétences visées, niveau des étudiants
sec-teachers-schedule:
  en: syllabus, curriculum, lesson plan, timetable, half-day workshop, semester course
  fr: programme, maquette, emploi du temps, découpage en séances, atelier d'une demi-journée
sec-teachers-slides:
  en: lecture deck, presentation, speaker notes, PowerPoint, Beamer, reveal.js
  fr: transparents, diaporama, diapos, cours magistral, notes de l'orateur
sec-teachers-problems:
  en: exam generator, quiz, homework, problem sheet, answer key, randomised questions, mock exam
  fr: sujet d'examen, partiel, contrôle, feuille de TD, corrigé, devoir maison, annales
sec-teachers-labs:
  en: practicals, hands-on notebooks, programming assignments, autograding, nbgrader, grading, Colab
  fr: TP, correction automatique, noter les copies, séances sur machine
sec-teachers-projects:
  en: term project, capstone, project ideas, grading rubric, isotonic regression, Student t CDF, Riccati equation, Kalman filter
  fr: sujets de projet, projet en binôme, barème, régression isotonique, loi de Student, filtre de Kalman
