"""The jinja2 and Typst templates, styles, scripts and fonts, shipped as a package of their own."""
