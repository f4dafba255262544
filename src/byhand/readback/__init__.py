"""Reading a page back: what is printed, against what was given and worked. `byhand check` does this."""
