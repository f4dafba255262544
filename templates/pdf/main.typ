// Hands each block of a document to the function in blocks.typ that bears its kind's name.
#import "blocks.typ"
#import "page.typ": shell

#let functions = dictionary(blocks)
#let write(items) = for item in items { functions.at(item.kind)(item, write) }

#let main(data) = shell(data, write(data.blocks))
