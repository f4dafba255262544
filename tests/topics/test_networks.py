"""The network topics and logistic regression, on inputs that are never drawn."""

import json
import math

import mpmath
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import byhand
from byhand.catalogue import Catalogue
from byhand.maths.numbers import EXACT_BITS, fraction, is_exact
from byhand.sampling import Sampler, harmless_slips, slipped
from byhand.trace.problem import pose
from byhand.trace.run import run

TOPICS = [
    "adam-step",
    "attention",
    "backprop",
    "conv-size",
    "convolution",
    "layer-norm",
    "logistic-regression",
    "lstm-cell",
    "softmax",
]
quick = settings(max_examples=25)
tenths = st.integers(-30, 30).map(lambda n: n / 10)
sizes = st.integers(1, 3)


def vector(length, numbers=tenths):
    return st.lists(numbers, min_size=length, max_size=length)


def matrix(rows, columns, numbers=tenths):
    return vector(rows, vector(columns, numbers))


def solved(topic, **inputs):
    """The answers, which the library and the plain listing must bear out."""
    example = byhand.solve(topic, given=inputs, library=True, replay=True)
    data = json.loads(example.render("json"))
    assert data["library"]["agrees"] is True, data["library"]
    assert data["replay"]["stdout"].startswith("RESULT:")
    return example.answers


@pytest.mark.parametrize(
    "logits", [[1000, 1001, 1002], [1000, 0, -1000], [50, 0], [21, 0, 0], [19, -19], [7]]
)
def test_softmax_keeps_its_figures_at_any_distance(logits):
    with mpmath.workdps(1000):
        whole = mpmath.fsum(map(mpmath.exp, logits))
        for target, logit in enumerate(logits, 1):
            solved("softmax", logits=logits, target=target)
            shown = (
                byhand.solve("softmax", logits=logits, target=target, places=30)
                .answers["cross_entropy"]
                .shown
            )
            loss = -mpmath.log(mpmath.exp(logit) / whole)
            assert abs(mpmath.mpf(shown) - loss) <= loss * 1e-28 + 1e-900


def test_softmax_says_when_an_exponential_is_written_as_zero():
    assert solved("softmax", logits="1e6,0", target=2)["cross_entropy"].value == 1e6
    assert solved("softmax", logits="1e6,0", target=1)["probabilities"].value == [1, 0]
    assert "is written as 0" in byhand.solve("softmax", logits="1e6,0").render("text")


@quick
@given(st.data(), st.integers(1, 6))
def test_softmax_agrees_with_scipy(data, n):
    logits = data.draw(vector(n, tenths | st.integers(-800, 800)))
    solved("softmax", logits=logits, target=data.draw(st.integers(1, n)))


@quick
@given(st.data(), sizes, sizes, sizes, st.booleans(), st.booleans())
def test_attention_agrees_with_scipy(data, queries, keys, d, scaled, causal):
    numbers = tenths | st.integers(-40, 40)
    q, k, v = (data.draw(matrix(*shape, numbers)) for shape in [(queries, d), (keys, d), (keys, 2)])
    weights = solved("attention", q=q, k=k, v=v, scaled=scaled, causal=causal)["weights"].value
    assert not causal or not any(any(row[i + 1 :]) for i, row in enumerate(weights))


@quick
@given(st.data(), sizes, sizes, sizes, st.sampled_from(["sigmoid", "tanh", "relu"]))
def test_backprop_steps_against_sympys_gradient(data, n, hidden, outputs, activation):
    shapes = {"w1": (hidden, n), "b1": (1, hidden), "w2": (outputs, hidden), "b2": (1, outputs)}
    values = {name: data.draw(matrix(*shape)) for name, shape in shapes.items()}
    x, targets = data.draw(vector(n)), data.draw(vector(outputs, st.sampled_from([0, 1, 0.5, -1])))
    symbols = {name: sympy.Matrix(sympy.symarray(name, shape)) for name, shape in shapes.items()}
    point = {
        symbol: sympy.Rational(str(value))
        for name in shapes
        for symbol, value in zip(symbols[name], sympy.flatten(values[name]), strict=True)
    }
    f = {
        "sigmoid": lambda z: 1 / (1 + sympy.exp(-z)),
        "tanh": sympy.tanh,
        "relu": lambda z: z if z.xreplace(point) > 0 else sympy.S.Zero,
    }[activation]
    h = (symbols["w1"] * sympy.Matrix([sympy.Rational(str(a)) for a in x]) + symbols["b1"].T).applyfunc(f)
    y = (symbols["w2"] * h + symbols["b2"].T).applyfunc(f)
    loss = sum((a - sympy.Rational(t)) ** 2 for a, t in zip(y, targets, strict=True)) / 2

    inputs = {name: rows if name[0] == "w" else rows[0] for name, rows in values.items()}
    example = byhand.solve(
        "backprop", x=x, targets=targets, learning_rate=0.5, activation=activation, library=True, **inputs
    )
    assert json.loads(example.render("json"))["library"]["agrees"] is not False
    precise = {symbol: sympy.Float(value, 50) for symbol, value in point.items()}
    assert example.answers["loss"].value == pytest.approx(float(loss.xreplace(precise)))
    for name, parameters in symbols.items():
        expected = [float((p - loss.diff(p) / 2).xreplace(precise)) for p in parameters]
        assert sympy.flatten(example.answers[name].value) == pytest.approx(expected, rel=1e-9, abs=1e-14)


@pytest.mark.parametrize(("activation", "slope"), [("sigmoid", math.exp(-300)), ("tanh", 4 * math.exp(-600))])
def test_a_saturated_unit_keeps_its_tiny_slope(activation, slope):
    net = {"targets": [0], "w1": [[1]], "b1": [0], "w2": [[1]], "b2": [0], "learning_rate": 1}
    near, far = (solved("backprop", x=[x], activation=activation, **net)["b1"].value[0] for x in (299, 300))
    assert 0.01 < -far / slope < 1
    assert near / far == pytest.approx(math.e if activation == "sigmoid" else math.e**2)


@quick
@given(st.data(), st.integers(1, 5), st.sampled_from([0, 1]), tenths)
def test_logistic_regression_steps_against_sympys_gradient(data, n, y, bias):
    x, weights = data.draw(vector(n, tenths | st.integers(-20, 20))), data.draw(vector(n))
    answers = solved("logistic-regression", x=x, y=y, weights=weights, bias=bias, learning_rate=0.25)
    symbols = sympy.symbols(f"w:{n + 1}")
    p = 1 / (1 + sympy.exp(-sum(w * sympy.Rational(str(a)) for w, a in zip(symbols, [*x, 1], strict=True))))
    loss = -y * sympy.log(p) - (1 - y) * sympy.log(1 - p)
    point = {w: sympy.Float(str(value), 200) for w, value in zip(symbols, [*weights, bias], strict=True)}
    expected = [float(value.xreplace(point)) for value in (loss, *(w - loss.diff(w) / 4 for w in symbols))]
    found = [answers["loss"].value, *answers["weights"].value, answers["bias"].value]
    assert found == pytest.approx(expected, rel=1e-9, abs=1e-14)


@pytest.mark.parametrize("score", [-1e6, -1000, -50, -15, 0, 15, 50, 1000, 1e6])
@pytest.mark.parametrize("y", [0, 1])
def test_logistic_regression_never_overflows(score, y):
    solved("logistic-regression", x=[score], y=y, weights=[1], bias=0, learning_rate=1)


@quick
@given(st.data(), sizes, sizes)
def test_lstm_cell_agrees_with_numpy(data, units, inputs):
    drawn = {"x": data.draw(vector(inputs, tenths | st.integers(-500, 500)))}
    drawn |= {name: data.draw(vector(units)) for name in ("h", "c", "bf", "bi", "bg", "bo")}
    drawn |= {name: data.draw(matrix(units, units + inputs)) for name in ("wf", "wi", "wg", "wo")}
    solved("lstm-cell", **drawn)


@quick
@given(st.data(), st.integers(3, 6), st.integers(3, 6), sizes, sizes, sizes, st.integers(0, 2))
def test_convolution_agrees_with_scipy(data, height, width, down, across, stride, padding):
    inputs = {"input": data.draw(matrix(height, width)), "kernel": data.draw(matrix(down, across))}
    output = solved("convolution", stride=stride, padding=padding, **inputs)["output"].value
    pool = data.draw(st.integers(1, min(len(output), len(output[0]))))
    solved("convolution", stride=stride, padding=padding, pool=pool, **inputs)


@quick
@given(st.integers(7, 500), st.integers(1, 7), st.integers(1, 9), st.integers(0, 4), sizes, sizes)
def test_conv_size_agrees_with_counting(size, kernel, stride, padding, channels, filters):
    solved(
        "conv-size",
        size=size,
        kernel=kernel,
        stride=stride,
        padding=padding,
        channels=channels,
        filters=filters,
    )


@quick
@given(st.data(), st.integers(1, 7), st.booleans())
def test_layer_norm_agrees_with_numpy(data, n, each):
    scales = vector(n) if each else tenths
    solved("layer-norm", x=data.draw(vector(n)), gamma=data.draw(scales), beta=data.draw(scales))


@quick
@given(tenths, st.lists(tenths, min_size=1, max_size=7), st.sampled_from([0, 0.5, 0.9]))
def test_adam_agrees_with_scipy(theta, gradients, beta1):
    solved("adam-step", theta=theta, gradients=gradients, learning_rate=0.01, beta1=beta1)


def test_fractions_do_not_swell_over_many_adam_steps():
    inputs = {"theta": 1, "gradients": [round(math.sin(t), 3) for t in range(600)], "learning_rate": 0.001}
    solved("adam-step", **inputs)
    values = [step.value for step in run(pose(Catalogue().get("adam-step"), inputs)).work.steps]
    assert max(value.denominator.bit_length() for value in values if is_exact(value)) <= EXACT_BITS
    assert max(len(step.substitution or "") for step in byhand.solve("adam-step", given=inputs).steps) < 100


NET = {"x": "1,2", "targets": 1, "w1": "1,2;3,4", "b1": "0,0", "w2": "1,1", "b2": 0, "learning_rate": 1}
CELL = {"x": 1, "h": 0, "c": 0} | {f"w{g}": "1,1" for g in "figo"} | {f"b{g}": 0 for g in "figo"}
UNIT = {"x": "1,2", "y": 1, "weights": "1,2", "bias": 0, "learning_rate": 1}
LAYER = {"size": 3, "channels": 1, "kernel": 3, "stride": 1, "padding": 0, "filters": 1}


@pytest.mark.parametrize(
    ("topic", "inputs", "cause"),
    [
        ("softmax", {"logits": "1,2", "target": 3}, "the last class is 2"),
        ("attention", {"q": "1,2", "k": "1", "v": "1"}, "must match"),
        ("attention", {"q": "1", "k": "1;2", "v": "1"}, "each key needs one value"),
        ("attention", dict.fromkeys("qkv", [[1] * 50] * 50), "the limit is"),
        ("backprop", NET | {"x": "1,2,3"}, "w1 has the shape 2 × 2, but must be 2 × 3"),
        ("backprop", NET | {"w2": "1;1"}, "w2 has the shape 2 × 1, but must be 1 × 2"),
        ("backprop", NET | {"targets": "1,0"}, "targets has 2 values but b2 has 1"),
        ("lstm-cell", CELL | {"wg": "1"}, "wg has the shape 1 × 1, but must be 1 × 2"),
        ("lstm-cell", CELL | {"bo": "1,2"}, "bo has 2"),
        ("lstm-cell", CELL | {"c": "1,2"}, "c has 2"),
        ("logistic-regression", UNIT | {"y": -1}, "must be 0 or 1"),
        ("logistic-regression", UNIT | {"weights": 1}, "weights has 1"),
        ("logistic-regression", UNIT | {"learning_rate": 0}, "above 0"),
        ("conv-size", LAYER | {"kernel": 4}, "larger than the padded input"),
        ("conv-size", LAYER | {"stride": 0}, "at least 1"),
        ("convolution", {"input": "1,2", "kernel": "1;2"}, "does not fit"),
        ("convolution", {"input": "1,2", "kernel": "1", "pool": 2}, "smaller pool"),
        ("convolution", {"input": [[1] * 100] * 100, "kernel": [[1] * 9] * 9}, "the limit is"),
        ("layer-norm", {"x": "2,2", "eps": 0}, "all equal"),
        ("layer-norm", {"x": "1,2,3", "gamma": "1,2"}, "gamma has 2"),
        ("adam-step", {"theta": 1, "gradients": 1, "learning_rate": 1, "beta2": 1}, "beta2 must be below 1"),
        ("adam-step", {"theta": 1, "gradients": 0, "learning_rate": 1, "eps": 0}, "divides by zero"),
    ],
)
def test_bad_input_names_its_cause(topic, inputs, cause):
    with pytest.raises(byhand.InputError, match=cause):
        byhand.solve(topic, given=inputs)


@pytest.mark.parametrize("name", TOPICS)
@pytest.mark.parametrize(("origin", "level"), [("easy", "hard"), ("hard", "easy")])
def test_draws_fit_any_one_fixed_input(name, origin, level):
    topic = Catalogue().get(name)
    other = Sampler(topic, origin, 1).draw(0).problem
    for key, value in other.stored().items():
        for item in range(3):
            assert Sampler(topic, level, 2, {key: value}).draw(item).problem.given[key] == other.given[key]


@pytest.mark.parametrize("name", TOPICS)
@pytest.mark.parametrize("level", ["easy", "medium", "hard"])
def test_slips_reach_the_parts_that_are_asked(name, level):
    for item in range(5):
        trace = Sampler(Catalogue().get(name), level, 3).draw(item)
        right = [part.value for part in trace.asked()]
        wrong = [other for slip in trace.slips if (other := slipped(trace.problem, slip))]
        assert sum([part.value for part in other.asked()] != right for other in wrong) >= 2


@pytest.mark.parametrize(
    ("name", "inputs", "carried", "answer", "expected"),
    [
        ("softmax", {"logits": "1,2", "target": 1}, "probabilities[1]", "cross_entropy", math.log(2)),
        ("logistic-regression", UNIT, "probability", "bias", 0.5),
        ("backprop", NET, "outputs[1]", "loss", 0.125),
        ("lstm-cell", CELL, "new_c[1]", "h[1]", math.tanh(0.5) / (1 + math.exp(-1))),
        ("layer-norm", {"x": "0,2"}, "mean", "variance", 1.25),
        ("attention", {"q": 1, "k": 1, "v": 6}, "weights[1,1]", "output[1,1]", 3),
    ],
)
def test_later_answers_follow_from_a_carried_half(name, inputs, carried, answer, expected):
    trace = run(pose(Catalogue().get(name), inputs), carried={carried: fraction(1, 2)})
    assert float(trace.targets()[answer].value) == pytest.approx(expected)


def test_a_slip_is_offered_only_where_the_numbers_allow_it():
    topic = Catalogue().get("conv-size")
    unstrided, strided = (run(pose(topic, LAYER | {"size": 9, "stride": stride})) for stride in (1, 2))
    assert "no-stride" in strided.slips
    assert "no-stride" not in unstrided.slips
    assert "no-stride" not in harmless_slips(unstrided)


@pytest.mark.parametrize("level", ["easy", "medium", "hard"])
def test_drawn_queries_differ_and_a_mask_hides_a_key_from_the_one_asked_about(level):
    source = Sampler(Catalogue().get("attention"), level, 1, {"causal": True})
    for trace in map(source.draw, range(10)):
        queries = trace.problem.given["q"]
        assert len(set(map(tuple, queries))) == len(queries)
        assert 0 in [part.value for part in trace.asked() if part.quantity.key.startswith("weights")]
