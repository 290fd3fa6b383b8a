// What every template starts from. Strings in `data` are users' text: show them, and never `eval` them.

#let data = json(bytes(sys.inputs.data))

// Each list ends with the designer's own fonts, for the scripts that ours lack.
#let sans = json(bytes(sys.inputs.fonts))
#let serif = ("Libertinus Serif", ..sans)
#let mono = ("DejaVu Sans Mono", ..sans)
