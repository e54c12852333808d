"""Whether a step is a result with something idle put in, such as `+ sin²α + cos²α − 1`.

Taking that out again is a true step, and no routine algebra, so the two would pass for a solution.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from verifier.library.algebra import sealed
from verifier.library.forms import Forms
from verifier.library.standard import unwrapped
from verifier.numeric import Effort, Outcome, examine
from verifier.terms import (
    OPERATIONS,
    Op,
    Statement,
    Term,
    rewrite,
    substitute,
    subterms,
    unfold,
    var,
)

_SUMS = (Op.ADD, Op.NEG)
_PRODUCTS = (Op.MUL, Op.DIV, Op.NEG)
_TELLING = 8
"""From this many parts, a result does not turn up within honest work by chance."""


def is_padded(step: Statement, goal: Statement) -> bool:
    """Whether the step holds the whole result, and the rest vanishes whatever the names mean.

    A cross term that vanishes by a definition is no padding: to show that is the solution.
    """
    if step.claim.op != Op.EQUAL or goal.claim.op != Op.EQUAL:
        return False
    forms = Forms()
    if forms.of(step.claim) == forms.of(goal.claim):
        return False
    names = {term.data for term in subterms(goal.claim) if term.op == Op.NAMED}

    def opened(term: Term) -> Term:
        """The padding may stand behind a name of the author's own."""
        return term.args[0] if term.op == Op.NAMED and term.data not in names else term

    asked, answer = goal.claim.args
    subject = unwrapped(asked)
    claim = rewrite(step.claim, opened)
    if not _embeds(subject, claim, forms, apart_from=None):
        return False
    if not _embeds(answer, claim, forms, apart_from=forms.of(subject)):
        return False
    # With the answer for what was asked, only the padding is left to be said.
    rest = _replaced(claim, asked, answer, forms)
    # Calculus is work if it normalises the answer, or if the answer is slight.
    is_slight = len([*subterms(answer)]) < _TELLING
    for operation in _calculus(rest) - _calculus(answer):
        if is_slight or _integrates(operation, unfold(answer), forms):
            return False
    if rest is claim:
        return True
    bounds = tuple(relation for relation in step.assumptions if relation.op != Op.EQUAL)
    bare = sealed(Statement(rest, bounds))
    return examine(bare, 0, Effort.SCREEN).outcome is not Outcome.DIFFERS


def _embeds(part: Term, whole: Term, forms: Forms, apart_from: int | None) -> bool:
    """Whether deleting things from the whole leaves the part, its constants aside."""

    @cache
    def within(part: Term, whole: Term) -> bool:
        if forms.of(whole) == apart_from:
            return False
        if forms.of(part) == forms.of(whole):
            return True
        # What is yet to be differentiated is not there already.
        operands = () if whole.op in (Op.NAMED, Op.DERIVATIVE) else whole.args
        return any(within(part, operand) for operand in operands) or is_coupled(part, whole)

    def is_coupled(part: Term, whole: Term) -> bool:
        for family in (_SUMS, _PRODUCTS):
            if part.op in family and whole.op in family:
                varying = [each for each in _flattened(part, family) if not _is_constant(each)]
                if varying and all(within(each, whole) for each in varying):
                    return True
        if part.op == Op.NAMED or not part.args or len(part.args) != len(whole.args):
            return False
        pairs = zip(part.args, whole.args, strict=True)
        is_alike = (part.op, part.data) == (whole.op, whole.data)
        return is_alike and all(_is_constant(a) or within(a, b) for a, b in pairs)

    return within(part, whole)


def _integrates(operation: Term, density: Term, forms: Forms) -> bool:
    if operation.op != Op.INTEGRAL:
        return False
    variable, body = operation.args[:2]
    letters = (var(symbol) for symbol in density.free if not symbol.arity)
    bodies = (substitute(body, {variable.symbol: x}) for x in letters if x.shape == variable.shape)
    return any(_embeds(density, each, forms, apart_from=None) for each in bodies)


def _flattened(term: Term, family: tuple[Op, ...]) -> Iterator[Term]:
    for arg in term.args:
        yield from _flattened(arg, family) if arg.op in family else [arg]


def _is_constant(term: Term) -> bool:
    """A constant can be disguised beyond recognition, as 2π is by 8 arctan 1."""
    return not (term.free or term.sizes)


def _replaced(term: Term, old: Term, new: Term, forms: Forms) -> Term:
    if forms.of(term) == forms.of(old):
        return new
    if term.op == Op.NAMED or OPERATIONS[term.op].binds or term.op == Op.DERIVATIVE:
        return term
    return term.with_args(*(_replaced(arg, old, new, forms) for arg in term.args))


def _calculus(term: Term) -> set[Term]:
    found = subterms(unfold(term))
    return {each for each in found if OPERATIONS[each.op].binds or each.op == Op.DERIVATIVE}
