"""The probability and perplexity of a sentence under a bigram model."""

from collections import Counter
from collections.abc import Callable
from itertools import groupby, pairwise
from math import exp, log, nan, prod

from byhand.author import (
    ZERO_DIVISION,
    Board,
    Draw,
    Exhibit,
    Givens,
    InputError,
    Library,
    Math,
    Number,
    Run,
    Slips,
    Special,
    Text,
    Texts,
    Variable,
    literal,
    probability,
    topic_from,
)
from byhand.topics.language import _sentences
from byhand.topics.language._documents import UNDERFLOW, case_matters, quoted

MARKERS = ("<s>", "</s>")
FEW_FACTORS = 8  # so many are written out in full


def bigrams(texts):
    return [bigram for text in texts for bigram in pairwise(["<s>", *text.split(), "</s>"])]


def bigram_model(corpus, sentence, k):
    seen, wanted = bigrams(corpus), bigrams([sentence])
    together, alone = Counter(seen), Counter(u for u, w in seen)
    if k > 0:
        vocabulary = len({w for u, w in seen})
    pair = [together[u, w] for u, w in wanted]
    history = [alone[u] for u, w in wanted]
    p = [(c + k) / (n + k * vocabulary) if k > 0 else c / n for c, n in zip(pair, history)]
    probability = prod(p)
    tokens = len(wanted)
    perplexity = probability ** -(1 / tokens) if all(p) else nan
    return probability, perplexity


def marked_bigrams(texts):
    # A marker that is typed already ends or starts a sentence.
    parts = (part for text in texts for part in groupby(text.split(), lambda word: word in MARKERS))
    return [pair for is_marker, words in parts if not is_marker for pair in pairwise(["<s>", *words, "</s>"])]


def by_logarithms(p, tokens):
    log_probability = sum(log(factor) for factor in p)
    return exp(-log_probability / tokens)


def has_markers(given: Givens) -> bool:
    return any(word in MARKERS for text in (*given["corpus"], given["sentence"]) for word in text.split())


def is_tiny(run: Run) -> bool:
    return all(run.p) and run.probability < UNDERFLOW


SPECIAL = [
    Special(lambda run: has_markers(run.given), {"bigrams": "marked_bigrams"}),
    Special(is_tiny, "perplexity = by_logarithms(p, tokens)"),
]
SLIPS: Slips = {
    "start-in-vocabulary": "vocabulary = len({w for u, w in seen}) + 1",
    "k-in-denominator": {"k * vocabulary": "k"},
    "all-bigrams": {"alone[u]": "len(seen)"},
    "no-markers": {"prod(p)": "prod(p[1:-1])"},
    "end-not-counted": "tokens = len(wanted) - 1",
    "no-root": {"probability ** -(1 / tokens)": "1 / probability"},
}


def layout(board: Board, run: Run) -> None:
    if run.k:
        board.stage("vocabulary")
        board.say("count-words")
        board.steps(run.vocabulary)
    board.stage("factors")
    header = list(map(Math, ("u", "w", r"C(u\,w)", "C(u)", r"P(w\mid u)")))
    board.table("", header, [[*words, *row] for words, *row in zip(run.wanted, run.pair, run.history, run.p)])
    board.spotlight(run.p[:FEW_FACTORS])
    if unseen := [" ".join(words) for words, pair in zip(run.wanted, run.pair) if not pair]:
        board.say("smoothed" if run.k else "unseen", bigrams=quoted(unseen))
    board.stage("product", run.probability)
    board.stage("perplexity")
    board.say("count-tokens")
    board.steps(run.tokens)
    if is_tiny(run) or not all(run.p):
        board.say("tiny" if is_tiny(run) else "infinite")
    board.steps(run.perplexity)
    if unknown := [w for _, w in run.wanted if w not in MARKERS and w not in run.alone]:
        board.note("unknown", words=quoted(unknown))


def prepare(given: Givens) -> Givens:
    for name, texts in (("corpus", given["corpus"]), ("sentence", [given["sentence"]])):
        if all(word in MARKERS for text in texts for word in text.split()):
            raise InputError(f"{name}: the text is empty, apart from its markers.")
    return given


def display(given: Givens) -> list[Exhibit]:
    shown = ["corpus"] if given["k"] else ["corpus", "k"]  # a rule says that there is no smoothing
    return [Exhibit(shown, "", ["Corpus"], [[text] for text in given["corpus"]])]


def named(symbol: str) -> tuple[Callable[[Givens], list[str]]]:
    """An axis that names each bigram of the sentence, with its words in place of {u} and {w}."""
    return (
        lambda given: [
            symbol.format(u=literal(u), w=literal(w)) for u, w in marked_bigrams([given["sentence"]])
        ],
    )


_SUBJECTS, _TIMES = "I we you they", "daily today here"
_SCENES = (
    ("like drink want make", "hot sweet strong fresh", "tea coffee cocoa"),
    ("read write buy sell", "short old new funny", "books poems stories"),
    ("grow pick eat cook", "ripe red small wild", "apples plums berries"),
)


def _corpus(draw: Draw) -> list[list[str]]:
    """Sentences of one pattern. They choose among a few words at each place, so that bigrams recur."""
    verbs, adjectives, nouns = draw.choice(_SCENES)
    pattern = [_SUBJECTS, verbs, *draw.level([nouns], [adjectives, nouns], [adjectives, nouns, _TIMES])]
    places = [draw.sample(words.split(), draw.integer(2, 3)) for words in pattern]
    return [
        [draw.choice(words) for words in places]
        for _ in range(draw.integer(*draw.level((3, 6), (4, 7), (6, 8))))
    ]


def draw(draw: Draw) -> Givens:
    k = draw.fixed.get("k", draw.level(1, draw.choice([0.5, 1, 2]), draw.choice([0.1, 0.2, 0.5])))
    if own := _sentences.fixed_words(draw, "sentence"):
        others = [_sentences.shortened(draw, own) for _ in range(draw.level(2, 3, 5))]
        return {"corpus": list(map(" ".join, draw.shuffled(others if k else [own, *others]))), "k": k}
    corpus = [text.split() for text in draw.fixed.get("corpus", ())] or _corpus(draw)
    # Two sentences are spliced. The bigram at the join is unseen if there is smoothing, and otherwise seen.
    seen = {bigram for words in corpus for bigram in pairwise(words)}
    first = draw.choice(corpus)
    spliced = [
        first[:cut] + second[cut:]
        for second in draw.sample(corpus, min(len(corpus), 8))
        for cut in range(1, min(len(first), len(second)))
        if ((first[cut - 1], second[cut]) in seen) != bool(k)
    ]
    return {
        "corpus": list(map(" ".join, corpus)),
        "sentence": " ".join(draw.choice(spliced or [first])),
        "k": k,
    }


def library(given: Givens) -> Library:
    split = r'[part for text in texts for part in re.split(r"(?<!\S)</?s>(?!\S)", text) if part.strip()]'
    return Library(
        "NLTK",
        "`LidstoneProbDist` adds $k$ to each of $V$ counts. The ready-made models in `nltk.lm` would also "
        "count `<s>` and an unknown word in $V$, and so give other numbers.",
        "import math\n"
        + "import re\n" * has_markers(given)
        + "from nltk import ConditionalFreqDist, LidstoneProbDist, bigrams\n"
        "def pairs(texts):\n"
        + f"    texts = {split}\n"
        * has_markers(given)
        + '    return [pair for text in texts for pair in bigrams(["<s>", *text.split(), "</s>"])]\n\n'
        "counts = ConditionalFreqDist(pairs(corpus))\n"
        "size = len({word for _, word in pairs(corpus)})\n"
        "factors = [LidstoneProbDist(counts[u], k, size).prob(w) for u, w in pairs([sentence])]\n"
        "probability = math.prod(factors)\n"
        "perplexity = math.prod(p ** (-1 / len(factors)) if p else math.nan for p in factors)\n",
        "NLTK gives a probability of 0 after a word that it has never seen."
        * (given["zero_division"] == "undefined"),
    )


TOPIC = topic_from(
    bigram_model,
    area="language",
    inputs={
        "corpus": Texts("", "the corpus", most_texts=2000),
        "sentence": Text("", "the sentence"),
        "k": Number("k", "the smoothing constant", default=0, minimum=0),
    },
    conventions={"zero_division": ZERO_DIVISION},
    variables={
        "vocabulary": Variable("the size of the vocabulary", 2, symbol="V"),
        "pair": Variable(
            "the corpus count of each bigram of the sentence", 0, symbol="C(#1)", axes=named(r"{u}\,{w}")
        ),
        "history": Variable(
            "the corpus count of each bigram's first word", 0, symbol="C(#1)", axes=named("{u}")
        ),
        "p": probability(
            "the probability of each token given the one before",
            symbol="P(#1)",
            axes=named(r"{w}\mid{u}"),
            asked=True,
        ),
        "probability": probability(symbol="P", small=True),
        "tokens": Variable("the number of tokens that are predicted", 2, symbol="N"),
        "log_probability": Variable(
            "the natural logarithm of the sentence's probability", maximum=0, symbol=r"\ln P"
        ),
        "perplexity": Variable(minimum=1, symbol=r"\mathrm{PP}"),
    },
    answers={"probability": "the probability of the sentence", "perplexity": "the perplexity"},
    formulas=[
        r"P(w\mid u)=\frac{C(u\,w)+k}{C(u)+kV}",
        r"P=\prod_{i=1}^{N}P(w_i\mid w_{i-1}),\quad \mathrm{PP}=P^{-1/N}",
    ],
    slips=SLIPS,
    special=SPECIAL,
    suits=lambda run: all(run.pair) != bool(run.k),
    state_if={
        "smoothed": lambda run: run.k,
        "unsmoothed": lambda run: not run.k,
        "case": lambda run: case_matters([*run.corpus, run.sentence]),
    },
    layout=layout,
    draw=draw,
    library=library,
    prepare=prepare,
    display=display,
    related=["perplexity", "naive-bayes", "hmm-forward"],
)
