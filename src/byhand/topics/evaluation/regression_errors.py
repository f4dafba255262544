"""MAE, MSE, RMSE and the coefficient of determination."""

from byhand.author import (
    ZERO_DIVISION,
    Answers,
    Draw,
    Exhibit,
    Expr,
    Givens,
    Library,
    Math,
    Topic,
    Variable,
    Vector,
    Work,
    compare,
    fraction,
    mean,
    numbered,
    require_same_length,
    sqrt,
    sub,
)
from byhand.topics.evaluation import _items


def solve(work: Work, y_true: list[Expr], y_pred: list[Expr]) -> Answers:
    n = len(y_true)

    def each(key: str, symbol: str, exprs: list[Expr]) -> list[Expr]:
        return [work.step(f"{key}[{i}]", sub(symbol, i), expr) for i, expr in enumerate(exprs, 1)]

    work.begin("The error of each prediction")
    errors = each("error", "e", [y - guess for y, guess in zip(y_true, y_pred, strict=True)])
    work.table("", ["Item", "True", "Predicted", Math("e")], numbered(y_true, y_pred, errors))

    work.begin("Mean absolute error")
    absolute = _items.long_total(work, "absolute", [abs(e) for e in errors])
    mae = work.step("mae", "MAE", absolute / n, slips={"kept the signs of the errors": mean(errors)})

    work.begin("Mean squared error, and its root")
    sse = work.step("sse", "SSE", _items.long_total(work, "squared", [e**2 for e in errors]))
    slips = {"did not divide by the number of items": sse, "squared the mean absolute error": mae**2}
    mse = work.step("mse", "MSE", sse / n, slips=slips)
    slips = {"took the root before dividing by the number of items": sqrt(sse) / n}
    rmse = work.step("rmse", "RMSE", sqrt(mse), slips=slips)

    work.begin("The spread of the true values")
    centre = work.step("mean", r"\bar{y}", _items.long_total(work, "true", y_true) / n)
    sst = work.step("sst", "SST", _items.long_total(work, "spread", [(y - centre) ** 2 for y in y_true]))

    # As one ratio, it takes the convention for a zero denominator as that is worded.
    explained = 1 - sse / sst if sst.value else (sst - sse) / sst
    slips = {"did not subtract the ratio from 1": sse / sst, "divided the MSE by SST": 1 - mse / sst}
    r2 = work.step("r2", "R^2", explained, title="Coefficient of determination", slips=slips)
    if sst.value and compare(r2, 0) < 0:
        work.note("$R^2$ is negative, so always predicting the mean, {mean}, would do better.", mean=centre)
    return {"mae": mae, "mse": mse, "rmse": rmse, "r2": r2}


def prepare(given: Givens) -> Givens:
    require_same_length(**given)
    return given


def display(given: Givens) -> list[Exhibit]:
    return [_items.exhibit(given, y_true="True", y_pred="Predicted")]


def draw(draw: Draw) -> Givens:
    size, places, highest, worst = draw.level((4, 0, 14, 3), (5, 0, 40, 6), (8, 1, 40, 5))
    for name, other in (("y_true", "y_pred"), ("y_pred", "y_true")):
        if name in draw.fixed:
            return {other: [value + draw.decimal(-worst, worst, places) for value in draw.fixed[name]]}
    y_true = draw.vector(size, worst + 1, highest, places)
    y_true[-1] += fraction(-int(sum(y_true) * 10**places) % size, 10**places)  # so that the mean is round
    y_pred = [value + draw.decimal(-worst, worst, places) for value in y_true]
    spread = sum(abs(size * value - sum(y_true)) for value in y_true)
    draw.require(spread > size * sum(abs(a - b) for a, b in zip(y_true, y_pred, strict=True)))
    return {"y_true": y_true, "y_pred": y_pred}


def library(given: Givens) -> Library:
    return Library(
        "scikit-learn",
        "Each function takes the true values first.",
        """
        from sklearn import metrics
        mae = metrics.mean_absolute_error(y_true, y_pred)
        mse = metrics.mean_squared_error(y_true, y_pred)
        rmse = metrics.root_mean_squared_error(y_true, y_pred)
        r2 = metrics.r2_score(y_true, y_pred)
        """,
        "When the true values are all equal, scikit-learn has its own rule for $R^2$: 1 for perfect "
        "predictions, 0 for others, and undefined for a single item." * (len(set(given["y_true"])) == 1),
    )


TOPIC = Topic(
    id="regression-errors",
    area="evaluation",
    title="Regression errors: MAE, MSE, RMSE and R²",
    task="evaluate numerical predictions",
    explanation="""
        When a model predicts a number, what matters is how far off it is. The **mean absolute error** (MAE)
        is the average size of the errors. The **mean squared error** (MSE) squares them first, so large ones
        count for more, and its **root** (RMSE) brings it back to the units of the data.

        The **coefficient of determination**, $R^2$, compares the model with always predicting the mean. It is
        1 for perfect predictions, 0 for a model no better than the mean, and negative for a worse one.
    """,
    formulas=[
        r"e_i=y_i-\hat{y}_i,\quad MAE=\frac{1}{n}\sum_i\left|e_i\right|",
        r"SSE=\sum_i e_i^2,\quad MSE=\frac{SSE}{n},\quad RMSE=\sqrt{MSE}",
        r"SST=\sum_i(y_i-\bar{y})^2,\quad R^2=1-\frac{SSE}{SST}",
    ],
    symbols={
        r"y_i,\hat{y}_i,e_i": "the true value of item $i$, its predicted value, and the error",
        r"n,\bar{y}": "the number of items, and the mean of the true values",
        "SSE": "the sum of the squared errors",
        "SST": "the same sum for a model that always predicts the mean",
    },
    why="Errors of opposite signs would cancel, so each is made positive first: by its size or its square.",
    inputs={"y_true": Vector("y", "the true values"), "y_pred": Vector(r"\hat{y}", "the predicted values")},
    conventions={"zero_division": ZERO_DIVISION},
    answers={"mae": "MAE", "mse": "MSE", "rmse": "RMSE", "r2": "$R^2$"},
    variables={
        "error": Variable(r"the error $y-\hat{y}$ of each prediction"),
        "absolute_subtotal": Variable("the subtotals of the absolute errors", minimum=0),
        "squared_subtotal": Variable("the subtotals of the squared errors", minimum=0),
        "sse": Variable("the sum of the squared errors", minimum=0),
        "true_subtotal": Variable("the subtotals of the true values"),
        "mean": Variable("the mean of the true values"),
        "spread_subtotal": Variable("the subtotals of the squared deviations from the mean", minimum=0),
        "sst": Variable("the total sum of squares", minimum=0),
        **dict.fromkeys(("mae", "mse", "rmse"), Variable(minimum=0)),
        "r2": Variable(maximum=1),
    },
    settings=[
        "A regression model makes the predictions below.",
        "A weather model predicts the day's highest temperature in several cities, in degrees Celsius.",
        "A delivery app predicts how many minutes each order will take.",
        "A model predicts each household's daily use of electricity, in kilowatt hours.",
    ],
    notes=[
        "RMSE is never below MAE. They are equal only when all the errors have the same size.",
        "Despite its name, $R^2$ is not a square here, and can be negative.",
    ],
    related=["least-squares", "log-loss"],
    solve=solve,
    draw=draw,
    library=library,
    prepare=prepare,
    display=display,
)
