"""Everything that a topic is written with. docs/own-topics.md is the tutorial."""

from byhand.algorithm.changes import Slips
from byhand.algorithm.layout import Board, Run
from byhand.algorithm.solver import Special
from byhand.algorithm.topics import topic_from
from byhand.chance import Draw
from byhand.errors import InputError, excerpt
from byhand.figures.kinds import Bars, Edge, Graph, HeatMap, Network, Node, Plot, Series
from byhand.inputs.graphs import ByName, Edges
from byhand.inputs.kinds import (
    Columns,
    Count,
    Label,
    Labels,
    Matrix,
    Number,
    Probability,
    Size,
    Text,
    Texts,
    Vector,
    WordCounts,
)
from byhand.inputs.values import StrayLabel, position
from byhand.maths.expression import (
    Expr,
    compare,
    dot,
    exp,
    floor,
    folded,
    lift,
    ln,
    log2,
    log10,
    maximum,
    mean,
    minimum,
    product,
    renamed,
    sqrt,
    tanh,
    total,
)
from byhand.maths.latex import literal
from byhand.maths.numbers import as_float, fraction
from byhand.maths.numerals import brief
from byhand.maths.printing import sub
from byhand.prose import Math
from byhand.trace.answers import AnyOrder, InOrder
from byhand.trace.problem import require_same_length
from byhand.trace.steps import Choice
from byhand.trace.topic import (
    ZERO_DIVISION,
    Answers,
    Convention,
    Exhibit,
    Givens,
    Library,
    Only,
    Pairs,
    Topic,
    Variable,
    options,
    probability,
)
from byhand.trace.work import Work, numbered

__all__ = [
    "ZERO_DIVISION",
    "Answers",
    "AnyOrder",
    "Bars",
    "Board",
    "ByName",
    "Choice",
    "Columns",
    "Convention",
    "Count",
    "Draw",
    "Edge",
    "Edges",
    "Exhibit",
    "Expr",
    "Givens",
    "Graph",
    "HeatMap",
    "InOrder",
    "InputError",
    "Label",
    "Labels",
    "Library",
    "Math",
    "Matrix",
    "Network",
    "Node",
    "Number",
    "Only",
    "Pairs",
    "Plot",
    "Probability",
    "Run",
    "Series",
    "Size",
    "Slips",
    "Special",
    "StrayLabel",
    "Text",
    "Texts",
    "Topic",
    "Variable",
    "Vector",
    "WordCounts",
    "Work",
    "as_float",
    "brief",
    "compare",
    "dot",
    "excerpt",
    "exp",
    "floor",
    "folded",
    "fraction",
    "lift",
    "literal",
    "ln",
    "log2",
    "log10",
    "maximum",
    "mean",
    "minimum",
    "numbered",
    "options",
    "position",
    "probability",
    "product",
    "renamed",
    "require_same_length",
    "sqrt",
    "sub",
    "tanh",
    "topic_from",
    "total",
]
