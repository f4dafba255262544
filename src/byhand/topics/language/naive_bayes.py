"""Naive Bayes for texts, by counts of words or by their presence."""

from collections import Counter
from sys import float_info

from byhand.author import (
    Answers,
    Convention,
    Draw,
    Exhibit,
    Expr,
    Givens,
    InputError,
    Labels,
    Library,
    Math,
    Number,
    Only,
    Text,
    Texts,
    Topic,
    Work,
    excerpt,
    lift,
    literal,
    maximum,
    product,
    require_same_length,
    sub,
)
from byhand.topics.language import _sentences
from byhand.topics.language._ngrams import quoted

MOST_FACTORS = 1000  # in one score

Class = int | str


def likelihoods(
    work: Work, place: int, label: Class, counts: dict[str, int], size: Expr, outcomes: Expr, alpha: Expr
) -> dict[str, Expr]:
    """Each count as a smoothed share of `size`, where `outcomes` things can be counted."""
    found, rows, name = {}, [], str(label)
    for index, (word, number) in enumerate(counts.items(), 1):
        count = work.count(f"count[{place},{index}]", sub("C", word, name), number)
        slips = {
            "did not smooth the counts": count / size,
            "added only α to the denominator": (count + alpha) / (size + alpha),
        }
        found[word] = work.step(
            f"likelihood[{place},{index}]",
            rf"P({literal(word)}\mid{literal(name)})",
            (count + alpha) / (size + outcomes * alpha),
            slips=slips if alpha.value else None,
            spotlight=index == 1,
        )
        rows.append([word, count, found[word]])
    if rows:
        work.table("", ["Word", Math(sub("C_w", name)), Math(rf"P(w\mid{literal(name)})")], rows)
    return found


def solve(
    work: Work, documents: list[str], labels: list[Class], test: str, alpha: Expr, model: str
) -> Answers:
    classes: dict[Class, list[list[str]]] = {label: [] for label in sorted(set(labels))}
    for document, label in zip(documents, labels, strict=True):
        classes[label].append(document.split())
    vocabulary = dict.fromkeys(word for document in documents for word in document.split())
    known = Counter(word for word in test.split() if word in vocabulary)
    bernoulli = model == "bernoulli"
    if bernoulli and len(vocabulary) > MOST_FACTORS:
        raise InputError(
            f"The documents have {len(vocabulary):,} different words, and the limit for the Bernoulli model "
            "is "
            f"{MOST_FACTORS:,}. Use fewer documents, or model=multinomial."
        )

    work.begin("The training data")
    work.say("There are {n} documents, with {v} different words.", n=len(documents), v=len(vocabulary))
    outcomes = lift(2) if bernoulli else work.count("vocabulary", "V", len(vocabulary))
    if unknown := [word for word in dict.fromkeys(test.split()) if word not in vocabulary]:
        work.say(
            "Words of the test document that no training document has are dropped: {words}.",
            words=quoted(unknown),
        )

    scores = {}
    for place, (label, texts) in enumerate(classes.items(), 1):
        work.begin(f"The score of class {label}")
        name = str(label)
        prior = work.step(f"prior[{place}]", f"P({literal(name)})", lift(len(texts)) / len(documents))
        tally = Counter(word for words in texts for word in (set(words) if bernoulli else words))
        work.say("Count the documents of this class." if bernoulli else "Count all the words of this class.")
        size = work.count(
            f"size[{place}]", sub("N" if bernoulli else "T", name), len(texts) if bernoulli else tally.total()
        )
        counts = {word: tally[word] for word in (vocabulary if bernoulli else known)}
        p = likelihoods(work, place, label, counts, size, outcomes, alpha)
        if bernoulli:
            factors = [p[word] if word in known else 1 - p[word] for word in vocabulary]
            slips = {"left out the words that are absent": product([prior, *(p[word] for word in known)])}
        else:
            factors = [p[word] ** times if times > 1 else p[word] for word, times in known.items()]
            slips = {}
        slips["left out the prior"] = product(factors)
        scores[label] = work.step(f"scores[{label}]", sub("s", name), product([prior, *factors]), slips=slips)

    work.begin("Choose the class with the highest score")
    if not any(score.value for score in scores.values()):
        work.note(r"Every score is 0, so the prediction means nothing. Smooth with $\alpha>0$.")
    elif max(score.value for score in scores.values()) < float_info.min:
        work.note(
            "These scores are too small for floats, which take them for 0. Programs add logarithms instead."
        )
    return {"scores": scores, "prediction": work.choose("prediction", r"\hat{c}", maximum, scores)}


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


# For each setting: words of blame, words of praise, and what they are said of.
_REVIEWS = (
    ("poor bad awful", "good great fine", "design quality value sound"),
    ("dull weak silly", "great clever moving", "plot acting music ending"),
    ("cold bland awful", "tasty fresh lovely", "soup bread fish coffee"),
    ("dirty noisy tiny", "clean quiet lovely", "room pool lobby garden"),
)


def draw(draw: Draw) -> Givens:
    blame, praise, things = (words.split() for words in _REVIEWS[draw.setting])
    opinions = [draw.sample(words, draw.level(1, 2, 2)) for words in (blame, praise)]
    own = _sentences.fixed_words(draw, "test")
    nouns = [*own, *draw.sample(things, 1 if own else draw.level(2, 3, 4))]

    size = draw.length("documents", otherwise=draw.level(3, 5, 7))
    names = draw.shuffled(["neg", "pos"])  # an odd number of documents makes the priors differ
    labels = draw.fixed.get("labels") or draw.shuffled([names[index % 2] for index in range(size)])
    classes, longer = sorted(set(labels)), draw.level(1, 2, 4)
    documents = draw.fixed.get("documents") or [
        _sentences.phrase(draw, opinions[classes.index(label) % 2], nouns, "and" if index < longer else "")
        for index, label in enumerate(labels)
    ]
    first, second = (draw.choice(documents).split() for _ in range(2))
    test = [first[0], second[-1]] if draw.difficulty == "easy" else [*first[:2], "but", *second[-2:]]
    if not draw.fixed.keys() & {"documents", "labels", "test"}:
        is_mixed = (first[0] in praise) != (second[-2] in praise) and first[1] != second[-1]
        draw.require(len(set(documents)) == size and (is_mixed or draw.difficulty == "easy"))
    return {"documents": documents, "labels": labels, "test": " ".join(test), "alpha": draw.level(1, 1, 0.5)}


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


TOPIC = Topic(
    id="naive-bayes",
    area="language",
    title="Naive Bayes text classification",
    task="classify a document",
    explanation=r"""
        **Naive Bayes** gives each class a score: its **prior**, the share of the training documents that
        belong to it, times the **likelihood** of each word in that class. The highest score wins. It is
        naive because it treats the words as independent once the class is known.

        The **multinomial** model counts every occurrence of a word. The **Bernoulli** model asks only
        whether a document has the word, and so takes absent words as evidence too. Both add $\alpha$ to
        every count, so that one unseen word cannot rule a class out.
    """,
    formulas=[
        Only(
            "model", "multinomial", r"P(c)=\frac{N_c}{N},\quad P(w\mid c)=\frac{C_{w,c}+\alpha}{T_c+V\alpha}"
        ),
        Only("model", "multinomial", r"s_c=P(c)\prod_{w}P(w\mid c)"),
        Only("model", "bernoulli", r"P(c)=\frac{N_c}{N},\quad P(w\mid c)=\frac{C_{w,c}+\alpha}{N_c+2\alpha}"),
        Only(
            "model",
            "bernoulli",
            r"s_c=P(c)\prod_{\text{present}}P(w\mid c)\prod_{\text{absent}}(1-P(w\mid c))",
        ),
    ],
    symbols={
        "N,N_c": "the number of training documents, and of those in class $c$",
        "C_{w,c}": "how often class $c$ has the word $w$; in the Bernoulli model, how many of its documents "
        "do",
        "T_c,V": "the number of words in class $c$, and of different words in all the training documents",
        r"\alpha": "what is added to every count",
        r"s_c,\hat{c}": "the score of class $c$, and the predicted class",
    },
    why="By Bayes' rule, the probability of a class is its score divided by a number that is the same for "
    "every class, so the scores are enough to choose.",
    inputs={
        "documents": Texts("", "the training documents", most_texts=2000, most_words=500),
        "labels": Labels("", "the class of each document"),
        "test": Text("", "the test document", most_words=500),
        "alpha": Number(r"\alpha", "the smoothing constant", default=1, minimum=0),
    },
    conventions={
        "model": Convention(
            {
                "multinomial": "Use the multinomial model.",
                "bernoulli": "Use the Bernoulli model, in which absent words count too.",
            }
        )
    },
    rules=[
        "A score is the prior times the likelihoods. Unknown words are dropped, letter case matters, and a "
        "tie goes to the class that sorts first."
    ],
    answers={"scores": "the class scores", "prediction": "the predicted class"},
    settings=[
        "A naive Bayes classifier learns from the documents below, and is given a test document.",
        "A cinema sorts short film reviews into positive and negative by naive Bayes.",
        "A restaurant uses naive Bayes to tell positive comments from negative ones.",
        "A booking site labels reviews of hotels as positive or negative by naive Bayes.",
    ],
    notes=[
        "The scores do not sum to 1. Divide each by their total to get the probability of its class.",
        "$V$ counts the words of all the classes together, so it is the same in every denominator.",
    ],
    prerequisites=["bayes-rule"],
    related=["bigram-model", "tf-idf", "logistic-regression"],
    solve=solve,
    draw=draw,
    library=library,
    prepare=prepare,
    display=display,
)
