"""The prover proper: simplify every atom, put the assumptions to use, and compare the sides."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress

from verifier.kernel import Theorem
from verifier.kernel.algebra import expand, is_opaque, transpose
from verifier.kernel.binders import Bound, is_open, within
from verifier.kernel.build import (
    UNIT,
    Refused,
    equal,
    memo,
    tp,
)
from verifier.kernel.polynomial import Poly
from verifier.prover import functions, powers, trigonometry
from verifier.prover.assumptions import equations_in, logarithms, solved, without_nonzero_factors
from verifier.prover.derivatives import derivative
from verifier.prover.determinants import determinant
from verifier.prover.equations import Equations
from verifier.prover.inequalities import prove_inequality
from verifier.prover.integrals import between_limits
from verifier.prover.inverses import inverse, symmetric_letter, undone
from verifier.prover.members import Families, members
from verifier.prover.polys import (
    atoms,
    row_blocks,
)
from verifier.prover.proportion import establish_up_to_constant
from verifier.prover.ranges import from_one
from verifier.prover.session import Session, gap_of, vanishing
from verifier.prover.signs import establish_sign
from verifier.prover.spectrum import inner_product
from verifier.prover.totals import product_over_range, total
from verifier.terms import Dim, Nature, Op, Statement, Term, var, with_nature, zero

Tactic = Callable[[Session, Term], Term | None]
_TACTICS: dict[str, Tactic] = {
    **dict.fromkeys(with_nature(Nature.ODD), trigonometry.odd_function),
    **dict.fromkeys((Op.VAR, Op.CALL), symmetric_letter),
    **dict.fromkeys((Op.NORMAL, Op.SINH, Op.COSH, Op.TANH), functions.written_out),
    **dict.fromkeys((Op.MIN, Op.MAX, Op.SIGN, Op.HADAMARD), functions.written_out),
    **dict.fromkeys((Op.NORM, Op.ABS), powers.magnitude),
    **dict.fromkeys((Op.SIN, Op.COS), trigonometry.wave),
    **dict.fromkeys((Op.SUM, Op.PRODUCT), from_one),
    Op.INTEGRAL: between_limits,
    Op.TAN: trigonometry.tangent,
    Op.BINOMIAL: functions.binomial,
    Op.IF: functions.choice,
    **dict.fromkeys((Op.DIAG, Op.STACK, Op.ONES), functions.written_out),
    **dict.fromkeys((Op.DERIVATIVE, Op.AT), derivative),
    Op.INVERSE: inverse,
    Op.DET: determinant,
    Op.EXP: functions.exponential,
    Op.LN: functions.logarithm,
    Op.POW: powers.scalar_power,
    Op.GAMMA: functions.gamma_function,
    Op.DELTA: functions.kronecker_delta,
    Op.MUL: inner_product,
}
_OVER_A_RANGE: dict[str, Tactic] = {
    Op.SUM: total,
    Op.INTEGRAL: total,
    Op.PRODUCT: product_over_range,
}
_COMPARISONS = (Op.UNEQUAL, Op.LESS, Op.AT_MOST, Op.DEFINITE, Op.SEMIDEFINITE)


@memo
def _has_density(term: Term) -> bool:
    return term.op in (Op.INTEGRAL, Op.NORMAL) or any(map(_has_density, term.args))


@memo
def _is_plain_sign(relation: Term) -> bool:
    """Whether it only gives the sign of a scalar member of a family, or of a sum of members."""
    if relation.op not in _COMPARISONS or not members(relation):
        return False
    gap = gap_of(relation)[1].term
    return gap.shape.is_scalar and gap.op in (Op.VAR, Op.SUM)


class Prover(Session):
    def __init__(
        self, statement: Statement, budget: int, routine: bool, lemmas: Sequence[Theorem] = ()
    ) -> None:
        super().__init__(statement, budget, routine, lemmas)
        self.equations, self.families = Equations(self), Families(self)
        self._simple: dict[Poly, Poly] = {}
        self._values: dict[Term, Term] = {}
        """Each atom's simplest spelling so far."""
        self._unfinished: dict[Term, bool] = {}
        """The atoms being simplified, and whether each has come up again meanwhile."""
        self._solved: dict[Term, Term] = {}
        """The atoms that an assumption gives in terms of others."""
        self._comparisons: list[Term] = []
        self._compared: set[Term] = set()
        self._indices: set[Term] = set()
        self._used: set[Poly] = set()

    def prove(self) -> bool:
        claim = self.statement.claim
        if self.knows(claim):
            return True
        for index in sorted(s for s in claim.free if s.integer and not s.arity):
            self._specialise(var(index))
        if not self._round() and self.postponed:
            self.thorough = True
            self._used.clear()
            self._forget()
            self._round()
        return self.knows(claim)

    def _round(self) -> bool:
        for relation in list(self.hypotheses):
            with suppress(Refused):
                self._take_up(relation)
        claim = self.statement.claim
        if not self.holds(claim) and claim.op in _COMPARISONS and not self.routine:
            with suppress(Refused):
                prove_inequality(self, claim)
        return self.knows(claim)

    def establish(self, relation: Term) -> None:
        if relation.op == Op.EQUAL:
            self.equations.prove(relation)
        elif relation.op in _COMPARISONS:
            establish_sign(self, relation)
        elif relation.op in (Op.PROPORTIONAL, Op.UP_TO_CONSTANT):
            establish_up_to_constant(self, relation)

    # Simplifying

    def simplify(self, term: Term) -> Poly:
        poly = expand(term)
        if (simple := self._simple.get(poly)) is not None:
            return simple
        changes = [equal(a, v) for a in atoms(poly) if (v := self._simplify_atom(a)) is not a]
        simple = poly
        if changes:
            rewritten = self.rewrite(poly.term, *changes)
            if expand(rewritten) != poly:
                simple = self.simplify(rewritten)
                self.chain(poly.term, rewritten, simple.term)
        if simple is poly and (lower := powers.without_squares(self, poly)) != poly:
            simple = self.simplify(lower.term)
            self.chain(poly.term, lower.term, simple.term)
        self._simple[poly] = simple
        return simple

    def _simplify_atom(self, a: Term) -> Term:
        if a in self._unfinished:
            # While an atom is being worked on, it stands for itself.
            self._unfinished[a] = True
            return a
        if (value := self._values.get(a)) is not None:
            return value
        value, known, self._unfinished[a] = a, len(self._simple), False
        with suppress(Refused):
            step = self._step(a)
            if step is not None and expand(step) != expand(a):
                value = self.chain(a, step, self.simplify(step).term)
        if self._unfinished.pop(a) and value is not a:
            for poly in list(self._simple)[known:]:
                del self._simple[poly]
        self._values[a] = value
        return value

    def _step(self, a: Term) -> Term | None:
        if a.op == Op.VAR:
            self.meet(a)
        if a in self._solved:
            return self._solved[a]
        if a.op == Op.INVERSE and (matrix := undone(self, a)):
            return matrix
        if is_open(a):
            self._specialise(a.args[0])
            if (body := self.simplify(a.args[1])) != expand(a.args[1]):
                return self.value("rewrite_body", a, body.term)
            return _OVER_A_RANGE[a.op](self, a)
        if not is_opaque(a) and a.op not in (Op.NAMED, Op.BLOCK):
            simpler = [(arg, self.simplify(arg)) for arg in a.args]
            changes = [equal(x, y.term) for x, y in simpler if y != expand(x)]
            if changes and expand(rewritten := self.rewrite(a, *changes)) != expand(a):
                return rewritten
        return _TACTICS[a.op](self, a) if a.op in _TACTICS else None

    def _forget(self) -> None:
        """What was simplest, or out of reach, may no longer be."""
        self._simple.clear()
        self._values.clear()
        self.failed.clear()
        self.seen.clear()
        self.seen[Op.INTEGRAL] += [a for a in self._solved if a.op == Op.INTEGRAL]
        self._compared.clear()

    # Assumptions

    def comparisons(self, wanted: Poly) -> list[Term]:
        for relation in self.hypotheses:
            if relation.op not in _COMPARISONS or relation in self._compared:
                continue
            # Working out an integral or a density may well need the very sign that is wanted.
            if not _has_density(relation) or _has_density(wanted.term):
                self._compared.add(relation)
                with suppress(Refused):
                    sign, gap = gap_of(relation)
                    for form in (gap, self.simplify(gap.term)):
                        known = self.transport(sign, gap.term, form.term)
                        self._comparisons += [] if known in self._comparisons else [known]
                    self.failed.clear()
        return self._comparisons

    def meet(self, term: Term) -> None:
        for relation in self.families.instances(term):
            self.failed.clear()
            if not _is_plain_sign(relation):
                self.hypotheses.append(relation)
                with suppress(Refused):
                    self._take_up(relation)

    def _specialise(self, index: Term) -> None:
        """Apply what is assumed of every member of a family to the member with this index."""
        if index in self._indices or not index.symbol.integer:
            return
        self._indices.add(index)
        for relation in [r for r in self.hypotheses if not _is_plain_sign(r)]:
            bound = [s for s in relation.free if isinstance(s, Bound) and isinstance(s.span, Dim)]
            for symbol in sorted(bound, key=repr) if index.symbol not in relation.free else ():
                with suppress(Refused):
                    if isinstance(symbol.span, Dim) and all(
                        map(self.holds, within(index, symbol.span))
                    ):
                        self.hypotheses.append(
                            self.apply("specialise", relation, var(symbol), index)
                        )
                        if isinstance(index.data, Bound):
                            self._take_up(self.hypotheses[-1])

    def _take_up(self, relation: Term) -> None:
        for equation in equations_in(self, relation):
            self.use(equation)

    def use(self, equation: Term) -> None:
        raw = self.multiply(UNIT, equation, UNIT)
        if raw in self._used:
            return
        self._used.add(raw)
        poly = self.simplify(raw.term)
        self.chain(poly.term, raw.term, zero(poly.shape))
        rows, columns = row_blocks(poly), row_blocks(transpose(poly))
        if len(rows) * len(columns) > 1:
            for p, q in ((p, q) for p in rows for q in columns):
                self.use(vanishing(self.multiply(tp(p.term), vanishing(poly), q.term)))
        elif not poly.terms:
            return
        elif solution := solved(self, poly):
            a, value = solution.args
            self._solved |= {} if a is tp(value) else {a: value}
            self._forget()
        elif not poly.shape.is_scalar:
            self.equations.basis.meet(poly)
            self.equations.basis.add(vanishing(poly), mirrored=True)
        elif (factor := without_nonzero_factors(self, poly)) != poly:
            self.use(vanishing(factor))
        else:
            self.equations.scalar_zeros.append(poly)
            if logarithmic := logarithms(self, poly):
                self.use(logarithmic)
        self.failed.clear()
