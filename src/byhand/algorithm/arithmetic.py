"""What Python's own `sum`, `max`, `math` and the like mean in a traced run: the same, but on expressions."""

import builtins
import math
from collections.abc import Callable, Iterable
from types import ModuleType
from typing import Any, ClassVar

from byhand.maths import expression
from byhand.maths.expression import Expr, Quantity, is_infinite, leaf, lift
from byhand.maths.numbers import ARITHMETIC


class _Constant(Quantity):
    derived: ClassVar[bool] = True


def _is_traced(items: list[Any]) -> bool:
    return Expr in map(type, items)


def exact(number: Any) -> Any:
    """A number as an expression, so that dividing by it gives no float."""
    if type(number) is Expr:
        return number
    return lift(number) if isinstance(number, (int, float)) and not is_infinite(number) else number


def _gathering(plain: Callable[..., Any], traced: Callable[..., Expr], nothing: int) -> Callable[..., Any]:
    def gather(terms: Iterable[Any], start: Any = nothing) -> Any:
        items = list(terms)
        kinds = {type(start), *map(type, items)}
        if Expr not in kinds or (not kinds <= {Expr, int} and any(map(is_infinite, items))):
            return plain(items, start=start)
        return traced(items if start is nothing else [start, *items])

    return gather


def _extreme(plain: Callable[..., Any], traced: Callable[..., Expr]) -> Callable[..., Any]:
    def extreme(*arguments: Any, **options: Any) -> Any:
        items = list(arguments[0] if len(arguments) == 1 else arguments)
        if "key" in options or not _is_traced(items):
            return plain(items, **options)
        best = plain(items)
        return best if is_infinite(best) else traced(item for item in items if not is_infinite(item))

    return extreme


def _log(x: Any, base: Any = None) -> Expr:
    if base is None or base is _E:
        return expression.ln(x)
    named = {2: expression.log2, 10: expression.log10}.get(base) if type(base) is int else None
    return named(x) if named else expression.ln(x) / expression.ln(base)


def _float(x: Any = 0) -> Any:
    return x if isinstance(x, Expr) else exact(float(x))


def _int(x: Any = 0, *base: int) -> Any:
    if not isinstance(x, Expr):
        return int(x, *base)
    return x if x.value == int(x.value) else expression.floor(x) if x > 0 else -expression.floor(-x)


def _round(x: Any, places: int | None = None) -> Any:
    if isinstance(x, Expr):
        raise TypeError("round cannot be traced. Leave it out: the answers are rounded as they are printed")
    return round(x, places)


def _isinstance(value: Any, kinds: Any) -> bool:
    if isinstance(value, Expr):
        value = 0 if isinstance(value.value, int) else 0.0
    return isinstance(value, kinds)


def _hypot(*sides: Any) -> Expr:
    return expression.sqrt(expression.total(lift(side) ** 2 for side in sides))


def _stand_in(name: str, **members: Any) -> ModuleType:
    def missing(member: str) -> Any:
        raise TypeError(f"{name}.{member} cannot be traced. These can: {', '.join(sorted(members))}")

    module = ModuleType(name)
    vars(module).update(members, __getattr__=missing, __path__=[])
    return module


_E = expression.exp(1)
_sum = _gathering(sum, expression.total, 0)
_MODULES = {
    "math": _stand_in(
        "math",
        **{name: getattr(expression, name) for name in ("sqrt", "exp", "log2", "log10", "tanh", "floor")},
        **{name: getattr(math, name) for name in ("inf", "nan", "factorial", "comb", "perm", "gcd")},
        e=_E,
        pi=leaf(_Constant("pi", r"\pi", ARITHMETIC.const_pi())),
        log=_log,
        log1p=lambda x: expression.ln(1 + x),
        ceil=lambda x: -expression.floor(-x),
        fabs=abs,
        pow=lambda x, y: x ** exact(y),
        fsum=_sum,
        prod=_gathering(math.prod, expression.product, 1),
        hypot=_hypot,
        dist=lambda p, q: _hypot(*(a - b for a, b in zip(p, q, strict=True))),
        isinf=is_infinite,
    ),
    "statistics": _stand_in("statistics", mean=expression.mean, fmean=expression.mean),
}


def _import(name: str, *arguments: Any) -> ModuleType:
    return _MODULES.get(name) or __import__(name, *arguments)


def _silent(*_: object, **__: object) -> None:
    """A function is run many times over, so what it prints is dropped."""


PLAIN = vars(builtins) | {"print": _silent}
TRACED = PLAIN | {
    "__import__": _import,
    "sum": _sum,
    "max": _extreme(max, expression.maximum),
    "min": _extreme(min, expression.minimum),
    "pow": lambda x, y: x ** exact(y),
    "round": _round,
    "isinstance": _isinstance,
    "_float": _float,
    "_int": _int,
}
