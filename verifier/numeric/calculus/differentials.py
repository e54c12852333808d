"""Exact derivatives: the term for how another term changes along a direction."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache

from verifier.kernel.slopes import SLOPES
from verifier.numeric.building import (
    UNIT,
    add,
    bare,
    constant,
    index,
    infinite,
    mahalanobis,
    minus,
    mul,
    raised,
    transposed,
)
from verifier.numeric.limits import Unsupported
from verifier.terms import (
    OPERATIONS,
    Op,
    Shape,
    Symbol,
    Term,
    fresh,
    make,
    number,
    size,
    substitute,
    subterms,
    var,
    zero,
)

_PRIVATE = -1000
"""A serial that no author's binder has, so that none captures a stand-in."""
_HALF = Fraction(1, 2)
_LINEAR = {
    Op.NEG,
    Op.TRANSPOSE,
    Op.TRACE,
    Op.VEC,
    Op.DIAG,
    Op.DIAGONAL,
    Op.ENTRY,
    Op.ROW,
    Op.DERIVATIVE,
}
_MULTILINEAR = {Op.MUL, Op.HADAMARD, Op.KRONECKER}


def _one_plus(term: Term) -> Term:
    return make(Op.ADD, UNIT, term)


def _lowered(base: Term, exponent: Term) -> Term:
    return make(Op.POW, base, minus(exponent, UNIT))


def _flat(*nonzero: Term) -> Term:
    """Zero, but undefined where one of `nonzero` vanishes: the slope of a step."""
    return make(Op.DIV, number(0), mul(*nonzero))


_SLOPES: dict[str, Callable[[Term], Term]] = {
    **{op: each.at for op, each in SLOPES.items() if op is not Op.EXP},
    Op.SIGN: _flat,
    Op.FLOOR: lambda x: _flat(minus(x, make(Op.FLOOR, x))),
}
"""The kernel knows no steps, and an exponential may be of a matrix."""
_PARTIAL_SLOPES: dict[str, tuple[int, Callable[..., Term]]] = {
    Op.POLYGAMMA: (1, lambda n, x: make(Op.POLYGAMMA, _one_plus(n), x)),
    Op.LOWER_GAMMA: (1, lambda s, x: mul(_lowered(x, s), make(Op.EXP, make(Op.NEG, x)))),
    Op.LOWER_BETA: (0, lambda x, a, b: mul(_lowered(x, a), _lowered(minus(UNIT, x), b))),
}
"""Functions that can be differentiated by just one of their operands, with its place."""
_UNDIFFERENTIABLE = {Op.RANK, Op.DOUBLE_FACTORIAL, Op.LIMIT, Op.ARGMIN, Op.ARGMAX}
_UNDIFFERENTIABLE |= {Op.CALL, Op.CONJUGATE, Op.REAL_PART, Op.IMAGINARY_PART}
"""The last four are rewritten before any derivative is taken."""


@lru_cache(maxsize=8192)
def differential(term: Term, moved: Term, direction: Term) -> Term | None:
    """The derivative of `term` as the `var` `moved` goes along `direction`; `None` if it is zero.

    No binder in `term` may bind a symbol of `direction` or of `moved`'s indices.
    """
    if moved.symbol not in term.free:
        return None
    return _Differential(moved, direction).of(term)


@lru_cache(maxsize=1024)
def tangent(body: Term, symbol: Symbol) -> tuple[Term | None, Term, tuple[Term, ...]]:
    """The differential of `body`, with the stand-ins that it uses for a direction and a member."""
    indices: list[Term] = []
    for _ in range(symbol.arity):
        indices.append(var(fresh(Symbol("κ", integer=True, serial=_PRIVATE), body, *indices)))
    direction = var(fresh(Symbol("ε", symbol.shape, serial=_PRIVATE), body))
    if symbol.shape.is_scalar:
        direction = UNIT
    return differential(body, var(symbol, *indices), direction), direction, tuple(indices)


def has_rule(op: Op) -> bool:
    """Whether it has been settled how the operation is differentiated, or that it cannot be."""
    tables = (_SLOPES, _PARTIAL_SLOPES, _LINEAR, _MULTILINEAR, _UNDIFFERENTIABLE)
    is_exempt = OPERATIONS[op].is_relation or OPERATIONS[op].operands == (0,)
    return is_exempt or any(op in table for table in tables) or hasattr(_Differential, f"_{op}")


class _Differential:
    def __init__(self, moved: Term, direction: Term) -> None:
        self.moved = moved
        self.direction = direction

    def __call__(self, term: Term) -> Term | None:
        return differential(term, self.moved, self.direction)

    def of(self, term: Term) -> Term | None:
        op, args = term.op, term.args
        if op in _SLOPES:
            return (change := self(args[0])) and mul(_SLOPES[op](args[0]), change)
        if op in _PARTIAL_SLOPES:
            place, slope = _PARTIAL_SLOPES[op]
            if any(map(self, args[:place] + args[place + 1 :])):
                raise Unsupported(f"`{op}` cannot be differentiated by a parameter")
            return (change := self(args[place])) and mul(slope(*args), change)
        if op in _LINEAR:
            return (change := self(args[0])) and term.with_args(change, *args[1:])
        if op in _MULTILINEAR:
            return add(
                (change := self(arg)) and term.with_args(*args[:place], change, *args[place + 1 :])
                for place, arg in enumerate(args)
            )
        if op in _UNDIFFERENTIABLE or OPERATIONS[op].is_relation:
            raise Unsupported(f"`{op}` cannot be differentiated")
        rule: Callable[..., Term | None] = getattr(self, f"_{op}")
        return rule(term, *args)

    def _or_zero(self, term: Term) -> Term:
        return self(term) or zero(term.shape)

    def _inside(self, variable: Term, body: Term) -> Term | None:
        return None if variable.symbol == self.moved.symbol else self(body)

    def _var(self, term: Term, *indices: Term) -> Term | None:
        if term.symbol != self.moved.symbol:
            return None
        same = (make(Op.DELTA, *pair) for pair in zip(indices, self.moved.args, strict=True))
        return mul(*same, self.direction)

    def _named(self, term: Term, value: Term, *shown: Term) -> Term | None:
        return self(value)

    def _add(self, term: Term, *args: Term) -> Term | None:
        return add(map(self, args))

    def _block(self, term: Term, *args: Term) -> Term:
        return term.with_args(*map(self._or_zero, args))

    def _div(self, term: Term, above: Term, below: Term) -> Term | None:
        shrinking = (change := self(below)) and make(Op.NEG, mul(change, term))
        return (total := add([self(above), shrinking])) and make(Op.DIV, total, below)

    def _inverse(self, term: Term, value: Term) -> Term | None:
        return (change := self(value)) and make(Op.NEG, mul(term, change, term))

    def _pseudoinverse(self, term: Term, value: Term) -> Term | None:
        """Golub and Pereyra (1973). It jumps where the rank may rise, so that must be full."""
        if (change := self(value)) is None:
            return None
        rows, columns = (make(Op.IDENTITY, data=side) for side in value.shape)
        back, flipped = transposed(change), transposed(term)
        beside_range = mul(term, flipped, back, minus(rows, mul(value, term)))
        in_kernel = mul(minus(columns, mul(term, value)), back, flipped, term)
        total = minus(make(Op.ADD, beside_range, in_kernel), mul(term, change, term))
        full = make(Op.MIN, *map(size, value.shape))
        return make(Op.DIV, total, make(Op.DELTA, make(Op.RANK, value), full))

    def _det(self, term: Term, value: Term) -> Term | None:
        return (change := self._log_det(value)) and mul(term, change)

    def _log_det(self, value: Term) -> Term | None:
        """Jacobi's formula."""
        return (change := self(value)) and make(Op.TRACE, mul(make(Op.INVERSE, value), change))

    def _norm(self, term: Term, value: Term) -> Term | None:
        return (half := self._half_square(value)) and make(Op.DIV, half, term)

    def _half_square(self, value: Term) -> Term | None:
        return (change := self(value)) and make(Op.TRACE, mul(transposed(value), change))

    def _exp(self, term: Term, value: Term) -> Term | None:
        if term.shape.is_scalar:
            return (change := self(value)) and mul(term, change)
        return self._upper_block(term)

    def _pow(self, term: Term, base: Term, exponent: Term) -> Term | None:
        fixed = constant(exponent)
        if fixed == 2 and bare(base).op == Op.NORM:
            return (half := self._half_square(bare(base).args[0])) and mul(exponent, half)
        if term.shape.is_scalar:
            lowered = minus(exponent, UNIT) if fixed is None else number(fixed - 1)
            by_base = (change := self(base)) and mul(exponent, make(Op.POW, base, lowered), change)
            return add(
                [by_base, (change := self(exponent)) and mul(term, make(Op.LN, base), change)]
            )
        if self(exponent):
            raise Unsupported("a matrix power cannot be differentiated by its exponent")
        by_blocks, by_spectrum = self._upper_block(term), self._spectral_power(base, exponent)
        is_whole = make(Op.EQUAL, exponent, make(Op.FLOOR, exponent))
        return by_blocks and by_spectrum and make(Op.IF, is_whole, by_blocks, by_spectrum)

    def _upper_block(self, term: Term) -> Term | None:
        """f([[A, E], [0, A]]) has the derivative of f at A along E as its upper right block."""
        value = term.args[0]
        if (change := self(value)) is None:
            return None
        unit, nothing = make(Op.IDENTITY, data=value.shape.rows), zero(value.shape)
        doubled = term.with_args(
            make(Op.BLOCK, value, change, nothing, value, data=2), *term.args[1:]
        )
        return mul(
            make(Op.BLOCK, unit, nothing, data=2), doubled, make(Op.BLOCK, nothing, unit, data=1)
        )

    def _spectral_power(self, base: Term, exponent: Term) -> Term | None:
        """The Daleckii-Krein formula: divided differences between each two eigenvalues."""
        if (change := self(base)) is None:
            return None
        i = index(base, exponent, change)
        j = index(base, exponent, change, i)
        (a, u), (b, v) = _pair(base, i), _pair(base, j)
        slope = make(
            Op.IF,
            make(Op.EQUAL, a, b),
            mul(exponent, make(Op.POW, a, minus(exponent, UNIT))),
            make(Op.DIV, minus(make(Op.POW, a, exponent), make(Op.POW, b, exponent)), minus(a, b)),
        )
        body = mul(slope, mul(transposed(u), change, v), u, transposed(v))
        return _over_rows(i, _over_rows(j, body, base.shape), base.shape)

    def _eigenvalue(self, term: Term, value: Term, place: Term) -> Term | None:
        _, vector = _pair(value, place)
        return (change := self(value)) and mul(transposed(vector), change, vector)

    def _eigenvector(self, term: Term, value: Term, place: Term) -> Term | None:
        """First-order perturbation theory. It is undefined where a repeated eigenvalue splits."""
        if (change := self(value)) is None:
            return None
        j = index(term, change)
        (own, _), (other, vector) = _pair(value, place), _pair(value, j)
        coupling, nothing = mul(transposed(vector), change, term), number(0)
        unsplit = make(Op.IF, make(Op.EQUAL, coupling, nothing), UNIT, make(Op.DELTA, j, place))
        share = make(
            Op.IF,
            make(Op.EQUAL, own, other),
            _flat(unsplit),
            make(Op.DIV, coupling, minus(own, other)),
        )
        return _over_rows(j, mul(share, vector), value.shape)

    def _singular_value(self, term: Term, value: Term, place: Term) -> Term | None:
        """From the eigenvalue of AᵀA that is its square; undefined if that is repeated, or zero."""
        j = index(term, self.direction, self.moved)
        root = make(Op.EIGENVALUE, mul(transposed(value), value), j)
        if (change := self(root)) is None:
            return None
        attained = make(Op.EQUAL, root, raised(term, 2))
        slope = _of_the_one(j, attained, change, UNIT, size(value.shape.columns))
        return make(Op.DIV, slope, mul(number(2), term))

    def _normal(self, term: Term, point: Term, mean: Term, covariance: Term) -> Term | None:
        spread = (change := self._log_det(covariance)) and mul(number(-_HALF), change)
        return (total := add([self(mahalanobis(term)), spread])) and mul(term, total)

    def _binomial(self, term: Term, n: Term, k: Term) -> Term | None:
        above, *below = (make(Op.GAMMA, _one_plus(arg)) for arg in (n, k, minus(n, k)))
        return self(make(Op.DIV, above, mul(*below)))

    def _min(self, term: Term, a: Term, b: Term) -> Term | None:
        return self(minus(make(Op.ADD, a, b), make(Op.MAX, a, b)))

    def _max(self, term: Term, a: Term, b: Term) -> Term | None:
        return self(make(Op.DIV, make(Op.ADD, a, b, make(Op.ABS, minus(a, b))), number(2)))

    def _if(self, term: Term, condition: Term, then: Term, otherwise: Term) -> Term:
        change = make(Op.IF, condition, self._or_zero(then), self._or_zero(otherwise))
        if self.moved.symbol not in condition.free:
            return change
        edge = _flat(make(Op.NORM, minus(*condition.args[:2])))
        return mul(_one_plus(edge), change)

    def _delta(self, term: Term, *args: Term) -> None:
        return None

    def _sum(self, term: Term, variable: Term, body: Term, *ends: Term) -> Term | None:
        return (change := self._inside(variable, body)) and term.with_args(variable, change, *ends)

    _stack = _sum

    def _product(self, term: Term, variable: Term, body: Term, *ends: Term) -> Term | None:
        if (change := self._inside(variable, body)) is None:
            return None
        return mul(term, make(Op.SUM, variable, make(Op.DIV, change, body), *ends))

    def _minimum(self, term: Term, variable: Term, body: Term, *ends: Term) -> Term | None:
        """The slope of the one member that attains the extreme; undefined at a tie."""
        if (change := self._inside(variable, body)) is None:
            return None
        k = index(term, change)
        body, change = (substitute(part, {variable.symbol: k}) for part in (body, change))
        return _of_the_one(k, make(Op.EQUAL, body, term), change, *ends)

    _maximum = _minimum

    def _where(self, term: Term, value: Term, *conditions: Term) -> Term:
        return term.with_args(self._or_zero(value), *conditions)

    def _infimum(self, term: Term, variable: Term, body: Term) -> Term | None:
        """The envelope theorem."""
        if bare(body).op == Op.WHERE and any(
            self.moved.symbol in c.free for c in bare(body).args[1:]
        ):
            raise Unsupported("an optimum whose constraints move cannot be differentiated")
        best = make(Op.ARGMIN if term.op == Op.INFIMUM else Op.ARGMAX, variable, body)
        return (change := self._inside(variable, body)) and make(Op.AT, variable, change, best)

    _supremum = _infimum

    def _integral(self, term: Term, variable: Term, body: Term, *ends: Term) -> Term | None:
        """Leibniz's rule."""
        for part in subterms(body):
            jumps = part.op in (Op.IF, Op.SIGN, Op.FLOOR)
            if jumps and {variable.symbol, self.moved.symbol} <= part.args[0].free:
                raise Unsupported("an integrand with a moving jump cannot be differentiated")
        parts = [self._sum(term, variable, body, *ends)]
        for end, side in zip(ends, (number(-1), UNIT), strict=False):
            if not infinite(end) and (change := self(end)):
                parts.append(mul(side, change, make(Op.AT, variable, body, end)))
        return add(parts)

    def _at(self, term: Term, variable: Term, body: Term, value: Term) -> Term | None:
        """The chain rule."""
        direct = self._sum(term, variable, body, value)
        if (change := self(value)) is None:
            return direct
        carrier = var(fresh(Symbol("∂", variable.shape), term, body, change))
        through = differential(body, variable, carrier)
        through = through and make(Op.AT, carrier, term.with_args(variable, through, value), change)
        return add([direct, through])


def _of_the_one(k: Term, condition: Term, value: Term, *ends: Term) -> Term:
    """`value` at the one index that meets the condition; undefined if several do."""
    count, total = (
        make(Op.SUM, k, make(Op.IF, condition, each, number(0)), *ends) for each in (UNIT, value)
    )
    return make(Op.DIV, total, make(Op.DELTA, count, UNIT))


def _pair(value: Term, place: Term) -> tuple[Term, Term]:
    return make(Op.EIGENVALUE, value, place), make(Op.EIGENVECTOR, value, place)


def _over_rows(variable: Term, body: Term, shape: Shape) -> Term:
    return make(Op.SUM, variable, body, UNIT, size(shape.rows))
