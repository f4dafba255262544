"""What a topic is made of."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from byhand.figures.kinds import Figure
from byhand.inputs.kinds import Axis, Data, Input
from byhand.inputs.values import LabelValue

if TYPE_CHECKING:
    from byhand.chance import Draw

Givens: TypeAlias = dict[str, Data]
ConventionOption: TypeAlias = str | int | bool
Pairs: TypeAlias = Counter[tuple[LabelValue, LabelValue]]  # how often each (true, predicted) pair occurs

# An answer is a recorded step or choice, or a list or a dict of them.
Answers: TypeAlias = dict[str, Any]


@dataclass(frozen=True)
class Convention:
    """A choice on which books differ. Each option has the sentence that states it; the first is the default.

    The options of a `route` all give the same answers, so marking accepts working by any of them.
    """

    options: Mapping[ConventionOption, str]
    route: bool = False

    @property
    def default(self) -> ConventionOption:
        """The option that holds unless another is asked for."""
        return next(iter(self.options))


def options(*choices: ConventionOption, route: bool = False) -> Convention:
    """A convention whose sentences stand in the topic's text file. The first choice is the default."""
    return Convention(dict.fromkeys(choices, ""), route)


# Declared under the name `zero_division`, this applies to every step that divides by zero.
ZERO_DIVISION = Convention(
    {
        0: "A ratio whose denominator is zero counts as 0.",
        1: "A ratio whose denominator is zero counts as 1.",
        "undefined": "A ratio whose denominator is zero is undefined.",
    }
)


@dataclass(frozen=True)
class Variable:
    """A step or a family of steps, declared once: `d` stands for `d[2,1]` and all its kin.

    `meaning` is what a question calls it, in the author's markup. Whatever the inputs, its values lie from
    `minimum` to `maximum`, so marking never follows a student's value through from outside them.

    The other fields serve a plain function's variables. docs/own-topics.md describes them.
    """

    meaning: str = ""
    minimum: float | None = None
    maximum: float | None = None
    _: KW_ONLY
    symbol: str = ""
    axes: tuple[Axis, ...] = ()
    title: str = ""
    asked: bool = False
    label: bool = False
    small: bool = False
    reuse: bool = False
    fold: str = ""
    via: str = ""


def probability(meaning: str = "", **options: Any) -> Variable:
    """A variable that lies from 0 to 1, as a probability or a share does."""
    return Variable(meaning, 0, 1, **options)


class Only(NamedTuple):
    """A formula that holds under one option of a convention."""

    convention: str
    option: ConventionOption
    latex: str


class Library(NamedTuple):
    """The same problem solved by a library.

    `code` finds the inputs and conventions in variables of their own names, and leaves its results in
    variables named as the answers. `differs` explains a result that is not the book's.
    """

    name: str
    about: str
    code: str
    differs: str = ""


@dataclass(frozen=True, kw_only=True, eq=False)
class Topic:
    """A kind of problem: how to solve it, how to draw one, and how to explain it. See docs/own-topics.md."""

    id: str
    title: str
    inputs: Mapping[str, Input]
    answers: Mapping[str, str]
    solve: Callable[..., Answers]
    draw: Callable[["Draw"], Givens]
    settings: Sequence[str]
    stories: Sequence[str] = ()  # the id of each setting
    slips: Mapping[str, str] = field(default_factory=dict)  # each slip's wording, by its id
    area: str = "other"
    task: str = ""
    explanation: str = ""
    formulas: Sequence[str | Only] = ()
    symbols: Mapping[str, str] = field(default_factory=dict)
    variables: Mapping[str, Variable] = field(default_factory=dict)
    why: str = ""
    conventions: Mapping[str, Convention] = field(default_factory=dict)
    rules: Sequence[str] = ()
    ask: Sequence[str] = ()
    notes: Sequence[str] = ()
    prerequisites: Sequence[str] = ()
    related: Sequence[str] = ()
    library: Library | Callable[[Givens], Library] | None = None
    prepare: Callable[[Givens], Givens] | None = None
    tally: Callable[[Pairs, Givens], Givens] | None = None
    display: Callable[[Givens], Sequence["Exhibit | Figure"]] | None = None


class Exhibit(NamedTuple):
    """A table that shows some of the givens, named in `inputs`, in place of their usual lines."""

    inputs: Sequence[str]
    caption: str
    header: Sequence[Any]
    rows: Sequence[Sequence[Any]]
