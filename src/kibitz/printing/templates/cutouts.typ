// Tokens or dice, in rows under headings.

#import "common.typ": data
#import "design.typ": draw
#import "prose.typ": footer, styled

#set document(title: data.heading, date: none)
#set page(width: data.paper.at(0) * 1mm, height: data.paper.at(1) * 1mm, margin: 13mm, footer: footer(true))
#show: styled.with(10pt)
#let drawn = data.designs.map(design => box(draw(design)))

#heading(level: 1, data.heading)
#data.note

#for (name, note, things) in data.groups {
  heading(level: 2, name)
  block(sticky: true, note)
  par(leading: 0.5mm, things.map(at => drawn.at(at)).join(h(0.3mm, weak: true)))
}
