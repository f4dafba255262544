"""The probability and perplexity of a sentence under a bigram model."""

from collections import Counter
from itertools import groupby, pairwise

from byhand.author import (
    ZERO_DIVISION,
    Answers,
    Draw,
    Expr,
    Givens,
    InputError,
    Library,
    Math,
    Number,
    Text,
    Texts,
    Topic,
    Variable,
    Work,
    exp,
    lift,
    literal,
    ln,
    product,
    total,
)
from byhand.topics.language import _sentences
from byhand.topics.language._ngrams import UNDERFLOW, quoted

START, END = MARKERS = "<s>", "</s>"


def bigrams(name: str, texts: list[str]) -> list[tuple[str, str]]:
    """The pairs of neighbours, with markers. A marker that is typed already ends or starts a sentence."""
    pairs = [
        pair
        for text in texts
        for is_marker, words in groupby(text.split(), MARKERS.__contains__)
        if not is_marker
        for pair in pairwise([START, *words, END])
    ]
    if not pairs:
        raise InputError(f"{name}: the text is empty, apart from its markers.")
    return pairs


def solve(work: Work, corpus: list[str], sentence: str, k: Expr) -> Answers:
    seen, wanted = bigrams("corpus", corpus), bigrams("sentence", [sentence])
    pairs, histories = Counter(seen), Counter(before for before, _ in seen)
    vocabulary = dict.fromkeys(word for _, word in seen)
    if k.value:
        work.begin("The size of the vocabulary")
        work.say("Count the different words of the corpus, and `</s>`.")
        v = work.count("vocabulary", "V", len(vocabulary), slips={"counted <s> in V": len(vocabulary) + 1})

    work.begin("The probability of each word, given the one before")
    factors, rows = {}, []
    for place, (before, word) in enumerate(dict.fromkeys(wanted), 1):
        together = work.count(f"pair[{place}]", f"C({literal(f'{before} {word}')})", pairs[before, word])
        alone = work.count(f"history[{place}]", f"C({literal(before)})", histories[before])
        if k.value:
            estimate = (together + k) / (alone + k * v)
            slips = {"added k, not kV, to the denominator": (together + k) / (alone + k)}
        else:
            estimate = together / alone
            slips = {"divided by the number of all the bigrams": together / len(seen)}
        symbol = rf"P({literal(word)}\mid{literal(before)})"
        factors[before, word] = work.step(f"p[{place}]", symbol, estimate, slips=slips, spotlight=place <= 8)
        rows.append([before, word, together, alone, factors[before, word]])
    work.table("", [*map(Math, ("u", "w", r"C(u\,w)", "C(u)", r"P(w\mid u)"))], rows)

    chain = [factors[pair] for pair in wanted]
    slips = {"left out the factors for <s> and </s>": product(chain[1:-1])}
    probability = work.step(
        "probability", "P", product(chain), title="Multiply along the sentence", slips=slips
    )
    if unknown := [word for word in dict.fromkeys(word for _, word in wanted) if word not in vocabulary]:
        work.note(
            "These words are not in the corpus, so their counts are 0 and $V$ omits them: {w}.",
            w=quoted(unknown),
        )
    return {"probability": probability, "perplexity": perplexity(work, probability, chain)}


def perplexity(work: Work, probability: Expr, chain: list[Expr]) -> Expr:
    work.begin("Perplexity")
    if not all(factor.value for factor in chain):
        work.note(
            "One bigram that the corpus lacks rules out the whole sentence. Smooth with $k>0$ to avoid it."
        )
        reason = "A bigram of the sentence was never seen, so the perplexity has no finite value."
        return work.assume("perplexity", r"\mathrm{PP}", None, reason)
    work.say("Count the tokens that were predicted: the words, and `</s>`.")
    n = work.count("tokens", "N", len(chain), slips={"left </s> out of N": len(chain) - 1})
    if probability.value < UNDERFLOW:
        work.say("$P$ is too small for a calculator, so add the logarithms of its factors instead.")
        log = work.step("log_probability", r"\ln P", total(map(ln, chain)))
        return work.step("perplexity", r"\mathrm{PP}", exp(-log / n))
    slips = {"did not take the Nth root": 1 / probability}
    return work.step("perplexity", r"\mathrm{PP}", probability ** -(lift(1) / n), slips=slips)


_SUBJECTS, _TIMES = "I we you they", "daily today here"
_SCENES = (
    ("like drink want make", "hot sweet strong fresh", "tea coffee cocoa"),
    ("read write buy sell", "short old new funny", "books poems stories"),
    ("grow pick eat cook", "ripe red small wild", "apples plums berries"),
)


def _corpus(draw: Draw) -> list[list[str]]:
    """Sentences of one pattern. They choose between two words at each place, so that bigrams recur."""
    verbs, adjectives, nouns = draw.choice(_SCENES)
    pattern = [_SUBJECTS, verbs, *draw.level([nouns], [adjectives, nouns], [adjectives, nouns, _TIMES])]
    places = [draw.sample(words.split(), 2) for words in pattern]
    corpus = [[draw.choice(words) for words in places] for _ in range(draw.level(4, 5, 6))]
    corpus[0][0], corpus[-1][0] = places[0]
    return corpus


def draw(draw: Draw) -> Givens:
    k = draw.fixed.get("k", draw.level(0, 1, draw.choice([0.1, 0.2, 0.5])))
    if own := _sentences.fixed_words(draw, "sentence"):
        others = [_sentences.shortened(draw, own) for _ in range(draw.level(2, 3, 5))]
        return {"corpus": list(map(" ".join, draw.shuffled([own, *others]))), "k": k}
    corpus = [text.split() for text in draw.fixed.get("corpus", ())] or _corpus(draw)
    # Two sentences are spliced. Without smoothing, the bigram at the join must be one that was seen.
    first, second = draw.choice(corpus), draw.choice(corpus)
    cuts = [cut for cut in range(1, min(len(first), len(second))) if k or first[cut] == second[cut]]
    cut = draw.choice(cuts or [0])
    return {"corpus": list(map(" ".join, corpus)), "sentence": " ".join(first[:cut] + second[cut:]), "k": k}


def library(given: Givens) -> Library:
    has_markers = any(
        word in MARKERS for text in (*given["corpus"], given["sentence"]) for word in text.split()
    )
    split = r'[part for text in texts for part in re.split(r"(?<!\S)</?s>(?!\S)", text) if part.strip()]'
    return Library(
        "NLTK",
        "`LidstoneProbDist` adds $k$ to each of $V$ counts. The ready-made models in `nltk.lm` would also "
        "count `<s>` and an unknown word in $V$, and so give other numbers.",
        "import math\n"
        + "import re\n" * has_markers
        + "from nltk import ConditionalFreqDist, LidstoneProbDist, bigrams\n"
        "def pairs(texts):\n"
        + f"    texts = {split}\n"
        * has_markers
        + '    return [pair for text in texts for pair in bigrams(["<s>", *text.split(), "</s>"])]\n\n'
        "counts = ConditionalFreqDist(pairs(corpus))\n"
        "size = len({word for _, word in pairs(corpus)})\n"
        "factors = [LidstoneProbDist(counts[u], k, size).prob(w) for u, w in pairs([sentence])]\n"
        "probability = math.prod(factors)\n"
        "perplexity = math.prod(p ** (-1 / len(factors)) if p else math.nan for p in factors)\n",
        "NLTK gives a probability of 0 after a word that it has never seen."
        * (given["zero_division"] == "undefined"),
    )


TOPIC = Topic(
    id="bigram-model",
    area="language",
    title="Bigram language model",
    task="find the probability of a sentence",
    explanation="""
        A **bigram model** assumes that each word depends only on the word before it. The probability of a
        sentence is then a product with one factor for each pair of neighbours, and each factor is estimated
        by counting in a **corpus**. The markers `<s>` and `</s>` let the model learn how sentences start
        and end.

        A pair that the corpus lacks would make the whole product 0. **Add-k smoothing** pretends that every
        pair was seen $k$ more times; $k=1$ is **Laplace smoothing**. **Perplexity** restates the
        probability for each token, so that long and short sentences can be compared.
    """,
    formulas=[
        r"P(w\mid u)=\frac{C(u\,w)+k}{C(u)+kV}",
        r"P=\prod_{i=1}^{N}P(w_i\mid w_{i-1}),\quad \mathrm{PP}=P^{-1/N}",
    ],
    symbols={
        r"C(u\,w),C(u)": "how often the corpus has $u$ followed by $w$, and how often it has $u$",
        "k": "what is added to every count, which is 0 for no smoothing",
        "V": "the number of different words in the corpus, with `</s>`",
        "N": "the number of words in the sentence, with `</s>`",
        r"P,\mathrm{PP}": "the probability of the sentence, and its perplexity",
    },
    why="Each factor is the share of the occurrences of $u$ that are followed by $w$, after $k$ has been "
    "added for each of the $V$ tokens that could follow.",
    inputs={
        "corpus": Texts("", "the corpus", most_texts=2000),
        "sentence": Text("", "the sentence"),
        "k": Number("k", "the smoothing constant", default=0, minimum=0),
    },
    conventions={"zero_division": ZERO_DIVISION},
    rules=[
        "Every sentence starts with `<s>` and ends with `</s>`. The vocabulary size $V$ and the length $N$ "
        "count `</s>` but not `<s>`. Letter case matters."
    ],
    answers={"probability": "the probability of the sentence", "perplexity": "the perplexity"},
    variables={
        "vocabulary": Variable("the size of the vocabulary", minimum=2),
        "pair": Variable("the corpus count of each bigram of the sentence", minimum=0),
        "history": Variable("the corpus count of each bigram's first word", minimum=0),
        "p": Variable("the probability of each word, given the one before", 0, 1),
        "probability": Variable(minimum=0, maximum=1),
        "tokens": Variable("the number of tokens that are predicted", minimum=2),
        "log_probability": Variable("the natural logarithm of the sentence's probability", maximum=0),
        "perplexity": Variable(minimum=1),
    },
    settings=[
        "A bigram model with add-$k$ smoothing is trained on the corpus below, and then given a sentence.",
        "A phone's keyboard learns a bigram model with add-$k$ smoothing from a corpus of its user's "
        "messages.",
        "A speech recogniser checks a sentence against a bigram model of a corpus, with add-$k$ smoothing.",
    ],
    notes=[
        "`<s>` is never predicted, which is why neither $V$ nor $N$ counts it.",
        "Long products become too small for a computer's numbers, so programs add logarithms instead.",
    ],
    related=["perplexity", "naive-bayes", "hmm-forward"],
    solve=solve,
    draw=draw,
    library=library,
)
