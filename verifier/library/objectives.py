"""A solution's own formula for what the exercise makes stationary, which no step confirms."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from verifier.document.notation.forms import has, without_constants
from verifier.document.notation.names import integer
from verifier.document.roles import Role
from verifier.library.answers import Question
from verifier.library.attempts import Attempt, Line
from verifier.library.goals import holds
from verifier.library.roots import Root
from verifier.library.values import SCALES, bounds_of, in_letters_of, is_within, quantities
from verifier.numeric import Effort, Outcome, examine
from verifier.reading.syntax import Kind, Node
from verifier.terms import Op, Statement, make, number, unfold

_SLIPS = (Fraction(-1), Fraction(2), Fraction(1, 2))
_WHOLES = (Kind.SUM, Kind.NEGATIVE, Kind.JUXTAPOSED, Kind.BIG, Kind.GROUP)


def miscopied(attempt: Attempt, question: Question) -> Iterator[Line]:
    """The set-ups that have the exercise's slope only once a term is negated, doubled or halved."""
    openings = (chain[0] for chain in attempt.chains if not holds(chain[0].step))
    named = [each for each in openings if each.item.role is Role.DEFINITION]
    if (
        (root := question.root) is None
        or root.variable is None
        or not root.slope.args[0].shape.is_scalar
    ):
        return
    for line in (*named, *attempt.expressions):
        side = without_constants(line.item.link.right)
        if line.item.formula.display and not has(side, Kind.DERIVATIVE):
            is_other = _may_have_the_slope(line, side, root) is False
            if is_other and any(_may_have_the_slope(line, each, root) for each in _rescaled(side)):
                yield line


def _may_have_the_slope(line: Line, side: Node, root: Root) -> bool | None:
    """But for the sign and the half, over which authors differ. `None` if it is of other things."""
    slope, variable, bounds = root.slope, root.slope.args[1], bounds_of(root.goal)
    for value in (in_letters_of(each, slope) for each in reversed(line.values_of(side))):
        is_of_it = value.shape.is_scalar and quantities(variable) <= unfold(value).free
        if is_of_it and is_within(value, slope):
            ours = make(Op.DERIVATIVE, value, variable)
            claims = (make(Op.EQUAL, make(Op.MUL, number(each), ours), slope) for each in SCALES)
            found = (examine(Statement(each, bounds), 0, Effort.SCREEN) for each in claims)
            return any(each.outcome is not Outcome.DIFFERS for each in found)
    return None


def _rescaled(node: Node) -> Iterator[Node]:
    """With one term of a sum multiplied by what a slip would have taken from it."""
    for at, part in enumerate(node.args if node.kind in _WHOLES else ()):
        scaled = (_times(each, part) for each in _SLIPS if node.kind is Kind.SUM)
        for new in (*scaled, *_rescaled(part)):
            yield replace(node, args=(*node.args[:at], new, *node.args[at + 1 :]))


def _times(factor: Fraction, term: Node) -> Node:
    above = Node(Kind.TIMES, "·", (integer(factor.numerator), Node(Kind.GROUP, "()", (term,))))
    return Node(Kind.FRACTION, args=(above, integer(factor.denominator)))
