"""The meanings that a word can have. Each language's table gives the words for them."""

from __future__ import annotations

from collections.abc import Mapping
from enum import Enum, auto
from typing import NamedTuple

from verifier.document.facts import Quality, Trait
from verifier.document.notation.sizes import Rank


class Cue(Enum):
    __hash__ = object.__hash__

    # How a formula is presented.
    LET = auto()
    CONSIDER = auto()
    DEFINE = auto()
    NAME = auto()
    """As `DEFINE`, but too weak to give a defined name another meaning."""
    SUPPOSE = auto()
    IF = auto()
    WHERE = auto()
    WITH = auto()
    BECAUSE = auto()
    SO = auto()
    THEN = auto()
    SOLVE = auto()
    OPTIMISE = auto()
    SUBSTITUTE = auto()
    SATISFIES = auto()
    ANEW = auto()
    UNTRUE = auto()
    """The formula after it does not hold."""
    FAILS = auto()
    """The formula before it does not hold."""
    # How far a fact reaches.
    THROUGHOUT = auto()
    LOCALLY = auto()
    BACK = auto()
    """The sentence explains the one before it."""
    FORWARD = auto()
    """The sentence announces the display after it."""
    STILL = auto()
    """The sentence goes on under the provisos of the one before it."""
    # Facts that are no qualities.
    DEPENDS = auto()
    VARIABLE = auto()
    UP_TO_TERM = auto()
    UP_TO_FACTOR = auto()
    LOOSELY = auto()
    """The formula holds but for something that is not modelled."""
    BASE = auto()
    BASE_TWO = auto()
    BASE_TEN = auto()
    BASE_E = auto()
    MEAN = auto()
    FIRST_ORDER = auto()
    SECOND_ORDER = auto()
    THIRD_ORDER = auto()
    FOURTH_ORDER = auto()
    FIFTH_ORDER = auto()
    DROPPED_ORDER = auto()
    SMALL = auto()
    LARGE = auto()
    DUAL = auto()
    THROUGH = auto()
    AROUND = auto()
    GRADIENT = auto()
    MODULUS = auto()
    BETWEEN = auto()
    ABOVE = auto()
    BELOW = auto()
    AT_LEAST = auto()
    AT_MOST = auto()
    VANISHES = auto()
    ZERO = auto()
    ONE = auto()
    DIMENSIONAL = auto()
    # Grammar.
    IS = auto()
    NOT = auto()
    HEDGE = auto()
    OTHERS = auto()
    """What follows is what other people assume, or what would be nice."""
    AND = auto()
    OR = auto()
    BUT = auto()
    OF = auto()
    PREPOSITION = auto()
    IT = auto()
    WHICH = auto()
    WE = auto()
    ANY = auto()
    COLUMNS = auto()
    ROWS = auto()
    ENTRIES = auto()
    COMMA = auto()
    COLON = auto()
    FILLER = auto()
    UNKNOWN = auto()


NEGATIONS = (Cue.NOT, Cue.UNTRUE, Cue.FAILS)
HEDGES = (Cue.HEDGE, Cue.OTHERS)


class Frame(Enum):
    """What a phrase says of the standing of the words near it. Its spellings are patterns."""

    ELSEWHERE = auto()
    """What follows holds at another place, or in some cases only."""
    DEFERRED = auto()
    """The same, of what stands before it."""
    RECALLED = auto()
    """What was shown or defined elsewhere holds here too."""
    PRESENT = auto()
    """The sentence comes back to the matter at hand."""
    PROMISED = auto()
    SAME = auto()
    """A letter is what it was."""
    RENAMING = auto()
    KEEPING = auto()
    """A section goes on under the assumptions of the one before."""
    RESPECTIVE = auto()
    UNSETTLED = auto()
    """What the words before have said is not vouched for."""
    DISOWNED = auto()
    """The sentence ends by saying that the author does otherwise."""
    SOUGHT = auto()
    DOUBTED = auto()
    INSTANCE = auto()
    TENTATIVE = auto()
    """A case is taken first, and will be left."""
    GENERAL = auto()
    """It leaves such a case."""
    UNRESTRICTED = auto()
    """It leaves the latest assumption, tentative or not."""


class Noun(Enum):
    """A kind of thing whose qualities go with it for as long as its name does."""

    __hash__ = object.__hash__

    COVARIANCE = auto()
    SCALE = auto()
    PROBABILITY = auto()
    COUNT = auto()
    ONE_HOT = auto()
    PERMUTATION = auto()


class Factorisation(Enum):
    __hash__ = object.__hash__

    SINGULAR = auto()
    SPECTRAL = auto()
    QR = auto()
    CHOLESKY = auto()


Meaning = Cue | Quality | Rank | Noun | Trait | Factorisation
_DIRECTIONS = {
    "min": ("min", "least", "small", "low", "小"),
    "max": ("max", "large", "great", "high", "大", "尤"),
}


def direction_of(word: str) -> str:
    """`min` or `max`, if a word that speaks of an optimum says which."""
    found = (sign for sign, stems in _DIRECTIONS.items() if any(x in word.lower() for x in stems))
    return next(found, "")


class Language(NamedTuple):
    """Phrases are parted by commas. `solv(e|ed)` stands for each of its endings."""

    words: Mapping[Meaning, str]
    following: Mapping[Meaning, str]
    """The words that stand after what they govern."""
