"""A topic with each kind of part: rows of a grid, a cased label, sequences and sets."""

from byhand.author import AnyOrder, InOrder, Size, Topic, Vector, maximum


def solve(work, speeds, laps):
    work.begin("The race")
    names = ["Ada", "Bo", "Cy"]
    far = {
        (lap, name): work.step(
            f"far[{lap},{n}]", f"d_{{{lap},{n}}}", lap * speed / 7, slips={"left out the 7": lap * speed}
        )
        for lap in range(1, laps + 1)
        for n, (name, speed) in enumerate(zip(names, speeds, strict=True), 1)
    }
    order = sorted(
        names, key=lambda name: far[1, name].value, reverse=not work.slip("began with the slowest")
    )

    def labels(key, items):
        return [work.conclude(f"{key}[{n}]", f"{key[0]}_{n}", item) for n, item in enumerate(items, 1)]

    return {
        "far": [[far[lap, name] for name in names] for lap in range(1, laps + 1)],
        "winner": work.choose("winner", "w", maximum, {"pos": speeds[0], "Neg": speeds[1], "neg": speeds[2]}),
        "order": InOrder(labels("order", order)),
        "initials": InOrder(labels("initials", [name[0] for name in order])),
        "medals": AnyOrder(labels("medals", order[:2])),
        "pairs": AnyOrder(labels("pairs", [f"{{{order[0]}, {name}}}" for name in order[1:]])),
        "absent": AnyOrder([]),
    }


TOPIC = Topic(
    id="race",
    title="A race",
    inputs={"speeds": Vector("v", "the speeds"), "laps": Size("n", "the laps")},
    answers={
        name: f"the {name}" for name in ("far", "winner", "order", "initials", "medals", "pairs", "absent")
    },
    settings=["Ada, Bo and Cy run {laps} laps."],
    solve=solve,
    draw=lambda draw: {"speeds": [draw.integer(1, 99) for _ in range(3)], "laps": 3},
)
