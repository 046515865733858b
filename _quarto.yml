project:
  type: book
  execute-dir: project
  pre-render: publishing/__main__.py pre-render
  post-render: publishing/__main__.py post-render

profile:
  group:
    - [fr, en]  # the first is the default

book:
  page-navigation: true
  search: false  # ours: see publishing/site/search.py
  sidebar: {style: floating, collapse-level: 2}
  navbar:
    title: adbook
    collapse: false
    right:  # the addresses are filled in by publishing/site/pages.py
      - {text: PDF, href: "#pdf-link"}
      - {text: "[English]{.fr}[Français]{.en}", href: "#lang-switch"}
  chapters:
    - index.qmd
    - chapters/conclusion.qmd
    - part: "[Le cours]{.fr}[The course]{.en}"
      chapters:
        - chapters/theory.qmd
        - chapters/graph.qmd
        - chapters/deriving.qmd
        - chapters/torch.qmd
        - chapters/jax.qmd
        - chapters/checking.qmd
        - chapters/surrogates.qmd
        - chapters/implicit.qmd
        - chapters/sampling.qmd
        - chapters/timings.qmd
        - chapters/memory.qmd
    - part: "[Études de cas]{.fr}[Case studies]{.en}"
      chapters:
        - chapters/matrices.qmd
        - chapters/matern.qmd
        - chapters/sparse.qmd
        - chapters/sinkhorn.qmd
        - chapters/hmm.qmd
        - chapters/fused.qmd
        - chapters/kernels.qmd
        - chapters/attention.qmd
        - chapters/collectives.qmd
    - chapters/references.qmd
  appendices:  # the third part, which each language names
    - chapters/start.qmd
    - chapters/signatures.qmd
    - chapters/checker.qmd
    - chapters/pitfalls.qmd
    - chapters/faults.qmd
    - chapters/rules.qmd
    - chapters/tuning.qmd
    - chapters/api.qmd
    - chapters/glossary.qmd
    - chapters/solutions.qmd
    - chapters/teachers.qmd
    - chapters/changes.qmd

bibliography: references.bib
link-citations: true
number-depth: 2

filters:
  - {at: pre-ast, path: publishing/render/filters/generated.lua}
  - {at: pre-ast, path: publishing/render/filters/links.lua}
  - {at: pre-ast, path: publishing/render/filters/language.lua}
  - {at: pre-ast, path: publishing/render/filters/values.lua}
  - {at: pre-ast, path: publishing/render/filters/exercises.lua}
  - {at: pre-ast, path: publishing/render/filters/maths.lua}
  - {at: pre-ast, path: publishing/render/filters/cards.lua}
  - {at: pre-ast, path: publishing/render/filters/index.lua}
  - {at: pre-ast, path: publishing/render/filters/notes.lua}
  - {at: pre-ast, path: publishing/render/filters/print.lua}
  - {at: pre-ast, path: publishing/render/filters/bibliography.lua}
  - {at: post-render, path: publishing/render/filters/divider.lua}

execute:
  daemon: false
  warning: false

fig-format: svg
fig-width: 5.4
fig-height: 3
fig-dpi: 96

code-annotations: below
callout-icon: false
callout-appearance: simple

format:
  html:
    theme:
      light: [publishing/site/theme/light.scss, publishing/site/theme/book.scss, publishing/site/theme/tools.scss, publishing/site/theme/sweep.scss, publishing/site/theme/adjoint.scss]
      dark: [publishing/site/theme/dark.scss, publishing/site/theme/book.scss, publishing/site/theme/tools.scss, publishing/site/theme/sweep.scss, publishing/site/theme/adjoint.scss]
    respect-user-color-scheme: true
    syntax-highlighting:
      light: publishing/site/theme/light.theme
      dark: publishing/site/theme/dark.theme
    html-math-method: {method: katex, url: katex/}  # see publishing/site/formulas.py
    citations-hover: false  # ours: see publishing/site/web/preview.js
    crossrefs-hover: false
    footnotes-hover: false
    toc-depth: 2
    grid: {sidebar-width: 280px, body-width: 800px, margin-width: 240px}
  typst:
    citeproc: true
    syntax-highlighting: publishing/site/theme/light.theme
    font-paths: .tools/fonts
    template-partials:
      - publishing/render/pdf/numbering.typ
      - publishing/render/pdf/page.typ
      - publishing/render/pdf/typst-show.typ
      - publishing/render/pdf/typst-template.typ
      - publishing/render/pdf/biblio.typ
