"""`byhand.solve(function)`: the answer is the function's own, and what cannot be traced names its line."""

import inspect
import json
import math
import random
import statistics
import subprocess
import sys
from collections import Counter, deque
from math import inf, sqrt

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from latex_reader import assert_true_as_printed

import byhand

RATE = 0.05


def newton(a, rounds=3):
    """Newton's method for the square root of a."""
    x = a / 2
    for _ in range(rounds):
        x = (x + a / x) / 2
    return x


def spread(data: list[float]) -> tuple[float, float]:
    n: int = len(data)
    mean = sum(data) / n
    squares = [(x - mean) ** 2 for x in data]
    deviation = sqrt(sum(squares) / (n - 1))
    return mean, deviation


def euclid(a, b):
    while b:
        a, b = b, a % b
    return a


def savings(deposit, years):
    balance = deposit
    history = []
    for _ in range(years):
        balance *= 1 + RATE
        history.append(balance)
    return balance, history


def distance(source, target):
    d = [[0] * (len(target) + 1) for _ in range(len(source) + 1)]
    for i in range(len(source) + 1):
        for j in range(len(target) + 1):
            if i == 0 or j == 0:
                d[i][j] = i + j
            else:
                cost = int(source[i - 1] != target[j - 1])
                d[i][j] = min(d[i - 1][j] + 1, d[i][j - 1] + 1, d[i - 1][j - 1] + cost)
    return d[-1][-1]


def search(items, wanted):
    low, high = 0, len(items) - 1
    while low <= high:
        middle = (low + high) // 2
        if items[middle] == wanted:
            return middle
        if items[middle] < wanted:
            low = middle + 1
        else:
            high = middle - 1
    return -1


def factorial(n):
    if n < 2:
        return 1
    product = n * factorial(n - 1)
    return product


def shortest(graph, start):
    cost = dict.fromkeys(graph, inf)
    cost[start] = 0
    waiting = set(graph)
    while waiting:
        node = min(sorted(waiting), key=cost.get)
        waiting.remove(node)
        for other, length in graph[node].items():
            cost[other] = min(cost[other], cost[node] + length)
    return cost


def entropy(text):
    counts = Counter(text.split())
    total = sum(counts.values())
    shares = {word: count / total for word, count in counts.items()}
    bits = -sum(p * math.log(p, 2) for p in shares.values())
    commonest = max(shares, key=shares.get)
    return {"entropy": bits, "word": commonest}


def logistic(z):
    return 1 / (1 + math.exp(-z))


def descent(w, x, y, *, rate=0.5):
    for _ in range(2):
        p = logistic(sum(a * b for a, b in zip(w, x, strict=True)))
        for i in range(len(w)):
            w[i] -= rate * (p - y) * x[i]
    is_sure = p > 0.9
    return w, is_sure


def circle(r):
    area = math.pi * r**2
    print(f"The area is {area:.2f}.")
    return area, math.ceil(area), statistics.mean([r, area])


def rounds(queue):
    waiting, clock = deque(queue), 0
    while waiting:
        clock += waiting.popleft()
    return clock


def product(a, b):
    c = [
        [sum(x * y for x, y in zip(row, column, strict=True)) for column in zip(*b, strict=True)] for row in a
    ]
    return c


CALLS = [
    (newton, {"a": 10}),
    (spread, {"data": [2, 4.5, 4, 7]}),
    (euclid, {"a": 252, "b": 105}),
    (savings, {"deposit": 200, "years": 6}),
    (distance, {"source": "kitten", "target": "sitting"}),
    (search, {"items": [1, 3, 5, 8, 13, 21], "wanted": 13}),
    (search, {"items": [1, 3], "wanted": 2}),
    (factorial, {"n": 5}),
    (shortest, {"graph": {"a": {"b": 4, "c": 1}, "b": {}, "c": {"b": 2}, "d": {"a": 1}}, "start": "a"}),
    (entropy, {"text": "a b a c $x a"}),
    (descent, {"w": [0.5, -1], "x": (1, 2), "y": 1}),
    (circle, {"r": 1.5}),
    (rounds, {"queue": [3, 1, 2]}),
    (product, {"a": [[1, 2], [3, 4]], "b": np.array([[0.5, 1], [2, -1]])}),
]


def numbers_in(value):
    if isinstance(value, dict | list | tuple):
        return [
            n for item in (value.values() if isinstance(value, dict) else value) for n in numbers_in(item)
        ]
    return [{"∞": inf, "yes": 1, "no": 0}.get(value, value) + 0 if value != "a" else value]


@pytest.mark.parametrize(("function", "inputs"), CALLS, ids=lambda value: getattr(value, "__name__", ""))
def test_the_answer_is_the_functions_own_and_the_listing_runs(function, inputs):
    example = byhand.solve(function, replay=True, **inputs)
    answers = [answer.value for answer in example.answers.values()]
    expected = function(**{name: v.copy() if hasattr(v, "copy") else v for name, v in inputs.items()})
    assert numbers_in(answers) == pytest.approx(numbers_in(expected))
    for step in example.steps:
        if step.substitution:
            assert_true_as_printed(step)
    replay = json.loads(example.render("json"))["replay"]
    printed = subprocess.run(
        [sys.executable, "-c", replay["code"]], capture_output=True, text=True, check=True
    )
    assert printed.stdout.strip() == replay["stdout"]
    assert "RESULT:" in replay["stdout"]
    assert all(example.render(format) for format in ("text", "md", "tex", "html"))


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.integers(-99, 99), min_size=2, max_size=6))
def test_spread_agrees_with_the_standard_library(data):
    answers = byhand.solve(spread, data=data).answers
    assert answers["deviation"].value == pytest.approx(statistics.stdev(data))


def test_assignments_are_the_steps_and_a_long_loop_is_a_table():
    example = byhand.solve(newton, a=10, rounds=5)
    assert [step.key for step in example.steps] == ["x", "x[1]", "x[2]", "x[3]", "x[4]", "x[5]"]
    assert example.steps[1].text == "x1 = (5+10/5)/2 = 3.5"
    assert "Newton's method for the square root of a. Find $x$." in example.render("md")
    assert "| 5 | 3.162278 |" in example.render("md")
    assert example.render("pdf").startswith(b"%PDF")


def test_the_callers_lists_are_left_alone():
    w = [0.5, -1]
    byhand.solve(descent, w=w, x=[1, 2], y=1)
    assert w == [0.5, -1]


def with_sine(x):
    y = x + 1
    return math.sin(y)  # here


def with_numpy(x):
    return np.exp(x)  # here


def with_chance(x):
    return x * random.random()  # here


def with_round(x):
    y = round(x / 3, 2)  # here
    return y


def with_yield(x):
    yield x  # here


def with_no_answer(x):  # here
    x += 1


def with_zero(x):
    y = 1 / (x - 2)  # here
    return y


def with_no_end(x):
    while x:  # here
        pass
    return x


def with_bad_index(x):
    return [1][x]  # here


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (with_sine, "math.sin cannot be traced"),
        (with_numpy, "numpy cannot be traced"),
        (with_chance, "would not always be the same"),
        (with_round, "round cannot be traced"),
        (with_yield, "yield cannot be traced"),
        (with_no_answer, "returns nothing"),
        (with_zero, "divides by zero"),
        (with_no_end, "has not ended"),
        (with_bad_index, "IndexError"),
    ],
)
def test_what_cannot_be_traced_names_its_line(function, cause):
    lines, first = inspect.getsourcelines(function)
    line = first + next(n for n, text in enumerate(lines) if "# here" in text)
    with pytest.raises(byhand.TopicError, match=rf"test_any_function\.py, line {line}: .*{cause}"):
        byhand.solve(function, x=2)


def test_a_result_that_depends_on_floats_is_refused():
    def is_equal(a, b):
        same = a + b == 0.3
        return same

    with pytest.raises(byhand.TopicError, match="another result in floats"):
        byhand.solve(is_equal, a=0.1, b=0.2)


@pytest.mark.parametrize(
    ("inputs", "cause"),
    [({}, "also needs 'a'"), ({"a": 1, "round": 2}, "Did you mean 'rounds'"), ({"a": 1j}, "a: a complex")],
)
def test_bad_arguments_are_named(inputs, cause):
    with pytest.raises(byhand.InputError, match=cause):
        byhand.solve(newton, **inputs)


def changes(xs):
    count = len([i for i in range(1, len(xs)) if xs[i] != xs[i - 1]])
    return count


def test_equal_numbers_are_not_unequal():
    assert byhand.solve(changes, xs=[0.5, 0.5, 2, 2]).answers["count"].value == 1


def test_it_works_in_ipython(tmp_path):
    script = """
from IPython.core.interactiveshell import InteractiveShell
shell = InteractiveShell.instance()
shell.run_cell("import byhand, math\\ndef square(x):\\n    return x * x", store_history=True)
cell = "def side(a, b):\\n    c = math.sqrt(square(a) + square(b))\\n    return c"
shell.run_cell(cell, store_history=True)
example = shell.run_cell("byhand.solve(side, a=3, b=4)", store_history=True).result
print(shell.display_formatter.format(example)[0]["text/markdown"])
"""
    environment = {"IPYTHONDIR": str(tmp_path), "PYTHONUTF8": "1"}
    run = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, encoding="utf-8", env=environment
    )
    assert r"c=\sqrt{3\times 3+4\times 4}=5.000000" in run.stdout, run.stdout + run.stderr
