"""What the topics on collections of short documents share: their vocabulary, and their draws."""

from collections import Counter
from collections.abc import Container, Sequence

from byhand.author import Draw, Givens, Work
from byhand.topics.language import _sentences
from byhand.topics.language._ngrams import quoted

# For each setting: words of blame, words of praise, and what they are said of.
_REVIEWS = (
    ("poor bad awful", "good great fine", "design quality value sound"),
    ("dull weak silly", "great clever moving", "plot acting music ending"),
    ("cold bland awful", "tasty fresh lovely", "soup bread fish coffee"),
    ("dirty noisy tiny", "clean quiet lovely", "room pool lobby garden"),
)
# For each setting: adjectives, and nouns that they all suit.
_COLLECTIONS = (
    ("old new rare cheap", "books maps coins stamps prints"),
    ("fresh hot spicy baked", "fish rice beans chicken peppers"),
    ("red blue warm plain", "socks hats gloves coats shirts"),
    ("quiet sunny small remote", "beaches islands towns villages lakes"),
)


def known_words(work: Work, text: str, vocabulary: Container[str]) -> Counter[str]:
    """How often a text has each word of the vocabulary. The working names the words that are dropped."""
    if unknown := [word for word in dict.fromkeys(text.split()) if word not in vocabulary]:
        work.say(
            "These words are not in the vocabulary, so they are dropped: {words}.", words=quoted(unknown)
        )
    return Counter(word for word in text.split() if word in vocabulary)


def _phrase(draw: Draw, adjectives: Sequence[str], nouns: Sequence[str], link: str = "") -> str:
    """Such as "hot soup" or, with a linking word, "hot soup and fresh bread"."""
    return f" {link} ".join(
        f"{draw.choice(adjectives)} {noun}" for noun in draw.sample(nouns, 2 if link else 1)
    )


def draw_reviews(draw: Draw) -> Givens:
    """Short reviews in two classes, and a test document that mixes their words."""
    blame, praise, things = (words.split() for words in _REVIEWS[draw.setting])
    opinions = [draw.sample(words, draw.level(1, 2, 2)) for words in (blame, praise)]
    own = _sentences.fixed_words(draw, "test")
    nouns = [*own, *draw.sample(things, 1 if own else draw.level(2, 3, 4))]

    size = draw.length("documents", otherwise=draw.level(3, 5, 7))
    names = draw.shuffled(["neg", "pos"])  # an odd number of documents makes the priors differ
    labels = draw.fixed.get("labels") or draw.shuffled([names[index % 2] for index in range(size)])
    classes, longer = sorted(set(labels)), draw.level(1, 2, 4)
    documents = draw.fixed.get("documents") or [
        _phrase(draw, opinions[classes.index(label) % 2], nouns, "and" if index < longer else "")
        for index, label in enumerate(labels)
    ]
    first, second = (draw.choice(documents).split() for _ in range(2))
    test = [first[0], second[-1]] if draw.difficulty == "easy" else [*first[:2], "but", *second[-2:]]
    if not draw.fixed.keys() & {"documents", "labels", "test"}:
        is_mixed = (first[0] in praise) != (second[-2] in praise) and first[1] != second[-1]
        draw.require(len(set(documents)) == size and (is_mixed or draw.difficulty == "easy"))
    return {"documents": documents, "labels": labels, "test": " ".join(test), "alpha": draw.level(1, 1, 0.5)}


def draw_collection(draw: Draw) -> Givens:
    """Short titles, of which one repeats a term, and a query that has that term."""
    if "documents" in draw.fixed:
        words = _sentences.fixed_words(draw, "documents")
        return {"query": " ".join(draw.sample(words, min(2, len(words))))}
    adjectives, nouns = (words.split() for words in _COLLECTIONS[draw.setting])
    repeated, *others = draw.sample(adjectives, draw.level(2, 3, 4))
    nouns = [*_sentences.fixed_words(draw, "query"), *draw.sample(nouns, draw.level(2, 3, 5))]
    links = draw.level([""], ["", "and"], ["and", "and", ""])
    documents = [
        _phrase(draw, [repeated], nouns, "and"),
        _phrase(draw, others, nouns),
        *(_phrase(draw, [repeated, *others], nouns, link) for link in links),
    ]
    draw.require(len(set(documents)) == len(documents))
    query = f"{repeated} {draw.choice(documents).split()[-1]}"
    return {"documents": draw.shuffled(documents), "query": query}
