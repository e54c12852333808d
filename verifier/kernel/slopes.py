"""The derivative of each smooth function of one scalar, for proof and for evaluation alike."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from verifier.kernel.build import (
    HALF,
    PI,
    TWO,
    UNIT,
    add,
    cos,
    exp,
    inv,
    invertible,
    mul,
    neg,
    positive,
    power,
    sin,
    sub,
)
from verifier.terms import Op, Term, make


class Slope(NamedTuple):
    at: Callable[[Term], Term]
    """Certificates depend on its very form."""
    where: Callable[[Term], Term] | None = None
    """A condition under which the function is smooth, if it is not so everywhere."""


def _inside_one(x: Term) -> Term:
    return positive(sub(UNIT, mul(x, x)))


def _bell(x: Term) -> Term:
    return mul(TWO, power(PI, neg(HALF)), exp(neg(mul(x, x))))


SLOPES: dict[Op, Slope] = {
    Op.EXP: Slope(exp),
    Op.LN: Slope(inv, positive),
    Op.SIN: Slope(cos),
    Op.COS: Slope(lambda x: neg(sin(x))),
    Op.TAN: Slope(lambda x: power(cos(x), neg(TWO)), lambda x: invertible(cos(x))),
    Op.ARCSIN: Slope(lambda x: power(sub(UNIT, mul(x, x)), neg(HALF)), _inside_one),
    Op.ARCCOS: Slope(lambda x: neg(power(sub(UNIT, mul(x, x)), neg(HALF))), _inside_one),
    Op.ARCTAN: Slope(lambda x: inv(add(UNIT, mul(x, x)))),
    Op.SINH: Slope(lambda x: make(Op.COSH, x)),
    Op.COSH: Slope(lambda x: make(Op.SINH, x)),
    Op.TANH: Slope(lambda x: sub(UNIT, power(make(Op.TANH, x), TWO))),
    Op.ARSINH: Slope(lambda x: power(add(UNIT, mul(x, x)), neg(HALF))),
    Op.ARCOSH: Slope(
        lambda x: power(sub(mul(x, x), UNIT), neg(HALF)), lambda x: positive(sub(x, UNIT))
    ),
    Op.ARTANH: Slope(lambda x: inv(sub(UNIT, mul(x, x))), _inside_one),
    Op.ERF: Slope(_bell),
    Op.ERFINV: Slope(lambda x: inv(_bell(make(Op.ERFINV, x))), _inside_one),
    Op.EI: Slope(lambda x: mul(exp(x), inv(x)), invertible),
    Op.GAMMA: Slope(lambda x: mul(make(Op.GAMMA, x), make(Op.DIGAMMA, x)), positive),
    Op.DIGAMMA: Slope(lambda x: make(Op.POLYGAMMA, UNIT, x), positive),
    Op.ABS: Slope(lambda x: mul(make(Op.ABS, x), inv(x)), invertible),
}
