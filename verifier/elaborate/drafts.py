"""Expressions whose names are resolved but whose shapes are not yet known."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum, auto
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from verifier.document.notation.names import Name, Slot, slot_of
from verifier.reading.source import Span
from verifier.terms import OPERATIONS, Op

ENTRYWISE = "entrywise"
"""The data of a sum, a quotient or a power that acts on each entry, as in `a ⊙ (1 − a²)`."""


class Unreadable(Exception):
    """A formula cannot be given a meaning. The hint says what the author could add."""

    def __init__(self, reason: str, hint: str = "") -> None:
        super().__init__(reason)
        self.reason, self.hint = reason, hint


class Mismatch(Exception):
    """The shapes in a formula cannot fit."""

    def __init__(self, reason: str, span: Span | None) -> None:
        super().__init__(reason)
        self.reason, self.span = reason, span
        self.declared = False
        """Whether every symbol in the formula has a declared shape."""


class Unknown(NamedTuple):
    """A symbol before it has a shape."""

    name: Name
    indices: int = 0
    arguments: int = 0
    """How many arguments it takes, if it is an arbitrary function."""
    integer: bool = False
    depth: int = 0
    """0 if it is free; else how many binders of that name enclose it."""
    by_outcome: bool = False
    """Whether it is the values of a random variable, so that its last index counts outcomes."""
    stands_for: int = 0
    """If so: how many indices the variable has."""
    made: bool = False
    """Whether it is part of a probability table, and no symbol of the author's."""
    is_a_set: bool = False
    """Whether it is positive at the members of the set that has its name."""

    @property
    def slot(self) -> Slot:
        return slot_of(self.name, self.stands_for if self.by_outcome else self.indices)


class Pending(StrEnum):
    """The operations of drafts alone. Shapes decide which term each becomes."""

    UNKNOWN = auto()
    """A symbol, with its indices and then its arguments."""
    BARS = auto()
    """An absolute value, a length or a determinant."""
    DOT = auto()
    """The inner product of two vectors, or else a product."""
    INNER = auto()
    """The inner product of two things of one shape."""
    TWO_NORM = auto()
    """The length of a vector, or the spectral norm of a matrix."""
    FLIP = auto()
    """A transpose that spares scalars."""
    MEMBER = auto()
    """The i-th of the values stacked in a matrix."""
    PART = auto()
    """A block of a partition."""
    EXTENT = auto()
    """The last value of an index."""
    DIMENSION = auto()
    """The length of a vector, or how many rows a matrix has."""
    FROM_ZERO = auto()
    """The place of an entry that is counted from zero."""
    ZERO_LIKE = auto()
    """Zeros, in the shape of its operand."""
    SHAPED = auto()
    """A symbol, with the shape of the second operand."""
    LET = auto()
    """Variable, body, value. The variable has the shape of its value."""
    EACH = auto()
    """The same, but the variable is each entry of the value in turn."""
    ALONG = auto()
    """The same, but the variable is a vector, or each row of a matrix in turn."""
    PLUS = auto()
    """The positive part of a number or a vector, or the pseudo-inverse of a matrix."""
    MATRIX_INVERSE = auto()
    """`F⁻¹(x)` of a matrix F(x). For a scalar it is the second operand, if there is one."""
    GATHERED = auto()
    """Index and body: the vector of all the members of a family of numbers."""
    LENGTH = auto()
    """The size of a number, a vector or a matrix, as a number."""
    LAID_OUT = auto()
    """A derivative, and its body. It is transposed if the data says whether that is a scalar."""
    EVERY = auto()
    """The comparison in its data, of each entry."""

    # Probability, which `probability.lowering` removes before any shape is inferred.
    ITEMS = auto()
    """A list."""
    VARIABLE = auto()
    """A random variable, and the point at which it is taken."""
    SEQUENCE = auto()
    """The members of a family of variables, from one to another."""
    DENSITY = auto()
    """Three lists: parameters, variables and conditions. The data is the distribution's name."""
    LAW = auto()
    """The same, where it only says what an average is under."""
    EXPECTATION = auto()
    """A body, and the law that it is averaged under, which may leave things unsaid."""
    OVER = auto()
    """Some variables, a body that is summed or integrated over their values, and perhaps limits."""
    EVENT = auto()
    """A symbol that names an event: 1 if it occurs, and else 0."""


LETS = frozenset({Pending.LET, Pending.EACH, Pending.ALONG})
_BINDERS = (
    LETS | {Pending.GATHERED} | {op for op, operation in OPERATIONS.items() if operation.binds}
)


_FREE_OF_ALL = frozenset({Pending.EXTENT, Pending.ZERO_LIKE})
_LIKE_THE_FIRST = frozenset({Op.NAMED, Pending.SHAPED})
_NONE: frozenset[Unknown] = frozenset()


@dataclass(eq=False, slots=True, init=False)
class Draft:
    op: Op | Pending
    args: tuple[Draft, ...]
    data: Any
    span: Span | None
    free: frozenset[Unknown]

    def __init__(
        self, op: Op | Pending, args: tuple[Draft, ...], data: Any, span: Span | None = None
    ) -> None:
        self.op, self.args, self.data, self.span = op, args, data, span
        if op is Pending.UNKNOWN:
            free, others = frozenset([data]), args
        elif not args or op in _FREE_OF_ALL:
            free, others = _NONE, ()
        elif op in _LIKE_THE_FIRST:
            free, others = args[0].free, ()
        elif op in _BINDERS:
            free, others = args[1].free - args[0].free, args[2:]
        else:
            free, others = args[0].free, args[1:]
        for arg in others:
            if not arg.free <= free:
                free |= arg.free
        self.free = free

    def walk(self) -> Iterator[Draft]:
        seen: dict[Draft, None] = {}
        pending = [self]
        while pending:
            if (node := pending.pop()) not in seen:
                seen[node] = None
                pending += node.args[::-1]
        return iter(seen)


def draft(op: Op | Pending, *args: Draft, data: Any = None) -> Draft:
    return Draft(op, args, data)


_fraction = lru_cache(maxsize=256)(Fraction)


def constant(value: int | Fraction) -> Draft:
    return Draft(Op.NUMBER, (), _fraction(value))


def difference(left: Draft, right: Draft) -> Draft:
    return draft(Op.ADD, left, draft(Op.NEG, right))


def from_zero(index: Draft) -> Draft:
    return draft(Pending.FROM_ZERO, index)


def named(spelling: str, value: Draft, *shown: Draft) -> Draft:
    return draft(Op.NAMED, value, *shown, data=spelling)
