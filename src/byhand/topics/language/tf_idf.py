"""TF-IDF weights, and the cosine of each document with a query."""

from collections import Counter

from byhand.author import (
    ZERO_DIVISION,
    Answers,
    Convention,
    Exhibit,
    Expr,
    Givens,
    Library,
    Math,
    Only,
    Text,
    Texts,
    Topic,
    Variable,
    Work,
    dot,
    lift,
    ln,
    log10,
    sqrt,
    sub,
    total,
)
from byhand.topics.language import _documents
from byhand.topics.language._ngrams import quoted

Weights = dict[str, Expr]

_MOST_COLUMNS = 7  # with more texts, a table of terms by texts is wide and nearly all zeros
_UNSCALED = "did not divide by the lengths of the vectors"


def inverse_frequencies(work: Work, documents: list[Counter[str]], scheme: str) -> Weights:
    work.begin("The inverse document frequency of each term")
    n = work.count("collection", "N", len(documents))
    holders = Counter(term for counts in documents for term in counts)
    occurrences = Counter(term for counts in documents for term in counts.elements())
    idf, rows = {}, []
    for term in sorted(holders):
        slips = {"counted occurrences, not documents, for df": occurrences[term]}
        df = work.count(f"df[{term}]", sub(r"\mathrm{df}", term), holders[term], slips=slips)
        rarity = ln((1 + n) / (1 + df)) + 1 if scheme == "sklearn" else log10(n / df)
        idf[term] = work.step(f"idf[{term}]", sub(r"\mathrm{idf}", term), rarity)
        rows.append([term, df, idf[term]])
    work.table("", ["Term", Math(r"\mathrm{df}"), Math(r"\mathrm{idf}")], rows)
    if scheme != "sklearn" and (everywhere := [term for term in idf if holders[term] == len(documents)]):
        work.note(
            "A term that every document has gets an idf of 0, and so no weight: {terms}.",
            terms=quoted(everywhere),
        )
    return idf


def term_frequencies(work: Work, text: int | str, counts: Counter[str]) -> Weights:
    return {
        term: work.count(f"tf[{text},{term}]", sub(r"\mathrm{tf}", text, term), counts[term])
        for term in sorted(counts)
    }


def weigh(work: Work, text: int | str, counts: Weights, idf: Weights, scheme: str) -> Weights:
    """The weights of the terms in one text, before any scaling."""
    family, symbol = ("unscaled", "u") if scheme == "sklearn" else ("weights", "w")
    weights: Weights = {}
    for term, count in counts.items():
        tf = 1 + log10(count) if scheme == "log10" else count
        slips = {"left out the idf": tf}
        if scheme == "log10":
            slips["used the raw count in place of 1 + log tf"] = count * idf[term]
        else:
            slips["counted a repeated term only once"] = idf[term]
        key, instructive = f"{family}[{text},{term}]", count.value > 1 and len(counts) < 8
        weights[term] = work.step(
            key, sub(symbol, text, term), tf * idf[term], slips=slips, spotlight=instructive
        )
    return weights


def length(work: Work, text: int | str, symbol: str, weights: Weights) -> Expr:
    squares = total(weight**2 for weight in weights.values())
    return work.step(f"length_{symbol}[{text}]", rf"\lVert {sub(symbol, text)}\rVert", sqrt(squares))


def scale(work: Work, text: int | str, weights: Weights) -> Weights:
    size = length(work, text, "u", weights)
    return {
        term: work.step(
            f"weights[{text},{term}]", sub("w", text, term), weight / size, slips={_UNSCALED: weight}
        )
        for term, weight in weights.items()
    }


def show(work: Work, heading: str, vectors: dict[int | str, Weights]) -> None:
    """A number for each term in each text. The documents go by their numbers, and the query is q."""
    if len(vectors) <= _MOST_COLUMNS:
        terms = sorted({term for vector in vectors.values() for term in vector})
        rows = [[term, *(vector.get(term, 0) for vector in vectors.values())] for term in terms]
        names = ["Query" if text == "q" else f"Doc {text}" for text in vectors]
        work.table(heading, ["Term", *names], rows)
    else:
        rows = [[text, *item] for text, vector in vectors.items() for item in vector.items()]
        work.table("", ["Text", "Term", heading], rows)


def solve(work: Work, documents: list[str], query: str | None, scheme: str) -> Answers:
    texts: dict[int | str, Counter[str]] = {d: Counter(text.split()) for d, text in enumerate(documents, 1)}
    idf = inverse_frequencies(work, list(texts.values()), scheme)

    work.begin("The weight of each term in each text")
    if query:
        texts["q"] = _documents.known_words(work, query, idf)
    frequencies = {text: term_frequencies(work, text, counts) for text, counts in texts.items()}
    show(work, "Term frequency", frequencies)
    vectors = {text: weigh(work, text, counts, idf, scheme) for text, counts in frequencies.items()}
    show(work, "Weight", vectors)
    if scheme == "sklearn":
        work.begin("Scale each vector to length 1")
        vectors = {text: scale(work, text, weights) for text, weights in vectors.items()}
        show(work, "Scaled weight", vectors)
    answers: Answers = {"idf": idf, "weights": [vectors[d] for d in range(1, len(documents) + 1)]}
    return answers | {"similarities": similarities(work, vectors, scheme)} if query else answers


def similarities(work: Work, vectors: dict[int | str, Weights], scheme: str) -> list[Expr]:
    query, lengths = vectors["q"], {}
    if scheme != "sklearn" or not query:
        work.begin("The length of each vector")
        lengths = {text: length(work, text, "w", weights) for text, weights in vectors.items()}
    work.begin("The cosine of each document with the query")
    work.say("Only the terms that a document shares with the query add to the dot product.")
    cosines = []
    for d, weights in list(vectors.items())[:-1]:
        shared = [term for term in query if term in weights]
        overlap = (
            dot((query[term] for term in shared), (weights[term] for term in shared)) if shared else lift(0.0)
        )
        cosine = overlap / (lengths["q"] * lengths[d]) if lengths else overlap
        slips = {_UNSCALED: overlap} if lengths else None
        cosines.append(work.step(f"similarities[{d}]", sub(r"\mathrm{sim}", d), cosine, slips=slips))
    return cosines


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

TOPIC = Topic(
    id="tf-idf",
    area="language",
    title="TF-IDF",
    task="weigh the terms of some documents",
    explanation="""
        A term says much about a document if it is frequent there but rare elsewhere. **TF-IDF** multiplies
        the two: the **term frequency** in the document, often dampened by a logarithm, and the **inverse
        document frequency**, which is larger the fewer documents have the term.

        Each document becomes a vector with one weight for each term. A query is weighted in the same way,
        and the documents are ranked by the **cosine** of their angle with it, so that length alone gains
        nothing.
    """,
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
    symbols={
        r"N,\mathrm{df}_t": "the number of documents, and of those that have the term $t$",
        r"\mathrm{tf}_{d,t}": "how often document $d$ has the term $t$",
        "w_{d,t}": "the weight of $t$ in document $d$, which is 0 if $t$ is absent",
        "w_d,w_q": "the vectors of the weights of document $d$, and of the query",
        "u_{d,t}": "the weight before scaling, in scikit-learn's scheme",
        r"\mathrm{sim}_d": "the cosine similarity of document $d$ with the query",
    },
    why="A term weighs more the more often a text has it (tf) and the fewer documents do (df). An absent "
    "term weighs 0.",
    inputs={
        "documents": Texts("", "the documents", most_texts=1000, most_words=500),
        "query": Text("", "the query", optional=True),
    },
    conventions={
        "scheme": Convention(
            {
                "log10": r"A weight is $(1+\log_{10}\mathrm{tf})\log_{10}(N/\mathrm{df})$.",
                "raw": r"A weight is $\mathrm{tf}\cdot\log_{10}(N/\mathrm{df})$.",
                "sklearn": "As in scikit-learn, a weight is "
                r"$\mathrm{tf}\cdot(\ln\frac{1+N}{1+\mathrm{df}}+1)$, "
                "and each vector is then scaled to length 1.",
            }
        ),
        "zero_division": ZERO_DIVISION,
    },
    rules=[
        "Every word is a term, and letter case matters. A query is weighted like a document, without its "
        "unknown terms."
    ],
    answers={
        "idf": "the IDF of each term",
        "weights": "the weights in each document",
        "similarities": "the cosine similarities to the query",
    },
    variables={
        "collection": Variable("the number of documents", minimum=1),
        "df": Variable("the document frequency of each term", minimum=1),
        "idf": Variable(minimum=0),
        "tf": Variable("the count of each term in each text", minimum=1),
        "unscaled": Variable("the weights before scaling", minimum=0),
        "length_u": Variable("the length of each vector before scaling", minimum=0),
        "weights": Variable("the weight of each term in each text", minimum=0),
        "length_w": Variable("the length of each vector of weights", minimum=0),
        "similarities": Variable(minimum=0, maximum=1),
    },
    ask=["similarities"],
    settings=[
        "These documents are to be represented by TF-IDF weights.",
        "A recipe site matches a query with the titles of its recipes by TF-IDF.",
        "A clothes shop ranks its listings for a customer's query by TF-IDF.",
        "A travel site ranks the headlines of its guides for a query by TF-IDF.",
    ],
    notes=[
        "Books and libraries differ in the logarithm, the smoothing and the scaling, so always check the "
        "scheme.",
        "The query is not one of the documents: it changes neither $N$ nor any df.",
    ],
    prerequisites=["cosine-similarity"],
    related=["ppmi", "naive-bayes", "ranking"],
    solve=solve,
    draw=_documents.draw_collection,
    library=library,
    display=display,
)
