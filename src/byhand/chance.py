"""Random choices that depend on a key alone, and on nothing that Python is free to change."""

from collections.abc import Sequence
from hashlib import blake2b
from typing import Literal, TypeAlias, TypeVar, get_args

from byhand.inputs.kinds import Data
from byhand.maths.numbers import Value, fraction

Difficulty: TypeAlias = Literal["easy", "medium", "hard"]
DIFFICULTIES: tuple[Difficulty, ...] = get_args(Difficulty)
T = TypeVar("T")


class Unsuitable(Exception):
    """This draw is no good: make another."""


class Chance:
    """A stream of choices, taken from hashes of the key."""

    def __init__(self, key: str) -> None:
        self._key = key
        self._hashes = 0
        self._pool = 0
        self._range = 1

    def integer(self, low: int, high: int) -> int:
        """A whole number from `low` to `high`, both included."""
        size = high - low + 1
        if size < 1:
            raise Unsuitable
        if self._range < size << 64:  # keeps the bias below 2^-64
            self._hashes += 1
            self._pool = int.from_bytes(blake2b(f"{self._key}/{self._hashes}".encode()).digest())
            self._range = 1 << 512
        self._range //= size
        self._pool, offset = divmod(self._pool, size)
        return low + offset

    def decimal(self, low: float, high: float, places: int = 1) -> Value:
        """An exact decimal with so many places, from `low` to `high`."""
        scale = 10**places
        return fraction(self.integer(round(low * scale), round(high * scale)), scale)

    def choice(self, options: Sequence[T]) -> T:
        """One of the options."""
        return options[self.integer(0, len(options) - 1)]

    def sample(self, options: Sequence[T], count: int) -> list[T]:
        """So many different options, in random order."""
        left = list(options)
        return [left.pop(self.integer(0, len(left) - 1)) for _ in range(count)]

    def shuffled(self, options: Sequence[T]) -> list[T]:
        """All the options, in random order."""
        return self.sample(options, len(options))

    def vector(self, length: int, low: float, high: float, places: int = 0) -> list[Value]:
        """A list of decimals."""
        return [self.decimal(low, high, places) for _ in range(length)]

    def matrix(self, rows: int, columns: int, low: float, high: float, places: int = 0) -> list[list[Value]]:
        """Rows of decimals."""
        return [self.vector(columns, low, high, places) for _ in range(rows)]

    def distribution(self, length: int, places: int = 1) -> list[Value]:
        """Probabilities above 0 that sum to 1."""
        scale = 10**places
        cuts = [0, *sorted(self.sample(range(1, scale), length - 1)), scale]
        return [fraction(cuts[index + 1] - cuts[index], scale) for index in range(length)]


class Draw(Chance):
    """What a topic draws a problem from.

    `setting` is the position of the story that the question will tell. `fixed` holds the conventions and the
    inputs that the user has set: they replace whatever is drawn, so the rest should fit them.
    """

    def __init__(
        self, key: str, difficulty: Difficulty, fixed: dict[str, Data], stories: Sequence[str] = ()
    ) -> None:
        super().__init__(key)
        self.difficulty = difficulty
        self.fixed = fixed
        self.setting = 0
        self._stories = stories

    @property
    def story(self) -> str:
        """The id of the story that the question will tell. Set it to tell another."""
        return self._stories[self.setting]

    @story.setter
    def story(self, name: str) -> None:
        self.setting = self._stories.index(name)

    def level(self, easy: T, medium: T, hard: T) -> T:
        """The one of the three that belongs to this draw's difficulty."""
        return easy if self.difficulty == "easy" else medium if self.difficulty == "medium" else hard

    def length(self, *names: str, otherwise: int) -> int:
        """The length of the first of these inputs that is fixed."""
        return next((len(self.fixed[name]) for name in names if name in self.fixed), otherwise)

    def require(self, condition: object) -> None:
        """Give up this draw unless the condition holds."""
        if not condition:
            raise Unsuitable
