"""Learning the merges of byte-pair encoding."""

from itertools import pairwise

from byhand.author import (
    Answers,
    Draw,
    Exhibit,
    Expr,
    Givens,
    InputError,
    Library,
    Size,
    Text,
    Topic,
    Variable,
    WordCounts,
    Work,
    literal,
    maximum,
    sub,
    total,
)
from byhand.topics.language._ngrams import quoted

Pair = tuple[str, str]

MOST_LETTERS = 5000
_MOST_ROWS = 20  # beyond the most frequent pairs, a table shows only the counts that have changed


def occurrences(splits: dict[str, list[str]]) -> dict[Pair, list[str]]:
    """Each pair of neighbours in the order first seen, with the word of each of its occurrences."""
    found: dict[Pair, list[str]] = {}
    for word, symbols in splits.items():
        for pair in pairwise(symbols):
            found.setdefault(pair, []).append(word)
    return found


def merged(symbols: list[str], pair: Pair) -> list[str]:
    result: list[str] = []
    for symbol in symbols:
        if result and (result[-1], symbol) == pair:
            result[-1] += symbol
        else:
            result.append(symbol)
    return result


def most_frequent(
    work: Work, round_: int, found: dict[Pair, list[str]], words: dict[str, Expr], known: dict[object, Expr]
) -> Pair:
    """Count the pairs and choose one. `known` keeps the sums of earlier rounds, most of which still hold."""
    once_each = work.slip("counted each word once, whatever its frequency")
    counts, fresh = {}, set()
    examples = [pair for pair in found if round_ == 1 and len(found[pair]) > 1][:2]  # these need a sum
    for place, (pair, holders) in enumerate(found.items(), 1):
        if (pair, *holders) not in known:
            fresh.add(pair)
            count = total(1 if once_each else words[word] for word in holders)
            symbol = f"C({literal(pair[0])},{literal(pair[1])})"
            known[pair, *holders] = work.step(
                f"count[{round_},{place}]", symbol, count, spotlight=pair in examples
            )
        counts[pair] = known[pair, *holders]

    ranked = sorted(counts, key=lambda pair: -counts[pair].value)
    shown = fresh.union(ranked[:_MOST_ROWS])
    pairs = [pair for pair in counts if pair in shown]
    caption = (
        "" if len(pairs) == len(counts) else "The most frequent pairs, and those whose counts have changed."
    )
    rows = [[" + ".join(pair), found[pair], counts[pair]] for pair in pairs]
    work.table(caption, ["Pair", "Found in", "Count"], rows, [(pairs.index(ranked[0]), 2)])
    candidates: dict[int | str, Expr] = {" + ".join(pair): counts[pair] for pair in pairs}
    work.choose(f"best[{round_}]", sub("m", round_), maximum, candidates)
    return ranked[0]


def solve(work: Work, words: dict[str, Expr], merges: int, end_marker: str | None) -> Answers:
    if (letters := sum(map(len, words))) > MOST_LETTERS:
        raise InputError(f"The words have {letters:,} characters in all, and the limit is {MOST_LETTERS:,}.")
    splits = {word: [*word, end_marker] if end_marker else [*word] for word in words}
    if not occurrences(splits):
        raise InputError("Every word is a single character, so there is no pair to merge. Give longer words.")
    stale = merges > 1 and work.slip("kept the first counts, and did not count again after a merge")
    known: dict[object, Expr] = {}
    found, learnt = occurrences(splits), []
    for round_ in range(1, merges + 1):
        if not found:
            work.say("No pair is left, so the merging stops early.")
            break
        work.begin(f"Count the pairs, and make merge {round_}")
        best = most_frequent(work, round_, found, words, known)
        left, right = (
            work.conclude(f"merged[{round_},{side}]", sub(literal(name), round_), symbol)
            for side, (name, symbol) in enumerate(zip(("left", "right"), best, strict=True), 1)
        )
        learnt.append([left, right])
        pair = str(left.label), str(right.label)
        before, splits = splits, {word: merged(symbols, pair) for word, symbols in splits.items()}
        changed = quoted(" ".join(symbols) for word, symbols in splits.items() if symbols != before[word])
        work.say("Join this pair wherever it occurs, which gives {words}.", words=changed)
        found = {other: found[other] for other in found if other != best} if stale else occurrences(splits)

    work.begin("The merges, in order")
    rows = [[number, *pair, f"{pair[0].label}{pair[1].label}"] for number, pair in enumerate(learnt, 1)]
    work.table("", ["Merge", "Left", "Right", "New symbol"], rows)
    return {"merges": learnt}


def prepare(given: Givens) -> Givens:
    """Typing the default, `none`, means that there is no end marker."""
    unmarked = given.get("end_marker", "").casefold() in ("", "none")
    return {name: data for name, data in given.items() if not (name == "end_marker" and unmarked)}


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

TOPIC = Topic(
    id="bpe",
    area="language",
    title="Byte-pair encoding",
    task="learn a subword vocabulary",
    explanation="""
        **Byte-pair encoding** (BPE) learns the pieces that a tokeniser splits words into. It starts with
        every word split into characters. Then, again and again, it finds the most frequent pair of
        neighbouring symbols and **merges** it into one new symbol.

        Common words soon become single tokens, while a rare or new word can still be spelt from smaller
        pieces. An **end marker** after each word lets the tokeniser tell an ending from the same letters
        inside a word.
    """,
    formulas=[r"C(a,b)=\sum_w f_w\,n_w(a,b),\quad m=\operatorname{argmax}_{a,b}C(a,b)"],
    symbols={
        "f_w": "the frequency of the word $w$",
        "n_w(a,b)": "how often the symbol $a$ is followed by $b$ in $w$, as it is split now",
        "C(a,b)": "the count of that pair in the whole corpus",
        "m": "the pair that is merged",
    },
    why="Each occurrence of a pair in a word adds the word's frequency to its count. A merge removes some "
    "pairs and makes others, so the counts must be brought up to date each time.",
    inputs={
        "words": WordCounts("f", "the words, with their frequencies", most_words=500),
        "merges": Size("", "the number of merges", maximum=300),
        "end_marker": Text(
            "", "the end marker; by default, none", optional=True, longest=20, most_words=1, may_be_empty=True
        ),
    },
    rules=[
        "Words start as single characters, and an end marker, if given, is a symbol of its own. A tie goes "
        "to the pair seen first, reading the words in order from left to right."
    ],
    answers={"merges": "the left and right symbols of each merge"},
    variables={
        "count": Variable("the counts of the pairs", minimum=0),
        "best": Variable("the most frequent pair in each round"),
        "merged": Variable("the left and right symbols of each merge"),
    },
    settings=[
        "Byte-pair encoding is run on a corpus with these words.",
        "A tokeniser for a small language model is trained by byte-pair encoding on these words.",
        "A translation system learns its subwords by byte-pair encoding from the words below.",
    ],
    notes=[
        "To split a new word, apply the merges to it in the order in which they were learnt.",
        "Pairs never cross from one word to the next. Libraries break ties in different ways.",
    ],
    related=["bigram-model", "perplexity"],
    solve=solve,
    draw=draw,
    library=LIBRARY,
    prepare=prepare,
    display=display,
)
