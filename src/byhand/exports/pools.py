"""What every export is made from: the questions of an exam's papers, each standing by itself."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache

from msgspec import Struct, structs

from byhand.documents import example, working
from byhand.documents.blocks import Block, Heading, Options, Paragraph, QuestionHeading
from byhand.documents.question import rounding
from byhand.documents.values import printed
from byhand.exams.paper import prompt
from byhand.exams.questions import Posed
from byhand.exams.record import Option
from byhand.exams.sitting import Sitting
from byhand.maths.latex import one_line
from byhand.maths.numerals import Style
from byhand.prose import Prose
from byhand.trace.solution import Solution, checked

_SOLUTION = Heading(4, ("Solution",))


class Item(Struct, frozen=True, eq=False):
    """One variant of one numbered question. `pool` names the question, and `name` the variant."""

    pool: str
    name: str
    posed: Posed
    solution: Solution

    @property
    def marks(self) -> tuple[Fraction, ...]:
        """The marks for each part."""
        return tuple([part.marks for part in self.posed.record.parts])

    def only(self, index: int) -> "Item":
        """The same problem, asking for just one of its parts."""
        posed = self.posed
        record = structs.replace(posed.record, parts=(posed.record.parts[index],))
        return structs.replace(self, posed=structs.replace(posed, record=record, rules=[posed.rules[index]]))

    def question(self, *, typed: bool) -> list[Block]:
        """All that a student sees before answering, but for the boxes or the options."""
        shown = prompt(self.posed, self.solution)
        kept = (block for block in shown.statement if not isinstance(block, QuestionHeading | Options))
        blocks = [*kept, *shown.start]
        if not self.posed.record.options and any(rule.part.label is None for rule in self.posed.rules):
            blocks.append(_rounding(self.solution.style, typed))
        return blocks

    def option(self, option: Option) -> Prose:
        """The text of an option of a multiple-choice question."""
        return printed(option.shown, self.posed.rules[0].part.label is None, self.solution.style)

    def working(self) -> list[Block]:
        """The worked solution."""
        stages = working.numbered(working.stages(self.solution, as_text=False), 5)
        return [_SOLUTION, *example.method(self.solution), *stages, example.closing(self.solution)]


@lru_cache(maxsize=16)
def _rounding(style: Style, typed: bool) -> Paragraph:
    return Paragraph((rounding(style) + " Enter decimals, not fractions or percentages." * typed,))


def slip_remark(slip: str) -> Prose:
    """What to tell a student whose answer is the one that a slip gives."""
    return (f"A common slip gives this answer: {slip}.",)


class Quiz:
    """A whole export: what the papers of a sitting would hold."""

    def __init__(self, sitting: Sitting, progress: Callable[[int, int], None] | None) -> None:
        self.title = one_line(sitting.exam.title).strip() or "Exam"
        self.seed, self.instructions = sitting.seed, sitting.exam.instructions
        self._sitting, self._progress = sitting, progress
        self._problems: dict[int, set[bytes]] = {}

    def items(self) -> Iterator[Item]:
        """The questions, paper by paper. A problem that two papers share in one place is taken once."""
        style, papers = self._sitting.exam.style, len(self._sitting.students)
        for variant, (_, questions) in enumerate(self._sitting.papers(), 1):
            for number, posed in enumerate(questions, 1):
                problem, seen = posed.trace.problem, self._problems.setdefault(number, set())
                if (fingerprint := problem.fingerprint) not in seen:
                    seen.add(fingerprint)
                    pool = one_line(f"Q{_padded(number, len(questions))} {problem.topic.title}")
                    yield Item(
                        pool, f"{pool} · {_padded(variant, papers)}", posed, checked(posed.trace, style)
                    )
            if self._progress:
                self._progress(variant, papers)

    def notices(self) -> list[str]:
        """What the teacher should know, once the items have been read."""
        return [
            f"Question {number} has only {len(seen):,} different problem{'s' * (len(seen) != 1)} to give."
            for number, seen in self._problems.items()
            if len(seen) < len(self._sitting.students)
        ]


def _padded(number: int, most: int) -> str:
    """Importers sort names as text."""
    return str(number).zfill(len(str(most)))
