"""`solve` and `page`."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from byhand.api.printable import Printable
from byhand.catalogue import Catalogue, TopicPaths
from byhand.checking.solution import Solution, checked
from byhand.documents import data as as_data
from byhand.documents.blocks import Document
from byhand.documents.page import single, study_page
from byhand.errors import InputError, TopicError
from byhand.maths.numerals import make_style
from byhand.sampling import Sampler, fresh_seed
from byhand.trace.problem import input_name, pose
from byhand.trace.run import Trace, run
from byhand.trace.topic import Topic

if TYPE_CHECKING:
    from byhand.marking.attempt import Attempt

MOST_EXAMPLES = 200

# Inputs by name, or a JSON or TOML file of them.
GivenInputs: TypeAlias = Mapping[str, object] | str | Path


class Example(Printable):
    """A solved problem, with every step checked. `seed` is None unless it was drawn.

    `marking` says what became of each answer that the caller tried, by part.
    """

    def __init__(
        self,
        solution: Solution,
        seed: int | None,
        attempt: "Attempt | None",
        *,
        all_steps: bool,
        replay: bool,
        library: bool,
    ) -> None:
        marking = attempt.outcomes if attempt else {}

        def document() -> Document:
            worked = single(solution, all_steps=all_steps, with_replay=replay, with_library=library)
            if not attempt:
                return worked
            from byhand.marking.attempt import with_verdicts

            return with_verdicts(worked, attempt, solution.style)

        def data() -> dict[str, object]:
            worked = as_data.solution_data(solution, with_replay=replay, with_library=library)
            return worked | ({"marking": marking} if marking else {})

        super().__init__(document, data)
        self.marking = marking
        self._solution = solution
        self.seed = seed

    @property
    def given(self) -> dict[str, object]:
        """The inputs, as `solve` would read them again."""
        return self._solution.problem.stored()

    @property
    def steps(self) -> list[as_data.WrittenStep]:
        """Every step, in order."""
        return as_data.steps(self._solution)

    @property
    def answers(self) -> dict[str, as_data.Answer]:
        """The answers by name, each with its `value`, `exact` and `shown`."""
        return as_data.answers(self._solution)

    def __repr__(self) -> str:
        answers = ", ".join(f"{name}={answer.shown}" for name, answer in self.answers.items())
        return f"<{self._solution.topic.id}: {answers}>"


class Page(Printable):
    """A study page. `seed` is None unless some of its examples were drawn."""

    seed: int | None = None


def _own_inputs(
    topic: Topic,
    given: Sequence[GivenInputs],
    typed: Mapping[str, object],
    data: str | Path | None,
    columns: Mapping[str, str] | None,
    encoding: str | None,
) -> list[dict[str, object]]:
    """The user's inputs, a dict for each example. What is typed wins over what a file says."""
    if columns and data is None:
        raise InputError("Columns are named, but there is no table. Add: --data TABLE")
    examples: list[Mapping[str, object]] = []
    for source in given or [{}]:
        if isinstance(source, Mapping):
            examples.append(source)
        else:
            from byhand.data_files import examples_in

            examples += examples_in(source, topic, encoding)
    replaced = {input_name(topic, name) for name in typed}
    merged = [
        {name: value for name, value in example.items() if input_name(topic, name) not in replaced}
        | dict(typed)
        for example in examples
    ]
    if data is None:
        return merged
    from byhand.data_files import with_table

    return [with_table(topic, Path(data), columns or {}, inputs, encoding) for inputs in merged]


def _has_inputs(topic: Topic, inputs: Mapping[str, object]) -> bool:
    return any(input_name(topic, name) in topic.inputs for name in inputs)


def _solve_function(
    function: Callable[..., object], inputs: dict[str, object], typed: dict[str, Any]
) -> Example:
    """`typed` holds the arguments of `solve`. One that the function also has is the function's."""
    from byhand.algorithm.bare import traced_call
    from byhand.listings.program import listing

    defaults, parameters = solve.__kwdefaults__ or {}, inspect.signature(function).parameters
    options = {name: defaults[name] if name in parameters else typed[name] for name in defaults}
    for name in defaults.keys() & parameters.keys():
        is_needed = parameters[name].default is inspect.Parameter.empty and defaults[name] is not None
        if typed[name] is not defaults[name] or is_needed:
            inputs[name] = typed[name]
    if unused := [name for name in ("data", "columns", "seed") if options[name] is not None]:
        raise InputError(
            f"{unused[0]} is not an argument of the function, and only a topic has a use for it."
        )
    if not isinstance(options["given"], Mapping | None):
        raise InputError("For a function, given is a dict of its arguments.")
    trace = traced_call(function, dict(options["given"] or {}) | inputs)
    style = make_style(*(options[name] for name in ("places", "step_places", "fractions", "decimal_comma")))
    solution = checked(trace, style)
    if not listing(solution).gives(solution):
        raise TopicError(
            f"{function.__name__} gives another result in floats than in exact numbers. It may compare "
            "numbers that floats round, as in 0.1 + 0.2 == 0.3, or depend on the order of a set."
        )
    return _example(solution, None, options["answers"], options["all_steps"], options["replay"], False)


def _example(
    solution: Solution,
    seed: int | None,
    answers: Mapping[str, object] | None,
    all_steps: bool,
    replay: bool,
    library: bool,
) -> Example:
    attempt = None
    if answers:
        from byhand.marking.attempt import marked_attempt

        attempt = marked_attempt(solution.trace, answers, solution.style)
    return Example(solution, seed, attempt, all_steps=all_steps, replay=replay, library=library)


def solve(
    topic: str | Topic | Callable[..., object],
    /,
    *,
    given: GivenInputs | None = None,
    data: str | Path | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    seed: int | None = None,
    difficulty: str = "medium",
    places: int = 4,
    step_places: int | None = None,
    fractions: bool = False,
    decimal_comma: bool = False,
    all_steps: bool = False,
    replay: bool = False,
    library: bool = False,
    answers: Mapping[str, object] | None = None,
    topics: TopicPaths = (),
    **inputs: object,
) -> Example:
    """Work one example: `solve("precision-recall-f1", tp=6, fp=2, fn=4)`. With no inputs, one is drawn.

    Inputs and conventions come from keywords, from `given`, and from the `columns` of the table `data`.
    `answers` are your own, by part, to be marked: `answers={"f1": 0.675}`.

    In place of a topic, it takes any plain function: its assignments are the steps.
    """
    if callable(topic):
        return _solve_function(topic, inputs, locals())
    found = Catalogue(topics).get(topic)
    style = make_style(places, step_places, fractions, decimal_comma)
    own, *others = _own_inputs(found, [] if given is None else [given], inputs, data, columns, encoding)
    if others:
        raise InputError(f"{given} holds {len(others) + 1} examples, and solve works one. Use: byhand page")
    if _has_inputs(found, own):
        trace, seed = run(pose(found, own)), None
    elif answers and seed is None:
        raise InputError(
            "An answer needs its problem. Give the inputs, or the --seed that it was drawn with."
        )
    else:
        seed = fresh_seed() if seed is None else seed
        trace = Sampler(found, difficulty, seed, own).draw(0)
    return _example(checked(trace, style), seed, answers, all_steps, replay, library)


def page(
    topic: str | Topic,
    /,
    *,
    examples: int | None = None,
    given: GivenInputs | Sequence[GivenInputs] = (),
    data: str | Path | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    subject: str | None = None,
    exam: str | None = None,
    seed: int | None = None,
    difficulty: str = "medium",
    places: int = 4,
    step_places: int | None = None,
    fractions: bool = False,
    decimal_comma: bool = False,
    all_steps: bool = False,
    topics: TopicPaths = (),
    **inputs: object,
) -> Page:
    """A topic's study page, with the examples given or with three drawn ones.

    `examples` is how many there are in all: those given come first, and the rest are drawn.
    """
    catalogue = Catalogue(topics)
    found = catalogue.get(topic)
    style = make_style(places, step_places, fractions, decimal_comma)
    sources = [given] if isinstance(given, Mapping | str | Path) else given
    own = _own_inputs(found, sources, inputs, data, columns, encoding)
    traces: list[Trace] = [run(pose(found, example)) for example in own if _has_inputs(found, example)]
    count = (len(traces) or 3) if examples is None else examples
    if not max(1, len(traces)) <= count <= MOST_EXAMPLES:
        raise InputError(
            f"This page can hold from {max(1, len(traces))} to {MOST_EXAMPLES} examples, not {count}."
        )
    if missing := count - len(traces):
        seed = fresh_seed() if seed is None else seed
        conventions = traces[0].problem.conventions if traces else own[0]
        traces += islice(Sampler(found, difficulty, seed, conventions).distinct(), missing)
    solutions = [checked(trace, style) for trace in traces]
    titles = catalogue.titles([*found.prerequisites, *found.related])
    result = Page(
        lambda: study_page(solutions, titles, subject=subject, exam=exam, all_steps=all_steps),
        lambda: [
            as_data.solution_data(solution, with_replay=not number, with_library=not number)
            for number, solution in enumerate(solutions)
        ],
    )
    result.seed = seed if missing else None
    return result
