"""Inequalities that are claims. These searches cost more than the budget of a side condition.

Each way takes a simplified scalar polynomial, and leaves smaller ones whose signs are to be shown.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import permutations

from verifier.kernel.algebra import constant, expand, product
from verifier.kernel.axioms.derivatives import segment
from verifier.kernel.binders import (
    FRACTION,
    REAL,
    bound,
)
from verifier.kernel.build import (
    HALF,
    UNIT,
    ZERO,
    Refused,
    add,
    compared,
    inv,
    mul,
    neg,
    nonnegative,
    positive,
    sub,
    tp,
)
from verifier.kernel.polynomial import Poly
from verifier.prover.bounds import classical
from verifier.prover.factoring import splits
from verifier.prover.fractions import cleared
from verifier.prover.integrals import quadratic
from verifier.prover.nesting import gathered
from verifier.prover.polys import (
    ONE_POLY,
    atoms,
    by_power,
    denominators,
    items,
    monomials,
    negated,
    part,
    ratios,
    scalar,
    simplest,
)
from verifier.prover.separation import varying
from verifier.prover.session import Session, gap_of
from verifier.prover.signs import add_up, by_factors
from verifier.terms import (
    SCALAR,
    Nature,
    Op,
    Term,
    make,
    number,
    subterms,
    var,
    with_nature,
)

MAX_DEPTH, MAX_GOALS, MAX_TERMS, MAX_CHOICES = 6, 30, 30, 2
MAX_STEPS, MAX_UNEQUAL_TERMS = 1000, 6
"""Past these, a search seldom succeeds, and most true steps that come here are not proved."""
_RISING = with_nature(Nature.ODD | Nature.RISING)


def prove_inequality(s: Session, claim: Term) -> None:
    sign, gap = gap_of(claim)
    if not gap.shape.is_scalar or s.budget < MAX_STEPS:
        return
    search = _Search(s)
    if sign != Op.UNEQUAL:
        search.shows(sign, gap)
    elif len(s.simplify(gap.term).terms) > MAX_UNEQUAL_TERMS:
        return
    elif not search.shows(Op.DEFINITE, gap) and search.shows(Op.DEFINITE, negated(gap)):
        s.apply("nonzero_factor", gap.term, neg(UNIT))


def _is_root(a: Term) -> bool:
    """Whether its square is simpler than it is, or bounded."""
    if a.op == Op.EXP:
        terms = items(expand(a.args[0]))
        return all(c.denominator == 2 and [x.op for x, _ in f] == [Op.LN] for f, _, c in terms)
    return a.op in (Op.SIN, Op.COS) or (a.op == Op.POW and a.args[1] is HALF)


def _cancelling(gap: Poly, known: Poly) -> Iterator[Poly]:
    """The multiples of what is known that cancel one of its most involved terms in the gap."""
    hardest = sorted(monomials(known), key=lambda m: simplest(m.term), reverse=True)
    for monomial in filter(atoms, hardest[:MAX_CHOICES]):
        for own in monomials(gap):
            if set(atoms(monomial)) <= set(atoms(own)):
                yield from ratios(own, monomial)


def _difficulty(gap: Poly) -> tuple[int, ...]:
    """What a classical inequality must lessen to be of use: the terms with a logarithm, the
    exponentials, and then the terms that are taken away."""
    logarithms = sum(any(node.op == Op.LN for node in subterms(m.term)) for m in monomials(gap))
    exponentials = sum(node.op == Op.EXP for node in subterms(gap.term))
    return logarithms, exponentials, sum(c < 0 for c in gap.terms.values())


class _Search:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.tried: set[Term] = set()
        self.depth, self.floor = 0, session.budget - MAX_STEPS

    def shows(self, sign: Op, gap: Poly) -> bool:
        s, goal = self.session, compared(sign, gap.term)
        if s.holds(goal):
            return True
        if (simple := s.simplify(gap.term)) != gap:
            return self.shows(sign, simple) and bool(s.transport(sign, simple.term, gap.term))
        spent = self.depth == MAX_DEPTH or len(self.tried) == MAX_GOALS or s.budget < self.floor
        if spent or goal in self.tried or gap.constant is not None or len(gap.terms) > MAX_TERMS:
            return False
        self.tried.add(goal)
        self.depth += 1
        for way in (
            *(self._as_zero, self._by_factors, self._by_squaring, self._by_classics),
            *(self._without_denominators, self._by_a_square, self._by_a_vector_square),
            *(self._term_by_term, self._by_hypotheses, self._by_slope),
        ):
            with suppress(Refused):
                way(sign, gap)
            if s.knows(goal) or s.budget < self.floor:
                break
        self.depth -= 1
        return s.knows(goal)

    def _take_away(self, sign: Op, gap: Poly, known: Term, factor: Poly = ONE_POLY) -> bool:
        """The gap is a positive multiple of what is known, and a rest that has its own sign."""
        s, (strength, other) = self.session, gap_of(known)
        rest = gap - product(factor, other)
        needed = Op.SEMIDEFINITE if strength == Op.DEFINITE else sign
        if not s.holds(positive(factor.term)) or not self.shows(needed, rest):
            return False
        multiple = s.apply(
            "positive_multiple", positive(factor.term), compared(strength, other.term)
        )
        add_up(s, multiple, compared(needed, rest.term))
        return s.knows(compared(sign, gap.term))

    def _simplified(self, known: Term) -> Term:
        s, (sign, gap) = self.session, gap_of(known)
        return s.transport(sign, gap.term, s.simplify(gap.term).term)

    def _cancel(self, sign: Op, gap: Poly, known: Term) -> bool:
        factors = _cancelling(gap, gap_of(known)[1])
        return any(self._take_away(sign, gap, known, factor) for factor in factors)

    def _as_zero(self, sign: Op, gap: Poly) -> None:
        """Not negative, since it is zero by more than simplifying."""
        s = self.session
        inverted = any(node.op == Op.INVERSE for node in subterms(gap.term))
        if sign == Op.SEMIDEFINITE and (inverted or any(r.op == Op.EQUAL for r in s.hypotheses)):
            s.transport(sign, ZERO, gap.term)

    def _by_factors(self, sign: Op, gap: Poly) -> None:
        if splits(gap):
            by_factors(self.session, sign, gap, self.shows)

    def _by_classics(self, sign: Op, gap: Poly) -> None:
        for known in map(self._simplified, classical(self.session, gap)):
            other = gap_of(known)[1]
            shared = not gap.terms.items().isdisjoint(other.terms.items())
            for factor in dict.fromkeys([*[ONE_POLY] * shared, *_cancelling(gap, other)]):
                easier = _difficulty(gap - product(factor, other)) < _difficulty(gap)
                if (easier or len(gap.terms) == 2) and self._take_away(sign, gap, known, factor):
                    return

    def _by_hypotheses(self, sign: Op, gap: Poly) -> None:
        for known in list(self.session.comparisons(gap)):
            other = expand(known.args[0])
            usable = known.op != Op.UNEQUAL and other.shape.is_scalar and len(other.terms) > 1
            if usable and self._cancel(sign, gap, known):
                return

    def _divided(self, sign: Op, gap: Poly, factor: Term, top: Poly) -> None:
        """Know the sign of the gap from that of top = factor · gap, for a positive factor."""
        s = self.session
        s.apply("positive_inverse", factor)
        s.apply("positive_multiple", positive(inv(factor)), compared(sign, top.term))
        s.transport(sign, mul(inv(factor), top.term), gap.term)

    def _without_denominators(self, sign: Op, gap: Poly) -> None:
        s = self.session
        for d in sorted(denominators(gap), key=simplest, reverse=True):
            if self.shows(Op.DEFINITE, expand(d)):
                if self.shows(sign, top := cleared(s, gap, d)):
                    self._divided(sign, gap, d, top)
                return

    def _by_squaring(self, sign: Op, gap: Poly) -> None:
        """b − a, where b ≥ 0 and b² − a² has fewer roots."""
        s = self.session
        roots = part(gap, lambda scalars, _: any(_is_root(a) and k % 2 for a, k in scalars))
        if not roots.terms:
            return
        signed = [m for m in monomials(gap) if s.holds(nonnegative(m.term))]
        sides = [gap - roots, sum(signed, Poly(SCALAR)), roots]
        for b in dict.fromkeys(sides[1:] if len(roots.terms) > 1 else [roots, gap - roots]):
            if b.terms and b != gap and self.shows(Op.SEMIDEFINITE, b):
                a = b - gap
                if self.shows(sign, product(b, b) - product(a, a)):
                    s.apply("squares_ordered", make(sign, b.term, a.term))
                    return

    def _by_a_square(self, sign: Op, gap: Poly) -> None:
        """4 a (a x² + b x + c) = (2 a x + b)² + 4 a c − b², where x is a power of an atom."""
        s, tries = self.session, 0
        for atom in atoms(gap):
            powers = by_power(gap, atom)
            k, odd = divmod(max(powers), 2)
            if odd or k < 1 or k not in powers or min(powers) < 0 or tries == MAX_CHOICES:
                continue
            a, b = powers[2 * k], powers[k]
            if s.holds(positive(a.term)):
                tries += 1
                root = product(constant(2), a, scalar([(atom, k)])) + b
                top = product(constant(4), a, gap)
                if self._take_away(sign, top, s.apply("positive_congruence", UNIT, root.term)):
                    self._divided(sign, gap, mul(number(4), a.term), top)
                    return

    def _by_a_vector_square(self, sign: Op, gap: Poly) -> None:
        """½ vᵀH v + bᵀv is ½ (v + H⁻¹b)ᵀ H (v + H⁻¹b) less a term without v, if H ≻ 0."""
        s = self.session
        words = (a.args for a in atoms(gap) if a.op == Op.MUL)
        vectors = [w[-1] for w in words if w[-1].op == Op.VAR and w[0] is tp(w[-1])]
        for v in list(dict.fromkeys(vectors))[: 2 * MAX_CHOICES]:
            if (found := quadratic(varying(gap, v.symbol), v)) is None:
                continue
            form, slope = product(constant(Fraction(-1, 2)), found[0]).term, found[1]
            if any(v.symbol in term.free for term in (form, slope.term)):
                continue
            if s.holds(positive(form) if slope.terms else nonnegative(form)):
                centre = add(v, mul(HALF, inv(form), slope.term)) if slope.terms else v
                square = s.apply("positive_congruence", form, centre).args[0]
                lowest = (
                    [mul(HALF, HALF, tp(slope.term), inv(form), slope.term)] if slope.terms else []
                )
                known = s.transport(
                    Op.SEMIDEFINITE, square, add(varying(gap, v.symbol).term, *lowest)
                )
                if self._take_away(sign, gap, known):
                    return

    def _term_by_term(self, sign: Op, gap: Poly) -> None:
        s = self.session
        if (one := gathered(gap)) and self.shows(sign, expand(one.summand)):
            s.apply("positive_total", one.variable, compared(sign, one.summand))
            s.transport(sign, one.total(s, gap), gap.term)

    def _by_slope(self, sign: Op, gap: Poly) -> None:
        """f(b) − f(a) for a rising f; or the gap as a function of its one variable, from 0."""
        for one, other in permutations([a for a in atoms(gap) if a.op in _RISING], 2):
            if one.op == other.op:
                x = bound(REAL, UNIT, gap.term)
                if self._rises(sign, gap, x, one.with_args(x), other.args[0], one.args[0]):
                    return
        curved = any(a.op in (Op.SIN, Op.COS, Op.EXP, Op.LN, *_RISING) for a in atoms(gap))
        match [*gap.term.free]:
            case [symbol] if (
                curved and symbol.shape.is_scalar and not (symbol.arity or symbol.integer)
            ):
                self._rises(sign, gap, var(symbol), gap.term, ZERO, var(symbol))

    def _rises(self, sign: Op, gap: Poly, x: Term, f: Term, a: Term, b: Term) -> bool:
        s, t = self.session, bound(FRACTION, UNIT, f, a, b)
        path = segment(x, f, a, b, t)
        if not all(map(s.holds, path.premises)):
            return False
        for strength in dict.fromkeys([sign, Op.SEMIDEFINITE]):
            if self.shows(strength, expand(mul(sub(b, a), path.slope))):
                known = s.apply("mean_value", compared(strength, UNIT), x, f, a, b, t)
                return self._cancel(sign, gap, self._simplified(known))
        return False
