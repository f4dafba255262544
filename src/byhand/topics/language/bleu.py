"""BLEU for one sentence: clipped n-gram precisions, and a penalty for being short."""

from byhand.author import (
    ZERO_DIVISION,
    Answers,
    Convention,
    Draw,
    Expr,
    Givens,
    Library,
    Only,
    Size,
    Text,
    Texts,
    Topic,
    Variable,
    Work,
    exp,
    lift,
    mean,
    minimum,
    probability,
    product,
    sub,
    total,
)
from byhand.topics.language import _sentences
from byhand.topics.language._ngrams import ngrams


def precision(work: Work, n: int, words: list[str], references: list[list[str]], smoothing: str) -> Expr:
    work.begin(f"Precision of the {n}-grams")
    found, allowed = ngrams(words, n), [ngrams(reference, n) for reference in references]
    most = {ngram: max(counts[ngram] for counts in allowed) for ngram in found}
    clipped = {ngram: min(count, most[ngram]) for ngram, count in found.items()}
    unclipped = sum(count for ngram, count in found.items() if most[ngram])
    rows = [[" ".join(ngram), found[ngram], most[ngram], clipped[ngram]] for ngram in found]
    if n == 1:
        work.say("The clipped count is the smaller of the two counts. Add up that column to get the matches.")
    if rows:
        cut = [(row, 3) for row, ngram in enumerate(found) if 0 < clipped[ngram] < found[ngram]]
        in_reference = "In the reference" if len(references) == 1 else "Most in one reference"
        work.table("", [f"{n}-gram", "In the candidate", in_reference, "Clipped"], rows, cut)
    else:
        work.say(f"The candidate has fewer than {n} words, so no {n}-gram exists.")

    matches = work.step(f"matches[{n}]", sub("M", n), total(clipped.values()))
    size = work.count(f"ngrams[{n}]", sub("T", n), found.total())

    def share(top: Expr, bottom: Expr) -> Expr:
        return (top + 1) / (bottom + 1) if smoothing == "add-one" and n > 1 else top / bottom

    slips = {
        "did not clip the counts": share(lift(unclipped), size),
        "divided by the number of n-grams in the reference": share(matches, lift(allowed[0].total() or 1)),
    }
    return work.step(f"precisions[{n}]", sub("p", n), share(matches, size), slips=slips)


def solve(work: Work, candidate: str, references: list[str], n: int, smoothing: str) -> Answers:
    words, wanted = candidate.split(), [reference.split() for reference in references]
    precisions = [precision(work, order, words, wanted, smoothing) for order in range(1, n + 1)]

    work.begin("Brevity penalty")
    closest = min(map(len, wanted), key=lambda length: (abs(length - len(words)), length))
    work.say("Count the words of the candidate, and of the reference that is closest to it in length.")
    c, r = work.count("candidate_length", "c", len(words)), work.count("reference_length", "r", closest)
    penalty = work.step("brevity_penalty", r"\mathrm{BP}", minimum([1.0, exp(1 - r / c)]))

    work.begin("BLEU")
    geometric_mean = product(precisions) ** (lift(1) / n) if n > 1 else precisions[0]
    slips = {"left out the brevity penalty": geometric_mean}
    if n > 1:
        slips["took the arithmetic mean of the precisions"] = penalty * mean(precisions)
    bleu = work.step("bleu", r"\mathrm{BLEU}", penalty * geometric_mean, slips=slips)
    if len(words) < n:
        work.note(
            f"No {n}-gram exists in so short a candidate, so this score says little. Use a smaller $n$."
        )
    elif bleu.value == 0 and precisions[0].value:
        work.note("Some words match, yet BLEU is 0, because one precision is 0. Smoothing avoids this.")
    return {"precisions": precisions, "brevity_penalty": penalty, "bleu": bleu}


def draw(draw: Draw) -> Givens:
    n = draw.fixed.get("n", draw.level(2, 3, 4))
    length = draw.level(5 if n < 3 else 8, 8, 9)  # of the candidate
    own = _sentences.fixed_words(draw, "references", "candidate")
    if "candidate" in draw.fixed:
        longer = [*_sentences.changed(draw, own, 1), "today"]
        return {"references": [" ".join(longer)], "n": min(n, len(own))}
    spare = 1 if own else draw.integer(1, min(3, 11 - length))
    words = own or _sentences.sentence(draw, length + spare)
    other = _sentences.shortened(draw, words, spare)
    other = _sentences.changed(draw, other, draw.integer(0, draw.level(1, 2, 2)))
    other = ["the" if word == "a" else word for word in other]  # once too often, so that it is clipped
    references = [words, *(_sentences.changed(draw, words, 3) for _ in range(draw.level(0, 0, 1)))]
    n = min(n, len(other))
    draw.require("n" in draw.fixed or "references" in draw.fixed or ngrams(other, n) & ngrams(words, n))
    return {"candidate": " ".join(other), "references": list(map(" ".join, references)), "n": n}


def library(given: Givens) -> Library:
    smoothed, too_short = given["smoothing"] == "add-one", len(given["candidate"].split()) < given["n"]
    return Library(
        "NLTK",
        "`sentence_bleu` takes the references first, and a weight for each length of n-gram. Without "
        "smoothing it puts a tiny number in place of a precision of 0, so its score is 0 only after "
        "rounding.",
        "from nltk.translate import bleu_score as nltk_bleu\n"
        "words, wanted = candidate.split(), [text.split() for text in references]\n"
        "precisions = [nltk_bleu.modified_precision(wanted, words, order + 1) for order in range(n)]\n"
        + "smooth = nltk_bleu.SmoothingFunction().method2\nprecisions = smooth(precisions)\n"
        * smoothed
        + "closest = nltk_bleu.closest_ref_length(wanted, len(words))\n"
        "brevity_penalty = nltk_bleu.brevity_penalty(closest, len(words))\n"
        f"bleu = nltk_bleu.sentence_bleu(wanted, words, [1 / n] * n{', smooth' * smoothed})\n",
        "Where the candidate is too short to hold an n-gram, NLTK counts one n-gram that does not match."
        * too_short,
    )


TOPIC = Topic(
    id="bleu",
    area="language",
    title="BLEU",
    task="score a translation",
    explanation="""
        **BLEU** scores a **candidate** translation by how much of it appears in one or more human
        **references**. An **n-gram** is a run of $n$ words. Single words test the choice of words, and
        longer runs test their order.

        Plain precision is easy to cheat, so BLEU guards it twice. An n-gram's count is **clipped** to the
        most times that it occurs in any one reference, so repeating a good word earns nothing. And a
        **brevity penalty** lowers the score of a candidate that plays safe by saying too little.
    """,
    formulas=[
        Only("smoothing", "none", r"p_k=\frac{M_k}{T_k}"),
        Only("smoothing", "add-one", r"p_1=\frac{M_1}{T_1},\quad p_k=\frac{M_k+1}{T_k+1}\quad(k>1)"),
        r"\mathrm{BP}=\min(1,e^{1-r/c}),\quad \mathrm{BLEU}=\mathrm{BP}\cdot(p_1\,p_2\cdots p_n)^{1/n}",
    ],
    symbols={
        "M_k,T_k": "the sum of the clipped counts of the candidate's $k$-grams, and the number of them",
        "p_k": "the precision of the $k$-grams",
        "c,r": "the numbers of words in the candidate, and in the reference closest to it in length",
        r"\mathrm{BP}": "the brevity penalty",
    },
    why="$M_k$ of the candidate's $T_k$ runs of $k$ words are found in a reference. The geometric mean of "
    "these shares is high only if all of them are.",
    inputs={
        "candidate": Text("", "the candidate", most_words=500),
        "references": Texts("", "the references", most_words=500),
        "n": Size("n", "the longest n-gram", default=4, maximum=10),
    },
    conventions={
        "smoothing": Convention(
            {
                "none": "There is no smoothing.",
                "add-one": "From 2-grams up, 1 is added to both the top and the bottom of each precision.",
            }
        ),
        "zero_division": ZERO_DIVISION,
    },
    rules=[
        "Letter case matters. The reference length is the one closest to the candidate's; of two as close, "
        "the shorter. $p_k$ is the precision of the $k$-grams."
    ],
    answers={"precisions": "the n-gram precisions", "brevity_penalty": "the brevity penalty", "bleu": "BLEU"},
    variables={
        "matches": Variable("the number of clipped matches for each length of n-gram", minimum=0),
        "ngrams": Variable("the number of n-grams of each length in the candidate", minimum=0),
        "candidate_length": Variable("the length of the candidate", minimum=1),
        "reference_length": Variable("the length of the closest reference", minimum=1),
        **dict.fromkeys(("precisions", "brevity_penalty", "bleu"), probability()),
    },
    ask=["precisions[1]", "precisions[2]", "brevity_penalty", "bleu"],
    settings=[
        "A candidate text is to be scored against what people wrote.",
        "A system has translated a sentence into English, and its candidate is compared with human work.",
        "A model has written a candidate caption for a photograph that people have also described.",
    ],
    notes=[
        "BLEU runs from 0 to 1, and is often reported multiplied by 100.",
        "BLEU was designed for whole test sets: the counts are added up over all the sentences before "
        "dividing.",
    ],
    prerequisites=["precision-recall-f1", "bigram-model"],
    related=["rouge", "word-error-rate"],
    solve=solve,
    draw=draw,
    library=library,
)
