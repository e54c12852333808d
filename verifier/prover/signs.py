"""Side conditions: that a matrix is positive definite or invertible, or a scalar positive."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress

from verifier.kernel.algebra import expand, product, repeated, reverse, transpose
from verifier.kernel.binders import FRACTION, NATURAL, is_open, is_whole, span
from verifier.kernel.build import (
    HALF,
    UNIT,
    Refused,
    add,
    compared,
    equal,
    eye,
    inv,
    invertible,
    mul,
    neg,
    nonnegative,
    positive,
    power,
    tp,
)
from verifier.kernel.polynomial import Poly, Word
from verifier.prover.basis import inverse_of
from verifier.prover.factoring import factorised, splits
from verifier.prover.fractions import cleared
from verifier.prover.polys import (
    ONE_POLY,
    atoms,
    by_power,
    cell,
    factors,
    items,
    letters,
    monomials,
    negated,
    quotient,
    ratios,
    row_blocks,
    spelt,
    word_of,
)
from verifier.prover.session import Session, Stuck, gap_of
from verifier.terms import Dim, Op, ShapeError, Term, make, number, subterms

MAX_FACTORED = 3
Way = Callable[[Session, Op, Poly], object]


def establish_sign(s: Session, relation: Term) -> None:
    sign, gap = gap_of(relation)
    goal = compared(sign, gap.term)
    if gap.constant is not None:
        return
    s.meet(gap.term)
    if s.knows(goal):
        return
    for way in _NONZERO if sign == Op.UNEQUAL else _SIGNED:
        with suppress(Refused):
            way(s, sign, gap)
        if s.knows(goal):
            return


def add_up(s: Session, *signs: Term) -> None:
    """Know the sign of a sum of terms whose signs are known."""
    s.apply("positive_sum", *sorted(signs, key=lambda relation: relation.op != Op.DEFINITE))


def _signed(s: Session, term: Term) -> Term:
    """The strongest of `term ≻ 0` and `term ⪰ 0` that holds."""
    for relation in (positive(term), nonnegative(term)):
        if s.holds(relation):
            return relation
    raise Stuck("no sign")


def _by_simplifying(s: Session, sign: Op, gap: Poly) -> None:
    s.comparisons(gap)
    if not s.knows(compared(sign, gap.term)) and (simple := s.simplify(gap.term)) != gap:
        s.transport(sign, simple.term, gap.term)


def _by_strictness(s: Session, sign: Op, gap: Poly) -> None:
    if sign == Op.SEMIDEFINITE:
        s.holds(positive(gap.term))
    elif s.knows(invertible(gap.term)) or not gap.shape.is_scalar:
        inverted = (r.args[0] for r in s.comparisons(gap) if r.op == Op.UNEQUAL)
        if s.knows(invertible(gap.term)) or any(
            t.op == Op.DET and t.free <= gap.term.free for t in inverted
        ):
            s.apply("positive_invertible", gap.term)


def _term_by_term(s: Session, sign: Op, gap: Poly) -> None:
    if len(gap.terms) > 1 and all(c > 0 for c in gap.terms.values()):
        signs = [_signed(s, monomial.term) for monomial in monomials(gap)]
        add_up(s, *signs)


def _factor_by_factor(s: Session, sign: Op, gap: Poly) -> None:
    if len(gap.terms) != 1:
        return
    [(scalars, word, c)] = items(gap)
    if c < 0:
        return
    if c == 1 and not scalars:
        _word(s, sign, word, gap)
    elif c == 1 and gap.shape.is_scalar and len(scalars) == 1:
        _power(s, sign, *factors(scalars)[0])
    else:
        parts = [number(c), *(power(a, number(k)) for a, k in factors(scalars))]
        parts += [] if gap.shape.is_scalar else [spelt(word, gap.shape.rows).term]
        signs = [compared(sign, p) if sign == Op.DEFINITE else _signed(s, p) for p in parts]
        s.apply("positive_multiple", *signs)


def _power(s: Session, sign: Op, a: Term, k: int) -> None:
    if k == 1:
        _atom(s, sign, a)
    elif s.holds(positive(a)):
        base = positive(a) if k > 0 else s.apply("positive_inverse", a)
        s.apply("positive_multiple", *[base] * abs(k))
    elif k % 2 == 0:
        s.apply("positive_congruence", UNIT, power(a, number(k // 2)))
        if sign == Op.DEFINITE:
            s.apply("positive_invertible", power(a, number(k)))
    elif k > 0:
        s.apply("positive_multiple", *[nonnegative(a)] * k)


def _atom(s: Session, sign: Op, a: Term) -> None:
    match a.op:
        case Op.DET:
            s.apply("positive_det", a.args[0])
        case Op.INVERSE:
            s.apply("positive_inverse", a.args[0])
        case Op.GAMMA:
            s.apply("gamma_positive", a.args[0])
        case Op.SUM if is_open(a):
            extent = a if span(a.args[0]) == NATURAL else a.args[0]
            s.apply("positive_total", extent, compared(sign, a.args[1]))
        case Op.SUM:
            plain = s.value("reindex", a)
            s.apply("positive_total", plain, compared(sign, plain.args[1]))
            s.transport(sign, plain, a)
        case Op.POW if a.args[1] is HALF and sign == Op.SEMIDEFINITE:
            s.apply("root_nonnegative", a.args[0])
        case Op.TRACE:
            word = word_of(a)
            for turn in (word[at:] + word[:at] for at in range(len(word))):
                if s.holds(compared(sign, mul(*turn))):
                    s.apply("positive_trace", compared(sign, mul(*turn)))
                    return
        case Op.MUL:
            _congruent(s, sign, a.args, a)
        case Op.EIGENVALUE:
            vector = make(Op.EIGENVECTOR, *a.args)
            injective = [tp(vector)] if sign == Op.DEFINITE else []
            form = s.apply("positive_congruence", a.args[0], vector, *injective).args[0]
            s.transport(sign, form, a)
        case _:
            s.apply("positive_atom", a)


def _word(s: Session, sign: Op, word: Word, gap: Poly) -> None:
    if len(word) > 1:
        _congruent(s, sign, word, gap.term)
    else:
        _atom(s, sign, word[0] if word else eye(gap.shape.rows))


def _congruent(s: Session, sign: Op, word: Word, term: Term) -> None:
    """A word that reads Bᵀ A B."""
    half = len(word) // 2
    outer = word[-half:]
    if word[:half] != reverse(outer):
        return
    inner, b = spelt(word[half:-half], outer[0].shape.rows).term, mul(*outer)
    if sign == Op.SEMIDEFINITE:
        s.apply("positive_congruence", inner, b)
    elif all(x.op == Op.BLOCK or (x.shape.is_square and s.holds(invertible(x))) for x in outer):
        undone = (tp(x) if x.op == Op.BLOCK else inverse_of(x).term for x in reversed(outer))
        s.apply("positive_congruence", inner, b, mul(*undone))


def _squares(s: Session) -> Iterator[Term]:
    """That the squares and quadratic forms written in the statement are not negative."""
    for node in subterms(s.statement.claim):
        whole, root = repeated(node), None
        middle: tuple[Term, ...] = ()
        if whole and whole[1] == 2 and node.shape.is_scalar:
            root = whole[0]
        elif whole and whole[0].op == Op.TRACE and node.args[0].op == Op.NORM:
            root = node.args[0].args[0]
        elif node.op == Op.MUL and len(node.args) > 1 and tp(node.args[-1]) in node.args:
            root, middle = node.args[-1], node.args[node.args.index(tp(node.args[-1])) + 1 : -1]
        if root is not None and len(expand(root).terms) > 1:
            with suppress(Refused, ShapeError):
                form = mul(eye(root.shape.rows), *middle)
                square = s.apply("positive_congruence", form, root).args[0]
                yield s.transport(Op.SEMIDEFINITE, square, s.simplify(square).term)


def _from_a_hypothesis(s: Session, sign: Op, gap: Poly) -> None:
    """A positive multiple of a hypothesis or of a square, plus what is not negative."""
    if len(gap.terms) == 1 and atoms(gap) != [gap.term]:
        return
    awkward = next((m for m in monomials(gap) if len(gap.terms) == 1 or not _has_sign(s, m)), None)
    if awkward is None:
        return
    for known in [*s.comparisons(gap), *(_squares(s) if len(gap.terms) > 1 else ())]:
        other = expand(known.args[0])
        if known.op == Op.UNEQUAL or len(other.terms) < 2:
            continue
        for multiple in ratios(awkward, other):
            # One that divides by a stranger only poses the same question about that.
            is_own = multiple.term.free <= gap.term.free and multiple.term.sizes <= gap.term.sizes
            if not is_own or not s.holds(positive(multiple.term)):
                continue
            rest = gap - product(multiple, other)
            # Each use must leave less to show, or two hypotheses could trade terms for ever.
            longer = len(rest.terms) >= len(gap.terms)
            if longer and not all(_has_sign(s, m) for m in monomials(rest)):
                continue
            with suppress(Refused):
                signs = [s.apply("positive_multiple", positive(multiple.term), known)]
                signs += [_signed(s, rest.term)] if rest.terms else []
                add_up(s, *signs)
                if s.knows(compared(sign, gap.term)):
                    return


def _has_sign(s: Session, monomial: Poly) -> bool:
    return min(monomial.terms.values()) > 0 and s.holds(nonnegative(monomial.term))


def _over_a_denominator(s: Session, sign: Op, gap: Poly) -> None:
    """p = (d p) / d, for a positive denominator d."""
    for d in reversed(atoms(gap)):
        if d.op == Op.ADD and len(gap.terms) > 1 and s.holds(positive(d)):
            top = cleared(s, gap, d).term
            s.apply("positive_multiple", positive(inv(d)), compared(sign, top))
            s.transport(sign, mul(inv(d), top), gap.term)
            return


def _by_ranges(s: Session, sign: Op, gap: Poly) -> None:
    """What is linear in an index, a size or a fraction has its sign if it has it at the ends."""
    if len(gap.terms) == 1 or not gap.shape.is_scalar:
        return
    whole = is_whole(gap.term)
    if whole and sign == Op.SEMIDEFINITE and s.knows(positive(above := (gap + ONE_POLY).term)):
        s.apply("whole_positive", above)
        return
    for x in sorted(atoms(gap), key=lambda a: not isinstance(span(a), Dim)):
        if (whole or span(x) == FRACTION) and (line := by_power(gap, x)).keys() <= {0, 1}:
            with suppress(Refused):
                add_up(s, *_ends(s, sign, x, gap, line[1]))
                return
    plain = len(gap.terms) <= MAX_FACTORED and all(a.op == Op.VAR for a in atoms(gap))
    if (whole or plain) and splits(gap):
        by_factors(s, sign, gap, lambda strength, p: s.holds(compared(strength, p.term)))


def _ends(s: Session, sign: Op, x: Term, gap: Poly, slope: Poly) -> list[Term]:
    """Signs whose sum is the gap."""
    if span(x) == FRACTION:
        start = gap - product(slope, expand(x))
        ends = [(s.apply("span_end", x), start), (positive(x), start + slope)]
        parts = [s.apply("positive_multiple", share, _signed(s, end.term)) for share, end in ends]
    else:
        rising = min(slope.terms.values()) > 0
        room = s.apply("whole_positive" if rising else "span_end", x)
        factor = nonnegative((slope if rising else negated(slope)).term)
        parts = [s.apply("positive_multiple", factor, room)]
        parts.append(compared(sign, (gap - expand(parts[0].args[0])).term))
    return parts


def by_factors(s: Session, sign: Op, gap: Poly, shows: Callable[[Op, Poly], bool]) -> None:
    """A product has a sign if each factor that is not squared has one."""
    c, found = factorised(gap)
    signs = []
    for factor, k in found:
        if k > 1:
            square = s.apply("positive_congruence", UNIT, power(factor.term, number(k // 2)))
            if sign == Op.DEFINITE:
                square = s.apply("positive_invertible", square.args[0])
            signs.append(square)
        if k % 2:
            turned = (f for f in (factor, negated(factor)) if s.holds(compared(sign, f.term)))
            searched = (f for f in (factor, negated(factor)) if shows(sign, f))
            if (upright := next(turned, None) or next(searched, None)) is None:
                return
            c *= 1 if upright == factor else -1
            signs.append(compared(sign, upright.term))
    whole = s.apply("positive_multiple", positive(number(c)), *signs)
    s.transport(sign, whole.args[0], gap.term)


def _schur_forms(whole: Poly, gap: Poly) -> Iterator[tuple[Poly, Poly]]:
    """Each B, with a left inverse, for which Bᵀ whole B is a Schur complement."""
    blocks = row_blocks(whole)
    for letter in letters(gap) if len(blocks) == 1 else ():
        if letter.op == Op.BLOCK and letter.shape.rows == whole.shape.rows:
            blocks = row_blocks(expand(letter))
    for kept, other in (blocks, blocks[::-1]) if len(blocks) == 2 else ():
        if kept.shape.columns == gap.shape.rows:
            pivot = expand(inv(cell(whole, other, other).term))
            yield kept, kept
            yield kept - product(other, pivot, cell(whole, other, kept)), kept


def _as_a_block(s: Session, sign: Op, gap: Poly) -> None:
    """A diagonal block of a positive definite matrix, or a Schur complement in one."""
    for known in s.comparisons(gap):
        if known.op == Op.DEFINITE and not known.args[0].shape.is_scalar:
            whole = expand(known.args[0])
            for b, kept in _schur_forms(whole, gap):
                form = cell(whole, b, b)
                if form == gap or (b != kept and len(gap.terms) > 1 and _same(s, form, gap)):
                    s.apply("positive_congruence", whole.term, b.term, transpose(kept).term)
                    s.transport(Op.DEFINITE, form.term, gap.term)
                    return


def _same(s: Session, one: Poly, other: Poly) -> bool:
    return s.holds(equal(one.term, other.term))


def _nonzero_atoms(s: Session, sign: Op, gap: Poly) -> None:
    if len(gap.terms) == 1 and expand(atoms(gap)[0]) != gap:
        all(s.holds(invertible(a)) for a in atoms(gap) if a.op != Op.EXP)


def _nonzero_by_sign(s: Session, sign: Op, gap: Poly) -> None:
    if not s.holds(positive(gap.term)) and s.holds(positive(negated(gap).term)):
        s.apply("nonzero_factor", gap.term, neg(UNIT))


def _nonzero_factor(s: Session, sign: Op, gap: Poly) -> None:
    for known in s.comparisons(gap):
        if known.op != Op.SEMIDEFINITE and known.args[0].shape.is_scalar and len(gap.terms) > 1:
            other = expand(known.args[0])
            if (rest := quotient(other, gap)) is not None:
                s.apply("nonzero_factor", gap.term, rest.term)
                return
            if (rest := quotient(gap, other)) is not None and s.holds(invertible(rest.term)):
                s.transport(Op.UNEQUAL, rest.term, mul(gap.term, inv(other.term)))
                s.apply("nonzero_factor", gap.term, inv(other.term))
                return


def _nonzero_in_a_product(s: Session, sign: Op, gap: Poly) -> None:
    """An atom that every term of a divisor has."""
    for known in s.comparisons(gap) if atoms(gap) == [gap.term] else ():
        other = expand(known.args[0])
        if known.op != Op.SEMIDEFINITE and other.shape.is_scalar and other.terms:
            if min(powers := by_power(other, gap.term)) > 0:
                rest = (mul(power(gap.term, number(k - 1)), c.term) for k, c in powers.items())
                s.apply("nonzero_factor", gap.term, add(*rest))
                return


def _nonzero_product(s: Session, sign: Op, gap: Poly) -> None:
    """A product of factors that are not zero: multiplied by their inverses, it gives 1."""
    if splits(gap) and all(s.holds(invertible(f.term)) for f, _ in factorised(gap)[1]):
        c, found = factorised(gap)
        undo = mul(number(1 / c), *(power(f.term, number(-k)) for f, k in found))
        s.transport(Op.UNEQUAL, UNIT, mul(gap.term, undo))
        s.apply("nonzero_factor", gap.term, undo)


def _nonzero_power(s: Session, sign: Op, gap: Poly) -> None:
    """cᴺ (1/c)ᴺ = 1."""
    a = gap.term
    if a.op == Op.POW and isinstance(dim := a.args[1].data, Dim):
        one, split = s.apply("power_of_product", a.args[0], inv(a.args[0]), eye(dim)).args
        s.transport(Op.UNEQUAL, one, split)


def _nonzero_as_equal(s: Session, sign: Op, gap: Poly) -> None:
    """It equals, by more than simplifying, what is known not to be zero."""
    for known in s.comparisons(gap):
        other = expand(known.args[0])
        alike = len(other.terms) > 1 and len(gap.terms) > 1 and other.term.free == gap.term.free
        if known.op != Op.SEMIDEFINITE and other.shape.is_scalar and alike and _same(s, other, gap):
            s.transport(Op.UNEQUAL, other.term, gap.term)
            return


def _cheaply(s: Session, sign: Op, gap: Poly) -> None:
    _term_by_term(s, sign, gap)
    _factor_by_factor(s, sign, gap)


_SIGNED: tuple[Way, ...] = (
    _cheaply,
    _by_simplifying,
    _by_ranges,
    _by_strictness,
    _from_a_hypothesis,
    _as_a_block,
    _over_a_denominator,
)
_NONZERO: tuple[Way, ...] = (
    _nonzero_atoms,
    _nonzero_by_sign,
    _by_simplifying,
    _nonzero_factor,
    _nonzero_in_a_product,
    _nonzero_product,
    _nonzero_power,
    _nonzero_as_equal,
)
