"""Which parts a question has, from the names in `ask`."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from byhand.documents.values import capitalised
from byhand.maths.expression import Quantity, named_leaves
from byhand.prose import Prose, listed, prose
from byhand.questions.model import Kind, Part
from byhand.trace.answers import AnyOrder, InOrder
from byhand.trace.run import Trace
from byhand.trace.steps import Section, Step
from byhand.trace.targets import Target, indexed, loosely

FEW_CELLS = 6  # an answer that is a matrix of no more has a part for each


class Asked(Struct, frozen=True):
    """A part before it is marked up: one target, the cells of a row, or the members of a sequence or set."""

    name: str
    group: str
    kind: Kind
    wording: str
    targets: tuple[Target, ...]
    in_grid: bool = False

    @property
    def is_list(self) -> bool:
        """Whether all its targets share one box."""
        return self.kind in ("sequence", "set")

    @property
    def boxes(self) -> list[str]:
        """The names of its boxes."""
        return [self.name] if self.is_list else [target.name for target in self.targets]


def _single(target: Target) -> Asked:
    return Asked(target.name, target.group, _kind(target), target.wording, (target,))


def _kind(target: Target) -> Kind:
    return "number" if target.label is None else "label"


def as_list(trace: Trace, name: str) -> Asked | None:
    """The answer of this name, if it is a sequence or a set."""
    answer = trace.answers.get(name)
    if not isinstance(answer, InOrder | AnyOrder):
        return None
    members = tuple(target for target in trace.targets().values() if target.group == name)
    kind: Kind = "sequence" if isinstance(answer, InOrder) else "set"
    return Asked(name, name, kind, trace.problem.topic.answers[name], members)


def is_worked(step: Quantity) -> bool:
    """Whether a cell takes any work, unlike one that only starts a table off."""
    if not isinstance(step, Step) or step.convention or step.label is not None:
        return True
    return step.expr is not None and any(named_leaves(step.expr))


def _is_grid(trace: Trace, targets: Sequence[Target]) -> bool:
    if len(targets) < 2 or any(len(target.place) < 2 for target in targets):
        return False
    if targets[0].group not in trace.answers:
        return True
    cells = trace.named(targets[0].group)
    return len(cells) > FEW_CELLS and all(one.label is None and "".join(one.place).isdigit() for one in cells)


def _rows(targets: Sequence[Target]) -> list[Asked]:
    """A part for each row. Cells that only start a table off, as its borders do, are left to be printed."""
    rows: dict[str, list[Target]] = {}
    for target in [target for target in targets if is_worked(target.quantity)] or targets:
        rows.setdefault(indexed(target.group, target.place[:-1]), []).append(target)
    return [
        Asked(name, first.group, _kind(first), first.wording, (first, *rest), in_grid=True)
        for name, (first, *rest) in rows.items()
    ]


def asked_parts(trace: Trace, ask: Sequence[str] = (), *, grids: bool = True) -> list[Asked]:
    """The parts that some names stand for, or the topic's usual ones. Nothing is asked for twice."""
    answers = {loosely(name): name for name in trace.answers}
    parts: list[Asked] = []
    taken: set[str] = set()
    for typed in trace.names_asked(ask):
        if whole := as_list(trace, answers.get(loosely(typed), "")):
            parts += [whole] * (whole.name not in taken)
            taken.add(whole.name)
            continue
        targets = [one for one in trace.named(typed) if not {one.name, one.quantity.key} & taken]
        parts += _rows(targets) if grids and _is_grid(trace, targets) else map(_single, targets)
        taken.update(name for target in targets for name in (target.name, target.quantity.key))
    return parts


def asked_again(trace: Trace, part: Part) -> Asked | None:
    """A part that was set before, in today's working, unless that lacks one of its boxes."""
    if part.kind in ("sequence", "set"):
        return as_list(trace, part.name)
    targets = tuple(filter(None, (trace.target(box.name) for box in part.boxes)))
    if not targets or len(targets) < len(part.boxes):
        return None
    return Asked(part.name, part.group, _kind(targets[0]), targets[0].wording, targets, part.in_grid)


def stage_title(trace: Trace, target: Target) -> str:
    """The title of the stage in which the working finds a target."""
    title = ""
    for entry in trace.work.entries:
        if isinstance(entry, Section):
            title = entry.title
        elif entry is target.quantity:
            break
    return title


def is_symbol_reused(trace: Trace, target: Target) -> bool:
    """Whether other steps have its symbol too, as in each round of an iteration."""
    return sum(step.symbol == target.quantity.symbol for step in trace.work.steps) > 1


def title_of(trace: Trace, target: Target) -> Prose:
    """What a question calls a target. A symbol that is used again in each round needs its stage too."""
    if target.name in trace.targets() or not target.place or not is_symbol_reused(trace, target):
        return target.title
    return (*target.title, f" in “{stage_title(trace, target).partition(':')[0]}”")


def as_label(title: Prose) -> Prose:
    """A title as it stands beside a box."""
    first, *rest = title
    if not isinstance(first, str):
        return title
    short = first.removeprefix("the ")
    return (short, *rest) if short[1:2].isupper() else capitalised((short, *rest))  # as in nDCG


def is_picked(trace: Trace, parts: Sequence[Asked]) -> bool:
    """Whether these parts of one group are single ones, and leave others of it out."""
    first = parts[0]
    if first.is_list or not first.targets[0].place or any(part.in_grid for part in parts):
        return False
    return len(parts) < len(trace.named(first.group))


def picked(about: Prose, titles: Sequence[Prose]) -> Prose:
    """Some of a group, in words: `the precisions p1 and p2`."""
    return (*about, " ", *listed(titles)) if len(titles) > 1 else (*about, " (only ", *titles[0], ")")


def wanted(trace: Trace, parts: Iterable[Asked]) -> Prose:
    """What is to be found, in words. A group that is asked for whole goes by its own name."""
    groups: dict[str, list[Asked]] = {}
    for part in parts:
        groups.setdefault(part.group, []).append(part)
    items = []
    for group, some in groups.items():
        about = prose(some[0].wording)
        if is_picked(trace, some):  # a symbol alone would not say what it is
            items.append(picked(about, [title_of(trace, part.targets[0]) for part in some]))
        elif any(part.in_grid for part in some) and len(some) != len(_rows(trace.named(group))):
            items.append((*about, " (only for the boxes below)"))
        else:
            items.append(about)
    return listed(items)
