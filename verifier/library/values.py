"""Comparing a student's expressions with an exercise's, whose letters may differ."""

from __future__ import annotations

from collections.abc import Container
from fractions import Fraction
from unicodedata import normalize

from verifier.library.algebra import is_zero
from verifier.library.forms import Forms
from verifier.numeric import Effort, Outcome, examine
from verifier.terms import Op, Statement, Symbol, Term, make, rewrite, subterms, unfold, var

SCALES = tuple(sign * Fraction(*each) for sign in (1, -1) for each in ((1, 1), (2, 1), (1, 2)))
"""The factors by which one author's objective may differ from another's."""


def letter_of(symbol: Symbol) -> str:
    """What `α`, `α_m` and `α̂` have in common."""
    return normalize("NFKC", symbol.name)[:1]


def in_letters_of(term: Term, *models: Term, kept: Container[Symbol] = ()) -> Term:
    """With each symbol that the models lack replaced by their only one of that letter and shape."""
    known = frozenset().union(*(unfold(each).free for each in models))
    own = unfold(term).free
    spare = [
        each
        for each in subterms(*map(unfold, models))
        if each.op == Op.VAR and each.symbol in known - own and not each.symbol.integer
    ]

    ours, theirs = ([x for x in each if _is_an_index(x)] for each in (own - known, known - own))

    def renamed(node: Term) -> Term:
        if node.op == Op.VAR and [node.symbol] == ours and len(theirs) == 1:
            return var(theirs[0])
        if node.op != Op.VAR or node.symbol not in own - known or node.symbol in kept:
            return node
        letter = letter_of(node.symbol)
        twins = [x for x in spare if letter_of(x.symbol) == letter and x.shape == node.shape]
        is_free = all(each.free <= own for each in node.args)
        return twins[0] if len(twins) == 1 and is_free and twins[0].free <= known else node

    return rewrite(unfold(term), renamed) if own - known else term


def quantities(term: Term) -> frozenset[Symbol]:
    """Its symbols, with names written out, and without indices."""
    return frozenset(each for each in unfold(term).free if not _is_an_index(each))


def symbols_of(goal: Statement) -> frozenset[Symbol]:
    """None of these stands for another, as `μ₂` would for `μ₁`."""
    return frozenset().union(*map(quantities, (goal.claim, *goal.assumptions)))


def is_within(term: Term, *models: Term) -> bool:
    """Whether it has no symbol and no size that the models lack."""
    own, known = unfold(term), [*map(unfold, models)]
    has_their_sizes = own.sizes <= frozenset().union(*(each.sizes for each in known))
    return has_their_sizes and own.free <= frozenset().union(*(each.free for each in known))


def bounds_of(goal: Statement, condition: Term | None = None) -> tuple[Term, ...]:
    """What a goal assumes, but for the equation that it solves."""
    return tuple(x for x in goal.assumptions if not (_is_solved(x) or x == condition))


def _is_an_index(symbol: Symbol) -> bool:
    return symbol.integer and not symbol.arity


def is_equal(value: Term, answer: Term, goal: Statement) -> bool | None:
    """Whether two terms in the same symbols agree, within the goal's bounds. Else `None`."""
    forms, value = Forms(), in_letters_of(value, answer, kept=symbols_of(goal))
    if forms.of(value) == forms.of(answer):
        return True
    if unfold(value).free != unfold(answer).free or value.shape != answer.shape:
        return None
    bounds = bounds_of(goal)

    def compared(one: Term) -> Outcome:
        return examine(Statement(make(Op.EQUAL, one, answer), bounds), 0, Effort.SCREEN).outcome

    # An equation may be solved only where everything vanishes, and then tells nothing apart.
    if any(each.op == Op.EQUAL for each in bounds) and unfold(answer).free:
        if compared(make(Op.NEG, answer)) is Outcome.AGREES:
            bounds = tuple(each for each in bounds if each.op != Op.EQUAL)
    outcome = compared(value)
    return None if outcome is Outcome.UNDECIDED else outcome is Outcome.AGREES


def solves(value: Term, unknown: Term, equation: Term, goal: Statement) -> bool:
    """Whether a value of the unknown, in the goal's symbols, makes an equation hold."""
    value, known = in_letters_of(value, equation, kept=symbols_of(goal)), unfold(equation).free
    own = {each for each in unknown.free if not each.integer}
    if value.shape != unknown.shape or not value.free or not unfold(value).free <= known - own:
        return False
    bounds = (each for each in goal.assumptions if each.op != Op.EQUAL or each.free.isdisjoint(own))
    statement = Statement(without_zero(equation), (*bounds, make(Op.EQUAL, unknown, value)))
    return examine(statement, 0, Effort.SCREEN).outcome is Outcome.AGREES


def without_zero(claim: Term) -> Term:
    """The condition is solved to some precision only, and nothing but zero is close to zero."""
    sums = [side for side in claim.args if side.op == Op.ADD]
    if claim.op != Op.EQUAL or not (sums and any(map(is_zero, claim.args))):
        return claim
    first, *rest = sums[0].args
    return make(Op.EQUAL, make(Op.NEG, first), make(Op.ADD, *rest) if rest[1:] else rest[0])


def _is_solved(assumption: Term) -> bool:
    return assumption.op == Op.EQUAL and has_a_derivative(assumption)


def has_a_derivative(term: Term) -> bool:
    return any(each.op == Op.DERIVATIVE for each in subterms(unfold(term)))
