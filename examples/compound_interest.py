from byhand.author import Count, Number, Variable, topic_from


def compound_interest(deposit, rate, years):
    growth = 1 + rate / 100
    balance = deposit * growth**years
    interest = balance - deposit
    return balance, interest


def draw(draw):
    rate, years = draw.decimal(2, 9, places=draw.level(0, 1, 2)), draw.integer(2, draw.level(3, 8, 30))
    return {"deposit": 100 * draw.integer(1, 90), "rate": rate, "years": years}


TOPIC = topic_from(
    compound_interest,
    inputs={
        "deposit": Number("P", "the deposit", positive=True),
        "rate": Number("r", "the yearly rate in per cent", minimum=0),
        "years": Count("n", "the years", maximum=200),
    },
    variables={
        "growth": Variable("the growth in one year", minimum=1, symbol="g"),
        "balance": Variable(minimum=0, symbol="A"),
        "interest": Variable(minimum=0, symbol="I"),
    },
    answers={"balance": "the final balance", "interest": "the interest earned"},
    slips={
        "simple": "balance = deposit * (1 + years * rate / 100)",
        "whole-balance": {"balance - deposit": "balance"},
    },
    draw=draw,
)
