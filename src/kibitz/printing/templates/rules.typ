// The rulebook.

#import "common.typ": data, serif

#set document(title: data.title, date: none)
#set page(width: data.paper.at(0) * 1mm, height: data.paper.at(1) * 1mm, margin: 22mm, numbering: "1")
#set text(font: serif, size: 11pt)

#for block in data.blocks {
  if block.level > 0 { heading(level: block.level, block.text) } else { par(block.text) }
}
