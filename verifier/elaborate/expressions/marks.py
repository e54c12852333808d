"""Marks on a whole expression: conjugates, means, the pseudo-inverse and the positive part."""

from __future__ import annotations

from verifier.document.notation.names import use_of
from verifier.elaborate import complexes, lookup
from verifier.elaborate.context import Context
from verifier.elaborate.drafts import ENTRYWISE, Draft, Pending, Unreadable, constant, draft, named
from verifier.elaborate.expressions import statistics
from verifier.reading.printing import unicode
from verifier.reading.syntax import Kind, Node
from verifier.terms import Op


def accented(context: Context, node: Node) -> Draft:
    use = use_of(node)
    if not (use and context.knows(use.slot)) and (value := complexes.conjugated(context, node)):
        return value
    if node.text == "dagger" and not (use and context.knows(use.slot)):
        return draft(Op.PSEUDOINVERSE, context.read(node.args[0]))
    if use is None and (value := statistics.mean_of(context, node)):
        return value
    if use is None:
        raise Unreadable(f"`{unicode(node)}` has no value that can be checked")
    return lookup.resolve(context, use)


def raised(context: Context, base: Draft, exponent: Node) -> Draft | None:
    """A superscript that is no plain exponent."""
    if exponent.kind is Kind.MARK and exponent.text == "+":
        return draft(Pending.PLUS, base)
    if complexes.is_adjoint(context.work, exponent) and not context.is_bound_index(exponent.text):
        return complexes.adjoint(base)
    if exponent.kind is Kind.TIMES and exponent.args[0].kind is Kind.EMPTY:
        return draft(Op.POW, base, context.read(exponent.args[1]), data=ENTRYWISE)
    return None


def positive_part(context: Context, value: Draft) -> Draft:
    return named("{0:A}₊", draft(Op.MAX, value, constant(0)), value)
