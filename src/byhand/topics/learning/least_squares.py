"""The straight line with the least sum of squared errors."""

from functools import cache
from itertools import combinations
from statistics import mean

from byhand.author import (
    Board,
    Draw,
    Exhibit,
    Expr,
    Givens,
    InputError,
    Library,
    Math,
    Number,
    Plot,
    Run,
    Series,
    Slips,
    Variable,
    Vector,
    numbered,
    require_same_length,
    topic_from,
)
from byhand.topics.learning._points import plotted


def least_squares(x, y, predict_at):
    mean_x, mean_y = mean(x), mean(y)
    dx = [a - mean_x for a in x]
    dy = [b - mean_y for b in y]
    s_xy = sum(u * v for u, v in zip(dx, dy))
    s_xx = sum(u**2 for u in dx)
    slope = s_xy / s_xx
    intercept = mean_y - slope * mean_x
    if predict_at is None:
        return slope, intercept
    prediction = intercept + slope * predict_at
    return slope, intercept, prediction


SLIPS: Slips = {
    "squares-of-y": "s_xx = sum(v**2 for v in dy)",
    "no-means": "s_xy = sum(a * b for a, b in zip(x, y))\ns_xx = sum(a**2 for a in x)",
    "upside-down": "slope = s_xx / s_xy",
    "added": "intercept = mean_y + slope * mean_x",
    "swapped-means": "intercept = mean_x - slope * mean_y",
    "no-intercept": "prediction = slope * predict_at",
}


def layout(board: Board, run: Run) -> None:
    board.stage("means", run.mean_y)
    board.stage("deviations")
    header = [Math(symbol) for symbol in ("i", "x_i", "y_i", r"u_i=x_i-\bar{x}", r"v_i=y_i-\bar{y}")]
    board.table("", header, numbered(run.x, run.y, run.dx, run.dy))
    board.stage("sums", run.s_xx)
    board.stage("line", run.intercept)
    if run.predict_at is not None:
        board.stage("prediction", run.prediction)
        if not min(run.x) <= run.predict_at <= max(run.x):
            board.note("outside")
    board.figure(lambda: fitted_line(run.x, run.y, run.slope, run.intercept, run.predict_at))


def fitted_line(x: list[Expr], y: list[Expr], slope: Expr, intercept: Expr, predict_at: Expr | None) -> Plot:
    def on_line(places: list[Expr]) -> tuple[tuple[float, float], ...]:
        return plotted([[at, intercept + slope * at] for at in places])

    asked = [] if predict_at is None else [predict_at]
    first, *_, last = sorted([*x, *asked])
    series = (
        Series("Data", plotted([list(point) for point in zip(x, y)])),
        Series("Fitted line", on_line([first, last]), "line"),
        *(Series("Prediction", on_line([at]), "crosses") for at in asked),
    )
    course = "rises" if slope > 0 else "falls" if slope < 0 else "runs level"
    alt = f"{len(x)} points, and a straight line that {course} through them from left to right."
    return Plot("The data and the least-squares line.", alt, "x", "y", series)


def prepare(given: Givens) -> Givens:
    require_same_length(x=given["x"], y=given["y"])
    if len(set(given["x"])) == 1:
        raise InputError("A line needs at least two different values of x. With only one, it has no slope.")
    return given


def display(given: Givens) -> list[Exhibit]:
    rows = numbered(given["x"], given["y"])
    return [Exhibit(["x", "y"], "", [Math("i"), Math("x_i"), Math("y_i")], rows)]


@cache
def spreads(size: int) -> list[tuple[int, ...]]:
    """Whole deviations from a mean. Dividing by the sum of their squares leaves a short decimal."""
    return [u for u in combinations(range(-8, 9), size) if not sum(u) and 2000 % sum(a * a for a in u) == 0]


def draw(draw: Draw) -> Givens:
    size = draw.length("x", "y", otherwise=draw.level(4, 5, 8))
    if draw.fixed:  # the other stories need numbers like those drawn here
        draw.story = "plain"
    if draw.fixed.keys() & {"x", "y"}:
        x = draw.fixed.get("x") or sorted(draw.sample(range(1, 2 * size + 3), size))
    else:
        spread, first = draw.choice(spreads(size)), draw.integer(1, 4)
        x = [first + u - spread[0] for u in spread]
    steepness, base = draw.integer(1, draw.level(2, 3, 3)), draw.integer(7, 15)
    rising = draw.choice([True, False]) if draw.story == "plain" else draw.story != "van"
    noise = draw.vector(size, -2, 2, draw.level(0, 0, 1))
    y = [base + steepness * (at if rising else max(x) - at) + error for at, error in zip(x, noise)]
    if draw.difficulty != "hard":  # so that the mean is whole
        for i in draw.sample(range(size), int(sum(y) % size)):
            y[i] -= 1
    unseen = [at for at in range(int(min(x)) + 1, int(min(x)) + 20) if at not in x and at < max(x)]
    return {"x": x, "y": y, "predict_at": draw.choice(unseen or [int(max(x)) + 1])}


def library(given: Givens) -> Library:
    return Library(
        "SciPy",
        "`linregress` fits the line. Its result also holds the correlation and the standard errors.",
        "from scipy.stats import linregress\n"
        "fit = linregress(list(map(float, x)), list(map(float, y)))\n"
        "slope, intercept = fit.slope, fit.intercept\n"
        + "prediction = intercept + slope * predict_at"
        * (given["predict_at"] is not None),
    )


TOPIC = topic_from(
    least_squares,
    area="learning",
    inputs={
        "x": Vector("x", "the values of $x$"),
        "y": Vector("y", "the values of $y$"),
        "predict_at": Number("x_0", "the new input; the $x$ whose $y$ is wanted", optional=True),
    },
    variables={
        "mean_x": Variable("the mean of $x$", symbol=r"\bar{x}"),
        "mean_y": Variable("the mean of $y$", symbol=r"\bar{y}"),
        "dx": Variable("the deviations of $x$ from its mean", symbol="u"),
        "dy": Variable("the deviations of $y$ from its mean", symbol="v"),
        "s_xy": Variable("the sum $S_{xy}$ of the products of the deviations", symbol="S_{xy}"),
        "s_xx": Variable("the sum $S_{xx}$ of the squared deviations of $x$", minimum=0, symbol="S_{xx}"),
        "slope": Variable(symbol="b"),
        "intercept": Variable(symbol="a"),
        "prediction": Variable(symbol=r"\hat{y}"),
    },
    answers={"slope": "the slope", "intercept": "the intercept", "prediction": "the prediction at $x_0$"},
    ask=["s_xy", "s_xx", "slope", "intercept", "prediction"],
    formulas=[
        r"u_i=x_i-\bar{x},\quad v_i=y_i-\bar{y},\quad S_{xy}=\sum_i u_i v_i,\quad S_{xx}=\sum_i u_i^2",
        r"b=\frac{S_{xy}}{S_{xx}},\quad a=\bar{y}-b\,\bar{x},\quad \hat{y}=a+b\,x_0",
    ],
    slips=SLIPS,
    suits=lambda run: run.slope and run.predict_at != run.mean_x,
    layout=layout,
    draw=draw,
    library=library,
    prepare=prepare,
    display=display,
    prerequisites=["regression-errors"],
    related=["logistic-regression"],
)
