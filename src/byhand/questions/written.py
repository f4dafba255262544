"""Numbers as students write them, read by one rule on paper and on the study site.

A table of rewrites reduces what was typed to a canonical form. The site is sent the same table, so only the
value of that form is worked out twice: here, and in `site/reading.js`.
"""

import re
import unicodedata
from functools import cache

from gmpy2 import inf, mpq
from msgspec import Struct

from byhand.errors import InputError, excerpt
from byhand.inputs.tables import DATE
from byhand.inputs.values import GREATEST_EXPONENT, LEAST_EXPONENT, MOST_DIGITS
from byhand.maths.numbers import ARITHMETIC, Value, fraction
from byhand.maths.operators import OPERATORS

LONGEST_ANSWER = 1000


class Written(Struct, frozen=True):
    """A value, which is None for `undefined`, and what a unit in its last place is worth, if it has one."""

    value: Value | None
    unit: Value | None


class Rule(Struct, frozen=True, omit_defaults=True):
    """Each match is rewritten `to` something, or the first is the cause of a `refusal`. `$1` is a group.

    A pattern keeps to what `re.ASCII` and JavaScript's `u` flag share. So that it takes linear time, it is
    anchored, or its repeats are bounded, or they stop where the next match could start.
    """

    pattern: str
    to: str = ""
    refusal: str = ""
    needs_decimal_comma: bool = False


class Rules(Struct, frozen=True):
    """All that a reader needs. Text is put in lower case, has its `letters` replaced, and goes by `steps`."""

    letters: dict[str, str]
    steps: tuple[Rule, ...]
    canonical: str
    refusals: dict[str, str]
    longest: int = LONGEST_ANSWER
    exponents: tuple[int, int] = (LEAST_EXPONENT, GREATEST_EXPONENT)
    places: tuple[int, int] = (LEAST_EXPONENT - MOST_DIGITS, GREATEST_EXPONENT)
    date_serials: tuple[int, int] = (40_000, 55_000)  # the days from 2009 to 2050, in a spreadsheet
    no_date_from: int = 1000  # a right answer of this size may be mistaken for such a number


_ADVICE = "Type one number, such as 0.75, 3/4, 75% or 7.5e-1."
_REFUSALS = {
    "long": "is too long for an answer.",
    "other": f"is not a number. {_ADVICE}",
    "zero": "divides by zero.",
    "range": f"is out of range: sizes run from 1e{LEAST_EXPONENT} to below 1e{GREATEST_EXPONENT}.",
    "improper": f"is two numbers, or a mixed number whose fraction is not below 1. {_ADVICE}",
    "serial": "may be a date, as a spreadsheet counts one, made of a fraction.",
}
_SEVERAL = f"holds more than one answer. {_ADVICE}"
_UNWORKED = f"is not worked out. {_ADVICE}"

_DIGITS = r"(?:\d+(?:[.,]\d*)?|[.,]\d+)"
_DECIMAL = rf"{_DIGITS}(?:e[+-]?\d{{1,9}})?"
# Besides `undefined`, `inf` and `-inf`. A comma is left only where it may be a point or may group thousands.
_CANONICAL = (
    rf"^(-?)(?:(\d+) (?=\d+/\d+%?$))?({_DECIMAL})(?:√({_DIGITS}))?"
    rf"(?:/(-?)({_DECIMAL})(?:√({_DIGITS}))?)?(%?)$"
)

_LOOK_ALIKES = {
    "": "\0\u00ad\u061c\u200b\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068"
    "\u2069\ufe0f\ufeff",
    "-": "−˗⁃─━ーｰ➖",
    "+": "➕",
    ".": "٫。",
    ",": "،、",
    "'": '"‘’“”„´`ʼ′٬«»',
    "/": "∕÷",
    "%": "٪",
    "*": "×✕✖⨯∗",
    "·": "⋅∙•・",
    "^": "ˆ",
    "=": "≈≃≅≒≐≡→⇒",
    "~": "∼〜",
    "e": "ᴇ⏨",
    "inf": "∞",
}

# Words are known, or else refused: no list could hold all that change a number, in every language.
_HARMLESS = (
    "about|ans|answer|approx|approximately|around|ca|circa|exact|exactly|final|is|ish|roughly|rounded|so|the"
    "|altogether|average|each|in|mean|overall|per|total"
    "|accuracy|cost|distance|entropy|gain|length|loss|perplexity|precision|probability|recall|result|value"
    "|bit|byte|nat|shannon|hartley|db|hz|px|cm|mm|km|kg|ms|s|sec|second|min|minute|hr|hour|day|week|month"
    "|year|metre|meter|gram|deg|degree|rad|radian|unit|dollar|euro|pound|rupee|yen|usd|eur|gbp|inr|rs|chf"
    "|case|cell|char|character|class|cluster|comparison|count|decision|deletion|doc|document|edge|edit|epoch"
    "|error|example|feature|insertion|item|iteration|layer|letter|mark|match|merge|move|neuron|node|op"
    "|operation|pair|param|parameter|path|people|pixel|point|pt|row|sample|step|substitution|swap|symbol"
    "|time|token|update|vote|weight|word|trainable"
)
# Any other plural names what was counted, unless it starts like one of these.
_NOT_COUNTED = (
    "(?:m|b|tr|quadr|z)ill|mi[lo]|mrd|thous|hundr|dozen|lakh|lacs|crore|grands|gross|kilo|mega|giga|tera|micro"
    "|nano|cent|cien|pennies|halves|halfs|third|quarter|[a-z]{1,20}ths(?![a-z])|tens(?![a-z])|twos|threes"
    "|fours|fives|tiers|terci|quart|cuart|demi|medios|plus|minus|moins|menos|less|unless|square|cube|root"
    "|logs|power|percent|sigma|pis(?![a-z])|negatives?(?![a-z])|(?:arc|a)?cos(?![a-z])|sinus|times|versus"
)
_NAME = r"[a-zα-ω][a-z\d_α-ω]{0,30}"
_POWER = r"10 ?\^ ?\(? ?([+-]?) ?(\d{1,9})(?: ?\))?(?=/|%|$)"
_LEADING = r"[1-9]\d{0,2}"

_TIDY = (Rule(" {2,}", " "), Rule("^ | $"))
_UNWRAP = (
    Rule(r"^[=~' ]+"),
    Rule(r"(?<=[^.,;?' ])[.,;?' ]{1,9}$"),
    Rule(r"^([+-]?) ?\( ?((?:[^()]|\([^()]*\))*)\)$", "$1$2"),
    *_TIDY,
)

# White space is all spaces by now, so a tab or a line break is free to mark a place for the next rule.
_SYMBOLS = (
    *_TIDY,
    Rule(r"(?<=↑[\d+-])↑"),
    Rule(r"\^?↑|(?<=\d)\*\*(?=[\d({ +-])", "^"),
    Rule(r"√ ?(\d{1,9})⁄(\d{1,9})", "√($1/$2)"),
    Rule("⁄", "/"),
    Rule(r"\\(?:left|right|[()\[\]])|\\(?=%|sqrt)"),
    Rule(r"\\[,; ]", " "),
    Rule(r"\\(?:times|cdot)", "*"),
    Rule(r"\\approx|[=-]>", "="),
    Rule(r"\{,\}", ","),
    Rule(r"[\[{]", "("),
    Rule(r"[\]}]", ")"),
    Rule(r"(\d) ?\\[dt]?frac\((\d{1,9})\)\((\d{1,9})\)", "$1 $2/$3"),
    Rule(r"\\[dt]?frac\(((?:[^()]|\([^()]{0,50}\)){1,50})\)", "($1)/"),
    Rule(r"(?<![a-z])(?:sqrt|(?:square )?root(?: of)?) ?|√ ", "√"),
    Rule(r"(?<![a-z])(?:per ?cent|pct|prozent|pour ?cent|por ciento)(?![a-z])", "%"),
    Rule(r"(?<![a-z])(?:not defined|undef(?:ined)?)(?![a-z])", "undefined"),
    Rule(r"\\infty|(?<![a-z])infinit[ey](?![a-z])", "inf"),
    Rule(r"(?<=\d) (?:out of|over) (?=\d)", "/"),
    Rule(r"(?<=\d) and (?=\d{1,9}/\d)(?<!/\d and )(?<!/\d\d and )", " "),
)
_LAST_MEMBER = (
    *_UNWRAP,
    Rule(r"\( ?(=[^()]*)\)$", "$1"),
    Rule(r"\([^()]*\)(?= ?(?:[=:~]|is ))", "_"),  # so that P(y>1, x=2) is one name
    Rule(r"[<>≤≥≠±∓]|[!/]=|\+/?-", refusal=f"gives a bound or a range. {_ADVICE}"),
    Rule(r"(?<![a-z])(?:or|either|oder|ou|vs)(?![a-z])", refusal=_SEVERAL),
    Rule(r"(?<![a-z])not(?![a-z])", refusal=_REFUSALS["other"]),
    Rule(
        rf"(?:[,;] ?|(?<![a-z\d_])\d[\d.,%)]{{0,50}} (?:{_NAME} ){{0,5}}){_NAME} ?=",
        refusal=_SEVERAL,
    ),
    Rule("^.*="),
    Rule(rf"^ ?{_NAME}(?:[ -]{_NAME}){{0,5}}(?: ?[:~]| is )"),
    *_UNWRAP,
)
_WORDS = (
    Rule(
        r"(?<=[ (])(?:correct )?(?:to )?\d\d? ?"
        r"(?:d\.? ?p|s\.? ?f|(?:decimal )?places?|decimals?|sig(?:nificant|\.)? ?fig(?:ure)?s?)(?![a-z])",
        "\t",
    ),
    Rule(rf"(?<![a-z])(?:(?:{_HARMLESS})s?|(?:true|false) (?:posi|nega)tives?)(?![a-z])(?:\^[23])?", "\t"),
    Rule(r"^[\t .]*\t ?- ", refusal="has a dash that may or may not be a minus sign."),
    Rule(r"(?:us)?[$£€¥₹₩₽₺₪°]", "\t"),
    Rule(r"^([+-]?) ?\t(?:\.(?=[ \t])|[\t ~])*", "$1"),
    Rule(f"^(?:{DATE.pattern})$", refusal="is a date, which a spreadsheet may have made of a fraction."),
    Rule(r"^(?:minus|negative) ", "-"),
    Rule(r"^(?:plus|positive) "),
    Rule(rf"(?<![a-z])(?!{_NOT_COUNTED})[a-z]{{2,30}}[b-hj-rtv-z]s(?![a-z])", "\t"),
    Rule(r"^([^\t]*)\t[\t ()/,.]*$", "$1\t"),
    Rule(r"[ (,]{0,9}\t$"),
    Rule(r"^[^\t]*\d[^\t\d]*\t[^\d]*\d", refusal=_SEVERAL),
    Rule(r"\t", "?"),
    *_UNWRAP,
)
_OPERATIONS = (
    Rule(r"(?<=\d)\.{2,4}(?![\d.])"),
    Rule(r"(?<=\d) ?e ?(?=[+-]?\d)", "e"),
    Rule(rf"(?<=[\d.,]) ?[*x·х] ?{_POWER}", "e$1$2"),
    Rule(r"(?<=[/+-]) | (?=[/%])"),
    Rule(r"(?:^|(?<=/))\+"),
    Rule(rf"(?:^|(?<=[/-])){_POWER}", "1e$1$2"),
    Rule(r"^(-?)% ?([\d.,]+)$", "$1$2%"),
    Rule(r"^(-?0)·(?=\d+$)", "$1."),  # anywhere else, a raised point may multiply
    Rule(r"(?<=\d) ?[*x·]? ?√", "√"),
    Rule(r"/[\d.,]{1,50}√", refusal="may have its root above the line or below it. Use brackets."),
    Rule(r"√\( ?([\d.,]{1,50})/([\d.,]{1,50}) ?\)$", "√$1/√$2"),
    Rule(r"√\( ?([\d.,]{1,50}) ?\)(?=[/)]|$)", "√$1"),
    Rule(r"(^-?|/)\( ?(-?[\d.,√]{1,99}) ?\)(?=/|%|$)", "$1$2"),
    Rule(r"(?<![\d.,])√", "1√"),
)
_GROUPS = (
    Rule(r"(?<=[.,])(\d{3}(?: \d{3}){0,20} \d{1,4})(?![\d.,/])", "\n$1\t"),
    Rule(r" (?=[\d ]{1,90}\t)"),
    Rule(r"[\n\t]"),
    Rule(
        rf"(?<![\d.,'_ ])({_LEADING}(?:(?: \d{{3}}){{1,12}}(?![\d/])|(?: 0\d\d)(?!\d)"
        r"|(?:['_]\d{3}){1,12}(?!\d)|(?:,\d{3}){2,12}(?![\d,])|,\d{3}(?=\.\d)"
        r"|(?:\.\d{3}){2,12}(?![\d.])|\.\d{3}(?=,\d))|[1-9]\d?(?:,\d\d){1,12},\d{3}(?![\d,]))",
        "\n$1\t",
    ),
    Rule(r"[ .,'_](?=[\d .,'_]{1,90}\t)"),
    Rule(r"[\n\t]"),
    Rule(rf"(?<![\d.,])({_LEADING})\.(?=\d{{3}}(?![\d.,e%]))", "$1\t", needs_decimal_comma=True),
    Rule(rf"(?<![\d.,])({_LEADING}),(?=\d{{3}}(?![\d.,e%]))", "$1\t"),
    Rule(",", "."),
    Rule(r"\t", ","),
)
_LEFT_OVER = (
    Rule(rf"[1-9](?:\.?\d){{{MOST_DIGITS}}}", refusal=f"has more than {MOST_DIGITS} digits."),
    Rule(r"^-?\d{1,3} \d{3}/\d{4}", refusal="may be a mixed number or a fraction. Leave out the spaces."),
    Rule(r"^[^ /]*/.*%$|^[^ √]*√.*%$", refusal=_REFUSALS["other"]),
    Rule(r"[\d)%] ?[*x·^+(-] ?[\d.(+-]|\) ?[\d(]|\d!|/[^/]*/|[a-z]\d{0,2}[(^]", refusal=_UNWORKED),
    Rule(
        r"(?<![a-z])(?!e[+-]?\d|inf$|undefined$)([a-zß-öø-žα-ωа-я]{1,30})",
        refusal=f"holds “$1”, which may change what it means. {_ADVICE}",
    ),
    Rule(r"[\d%][.;]? (?!\d{1,50}/)-?\.?\d|;", refusal=_SEVERAL),
)


def _letters() -> dict[str, str]:
    """The plain spelling of each other digit, space, dash and sign. `↑` stands before what was raised."""
    letters = {}
    for letter in map(chr, range(0x20000)):
        kind, form = unicodedata.category(letter), unicodedata.decomposition(letter)
        if kind == "Nd":
            letters[letter] = str(int(letter))
        elif kind == "Pd" or letter.isspace():
            letters[letter] = "-" if kind == "Pd" else " "
        elif form.startswith(("<wide>", "<small>")) or letter == "…":
            letters[letter] = unicodedata.normalize("NFKC", letter)
        elif form.startswith("<fraction>"):
            letters[letter] = " " + unicodedata.normalize("NFKC", letter)
    letters |= {raised: f"↑{plain}" for raised, plain in zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789-+", strict=True)}
    letters |= {letter: plain for plain, alike in _LOOK_ALIKES.items() for letter in alike}
    return {letter: plain for letter, plain in letters.items() if letter != plain}


@cache
def rules() -> Rules:
    """The rule as data, which `msgspec.json` can encode."""
    steps = (*_SYMBOLS, *_LAST_MEMBER, *_WORDS, *_OPERATIONS, *_GROUPS, *_LEFT_OVER)
    return Rules(_letters(), steps, _CANONICAL, _REFUSALS)


@cache
def _compiled() -> tuple[dict[int, str], list[tuple[re.Pattern[str], str, Rule]]]:
    steps = [(re.compile(rule.pattern, re.ASCII), rule.to.replace("$", "\\"), rule) for rule in rules().steps]
    return str.maketrans(rules().letters), steps


_PLAIN = re.compile(r"(-?\d{1,15})(?:([.,])(\d{1,15}))?", re.ASCII)
_UNITS = [mpq(1, 10**places) for places in range(16)]
_LEAST, _GREATEST = mpq(10) ** LEAST_EXPONENT, 10**GREATEST_EXPONENT


def read_written(typed: str, right: Value | None, decimal_comma: bool) -> Written:
    """What a student wrote. Only the size of the `right` answer is used, for `1,250` and for dates."""
    if plain := _PLAIN.fullmatch(typed):  # most answers, which need no rewriting
        whole, mark, places = plain.groups("")
        may_group = len(places) == 3 and whole != "0" and (decimal_comma or mark == ",")
        if not may_group and len(whole) < 5:
            return Written(fraction(int(whole + places), 10 ** len(places)), _UNITS[len(places)])
    try:
        return _settled(_reduced(typed, decimal_comma), abs(right or 0))
    except InputError as refusal:
        raise InputError(f"{excerpt(typed)} {refusal}") from None


def _reduced(typed: str, decimal_comma: bool) -> str:
    if len(typed) > LONGEST_ANSWER:
        raise InputError(_REFUSALS["long"])
    letters, steps = _compiled()
    text = typed.lower().translate(letters)
    for pattern, to, rule in steps:
        if (decimal_comma or not rule.needs_decimal_comma) and (found := pattern.search(text)):
            if rule.refusal:
                raise InputError(found.expand(rule.refusal.replace("$", "\\")))
            text = pattern.sub(to, text)
    return text


def _settled(text: str, size: Value) -> Written:
    written = _evaluated(text.replace(",", "."))
    if "," in text:
        # The readings of 1,250 are a thousand times apart, so only the one of the right size can be meant.
        (low, small), (high, large) = sorted(
            ((abs(one.value or 0), one) for one in (written, _evaluated(text.replace(",", "")))),
            key=lambda reading: reading[0],
        )
        written = large if size**2 > low * high else small
    value, (first, last) = written.value, rules().date_serials
    if isinstance(value, int) and first <= value < last and size < rules().no_date_from:
        raise InputError(_REFUSALS["serial"])
    return written


def _evaluated(text: str) -> Written:
    if text in ("undefined", "inf", "-inf"):
        return Written(None if text == "undefined" else inf(-1 if text == "-inf" else 1), None)
    form = re.match(_CANONICAL, text, re.ASCII)
    if form is None:
        raise InputError(_REFUSALS["other"])
    sign, whole, top, top_root, bottom_sign, bottom, bottom_root, percent = form.groups("")
    (above, unit), (below, _) = _decimal(top), _decimal(bottom or "1")
    (root_above, _), (root_below, _) = _decimal(top_root or "1"), _decimal(bottom_root or "1")
    if not below or not root_below:
        raise InputError(_REFUSALS["zero"])
    if whole and above >= below:
        raise InputError(_REFUSALS["improper"])
    per = 100 if percent else 1
    value = (_decimal(whole or "0")[0] + above / below) / (per if sign == bottom_sign else -per)
    if value and not _LEAST <= abs(value) < _GREATEST:
        raise InputError(_REFUSALS["range"])
    if top_root or bottom_root:
        return Written(ARITHMETIC.mul(value, OPERATORS["sqrt"].evaluate(root_above / root_below)), None)
    return Written(fraction(value.numerator, value.denominator), None if bottom else unit / per)


def _decimal(text: str) -> tuple[Value, Value]:
    """A decimal's value, and a unit in its last place."""
    number, _, exponent = text.partition("e")
    whole, _, places = number.partition(".")
    digits, place = (whole + places).lstrip("0"), int(exponent or 0) - len(places)
    if digits and not LEAST_EXPONENT < place + len(digits) <= GREATEST_EXPONENT:
        raise InputError(_REFUSALS["range"])
    least, greatest = rules().places  # only a zero, such as 0e999999, can lie beyond them
    unit = mpq(10) ** max(least, min(place, greatest))
    return int(digits or 0) * unit, unit
