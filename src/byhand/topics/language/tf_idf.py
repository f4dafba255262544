"""TF-IDF weights, and the cosine of each document with a query."""

from collections import Counter
from math import log, log10, sqrt

from byhand.author import (
    ZERO_DIVISION,
    Board,
    Exhibit,
    Expr,
    Givens,
    Library,
    Math,
    Only,
    Run,
    Slips,
    Text,
    Texts,
    Variable,
    options,
    topic_from,
)
from byhand.topics.language._documents import case_matters, draw_collection, quoted, unknown_words

MOST_COLUMNS = 7  # with more texts, a table of terms by texts is wide and nearly all zeros


def length(vector):
    return sqrt(sum(x**2 for x in vector.values()))


def dot(a, b):
    return sum([a[t] * b[t] for t in a if t in b] or [0.0])


def tf_idf(documents, query, scheme):
    texts = {d: Counter(text.split()) for d, text in enumerate(documents, 1)}
    holders = Counter(t for counts in texts.values() for t in counts)
    collection = len(documents)
    df = {t: holders[t] for t in sorted(holders)}
    if scheme == "sklearn":
        idf = {t: log((1 + collection) / (1 + df[t])) + 1 for t in df}
    else:
        idf = {t: log10(collection / df[t]) for t in df}
    numbers = list(texts)
    if query is not None:
        texts["q"] = Counter(t for t in query.split() if t in idf)
    tf = {d: dict(sorted(counts.items())) for d, counts in texts.items()}
    if scheme == "log10":
        weights = {d: {t: (1 + log10(n)) * idf[t] if n > 1 else idf[t] for t, n in tf[d].items()} for d in tf}
    elif scheme == "raw":
        weights = {d: {t: n * idf[t] for t, n in tf[d].items()} for d in tf}
    else:
        unscaled = {d: {t: n * idf[t] for t, n in tf[d].items()} for d in tf}
        length_u = {d: length(unscaled[d]) for d in tf}
        weights = {d: {t: u / length_u[d] for t, u in unscaled[d].items()} for d in tf}
    if query is None:
        return {"idf": idf, "weights": [weights[d] for d in numbers]}
    if scheme == "sklearn" and weights["q"]:
        similarities = [dot(weights["q"], weights[d]) for d in numbers]
    else:
        length_w = {d: length(weights[d]) for d in tf}
        similarities = [dot(weights["q"], weights[d]) / (length_w["q"] * length_w[d]) for d in numbers]
    return {"idf": idf, "weights": [weights[d] for d in numbers], "similarities": similarities}


SLIPS: Slips = {
    "occurrences": "holders = Counter(t for counts in texts.values() for t in counts.elements())",
    "no-idf": {"idf[t]": "1.0"},
    "raw-count": {"1 + log10(n)": "n"},
    "counted-once": {"n * idf[t]": "idf[t]"},
    "no-lengths": {
        "u / length_u[d]": "u",
        "dot(weights['q'], weights[d]) / (length_w['q'] * length_w[d])": "dot(weights['q'], weights[d])",
    },
}


def show(board: Board, caption: str, vectors: dict[int | str, dict[str, Expr]]) -> None:
    """A number for each term in each text. The documents go by their numbers, and the query is q."""
    if len(vectors) <= MOST_COLUMNS:
        terms = sorted({term for vector in vectors.values() for term in vector})
        rows = [[term, *(vector.get(term, 0) for vector in vectors.values())] for term in terms]
        board.table(caption, ["Term", *("Query" if d == "q" else f"Doc {d}" for d in vectors)], rows)
    else:
        rows = [[d, *item] for d, vector in vectors.items() for item in vector.items()]
        board.table(caption, ["Text", "Term", "Value"], rows)


def layout(board: Board, run: Run) -> None:
    is_scaled = run.scheme == "sklearn"
    board.stage("idf")
    board.table(
        "",
        ["Term", Math(r"\mathrm{df}"), Math(r"\mathrm{idf}")],
        [[t, df, run.idf[t]] for t, df in run.df.items()],
    )
    board.stage("weigh")
    if unknown := unknown_words(run.query or "", run.idf):
        board.say("dropped", words=quoted(unknown))
    show(board, "tf", run.tf)
    if run.scheme == "log10":
        board.say("once")
    plain = run.unscaled if is_scaled else run.weights
    board.spotlight([plain[d][t] for d, counts in run.tf.items() for t, n in counts.items() if n > 1][:3])
    show(board, "weights", plain)
    if is_scaled:
        board.stage("scale")
        show(board, "scaled", run.weights)
    elif everywhere := [t for t, idf in run.idf.items() if not idf]:
        board.note("everywhere", terms=quoted(everywhere))
    if run.query:
        if not (is_scaled and run.weights["q"]):
            board.stage("lengths", run.length_w)
        board.stage("cosines")
        board.say("shared")
        board.steps(run.similarities)


def display(given: Givens) -> list[Exhibit]:
    return [Exhibit(["documents"], "", ["Document", "Text"], list(enumerate(given["documents"], 1)))]


def library(given: Givens) -> Library:
    scheme = given["scheme"]
    if scheme == "sklearn":
        code = (
            "from sklearn.feature_extraction.text import TfidfVectorizer\n"
            "counter = TfidfVectorizer(analyzer=str.split)\n"
            "counts = counter.fit_transform(documents).toarray()\n"
            "rarity = counter.idf_\n\n"
            "def weigh(texts):\n    return counter.transform(texts).toarray()\n\n"
        )
    else:
        tf = "np.where(tf > 0, 1 + np.log10(tf.clip(1)), 0)" if scheme == "log10" else "tf"
        code = (
            "import numpy as np\n"
            "from sklearn.feature_extraction.text import CountVectorizer\n"
            "counter = CountVectorizer(analyzer=str.split)\n"
            "counts = counter.fit_transform(documents).toarray()\n"
            "rarity = np.log10(len(documents) / (counts > 0).sum(axis=0))\n\n"
            f"def weigh(texts):\n    tf = counter.transform(texts).toarray()\n    return {tf} * rarity\n\n"
        )
    code += (
        "terms, vectors = counter.get_feature_names_out(), weigh(documents)\n"
        "idf = dict(zip(terms, rarity))\n"
        "weights = [dict(zip(terms[has], row[has])) for row, has in zip(vectors, counts > 0)]\n"
    )
    if given["query"]:
        code += "from sklearn.metrics.pairwise import cosine_similarity\n"
        code += "similarities = cosine_similarity(weigh([query]), vectors)[0]\n"
    return Library(
        "scikit-learn",
        r"`TfidfVectorizer` has an idf of its own, $\ln\frac{1+N}{1+\mathrm{df}}+1$, and scales each vector "
        r"to length 1. For $N=3$ and $\mathrm{df}=2$ it gives 1.2877, where the textbook's $\log_{10}(3/2)$ "
        "is 0.1761. It is used for `scheme=sklearn`; the other schemes are built on the plain counts of "
        "`CountVectorizer`.",
        code,
        "scikit-learn takes the cosine with a zero vector to be 0." * (given["zero_division"] != 0),
    )


_IDF = r"\mathrm{idf}_t=\log_{10}\frac{N}{\mathrm{df}_t},\quad "

TOPIC = topic_from(
    tf_idf,
    area="language",
    inputs={
        "documents": Texts("", "the documents", most_texts=1000, most_words=500),
        "query": Text("", "the query", optional=True),
    },
    conventions={"scheme": options("log10", "raw", "sklearn"), "zero_division": ZERO_DIVISION},
    variables={
        "collection": Variable("the number of documents", 1, symbol="N"),
        "df": Variable("the document frequency of each term", 1, symbol=r"\mathrm{df}"),
        "idf": Variable(minimum=0, symbol=r"\mathrm{idf}"),
        "tf": Variable("the count of each term in each text", 1, symbol=r"\mathrm{tf}"),
        "unscaled": Variable("the weights before scaling", 0, symbol="u"),
        "length_u": Variable("the length of each vector before scaling", 0, symbol=r"\lVert u_{#1}\rVert"),
        "weights": Variable("the weight of each term in each text", 0, symbol="w"),
        "length_w": Variable("the length of each vector of weights", 0, symbol=r"\lVert w_{#1}\rVert"),
        "similarities": Variable(minimum=0, maximum=1, symbol=r"\mathrm{sim}"),
    },
    answers={
        "idf": "the IDF of each term",
        "weights": "the weights in each document",
        "similarities": "the cosine similarities to the query",
    },
    ask=["length_u[q]", "length_w[q]", "length_w[1]", "length_w[2]", "similarities[1]", "similarities[2]"],
    formulas=[
        Only("scheme", "log10", _IDF + r"w_{d,t}=(1+\log_{10}\mathrm{tf}_{d,t})\cdot\mathrm{idf}_t"),
        Only("scheme", "raw", _IDF + r"w_{d,t}=\mathrm{tf}_{d,t}\cdot\mathrm{idf}_t"),
        Only(
            "scheme",
            "sklearn",
            r"\mathrm{idf}_t=\ln\frac{1+N}{1+\mathrm{df}_t}+1,\quad "
            r"u_{d,t}=\mathrm{tf}_{d,t}\cdot\mathrm{idf}_t,\quad w_{d,t}=\frac{u_{d,t}}{\lVert u_d\rVert}",
        ),
        r"\mathrm{sim}_d=\frac{w_q\cdot w_d}{\lVert w_q\rVert\,\lVert w_d\rVert}",
    ],
    slips=SLIPS,
    suits=lambda run: (
        not run.query or (all(0 < sim < 1 for sim in run.similarities[:2]) and all(run.idf.values()))
    ),
    state_if={
        "names": lambda run: run.query,
        "query": lambda run: run.query,
        "unknown": lambda run: unknown_words(run.query or "", run.idf),
        "case": lambda run: case_matters([*run.documents, run.query or ""]),
    },
    layout=layout,
    draw=draw_collection,
    library=library,
    display=display,
    prerequisites=["cosine-similarity"],
    related=["ppmi", "naive-bayes", "ranking"],
)
