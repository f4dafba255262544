"""`generate`."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import cached_property, lru_cache
from itertools import chain, count, islice
from pathlib import Path

from byhand import writers
from byhand.catalogue import Catalogue, TopicPaths
from byhand.checking.solution import checked
from byhand.documents import example
from byhand.documents.blocks import Block
from byhand.documents.data import encode, solution_data
from byhand.errors import InputError, unknown
from byhand.maths.numerals import Style, make_style
from byhand.sampling import Sampler, fresh_seed
from byhand.trace.problem import inputs_for_each
from byhand.trace.topic import Topic
from byhand.workers import in_order

FORMATS = ("jsonl", "md", "text")
MOST_EXAMPLES = 10_000_000
BATCH = 100

_catalogue_in_worker = lru_cache(maxsize=1)(Catalogue)


class _Maker:
    """Makes numbered candidates. A worker gets it by pickle, and loads the topic again by its id."""

    def __init__(
        self,
        source: Sampler,
        paths: tuple[Path, ...],
        style: Style,
        format: str,
        all_steps: bool,
        templates: Path | None,
    ) -> None:
        self.source, self.paths, self.style = source, paths, style
        self.format, self.all_steps, self.templates = format, all_steps, templates

    def __getstate__(self) -> dict[str, object]:
        source = self.source
        state = {name: value for name, value in vars(self).items() if name not in ("source", "write")}
        return state | {"recipe": (source.topic.id, source.difficulty, source.seed, source.fixed)}

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state)
        name, *recipe = vars(self).pop("recipe")
        self.source = Sampler(_catalogue_in_worker(self.paths).get(name), *recipe)

    @cached_property
    def write(self) -> Callable[[Iterable[Block]], str]:
        return writers.block_writer(self.format, templates=self.templates)

    def __call__(self, items: range) -> list[tuple[bytes, str]]:
        """Fingerprints with their texts. A stage at a time over the batch is a fifth faster than in turn."""
        traces = list(map(self.source.draw, items))
        solutions = [checked(trace, self.style) for trace in traces]
        if self.format == "jsonl":
            texts = [encode(solution_data(solution)).decode() for solution in solutions]
        else:
            as_text = self.format == "text"
            bodies = [example.body(one, all_steps=self.all_steps, as_text=as_text) for one in solutions]
            texts = list(map(self.write, bodies))
        return [(trace.problem.fingerprint, text) for trace, text in zip(traces, texts, strict=True)]

    def distinct(self, wanted: int, jobs: int) -> Iterator[str]:
        size = max(1, min(BATCH, wanted // (50 * jobs)))
        with closing(
            in_order(self, (range(start, start + size) for start in count(0, size)), jobs)
        ) as batches:
            yield from islice(self.source.without_repeats(chain.from_iterable(batches)), wanted)


def _examples(makers: list[_Maker], wanted: int, jobs: int) -> Iterator[str]:
    numbers = count(1)
    for maker in makers:
        for text in maker.distinct(wanted, jobs):
            if maker.format == "jsonl":
                yield text + "\n"
            else:  # numbered here, because only the parent knows which candidates were repeats
                yield f"{maker.write([example.heading(maker.source.topic, next(numbers))])}\n\n{text}\n\n"


def generate(
    topic: str | Topic | Sequence[str | Topic],
    /,
    *,
    count: int = 10,
    format: str = "jsonl",
    given: Mapping[str, object] | None = None,
    seed: int | None = None,
    difficulty: str = "medium",
    jobs: int = 1,
    places: int = 4,
    step_places: int | None = None,
    fractions: bool = False,
    decimal_comma: bool = False,
    all_steps: bool = False,
    topics: TopicPaths = (),
    templates: str | Path | None = None,
) -> Iterator[str]:
    """`count` distinct examples of each topic, one string each, made as they are read.

    `given` fixes inputs and conventions. The text is the same for any number of `jobs`.
    """
    if not 1 <= count <= MOST_EXAMPLES:
        raise InputError(f"The count runs from 1 to {MOST_EXAMPLES:,}, not {count}.")
    format = writers.format_for(format, None, also=["jsonl"])
    if format not in FORMATS:
        raise unknown("format for bulk examples", format, FORMATS)
    catalogue = Catalogue(topics)
    found = list(dict.fromkeys(map(catalogue.get, [topic] if isinstance(topic, str | Topic) else topic)))
    style = make_style(places, step_places, fractions, decimal_comma)
    seed = fresh_seed() if seed is None else seed
    folder = Path(templates) if templates else None
    makers = [
        _Maker(Sampler(one, difficulty, seed, fixed), catalogue.paths, style, format, all_steps, folder)
        for one, fixed in zip(found, inputs_for_each(found, given or {}), strict=True)
    ]
    return _examples(makers, count, jobs)
