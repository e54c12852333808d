"""Values on which a pass rests, though the text may have left them behind."""

from __future__ import annotations

from typing import Any

from verifier.document import conventions
from verifier.document.facts import Fact, How, Relation
from verifier.document.model import Item
from verifier.document.notation.definitions import Definition
from verifier.document.notation.forms import EQUATING, is_literal, is_zero
from verifier.document.notation.names import bases_in, light, names_in, use_of, uses_in, whole_name
from verifier.elaborate.reading import Reading
from verifier.reading.syntax import Link, Node


def special_case(item: Item, reading: Reading) -> Link | None:
    """One that was only remarked on, or that the step shows no sign of using.

    A numerical answer shows that a value is still meant.
    """
    is_worked_out = is_literal(item.link.right) and not is_zero(item.link.right)
    for fact in reading.facts:
        body = fact.body
        if isinstance(body, Definition | Relation) and body.link:
            is_passing = isinstance(body, Definition) and body.is_passing
            if (is_passing and not is_worked_out) or _is_carried(body.link, fact, item):
                return body.link
    return None


def is_left_behind(fact: Fact[Any], item: Item) -> bool:
    """Whether the step plainly treats as a variable what the fact gives a value."""
    body = fact.body
    if isinstance(body, Definition) and body.is_passing:
        # Whoever still writes the letter in the answer has given it no value.
        return body.use.name in names_in(item.link.right)
    if not (isinstance(body, Definition | Relation) and body.link):
        return False
    is_varied = whole_name(body.link.left) in item.setting.usage.varied
    return is_varied and is_literal(body.link.right) and _is_carried(body.link, fact, item)


def _is_carried(value: Link, fact: Fact[Any], item: Item) -> bool:
    """Whether both sides keep what an earlier sentence set to a number, or to what they also keep.

    Such a value hides a wrong sign or power, and whoever meant it would have put it in.
    """
    if value.sign not in EQUATING or fact.origin.how is not How.STATED:
        return False
    if light(value.left) in item.fixed or not (use_of(value.left) or is_zero(value.right)):
        return False
    is_number = is_literal(value.right) or bases_in(value.right) == {conventions.IDENTITY}
    if not (is_number or use_of(value.right)):
        return False
    parts = (value.left,) if is_number else (value.left, value.right)
    return all(_keeps(side, each) for side in (item.link.left, item.link.right) for each in parts)


def _keeps(side: Node, part: Node) -> bool:
    if name := whole_name(part):
        return any(each.labelled().name == name for each in uses_in(side))
    return light(part) in map(light, side.walk())
