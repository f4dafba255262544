#let masthead(it, write) = [Our department: #it.title]
