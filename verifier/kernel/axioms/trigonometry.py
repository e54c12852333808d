"""Sines and cosines."""

from __future__ import annotations

from fractions import Fraction

from verifier.kernel.algebra import expand
from verifier.kernel.axioms.common import axiom
from verifier.kernel.build import (
    HALF,
    PI,
    TWO,
    UNIT,
    ZERO,
    add,
    check,
    cos,
    equal,
    inv,
    invertible,
    mul,
    neg,
    power,
    sin,
    sub,
)
from verifier.kernel.rules import Inference
from verifier.terms import Nature, Op, Term, make, number, with_nature

_ODD = with_nature(Nature.ODD)


@axiom
def sine_of_sum(a: Term, b: Term) -> Inference:
    """sin(a + b) = sin a cos b + cos a sin b"""
    return [], equal(sin(add(a, b)), add(mul(sin(a), cos(b)), mul(cos(a), sin(b))))


@axiom
def cosine_of_sum(a: Term, b: Term) -> Inference:
    """cos(a + b) = cos a cos b − sin a sin b"""
    return [], equal(cos(add(a, b)), sub(mul(cos(a), cos(b)), mul(sin(a), sin(b))))


@axiom
def pythagoras(a: Term) -> Inference:
    """sin² a + cos² a = 1"""
    return [], equal(add(power(sin(a), TWO), power(cos(a), TWO)), UNIT)


@axiom
def tangent(a: Term) -> Inference:
    """tan a = sin a / cos a, if cos a ≠ 0"""
    return [invertible(cos(a))], equal(make(Op.TAN, a), mul(sin(a), inv(cos(a))))


@axiom
def opposite_angle(term: Term) -> Inference:
    """cos is even, and each function whose nature is odd, such as sin, is odd"""
    check(term.op == Op.COS or term.op in _ODD, "neither even nor odd")
    mirrored = term.with_args(neg(term.args[0]))
    return [], equal(term, mirrored if term.op == Op.COS else neg(mirrored))


def _special_values() -> dict[Term, Term]:
    values = {make(Op.ARCTAN, UNIT): mul(number(Fraction(1, 4)), PI)}
    values |= {make(op, ZERO): ZERO for op in _ODD}
    sines = [ZERO, HALF, *(mul(HALF, power(number(n), HALF)) for n in (2, 3)), UNIT]
    for twelfths, sine, cosine in zip((0, 2, 3, 4, 6), sines, reversed(sines), strict=True):
        angle = mul(number(Fraction(twelfths, 12)), PI)
        values |= {sin(angle): sine, cos(angle): cosine, make(Op.ARCSIN, sine): angle}
    return {expand(term).term: value for term, value in values.items()}


SPECIAL_VALUES = _special_values()


@axiom
def special_angle(term: Term) -> Inference:
    """The sines and cosines of 0, π/6, π/4, π/3 and π/2; arcsin of those sines; arctan 1;
    an odd function at 0"""
    check(term in SPECIAL_VALUES, "not a special angle")
    return [], equal(term, SPECIAL_VALUES[term])
