// The rulebook.

#import "common.typ": data, sans
#import "prose.typ": accent, faint, footer, prose, styled

#set document(title: data.title, date: none)
#set page(width: data.paper.at(0) * 1mm, height: data.paper.at(1) * 1mm, margin: (x: 26mm, y: 22mm), footer: footer(true))
#show: styled.with(11.5pt)

#block(width: 100%, inset: (y: 7mm), below: 7mm, stroke: (top: 2pt + accent, bottom: 0.6pt + accent), {
  set align(center)
  set par(spacing: 4.5mm)
  par(leading: 0.3em, text(size: 34pt, weight: "bold", fill: accent, data.title))
  if data.summary != "" { par(text(size: 14pt, style: "italic", data.summary)) }
  par(text(font: sans, size: 9pt, weight: "bold", data.players))
  text(size: 10.5pt, fill: faint, prose(data.credit))
})

#prose(data.blocks)
