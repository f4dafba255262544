"""Setting the papers of a whole class, and keeping what an earlier build printed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from byhand.catalogue import Catalogue
from byhand.errors import InputError, within
from byhand.exams.file import Exam
from byhand.exams.pool import Identity, identity, identity_of
from byhand.exams.questions import Posed, Setter
from byhand.exams.record import Paper, Record, SetQuestion
from byhand.exams.roster import Student
from byhand.trace.drawing import fresh_seed

MOST_IN_ALL = 50_000  # questions, over all the papers
EDITIONS = "ABCDFGHJKLMNPQRSTUVWXYZ"  # none that could be read as part of a number


class _Slot(NamedTuple):
    """A numbered question. `stage` is its place among the faded ones on its topic, and how many those are."""

    number: int
    setter: Setter
    stage: tuple[int, int]


def _slots(setters: Sequence[Setter]) -> list[_Slot]:
    each = [setter for setter in setters for _ in range(setter.question.count)]
    runs = [setter.topic.id if setter.question.style == "faded" else None for setter in each]
    return [
        _Slot(index + 1, setter, (runs[:index].count(run), runs.count(run)) if run else (0, 1))
        for index, (setter, run) in enumerate(zip(each, runs, strict=True))
    ]


def _matched(students: Sequence[Student], old: Sequence[Paper]) -> list[Paper | None]:
    """Each student's earlier paper: by id or, where an id was mended, by name."""
    unnamed = (paper for paper in old if not paper.student)
    by_id = {paper.student.casefold(): paper for paper in old if paper.student}
    found = [by_id.pop(student.id.casefold(), None) if student.id else None for student in students]
    names = Counter(paper.name for paper in old)
    by_name = {paper.name: paper for paper in by_id.values() if paper.name and names[paper.name] == 1}
    return [
        paper or by_name.pop(student.name, None) or next(unnamed, None)
        for student, paper in zip(students, found, strict=True)
    ]


class Sitting:
    """An exam for a class. `old` is the record of the last build, which only `force` may go against."""

    def __init__(
        self, exam: Exam, students: Sequence[Student], catalogue: Catalogue, old: Record | None, force: bool
    ) -> None:
        self.exam, self.students, self._force = exam, students, force
        self.seed = exam.seed if exam.seed is not None else old.seed if old else fresh_seed()
        self._uses: Counter[Identity] = Counter()
        self.topics = []
        for position, question in enumerate(exam.questions, 1):
            with within(f"[[question]] {position}"):
                self.topics.append(catalogue.get(question.topic))
        self._slots = _slots(
            [
                Setter(exam, position, topic, self.seed, self._uses)
                for position, topic in enumerate(self.topics)
            ]
        )
        if (total := len(students) * len(self._slots)) > MOST_IN_ALL:
            raise InputError(f"That makes {total:,} questions in all, and the limit is {MOST_IN_ALL:,}.")
        self._recipes = tuple(slot.setter.recipe(slot.stage) for slot in self._slots)
        self._papers: list[Paper] = []
        self._repeated: set[int] = set()
        self._plan(old)

    def _plan(self, old: Record | None) -> None:
        """Settle which papers and questions are kept, and the letter that starts every paper's code."""
        earlier = (*old.papers, *old.withdrawn) if old else ()
        self._earlier = _matched(self.students, earlier)
        taken = {paper.code for paper in self._earlier if paper}
        self._withdrawn = tuple(paper for paper in earlier if paper.code not in taken)
        self._leavers = [paper for paper in (old.papers if old else ()) if paper.code not in taken]
        self._edition = earlier[0].code[0] if earlier else EDITIONS[0]
        self._serials = count(1 + max((int(paper.code[1:]) for paper in earlier), default=0))
        self._kept: set[int] = set()
        if old is None:
            return
        if (old.seed, old.style.places) == (self.seed, self.exam.places):
            pairs = enumerate(zip(old.recipes, self._recipes, strict=False), 1)
            self._kept = {number for number, (before, now) in pairs if before == now}
        if change := self._change(old, bool(taken)):
            self._require_force(change)
            # Papers already printed must never be marked against the new key.
            self._edition = EDITIONS[(EDITIONS.index(self._edition) + 1) % len(EDITIONS)]
            self._withdrawn, self._leavers = (), []
        self._uses.update(
            identity(question.topic, question.given)
            for paper in earlier
            for question in self._kept_on(paper).values()
        )

    def _change(self, old: Record, keeps_a_paper: bool) -> str | None:
        """What would make papers that are already printed wrong."""
        if old.seed != self.seed:
            return "The seed has changed"
        if old.style.places != self.exam.places:
            return "The decimal places have changed"
        if lost := [number for number in range(1, len(old.recipes) + 1) if number not in self._kept]:
            return f"Question {lost[0]} has {'changed' if lost[0] <= len(self._slots) else 'been removed'}"
        return None if keeps_a_paper else "The class is another one"

    def _require_force(self, change: str) -> None:
        if not self._force:
            raise InputError(
                f"{change} since the last build in this folder, so its papers or key would be replaced. "
                "Choose another folder with -o, or add --force."
            )

    def _kept_on(self, paper: Paper | None) -> dict[int, SetQuestion]:
        questions = paper.questions if paper else ()
        return {question.number: question for question in questions if question.number in self._kept}

    def papers(self) -> Iterator[tuple[Paper, list[Posed]]]:
        """Each student's paper, set as it is asked for."""
        for student, earlier in zip(self.students, self._earlier, strict=True):
            serial = int(earlier.code[1:]) if earlier else next(self._serials)
            kept = self._kept_on(earlier)
            on_paper = {identity(question.topic, question.given) for question in kept.values()}
            posed = [self._posed(slot, kept.get(slot.number), serial, on_paper) for slot in self._slots]
            paper = Paper(f"{self._edition}{serial:03}", *student, tuple(one.record for one in posed))
            self._papers.append(paper)
            yield paper, posed

    def _posed(self, slot: _Slot, old: SetQuestion | None, serial: int, on_paper: set[Identity]) -> Posed:
        if old:
            if posed := slot.setter.again(old, slot.stage):
                return posed
            self._require_force(f"The way that {old.topic} is worked has changed")
        posed = slot.setter.fresh(slot.number, slot.stage, serial, on_paper)
        on_paper.add(key := identity_of(posed.trace))
        if self._uses[key] > 1 and not slot.setter.is_fixed:
            self._repeated.add(slot.number)
        return posed

    def record(self) -> Record:
        """The record of the papers that have been set."""
        exam = self.exam
        return Record(
            title=exam.title,
            course=exam.course,
            seed=self.seed,
            style=exam.style,
            follow_through=exam.follow_through,
            recipes=self._recipes,
            papers=tuple(self._papers),
            withdrawn=self._withdrawn,
        )

    def notices(self) -> list[str]:
        """What the teacher should know about the papers that have been set."""
        notices = []
        if self._repeated:
            numbers = ", ".join(map(str, sorted(self._repeated)))
            notices.append(
                f"Too few equally hard problems exist for question {numbers}, so some papers share one."
            )
        if self._leavers:
            codes = ", ".join(paper.code for paper in self._leavers[:10]) + ", …" * (len(self._leavers) > 10)
            notices.append(
                f"Withdrawn: {codes}. The record keeps these papers, in case they are wanted again."
            )
        return notices
