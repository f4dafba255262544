"""Naive Bayes for texts, by counts of words or by their presence."""

from collections import Counter

from byhand.author import (
    Answers,
    Convention,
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
    Variable,
    Work,
    excerpt,
    lift,
    literal,
    ln,
    maximum,
    probability,
    product,
    require_same_length,
    sub,
    total,
)
from byhand.topics.language import _documents
from byhand.topics.language._ngrams import UNDERFLOW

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
    bernoulli = model == "bernoulli"
    if bernoulli and len(vocabulary) > MOST_FACTORS:
        raise InputError(
            f"The documents have {len(vocabulary):,} different words, and the limit for the Bernoulli model "
            f"is {MOST_FACTORS:,}. Use fewer documents, or model=multinomial."
        )

    work.begin("The training data")
    work.say("There are {n} documents, with {v} different words.", n=len(documents), v=len(vocabulary))
    outcomes = lift(2) if bernoulli else work.count("vocabulary", "V", len(vocabulary))
    known = _documents.known_words(work, test, vocabulary)
    scores, chains = {}, {}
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
            chain = [(p[word] if word in known else 1 - p[word], 1) for word in vocabulary]
            slips = {"left out the words that are absent": product([prior, *(p[word] for word in known)])}
        else:
            chain, slips = [(p[word], times) for word, times in known.items()], {}
        factors = [factor**times if times > 1 else factor for factor, times in chain]
        chains[label] = [(prior, 1), *chain]
        slips["left out the prior"] = product(factors)
        scores[label] = work.step(f"scores[{label}]", sub("s", name), product([prior, *factors]), slips=slips)

    work.begin("Choose the class with the highest score")
    candidates = scores
    if not any(all(factor.value for factor, _ in chain) for chain in chains.values()):
        work.note(r"Every score is 0, so the prediction means nothing. Smooth with $\alpha>0$.")
    elif all(score.value < UNDERFLOW for score in scores.values()):
        candidates = log_scores(work, chains)
    return {"scores": scores, "prediction": work.choose("prediction", r"\hat{c}", maximum, candidates)}


def log_scores(work: Work, chains: dict[Class, list[tuple[Expr, int]]]) -> dict[Class, Expr]:
    """The logarithm of each score above 0, from its factors and how often each occurs."""
    work.say("These scores are too small for a calculator, so compare the sums of their factors' logarithms.")
    logs = {}
    for label, chain in chains.items():
        if all(factor.value for factor, _ in chain):
            terms = (times * ln(factor) if times > 1 else ln(factor) for factor, times in chain)
            logs[label] = work.step(f"log_score[{label}]", rf"\ln {sub('s', str(label))}", total(terms))
    return logs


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
        r"A score is the prior times the likelihoods, whose counts are smoothed by adding $\alpha$. Unknown "
        "words are dropped, letter case matters, and a tie goes to the class that sorts first."
    ],
    answers={"scores": "the class scores", "prediction": "the predicted class"},
    variables={
        "vocabulary": Variable("the size of the vocabulary", minimum=1),
        "prior": probability("the prior of each class"),
        "size": Variable(
            "the size of each class, in the words or documents that the model counts", minimum=1
        ),
        "count": Variable("the count of each word in each class", minimum=0),
        "likelihood": probability("the likelihood of each word in each class"),
        "scores": probability(),
        "log_score": Variable("the natural logarithm of each class's score", maximum=0),
    },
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
    prerequisites=["bayes-rule", "bigram-model"],
    related=["tf-idf", "logistic-regression"],
    solve=solve,
    draw=_documents.draw_reviews,
    library=library,
    prepare=prepare,
    display=display,
)
