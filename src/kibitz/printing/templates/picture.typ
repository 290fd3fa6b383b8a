// One picture as a PDF of its own.

#import "common.typ": data

#set page(width: data.aspect * 100mm, height: 100mm, margin: 0pt, fill: none)
#place(image(data.file, width: 100%, height: 100%, fit: "stretch"))
