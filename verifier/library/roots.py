"""Whether a value that a solution gives to the unknown solves the exercise's equation."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from verifier.document import conventions
from verifier.document.notation.forms import calculates
from verifier.document.notation.names import names_in, spelling, use_of
from verifier.document.roles import Role
from verifier.document.symbols import Symbols
from verifier.library.attempts import Line
from verifier.library.values import (
    bounds_of,
    in_letters_of,
    is_equal,
    is_within,
    letter_of,
    quantities,
    symbols_of,
    without_zero,
)
from verifier.numeric import Effort, Outcome, examine
from verifier.reading.syntax import Kind, Node
from verifier.terms import Op, Statement, Term, make, unfold


class Value(NamedTuple):
    """What a chain comes to, as an equation in the exercise's letters."""

    equation: Term
    is_a_root: bool


class Root:
    """A goal that holds under a condition, or a derivative that is worked out to be set to zero.

    A solution may give the unknown or a function of it, such as `1/β`, and may mark it as `β_ML`.
    """

    def __init__(self, goal: Statement, subject: Term, *, is_solved: bool) -> None:
        """`is_solved` is whether the goal's claim is the root, and not the derivative."""
        self.goal, self._is_solved = goal, is_solved
        self.equation = goal.claim if is_solved else goal.assumptions[-1]
        self.slope = subject if is_solved else goal.claim.args[0]
        self.variable = self.slope.args[1] if self.slope.op == Op.DERIVATIVE else None
        self.unknowns = quantities(self.variable or goal.claim.args[0])
        self.letters = set(map(letter_of, self.unknowns))
        self.others: Sequence[Root] = ()
        """The exercise's other roots, at which this one may be taken."""
        self._values: dict[tuple[Line, int], Value | None] = {}

    def value_in(self, chain: Sequence[Line]) -> Value | None:
        """`None` unless it is seen to give a value of the unknown, in the exercise's symbols."""
        key = chain[-1], id(chain[-1].item)
        if key not in self._values:
            self._values[key] = self._value_in(chain)
        return self._values[key]

    def satisfies(self, line: Line) -> bool:
        """Whether an equation holds at the root, where the goal gives that."""
        assumptions = (*bounds_of(self.goal), self.equation)
        readings = line.as_claim(line.item.link, derived=False)[-1:] if self._is_solved else ()
        claims = (without_zero(in_letters_of(each.claim, self.equation)) for each in readings)
        found = (examine(Statement(each, assumptions), 0, Effort.SCREEN) for each in claims)
        return any(each.outcome is Outcome.AGREES for each in found)

    def is_opened_by(self, line: Line) -> bool:
        """Whether its left side has the unknown's letter, and no other."""
        left = line.item.link.left
        return {name.letter for name in names_in(left)} == self.letters and not calculates(left)

    def _value_in(self, chain: Sequence[Line]) -> Value | None:
        first = chain[0]
        if not self.is_opened_by(first) or any(line.item.link.sign != "=" for line in chain):
            return None
        found: dict[Term, bool | None] = {}
        for equation in map(unfold, self._equations(first, chain[-1])):
            if equation not in found and found.setdefault(equation, self._solves(equation)):
                return Value(equation, True)
        # A fuller reading may have an earlier mistake put in.
        plainest = next(iter(found), None)
        if plainest and found[plainest] is False and self._is_an_answer(first, plainest):
            return Value(plainest, False)
        return None

    def _equations(self, first: Line, last: Line) -> Iterator[Term]:
        letters = self.letters.union(*(each.letters for each in self.others))
        left = _unmarked(first.item.link.left, letters, Symbols())
        right = _unmarked(last.item.link.right, letters, last.item.setting.declared)
        models = [each.equation for each in (self, *self.others)]
        plain, full = (last.values_of(right, derived=each) for each in (False, True))
        for unknown in first.values_of(left, derived=False):
            for value in dict.fromkeys((*plain, *full[-1:])):
                if value.shape == unknown.shape and unfold(value).free:
                    equation = make(Op.EQUAL, unknown, value)
                    equation = in_letters_of(equation, self.equation, kept=symbols_of(self.goal))
                    if quantities(equation.args[0]) == self.unknowns:
                        yield from [equation] * is_within(equation, *models)

    def _solves(self, equation: Term) -> bool | None:
        if quantities(equation.args[1]) & self.unknowns:
            return self._is_the_fixed_point(equation)
        bounds, outcome = bounds_of(self.goal, self.equation), Outcome.UNDECIDED
        bearing = quantities(self.equation) | quantities(equation)
        others = tuple(each.equation for each in self.others if each.unknowns & bearing)
        for beside in dict.fromkeys(((), others)):
            statement = Statement(without_zero(self.equation), (*bounds, *beside, equation))
            if (outcome := examine(statement, 0, Effort.SCREEN).outcome) is not Outcome.DIFFERS:
                break
        return None if outcome is Outcome.UNDECIDED else outcome is Outcome.AGREES

    def _is_the_fixed_point(self, equation: Term) -> bool | None:
        """An update has many forms, so one that is not the goal's is not therefore wrong."""
        pairs = zip(equation.args, self.equation.args, strict=False)
        is_same = self._is_solved and all(is_equal(a, b, self.goal) for a, b in pairs)
        return is_same or None

    def _is_an_answer(self, line: Line, equation: Term) -> bool:
        """A special case, a starting value or a step on the way has other symbols."""
        if not line.item.formula.display:
            return False
        if self._is_solved:
            return quantities(equation) == quantities(self.equation)
        return line.step.role == Role.ANSWER


def _unmarked(node: Node, letters: set[str], declared: Symbols) -> Node:
    """With `β` for `β^new`, `β_ML` and `β̂`, unless the exercise has those names."""
    node = replace(node, args=tuple(_unmarked(each, letters, declared) for each in node.args))
    use = use_of(node)
    if use is None or use.name.letter not in letters or not node.args:
        return node
    if declared.knows(use.slot) and node.kind is not Kind.SUBSCRIPT:
        return node
    if declared.knows(use.labelled().slot):
        return node
    mark = node.text if node.kind is Kind.ACCENT else "".join(map(spelling, node.args[1:]))
    return node.args[0] if mark.strip("()") in conventions.BEST_VALUES else node
