"""Backpropagation through units so near their limits that a calculator could not subtract them."""

from math import exp

from byhand.author import Run, Special
from byhand.topics.networks._units import SATURATED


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
