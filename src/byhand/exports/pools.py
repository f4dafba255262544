"""What every export is made from: the questions of an exam's papers, each standing by itself."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping

from msgspec import Struct

from byhand.exams.file import Exam
from byhand.exams.pool import Identity, identity
from byhand.exams.record import Paper
from byhand.maths.latex import one_line
from byhand.questions.model import Question


class Item(Struct, frozen=True, eq=False):
    """One variant of one numbered question. `pool` names the question, and `name` the variant."""

    pool: str
    name: str
    question: Question
    problem: Identity


def problem_of(question: Question) -> Identity:
    """What two questions on the same problem share. One that has no topic is known by its words."""
    if origin := question.origin:
        return identity(origin.topic, origin.given)
    asked = [(part.label, sorted(one.key for one in part.options)) for part in question.parts]
    return "", repr((question.wording, question.wanted, asked)).encode()


class Quiz:
    """A whole export: the questions of `size` papers, but for those whose problems are `withheld`.

    `usual` holds each topic's default conventions, by its id.
    """

    def __init__(
        self,
        exam: Exam,
        seed: int,
        papers: Iterable[Paper],
        size: int,
        withheld: Collection[Identity] = (),
        usual: Mapping[str, Mapping[str, object]] | None = None,
    ) -> None:
        self.title = one_line(exam.title).strip() or "Exam"
        self.seed, self.instructions, self.style = seed, exam.instructions, exam.style
        self.usual = usual or {}
        self._papers, self._size, self._withheld = papers, size, withheld
        self._problems: dict[int, set[Identity]] = {}
        self._left_out: Counter[int] = Counter()
        self._remarks: dict[tuple[int, str], None] = {}

    def items(self) -> Iterator[Item]:
        """The questions, paper by paper. A problem that two papers share in one place is taken once."""
        for variant, paper in enumerate(self._papers, 1):
            for question in paper.questions:
                seen = self._problems.setdefault(question.number, set())
                if (problem := problem_of(question)) in seen:
                    continue
                seen.add(problem)
                if problem in self._withheld:
                    self._left_out[question.number] += 1
                    continue
                pool = one_line(f"Q{_padded(question.number, len(paper.questions))} {question.title}")
                yield Item(pool, f"{pool} · {_padded(variant, self._size)}", question, problem)

    def remark(self, question: Question, text: str) -> None:
        """Note where an importer will not mark a question as byhand does. `text` follows its number."""
        self._remarks[question.number, text] = None

    def notices(self) -> list[str]:
        """What the teacher should know, once the items have been read."""
        remarks = list(self._remarks)
        for number, seen in self._problems.items():
            if (left_out := self._left_out[number]) == len(seen):
                remarks.append((number, "is left out, as it would give away the exam's own answers."))
            elif left_out:
                remarks.append((number, f"has {_problems(left_out)} left out, for being on the exam."))
            elif len(seen) < self._size:
                remarks.append((number, f"has only {_problems(len(seen), 'different ')} to give."))
        return [f"Question {number} {text}" for number, text in sorted(remarks)]


def _problems(count: int, kind: str = "") -> str:
    return f"{count:,} {kind}problem{'s' * (count != 1)}"


def _padded(number: int, most: int) -> str:
    """Importers sort names as text."""
    return str(number).zfill(len(str(most)))
