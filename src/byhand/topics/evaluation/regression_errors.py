"""MAE, MSE, RMSE and the coefficient of determination."""

from math import sqrt

from byhand.author import (
    ZERO_DIVISION,
    Board,
    Draw,
    Exhibit,
    Givens,
    Library,
    Math,
    Run,
    Slips,
    Special,
    Variable,
    Vector,
    fraction,
    numbered,
    require_same_length,
    topic_from,
)
from byhand.topics.evaluation import _items


def regression_errors(y_true, y_pred):
    n = len(y_true)
    error = [y - guess for y, guess in zip(y_true, y_pred)]
    mae = sum(abs(e) for e in error) / n
    sse = sum(e**2 for e in error)
    mse = sse / n
    rmse = sqrt(mse)
    mean = sum(y_true) / n
    sst = sum((y - mean) ** 2 for y in y_true)
    r2 = 1 - sse / sst
    return mae, mse, rmse, r2


SLIPS: Slips = {
    "kept-signs": {"abs(e)": "e"},
    "no-mean": "mse = sse",
    "squared-mae": "mse = mae**2",
    "early-root": "rmse = sqrt(sse) / n",
    "ratio": "r2 = sse / sst",
    "mse-over-sst": "r2 = 1 - mse / sst",
}


def layout(board: Board, run: Run) -> None:
    board.stage("errors")
    board.table("", ["Item", "True", "Predicted", Math("e")], numbered(run.y_true, run.y_pred, run.error))
    board.stage("mae")
    _items.write_sum(board, run.mae)
    board.stage("mse")
    _items.write_sum(board, run.sse)
    board.steps(run.rmse)
    board.stage("spread")
    _items.write_sum(board, run.mean)
    _items.write_sum(board, run.sst)
    board.stage("r2", run.r2)
    if run.sst and run.r2 < 0:
        board.note("negative", mean=run.mean)


def prepare(given: Givens) -> Givens:
    require_same_length(**given)
    return given


def display(given: Givens) -> list[Exhibit]:
    return [_items.exhibit(given, y_true="True", y_pred="Predicted")]


def draw(draw: Draw) -> Givens:
    size, places, highest, worst = draw.level((5, 0, 36, 9), (5, 1, 36, 6), (8, 1, 36, 6))
    for name, other in (("y_true", "y_pred"), ("y_pred", "y_true")):
        if name in draw.fixed:
            return {other: [value + draw.decimal(-worst, worst, places) for value in draw.fixed[name]]}
    y_true = draw.vector(size, worst + 5, highest, places)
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


TOPIC = topic_from(
    regression_errors,
    area="evaluation",
    shared=["_items.md"],
    inputs={"y_true": Vector("y", "the true values"), "y_pred": Vector(r"\hat{y}", "the predicted values")},
    conventions={"zero_division": ZERO_DIVISION},
    variables={
        "error": Variable(r"the error $y-\hat{y}$ of each prediction", symbol="e"),
        "mae": Variable(minimum=0, symbol="MAE", small=True),
        "sse": Variable("the sum of the squared errors", 0, symbol="SSE"),
        "mse": Variable(minimum=0, symbol="MSE", small=True),
        "rmse": Variable(minimum=0, symbol="RMSE", small=True),
        "mean": Variable("the mean of the true values", symbol=r"\bar{y}"),
        "sst": Variable("the total sum of squares", 0, symbol="SST"),
        "r2": Variable(maximum=1, symbol="R^2"),
    }
    | _items.SUBTOTALS,
    answers={"mae": "MAE", "mse": "MSE", "rmse": "RMSE", "r2": "$R^2$"},
    ask=["mae", "mse", "rmse", "sst", "r2"],
    formulas=[
        r"e_i=y_i-\hat{y}_i,\quad MAE=\operatorname{mean}_i\left|e_i\right|",
        r"SSE=\sum_i e_i^2,\quad MSE=\frac{SSE}{n},\quad RMSE=\sqrt{MSE}",
        r"SST=\sum_i(y_i-\bar{y})^2,\quad R^2=1-\frac{SSE}{SST}",
    ],
    slips=SLIPS,
    special=[
        _items.in_blocks(lambda run: run.n),
        # As one ratio, it takes the convention for a zero denominator as that is worded.
        Special(lambda run: not run.sst, "r2 = (sst - sse) / sst"),
    ],
    layout=layout,
    draw=draw,
    library=library,
    prepare=prepare,
    display=display,
    related=["least-squares", "log-loss"],
)
