// The pages of a board. Each shows a window onto the drawing. Lengths are in millimetres.

#import "common.typ": data, sans
#import "design.typ": draw

#set document(title: "Board", date: none)
#set text(font: sans, size: 7pt, fill: luma(70))

#let cross(x, y) = {
  place(dx: x - 2mm, dy: y - 2mm, circle(radius: 2mm, stroke: 0.15mm, fill: white))
  place(line(start: (x - 3mm, y), end: (x + 3mm, y), stroke: 0.15mm))
  place(line(start: (x, y - 3mm), end: (x, y + 3mm), stroke: 0.15mm))
}

#let plan(across, down, here) = {
  let side = calc.min(4mm, 11mm / down, 30mm / across)
  grid(columns: (side,) * across, rows: (side,) * down, stroke: 0.15mm, align: center + horizon,
    ..range(across * down).map(at => grid.cell(
      fill: if at == here { luma(40) },
      text(size: side * 0.55, fill: if at == here { white } else { black }, str(at + 1)),
    )))
}

#for sheet in data.pages {
  let (width, height) = sheet.size.map(side => side * 1mm)
  let (x, y, across, down) = sheet.window.map(length => length * 1mm)
  let (from-left, from-top) = sheet.corner.map(length => length * 1mm)
  let (upright, level) = sheet.joins.map(joins => joins.map(at => at * 1mm))
  let (whole-width, whole-height) = sheet.drawing.size.map(side => side * 1mm)
  let edge = sheet.edge * 1mm
  page(width: width, height: height, margin: 0pt, {
    place(dx: from-left, dy: from-top, block(width: across, height: down, {
      place(block(width: across, height: down, clip: true, {
        place(top + left, dx: -x, dy: -y, box(width: whole-width, height: whole-height, draw(sheet.drawing)))
      }))
      // Only the page that goes on top is cut.
      let cut = (paint: luma(60), thickness: 0.15mm, dash: "dashed")
      for at in upright {
        if at < across / 2 { place(line(start: (at, -2mm), end: (at, down + 2mm), stroke: cut)) }
        for share in (0.15, 0.85) { cross(at, down * share) }
      }
      for at in level {
        if at < down / 2 { place(line(start: (-2mm, at), end: (across + 2mm, at), stroke: cut)) }
        for share in (0.15, 0.85) { cross(across * share, at) }
      }
    }))
    place(bottom + left, dx: edge, dy: -edge, block(width: width - 2 * edge - 32mm, sheet.caption.filter(line => line != "").join(linebreak())))
    if sheet.plan.at(0) * sheet.plan.at(1) > 1 { place(bottom + right, dx: -edge, dy: -edge, plan(..sheet.plan)) }
  })
}
