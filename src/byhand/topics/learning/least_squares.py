"""The straight line with the least sum of squared errors."""

from byhand.author import (
    Answers,
    Draw,
    Exhibit,
    Expr,
    Givens,
    InputError,
    Library,
    Math,
    Number,
    Plot,
    Series,
    Topic,
    Variable,
    Vector,
    Work,
    dot,
    mean,
    numbered,
    require_same_length,
    sub,
    total,
)
from byhand.topics.learning._points import plotted

EASY_SPREADS = [(-2, -1, 1, 2), (-3, -1, 1, 3)]  # their squares add up to 10 and to 20


def deviations(work: Work, name: str, symbol: str, values: list[Expr], centre: Expr) -> list[Expr]:
    return [work.step(f"{name}[{i}]", sub(symbol, i), value - centre) for i, value in enumerate(values, 1)]


def solve(work: Work, x: list[Expr], y: list[Expr], predict_at: Expr | None) -> Answers:
    work.begin("Means")
    mean_x, mean_y = work.step("mean_x", r"\bar{x}", mean(x)), work.step("mean_y", r"\bar{y}", mean(y))

    work.begin("Deviations from the means")
    u, v = deviations(work, "dx", "u", x, mean_x), deviations(work, "dy", "v", y, mean_y)
    header = [Math(symbol) for symbol in ("i", "x_i", "y_i", r"u_i=x_i-\bar{x}", r"v_i=y_i-\bar{y}")]
    work.table("", header, numbered(x, y, u, v))

    work.begin("Sums of products and of squares")
    s_xy = work.step("s_xy", "S_{xy}", dot(u, v))
    s_xx = work.step("s_xx", "S_{xx}", total(d**2 for d in u))

    slips = {
        "divided by the squared deviations of y, not of x": s_xy / total(d**2 for d in v),
        "did not subtract the means": dot(x, y) / dot(x, x),
        "turned the slope's fraction upside down": s_xx / s_xy,
    }
    slope = work.step("slope", "b", s_xy / s_xx, title="Slope", slips=defined(slips))
    slips = {
        "added the slope times the mean of x instead of subtracting it": mean_y + slope * mean_x,
        "swapped the two means in the intercept": mean_x - slope * mean_y,
    }
    intercept = work.step("intercept", "a", mean_y - slope * mean_x, title="Intercept", slips=slips)
    work.avoid(not slope.value)
    answers = {"slope": slope, "intercept": intercept}

    if predict_at is not None:
        slips = {"left the intercept out of the prediction": slope * predict_at}
        line = intercept + slope * predict_at
        answers["prediction"] = work.step("prediction", r"\hat{y}", line, title="Prediction", slips=slips)
        if not min(at.value for at in x) <= predict_at.value <= max(at.value for at in x):
            work.note("$x_0$ lies outside the data, so the prediction assumes that the line carries on.")
    work.figure(lambda: fitted_line(x, y, slope, intercept, predict_at))
    return answers


def defined(slips: dict[str, Expr]) -> dict[str, Expr]:
    return {name: wrong for name, wrong in slips.items() if wrong.value is not None}


def fitted_line(x: list[Expr], y: list[Expr], slope: Expr, intercept: Expr, predict_at: Expr | None) -> Plot:
    def on_line(places: list[Expr]) -> tuple[tuple[float, float], ...]:
        return plotted([[at, intercept + slope * at] for at in places])

    asked = [] if predict_at is None else [predict_at]
    first, *_, last = sorted([*x, *asked], key=lambda at: at.value)
    series = (
        Series("Data", plotted([list(point) for point in zip(x, y, strict=True)])),
        Series("Fitted line", on_line([first, last]), "line"),
        *(Series("Prediction", on_line([at]), "crosses") for at in asked),
    )
    course = "rises" if slope.value > 0 else "falls" if slope.value < 0 else "runs level"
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


def draw(draw: Draw) -> Givens:
    size = draw.length("x", "y", otherwise=draw.level(4, 5, 8))
    if draw.fixed:  # the stories need numbers like those drawn here
        draw.setting = 0
    if draw.difficulty == "easy" and size == 4:
        middle = draw.integer(4, 7)
        x = [middle + offset for offset in draw.choice(EASY_SPREADS)]
    else:
        x = sorted(draw.sample(range(1, 2 * size + 3), size))
        draw.require(draw.difficulty == "hard" or size != 5 or sum(x) % size == 0)
    x = draw.fixed.get("x", x)
    steepness = draw.integer(1, draw.level(2, 3, 3))
    rising = draw.choice([True, False]) if draw.setting == 0 else draw.setting != 2
    base, noise = draw.integer(3, 9), draw.level((-2, 2, 0), (-2, 2, 0), (-2.5, 2.5, 1))
    y = [base + steepness * (at if rising else max(x) - at) + draw.decimal(*noise) for at in x]
    draw.require(draw.difficulty == "hard" or draw.fixed or sum(y) % size == 0)
    unseen = [at for at in range(int(min(x)), int(min(x)) + 2 * size) if at not in x and at < max(x)]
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


TOPIC = Topic(
    id="least-squares",
    area="learning",
    title="The least-squares line",
    task="fit a straight line",
    explanation="""
        **Linear regression** predicts $y$ from $x$ with a straight line. A point's **residual** is its height
        above or below the line, and the **least-squares** line makes the sum of the squared residuals as
        small as it can be.

        That line always passes through the point of the two means. Its **slope** compares how $x$ and $y$
        vary together with how $x$ varies alone, and its **intercept** is its height where $x$ is 0.
    """,
    formulas=[
        r"u_i=x_i-\bar{x},\quad v_i=y_i-\bar{y},\quad S_{xy}=\sum_i u_i v_i,\quad S_{xx}=\sum_i u_i^2",
        r"b=\frac{S_{xy}}{S_{xx}},\quad a=\bar{y}-b\,\bar{x},\quad \hat{y}=a+b\,x_0",
    ],
    symbols={
        r"\bar{x},\bar{y}": "the means of $x$ and of $y$",
        "u_i,v_i": "how far point $i$ lies from each mean",
        "b,a": "the slope and the intercept",
        r"\hat{y}": "the prediction at $x_0$",
    },
    why="The sum of squared residuals is least where its derivatives by $a$ and by $b$ are both 0. "
    "Solving those two equations gives these formulas.",
    inputs={
        "x": Vector("x", "the values of $x$"),
        "y": Vector("y", "the values of $y$"),
        "predict_at": Number("x_0", "predict at; the $x$ whose $y$ is wanted", optional=True),
    },
    answers={"slope": "the slope", "intercept": "the intercept", "prediction": "the prediction at $x_0$"},
    variables={
        "mean_x": Variable("the mean of $x$"),
        "mean_y": Variable("the mean of $y$"),
        "dx": Variable("the deviations of $x$ from its mean"),
        "dy": Variable("the deviations of $y$ from its mean"),
        "s_xy": Variable("the sum of the products of the deviations, $S_{xy}$"),
        "s_xx": Variable("the sum of the squared deviations of $x$, $S_{xx}$", minimum=0),
    },
    settings=[
        "A straight line is to be fitted by least squares, to predict $y$ from $x$.",
        "A least-squares line is to predict a plant's height $y$, in cm, from its age $x$ in weeks.",
        "A least-squares line is to predict a van's value $y$, in thousands, from its age $x$ in years.",
        "A least-squares line is to predict a delivery's time $y$, in minutes, from its distance $x$ in km.",
    ],
    notes=[
        "Check your work as you go: the deviations from a mean always add up to 0.",
        "Predicting $x$ from $y$ gives another line, unless the fit is perfect.",
    ],
    prerequisites=["regression-errors"],
    related=["logistic-regression"],
    solve=solve,
    draw=draw,
    library=library,
    prepare=prepare,
    display=display,
)
