// Builds maths from a tree. A row is an array; in it a string is upright text or a number, an integer is the
// code of a symbol, and a dictionary is a structure, named by its first key.
#let glyph(code) = [#symbol(str.from-unicode(code))]

#let row(items) = {
  []
  for item in items {
    let kind = type(item)
    if kind == int { glyph(item) }
    else if kind == str { [#item] }
    else if "frac" in item { math.frac(row(item.frac), row(item.below)) }
    else if "attach" in item or "limits" in item {
      math.attach(
        if "attach" in item { row(item.attach) } else { math.limits(row(item.limits), inline: false) },
        b: if "b" in item { row(item.b) },
        t: if "t" in item { row(item.t) },
      )
    }
    else if "lr" in item { math.lr(row(item.lr)) }
    else if "space" in item { h(item.space * 1em) }
    else if "sqrt" in item { math.sqrt(row(item.sqrt)) }
    else if "accent" in item { math.accent(row(item.accent), item.mark) }
    else if "fence" in item { math.class(item.side, glyph(item.fence)) }
    else if "table" in item {
      let cells = item.table.map(cells => cells.map(row))
      math.mat(..cells, delim: none, align: if item.left { left } else { center }, column-gap: 1em, row-gap: 0.3em)
    }
    else if "nothing" in item { math.class("normal", box()) }
    else if "display" in item { math.display(row(item.display)) }
    else if "root" in item { math.root(row(item.n), row(item.root)) }
    else if "stack" in item { math.vec(row(item.stack), row(item.below), delim: none) }
    else if "overline" in item { math.overline(row(item.overline)) }
    else if "underline" in item { math.underline(row(item.underline)) }
    else if "hidden" in item { hide(row(item.hidden)) }
    else { box(stroke: 0.4pt, inset: 2pt, math.equation(row(item.boxed))) }
  }
}

// Measuring is slow, so only what looks too wide comes here.
#let fit(body) = layout(space => {
  let width = measure(body).width
  if width <= space.width { body } else {
    scale(space.width / width * 100%, reflow: true, box(width: width, body))
  }
})

#let formula(line, block: false) = {
  let body = math.equation(row(line.tree), alt: line.alt, block: block)
  if not line.wide { body } else if block { align(center, fit(body)) } else { box(fit(body)) }
}
