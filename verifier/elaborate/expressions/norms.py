"""Bars and norms."""

from __future__ import annotations

from fractions import Fraction

from verifier.document import conventions
from verifier.document.notation.names import (
    is_number,
    spelling,
)
from verifier.elaborate.context import Context
from verifier.elaborate.drafts import (
    Draft,
    Pending,
    Unreadable,
    constant,
    draft,
    named,
)
from verifier.elaborate.expressions import sets, spectra
from verifier.elaborate.expressions.progressions import INDEX
from verifier.reading.syntax import Kind, Node
from verifier.terms import Op


def bars(context: Context, node: Node) -> Draft:
    if count := sets.counted(context, node.args[0]):
        return context.read(count)
    return draft(Pending.BARS, context.read(node.args[0]))


def norm(context: Context, node: Node) -> Draft:
    body, kind = context.read(node.args[0]), node.args[1]
    if kind.kind is Kind.EMPTY or spelling(kind) in conventions.FROBENIUS:
        return draft(Op.NORM, body)
    if is_number(kind, "2"):
        return draft(Op.NORM if context.work.choices.frobenius else Pending.TWO_NORM, body)
    if spelling(kind) == "op":
        return draft(Pending.TWO_NORM, body)
    if spelling(kind) == "*":
        return spectra.nuclear_norm(context, body)
    inner, index = context.fresh(INDEX, integer=True)
    magnitude = draft(Op.ABS, draft(Op.ENTRY, body, index))
    limits = constant(1), draft(Pending.DIMENSION, body)
    if spelling(kind) == "∞":
        return named("‖{0}‖∞", draft(Op.MAXIMUM, index, magnitude, *limits), body)
    if is_number(kind, "1"):
        return named("‖{0}‖₁", draft(Op.SUM, index, magnitude, *limits), body)
    if kind.kind is Kind.NUMBER and kind.text.isdigit() and len(kind.text) > 1:
        raise Unreadable(f"the norm with the subscript {kind.text} may be a mixed one")
    order = inner.read(kind)
    if kind.kind is Kind.NUMBER or spelling(kind) in conventions.NORM_ORDERS:
        total = draft(Op.SUM, index, draft(Op.POW, magnitude, order), *limits)
        value = draft(Op.POW, total, draft(Op.DIV, constant(1), order))
    else:
        form = draft(Op.MUL, draft(Op.TRANSPOSE, body), order, body)
        value = draft(Op.POW, form, constant(Fraction(1, 2)))
    return named("‖{0}‖{1:_}", value, body, order)
