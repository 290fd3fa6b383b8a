// Pages of cards. Python has worked out where each card and each line goes, in millimetres.

#import "common.typ": data, sans
#import "design.typ": draw

#set document(title: data.at("title", default: "Cards"), date: none)
#let drawn = data.designs.map(draw)

// The box has no size, so what is in it is centred on the point however it is turned.
#let centred(x, y, turn, body) = place(dx: x * 1mm, dy: y * 1mm, box(width: 0pt, height: 0pt, {
  place(center + horizon, if turn == 0 { body } else { rotate(turn * 1deg, body) })
}))

#for sheet in data.pages {
  let (width, height) = sheet.size.map(side => side * 1mm)
  page(width: width, height: height, margin: 0pt, fill: white, {
    for (design, x, y, turn) in sheet.cards { centred(x, y, turn, drawn.at(design)) }
    // A white line under each mark makes it show on a dark card.
    for stroke in (0.3mm + white, 0.12mm + black) {
      for (x, y, to-x, to-y) in sheet.at("marks", default: ()) {
        place(line(start: (x * 1mm, y * 1mm), end: (to-x * 1mm, to-y * 1mm), stroke: stroke))
      }
    }
    if "note" in sheet {
      let (x, y, turn, words) = sheet.note
      centred(x, y, turn, box(width: 60mm, text(font: sans, size: 5pt, fill: luma(90), words)))
    }
  })
}
