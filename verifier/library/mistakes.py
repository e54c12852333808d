"""Whether what a solution concludes is the exercise's answer gone wrong.

A wrong result often follows from its steps, because the slip is in a set-up that cannot be
checked. It is told from an answer to another question by having the goal's own symbols.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from verifier.document import conventions
from verifier.document.facts import DroppedConstant, Loosely
from verifier.document.notation.forms import has, without_constants
from verifier.document.notation.names import call_of, names_in
from verifier.document.visibility import NO_SUBJECT
from verifier.library.attempts import Line
from verifier.library.values import SCALES, in_letters_of, is_equal, is_within, quantities
from verifier.library.working import Ingredients
from verifier.reading.syntax import Kind, Link
from verifier.repair import find_repairs
from verifier.terms import Op, Statement, Term, make, number

_PATCHES = 60


class Mistakes:
    def __init__(self, goal: Statement, ingredients: Ingredients) -> None:
        self._goal, self._ingredients = goal, ingredients
        self._answer = goal.claim.args[1]

    def differs(self, chain: Sequence[Line], *, is_asked: bool) -> bool:
        """`is_asked` is whether the chain starts from what the exercise asks for."""
        last, signs = chain[-1], {line.item.link.sign for line in chain}
        if self._goal.claim.op != Op.EQUAL or not signs <= {*"=≈≡"}:
            return False
        values = [*self._rivals(last)]
        if not values or any(is_equal(x, self._answer, self._goal) for x in last.values):
            return False
        if not is_asked or _may_be_rescaled(chain[0]):
            if any(map(self._is_the_answer_in_other_units, values)):
                return False
        if is_asked and "≈" not in signs and not _may_drop_terms(chain):
            return True
        is_telling = is_asked or not self._ingredients.is_slight
        return is_telling and self._is_one_slip_away(last)

    def is_a_slip(self, line: Line) -> bool:
        """Whether its right side is not the answer, but one small edit would make it so."""
        is_right = any(is_equal(each, self._answer, self._goal) for each in line.values)
        return not is_right and bool([*self._rivals(line)]) and self._is_one_slip_away(line)

    def _rivals(self, line: Line) -> Iterator[Term]:
        """Its values that are worked out, in the answer's symbols, and other than the answer."""
        if without_constants(line.item.link.right) != line.item.link.right:
            return
        for value in filter(self._ingredients.is_worked_out, line.values):
            renamed = in_letters_of(value, self._answer)
            if is_within(renamed, self._goal.claim):
                if is_equal(renamed, self._answer, self._goal) is False:
                    yield renamed

    def _is_the_answer_in_other_units(self, value: Term) -> bool:
        """As a precision is for a covariance, or an error for a log likelihood."""
        forms = [make(Op.MUL, number(each), value) for each in SCALES[1:]]
        if value.shape.is_square:
            forms += [make(Op.INVERSE, value), make(Op.TRANSPOSE, value)]
        return any(is_equal(each, self._answer, self._goal) for each in forms)

    def _is_one_slip_away(self, line: Line) -> bool:
        link = line.item.link

        def holds(edited: Link, _: bool) -> bool:
            values = line.values_of(edited.right)[-2:] if edited.right != link.right else ()
            alike = (x for x in values if quantities(x) or not quantities(self._answer))
            return any(is_equal(each, self._answer, self._goal) for each in alike)

        def is_on_the_right(patch: Sequence[tuple[int, int, str]]) -> bool:
            return all(start >= link.span.end for start, _, _ in patch)

        formula = line.item.formula
        return bool(
            find_repairs(formula, link, holds, admits=is_on_the_right, budget=_PATCHES, limit=1)
        )


def _may_be_rescaled(line: Line) -> bool:
    """Authors differ over the sign and the half of an objective that the book does not define."""
    left = line.item.link.left
    letters = {name.letter for name in names_in(left)} & conventions.OBJECTIVES
    known = line.item.setting.declared.definitions.items()
    lent = [x for slot, found in known for x in found if slot.name.letter in letters]
    return bool(lent) and not any(each.number for each in lent)


def _may_drop_terms(chain: Sequence[Line]) -> bool:
    left, facts = chain[0].item.link.left, chain[-1].item.setting.facts
    if any(facts.of(kind, [NO_SUBJECT]) for kind in (DroppedConstant, Loosely)):
        return True
    use = call_of(left)
    is_an_objective = use is not None and use.name.letter in conventions.OBJECTIVES
    is_a_logarithm = has(left, Kind.FUNCTION) and not has(left, Kind.DERIVATIVE, Kind.INTEGRAL)
    return is_an_objective or is_a_logarithm
