"""Setting one numbered question on one paper."""

from collections import Counter
from collections.abc import Hashable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

from msgspec import Struct, json, structs

from byhand.errors import InputError, within
from byhand.exams import fading
from byhand.exams.choices import Choices, choices, rivals
from byhand.exams.file import Exam, Question
from byhand.exams.pool import Identity, Pool, identity_of
from byhand.exams.record import AskedPart, SetQuestion
from byhand.trace.chance import Chance
from byhand.trace.drawing import Source
from byhand.trace.grading import Rule, rules
from byhand.trace.problem import Problem
from byhand.trace.run import Target, Trace, run
from byhand.trace.topic import Topic

TRIES = 6  # problems looked at for one that tells the slips apart
SAMPLES = 6
COMMONEST = 4  # answers are avoided that one paper in so many has already
MOST_PARTS = 200


class Posed(Struct, frozen=True, eq=False):
    """A question as the record holds it, with what its documents need. `cut` is for a faded one."""

    record: SetQuestion
    trace: Trace
    rules: list[Rule]
    cut: int | None


def _told_apart(found: Sequence[Rule]) -> int:
    """How many different wrong sets of answers the slips lead to."""
    names = {name for rule in found for name in rule.slips}
    return len({tuple(rule.slips.get(name, rule.right).shown for rule in found) for name in names})


def _answers(found: Sequence[Rule]) -> tuple[str, ...]:
    return tuple(rule.right.shown for rule in found)


class Setter:
    """Sets the questions of one `[[question]]`. A faded one's `stage` is (its place, of how many)."""

    def __init__(self, exam: Exam, position: int, topic: Topic, seed: int, uses: Counter[Identity]) -> None:
        self.question: Question = exam.questions[position]
        self.topic, self.seed, self.places = topic, seed, exam.places
        self._place, self._uses = f"[[question]] {position + 1} ({topic.id})", uses
        marks = self.question.marks
        self._ask = self.question.ask or (tuple(marks) if isinstance(marks, dict) else ())
        self._example: Trace | None = None
        self._aims: dict[tuple[int, int], int] = {}
        self._answers: Counter[tuple[str, ...]] = Counter()
        with within(self._place):
            self._source = Source(topic, self.question.difficulty, seed, self.question.given)

    def recipe(self, stage: tuple[int, int]) -> dict[str, Any]:
        """All that decides what is drawn and asked, as the record holds it."""
        question, source = self.question, self._source
        recipe = {
            "topic": self.topic.id,
            "difficulty": question.difficulty,
            "style": question.style,
            "ask": list(self._ask),
            "given": json.encode(Problem(self.topic, source.given, {}).stored()).decode(),
            "conventions": source.conventions,
        }
        own: dict[str, dict[str, Any]]
        own = {"multiple-choice": {"options": question.options}, "faded": {"fading": list(stage)}}
        return recipe | own.get(question.style, {})

    def again(self, old: SetQuestion, stage: tuple[int, int]) -> Posed | None:
        """A question from the record, with today's marks. None if its answers are no longer the same."""
        with within(self._place):
            trace = run(old.problem(self.topic))
            parts = trace.targets()
            if not all(part.name in parts for part in old.parts):
                return None
            found = rules(trace, [parts[part.name] for part in old.parts], self.places, slips=True)
            if [rule.right.shown for rule in found] != [part.key for part in old.parts]:
                return None
            self._example = self._example or trace
            asked = self._with_marks(trace, found, {part.name: part.column for part in old.parts})
            return Posed(structs.replace(old, parts=asked), trace, found, self._cut(trace, stage, found))

    def fresh(self, number: int, stage: tuple[int, int], paper: int, on_paper: set[Identity]) -> Posed:
        """A new question for the paper with this number."""
        with within(self._place):
            pool = self._pool
            if pool.is_fixed and self.question.count > 1:
                raise InputError("Its inputs are all fixed, so a paper can hold it only once.")
            key = f"options/{self.seed}/{number}/{0 if pool.is_fixed else paper}"
            rank = Chance(key).integer(0, self.question.options - 1)
            tried = []
            for trace in pool.candidates(on_paper, TRIES):
                found = self._rules(trace, stage)
                offered = self._choices(trace, found[0], rank, Chance(f"{key}/order"))
                flaws = (
                    offered.rank not in (rank, None),
                    self._is_common(found),
                    max(0, self._aim(stage) - _told_apart(found)),
                )
                tried.append((flaws, trace, found, offered))
                if not any(flaws):
                    break
            _, trace, found, offered = min(tried, key=lambda candidate: candidate[0])
            self._uses[identity_of(trace)] += 1
            self._answers[_answers(found)] += 1
            problem = trace.problem
            record = SetQuestion(
                number=number,
                topic=self.topic.id,
                style=self.question.style,
                given=problem.stored(),
                conventions=problem.conventions,
                setting=problem.setting,
                parts=self._with_marks(trace, found, pool.columns(trace)),
                options=offered.options,
                right=offered.right,
            )
            return Posed(record, trace, found, self._cut(trace, stage, found))

    @property
    def is_fixed(self) -> bool:
        """Whether there is only one problem to set."""
        return self._pool.is_fixed

    @cached_property
    def _pool(self) -> Pool:
        pool = Pool(self._source, self._ask, self._uses, self._traits)
        if self._example:
            pool.follow(self._example)
        return pool

    def _traits(self, trace: Trace) -> Hashable:
        """What else must be the same on every paper: how many labels there are to choose from."""
        if self.question.style != "multiple-choice":
            return None
        labels = (part for part in trace.asked(self._ask) if part.label is not None)
        return tuple(min(self.question.options, len(rivals(trace, part))) for part in labels)

    def _cut(self, trace: Trace, stage: tuple[int, int], found: Sequence[Rule] = ()) -> int | None:
        if self.question.style != "faded":
            return None
        cut = fading.cut(fading.latest_cuts(trace, trace.asked(self._ask)), bool(self._ask), *stage)
        return min([cut, *fading.latest_cuts(trace, [rule.part for rule in found])])

    def _rules(self, trace: Trace, stage: tuple[int, int]) -> list[Rule]:
        parts = trace.asked(self._ask)
        if self.question.style == "faded":  # every paper asks for what is blank in one sample
            sample = self._pool.samples[0]
            cut, latest = self._cut(sample, stage) or 0, fading.latest_cuts(sample, sample.asked(self._ask))
            parts = [part for part, most in zip(parts, latest, strict=True) if most >= cut]
        elif self.question.style == "multiple-choice":
            parts = [parts[self._chosen_part]]
        if len(parts) > MOST_PARTS:
            raise InputError(
                f"It has {len(parts):,} parts, and the limit is {MOST_PARTS}. Name fewer in ask."
            )
        return rules(trace, parts, self.places, slips=True)

    @cached_property
    def _chosen_part(self) -> int:
        """Which part multiple choice asks for: the last of the numbers that the most slips change."""
        merits: Counter[int] = Counter()
        for trace in self._pool.samples[:SAMPLES]:
            for index, rule in enumerate(rules(trace, trace.asked(self._ask), self.places, slips=True)):
                slips = min(self.question.options - 1, _told_apart([rule]))
                merits[index] += slips + self.question.options * (rule.part.value is not None)
        return max(merits, key=lambda index: (merits[index], index))

    def _is_common(self, found: Sequence[Rule]) -> bool:
        """Whether copying these answers would pay. Labels are left to chance, or they would alternate."""
        has_number = any(rule.part.label is None for rule in found)
        return has_number and self._answers[_answers(found)] > 1 + self._answers.total() // COMMONEST

    def _aim(self, stage: tuple[int, int]) -> int:
        """How many slips a good draw tells apart."""
        if stage not in self._aims:
            counts = sorted(_told_apart(self._rules(trace, stage)) for trace in self._pool.samples[:SAMPLES])
            self._aims[stage] = counts[len(counts) // 2]
        return self._aims[stage]

    def _choices(self, trace: Trace, rule: Rule, rank: int, chance: Chance) -> Choices:
        if self.question.style != "multiple-choice":
            return Choices()
        offered = choices(trace, rule, self.places, self.question.options, rank, chance)
        if len(offered.options) < 2:
            raise InputError(f"{rule.part.name} has no wrong answer to offer. Ask for another part.")
        return offered

    def _with_marks(
        self, trace: Trace, found: Sequence[Rule], columns: dict[str, str]
    ) -> tuple[AskedPart, ...]:
        marks = self._marks(trace, [rule.part for rule in found])
        return tuple(
            AskedPart(name, columns[name], marks[name], rule.right.shown)
            for rule in found
            for name in [rule.part.name]
        )

    def _marks(self, trace: Trace, parts: Sequence[Target]) -> dict[str, Fraction]:
        marks, asked = self.question.marks, [part.name for part in parts]
        if not isinstance(marks, dict):
            return dict.fromkeys(asked, Fraction(1) if marks is None else Fraction(marks) / len(asked))
        shares: dict[str, Fraction] = {}
        for typed, value in marks.items():
            named = [part.name for part in trace.asked([typed]) if part.name in asked]
            if not named:
                raise InputError(f"marks names {typed}, but the question asks for {', '.join(asked)}.")
            shares |= dict.fromkeys(named, Fraction(value) / len(named))
        if missing := [name for name in asked if name not in shares]:
            raise InputError(f"marks has nothing for {missing[0]}, which the question asks for.")
        return shares
