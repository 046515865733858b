# The course plans. A class has a length in minutes, steps, and work to set.
# The slides bring their own minutes, and the build refuses a class that
# overruns. "framework" stands for chapter torch or chapter jax.

workshop:
  hours: 3
  reading: false
  classes:
    - minutes: 180
      steps:
        - {short: conclusion}
        - {short: theory}
        - {short: framework}
        - {pause: 10}
        - {short: checking}
        - do: "[Adapter un modèle de l'@sec-start à sa propre fonction, et le vérifier]{.fr}[Adapt a template of @sec-start to one's own function, and check it]{.en}"
          minutes: 50

module:
  hours: 12
  classes:
    - minutes: 120
      steps:
        - {slides: conclusion}
        - {slides: theory}
        - {pause: 10}
        - {exercise: exr-theory-proportions}
      set: ["@exr-theory-warmup", "@exr-theory-layers"]
    - minutes: 120
      steps:
        - {slides: deriving}
        - {pause: 10}
        - {exercise: exr-deriving-diff}
        - {exercise: exr-deriving-normalise}
      set: [{sheet: 1}]
    - minutes: 120
      steps:
        - {slides: framework}
        - {pause: 10}
        - {slides: checking}
      set: ["@exr-checking-point", "@exr-checking-blind"]
    - minutes: 180
      steps: [{lab: [rules], minutes: 180}]
      set: [{sheet: 2}]
    - minutes: 180
      steps:
        - {short: implicit}
        - {pause: 10}
        - {lab: [solver], minutes: 120}
      set: ["@exr-implicit-kepler"]

course:
  hours: 24
  classes:
    - minutes: 120
      steps:
        - {slides: conclusion}
        - {slides: theory}
        - {pause: 10}
        - {exercise: exr-theory-proportions}
      set: ["@exr-theory-warmup", "@exr-theory-layers"]
    - minutes: 120
      steps:
        - {slides: graph}
        - {pause: 10}
        - {exercise: exr-graph-products}
        - {exercise: exr-graph-breadth}
      set: ["@exr-graph-warmup"]
    - minutes: 120
      steps:
        - {slides: deriving}
        - {pause: 10}
        - {exercise: exr-deriving-diff}
        - {exercise: exr-deriving-normalise}
      set: [{sheet: 1}]
    - minutes: 120
      steps: [{lab: [engine], minutes: 120}]
    - minutes: 120
      steps:
        - {slides: framework}
        - {pause: 10}
        - {slides: checking}
      set: ["@exr-checking-point", "@exr-checking-blind"]
    - minutes: 180
      steps: [{lab: [rules], minutes: 180}]
      set: [{sheet: 2}]
    - minutes: 120
      steps:
        - {slides: implicit}
        - {pause: 10}
        - {exercise: exr-implicit-sylvester}
      set: ["@exr-implicit-kepler", "@exr-implicit-stop"]
    - minutes: 120
      steps: [{lab: [solver], minutes: 120}]
      set: [{sheet: 3}]
    - minutes: 120
      steps:
        - {slides: surrogates}
        - {exercise: exr-surrogates-hover}
        - {pause: 10}
        - {slides: sampling}
      set: ["@exr-sampling-exponential", "@exr-sampling-frozen"]
    - minutes: 120
      steps:
        - {slides: timings}
        - {exercise: exr-timings-ceiling}
        - {pause: 10}
        - {slides: memory}
      set: ["@exr-memory-blocks", "@exr-memory-decay"]
    - minutes: 180
      steps: [{lab: [matern, hmm], minutes: 180}]
