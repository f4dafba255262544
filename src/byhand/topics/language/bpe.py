"""Learning the merges of byte-pair encoding."""

from itertools import pairwise

from byhand.author import (
    Board,
    Draw,
    Exhibit,
    Givens,
    InputError,
    Library,
    Run,
    Size,
    Slips,
    Text,
    Variable,
    WordCounts,
    topic_from,
)
from byhand.topics.language._ngrams import quoted

MOST_LETTERS = 5000
MOST_ROWS = 20  # beyond the most frequent pairs, a table shows only the counts that have changed


def occurrences(splits):
    found = {}  # each pair of neighbours, in the order first seen, with its words
    for word, symbols in splits.items():
        for pair in pairwise(symbols):
            found.setdefault(pair, []).append(word)
    return found


def merged(symbols, pair):
    result = []
    for symbol in symbols:
        if result and (result[-1], symbol) == pair:
            result[-1] += symbol
        else:
            result.append(symbol)
    return result


def bpe(words, merges, end_marker):
    splits = {word: list(word) if end_marker is None else [*word, end_marker] for word in words}
    learnt = []
    for _ in range(merges):
        found = occurrences(splits)
        if not found:
            break
        count = {pair: sum(words[word] for word in found[pair]) for pair in found}
        best = max(count, key=count.get)
        top = count[best]
        left, right = best
        learnt.append([left, right])
        splits = {word: merged(symbols, (left, right)) for word, symbols in splits.items()}
    return {"merges": learnt}


SLIPS: Slips = {
    "once-each": {"words[word]": "1"},
    "stale-counts": {
        "occurrences(splits)": "{p: found[p] for p in found if p != best} if learnt else occurrences(splits)"
    },
}


def layout(board: Board, run: Run) -> None:
    before = None
    for n, now in enumerate(run.passes("found"), 1):
        if not now.found:
            board.say("no-pair")
            break
        board.stage("merge", n=n)
        if n == 1:  # these need a sum
            board.spotlight([now.count[pair] for pair in now.found if len(now.found[pair]) > 1][:2])
        leading = set(sorted(now.count, key=lambda pair: -now.count[pair].value)[:MOST_ROWS])
        pairs = [p for p in now.count if p in leading or not before or now.found[p] != before.found.get(p)]
        rows = [[" + ".join(pair), now.found[pair], now.count[pair]] for pair in pairs]
        marked = [(row, 2) for row, pair in enumerate(pairs) if pair == now.best]
        board.table("some-pairs" * (len(pairs) < len(now.count)), ["Pair", "Found in", "Count"], rows, marked)
        changed = dict.fromkeys(now.found.get((now.left, now.right), ()))
        board.say(
            "join", left=now.left, right=now.right, words=quoted(" ".join(now.splits[w]) for w in changed)
        )
        before = now
    board.stage("summary")
    rows = [[n, *pair, "".join(pair)] for n, pair in enumerate(run.learnt, 1)]
    board.table("", ["Merge", "Left", "Right", "New symbol"], rows)


def prepare(given: Givens) -> Givens:
    if given.get("end_marker", "").casefold() in ("", "none"):  # typing the default means that there is none
        given.pop("end_marker", None)
    if (letters := sum(map(len, given["words"]))) > MOST_LETTERS:
        raise InputError(f"The words have {letters:,} characters in all, and the limit is {MOST_LETTERS:,}.")
    if letters == len(given["words"]) and "end_marker" not in given:
        raise InputError("Every word is a single character, so there is no pair to merge. Give longer words.")
    return given


def display(given: Givens) -> list[Exhibit]:
    return [Exhibit(["words"], "", ["Word", "Frequency"], list(given["words"].items()))]


_FAMILIES = (
    ("cat cap can hat mat map man tap tan pan pat", "cats caps hats maps mats chat chap than that span"),
    ("pin pit tin tip sit sip hit hip nip", "pins pits tins tips spin spit thin ship hint snip"),
    ("ten net pet pen set hen men met", "tent nest pest pens sent then test step stem nets"),
    ("low row cow now own owl won how", "slow rows cows snow owls show crow town down grow"),
)
_LONGER = (
    "slower lowest newer newest wider widest older oldest colder fewer",
    "reader reading leader leading heated heating eater seated treat dealer",
    "player played playing stayed staying layer sprayed saying paying prayer",
)


def draw(draw: Draw) -> Givens:
    short, longer = draw.choice(_FAMILIES)
    pool = draw.level(short, f"{short} {longer}", draw.choice(_LONGER)).split()
    size = draw.level(4, 5, 5)
    counts = draw.sample(range(1, draw.level(10, 13, 21)), size)
    return {"words": dict(zip(draw.sample(pool, size), counts, strict=True)), "merges": draw.level(2, 3, 4)}


LIBRARY = Library(
    "NLTK",
    "NLTK has no byte-pair encoding, but its `FreqDist` counts the pairs, and `max` takes the first of tied "
    "ones. Each word is kept as a text with spaces between its symbols.",
    r"""
    import re
    from nltk import FreqDist, bigrams

    texts = [" ".join([*word, end_marker or ""]) for word in words]
    learnt = []
    for _ in range(merges):
        pairs = FreqDist()
        for text, count in zip(texts, words.values()):
            for pair in bigrams(text.split()):
                pairs[pair] += count
        if not pairs:
            break
        left, right = pairs.max()
        learnt.append([left, right])
        pattern = re.compile(rf"(?<!\S)({re.escape(left)}) ({re.escape(right)})(?!\S)")
        texts = [pattern.sub(r"\1\2", text) for text in texts]
    merges = learnt
    """,
)

TOPIC = topic_from(
    bpe,
    area="language",
    inputs={
        "words": WordCounts("f", "the words, with their frequencies", most_words=500),
        "merges": Size("", "the number of merges", maximum=300),
        "end_marker": Text(
            "", "the end marker; by default, none", optional=True, longest=20, most_words=1, may_be_empty=True
        ),
    },
    variables={
        "count": Variable("the count of each pair", 0, symbol="C(#2,#3)", reuse=True),
        "best": Variable("the most frequent pair", symbol="m"),
        "top": Variable("the count of the pair that each merge joins", 0, symbol="C(m_{#1})", asked=True),
        "left": Variable("the left symbol of each merge"),
        "right": Variable("the right symbol of each merge"),
    },
    answers={"merges": "the left and right symbols of each merge"},
    formulas=[r"C(a,b)=\sum_{w\ni ab}f_w,\quad m=\operatorname{argmax}_{a,b}C(a,b)"],
    slips=SLIPS,
    suits=lambda run: any(len(left + right) > 2 for left, right in run.learnt),
    state_if={"marker": lambda run: run.end_marker, "ties": Run.tied},
    layout=layout,
    draw=draw,
    library=LIBRARY,
    prepare=prepare,
    display=display,
    related=["bigram-model", "perplexity"],
)
