// A player aid, a page of slips, or any other sheet that is written in Markdown.
// With `trial`, one copy is set on pages of its own size, so that the caller can count them.

#import "common.typ": data
#import "prose.typ": faint, footer, prose, styled

#let (width, height) = data.paper.map(length => length * 1mm)
#let (across, down) = data.grid
#let (margin, padding) = (13mm, 4mm)
#let is-cut = across * down > 1
#let slip = ((width - 2 * margin) / across, (height - 2 * margin) / down)

#set document(title: data.title, date: none)
#set page(width: width, height: height, margin: margin, footer: footer(not is-cut))
#set page(width: slip.at(0), height: slip.at(1), margin: padding, footer: none) if is-cut and data.trial
#show: styled.with(data.size * 1pt)

#let part(it) = {
  prose(it.head)
  if data.columns > 1 { columns(data.columns, gutter: 7mm, prose(it.body)) } else { prose(it.body) }
}

#for it in data.parts {
  pagebreak(weak: true)
  if is-cut and not data.trial {
    let cut = (paint: faint, thickness: 0.4pt, dash: "dashed")
    grid(columns: (1fr,) * across, rows: (1fr,) * down, inset: padding, stroke: cut, ..(part(it),) * (across * down))
  } else {
    part(it)
  }
}
#context [#metadata(counter(page).final().first()) <pages>]
