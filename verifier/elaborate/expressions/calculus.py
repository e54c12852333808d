"""Limits and integrals."""

from __future__ import annotations

from dataclasses import replace

from verifier.document import conventions
from verifier.document.facts import Relation
from verifier.document.notation.builtins import DISTRIBUTIONS, formula
from verifier.document.notation.forms import INTERVALS
from verifier.document.notation.laws import calls_in
from verifier.document.notation.names import (
    Name,
    Slot,
    bases_in,
    call_of,
    light,
    names_in,
    use_of,
    whole_name,
)
from verifier.document.notation.sizes import set_letter
from verifier.elaborate.context import Context
from verifier.elaborate.drafts import Draft, Unreadable, constant, draft
from verifier.elaborate.expressions import optima, sums
from verifier.elaborate.expressions.algebra import relate
from verifier.elaborate.expressions.conditions import comparisons
from verifier.elaborate.expressions.variables import variable_of
from verifier.elaborate.probability import totals
from verifier.reading.printing import unicode
from verifier.reading.syntax import Kind, Node
from verifier.terms import Op


def big(context: Context, node: Node) -> Draft:
    if node.text == "lim":
        return _limit(context, *node.args[:2])
    if optima.is_optimum(context, node):
        return optima.optimum(context, node)
    total = totals.over(context, node) if node.text == "sum" else None
    return total or sums.over_indices(context, node)


def _limit(context: Context, body: Node, below: Node) -> Draft:
    if below.kind is Kind.LIST and all(each.kind is Kind.RELATION for each in below.args):
        below, *provisos = below.args
        for sign, *sides in (each for proviso in provisos for each in comparisons(proviso)):
            context.work.conditions.append(relate(sign, *map(context.read, sides)))
    if below.kind is not Kind.RELATION or below.text != "→":
        raise Unreadable(f"the limit `{unicode(below)}` cannot be read")
    name, point = variable_of(context, below.args[0]), below.args[1]
    declared = context.work.declared
    is_shaping = any(shape and name.base in shape.names for shape in declared.shapes.values())
    # A limit along the reals is one along the integers too, but only the latter may exist.
    oscillates = any(node.text in ("sin", "cos", "tan") for node in body.walk())
    if name.base in declared.sizes and not name.bold and (is_shaping or oscillates):
        raise Unreadable(f"a limit in the size `{name}` cannot be checked")
    side = None
    if point.kind is Kind.POWER and point.args[1].kind is Kind.MARK:
        point, side = point.args[0], point.args[1].text
    elif point.kind in (Kind.LETTER, Kind.NUMBER):
        low, high = _bounds(context, name)
        side = "+" if point == low else "-" if point == high else None
    inner, variable = context.binding(name)
    value = inner.read(body)
    if variable.data not in value.free:
        raise Unreadable(f"it is not said how the expression depends on `{name}`")
    return draft(Op.LIMIT, variable, value, context.read(point), data=side)


def _bounds(context: Context, name: Name) -> tuple[Node | None, Node | None]:
    """The ends of a scalar's range, as they are declared or stated."""
    low = high = None
    stated = reversed(context.work.facts(Relation, [name.base]))
    for fact in (*context.work.declared.facts, *stated):
        link = fact.body.link
        if link.sign in "<≤>≥" and not fact.rests_on:
            smaller, larger = (link.left, link.right)[:: 1 if link.sign in "<≤" else -1]
            low = smaller if whole_name(larger) == name else low
            high = larger if whole_name(smaller) == name else high
    return low, high


def _end(context: Context, node: Node) -> Draft:
    """A limit of an integral, which may be written `x = 0`, or `(∞ − μ)/σ` after a substitution."""
    if node.kind is Kind.RELATION and node.text == "=":
        node = node.args[1]
    sign = _sign_of_infinity(node)
    if not sign:
        return context.read(node)
    return draft(Op.INFINITY) if sign > 0 else draft(Op.NEG, draft(Op.INFINITY))


def _sign_of_infinity(node: Node) -> int:
    """0 unless it is ∞, scaled and shifted. The scale is taken to be positive."""
    if node.kind is Kind.MARK:
        return int(node.text == "∞")
    if node.kind is Kind.NEGATIVE:
        return -_sign_of_infinity(node.args[0])
    parts = node.args[:1] if node.kind in (Kind.FRACTION, Kind.ROOT) else node.args
    is_linear = (
        node.kind in (Kind.SUM, Kind.JUXTAPOSED, Kind.TIMES, Kind.GROUP) or parts != node.args
    )
    return sum(map(_sign_of_infinity, parts)) if is_linear else 0


def _substituted(context: Context, node: Node) -> Node:
    """`∫ f d(g(x))` is `∫ f g′(x) dx`, between limits that are those of x."""
    body, below, above, written = node.args
    call = call_of(written)
    letters = bases_in(call.arguments if call and call.arguments else written)
    ends = (end.args[-1] if end.kind is Kind.RELATION else end for end in (below, above))
    letters -= bases_in(*ends)
    candidates = [each for each in conventions.USUAL_DUMMIES if each in letters]
    candidates = [each for each in candidates if each in bases_in(body)] or candidates
    is_scalar = call or not any(each.bold or each.letter.isupper() for each in names_in(written))
    if len(candidates) != 1 or not is_scalar:
        raise Unreadable(f"it is unclear what the variable of `d{unicode(written)}` is")
    variable = Node(Kind.LETTER, candidates[0])
    slope = Node(Kind.DERIVATIVE, "d", (written, variable), span=written.span)
    return replace(node, args=(Node(Kind.TIMES, "×", (body, slope)), below, above, variable))


def _support(context: Context, variable: Node) -> list[Draft]:
    """That of a named law which the link takes at the variable."""
    calls = (use for side in context.work.sides for _, use in calls_in(side))
    for use in calls if not context.sealed else ():
        law = DISTRIBUTIONS.get(use.name.base) if len(use.name.base) > 1 else None
        items = use.arguments.args if use.arguments else ()
        if law and law.support and len(items) == len(law.parameters) and items[0] == variable:
            ends = list(map(formula, law.support))
            if not law.discrete and not names_in(*ends) and not all(map(_sign_of_infinity, ends)):
                return [_end(context, each) for each in ends]
    return []


def integral(context: Context, node: Node) -> Draft:
    if total := totals.over(context, node):
        return total
    body, below, above, written = node.args
    if not use_of(written):
        return context.read(_substituted(context, node))
    name = variable_of(context, written)
    inner, variable = context.binding(name)
    use = use_of(written)
    if use and use.subscripts and context.is_index(use.subscripts[-1]):
        raise Unreadable(f"an integral over the member `{name}` of a family cannot be checked")
    value = inner.read(body)
    if below.text in INTERVALS and above.kind is Kind.EMPTY:
        below, above = below.args
    elif light(below) == light(written) and above.kind is Kind.EMPTY:
        below = above
    if below.kind is not Kind.EMPTY and above.kind is not Kind.EMPTY:
        ends = [_end(context, below), _end(context, above)]
        for support in (
            each for point, each in context.work.supports if point is variable and each
        ):
            ends = [
                support[sign > 0] if (sign := _sign_of_infinity(written)) else end
                for written, end in zip((below, above), ends, strict=True)
            ]
        return draft(Op.INTEGRAL, variable, value, *ends)
    if below.kind is not Kind.EMPTY and set_letter(below) != "R":
        raise Unreadable(f"the region `{unicode(below)}` cannot be read")
    infinity = draft(Op.INFINITY)
    low, high = _bounds(context, name)
    if low or high:
        start = context.read(low) if low else draft(Op.NEG, infinity)
        return draft(Op.INTEGRAL, variable, value, start, context.read(high) if high else infinity)
    if Slot(name) not in context.work.declared.shapes and below.kind is Kind.EMPTY:
        if ends := _support(context, written):
            return draft(Op.INTEGRAL, variable, value, *ends)
        if any(each is variable for each in context.work.positive):
            context.work.guesses[f"`{name}` runs over the positive numbers"] = None
            return draft(Op.INTEGRAL, variable, value, constant(0), infinity)
        context.work.guesses[f"`{name}` runs over its whole space"] = None
    return draft(Op.INTEGRAL, variable, value)
