"""Runs of words: counting and comparing them, quoting them in the working, and how improbable they can be."""

from collections import Counter
from collections.abc import Iterable, Sequence

Ngram = tuple[str, ...]

UNDERFLOW = 1e-99  # a calculator takes a smaller product for 0


def ngrams(words: Sequence[str], n: int) -> Counter[Ngram]:
    """How often each run of n words occurs, in the order in which they first appear."""
    return Counter(tuple(words[start : start + n]) for start in range(len(words) - n + 1))


def quoted(texts: Iterable[str]) -> list[str]:
    """Texts in quotation marks, so that they stand out from the sentence around them."""
    return [f"“{text}”" for text in texts]


def differ_in_case(*texts: Iterable[str]) -> bool:
    """Whether two of the words, or of the letters, in these texts differ only in their case."""
    items = {item for text in texts for item in text}
    return len({item.lower() for item in items}) < len(items)


def has_punctuation(*texts: Iterable[str]) -> bool:
    """Whether a word of these texts holds anything but letters and digits."""
    return not all(word.isalnum() for text in texts for word in text)
