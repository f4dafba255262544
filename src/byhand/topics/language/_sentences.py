"""Drawing sentences that read as English, and versions of them that differ by a few words."""

from collections.abc import Sequence

from byhand.author import Draw

# Within a scene, any choice of words makes sense. No word that can follow "a" starts with a vowel.
_SCENES = [
    {role: words.split() for role, words in scene.items()}
    for scene in (
        {
            "trait": "small hungry young black playful",
            "subject": "cat dog fox puppy kitten",
            "verb": "chased watched followed found caught",
            "quality": "grey tiny brown frightened",
            "object": "mouse bird rabbit squirrel frog",
            "place": "garden barn shed park",
        },
        {
            "trait": "tired busy careful keen",
            "subject": "student teacher writer lawyer doctor",
            "verb": "read wrote checked printed finished",
            "quality": "long short difficult dull",
            "object": "report letter paper story",
            "place": "library classroom study hall",
        },
        {
            "trait": "cheerful nervous proud clever",
            "subject": "chef baker waiter guest",
            "verb": "served tasted sliced ordered dropped",
            "quality": "large warm fresh sweet",
            "object": "cake pie loaf tart pancake",
            "place": "kitchen hotel restaurant canteen",
        },
    )
]
_COMMON = {"the": ["the"], "a": ["a"], "in": ["in"], "time": ["today", "yesterday", "earlier", "recently"]}
_OPTIONAL = ("trait", "quality", "time")
_ORDER = ("the", "trait", "subject", "verb", "a", "quality", "object", "in", "the", "place", "time")
_ROLES = {
    word: (role, scene) for scene in _SCENES for role, words in (scene | _COMMON).items() for word in words
}


def sentence(draw: Draw, length: int, *, timed: bool = False) -> list[str]:
    """A sentence of 5 to 11 words, such as "the cat chased a grey mouse in the garden".

    One that is `timed` ends with a word such as "today", and has at least 6.
    """
    scene = draw.choice(_SCENES) | _COMMON
    roles = _ORDER if length >= 9 else _ORDER[:7] + _ORDER[10:]
    absent = draw.sample(_OPTIONAL[:-1] if timed else _OPTIONAL, len(roles) - length)
    return [draw.choice(scene[role]) for role in roles if role not in absent]


def _alternatives(word: str) -> list[str]:
    role, scene = _ROLES.get(word, ("the", _COMMON))
    return [other for other in (scene | _COMMON)[role] if other != word]


def changed(draw: Draw, words: Sequence[str], count: int) -> list[str]:
    """The sentence with so many words replaced by others that fit. Unknown words become "the"."""
    result = list(words)
    places = [place for place, word in enumerate(words) if _alternatives(word)]
    for place in draw.sample(places, min(count, len(places))):
        result[place] = draw.choice(_alternatives(words[place]))
    return result


def _spare_places(words: Sequence[str]) -> list[int]:
    return [place for place, word in enumerate(words) if word in _ROLES and _ROLES[word][0] in _OPTIONAL]


def spare(words: Sequence[str]) -> int:
    """How many words the sentence can lose and still read well."""
    return len(_spare_places(words))


def shortened(draw: Draw, words: Sequence[str], count: int = 1) -> list[str]:
    """The sentence without so many words: if possible, ones that it can spare. One word always stays."""
    count, places = max(0, min(count, len(words) - 1)), _spare_places(words)
    dropped = draw.sample(places if len(places) >= count else range(len(words)), count)
    return [word for place, word in enumerate(words) if place not in dropped]


def reordered(words: Sequence[str]) -> list[str]:
    """The sentence with its closing time or place, if it has one, moved to the front."""
    cut = -1 if words[-1] in _COMMON["time"] else -3 if list(words[-3:-2]) == ["in"] else 0
    return [*words[cut:], *words[:cut]]


def padded(draw: Draw, words: Sequence[str], count: int) -> list[str]:
    """The sentence with up to two words put in before its verb or, if that is unknown, its last word."""
    verbs = (place for place, word in enumerate(words) if word in _ROLES and _ROLES[word][0] == "verb")
    place = next(verbs, len(words) - 1)
    extra = [draw.choice(("then", "also")), draw.choice(("quickly", "quietly", "finally"))]
    return [*words[:place], *extra[:count], *words[place:]]


def fixed_words(draw: Draw, *names: str) -> list[str]:
    """The words of the first of these texts, or lists of texts, that the user has fixed."""
    text = next((draw.fixed[name] for name in names if draw.fixed.get(name)), "")
    return str(draw.choice(text) if isinstance(text, list) else text).split()


def pair(draw: Draw, names: Sequence[str], words: Sequence[str], other: Sequence[str]) -> dict[str, str]:
    """A sentence and its version as two inputs. If one input is fixed, the version goes to the other."""
    first, second = reversed(names) if names[1] in draw.fixed else names
    return {first: " ".join(words), second: " ".join(other)}
