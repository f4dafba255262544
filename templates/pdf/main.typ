// Reads the document as data, and hands each block to the function in blocks.typ that bears its kind's name.
#import "blocks.typ"
#import "page.typ": shell

#let data = json(bytes(sys.inputs.document))
#let functions = dictionary(blocks)
#let write(items) = for item in items { functions.at(item.kind)(item, write) }

#shell(data, write(data.blocks))
