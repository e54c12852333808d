"""Laying two formulas over each other, to see which name stands in the place of which."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from verifier.document import conventions
from verifier.document.notation.names import integer, is_minus_one, is_number, unbracketed, use_of
from verifier.reading.syntax import Kind, Node

_NAME, _PRODUCT, _DIVISOR = (Kind.LETTER, ""), (Kind.JUXTAPOSED, ""), (Kind.FRACTION, "")
_OTHER_LETTER, _OTHER_INDICES = 0.2, 0.2
"""What each difference takes from the 1 that a pair of names scores."""
_HALF = Node(Kind.FRACTION, args=(integer(1), integer(2)))
_SYNONYMS = {"log": "ln"}


class Outline(NamedTuple):
    """A formula without its brackets, limits and type faces."""

    label: tuple[Kind, str]
    parts: tuple[Outline, ...] = ()
    name: Node | None = None
    """If it is one. Its parts are then its arguments."""

    @property
    def size(self) -> int:
        return 1 + sum(each.size for each in self.parts)


class Alignment(NamedTuple):
    score: float = 0
    """At most the number of parts that lie on each other."""
    names: tuple[tuple[Node, Node], ...] = ()

    def joined(self, other: Alignment) -> Alignment:
        return Alignment(self.score + other.score, self.names + other.names)


def outline(node: Node) -> Outline:
    factors = tuple(_factors(node))
    return factors[0] if len(factors) == 1 else Outline(_PRODUCT, factors)


def _factors(node: Node) -> Iterator[Outline]:
    node = unbracketed(node)
    kind, args = node.kind, node.args
    if use_of(node):
        yield Outline(_NAME, name=node)
    elif kind is Kind.JUXTAPOSED or (kind is Kind.TIMES and node.text in "·×"):
        pending = [*args]
        while pending:
            head = pending.pop(0)
            if use_of(head) and pending and _lists_names(pending[0]):
                yield Outline(_NAME, tuple(map(outline, pending.pop(0).args)), head)
            else:
                yield from _factors(head)
    elif kind is Kind.FRACTION:
        yield from () if is_number(args[0], "1") else _factors(args[0])
        yield Outline(_DIVISOR, (outline(args[1]),))
    elif kind is Kind.POWER and is_minus_one(args[1]):
        yield Outline(_DIVISOR, (outline(args[0]),))
    elif kind is Kind.POWER and args[0].text == conventions.EULER:
        yield Outline((Kind.FUNCTION, "exp"), (outline(args[1]),))
    elif kind is Kind.ROOT and args[1].kind is Kind.EMPTY:
        yield Outline((Kind.POWER, ""), (outline(args[0]), outline(_HALF)))
    elif kind is Kind.FUNCTION and node.text == "det":
        yield Outline((Kind.BARS, ""), (outline(args[0]),))
    else:
        text = "" if kind in (Kind.DERIVATIVE, Kind.GROUP) else _SYNONYMS.get(node.text, node.text)
        kept = args[:1] if kind in (Kind.BIG, Kind.INTEGRAL) else args
        yield Outline((kind, text), tuple(outline(x) for x in kept if x.kind is not Kind.EMPTY))


def _lists_names(node: Node) -> bool:
    return node.kind is Kind.GROUP and node.text[0] == "(" and all(map(use_of, node.args))


@lru_cache(maxsize=4096)
def aligned(ours: Outline, theirs: Outline) -> Alignment:
    """The best way to lay one on the other that keeps the order of terms and factors."""
    if ours.name and theirs.name:
        a, b = use_of(ours.name), use_of(theirs.name)
        assert a and b
        score = 1 - _OTHER_LETTER * (a.name.letter != b.name.letter)
        score -= _OTHER_INDICES * (len(a.subscripts) != len(b.subscripts))
        own = Alignment(score, ((ours.name, theirs.name),))
        return own.joined(_in_order(ours.parts, theirs.parts))
    if ours.label == theirs.label:
        return Alignment(1).joined(_in_order(ours.parts, theirs.parts))
    if _PRODUCT in (ours.label, theirs.label):
        return _in_order(*(x.parts if x.label == _PRODUCT else (x,) for x in (ours, theirs)))
    return Alignment()


def _in_order(ours: Sequence[Outline], theirs: Sequence[Outline]) -> Alignment:
    best = [Alignment()] * (len(theirs) + 1)
    for own in ours:
        row = [Alignment()]
        for at, other in enumerate(theirs):
            ways = (best[at + 1], row[at], best[at].joined(aligned(own, other)))
            row.append(max(ways, key=lambda each: round(each.score, 3)))
        best = row
    return best[-1]
