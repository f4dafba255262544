// One function a kind of block. `it` holds the block's fields, and `write` sets any blocks inside it.
#import "maths.typ": formula

#let accent = rgb("#1f3a5f")
#let shade = luma(246)
#let highlight = rgb("#fdf0c4")

#let prose(spans) = for span in spans {
  if type(span) == str { [#span] }
  else if span.kind == "math" { span.lines.map(formula).join(" ") }
  else if span.kind == "strong" { strong(span.text) }
  else if span.kind == "code" { raw(span.text) }
  else { [#span.text] }
}

#let heading(it, write) = {
  let (size, above, below) = ((19pt, 22pt, 14pt), (14.5pt, 22pt, 10pt), (12.5pt, 17pt, 9pt), (11pt, 13pt, 8pt))
    .at(calc.min(it.level, 4) - 1)
  show std.heading: set text(size: size, fill: accent)
  show std.heading: set block(above: above, below: below)
  std.heading(level: it.level, prose(it.text))
}

#let label(it, write) = block(sticky: true, below: 0.7em, strong(it.text))

#let paragraph(it, write) = par([] + prose(it.text))

#let bullets(it, write) = list(..it.items.map(prose))

#let equation(it, write) = for line in it.lines { formula(line, block: true) }

#let table(it, write) = for (index, panel) in it.panels.enumerate() {
  let caption = if it.caption != () {
    block(sticky: true, below: 0.7em, text(size: 10pt, prose(it.caption) + if index > 0 [ (continued)]))
  }
  let cells = for cell in panel.rows.flatten() {
    let body = prose(cell.text)
    (if cell.marked { std.table.cell(fill: highlight, strong(body)) } else { [#body] },)
  }
  let rule(weight) = std.table.hline(stroke: weight)
  let body = std.table(
    columns: if panel.wraps { panel.widths.map(width => width * 1em) } else { panel.widths.len() },
    align: panel.alignments.map(side => if side == "left" { left } else { right }),
    std.table.header(rule(0.8pt), ..panel.header.map(spans => strong[#prose(spans)]), rule(0.4pt)),
    ..cells,
    rule(0.8pt),
  )
  // A short table stays on one page.
  block(width: 100%, spacing: 1.3em, breakable: panel.wraps or panel.rows.len() > 12, align(center, caption + body))
}

#let picture(it, write) = {
  let scale = calc.min(1, 450 / it.width, 560 / it.height)
  block(width: 100%, spacing: 1.3em, breakable: false, align(center, {
    image(bytes(it.svg), format: "svg", alt: it.alt, width: it.width * scale * 1pt)
    block(above: 0.7em, text(size: 10pt, it.caption))
  }))
}

#let listing(it, write) = block(
  width: 100%,
  inset: 8pt,
  fill: if it.language == "python" { shade },
  stroke: if it.language != "python" { (left: 1.5pt + luma(200)) },
  raw(it.code, block: true),
)

#let replay(it, write) = for (index, (event, lines)) in it.moments.enumerate() {
  block(breakable: event.value.len() + lines.map(line => line.at(1).len()).sum(default: 0) > 1000, {
    block(sticky: true, below: 0.45em, [#(index + 1). ] + strong(raw(event.name + " ← " + event.value)))
    grid(
      columns: (auto, 1fr),
      inset: (x: 5pt, y: 2.6pt),
      fill: (_, y) => if lines.at(y).at(2) { highlight } else { shade },
      ..for (number, code, current) in lines { (raw(if current { "> " } else { "  " } + number), raw(code)) },
    )
  })
}
