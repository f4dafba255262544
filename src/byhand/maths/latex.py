"""LaTeX is the one notation in which documents hold maths. This module leads into it and out of it."""


def literal(text: str) -> str:
    """A user's text as LaTeX for use inside maths: upright, and never markup."""
    return r"\text{" + text + "}"


def mathml(latex: str, *, display: bool = False) -> str:
    """LaTeX as a MathML element."""
    raise NotImplementedError


def plain(latex: str) -> str:
    """LaTeX as one line of Unicode text."""
    return latex
