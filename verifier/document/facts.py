"""What a document says of its symbols. Every fact has a subject, a scope and an origin."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, StrEnum
from typing import Generic, NamedTuple, TypeVar

from verifier.document.notation.names import Name, Slot, Use
from verifier.document.notation.sizes import Rank
from verifier.reading.source import Source
from verifier.reading.syntax import Link, Node
from verifier.terms import Shape


class How(StrEnum):
    DECLARED = "declared"
    STATED = "stated"
    CITED = "cited"
    CONVENTION = "convention"
    GUESSED = "guessed"


class Origin(NamedTuple):
    how: How
    source: Source | None = None
    offset: int = 0
    place: int = -1
    sentence: int = -1
    section: int = -1


class Scope(NamedTuple):
    """The places at which a fact holds, the last excluded. A place counts links and sentences."""

    start: int
    end: int


EVERYWHERE = Scope(0, 1 << 60)


class Quality(Enum):
    """What words can say of a symbol. The value is how a report says it."""

    __hash__ = object.__hash__

    POSITIVE = "positive"
    NONNEGATIVE = "not negative"
    NEGATIVE = "negative"
    NONZERO = "not zero"
    PROBABILITY = "between 0 and 1"
    BINARY = "0 or 1"
    SIGN = "−1 or 1"
    INTEGER = "an integer"
    COMPLEX = "complex"
    SQUARE = "square"
    SYMMETRIC = "symmetric"
    SKEW = "skew-symmetric"
    DIAGONAL = "diagonal"
    LOWER = "lower triangular"
    UPPER = "upper triangular"
    IDEMPOTENT = "idempotent"
    PROJECTION = "an orthogonal projection"
    INVOLUTORY = "its own inverse"
    STOCHASTIC = "normalised in each row"
    TRACELESS = "of trace 0"
    DEFINITE = "positive definite"
    SEMIDEFINITE = "positive semidefinite"
    INVERTIBLE = "invertible"
    ORTHOGONAL = "orthogonal"
    ORTHONORMAL = "orthonormal"
    ORTHOGONAL_COLUMNS = "orthogonal in its columns"
    ORTHONORMAL_ROWS = "orthonormal in its rows"
    UNIT = "of length 1"
    COMMUTING = "commuting"
    CENTRED = "centred"
    NORMALISED = "normalised to sum to 1"
    RESCALED = "normalised"
    """In length or in sum: the word does not say."""
    RANDOM = "random"
    FIXED = "fixed"
    INDEPENDENT = "independent"
    IDENTICAL = "independent and identically distributed"
    FUNCTION = "a function"
    UNUSUAL = "of a kind that is not modelled"
    ARBITRARY = "arbitrary"
    """It has no property but those that the same sentence, or a later one, gives it."""
    QUANTIFIED = "any value in its range"
    NEW = "introduced anew"
    """Nothing that an earlier section said of the letter holds of it."""
    RENEWED = "described anew"
    """The qualities that this section has given the letter may have been another thing's."""


FREEING = (Quality.ARBITRARY, Quality.QUANTIFIED, Quality.NEW, Quality.RENEWED)
KINDS = (Quality.RANDOM, Quality.FUNCTION, Quality.SQUARE, Quality.INTEGER, Quality.COMPLEX)
"""These are sorts, and last as long as the name does."""
_EXCLUSIVE = (
    {Quality.BINARY, Quality.SIGN, Quality.POSITIVE, Quality.NEGATIVE},
    {Quality.BINARY, Quality.SIGN, Quality.PROBABILITY},
    {Quality.SIGN, Quality.NONNEGATIVE},
    {Quality.CENTRED, Quality.NORMALISED},
    {Quality.DEFINITE, Quality.IDEMPOTENT, Quality.ORTHOGONAL},
    {Quality.DEFINITE, Quality.PROJECTION, Quality.ORTHOGONAL},
    {Quality.DEFINITE, Quality.IDEMPOTENT, Quality.INVOLUTORY},
    {Quality.SKEW, Quality.DIAGONAL},
    {Quality.SKEW, Quality.SYMMETRIC},
    {Quality.SKEW, Quality.DEFINITE},
    {Quality.LOWER, Quality.UPPER},
)


def are_exclusive(one: Quality, other: Quality) -> bool:
    """Whether next to nothing has both, so that whoever says the one has given up the other."""
    return one is not other and any({one, other} <= group for group in _EXCLUSIVE)


@dataclass(frozen=True, slots=True)
class Property:
    quality: Quality
    subjects: tuple[Use, ...]
    """Several only for a quality that they have together, such as commuting."""


class Trait(Enum):
    """What words can say of a function, or of the point at which it is best."""

    __hash__ = object.__hash__

    CONVEX = "convex"
    STRICTLY_CONVEX = "strictly convex"
    STRONGLY_CONVEX = "strongly convex"
    CONCAVE = "concave"
    STRICTLY_CONCAVE = "strictly concave"
    STRONGLY_CONCAVE = "strongly concave"
    INCREASING = "increasing"
    NONDECREASING = "non-decreasing"
    DECREASING = "decreasing"
    NONINCREASING = "non-increasing"
    SMOOTH = "smooth"
    """Its gradient is Lipschitz."""
    LIPSCHITZ = "Lipschitz"
    REGULAR = "any smooth function"
    SPECIAL = "of a special kind"
    """It has a property that no test function is given, such as being even or periodic."""
    OPTIMAL = "optimal"


@dataclass(frozen=True, slots=True)
class Behaviour:
    name: Name
    trait: Trait
    constant: Node | None = None
    is_of_members: bool = False
    """Whether it is said of each `fᵢ`, and not of `f`."""


@dataclass(frozen=True, slots=True)
class Tendency:
    """`h → 0`."""

    variable: Node
    point: Node


@dataclass(frozen=True, slots=True)
class Order:
    """That an approximation is an expansion up to some degree."""

    degree: int
    variable: Node | None
    point: Node | None


@dataclass(frozen=True, slots=True)
class Sort:
    """That a symbol is a scalar, a vector or a matrix, and perhaps of which size."""

    slot: Slot
    rank: Rank
    shape: Shape | None = None


@dataclass(frozen=True, slots=True)
class Relation:
    """A bound, a constraint, a condition, or an equation that the text has asserted."""

    link: Link


@dataclass(frozen=True, slots=True)
class Range:
    letter: str
    first: Node
    last: Node


@dataclass(frozen=True, slots=True)
class Dependence:
    """That a name is a function of a variable."""

    name: Name
    variable: Node


@dataclass(frozen=True, slots=True)
class Variables:
    """What a `const` or a `∝` is free of."""

    names: tuple[Name, ...]


@dataclass(frozen=True, slots=True)
class DroppedConstant:
    """That an equation is meant up to a constant term, or factor."""

    is_factor: bool


@dataclass(frozen=True, slots=True)
class Loosely:
    """That an equation is meant "up to" something else, or "in the limit"."""

    words: str


@dataclass(frozen=True, slots=True)
class Unexplained:
    """A case or an assumption that is set in words, of which only the first was understood."""

    word: str
    needs_a_loss: bool = False
    """Whether it could explain only a step in which symbols or terms come or go."""
    is_a_zero: bool = False
    """Whether it says that who knows what is zero."""


@dataclass(frozen=True, slots=True)
class LogarithmBase:
    base: Node


@dataclass(frozen=True, slots=True)
class Remark:
    """Words that were not understood: about a symbol, or naming a quality of who knows what."""

    name: Name | None
    quality: Quality | None = None
    is_predicate: bool = False
    """Whether they say something of it, as after "with" or "whose", and do not just name it."""
    ties: frozenset[str] | None = frozenset()
    """The letters of which a set is made, as A is in `x ∈ ker A`. None if it cannot be read."""

    def may_tie(self, letters: set[str]) -> bool:
        return bool(letters if self.ties is None else letters & self.ties)


Body = TypeVar("Body", covariant=True)


@dataclass(frozen=True, eq=False, slots=True)
class Fact(Generic[Body]):
    """Its body is one of the classes above, a `Definition` or a `Law`."""

    body: Body
    about: frozenset[str]
    """The letters, with their accents, under which it is looked up."""
    scope: Scope
    origin: Origin
    denied: bool = False
    rests_on: tuple[Link, ...] = ()
    """The claims by which the text arrives at it. It is void if one of them is refuted."""
