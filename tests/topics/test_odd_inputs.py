"""Drawn problems with their inputs bent out of shape: only a true solution or a refusal may come out."""

import os
import random

import pytest
from latex_reader import assert_true_as_printed

import byhand
from byhand.catalogue import Catalogue

TRIES = int(os.environ.get("BYHAND_DRAWS", "8")) * 2
NUMBERS = [
    0,
    0,
    1,
    1,
    -1,
    2,
    "0.5",
    "1/3",
    "-0.00001",
    "1e-12",
    "1e-60",
    "0.999999999999",
    50,
    1000,
    -800,
    "1e25",
]
WORDS = [
    "",
    "a",
    "a a a a",
    "<s> we run </s>",
    "R&D_1 50%",
    "$x$ #a",
    "=1+1",
    "a,b [1]",
    "猫 が",
    "{x}\\",
    "1",
    "'",
]


def bent(value, chance):
    """The value with one change somewhere, or with the same change everywhere."""
    if isinstance(value, dict):
        name = chance.choice(list(value))
        renamed = chance.choice([name, name, chance.choice(WORDS)])
        return {key: item for key, item in value.items() if key != name} | {
            renamed: bent(value[name], chance)
        }
    if isinstance(value, list) and value:
        place = chance.randrange(len(value))
        changed = bent(value[place], chance)
        one_changed = [*value[:place], changed, *value[place + 1 :]]
        others = [[changed] * len(value), [value[0]] * len(value), value[:1], value[1:], value * 2]
        return chance.choice([one_changed] * 5 + others)
    return chance.choice(WORDS if isinstance(value, str) else NUMBERS)


@pytest.mark.parametrize("topic", Catalogue().all().values(), ids=lambda topic: topic.id)
def test_a_true_solution_or_a_refusal(topic):
    solved = 0
    for seed in range(TRIES):
        chance = random.Random(f"{topic.id}/{seed}")
        given = byhand.solve(topic, seed=seed, difficulty="easy").given
        for name in chance.choices(list(given), k=seed % 3):
            given[name] = bent(given[name], chance)
        given |= {name: chance.choice(list(choice.options)) for name, choice in topic.conventions.items()}
        options = {"places": chance.choice([0, 2, 4, 9]), "step_places": chance.choice([None, None, 0, 3])}
        try:
            example = byhand.solve(topic, given=given, replay=True, **options)
        except byhand.InputError:
            continue
        solved += 1
        for format in ("text", "html", "json"):
            assert example.render(format), given
        for step in example.steps:
            if step.substitution:
                assert_true_as_printed(step)
    assert solved >= TRIES // 4
