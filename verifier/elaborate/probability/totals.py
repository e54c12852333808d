"""Sums and integrals over the values of random variables."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from verifier.document import conventions
from verifier.document.notation.laws import calls_in, is_distribution
from verifier.document.notation.names import (
    Use,
    letter,
    names_in,
    use_of,
)
from verifier.elaborate import lookup
from verifier.elaborate.context import Context, fixed
from verifier.elaborate.drafts import Draft, Pending, draft
from verifier.elaborate.expressions import sums
from verifier.elaborate.probability.mentions import (
    comparison,
    is_density,
    items_of,
    sequence_in,
    symbol_in,
    use_in,
)
from verifier.elaborate.probability.nodes import (
    is_variable,
    product,
)
from verifier.reading.syntax import Kind, Node
from verifier.terms import Op


def over(context: Context, node: Node) -> Draft | None:
    """A sum or an integral over the values of random variables, if that is what it is."""
    body, below, above, *written = node.args
    is_sum = node.kind is Kind.BIG
    provisos: list[Node] = []
    if is_sum:
        if above.kind is not Kind.EMPTY or below.kind is Kind.EMPTY or sums.lists_values(below):
            return None
        for each in below.args if below.kind is Kind.LIST else (below,):
            is_range = each.kind is not Kind.RELATION or each.text == "∈"
            written += [each.args[0] if each.kind is Kind.RELATION else each] * is_range
            provisos += [each] * (not is_range or sums.lists_values(each))
        written = written or [provisos[0].args[0]]
    elif below.kind is Kind.RELATION and below.text != "∈":
        provisos.append(below)
    names = {name.base for name in names_in(*written)}
    is_unlimited = above.kind is Kind.EMPTY and (is_sum or below.kind is not Kind.EMPTY)
    if not _varies_a_density(context, body, names, is_sum=is_sum, is_unlimited=is_unlimited):
        return None
    plain = [each for each in written if not sequence_in(context, each)]
    if not all(use_of(each) or each.text.startswith("(,") for each in plain):
        return None
    slots = {use_in(context, each).labelled().slot: each for each in plain if use_of(each)}
    own = {slot: symbol_in(context, each) for slot, each in slots.items()}
    inner = context.giving({slot: fixed(it) for slot, it in own.items()})
    inner = replace(inner, is_abstract=True)
    value = product(*(comparison(inner, each) for each in provisos), inner.read(body))
    limits = [context.read(each) for each in (below, above)] if above.kind is not Kind.EMPTY else []
    items = items_of(inner, written)
    if not all(is_variable(each) or each.op == Pending.SEQUENCE for each in items):
        return None
    op = Op.SUM if is_sum else Op.INTEGRAL
    return draft(Pending.OVER, draft(Pending.ITEMS, *items), value, *limits, data=op)


def _below(use: Use) -> Iterator[Use]:
    """The densities in the subscript of an average."""
    return (it for _, it in calls_in(Node(Kind.JUXTAPOSED, args=use.subscripts)))


def _varies_a_density(
    context: Context, body: Node, names: set[str], *, is_sum: bool, is_unlimited: bool
) -> bool:
    """Whether some letters are points of a density, here or in a definition, and are no indices."""
    uses = [use for use in map(use_of, body.walk()) if use]
    if is_sum and any(each.text in names for use in uses for each in use.subscripts):
        return False
    calls = [use for _, use in calls_in(body)]
    defined = (each.body for use in uses for each in context.work.definitions(use.labelled().slot))
    calls += [use for each in defined for _, use in calls_in(each)]
    if (
        is_sum
        and not any(map(context.work.declared.ranges.get, names))
        and names <= conventions.POINTS
    ):
        calls += (it for head in context.work.calls for it in (head, *_below(head)))
    return any(
        use.arguments is not None
        and not names.isdisjoint(name.base for name in names_in(use.arguments))
        and not is_distribution(Node(Kind.JUXTAPOSED, args=(letter(use.name.base), use.arguments)))
        and is_density(context, use)
        and not any(map(context.work.is_declared, context.work.definitions(use.labelled().slot)))
        and (is_unlimited or lookup.known(context, use) is None)
        for use in calls
    )
