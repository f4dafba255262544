// The page shell: paper, fonts, spacing and page numbers.
#let shell(data, body) = {
  let family = sys.inputs.devanagari
  let joined = if family == "" { () } else { ((name: family, covers: regex("\p{Devanagari}")),) }

  set document(title: data.title, date: none)
  set page(
    paper: if data.paper_size == "letter" { "us-letter" } else { "a4" },
    margin: (x: 25mm, top: 24mm, bottom: 26mm),
    numbering: "1",
    footer: if data.footer == "" { auto } else {
      set text(size: 9pt)
      [#data.footer #h(1fr) #context [Page~#here().page()~of~#counter(page).final().first()]]
    },
  )
  set text(font: (..joined, "Libertinus Serif"), size: 11pt, lang: "en", hyphenate: false)
  set par(leading: 0.62em, spacing: 0.95em, linebreaks: "simple")
  set list(indent: 0.6em, spacing: 0.7em)
  set table(stroke: none, inset: (x: 0.55em, y: 0.42em))
  show math.equation: set text(font: (..joined, "New Computer Modern Math"))
  show raw: set text(font: (..joined, "DejaVu Sans Mono"))
  body
}
