// Finds the largest size at which each text fits its box, or `none`.

#import "common.typ": data
#import "design.typ": words

#let fits(element, size) = {
  let (width, height) = element.box.slice(2).map(length => length * 1mm)
  let taken = measure(words(element, size, icons: false), width: width)
  // A word that sticks out of the box is measured as exactly the box's width.
  taken.width < width - 0.001mm and taken.height <= height + 0.001mm
}

#let largest(element) = {
  let (low, high) = (element.min_size, element.size)
  if fits(element, high) { return high }
  while high > low * 1.03 + 0.01 {
    let middle = (low + high) / 2
    if fits(element, middle) { low = middle } else { high = middle }
  }
  if low > element.min_size or fits(element, low) { low }
}

#context [#metadata(data.texts.map(largest)) <sizes>]
