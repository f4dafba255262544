"""Setting the numbered questions of one `[[question]]`, paper after paper."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from msgspec import json, structs

from byhand.chance import Chance
from byhand.checking.solution import checked
from byhand.errors import InputError, within
from byhand.exams.file import Exam
from byhand.exams.marks import with_marks
from byhand.exams.pool import Identity, Pool, identity_of
from byhand.maths.numerals import make_style
from byhand.questions import fading
from byhand.questions.accepted import Rounding
from byhand.questions.again import recomposed, reproduced
from byhand.questions.asking import Asked, asked_parts
from byhand.questions.choices import Choices, choices, rivals
from byhand.questions.compose import composed, origin_of, shown_steps, with_options
from byhand.questions.giveaways import Tally
from byhand.questions.model import Origin, Question
from byhand.questions.scheme import Scheme
from byhand.sampling import Sampler
from byhand.trace.problem import Problem
from byhand.trace.run import Trace
from byhand.trace.topic import Topic

TRIES = 6  # problems looked at for one with no flaw
TRIES_IF_POOR = 24  # and for one that rounding does not blur
SAMPLES = 6
MOST_BOXES = 200
SHARED_ENOUGH = 0.03  # of the marks that another paper's key would earn; a problem with no more will do


class Slot(NamedTuple):
    """A numbered question. `fading` is its place among the faded ones on its topic, and their count."""

    number: int
    fading: tuple[int, int] = (0, 1)


class _Candidate(NamedTuple):
    flaws: tuple[float, ...]
    scheme: Scheme
    columns: list[str]
    offered: Choices | None


class QuestionSetter:
    """Sets the questions of one recipe. `printed` holds, by number, those of an earlier build."""

    def __init__(self, exam: Exam, position: int, topic: Topic, seed: int, uses: Counter[Identity]) -> None:
        self.exam, self.recipe, self.topic, self._seed = exam, exam.questions[position], topic, seed
        self._place, self._uses = f"[[question]] {position + 1} ({topic.id})", uses
        marks, places = self.recipe.marks, exam.places if self.recipe.places is None else self.recipe.places
        self._ask = self.recipe.ask or (tuple(marks) if isinstance(marks, dict) else ())
        self._style = make_style(places, exam.step_places, exam.fractions, exam.decimal_comma)
        self.rounding = Rounding(places)
        self.printed: dict[int, Question] = {}
        self.poor: set[int] = set()
        self._aims: dict[int, int] = {}
        self._columns: dict[int, list[str]] = {}
        self._keys: Counter[tuple[int, str, str]] = Counter()
        self._papers: Counter[int] = Counter()
        self._last: dict[int, dict[str, str]] = {}
        self._tally = Tally(f"giveaways/{seed}/{position}")
        with within(self._place):
            self._source = Sampler(topic, self.recipe.difficulty, seed, self.recipe.given)

    def as_recorded(self, slot: Slot) -> dict[str, Any]:
        """All that decides what is drawn and asked, as the record holds it."""
        recipe, source = self.recipe, self._source
        own: dict[str, dict[str, Any]]
        own = {"multiple-choice": {"options": recipe.options}, "faded": {"fading": list(slot.fading)}}
        return {
            "topic": self.topic.id,
            "difficulty": recipe.difficulty,
            "style": recipe.style,
            "ask": list(self._ask),
            "given": json.encode(Problem(self.topic, source.given, {}).stored()).decode(),
            "conventions": source.conventions,
            **own.get(recipe.style, {}),
            **({} if self.rounding.places == self.exam.places else {"places": self.rounding.places}),
        }

    def still_sets(self, slot: Slot, recorded: Mapping[str, Any]) -> bool:
        """Whether a recorded recipe is this one. A convention that the topic has gained is no change."""
        usual = {name: convention.default for name, convention in self.topic.conventions.items()}
        return self.as_recorded(slot) == {**recorded, "conventions": usual | recorded.get("conventions", {})}

    def again(self, old: Question) -> tuple[Question, bool]:
        """A question from the record with today's marks, and whether its topic still gives its key."""
        with within(self._place):
            trace = reproduced(old, self.topic)
            question = recomposed(old, trace, self._style) if trace else old
            parts = with_marks(question.parts, self.recipe, self.exam)
            return structs.replace(question, parts=parts), trace is not None

    def count(self, question: Question) -> None:
        """Note the answers of a question that is on a paper, so that other papers get others."""
        self._papers[question.number] += 1
        self._last[question.number] = {
            part.column: part.key for part in question.parts if part.kind != "label"
        }
        self._keys.update((question.number, part.column, part.key) for part in question.parts)

    def fresh(self, slot: Slot, paper: int, on_paper: set[Identity], *, as_text: bool) -> Question:
        """A new question for the paper with this number."""
        with within(self._place):
            if self.is_fixed and self.recipe.count > 1:
                raise InputError("Its inputs are all fixed, so a paper can hold it only once.")
            _, scheme, columns, offered = self._best(slot, paper, on_paper)
            pairs = zip(scheme.parts(), columns, strict=True)
            parts = [structs.replace(part, column=column) for part, column in pairs]
            if offered:
                parts = [with_options(parts[0], offered.options, offered.right, self._style)]
                if not self.is_fixed:
                    self._tally.add(offered.gains)
            elif scheme.is_poor:
                self.poor.add(slot.number)
            self._uses[identity_of(scheme.trace)] += 1
            question = composed(
                checked(scheme.trace, self._style),
                scheme,
                number=slot.number,
                origin=self._origin(scheme.trace, slot),
                parts=with_marks(parts, self.recipe, self.exam),
                as_text=as_text,
            )
            self.count(question)
            return question

    def _best(self, slot: Slot, paper: int, on_paper: set[Identity]) -> _Candidate:
        """The first problem with no flaw or, of a few, the one with the least."""
        key = f"options/{self._seed}/{slot.number}/{0 if self.is_fixed else paper}"
        rank = Chance(key).integer(0, self.recipe.options - 1)
        columns, best = self._asked_columns(slot), None
        for tried, trace in enumerate(self._pool.candidates(on_paper, TRIES_IF_POOR), 1):
            scheme = self._scheme(trace, slot, columns)
            shared = max(0, self._shared(slot, scheme, columns) - SHARED_ENOUGH)
            # The other flaws take longer to find, so they are sought only in a problem that might be taken.
            if not best or (False, shared, 0) < best.flaws:
                offered = self._choices(scheme, rank, Chance(f"{key}/order"))
                is_unfit = offered.rank not in (rank, None) if offered else scheme.is_poor
                flaws = (is_unfit, shared, max(0, self._aim(slot) - scheme.told_apart))
                best = best if best and best.flaws <= flaws else _Candidate(flaws, scheme, columns, offered)
            if not any(best.flaws) or (tried >= TRIES and (best.offered or not best.flaws[0])):
                break
        assert best
        return best

    @property
    def is_fixed(self) -> bool:
        """Whether there is only one problem to set."""
        return self._pool.is_fixed

    @cached_property
    def _pool(self) -> Pool:
        printed = [part for question in self.printed.values() for part in question.parts]
        names = (part.group if "#" in part.column or part.in_grid else part.name for part in printed)
        # A student who joins late is asked what the others were, whatever the topic usually asks by now.
        ask = self._ask or tuple(dict.fromkeys(names))
        grids = any(part.in_grid for part in printed) if printed else self.recipe.style != "multiple-choice"

        def parts(trace: Trace) -> list[Asked]:
            return asked_parts(trace, ask, grids=grids)

        def label_counts(trace: Trace) -> Hashable:
            """Multiple choice needs as many labels to choose from on every paper."""
            labels = (part for part in parts(trace) if part.kind == "label")
            counts = (min(self.recipe.options, len(rivals(trace, part.targets[0]))) for part in labels)
            return tuple(counts) if self.recipe.style == "multiple-choice" else None

        return Pool(self._source, parts, {part.column for part in printed}, self._uses, label_counts)

    def _origin(self, trace: Trace, slot: Slot) -> Origin:
        style = self.recipe.style
        fades_all = style == "faded" and bool(self._ask)
        return structs.replace(origin_of(trace.problem), style=style, fading=slot.fading, fades_all=fades_all)

    def _asked_columns(self, slot: Slot) -> list[str]:
        """Which of the parts that could be asked for are, on every paper."""
        if slot.number not in self._columns:
            sample = self._pool.samples[0]
            parts = self._pool.columns(sample)
            if slot.number in self.printed:
                columns = [part.column for part in self.printed[slot.number].parts]
            elif self.recipe.style == "faded":  # those that are blank in one sample
                latest = fading.latest_cuts(sample, list(parts.values()))
                cut = fading.cut(latest, bool(self._ask), *slot.fading)
                columns = [column for column, most in zip(parts, latest, strict=True) if most >= cut]
            else:
                columns = [self._chosen_column()] if self.recipe.style == "multiple-choice" else list(parts)
            if (boxes := sum(len(parts[column].targets) for column in columns)) > MOST_BOXES:
                raise InputError(f"It has {boxes:,} boxes, and the limit is {MOST_BOXES}. Name fewer in ask.")
            self._columns[slot.number] = columns
        return self._columns[slot.number]

    def _scheme(self, trace: Trace, slot: Slot, columns: Sequence[str]) -> Scheme:
        parts = self._pool.columns(trace)
        asked = [parts[column] for column in columns]
        shown = 0
        if self.recipe.style == "faded":
            usual = asked if self._ask else asked_parts(trace)
            shown = shown_steps(trace, asked, self._origin(trace, slot), usual)
        return Scheme(trace, asked, self.rounding, (shown, self._style.step_places))

    def _chosen_column(self) -> str:
        """Which part multiple choice asks for: the last final answer, not a label, that most slips change."""
        merits: Counter[str] = Counter()
        options = self.recipe.options
        for trace in self._pool.samples[:SAMPLES]:
            parts = self._pool.columns(trace)
            slips = Scheme(trace, list(parts.values()), self.rounding).slips
            for column, part in parts.items():
                wrong = {slip.gives[part.name].key for slip in slips if part.name in slip.gives}
                is_answer, is_label = part.group in trace.answers, part.kind == "label"
                merits[column] += min(options - 1, len(wrong)) + options * (2 * is_answer + (not is_label))
        return max(reversed(merits), key=merits.__getitem__)

    def _shared(self, slot: Slot, scheme: Scheme, columns: Sequence[str]) -> float:
        """The share of the parts that another paper's key has right, counting the last paper as half of all.

        Papers are handed out in order, so that one is a neighbour's. Labels are left out of this, and one
        that stands alone is left to chance, or they would alternate from paper to paper.
        """
        papers = self._papers[slot.number]
        is_choice = self.recipe.style == "multiple-choice"  # its letters are shuffled
        if not papers or is_choice or [part.kind for part in scheme.asked] == ["label"]:
            return 0
        keys = ("; ".join(scheme.keys[name].key for name in part.boxes) for part in scheme.asked)
        pairs = list(zip(columns, keys, strict=True))
        with_any = sum(self._keys[slot.number, column, key] for column, key in pairs) / papers
        with_last = sum(self._last[slot.number].get(column) == key for column, key in pairs)
        return (with_any + with_last) / 2 / len(columns)

    def _aim(self, slot: Slot) -> int:
        """How many slips a good draw tells apart."""
        if slot.number not in self._aims:
            samples, columns = self._pool.samples[:SAMPLES], self._asked_columns(slot)
            counts = sorted(self._scheme(trace, slot, columns).told_apart for trace in samples)
            self._aims[slot.number] = counts[len(counts) // 2]
        return self._aims[slot.number]

    def _choices(self, scheme: Scheme, rank: int, chance: Chance) -> Choices | None:
        if self.recipe.style != "multiple-choice":
            return None
        offered = choices(scheme, self.recipe.options, rank, chance, self._tally)
        if len(offered.options) < 2:
            raise InputError(f"{scheme.asked[0].name} has no wrong answer to offer. Ask for another part.")
        return offered
