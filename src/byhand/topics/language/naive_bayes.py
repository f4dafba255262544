"""Naive Bayes for texts, by counts of words or by their presence."""

from collections import Counter
from math import log, prod

from byhand.author import (
    Board,
    Exhibit,
    Givens,
    InputError,
    Labels,
    Library,
    Math,
    Number,
    Only,
    Run,
    Slips,
    Special,
    Text,
    Texts,
    Variable,
    excerpt,
    literal,
    options,
    probability,
    require_same_length,
    sub,
    topic_from,
)
from byhand.topics.language._documents import UNDERFLOW, case_matters, draw_reviews, quoted, unknown_words

MOST_FACTORS = 1000  # in one score
FEW_FACTORS = 4  # so many are written out in full


def naive_bayes(documents, labels, test, alpha, model):
    known = dict.fromkeys(" ".join(documents).split())
    present = Counter(w for w in test.split() if w in known)
    if model == "multinomial":
        vocabulary = len(known)
    prior, size, count, likelihood, factors, scores = {}, {}, {}, {}, {}, {}
    for i, c in enumerate(sorted(set(labels)), 1):
        texts = [text.split() for text, label in zip(documents, labels) if label == c]
        prior[i] = len(texts) / len(documents)
        factors[c] = [(prior[i], 1)]  # each with its power
        if model == "multinomial":
            tally = Counter(w for text in texts for w in text)
            size[i] = tally.total()
            for j, w in enumerate(present, 1):
                count[i, j] = tally[w]
                likelihood[i, j] = (count[i, j] + alpha) / (size[i] + vocabulary * alpha)
                factors[c].append((likelihood[i, j], present[w]))
        else:
            tally = Counter(w for text in texts for w in set(text))
            size[i] = len(texts)
            for j, w in enumerate(known, 1):
                count[i, j] = tally[w]
                likelihood[i, j] = (count[i, j] + alpha) / (size[i] + 2 * alpha)
                factors[c].append((likelihood[i, j] if w in present else 1 - likelihood[i, j], 1))
        scores[c] = prod(p**n if n > 1 else p for p, n in factors[c])
    prediction = max(scores, key=scores.get)
    return scores, prediction


def log_scores(factors):
    possible = [c for c in factors if all(p for p, n in factors[c])]
    log_score = {c: sum(n * log(p) if n > 1 else log(p) for p, n in factors[c]) for c in possible}
    return log_score


def is_tiny(run: Run) -> bool:
    return any(run.scores.values()) and all(score < UNDERFLOW for score in run.scores.values())


SLIPS: Slips = {
    "no-smoothing": "likelihood[i, j] = count[i, j] / size[i]",
    "alpha-in-denominator": {"vocabulary * alpha": "alpha", "2 * alpha": "alpha"},
    "no-prior": {"[(prior[i], 1)]": "[]"},
    "no-absent-words": {"1 - likelihood[i, j]": "1"},
}


def classes(given: Givens) -> list[str]:
    return [literal(str(label)) for label in sorted(set(given["labels"]))]


def words(given: Givens) -> list[str]:
    """The words that have a likelihood, as LaTeX."""
    known = dict.fromkeys(" ".join(given["documents"]).split())
    used = known if given["model"] == "bernoulli" else dict.fromkeys(given["test"].split())
    return [literal(word) for word in used if word in known]


def layout(board: Board, run: Run) -> None:
    is_bernoulli = run.model == "bernoulli"
    board.stage("data")
    board.say("sizes", n=len(run.documents), v=len(run.known) if is_bernoulli else run.vocabulary)
    if unknown := unknown_words(run.test, run.known):
        board.say("dropped", words=quoted(unknown))
    for i, (c, score) in enumerate(run.scores.items(), 1):
        board.stage("class", run.prior[i], label=c)
        board.say("count-documents" if is_bernoulli else "count-words")
        header = ["Word", Math(sub("C_w", str(c))), Math(rf"P(w\mid{literal(str(c))})")]
        used = enumerate(run.known if is_bernoulli else run.present, 1)
        rows = [[w, run.count[i, j], run.likelihood[i, j]] for j, w in used]
        if is_bernoulli:
            header.append("In the test document")
            rows = [[*row, row[0] in run.present] for row in rows]
        if rows:
            board.spotlight([row[2] for row in rows[:FEW_FACTORS]])
            board.table("", header, rows)
        board.steps(score)
    board.stage("choose")
    if is_tiny(run):
        board.say("tiny")
    board.steps(run.prediction)
    if not any(run.scores.values()):
        board.note("all-zero")


def prepare(given: Givens) -> Givens:
    require_same_length(documents=given["documents"], labels=given["labels"])
    if len(set(given["labels"])) < 2:
        raise InputError(
            f"There is one class only, {excerpt(given['labels'][0])}. Give documents of at least two classes."
        )
    return given


def display(given: Givens) -> list[Exhibit]:
    rows = list(zip(given["documents"], given["labels"], strict=True))
    return [Exhibit(["documents", "labels"], "", ["Training document", "Class"], rows)]


def library(given: Givens) -> Library:
    bernoulli = given["model"] == "bernoulli"
    name, scores = "BernoulliNB" if bernoulli else "MultinomialNB", "classifier.predict_joint_log_proba(x)[0]"
    if bernoulli and not given["alpha"]:  # scikit-learn would subtract one infinity from another
        scores = "classifier.class_log_prior_ + np.log(np.where(x.toarray(), p, 1 - p)).sum(axis=1)"
    return Library(
        "scikit-learn",
        "`CountVectorizer` counts the words, and drops unknown ones. The classifier works in logarithms, "
        "which are rounded here so that the noise of floats cannot break a tie.",
        "import numpy as np\n"
        "from sklearn.feature_extraction.text import CountVectorizer\n"
        f"from sklearn.naive_bayes import {name}\n"
        "counter = CountVectorizer(analyzer=str.split)\n"
        f"classifier = {name}(alpha=alpha).fit(counter.fit_transform(documents), labels)\n"
        "x = counter.transform([test])\n"
        + "p = np.exp(classifier.feature_log_prob_)\n"
        * (bernoulli and not given["alpha"])
        + f"logs = {scores}\n"
        "scores = dict(zip(classifier.classes_, np.exp(logs)))\n"
        "prediction = classifier.classes_[logs.round(9).argmax()]\n",
    )


TOPIC = topic_from(
    naive_bayes,
    area="language",
    inputs={
        "documents": Texts("", "the training documents", most_texts=2000, most_words=500),
        "labels": Labels("", "the class of each document"),
        "test": Text("", "the test document", most_words=500),
        "alpha": Number(r"\alpha", "the smoothing constant", default=1, minimum=0),
    },
    conventions={"model": options("multinomial", "bernoulli")},
    variables={
        "vocabulary": Variable("the size of the vocabulary", 1, symbol="V"),
        "prior": probability("the prior of each class", symbol="P(#1)", axes=(classes,)),
        "size": Variable(
            "the size of each class, in the words or documents that the model counts",
            1,
            symbol="T",
            axes=(classes,),
        ),
        "count": Variable(
            "the count of each word in each class", 0, symbol="C_{#2,#1}", axes=(classes, words)
        ),
        "likelihood": probability(
            "the likelihood of each word in each class",
            symbol=r"P(#2\mid #1)",
            axes=(classes, words),
            asked=True,
        ),
        "scores": probability(symbol="s", small=True),
        "log_score": Variable("the natural logarithm of each class's score", maximum=0, symbol=r"\ln s_{#1}"),
        "prediction": Variable(symbol=r"\hat{c}"),
    },
    answers={"scores": "the class scores", "prediction": "the predicted class"},
    formulas=[
        Only(
            "model", "multinomial", r"P(c)=\frac{N_c}{N},\quad P(w\mid c)=\frac{C_{w,c}+\alpha}{T_c+V\alpha}"
        ),
        Only("model", "multinomial", r"s_c=P(c)\prod_{w}P(w\mid c)"),
        Only("model", "bernoulli", r"P(c)=\frac{N_c}{N},\quad P(w\mid c)=\frac{C_{w,c}+\alpha}{T_c+2\alpha}"),
        Only(
            "model",
            "bernoulli",
            r"s_c=P(c)\prod_{\text{present}}P(w\mid c)\prod_{\text{absent}}(1-P(w\mid c))",
        ),
    ],
    slips=SLIPS,
    special=[Special(is_tiny, "prediction = max(logs := log_scores(factors), key=logs.get)")],
    refuse={"too-many-words": lambda run: any(len(own) > 1 + MOST_FACTORS for own in run.factors.values())},
    suits=lambda run: not run.tied() and not all(run.count.values()),
    state_if={
        "smoothed": lambda run: run.alpha,
        "unknown": lambda run: unknown_words(run.test, run.known),
        "case": lambda run: case_matters([*run.documents, run.test]),
        "ties": Run.tied,
    },
    layout=layout,
    draw=draw_reviews,
    library=library,
    prepare=prepare,
    display=display,
    prerequisites=["bayes-rule", "bigram-model"],
    related=["tf-idf", "logistic-regression"],
)
