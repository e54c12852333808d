"""Derivatives, by the chain rule along a direction."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from verifier.kernel.algebra import repeated
from verifier.kernel.axioms.common import axiom, fixed, scalars
from verifier.kernel.axioms.functions import density
from verifier.kernel.binders import (
    FRACTION,
    POSITIVE,
    REAL,
    in_span,
    is_whole,
    opened,
    span,
    span_of,
    within,
)
from verifier.kernel.build import (
    UNIT,
    Refused,
    add,
    basis,
    check,
    equal,
    exp,
    eye,
    inv,
    invertible,
    mul,
    neg,
    positive,
    sub,
    tp,
    tr,
)
from verifier.kernel.domain import divisors, reindexed, smooth_eigenvalue
from verifier.kernel.rules import Inference
from verifier.kernel.slopes import SLOPES
from verifier.terms import Op, Term, make, substitute, varied, zero

_LINEAR = (Op.NEG, Op.TRANSPOSE, Op.TRACE, Op.ENTRY, Op.ROW, Op.DIAG, Op.DIAGONAL, Op.NAMED)


def differential(
    body: Term, moved: Term, direction: Term, premises: list[Term], *avoid: Term
) -> Term:
    """The rate of change of `body` as the `var` `moved` goes along `direction`.

    Adds to `premises` what makes `body` smooth around the point. A premise on each term of a sum
    has an index that is not free in `avoid`, so that those terms can be put into it.
    """
    symbol = moved.symbol
    check(not symbol.integer and direction.shape == moved.shape, "cannot move that way")
    check(not any(symbol in t.free for t in (direction, *moved.args)), "the direction moves")

    @cache
    def d(term: Term) -> Term:
        if symbol not in term.free:
            return zero(term.shape)
        op, args = term.op, term.args
        rest_fixed = op == Op.NAMED or not any(symbol in arg.free for arg in args[1:])
        if op == Op.VAR and not any(symbol in arg.free for arg in args):
            pairs = zip(args, moved.args, strict=True)
            return mul(*(make(Op.DELTA, i, j) for i, j in pairs), direction)
        if op in (Op.ADD, Op.BLOCK):
            return term.with_args(*map(d, args))
        if op in _LINEAR and rest_fixed:
            return d(args[0]) if op == Op.NAMED else term.with_args(d(args[0]), *args[1:])
        if op in (Op.MUL, Op.HADAMARD):
            moving = (at for at, arg in enumerate(args) if symbol in arg.free)
            return add(*(make(op, *args[:at], d(args[at]), *args[at + 1 :]) for at in moving))
        if op == Op.DIV:
            return d(mul(args[0], inv(args[1])))
        if op == Op.INVERSE:
            premises.append(invertible(args[0]))
            return neg(mul(term, d(args[0]), term))
        if op == Op.DET:
            premises.append(invertible(args[0]))
            return mul(term, tr(mul(inv(args[0]), d(args[0]))))
        if op == Op.POW and rest_fixed and (whole := repeated(term)):
            base, k = whole
            return d(mul(eye(term.shape.rows), *[base if k > 0 else inv(base)] * abs(k)))
        if op == Op.POW and term.shape.is_scalar:
            premises.append(positive(args[0]))
            return d(exp(mul(args[1], make(Op.LN, args[0]))))
        if op in SLOPES and term.shape.is_scalar:
            slope, where = SLOPES[op]
            premises.extend([where(args[0])] if where else [])
            return mul(slope(args[0]), d(args[0]))
        if op == Op.NORM:
            premises.append(invertible(term))
            return mul(inv(term), tr(mul(tp(args[0]), d(args[0]))))
        if op == Op.NORMAL:
            return d(density(*args))
        if op == Op.SUM:
            check(is_whole(args[3]) and not any(symbol in x.free for x in args[2:]), "not finite")
            plain = term if span_of(term) else reindexed(term) or term
            index, summand, *limits = opened(plain, moved, direction, *avoid).args
            return make(op, index, d(summand), *limits)
        if op == Op.EIGENVALUE and rest_fixed:
            vector, change = make(Op.EIGENVECTOR, *args), d(args[0])
            premises.extend(equal(tp(matrix), matrix) for matrix in (args[0], change))
            premises.extend(smooth_eigenvalue(term, symbol))
            return mul(tp(vector), change, vector)
        if op == Op.CALL and moved.shape.is_scalar and moved in args:
            check(all(arg is moved or symbol not in arg.free for arg in args), "an inner function")
            return mul(direction, make(Op.DERIVATIVE, term, moved))
        if op == Op.DERIVATIVE and symbol not in args[1].free - {varied(term)}:
            # Derivatives of a function that is smooth in both variables commute.
            other = args[1].args[0] if args[1].op == Op.ENTRY else args[1]
            fixed(other, direction, *moved.args)
            differential(args[0], other, zero(other.shape), premises, *avoid)
            return term.with_args(d(args[0]), args[1])
        raise Refused(f"cannot differentiate `{op}`")

    premises.extend(divisors(body))
    return d(body)


def along(term: Term, direction: Term, *avoid: Term) -> tuple[list[Term], Term]:
    """A `derivative`, perhaps taken `at` a point, applied to a direction; and its premises."""
    if term.op == Op.AT:
        variable, body, value = term.args
        fixed(variable, direction)
        premises, change = along(body, direction, value, *avoid)
        placed = [substitute(t, {variable.symbol: value}) for t in (change, *premises)]
        return placed[1:], placed[0]
    check(term.op == Op.DERIVATIVE, "expected a derivative")
    body, moved = term.args
    premises = []
    if moved.op == Op.ENTRY:
        scalars(direction)
        moved, *indices = moved.args
        places = list(zip(moved.shape, indices, strict=False))
        premises += [p for dim, index in places for p in within(index, dim)]
        column, *row = (basis(dim, index) for dim, index in places)
        direction = mul(direction, column, *map(tp, row))
    return premises, differential(body, moved, direction, premises, *avoid)


@axiom
def derivative(term: Term, *found: Term) -> Inference:
    """The rules for differentiating sums, products, powers, inverses, determinants and the
    elementary functions where they are smooth; dλ = uᵀ dS u, if λ is simple or S is only scaled
    and shifted; and ∇f = g if df = Tr(gᵀ dX) for all dX"""
    if not found:
        premises, change = along(term, UNIT)
        return premises, equal(term, change)
    direction, gradient = found
    check(span(direction) == REAL, "expected an arbitrary direction")
    check(direction.op == Op.VAR and not direction.shape.is_scalar, "expected a vector or matrix")
    fixed(direction, term, gradient)
    premises, change = along(term, direction)
    applied = (
        tr(mul(tp(gradient), direction)) if change.shape.is_scalar else mul(gradient, direction)
    )
    return [*premises, equal(change, applied)], equal(term, gradient)


class Segment(NamedTuple):
    """A function f on the way from a to b."""

    premises: list[Term]
    """Under these it is smooth all the way, ends included."""
    place: Term
    """A term in a bound variable, which takes every value strictly between a and b."""
    slope: Term
    """f′ at that place."""
    rise: Term
    """f(b) − f(a)."""


def segment(x: Term, f: Term, a: Term, b: Term, point: Term) -> Segment:
    """The bound `point` ranges over the reals, the positive ones, or fractions of the way."""
    scalars(x, a, b, point)
    check(x.op == Op.VAR and not x.args, "expected a plain variable")
    check(span(point) in (REAL, POSITIVE, FRACTION), "expected a real bound variable")
    fixed(point, f, a, b)
    smooth: list[Term] = []
    slope = differential(f, x, UNIT, smooth, a, b)

    def at(term: Term, value: Term) -> Term:
        return substitute(term, {x.symbol: value})

    if span(point) == FRACTION:
        place = add(a, mul(sub(b, a), point))
        premises = [at(each, value) for value in (a, b, place) for each in smooth]
    else:
        place = point
        premises = [*in_span(point, a), *in_span(point, b), *(at(each, place) for each in smooth)]
    return Segment(premises, place, at(slope, place), sub(at(f, b), at(f, a)))
