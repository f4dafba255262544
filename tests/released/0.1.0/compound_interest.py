from byhand.author import Count, Number, Topic


def solve(work, deposit, rate, years):
    growth = work.step("growth", "g", 1 + rate / 100, title="The growth in one year")
    slips = {"used simple interest": deposit * (1 + years * rate / 100)}
    balance = work.step("balance", "A", deposit * growth**years, title="The balance", slips=slips)
    slips = {"gave the balance as the interest": balance}
    interest = work.step("interest", "I", balance - deposit, title="The interest", slips=slips)
    return {"balance": balance, "interest": interest}


def draw(draw):
    rate, years = draw.decimal(2, 9, places=draw.level(0, 1, 2)), draw.integer(2, draw.level(3, 8, 30))
    return {"deposit": 100 * draw.integer(1, 90), "rate": rate, "years": years}


TOPIC = Topic(
    id="compound-interest",
    title="Compound interest",
    inputs={
        "deposit": Number("P", "the deposit", positive=True),
        "rate": Number("r", "the yearly rate in per cent", minimum=0),
        "years": Count("n", "the years", maximum=200),
    },
    answers={"balance": "the final balance", "interest": "the interest earned"},
    settings=["You save £{deposit} for {years} years at {rate}%, compounded yearly."],
    solve=solve,
    draw=draw,
)
