"""What membership of a set says of a symbol of the running text."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from verifier.document.declarations import limits_of
from verifier.document.facts import Property, Quality, Relation, Remark, Sort
from verifier.document.notation.forms import ZERO, is_literal, value_of
from verifier.document.notation.names import Use, bases_in
from verifier.document.notation.sizes import Rank, set_letter, shape_of_set
from verifier.reading.syntax import Kind, Link, Node

_PAIRS: dict[frozenset[object], Quality] = {
    frozenset({0, 1}): Quality.BINARY,
    frozenset({-1, 1}): Quality.SIGN,
}
_QUALITIES = {"N": Quality.INTEGER, "Z": Quality.INTEGER, "C": Quality.COMPLEX}
_MOST_MEMBERS = 5


def membership(
    subject: Node, use: Use, link: Link
) -> Iterator[Sort | Property | Relation | Remark]:
    """Of `x ∈ ℝⁿ`, `x ∈ (0, 1]`, `S ∈ 𝕊₊₊` or `t ∈ {0, 1}`."""
    numbers = link.right
    shape, is_group = shape_of_set(numbers), numbers.kind is Kind.GROUP
    if shape or (is_group and is_literal(numbers)):
        yield Sort(use.slot, Rank.of(shape) if shape else Rank.SCALAR, shape)
    elif numbers.kind is Kind.UNREADABLE:
        yield Remark(use.name, ties=None)
    else:
        is_made = numbers.kind in (Kind.JUXTAPOSED, Kind.DERIVATIVE)
        yield Remark(use.name, ties=frozenset(bases_in(numbers) if is_made else ()))
    quality = _QUALITIES.get(set_letter(numbers))
    if quality is Quality.COMPLEX or (quality and shape and shape.is_scalar):
        yield Property(quality, (use,))
    if is_group and numbers.text[0] == "{":
        yield from _listed(subject, use, link)
    elif shape or (is_group and len(numbers.args) == 2):
        for sign, limit in limits_of(subject, numbers):
            yield Relation(replace(link, left=subject, sign=sign, right=limit))


def _listed(subject: Node, use: Use, link: Link) -> Iterator[Property | Relation]:
    members = [each for item in link.right.args for each in _both_signs(item)]
    if quality := _PAIRS.get(frozenset(map(value_of, members))):
        yield Property(quality, (use,))
    elif 1 < len(members) <= _MOST_MEMBERS and all(map(is_literal, members)):
        gaps = (Node(Kind.SUM, args=(subject, Node(Kind.NEGATIVE, args=(n,)))) for n in members)
        product = Node(Kind.TIMES, "×", tuple(Node(Kind.GROUP, "()", (each,)) for each in gaps))
        yield Relation(replace(link, left=product, sign="=", right=ZERO))


def _both_signs(item: Node) -> tuple[Node, ...]:
    if item.kind is not Kind.PLUS_MINUS:
        return (item,)
    return item.args[0], Node(Kind.NEGATIVE, args=item.args)
