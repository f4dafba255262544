"""Units so near their limits that a calculator could not subtract them."""

from math import exp, fsum, log

from byhand.author import Run, Special
from byhand.topics.networks._units import NEGLIGIBLE, SATURATED, TINY


def is_saturated(run: Run) -> bool:
    limit = SATURATED / 2 if run.activation == "tanh" else SATURATED
    return run.activation != "relu" and any(abs(z) > limit for z in (*run.z1, *run.z2))


def far_sigmoid(z):
    return exp(z) / (1 + exp(z)) if z < -SATURATED else 1 / (1 + exp(-z))


def far_slope(z, activation):
    if activation == "sigmoid":
        return exp(-abs(z)) / (1 + exp(-abs(z))) ** 2
    return 4 * exp(-2 * abs(z)) / (1 + exp(-2 * abs(z))) ** 2


def far_error(z, y, t, activation):
    if activation == "sigmoid":
        return -exp(-z) / (1 + exp(-z)) if t == 1 and z > SATURATED else y - t
    gap = exp(-2 * abs(z))
    return -2 * t * gap / (1 + gap) if abs(t) == 1 and t * z > SATURATED / 2 else y - t


SATURATION = [
    Special(is_saturated, {"1 / (1 + exp(-z))": "far_sigmoid(z)"}),
    Special(
        is_saturated,
        "error = [far_error(*unit, activation) for unit in zip(z2, outputs, targets)]\n"
        "slope2 = [far_slope(z, activation) for z in z2]\n"
        "slope1 = [far_slope(z, activation) for z in z1]",
    ),
]


def has_shut_gate(run: Run) -> bool:
    return any(z.value < -SATURATED for z in (*run.sum_f, *run.sum_i, *run.sum_o))


SHUT_GATE = Special(has_shut_gate, {"1 / (1 + exp(-z))": "far_sigmoid(z)"})


def is_nearly_certain(run: Run) -> bool:
    return run.target is not None and len(run.logits) > 1 and 0 <= 1 - run.p.value < TINY


def near_zero_loss(power, target):
    rest = fsum(u for i, u in enumerate(power, 1) if i != target) / power[target - 1]
    if rest >= TINY:
        return log(1 + rest)
    series, n = rest, 2  # ln(1 + r) = r - r**2 / 2 + ...
    while rest ** (n - 1) > NEGLIGIBLE:
        series, n = series + rest**n / n if n % 2 else series - rest**n / n, n + 1
    return series


CERTAINTY = Special(is_nearly_certain, "cross_entropy = near_zero_loss(power, target)")
