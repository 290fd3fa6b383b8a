// Lays out the blocks that prose.py makes from Markdown.

#import "common.typ": data, mono, sans, serif

#let ink = rgb("#1c1f24")
#let faint = rgb("#5d636b")
#let accent = if data.low_ink { ink } else { rgb("#8f2f3a") }
#let tint = if data.low_ink { none } else { rgb("#f8f3ea") }
#let hairline = 0.4pt + rgb("#a9adb3")

#let small-label(body) = text(font: sans, size: 0.72em, weight: "bold", fill: accent, body)

#let runs(items) = for run in items {
  let body = run.text
  if "tick" in run.styles { body = box(width: 0.8em, height: 0.8em, baseline: 0.1em, stroke: 0.6pt + ink) }
  if "blank" in run.styles {
    body = box(width: calc.min(run.text.len(), 40) * 0.5em, height: 1.1em, baseline: 0.15em, stroke: (bottom: 0.5pt + ink))
  }
  if "code" in run.styles { body = text(font: sans, size: 0.82em, body) }
  if "em" in run.styles { body = emph(body) }
  if "strong" in run.styles { body = strong(body) }
  body
}

#let panel(body) = block(width: 100%, inset: 0.75em, radius: 2pt, fill: tint, stroke: if tint == none { hairline }, body)

#let cell-padding = 0.45em

// Each column has room for its longest word, and a short one is not wrapped if that can be helped.
// What is left goes to the columns in proportion to what they lack.
#let column-widths(it, room) = {
  let widest(cells) = calc.max(..cells.map(cell => measure(cell).width)) + 2 * cell-padding.to-absolute() + 0.1pt
  let heads = it.header.map(cell => small-label(runs(cell)))
  let whole = heads.enumerate().map(((at, head)) => widest((head, ..it.rows.map(row => runs(row.at(at))))))
  if whole.sum() <= room {
    let longest = calc.max(..it.lengths)
    if longest > 12 { whole.at(it.lengths.position(length => length == longest)) += room - whole.sum() }
    return whole
  }
  let least = it.words.zip(it.header).map(((words, head)) => {
    let titles = head.map(run => run.text.split()).flatten().map(small-label)
    calc.min(widest(([], ..titles, ..words.map(word => runs((word,))))), room / 2)
  })
  let unwrapped = whole.zip(least).map(((width, word)) => calc.max(word, calc.min(width, room / 4)))
  let base = if unwrapped.sum() <= room { unwrapped } else { least }
  if base.sum() >= room { return base.map(width => width * (room / base.sum())) }
  let share = (room - base.sum()) / (whole.sum() - base.sum())
  base.zip(whole).map(((width, wanted)) => width + (wanted - width) * share)
}

#let table-of(it) = {
  let longest = calc.max(..it.lengths)
  let form-width((length, share)) = if length == 0 { share * 1fr } else { auto }
  let has-header = it.header.any(cell => cell.len() > 0)
  let room = if it.is_form { 0.7em } else { 0.4em }
  block(breakable: it.rows.len() > 10 or longest > 200, layout(space => table(
    columns: if it.is_form { it.lengths.zip(it.room).map(form-width) } else { column-widths(it, space.width) },
    align: it.align.map(side => (left: left, center: center, right: right).at(side) + if it.is_form { horizon } else { top }),
    inset: (x: cell-padding, y: room),
    stroke: (_, y) => if it.is_form { hairline } else { (bottom: if y == 0 and has-header { 0.7pt + accent } else { hairline }) },
    fill: (_, y) => if y == 0 and has-header { tint },
    ..if has-header { (table.header(..it.header.map(cell => small-label(runs(cell)))),) },
    ..it.rows.map(row => row.map(cell => table.cell(breakable: longest > 1000, runs(cell)))).flatten(),
  )))
}

#let prose(blocks, nested: false) = for (at, it) in blocks.enumerate() {
  let next = blocks.at(at + 1, default: (kind: none))
  if it.kind == "heading" {
    heading(level: it.level, runs(it.runs))
  } else if it.kind == "paragraph" and next.kind in ("table", "list") and not nested {
    block(sticky: true, par(runs(it.runs)))
  } else if it.kind == "paragraph" {
    par(runs(it.runs))
  } else if it.kind == "list" and it.start == none {
    list(..it.items.map(prose.with(nested: true)))
  } else if it.kind == "list" {
    enum(start: it.start, ..it.items.map(prose.with(nested: true)))
  } else if it.kind == "quote" {
    panel(prose(it.blocks))
  } else if it.kind == "code" {
    panel(text(font: mono, size: 0.8em, raw(it.text, block: true)))
  } else if it.kind == "table" {
    table-of(it)
  } else {
    line(length: 100%, stroke: hairline)
  }
}

// Every size follows the text's, so that a sheet can be shrunk to fit.
#let styled(size, body) = {
  set text(font: serif, size: size, fill: ink)
  set par(leading: 0.55em, spacing: 1em)
  set list(marker: text(fill: accent, sym.bullet), spacing: 0.7em)
  set enum(numbering: n => text(fill: accent, weight: "bold", str(n) + "."), spacing: 0.7em)
  show regex("[♥♦]"): set text(fill: rgb("#c0392f"))
  show heading: set block(above: 1.25em, below: 0.6em)
  show heading: set text(size: size * 1.08)
  show heading.where(level: 1): set text(size: size * 1.9, fill: accent)
  show heading.where(level: 2): set text(size: size * 1.35, fill: accent)
  show heading.where(level: 2): set block(width: 100%, inset: (bottom: 0.28em), stroke: (bottom: hairline))
  body
}

#let footer(numbered) = context {
  set text(font: sans, size: 7pt, fill: faint)
  data.footer
  h(1fr)
  if numbered and counter(page).final().first() > 1 { counter(page).display("1 / 1", both: true) }
}
