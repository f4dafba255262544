"""What the topics on collections of short documents share: their vocabulary, and their draws."""

from collections.abc import Container, Iterable, Sequence

from byhand.author import Draw, Givens
from byhand.topics.language import _sentences

UNDERFLOW = 1e-99  # a calculator takes a smaller product for 0

# For each setting: words of blame, words of praise, and what they are said of.
_REVIEWS = (
    ("poor bad awful", "good great fine", "design quality value sound"),
    ("dull weak silly", "great clever moving", "plot acting music ending"),
    ("cold bland awful", "tasty fresh lovely", "soup bread fish coffee"),
    ("dirty noisy tiny", "clean quiet lovely", "room pool lobby garden"),
)
# For each setting: keywords.
_COLLECTIONS = (
    "books maps coins stamps prints clocks toys",
    "fish rice beans chicken peppers lemon garlic",
    "socks hats gloves coats shirts wool cotton",
    "beaches islands towns castles lakes hotels trains",
)


def quoted(texts: Iterable[str]) -> list[str]:
    """Each text once, in quotation marks, so that it stands out from the sentence around it."""
    return [f"“{text}”" for text in dict.fromkeys(texts)]


def unknown_words(text: str, vocabulary: Container[str]) -> list[str]:
    """The words of a text that the vocabulary lacks."""
    return [word for word in text.split() if word not in vocabulary]


def case_matters(texts: Iterable[str]) -> bool:
    """Whether two of the words differ only in letter case."""
    words = set(" ".join(texts).split())
    return len({word.casefold() for word in words}) < len(words)


def _phrase(draw: Draw, adjectives: Sequence[str], nouns: Sequence[str], link: str = "") -> str:
    """Such as "hot soup" or, with a linking word, "hot soup and fresh bread"."""
    return f" {link} ".join(
        f"{draw.choice(adjectives)} {noun}" for noun in draw.sample(nouns, 2 if link else 1)
    )


def draw_reviews(draw: Draw) -> Givens:
    """Short reviews in two classes, and a test document that mixes their words."""
    blame, praise, things = (words.split() for words in _REVIEWS[draw.setting])
    opinions = [draw.sample(words, 2) for words in (blame, praise)]
    own = _sentences.fixed_words(draw, "test")
    nouns = [*own, *draw.sample(things, 1 if own else draw.level(3, 3, 4))]

    size = draw.length("documents", otherwise=draw.choice(draw.level((3, 5), (5, 7), (7, 9))))
    names = draw.shuffled(["neg", "pos"])  # an odd number of documents makes the priors differ
    labels = draw.fixed.get("labels") or draw.shuffled([names[index % 2] for index in range(size)])
    classes, longer = sorted(set(labels)), draw.integer(1, draw.level(2, 3, 4))
    documents = draw.fixed.get("documents") or [
        _phrase(draw, opinions[classes.index(label) % 2], nouns, "and" if index < longer else "")
        for index, label in enumerate(labels)
    ]
    first, second = (draw.choice(documents).split() for _ in range(2))
    test = [first[0], second[-1]] if draw.difficulty == "easy" else [*first[:2], "but", *second[-2:]]
    if not draw.fixed.keys() & {"documents", "labels", "test"}:
        is_mixed = (first[0] in praise) != (second[-2] in praise) and first[1] != second[-1]
        draw.require(len(set(documents)) >= size - 1 and (is_mixed or draw.difficulty == "easy"))
    return {"documents": documents, "labels": labels, "test": " ".join(test), "alpha": draw.level(1, 1, 0.5)}


def draw_collection(draw: Draw) -> Givens:
    """Lists of keywords. The query has a term that the first repeats, and one of the second."""
    if "documents" in draw.fixed:
        words = _sentences.fixed_words(draw, "documents")
        return {"query": " ".join(draw.sample(words, min(2, len(words))))}
    own = _sentences.fixed_words(draw, "query")
    terms = [*own, *draw.sample(_COLLECTIONS[draw.setting].split(), draw.level(4, 5, 7))]
    repeated, lacked, *others = terms
    beside = draw.sample(others, draw.level(1, 2, 3))
    first = draw.shuffled([*[repeated] * draw.integer(2, draw.level(4, 4, 5)), *beside])
    size, longest = draw.integer(*draw.level((3, 5), (4, 5), (5, 6))), draw.level(2, 3, 4)
    rest = [draw.sample(terms, draw.integer(2, longest)) for _ in range(size - 2)]
    second = draw.shuffled([lacked, *draw.sample(others, draw.level(1, 2, 3))])
    query = draw.shuffled([repeated, lacked, *beside[: draw.level(0, 1, 2)]])
    return {"documents": list(map(" ".join, [first, second, *rest])), "query": " ".join(query)}
