"""What a document gives as its answer to one part of an exercise, and whether that is right."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from verifier.document import conventions
from verifier.document.chance_roles import has_chance
from verifier.document.notation.builtins import DISTRIBUTIONS, GAUSSIANS
from verifier.document.notation.defining import defined_by
from verifier.document.notation.forms import is_zero
from verifier.document.notation.names import (
    Name,
    call_of,
    calls_in,
    is_minus_one,
    names_in,
    squared_name,
    use_of,
)
from verifier.document.roles import Role
from verifier.library.attempts import Attempt, Line
from verifier.library.goals import Goal, holds
from verifier.library.likeness import is_like
from verifier.library.roots import Root
from verifier.library.values import is_equal, letter_of, solves
from verifier.library.working import Ingredients
from verifier.reading.syntax import Kind, Node
from verifier.terms import SCALAR, Op, Statement, Term, make, subterms, unfold, zero
from verifier.verdicts import Result, Verdict

_TELLING = 6
"""A formula of no more parts than this may turn up by chance."""


class Answer(NamedTuple):
    result: Result
    lines: tuple[Line, ...] = ()
    """Where it is given: one line, or one for each parameter."""
    is_by_parameters: bool = False
    others: tuple[Line, ...] = ()
    """The other lines that give the right answer, in the same form or another."""

    @property
    def place(self) -> int:
        return max((line.place for line in self.lines), default=-1)


class Question:
    """One goal of an exercise, as its statement writes it."""

    def __init__(self, goal: Goal, source: Line) -> None:
        self.goal, self.source = goal, source
        self.is_solved = bool(source.item.premises and source.item.chain.arrow)
        """Whether it is what follows from a condition, as a root does."""
        self.ingredients = Ingredients(goal)
        self._parameters = {} if self.is_solved else dict(_parameters(source))

    @cached_property
    def at_the_solution(self) -> Statement | None:
        """The goal with the condition that a solution may assume, if the exercise has one.

        A derivative is worked out in order to be set to zero.
        """
        statement = self.goal.statement
        if self.is_solved:
            return statement
        left, right = statement.claim.args[:2]
        if statement.claim.op != Op.EQUAL or left.op != Op.DERIVATIVE:
            return None
        if left.args[1].free.isdisjoint(unfold(right).free):
            return None
        condition = make(Op.EQUAL, right, zero(right.shape))
        return Statement(statement.claim, (*statement.assumptions, condition))

    @cached_property
    def root(self) -> Root | None:
        goal = self.at_the_solution
        if goal is None or goal.claim.op != Op.EQUAL:
            return None
        root = Root(goal, self.goal.subject, is_solved=self.is_solved)
        is_named = self.is_solved and use_of(self.source.item.link.left)
        return root if root.variable or is_named else None

    def answer_in(self, attempt: Attempt) -> Answer:
        """The last word counts, unless it merely works on something else of the same name."""
        found = [answer for chain in attempt.chains if (answer := self._of_chain(chain))]
        settled = [each for each in found if each.result is not Result.UNCONFIRMED]
        right = [*takewhile(lambda each: each.result is Result.RIGHT, reversed(settled))]
        others = tuple(each.lines[-1] for each in right)
        confirmed = [each for each in right if holds(each.lines[-1].step)]
        settled += [each._replace(others=others) for each in (confirmed or right)[:1]]
        candidates = [*settled[-1:], *self._by_parameters(attempt)] or found[-1:]
        if not any(each.result is not Result.UNCONFIRMED for each in candidates):
            candidates += [Answer(Result.RIGHT, (x,)) for x in attempt.values if self._is_named(x)]
        wrong = [each for each in candidates if each.result is Result.WRONG]
        return max(wrong or candidates, key=lambda each: each.place, default=Answer(Result.MISSING))

    def is_asked_by(self, line: Line) -> bool:
        """Whether a chain that starts here starts as the goal does, or has its number."""
        step, source = line.step, self.source.step
        if self.is_solved and step.role == Role.ANSWER and step.link.sign == "=":
            # The value at a stationary point goes by many names: w*, ŵ, w_ML.
            ours, theirs = ({name.letter for name in names_in(s.link.left)} for s in (step, source))
            is_named = use_of(step.link.left) or squared_name(step.link.left)
            if ours == theirs and (is_named or step.verdict is Verdict.REFUTED):
                return True
        is_numbered = step.tag is not None and step.tag == source.tag
        return step.link.sign == source.link.sign and (is_numbered or self.starts_as(line))

    def starts_as(self, line: Line) -> bool:
        """Whether its left side is the goal's."""
        step = line.step
        is_alike = _outline(step.link.left) == _outline(self.source.step.link.left)
        return is_alike or (step.statement is not None and self.goal.is_answered_by(step.statement))

    def _of_chain(self, chain: list[Line]) -> Answer | None:
        first, last = chain[0], chain[-1]
        if self.root and any(each.is_opened_by(first) for each in self.root.others):
            return None
        is_asked = self.is_asked_by(first)
        # A name for the outcome is the answer only if the outcome is not.
        for line in [*chain[-2::-1], last] if last.only_names else reversed(chain):
            statement = line.step.statement
            is_stated = statement and holds(line.step) and self._is_restated_by(statement)
            is_begun = is_asked or any(map(self.is_asked_by, chain[1 : chain.index(line) + 1]))
            if is_stated or self._is_the_answer(line, chain, is_asked=is_begun):
                return Answer(Result.RIGHT, (line,))
        if self._is_a_root(chain) or self._is_the_condition(last) or self._is_the_bound(chain):
            return Answer(Result.RIGHT, (last,))
        source = self.source.item.link
        ends = _outline(first.item.link.left), _outline(last.item.link.right)
        if ends == (_outline(source.right), _outline(source.left)) and source.sign == "=":
            return Answer(Result.RIGHT, (last,))
        if not is_asked:
            return None
        verdicts = {line.step.verdict for line in chain}
        if Verdict.REFUTED in verdicts and (last is first or not any(self._agreement(last))):
            return Answer(Result.WRONG, (last,))
        is_open = Verdict.UNCHECKED in verdicts or Verdict.CONDITIONAL in verdicts
        return Answer(Result.UNCONFIRMED, (last,)) if is_open else None

    def _is_restated_by(self, step: Statement) -> bool:
        """A mere identity may give a root with the goal's condition, but does not state it."""
        is_an_identity = all(each.op != Op.EQUAL for each in step.assumptions)
        return not (self.is_solved and is_an_identity) and self.goal.is_restated_by(step)

    def _is_a_root(self, chain: list[Line]) -> bool:
        """Whether it solves the goal's equation, or its derivative, for the unknown."""
        first, last, goal = chain[0], chain[-1], self.at_the_solution
        if goal is None or first.step.verdict is Verdict.REFUTED or last.step.link.sign != "=":
            return False
        slope = self.goal.subject if self.is_solved else goal.claim.args[0]
        if self.root and (value := self.root.value_in(chain)):
            return value.is_a_root
        name = call_of(first.item.link.left)
        if name is None:
            return False
        if slope.op != Op.DERIVATIVE:
            # The goal may give a function of its unknown, such as the tangent.
            found = [each for each in subterms(goal.claim.args[0]) if each.op == Op.VAR]
            is_named = [letter_of(each.symbol) for each in found] == [name.name.letter]
            return is_named and any(solves(x, found[0], goal.claim, goal) for x in last.values)
        unknown = slope.args[1]
        letters = {letter_of(each) for each in unknown.free}
        is_solved_for = first.step.role == Role.ANSWER and holds(first.step)
        if name.name.letter not in letters and not (name.arguments or is_solved_for):
            return False
        equation = goal.claim if self.is_solved else goal.assumptions[-1]
        return any(solves(value, unknown, equation, goal) for value in last.values)

    def _is_the_condition(self, line: Line) -> bool:
        """Whether it says that the goal's derivative vanishes, with some terms taken across."""
        link, goal = line.item.link, self.goal.statement
        if self.is_solved or not self.at_the_solution or link.sign != "=":
            return False
        if is_zero(link.right) or not holds(line.step):
            return False
        sides = zip(line.values_of(link.left)[-1:], line.values[-1:], strict=False)
        pairs = (pair for a, b in sides if a.shape == b.shape for pair in ((a, b), (b, a)))
        gaps = (make(Op.ADD, a, make(Op.NEG, b)) for a, b in pairs)
        return any(is_equal(gap, goal.claim.args[1], goal) for gap in gaps)

    def _is_the_bound(self, chain: list[Line]) -> bool:
        """Whether a chain of inequalities runs from one side of the goal to the other."""
        statement = self.goal.statement
        signs = {line.item.link.sign for line in chain} - {"="}
        if statement.claim.op not in (Op.LESS, Op.AT_MOST) or not signs:
            return False
        is_rising = signs <= {*"<≤"}
        if chain[0].step.verdict is Verdict.REFUTED or not (is_rising or signs <= {*">≥"}):
            return False
        if statement.claim.op == Op.LESS and signs.isdisjoint("<>"):
            return False
        sides = statement.claim.args[:: 1 if is_rising else -1]
        is_a_sign = is_zero(chain[-1].item.link.right) and not sides[1].free
        ends = (chain[0].values_of(chain[0].item.link.left), [zero(SCALAR)] * is_a_sign)
        ends[1].extend(chain[-1].values)
        start, end = (
            any(is_equal(x, side, statement) or is_like(x, side, statement.claim) for x in values)
            for values, side in zip(ends, sides, strict=True)
        )
        return end and (start or (len(chain) > 1 and is_a_quantity(chain[0])))

    def _is_named(self, value: Line) -> bool:
        """Whether a formula without a relation is the answer, as in "the Hessian is −N C⁻¹"."""
        statement = self.goal.statement
        if statement.claim.op != Op.EQUAL or self.is_solved:
            return False
        worked_out = filter(self.ingredients.is_worked_out, value.values)
        return any(is_equal(each, statement.claim.args[1], statement) for each in worked_out)

    def _agreement(self, line: Line) -> Iterator[bool | None]:
        statement = self.goal.statement
        return (is_equal(value, statement.claim.args[1], statement) for value in line.values)

    def _is_the_answer(self, line: Line, chain: list[Line], *, is_asked: bool) -> bool:
        """Whether its right side is the answer, worked out as far as the goal has it."""
        statement = self.goal.statement
        is_a_limit = line.item.link.sign == "→" and statement.claim.args[0].op == Op.LIMIT
        if statement.claim.op != Op.EQUAL or not (line.item.link.sign in "=≈≡" or is_a_limit):
            return False
        # Its value is right only as the value of what is asked, which `2α` is not.
        is_refuted = chain[0].step.verdict is Verdict.REFUTED
        if is_refuted and (len(chain) == 1 or not is_asked):
            return False
        if is_asked and is_written_alike(line.item.link.right, self.source.item.link.right):
            return True
        later = chain[chain.index(line) + 1 :]
        ours, theirs = (_outline(each.item.link.right) for each in (line, self.source))
        if ours == theirs and len(ours) > _TELLING and holds(line.step) and not later:
            return True
        if later and not is_asked:
            if self.ingredients.is_slight or not all(holds(x.step) or x.only_names for x in later):
                return False
        # Much is equal to 1, or to μ. Such an answer must be seen to come from the question.
        if self.ingredients.is_slight and not is_asked:
            claims = [each.step.statement.claim for each in chain if each.step.statement]
            is_named = len(chain) > 1 and is_a_quantity(chain[0])
            is_named |= holds(line.step) and has_chance(chain[0].item.link.left)
            if not (is_named or any(map(self.ingredients.resembles_the_question, claims))):
                return False
        asked, answer = statement.claim.args
        worked_out = filter(self.ingredients.is_worked_out, line.values)
        if any(is_equal(value, answer, statement) for value in worked_out):
            return True
        is_telling = not self.ingredients.is_slight
        return is_telling and any(is_like(value, answer, asked) for value in line.values)

    def _by_parameters(self, attempt: Attempt) -> Iterator[Answer]:
        """A density may be given by its parameters alone."""
        last = {
            _plain(definition.use.labelled().name): chain[-1]
            for chain in attempt.chains
            for link in [chain[0].item.link]
            for definition in (defined_by(link.left, link, str.islower) if link.sign == "=" else ())
        }
        given = {name: last[name] for name in self._parameters if name in last}
        results = {line: self._of_parameter(name, line) for name, line in given.items()}
        if wrong := [line for line, is_right in results.items() if is_right is False]:
            yield Answer(Result.WRONG, tuple(wrong), True)
        elif results and len(given) == len(self._parameters) and all(results.values()):
            yield Answer(Result.RIGHT, tuple(results), True)
        elif lines := self._in_own_names(attempt):
            yield Answer(Result.RIGHT, lines, True)

    def _in_own_names(self, attempt: Attempt) -> tuple[Line, ...]:
        """The lines that give a Gaussian's mean, and its covariance or precision."""
        statement = self.goal.statement
        density = unfold(statement.claim.args[1])
        if density.op != Op.NORMAL:
            return ()
        _, mean, covariance = density.args
        ends = [chain[-1] for chain in reversed(attempt.chains) if chain[0].item.link.sign == "="]

        def giving(*wanted: Term) -> Line | None:
            pairs = ((line, a, b) for line in ends for a in line.values for b in wanted)
            return next((line for line, a, b in pairs if is_equal(a, b, statement)), None)

        found = (giving(mean), giving(covariance, make(Op.INVERSE, covariance)))
        return tuple(filter(None, found)) if all(found) else ()

    def _of_parameter(self, name: Name, line: Line) -> bool | None:
        if holds(line.step) or line.step.verdict is Verdict.REFUTED:
            return holds(line.step)
        if use_of(line.item.link.left) is None:
            return None
        right = self.source.values_of(self._parameters[name])[-1:]
        found = {is_equal(a, b, self.goal.statement) for a in line.values for b in right}
        return True if True in found else False if False in found else None


def is_a_quantity(line: Line) -> bool:
    """Whether it opens with a name, such as `E[x]`, that may stand for what is asked."""
    left = line.item.link.left
    is_undefined = line.step.verdict is Verdict.UNCHECKED and "is not defined" in line.step.reason
    return call_of(left) is not None or left.kind is Kind.FUNCTION or is_undefined


def _plain(name: Name) -> Name:
    return name._replace(bold=False)


def _parameters(source: Line) -> Iterator[tuple[Name, Node]]:
    """The defined names that the exercise asks for: a density's, or those it brings in to ask."""
    item, statement = source.item, source.step.statement
    assert statement is not None
    definitions = {
        _plain(each.use.labelled().name): each
        for found in item.setting.declared.definitions.values()
        for each in found
    }
    asked = {str(term.data) for term in subterms(statement.claim.args[0]) if term.op == Op.NAMED}
    of_a_density = [*_of_densities(item.link.right)]
    for node in of_a_density or _outermost_names(item.link.right):
        use = use_of(node) or call_of(node)
        definition = definitions.get(name := _plain(use.labelled().name)) if use else None
        if use and definition and (of_a_density or not use.arguments):
            is_own = definition.source is item.formula.source
            values = (str(value.data) for value in source.values_of(node))
            if of_a_density or (is_own and asked.isdisjoint(values)):
                yield name, node


def _outermost_names(node: Node) -> Iterator[Node]:
    if use_of(node):
        yield node
    else:
        for each in node.args:
            yield from _outermost_names(each)


def _of_densities(side: Node) -> Iterator[Node]:
    for use in calls_in(side):
        if use.arguments and use.name.base in (*DISTRIBUTIONS, *GAUSSIANS):
            yield from _whole_arguments(use.arguments)


def _whole_arguments(node: Node) -> Iterator[Node]:
    if node.kind in (Kind.GROUP, Kind.LIST):
        for each in node.args:
            yield from _whole_arguments(each)
    else:
        yield node.args[0] if node.kind is Kind.POWER and is_minus_one(node.args[1]) else node


def _outline(side: Node) -> list[tuple[Kind, str]]:
    """What is written, without type faces, kinds of bracket, or what sums and means are over."""
    if side.kind is Kind.SUBSCRIPT and side.args[0].text in conventions.AVERAGES:
        is_a_mean = side.args[0].font == "bb" or side.args[0].kind is Kind.WORD
        if is_a_mean and all(each.kind is Kind.LETTER for each in side.args[1:]):
            return _outline(side.args[0])
    if side.kind is Kind.BIG and side.text in ("sum", "prod"):
        return [(side.kind, side.text), *_outline(side.args[0])]
    text = side.text[1:-1] if side.kind is Kind.GROUP else side.text
    own = [] if side.kind is Kind.GROUP and not text else [(side.kind, text.replace("/", ""))]
    return [*own, *(each for arg in side.args for each in _outline(arg))]


def is_written_alike(one: Node, other: Node) -> bool:
    """A student need not use the book's bold."""
    first, second = ([(node.kind, node.text) for node in side.walk()] for side in (one, other))
    return first == second
