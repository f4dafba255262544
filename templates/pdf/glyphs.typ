// Compiled as PDF/UA, this fails if no font has one of the characters.
#set document(title: "Glyphs")
#sys.inputs.text
