# The _quarto.yml of the slides, which ../slides.py completes.
project:
  type: default
  lib-dir: libs
  resources: [fonts/, katex/]
engine: markdown
format:
  revealjs:
    theme: slides.scss
    css: fonts/fonts.css
    syntax-highlighting: code.theme
    include-after-body: versions.html
    html-math-method: {method: katex, url: katex/}
    menu: false  # a screen reader cannot use it
    width: 1280
    height: 720
    margin: 0.08
    auto-stretch: false
    code-line-numbers: false
    code-copy: false
    slide-number: c/t
    history: false
    hash-type: number
    pdf-max-pages-per-slide: 1
