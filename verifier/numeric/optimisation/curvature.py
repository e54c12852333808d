"""Whether a programme is convex, by the rules for composing convex functions."""

from __future__ import annotations

from verifier.numeric.arithmetic import values as v
from verifier.numeric.arithmetic.frame import Frame
from verifier.numeric.arithmetic.functions import is_whole
from verifier.numeric.arithmetic.spectra import definiteness
from verifier.numeric.arithmetic.values import Value
from verifier.numeric.building import bare, constant, infinite, minus, peeled
from verifier.numeric.calculus.gaussian import quadratic
from verifier.numeric.calculus.structure import Symbols, depends, exponent, is_within
from verifier.numeric.optimisation.programme import Programme
from verifier.terms import Op, Term


def is_convex(programme: Programme) -> bool:
    """If so, a point that is stationary is optimal."""
    bends = _Curvature(programme, programme.frame).bends

    def has_convex_region(condition: Term) -> bool:
        relation = peeled(condition)[0]
        if all(is_within(side, programme.symbols, 1) for side in relation.args):
            return relation.op != Op.UNEQUAL
        return condition.op in (Op.LESS, Op.AT_MOST) and bends(minus(*condition.args), 1)

    is_bowl = bends(programme.searched, programme.sign)
    return is_bowl and all(map(has_convex_region, programme.conditions))


def has_few_optima(programme: Programme) -> bool:
    """A quadratic on a plane or on an ellipsoid has at most one local optimum beside the best."""
    if programme.bounds or programme.domain or len(programme.equations) != 1:
        return False
    (equation,), symbols = programme.equations, programme.symbols
    if equation.op != Op.EQUAL or not equation.args[0].shape.is_scalar:
        return False
    gap, bends = minus(*equation.args), _Curvature(programme, programme.frame).bends
    is_round = is_within(gap, symbols, 2) and (bends(gap, 1) or bends(gap, -1))
    return is_round and is_within(programme.searched, symbols, 2)


def is_semidefinite(matrix: Value) -> bool:
    side = definiteness(matrix)
    return side > 0 or (side == 0 and v.is_exact(matrix))


class _Curvature:
    def __init__(self, programme: Programme, frame: Frame) -> None:
        self.programme, self.frame = programme, frame
        self.symbols: Symbols = programme.symbols

    def _is_affine(self, term: Term) -> bool:
        return is_within(term, self.symbols, 1)

    def _sign(self, constant: Term) -> int:
        """0 if it is not known to have one."""
        if depends([constant], self.symbols) or not constant.shape.is_scalar:
            return 0
        value = self.frame.value(constant)
        return 0 if v.may_be_zero(value) else v.sign(value)

    def _members(self, binder: Term) -> list[_Curvature] | None:
        variable, _, *ends = binder.args
        if depends(ends, self.symbols) or any(map(infinite, ends)):
            return None
        return [_Curvature(self.programme, at) for at in self.frame.over(variable, *ends)]

    def bends(self, term: Term, side: int) -> bool:
        """Whether the term times `side` is convex."""
        term = bare(term)
        op, args = term.op, term.args
        if self._is_affine(term):
            return True
        if is_within(term, self.symbols, 2):
            programme = self.programme
            falling = quadratic(lambda x: programme.place(x, self.frame), programme.size, term)[1]
            return is_semidefinite(falling * -side)
        if op == Op.ADD or op == (Op.MAX if side > 0 else Op.MIN):
            return all(self.bends(arg, side) for arg in args)
        if op == Op.SUM or op == (Op.MAXIMUM if side > 0 else Op.MINIMUM):
            members = self._members(term)
            return members is not None and all(each.bends(args[1], side) for each in members)
        match op:
            case Op.NEG:
                return self.bends(args[0], -side)
            case Op.MUL | Op.DIV:
                return self._product_bends(term, side)
            case Op.EXP:
                return side > 0 and self.bends(args[0], 1)
            case Op.ABS | Op.NORM:
                return side > 0 and self._is_affine(args[0])
            case Op.POW if not depends(args[1:], self.symbols):
                return self._power_bends(bare(args[0]), self.frame.value(args[1]), side)
            case Op.LN:
                return self._logarithm_bends(args[0], side)
        return False

    def _product_bends(self, term: Term, side: int) -> bool:
        moving = [bare(arg) for arg in term.args if depends([arg], self.symbols)]
        for arg in term.args:
            side *= 1 if depends([arg], self.symbols) else self._sign(arg)
        if term.op == Op.DIV and depends(term.args[1:], self.symbols):
            return side > 0 and len(moving) == 1 and self._is_positive_monomial(moving[0])
        if not side:
            return False
        match moving:
            case [factor]:
                return self.bends(factor, side)
            case [x, logarithm] if logarithm.op == Op.LN and self._is_affine(x):
                inner = bare(logarithm.args[0])
                is_scaled = inner.op == Op.DIV and self._sign(inner.args[1]) > 0
                return side > 0 and x is (bare(inner.args[0]) if is_scaled else inner)
        return False

    def _is_positive_monomial(self, term: Term) -> bool:
        """Whether it is c xᵖ, with c, p and x positive, so that its reciprocal is convex."""
        term = bare(term)
        if term.op == Op.MUL:
            moving = [arg for arg in term.args if self._sign(arg) <= 0]
            return len(moving) == 1 and self._is_positive_monomial(moving[0])
        is_power = term.op == Op.POW and self._sign(term.args[1]) > 0
        return self._is_kept_positive(term.args[0] if is_power else term)

    def _power_bends(self, base: Term, power: Value, side: int) -> bool:
        if side < 0:
            return bool(0 < power < 1) and self.bends(base, -1)
        if base.op in (Op.ABS, Op.NORM):
            return bool(power >= 1) and self._is_affine(base.args[0])
        # Only an odd power is defined on both sides of a change of curvature.
        is_fractional = v.is_exact(power) and not is_whole(power)
        is_even = is_whole(power / 2) and power > 0
        return self._is_affine(base) and (is_even or (is_fractional and not 0 < power < 1))

    def _logarithm_bends(self, term: Term, side: int) -> bool:
        term = bare(term)
        op, args = term.op, term.args
        if self._sign(term) > 0:
            return True
        if op == Op.EXP:
            return self.bends(args[0], side)
        if op == Op.DET and side < 0:
            definite = (c for c in self.programme.conditions if c.op == Op.DEFINITE)
            return any(c.args[0] is args[0] and c.args[1].op == Op.ZERO for c in definite)
        if side < 0:
            return self._is_log_concave(term) or self.bends(term, -1)
        if op == Op.SUM and (members := self._members(term)):
            return all(each._logarithm_bends(args[1], 1) for each in members)
        return op in (Op.ADD, Op.MUL) and all(self._logarithm_bends(arg, 1) for arg in args)

    def _is_log_concave(self, term: Term) -> bool:
        """Whether it is a product of log-concave factors, none of which can be negative."""
        term = bare(term)
        op, args = term.op, term.args
        if not depends([term], self.symbols) or not term.shape.is_scalar:
            return self._sign(term) > 0
        if op in (Op.EXP, Op.NORMAL):
            return not depends(args[2:], self.symbols) and self.bends(
                exponent(term, self.symbols) or term, -1
            )
        if op == Op.POW and self._sign(args[1]) > 0:
            is_positive = not is_whole(self.frame.value(args[1])) or self._is_kept_positive(args[0])
            return is_positive and self.bends(args[0], -1)
        if op == Op.PRODUCT:
            members = self._members(term)
            return members is not None and all(each._is_log_concave(args[1]) for each in members)
        is_product = op == Op.MUL or (op == Op.DIV and not depends(args[1:], self.symbols))
        return all(map(self._is_log_concave, args)) if is_product else self._is_kept_positive(term)

    def _is_kept_positive(self, term: Term) -> bool:
        """Whether it is affine, and a constraint says that it is not negative."""
        bounds = (c.args for c in self.programme.conditions if c.op in (Op.LESS, Op.AT_MOST))
        slacks = (high if constant(low) == 0 else minus(high, low) for low, high in bounds)
        return self._is_affine(term) and bare(term) in slacks
