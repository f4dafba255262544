"""Setting the papers of a whole class, and keeping what an earlier build printed."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from importlib.metadata import version
from itertools import count

from msgspec import structs

from byhand.catalogue import Catalogue
from byhand.errors import InputError, within
from byhand.exams.file import Exam
from byhand.exams.pool import Identity, identity
from byhand.exams.record import EDITIONS, Paper, Record, exam_code
from byhand.exams.roster import Student
from byhand.exams.setting import QuestionSetter, Slot
from byhand.questions.again import reproduced
from byhand.questions.model import Question
from byhand.sampling import fresh_seed

MOST_IN_ALL = 50_000  # questions, over all the papers


def _slots(setters: Sequence[QuestionSetter]) -> dict[Slot, QuestionSetter]:
    each = [setter for setter in setters for _ in range(setter.recipe.count)]
    runs = [setter.topic.id if setter.recipe.style == "faded" else None for setter in each]
    return {
        Slot(index + 1, (runs[:index].count(run), runs.count(run)) if run else (0, 1)): setter
        for index, (setter, run) in enumerate(zip(each, runs, strict=True))
    }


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


def _identity(question: Question) -> Identity:
    assert question.origin
    return identity(question.origin.topic, question.origin.given)


def _after(edition: str) -> str:
    return EDITIONS[(EDITIONS.index(edition) + 1) % len(EDITIONS)]


def _listed(numbers: Iterable[int]) -> str:
    return ", ".join(map(str, sorted(numbers)))


class Sitting:
    """An exam for a class. `old` is the record of the last build, which only `force` may go against.

    `lost_edition` is the letter of papers that were printed, but whose record is gone.
    """

    def __init__(
        self,
        exam: Exam,
        students: Sequence[Student],
        catalogue: Catalogue,
        old: Record | None = None,
        force: bool = False,
        lost_edition: str | None = None,
    ) -> None:
        self.exam, self.students, self._force = exam, students, force
        self.seed = exam.seed if exam.seed is not None else old.seed if old else fresh_seed()
        self._uses: Counter[Identity] = Counter()
        setters = []
        for position, recipe in enumerate(exam.questions):
            with within(f"[[question]] {position + 1}"):
                topic = catalogue.get(recipe.topic)
            setters.append(QuestionSetter(exam, position, topic, self.seed, self._uses))
        self._slots = _slots(setters)
        if (total := len(students) * len(self._slots)) > MOST_IN_ALL:
            raise InputError(f"That makes {total:,} questions in all, and the limit is {MOST_IN_ALL:,}.")
        self._papers: list[Paper] = []
        self._repeated: set[int] = set()
        self._as_printed: set[int] = set()
        self.edition = old.edition if old else _after(lost_edition) if lost_edition else EDITIONS[0]
        self.code = old.code if old else ""  # a new one is made from the first paper
        self._plan(old)

    def _plan(self, old: Record | None) -> None:
        """Settle which papers and questions are kept, and whether this is a new edition."""
        earlier = list(old.every_paper()) if old else []
        self._earlier = _matched(self.students, earlier)
        taken = {paper.code for paper in self._earlier if paper}
        self._withdrawn = tuple(paper for paper in earlier if paper.code not in taken)
        self._leavers = [paper for paper in (old.papers if old else ()) if paper.code not in taken]
        self._serials = count(1 + max((int(paper.code[1:]) for paper in earlier), default=0))
        self._kept: set[int] = set()
        if old is None:
            return
        if (old.seed, old.style.places) == (self.seed, self.exam.places):
            pairs = zip(self._slots.items(), old.recipes, strict=False)
            self._kept = {slot.number for (slot, setter), recipe in pairs if setter.still_sets(slot, recipe)}
        if changes := list(self._changes(old, bool(taken))):
            if not self._force:
                raise InputError(
                    f"{changes[0]} since the last build in this folder, so its papers or key would be "
                    "replaced. Choose another folder with -o, or add --force."
                )
            # Papers already printed must never be marked against the new key.
            self.edition, self.code = _after(self.edition), ""
            self._withdrawn, self._leavers = (), []
        self._follow(earlier)

    def _changes(self, old: Record, keeps_a_paper: bool) -> Iterator[str]:
        """What would make papers that are already printed wrong."""
        if old.seed != self.seed:
            yield "The seed has changed"
        if old.style.places != self.exam.places:
            yield "The decimal places have changed"
        for number in sorted(set(range(1, len(old.recipes) + 1)) - self._kept):
            yield f"Question {number} has {'changed' if number <= len(self._slots) else 'been removed'}"
        if not keeps_a_paper:
            yield "The class is another one"
        for slot, setter in self._slots.items():
            printed = [self._kept_on(paper).get(slot.number) for paper in self._earlier]
            # Otherwise the record alone can print it again, as it was.
            needs_topic = self._force or not all(question and question.solution for question in printed)
            if needs_topic and not all(reproduced(one, setter.topic) for one in filter(None, printed)):
                self._kept.remove(slot.number)
                yield f"The way that {setter.topic.id} is worked has changed"

    def _follow(self, earlier: Sequence[Paper]) -> None:
        """Make new problems differ from those that are kept, and be asked and rounded as they are."""
        setters = list(self._slots.values())
        kept = [question for paper in earlier for question in self._kept_on(paper).values()]
        for question in kept:
            self._uses[_identity(question)] += 1
            setters[question.number - 1].count(question)
            setters[question.number - 1].printed.setdefault(question.number, question)
        for setter in setters if kept else ():
            setter.rounding = structs.replace(setter.rounding, per_small=kept[0].rounding.per_small)

    def _kept_on(self, paper: Paper | None) -> dict[int, Question]:
        questions = paper.questions if paper else ()
        return {question.number: question for question in questions if question.number in self._kept}

    def papers(self, *, for_export: bool = False) -> Iterator[Paper]:
        """Each student's paper, set as it is asked for. One that is `for_export` is not recorded."""
        for student, earlier in zip(self.students, self._earlier, strict=True):
            serial = int(earlier.code[1:]) if earlier else next(self._serials)
            kept = self._kept_on(earlier)
            on_paper = set(map(_identity, kept.values()))
            questions = tuple(
                self._again(setter, kept[slot.number])
                if slot.number in kept
                else self._fresh(setter, slot, serial, on_paper, as_text=not for_export)
                for slot, setter in self._slots.items()
            )
            paper = Paper(f"{self.edition}{serial:03}", *student, questions)
            self.code = self.code or exam_code(self.seed, paper)
            if not for_export:
                self._papers.append(paper)
            yield paper

    def _again(self, setter: QuestionSetter, old: Question) -> Question:
        question, is_reproduced = setter.again(old)
        if not is_reproduced:
            self._as_printed.add(old.number)
        return question

    def _fresh(
        self, setter: QuestionSetter, slot: Slot, serial: int, on_paper: set[Identity], *, as_text: bool
    ) -> Question:
        question = setter.fresh(slot, serial, on_paper, as_text=as_text)
        on_paper.add(key := _identity(question))
        if self._uses[key] > 1 and not setter.is_fixed:
            self._repeated.add(slot.number)
        return question

    def record(self) -> Record:
        """The record of the papers that have been set."""
        exam = self.exam
        return Record(
            byhand=version("byhand"),
            title=exam.title,
            course=exam.course,
            code=self.code,
            seed=self.seed,
            style=exam.style,
            follow_through=exam.follow_through,
            recipes=tuple(setter.as_recorded(slot) for slot, setter in self._slots.items()),
            papers=tuple(self._papers),
            withdrawn=self._withdrawn,
        )

    def poor_problems(self) -> list[str]:
        """The notice, if one is due, of questions for which only poor problems were to be had."""
        poor = {number for setter in self._slots.values() for number in setter.poor}
        return [
            f"Rounding in the working can move an answer to question {_listed(poor)} by over 2%, onto what a "
            "slip gives, or past a choice. More places, or other inputs, make a sharper test."
        ] * bool(poor)

    def notices(self) -> list[str]:
        """What the teacher should know about the papers that have been set."""
        notices = []
        if self._as_printed:
            notices.append(
                f"The topic of question {_listed(self._as_printed)} no longer gives the printed key. "
                "These papers keep that key. To set the question afresh, under new paper codes, add --force."
            )
        if self._repeated:
            notices.append(
                f"Too few equally hard problems exist for question {_listed(self._repeated)}, so some papers "
                "share one."
            )
        notices += self.poor_problems()
        if self._leavers:
            codes = ", ".join(paper.code for paper in self._leavers[:10]) + ", …" * (len(self._leavers) > 10)
            notices.append(
                f"Withdrawn: {codes}. The record keeps these papers, in case they are wanted again."
            )
        return notices
