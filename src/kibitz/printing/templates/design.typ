// Draws one side of a card, from the data that drawing.py makes. Its lengths are in millimetres.

#import "common.typ": sans, serif

#let paint(colour) = if colour == "" { none } else { rgb(colour) }

// While a text is being fitted, its icons only take up their room.
#let words(element, size, icons: true) = {
  set text(
    font: if element.font == "serif" { serif } else { sans },
    size: size * 1mm,
    fill: rgb(element.colour),
    dir: if element.rtl { rtl } else { ltr },
    top-edge: (element.line_height / 2 + 0.34) * 1em,
    bottom-edge: (0.34 - element.line_height / 2) * 1em,
    hyphenate: false,
    overhang: false,
  )
  set par(leading: 0pt, linebreaks: "simple")
  for run in element.runs {
    if "text" in run {
      let weight = if run.bold { "bold" } else { "regular" }
      text(weight: weight, style: if run.italic { "italic" } else { "normal" }, run.text)
    } else {
      let picture = if icons { image(run.file, width: 100%, height: 100%, fit: "stretch") }
      box(width: run.aspect * 1em, height: 1em, baseline: 0.16em, picture)
    }
  }
}

#let shown(element) = {
  let (width, height) = element.box.slice(2).map(length => length * 1mm)
  if element.kind == "rectangle" {
    let stroke = if element.stroke != "" and element.stroke_width > 0 {
      element.stroke_width * 1mm + rgb(element.stroke)
    }
    let fill = paint(element.fill)
    rect(width: width, height: height, radius: element.radius * 1mm, fill: fill, stroke: stroke)
  } else if element.kind == "image" {
    image(element.file, width: width, height: height, fit: "stretch")
  } else {
    let across = (left: left, center: center, right: right).at(element.align)
    let down = (top: top, middle: horizon, bottom: bottom).at(element.valign)
    block(width: width, height: height, align(across + down, words(element, element.size)))
  }
}

// The card with its bleed around it.
#let draw(design) = {
  let (width, height) = design.size.map(side => (side + 2 * design.bleed) * 1mm)
  block(width: width, height: height, fill: paint(design.background), clip: true, {
    for element in design.elements {
      let (x, y) = element.box.slice(0, 2).map(at => (at + design.bleed) * 1mm)
      let turn = element.at("rotation", default: 0)
      let body = shown(element)
      place(top + left, dx: x, dy: y, if turn == 0 { body } else { rotate(turn * 1deg, body) })
    }
  })
}
