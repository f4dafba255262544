"""Runs of words: counting them, and quoting them in the working."""

from collections import Counter
from collections.abc import Iterable, Sequence

Ngram = tuple[str, ...]


def ngrams(words: Sequence[str], n: int) -> Counter[Ngram]:
    """How often each run of n words occurs, in the order in which they first appear."""
    return Counter(tuple(words[start : start + n]) for start in range(len(words) - n + 1))


def quoted(texts: Iterable[str]) -> list[str]:
    """Texts in quotation marks, so that they stand out from the sentence around them."""
    return [f"“{text}”" for text in texts]
