"""BLEU for one sentence: clipped n-gram precisions, and a penalty for being short."""

from math import exp, prod

from byhand.author import (
    ZERO_DIVISION,
    Board,
    Draw,
    Givens,
    Library,
    Only,
    Run,
    Size,
    Slips,
    Text,
    Texts,
    Variable,
    options,
    probability,
    topic_from,
)
from byhand.topics.language import _sentences
from byhand.topics.language._ngrams import differ_in_case, has_punctuation
from byhand.topics.language._ngrams import ngrams as count_ngrams


def bleu_score(candidate, references, n, smoothing):
    words, wanted = candidate.split(), [text.split() for text in references]
    matches, ngrams, precisions = {}, {}, []
    for k in range(1, n + 1):
        found = count_ngrams(words, k)
        allowed = [count_ngrams(text, k) for text in wanted]
        most = {ngram: max(counts[ngram] for counts in allowed) for ngram in found}
        matches[k] = sum(min(found[ngram], most[ngram]) for ngram in found)
        ngrams[k] = sum(found.values())
        if smoothing == "add-one" and k > 1:
            precisions.append((matches[k] + 1) / (ngrams[k] + 1))
        else:
            precisions.append(matches[k] / ngrams[k])
    lengths = sorted(len(text) for text in wanted)
    closest = min(lengths, key=lambda length: abs(length - len(words)))
    candidate_length, reference_length = len(words), closest
    brevity_penalty = min(1.0, exp(1 - reference_length / candidate_length))
    mean = prod(precisions) ** (1 / n) if n > 1 else precisions[0]
    bleu = brevity_penalty * mean
    return precisions, brevity_penalty, bleu


SLIPS: Slips = {
    "unclipped": {"min(found[ngram], most[ngram])": "found[ngram] if most[ngram] else 0"},
    "by-reference": "ngrams[k] = sum(allowed[0].values()) or 1",
    "no-penalty": "bleu = mean",
    "rewarded-length": "brevity_penalty = exp(1 - reference_length / candidate_length)",
    "arithmetic-mean": {"prod(precisions) ** (1 / n)": "sum(precisions) / n"},
}


def is_tied(run: Run) -> bool:
    """Whether a longer reference is as close to the candidate in length."""
    return run.closest < len(run.words) and 2 * len(run.words) - run.closest in run.lengths


def layout(board: Board, run: Run) -> None:
    in_reference = "In the reference" if len(run.wanted) == 1 else "Most in one reference"
    for k, now in enumerate(run.passes("matches"), 1):
        board.stage("precision", k=k)
        if k == 1:
            board.say("clip")
        counts = [(" ".join(ngram), count, now.most[ngram]) for ngram, count in now.found.items()]
        if counts:
            cut = [(row, 3) for row, (_, count, most) in enumerate(counts) if 0 < most < count]
            rows = [[*row, min(row[1:])] for row in counts] + [["Total", run.ngrams[k], "", run.matches[k]]]
            board.table("", [f"{k}-gram", "In the candidate", in_reference, "Clipped"], rows, cut)
        else:
            board.say("too-short", k=k)
        board.steps(run.precisions[k - 1])
    board.stage("penalty")
    lengths = "lengths" if len(run.wanted) == 1 else "closest"
    board.say(lengths, c=run.candidate_length, r=run.reference_length)
    board.say("short" if run.brevity_penalty < 1 else "long-enough")
    board.steps(run.brevity_penalty)
    board.stage("bleu", run.bleu)
    if len(run.words) < run.n:
        board.note("says-little", n=run.n)
    elif run.bleu == 0 and run.precisions[0]:
        board.note("zero")


def draw(draw: Draw) -> Givens:
    n = draw.fixed.get("n", draw.level(2, 3, 4))
    own = _sentences.fixed_words(draw, "references", "candidate")
    if "candidate" in draw.fixed:
        longer = [*_sentences.changed(draw, own, 1), "today"]
        return {"references": [" ".join(longer)], "n": min(n, len(own))}
    words = own or _sentences.sentence(draw, draw.integer(*draw.level((6, 10), (8, 11), (10, 11))))
    if draw.integer(0, 3):
        other = _sentences.shortened(draw, words, 1 if own else draw.integer(1, _sentences.spare(words) or 1))
    else:  # so that the penalty is not always there
        other = _sentences.padded(draw, words, draw.integer(1, 2))
    other = _sentences.changed(draw, other, draw.integer(0, 3))
    other = ["the" if word == "a" else word for word in other]  # once too often, so that it is clipped
    references = [words, *(_sentences.changed(draw, words, 3) for _ in range(draw.level(0, 0, 1)))]
    n = min(n, len(other))
    if "n" not in draw.fixed and "references" not in draw.fixed:
        draw.require(count_ngrams(other, n) & count_ngrams(words, n))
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


TOPIC = topic_from(
    bleu_score,
    area="language",
    inputs={
        "candidate": Text("", "the candidate", most_words=500),
        "references": Texts("", "the references", most_words=500),
        "n": Size("n", "the longest n-gram", default=4, maximum=10),
    },
    conventions={"smoothing": options("none", "add-one"), "zero_division": ZERO_DIVISION},
    variables={
        "matches": Variable("the number of clipped matches for each length of n-gram", minimum=0, symbol="M"),
        "ngrams": Variable("the number of n-grams of each length in the candidate", minimum=0, symbol="T"),
        "precisions": probability(symbol="p"),
        "candidate_length": Variable("the length of the candidate", minimum=1, symbol="c"),
        "reference_length": Variable("the length of the closest reference", minimum=1, symbol="r"),
        "brevity_penalty": probability(symbol=r"\mathrm{BP}"),
        "bleu": probability(symbol=r"\mathrm{BLEU}"),
    },
    answers={"precisions": "the n-gram precisions", "brevity_penalty": "the brevity penalty", "bleu": "BLEU"},
    formulas=[
        Only("smoothing", "none", r"p_k=\frac{M_k}{T_k}"),
        Only("smoothing", "add-one", r"p_1=\frac{M_1}{T_1},\quad p_k=\frac{M_k+1}{T_k+1}\quad(k>1)"),
        r"\mathrm{BP}=\min(1,e^{1-r/c}),\quad \mathrm{BLEU}=\mathrm{BP}\cdot\left(\prod_k p_k\right)^{1/n}",
    ],
    slips=SLIPS,
    slip_if={
        "no-penalty": lambda run: run.closest > len(run.words),
        "rewarded-length": lambda run: run.closest < len(run.words),
        "arithmetic-mean": lambda run: run.n > 1,
    },
    suits=lambda run: all(run.precisions),
    state_if={
        "smoothing": lambda run: run.smoothing != "none" or not all(run.matches.values()),
        "case": lambda run: differ_in_case(run.words, *run.wanted),
        "punctuation": lambda run: has_punctuation(run.words, *run.wanted),
        "closest": lambda run: len(set(run.lengths)) > 1,
        "ties": is_tied,
    },
    layout=layout,
    draw=draw,
    library=library,
    prerequisites=["precision-recall-f1", "bigram-model"],
    related=["rouge", "word-error-rate"],
)
