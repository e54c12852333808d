"""An undefined function of which the text gives the values at some points, as in `u(0) = 0`."""

from __future__ import annotations

from dataclasses import replace

from verifier.document import conventions
from verifier.document.facts import Fact
from verifier.document.notation.definitions import Definition, is_density
from verifier.document.notation.forms import has, is_literal, value_of
from verifier.document.notation.names import Use
from verifier.elaborate import lookup
from verifier.elaborate.context import Context
from verifier.elaborate.drafts import Draft, difference, draft, named
from verifier.reading.syntax import Kind, Node
from verifier.terms import Op


def through_its_values(context: Context, use: Use) -> Draft | None:
    """Any smooth u with `u(a) = c` is `c + (x − a) ũ(x)`, and so on for each further point."""
    assert use.arguments is not None
    work, point = context.work, use.arguments.args[0]
    stated = _values(context, use)
    if not stated or use.arguments.args[1:] or is_density(use):
        return None
    rest = use.name._replace(base=use.name.base + conventions.REMAINDER)
    value, at = lookup.unknown(context, replace(use, name=rest)), context.read(point)
    pairs = [(context.read(place), context.read(each.body.body)) for place, each in stated.items()]
    value = draft(Op.MUL, *(difference(at, place) for place, _ in pairs), value)
    for place, height in pairs:
        others = (each for each, _ in pairs if each is not place)
        shares = (draft(Op.DIV, difference(at, x), difference(place, x)) for x in others)
        if height.op is not Op.ZERO:
            value = draft(Op.ADD, value, draft(Op.MUL, height, *shares))
    for each in stated.values():
        work.use(each)
    work.conventions[f"{rest} is {use.name} with its stated values divided out"] = None
    return named(f"{use.name}({{0}})", value, at)


def _values(context: Context, use: Use) -> dict[Node, Fact[Definition]]:
    """By their points, where the link takes an integral or an evaluation bracket."""
    work = context.work
    spans = any(has(side, Kind.INTEGRAL, Kind.EVALUATED) for side in work.sides)
    facts = work.setting.facts.definitions(use.slot) if spans and not use.subscripts else ()
    calls = ((x.body.use.arguments, x) for x in facts if is_literal(x.body.body) and not x.rests_on)
    single = ((group.args[0], each) for group, each in calls if group and len(group.args) == 1)
    return {point: each for point, each in single if value_of(point) is not None}
