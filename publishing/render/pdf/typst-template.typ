// The look of the PDF. This is a Pandoc template: write a dollar sign twice.

#let tr(fr, en) = context if text.lang == "fr" { fr } else { en }
#let accent = rgb("#17645a")
#let muted = rgb("#565c64")
#let sans = ("Source Sans 3", "DejaVu Sans")
#let wash = rgb("#f5f3ee")
#let rule = 0.5pt + rgb("#c9c5bb")

// A part has no page of its own: it heads its first chapter.
#let pending-part = state("pending-part", none)
#let part-counter = counter("part")
#let part(title) = {
  part-counter.step()
  context pending-part.update([#part-counter.display("I") #h(0.4em) #title])
}

#let appendices(title, hide-parent: false, body) = {
  in-appendix.update(true)
  counter(heading).update(0)
  pending-part.update(title)
  set heading(numbering: "A.1")
  set text(size: 9pt)
  body
}

#let tab-title(name) = block(sticky: true, above: 1.2em, below: 0.6em, text(
  font: sans,
  weight: 600,
  size: 9.5pt,
  fill: if name == "JAX" { rgb("#1f4e8c") } else { rgb("#a8500a") },
  name,
))

#let callout(body: [], title: none, icon_color: accent, ..rest) = block(
  width: 100%,
  breakable: false,
  inset: (left: 10pt, y: 3pt),
  stroke: (left: 1.5pt + icon_color),
  {
    block(below: 0.8em, text(font: sans, weight: 600, title))
    body
  },
)

#let see-solution(target) = context {
  // `make chapter` renders a chapter without the appendix.
  for found in query(target) {
    let page = counter(page).at(found.location()).first()
    block(width: 100%, above: 0.7em, align(right, text(font: sans, size: 9pt, link(target)[Solution, p.~#page])))
  }
}

#let whole-if-short(it) = layout(size => block(
  width: 100%,
  breakable: measure(it, width: size.width).height > 8cm,
  it,
))

// An exercise sticks to the pointer to its solution.
#let statement(sticky: false, body) = block(
  width: 100%,
  spacing: 1.4em,
  sticky: sticky,
  whole-if-short(block(
    width: 100%,
    inset: (left: 10pt, y: 3pt),
    stroke: (left: 1.5pt + accent),
    {
      show figure: set block(breakable: true, spacing: 1em)
      body
    },
  )),
)

#let leading(body) = block(width: 100%, sticky: true, body)

#let notes(body) = {
  set enum(numbering: n => text(fill: accent, numbering("①", n)), spacing: 0.7em)
  set text(size: 9pt)
  body
}

#let reference-list(body) = {
  set par(justify: false, leading: 0.55em, spacing: 0.9em)
  set text(size: 9.5pt)
  body
}

// What a cell printed has a rule at its side, where code has a background.
#let in-output = state("in-output", false)
#let printed(body) = in-output.update(true) + body + in-output.update(false)

// Splits lines before each one that follows `gap` blank ones.
#let pieces(lines, gap) = {
  let found = ((),)
  for (i, line) in lines.enumerate() {
    if i >= gap and line != [] and lines.slice(i - gap, i).all(one => one == []) { found.push(()) }
    found.last().push(line)
  }
  found
}

// Highlighted code arrives as lines of coloured tokens. A page may end between
// two definitions, or between two methods of a class too long for a third of a page.
#let Skylighting(fill: none, number: false, start: 1, lines) = context {
  let look = if in-output.get() {
    (stroke: (left: 1.5pt + rule.paint), inset: (x: 8pt, y: 3pt), above: 0.7em)
  } else { (fill: wash, inset: (x: 8pt, y: 6pt), radius: 2pt) }
  block(width: 100%, breakable: lines.len() > 14, ..look, {
    set par(justify: false, leading: 0.4em, hanging-indent: 2em)
    set text(font: "Source Code Pro", size: 8pt, hyphenate: false, top-edge: 0.8em, bottom-edge: -0.2em)
    show raw: set text(size: 8pt)
    set block(spacing: 1.4pt)
    let parts = pieces(lines, 2).map(part => if part.len() > 22 { pieces(part, 1) } else { (part,) }).join()
    for (i, part) in parts.enumerate() {
      let is-opening = i == 0 and parts.len() > 1 and part.len() < 14 // the imports
      block(breakable: part.len() > 36, sticky: is-opening, for line in part {
        if line == [] { block(height: 2.5pt) } else { block(line) }
      })
    }
  })
}

// Each entry is a name, the text to look for, and the section that defines it.
// filters/print.lua marks headings, emphasised terms and code.
#let book-index(entries) = context {
  let marks = query(<indexed>).map(mark => (text: mark.value, at: mark.location()))
  let number(at) = counter(page).at(at).first()
  set text(size: 9pt)
  set par(justify: false, hanging-indent: 1.2em, spacing: 0.6em, leading: 0.5em)
  columns(2, for (name, sought, target) in entries {
    let main = if target == none { () } else { query(label(target)).map(it => it.location()) }
    let pattern = regex("(?i)(^|\\W)" + sought.replace(".", "\\.") + "s?($$|\\W)")
    let found = marks.filter(mark => mark.text.contains(pattern)).map(mark => mark.at)
    // Of a run of pages, keep the first.
    let pages = found.map(number)
    let places = (main + found.filter(at => number(at) - 1 not in pages)).dedup(key: number)
    let links = places.sorted(key: number).map(at => {
      link(at, text(weight: if at in main { 700 } else { 400 }, str(number(at))))
    })
    if links != () { par((name, ..links).join(", ")) }
  })
}

#let title-page(title, subtitle, author, edition) = page(header: none, footer: none, {
  set par(justify: false)
  set text(hyphenate: false)
  v(4.5cm)
  text(size: 32pt, weight: 600, par(leading: 0.45em, title))
  line(length: 3cm, stroke: 2.5pt + accent)
  text(size: 17pt, style: "italic", fill: muted, subtitle)
  v(1fr)
  align(center, text(size: 22pt, fill: accent)[
    $$chevron.l macron(y), J dot(x) chevron.r = chevron.l J^top macron(y), dot(x) chevron.r$$
  ])
  v(1fr)
  set text(font: sans)
  text(size: 14pt, weight: 600, author)
  parbreak()
  edition
  linebreak()
  text(fill: muted, tr[Texte sous licence CC BY 4.0, code sous licence MIT][Text under CC BY 4.0, code under the MIT licence])
})

#let running-head() = context {
  let titles = query(heading.where(level: 1))
  let current = titles.filter(it => it.location().page() <= here().page())
  if current != () and current.last().location().page() < here().page() {
    text(font: sans, size: 9pt, fill: muted, current.last().body)
  }
}

#let chapter-title(it) = {
  pagebreak(weak: true)
  for kind in ("quarto-float-fig", "quarto-float-tbl") {
    counter(figure.where(kind: kind)).update(0)
  }
  counter(math.equation).update(0)
  set par(justify: false)
  block(inset: (top: 0.4cm), below: 0.9cm, {
    context if it.numbering != none {
      let kind = if in-appendix.get() { tr[Annexe][Appendix] } else { tr[Chapitre][Chapter] }
      set text(font: sans, size: 12pt, fill: accent)
      block(below: 14pt)[#kind #counter(heading).display(it.numbering)
        #h(1fr) #text(fill: muted, weight: 400, pending-part.get())]
    }
    text(size: 24pt, hyphenate: false, it.body)
  })
  pending-part.update(none)
}

#let contents() = {
  show outline.entry.where(level: 1): it => {
    let part = pending-part.at(it.element.location())
    if part != none {
      block(above: 1.7em, sticky: true, text(font: sans, weight: 600, fill: accent, part))
    }
    block(above: 0.9em, strong(it))
  }
  set text(size: 9pt)
  set par(leading: 0.48em)
  set par(justify: false)
  heading(numbering: none, outlined: false, tr[Table des matières][Contents])
  columns(2, gutter: 0.8cm, outline(title: none, depth: 2, indent: 1em))
}

#let book(title: none, subtitle: none, author: "", edition: none, lang: "en", body) = {
  set document(title: title, author: author)
  set page(
    paper: "a4",
    margin: (x: 2.7cm, top: 2.1cm, bottom: 1.9cm),
    header: running-head(),
    footer: context align(center, text(font: sans, size: 9pt, fill: muted, counter(page).display())),
  )
  set text(font: ("Source Serif 4", "DejaVu Sans"), size: 9.6pt, lang: lang)
  set par(justify: true, leading: 0.58em, spacing: 0.92em)
  set strong(delta: 200)
  set list(spacing: 0.9em)
  set enum(spacing: 0.9em)
  show link: set text(fill: accent)
  show ref: set text(fill: accent)
  show ref: it => { // "Equation 1.2", as on the site
    show regex("[()]"): none
    it
  }

  set heading(numbering: (..n) => if n.pos().len() < 3 { numbering("1.1", ..n) })
  show heading: set text(weight: 600)
  show heading: set par(justify: false)
  show heading: set block(above: 1.7em, below: 0.9em)
  show heading.where(level: 1): chapter-title
  show heading.where(level: 3): it => block(sticky: true, text(size: 11.5pt, it.body))
  show heading.where(level: 2): set text(size: 14pt)

  // A formula in a sentence stays whole, and its dots and bars are inked in.
  show math.equation.where(block: false): box
  show math.accent: it => if it.size == 101% { it } else {
    text(stroke: 0.4pt, math.accent(text(stroke: none, it.base), it.accent, size: 101%))
  }

  show raw: set text(font: ("Source Code Pro", "DejaVu Sans Mono"), size: 1.12em)
  show raw.where(block: true): set text(size: 8pt)
  show raw.where(block: true): set par(justify: false, leading: 0.6em)
  show raw.where(block: true): set block(fill: none, stroke: (left: 1.5pt + rule.paint), radius: 0pt, inset: (x: 8pt, y: 4pt))

  set figure(numbering: chapter-numbering)
  set figure.caption(separator: tr[ – ][: ])
  show figure: set block(spacing: 1.4em)
  show figure.where(kind: "quarto-float-tbl"): set block(breakable: true)
  show figure.where(kind: "quarto-float-tbl"): whole-if-short
  show figure.caption: it => block(sticky: it.position == top, {
    set text(font: sans, size: 9.2pt, fill: muted)
    align(left, it)
  })
  set image(fit: "contain")
  show image: it => scale(76%, reflow: true, it) // their type is sized for phones
  set table(inset: (x: 5pt, y: 3.6pt), stroke: (_, y) => (bottom: rule))
  set table.hline(stroke: 0.8pt)
  set table.cell(breakable: false)
  show table: set text(font: sans, size: 9pt)
  show table: set par(justify: false, leading: 0.5em)
  show table.cell.where(y: 0): set text(weight: 600)

  title-page(title, subtitle, author, edition)
  contents()
  body
}
