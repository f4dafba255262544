// One function a kind of block. `it` holds the block's fields, and `write` sets any blocks inside it.
#import "maths.typ": fit, formula, row

#let accent = rgb("#1f3a5f")
#let shade = luma(246)
#let highlight = rgb("#fdf0c4")

#let prose(spans) = for span in spans {
  if type(span) == str { [#span] }
  else if span.kind == "math" { span.lines.map(formula).join(" ") }
  else if span.kind == "strong" { strong(span.text) }
  else if span.kind == "code" { raw(span.text) }
  else if span.kind == "link" and span.url != "" { link(span.url, text(fill: accent, underline(span.text))) }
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

#let equation(it, write) = for (index, line) in it.right.enumerate() {
  let side(line) = math.equation(math.display(row(line.tree)), alt: line.alt)
  let lead = box(width: 7.5em, if index == 0 and it.left != "" { h(1fr) + side(it.left) })
  // Unlike a displayed equation, one in a line takes no more height than text unless it is told to.
  set text(top-edge: "bounds", bottom-edge: "bounds")
  block(breakable: false, above: if index == 0 { 1.05em } else { 0.7em }, below: 1.05em, {
    lead + if line.wide { box(width: 1fr, fit(side(line))) } else { box(side(line)) }
  })
}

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

#let masthead(it, write) = {
  block(width: 100%, inset: (bottom: 10pt), below: 12pt, stroke: (bottom: 0.8pt + accent), align(center, {
    show std.heading: set text(size: 19pt, fill: accent)
    show std.heading: set block(above: 11pt, below: 11pt)
    if it.course != "" { par(text(size: 12.5pt, it.course)) }
    std.heading(level: 1, it.title)
    par(it.details)
  }))
  if it.fields != () {
    block(below: 16pt, grid(
      columns: (2fr, 1fr, 1fr),
      column-gutter: 14pt,
      align: bottom,
      inset: (_, y) => if y == 0 { (top: 12pt, bottom: 4pt) } else { (top: 4pt) },
      stroke: (_, y) => if y == 0 { (bottom: 0.5pt) },
      ..it.fields.map(((name, value)) => [#value~]),
      ..it.fields.map(((name, value)) => text(size: 9pt, name)),
    ))
  }
}

#let question_heading(it, write) = {
  show std.heading: set text(size: 12.5pt, fill: accent)
  show std.heading: set block(above: 22pt, below: 9pt)
  std.heading(level: 2, [#it.text #h(1fr) #text(size: 11pt, weight: "regular", fill: black, "[" + it.marks.replace(" ", "\u{a0}") + "]")])
}

#let together(it, write) = {
  let body = write(it.blocks)
  let whole = block.with(width: 100%, above: 22pt, below: 1.15em, sticky: true, breakable: false)
  // Measuring is slow, so only what looks long is measured.
  if not it.long { whole(body) } else {
    context if measure(body, width: page.width - 50mm).height < page.height - 55mm { whole(body) } else {
      pagebreak(weak: true)
      body
    }
  }
}

#let beside(it, write) = block(width: 100%, spacing: 1.3em, breakable: false, grid(
  columns: it.widths.map(width => width * 1fr),
  ..it.blocks.map(item => write((item,))),
))

#let options(it, write) = {
  set par(spacing: 0.75em)
  for (letter, text) in it.items { par(h(1em) + box(width: 1.8em, strong(letter)) + prose(text)) }
}

#let blank(it, write) = block(width: 100%, above: 1.7em, sticky: true, inset: (left: 1em), {
  prose(it.start) + [ ] + box(width: 1fr, stroke: (bottom: (thickness: 0.5pt, dash: "dotted")))
})

#let answer_space(it, write) = {
  // Typst skips an empty block, and would then take the next question to belong with this one.
  let end = if it.boxes == () { (fill: white) } else { (sticky: true) }
  block(height: it.lines * 14.5pt, spacing: 0pt, breakable: false, ..end)
  v(it.lines * 1fr) // The questions on a page share whatever room is left.
  if it.boxes == () { return }
  let across = calc.min(it.across, it.boxes.len())
  block(width: 100%, above: 1em, breakable: it.boxes.len() > 12 * across, align(right, grid(
    columns: (100% / it.across - 76pt, 76pt) * across,
    row-gutter: 5pt,
    align: right + horizon,
    inset: (x, _) => if calc.even(x) { (x: 5pt) } else { 0pt },
    ..for label in it.boxes { ([#prose(label)], rect(width: 100%, height: 24pt, stroke: 0.6pt)) },
  )))
}

#let answer_grid(it, write) = for panel in it.panels {
  let cell(cell) = if cell.blank {
    std.table.cell(stroke: 0.6pt, align: left + top, inset: 2.5pt, text(size: 0.7em, [#prose(cell.text)]))
  } else { [#prose(cell.text)] }
  let header = panel.header.map(spans => std.table.cell(inset: (bottom: 0.5em), strong[#prose(spans)]))
  block(width: 100%, spacing: 1.3em, breakable: false, sticky: panel.stays_with_next, align(center, {
    if panel.caption != () { block(below: 0.7em, text(size: 10pt, prose(panel.caption))) }
    set par(leading: 0.5em)
    std.table(
      columns: (panel.heading_width * 1em,) + (panel.cell_width * 1em,) * (panel.rows.first().len() - 1),
      rows: if header != () { (auto,) } + (panel.row_height * 1em,),
      align: (x, _) => horizon + if x == 0 { right } else { center },
      inset: (x, _) => (left: 0.25em, right: if x == 0 { 0.5em } else { 0.25em }, y: 0.2em),
      ..if header != () { (std.table.header(..header),) },
      ..for (first, ..rest) in panel.rows { (strong[#prose(first.text)], ..rest.map(cell)) },
    )
  }))
}

#let new_page(it, write) = pagebreak(weak: true)
