"""Values on which a pass rests, though the text may have left them behind."""

from __future__ import annotations

from typing import Any

from verifier.document.facts import Fact, How, Relation
from verifier.document.model import Item
from verifier.document.notation.definitions import Definition
from verifier.document.notation.forms import EQUATING, is_literal, is_zero, value_of
from verifier.document.notation.names import uses_in, whole_name
from verifier.elaborate.reading import Reading
from verifier.reading.syntax import Link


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


def _is_carried(value: Link, fact: Fact[Any], item: Item) -> bool:
    """Whether both sides keep a letter that an earlier sentence made 0, 1 or its own sibling.

    Such a value hides a wrong sign or power, and whoever meant it would have put it in.
    """
    name, other = whole_name(value.left), whole_name(value.right)
    is_sibling = name and other and name.base == other.base
    if value.sign not in EQUATING or not (name and (is_sibling or value_of(value.right) in (0, 1))):
        return False
    is_earlier = fact.origin.how is How.STATED and name not in item.fixed
    kept = (
        {x.labelled().name for x in uses_in(side)} for side in (item.link.left, item.link.right)
    )
    return is_earlier and all({name, other or name} <= each for each in kept)
