"""The functions of real scalars: their values, their domains, and how they behave."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import Flag, auto

from flint import acb, arb, arb_series, fmpq

from verifier.numeric.arithmetic.values import (
    HALF,
    ONE,
    ZERO,
    Value,
    ball,
    bits,
    finite,
    inverse,
    nearby_rational,
    sign,
    whole,
    whole_power,
)
from verifier.numeric.limits import EXACT_BITS, EXPONENT_DIGITS, PastLimit, Singular, Undefined
from verifier.terms import Op

_LARGEST_EXPONENT = arb(10**EXPONENT_DIGITS)
_EXACT_FACTORIALS = 1000
_MOST_FACTORS = 200


def is_whole(scalar: Value) -> bool:
    return type(scalar) is fmpq and scalar.q == 1


def _tidy(result: arb) -> Value:
    """Keep exp 0 and ln 1 rational, so that the equality case of an inequality is seen exactly."""
    if result.is_exact() and result.is_integer() and abs(result) < 2:
        return result.fmpq()
    return finite(result)


def _check_exponent(exponent: Value) -> None:
    if abs(exponent) > _LARGEST_EXPONENT:
        raise PastLimit(f"an exponent is past the limit of {EXPONENT_DIGITS} digits")


def exp(x: Value) -> Value:
    if (x := ball(x)) > _LARGEST_EXPONENT:
        _check_exponent(x)
    return _tidy(x.exp())


def ln(x: Value) -> Value:
    if sign(x) <= 0:
        raise Undefined("a logarithm's argument is not positive")
    return _tidy(ball(x).log())


def power(base: Value, exponent: Value) -> Value:
    if type(exponent) is not fmpq or exponent.height_bits() > EXPONENT_DIGITS:
        _check_exponent(exponent)
    if is_whole(exponent):
        return whole_power(base, int(exponent.p))
    if (side := sign(base)) < 0:
        raise Undefined("a root or fractional power has a negative base")
    if side == 0:
        if sign(exponent) < 0:
            raise Singular("a divisor is zero")
        return ZERO
    if base == 1:
        return ONE
    if type(base) is fmpq and type(exponent) is fmpq and exponent.q < 8:
        degree = int(exponent.q)
        root = fmpq(base.p.root(degree), base.q.root(degree))
        if root**degree == base:
            return whole_power(root, int(exponent.p))
    return finite(arb(base) ** arb(exponent))


def root_of_square(square: Value) -> Value:
    """The root of what is known not to be negative, though its ball may reach below zero."""
    return power(square, HALF) if type(square) is fmpq else square.nonnegative_part().sqrt()


def _check_pole(x: Value) -> None:
    if is_whole(x) and x <= 0:
        raise Undefined("the gamma function has a pole")


def gamma(x: Value) -> Value:
    _check_pole(x)
    _check_exponent(x)
    if is_whole(x) and x <= _EXACT_FACTORIALS:
        return fmpq(math.factorial(int(x.p) - 1))
    return finite(arb(x).gamma())


def polygamma(order: Value, x: Value) -> Value:
    _check_pole(x)
    if whole(order) < 0:
        raise Undefined("the order of a derivative is negative")
    return finite(acb(arb(x)).polygamma(acb(arb(order))).real if order else arb(x).digamma())


def lower_gamma(shape: Value, x: Value) -> Value:
    if sign(shape) <= 0 or sign(x) < 0:
        raise Undefined("an incomplete gamma function's argument is outside its domain")
    _check_exponent(shape)
    return _tidy(ball(x).gamma_lower(shape))


def lower_beta(x: Value, a: Value, b: Value) -> Value:
    if min(sign(a), sign(b)) <= 0 or min(sign(x), sign(1 - x)) < 0:
        raise Undefined("an incomplete beta function's argument is outside its domain")
    _check_exponent(a + b)
    return _tidy(ball(x).beta_lower(a, b))


def double_factorial(n: Value) -> Value:
    if (count := whole(n)) < -1:
        raise Undefined("a double factorial's argument is below −1")
    if count <= _EXACT_FACTORIALS:
        return fmpq(math.prod(range(count, 0, -2)))
    result = gamma(n / 2 + 1) * power(fmpq(2), n / 2)
    return result * (2 / arb.pi()).sqrt() if count % 2 else result


def binomial(n: Value, k: Value) -> Value:
    if is_whole(k):
        if k < 0 or (is_whole(n) and 0 <= n < k):
            return ZERO
        if is_whole(n) and n < 0:
            return whole_power(-ONE, int(k.p)) * binomial(k - n - 1, k)
        if is_whole(n) and n <= _EXACT_FACTORIALS:
            return fmpq(math.comb(int(n.p), int(k.p)))
        if k <= _MOST_FACTORS:
            n = ball(n) if bits(n) * k > EXACT_BITS else n
            return math.prod(((n - j) / (j + 1) for j in range(int(k.p))), start=ONE)
    return gamma(n + 1) * inverse(gamma(k + 1) * gamma(n - k + 1))


def floor(x: Value) -> Value:
    if type(x) is fmpq:
        return fmpq(x.floor())
    _check_exponent(x)
    below = fmpq(nearby_rational(x).floor())
    # Either sign is undetermined if the ball straddles a whole number.
    sign(x - below)
    sign(below + 1 - x)
    return below


def _extreme(method: str, choose: Callable[[Value, Value], Value]) -> Callable[..., Value]:
    def extreme(a: Value, b: Value) -> Value:
        return choose(a, b) if a <= b or b <= a else getattr(arb(a), method)(arb(b))

    return extreme


minimum = _extreme("min", lambda a, b: a if a <= b else b)
maximum = _extreme("max", lambda a, b: b if a <= b else a)


class Trait(Flag):
    NONE = 0
    PEAKED = auto()
    """It does what it does near zero, where an integrand may therefore have a peak or a step."""
    PIECEWISE = auto()
    """It has a kink or a jump."""
    BRANCHED = auto()
    """It is one branch of an inverse, so an identity may hold in one region only."""


@dataclass(frozen=True, slots=True)
class Function:
    value: Callable[..., Value]
    continued: Callable[..., acb] | None = None
    """Its continuation to complex balls, for rigorous integration. After a flag that says whether
    that matters, it takes the arguments; where it may not be analytic, it gives no number."""
    taylor: Callable[..., arb_series] | None = None
    """Its value where the last argument is a power series."""
    traits: Trait = Trait.NONE
    cost: int = 1
    """How many times as much as a logarithm it costs at a high precision."""
    saturation: Callable[[arb], arb] | None = None
    """If it comes within about exp(−this) of ±1."""


def _real(method: str, outside: Callable[[Value], bool] | None = None) -> Callable[..., Value]:
    evaluate = getattr(arb, method)

    def function(x: Value) -> Value:
        if outside is not None and outside(x):
            raise Undefined("an inverse function's argument is outside its domain")
        return _tidy(evaluate(ball(x)))

    return function


def _within(method: str, uncut: Callable[[acb], bool] = lambda z: True) -> Callable[..., acb]:
    """Arb gives no number at a pole, but a branch cut must be kept clear of."""
    return lambda analytic, z: getattr(z, method)() if uncut(z) else acb("nan")


def _inside_one(z: acb) -> bool:
    return bool(abs(z.real) < 1)


def _off_imaginary_cuts(z: acb) -> bool:
    return bool(abs(z.imag) < 1 or abs(z.real) > 0)


def _polygamma_series(order: Value, x: arb_series) -> arb_series:
    centre = x[0]
    slopes = (polygamma(order + k, centre) / math.factorial(k) for k in range(x.prec))
    return arb_series(list(slopes), prec=x.prec)(arb_series([0, *x.coeffs()[1:]], prec=x.prec))


FUNCTIONS: dict[Op, Function] = {
    Op.SIN: Function(_real("sin"), _within("sin"), arb_series.sin),
    Op.COS: Function(_real("cos"), _within("cos"), arb_series.cos),
    Op.TAN: Function(_real("tan"), _within("tan"), arb_series.tan),
    Op.ARCSIN: Function(
        _real("asin", lambda x: bool(abs(x) > 1)),
        _within("asin", _inside_one),
        arb_series.asin,
        Trait.BRANCHED,
    ),
    Op.ARCCOS: Function(
        _real("acos", lambda x: bool(abs(x) > 1)),
        _within("acos", _inside_one),
        arb_series.acos,
        Trait.BRANCHED,
    ),
    Op.ARCTAN: Function(
        _real("atan"),
        _within("atan", _off_imaginary_cuts),
        arb_series.atan,
        Trait.BRANCHED | Trait.PEAKED,
    ),
    Op.SINH: Function(_real("sinh"), _within("sinh")),
    Op.COSH: Function(_real("cosh"), _within("cosh"), traits=Trait.PEAKED),
    Op.TANH: Function(
        _real("tanh"), _within("tanh"), traits=Trait.PEAKED, saturation=lambda x: 2 * x
    ),
    Op.ARSINH: Function(_real("asinh"), _within("asinh", _off_imaginary_cuts)),
    Op.ARCOSH: Function(
        _real("acosh", lambda x: bool(x < 1)),
        _within("acosh", lambda z: bool(z.real > 1)),
        traits=Trait.BRANCHED,
    ),
    Op.ARTANH: Function(_real("atanh", lambda x: bool(abs(x) >= 1)), _within("atanh", _inside_one)),
    Op.LN: Function(ln, lambda analytic, z: z.log(analytic=True), arb_series.log),
    Op.SIGN: Function(
        lambda x: fmpq(sign(x)), lambda analytic, z: z.real_sgn(analytic), traits=Trait.PIECEWISE
    ),
    Op.FLOOR: Function(floor, lambda analytic, z: z.real_floor(analytic), traits=Trait.PIECEWISE),
    Op.ABS: Function(abs, lambda analytic, z: z.real_abs(analytic), traits=Trait.PIECEWISE),
    Op.ERF: Function(
        _real("erf"), _within("erf"), arb_series.erf, Trait.PEAKED, 10, lambda x: x * x
    ),
    Op.ERFINV: Function(_real("erfinv", lambda x: bool(abs(x) >= 1)), cost=60),
    Op.EI: Function(_real("ei", lambda x: bool(x == 0)), cost=60),
    Op.GAMMA: Function(gamma, _within("gamma"), arb_series.gamma, cost=60),
    Op.DIGAMMA: Function(
        lambda x: polygamma(ZERO, x),
        _within("digamma"),
        lambda x: _polygamma_series(ZERO, x),
        cost=120,
    ),
    Op.POLYGAMMA: Function(polygamma, taylor=_polygamma_series, cost=120),
    Op.LOWER_GAMMA: Function(lower_gamma, cost=120),
    Op.LOWER_BETA: Function(lower_beta, cost=180),
    Op.DOUBLE_FACTORIAL: Function(double_factorial, cost=60),
    Op.BINOMIAL: Function(binomial, cost=180),
    Op.MIN: Function(
        minimum, lambda analytic, a, b: a.real_min(b, analytic), traits=Trait.PIECEWISE
    ),
    Op.MAX: Function(
        maximum, lambda analytic, a, b: a.real_max(b, analytic), traits=Trait.PIECEWISE
    ),
}


def having(traits: Trait) -> frozenset[Op]:
    """The functions that have any of these traits."""
    return frozenset(op for op, function in FUNCTIONS.items() if function.traits & traits)
