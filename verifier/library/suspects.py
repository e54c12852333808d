"""Lines that cannot be blamed, but that look too much like mistakes for a solution to pass."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from verifier.checking.engines import Engines
from verifier.document import conventions
from verifier.document.notation.forms import has, is_literal, without_constants
from verifier.document.notation.names import calls_in, light, names_in, size_of, unbracketed
from verifier.document.roles import Role
from verifier.library.answers import Question
from verifier.library.attempts import DOUBTFUL, Attempt, Line
from verifier.library.goals import holds
from verifier.library.objectives import miscopied
from verifier.library.values import (
    has_a_derivative,
    in_letters_of,
    is_equal,
    letter_of,
    quantities,
    without_zero,
)
from verifier.numeric import Effort, Outcome, examine
from verifier.reading.syntax import Kind, Link, Node
from verifier.repair import find_repairs
from verifier.repair.candidates import OF_THE_PEN
from verifier.repair.slips import powers, terms
from verifier.terms import Op, Statement, make, subterms, unfold
from verifier.verdicts import Verdict

_SLIPS = (
    *OF_THE_PEN,
    *(powers.square, powers.exponent, powers.transpose, terms.reversed_difference),
)
_PATCHES, _STEPS = 40, 100_000
_READINGS = 3
_SUBSTANCE = 7
"""The parts that a line must have, for it to be no chance that an edit makes it true."""
_ZERO = Node(Kind.NUMBER, "0")
_TAKEN_ON_TRUST = (Role.DEFINITION, Role.ASSUMPTION)


def suspects(
    lines: Sequence[Line], attempt: Attempt, part: Question, questions: Sequence[Question]
) -> Iterator[Line]:
    """`lines` are the steps of one part of the exercise."""
    yield from (each for each in lines if _is_suspect(each, attempt, questions))
    yield from miscopied(attempt, part)


def _is_suspect(line: Line, attempt: Attempt, questions: Sequence[Question]) -> bool:
    """Whether a display that is not confirmed seems to be miscalculated."""
    item, step = line.item, line.step
    is_trusted = step.verdict is Verdict.GIVEN and item.role in _TAKEN_ON_TRUST
    if not (item.formula.display and (is_trusted or step.verdict in DOUBTFUL)):
        return False
    conditions = (x.fact.body.link for each in questions for x in each.source.item.premises)
    if _sides(item.link) in map(_sides, conditions):
        return False
    return (
        line.is_a_near_miss
        or _miscalculates(line)
        or _changes_its_mind(line, attempt)
        or _disagrees_with_a_true_line(line, attempt)
        or _renumbers_the_goal(line, questions)
        or _has_other_slopes(line, questions)
        or _is_one_slip_away(line, questions)
    )


def _sides(link: Link) -> tuple[Node, Node]:
    return light(link.left), light(link.right)


def _miscalculates(line: Line) -> bool:
    link = line.item.link
    is_later = line.item.continues or link.span != line.item.chain.links[0].span
    is_a_calculation = is_later or has(link.left, Kind.DERIVATIVE, Kind.INTEGRAL)
    is_a_calculation |= any(x.name.base.endswith(conventions.SLOPES) for x in calls_in(link.left))
    is_set = is_literal(link.right) and not is_literal(link.left)
    is_open = is_set or line.only_names or _differentiates_a_mere_name(line)
    return line.step.differs and is_a_calculation and not is_open


def _differentiates_a_mere_name(line: Line) -> bool:
    """As `∂U/∂μ = …` does, where nothing says what U is."""
    body = unfold(line.step.statement.claim.args[0]) if line.step.statement else None
    if body is None or line.item.link.left.kind is not Kind.DERIVATIVE:
        return False
    while body.op in (Op.DERIVATIVE, Op.LN):
        body = body.args[0]
    return body.op in (Op.VAR, Op.CALL)


def _changes_its_mind(line: Line, attempt: Attempt) -> bool:
    """Whether it defines a name afresh, as another formula in the same symbols."""
    link = line.item.link
    if line.item.role is not Role.DEFINITION:
        return False
    before = (each for each in attempt.chains if each[-1].place < line.place)
    same = [each[-1] for each in before if light(each[0].item.link.left) == light(link.left)]
    earlier = [value for each in same[-1:] for value in each.values[-1:] if unfold(value).free]
    pairs = ((a, b) for b in earlier for a in line.values[-1:] if unfold(a).free == unfold(b).free)
    return any(is_equal(a, b, x) is False for a, b in pairs for x in line.as_claim(link)[-1:])


def _disagrees_with_a_true_line(line: Line, attempt: Attempt) -> bool:
    """Whether it fails, though its left side and its symbols are those of true lines."""
    left, statement = light(line.item.link.left), line.step.statement
    if not (statement and line.step.differs) or is_literal(line.item.link.right):
        return False
    true = (x for x in attempt.lines if holds(x.step) and light(x.item.link.left) == left)
    claims = [x.step.statement.claim for x in true if x.step.statement]
    return bool(claims) and quantities(statement.claim) <= frozenset().union(
        *map(quantities, claims)
    )


def _renumbers_the_goal(line: Line, questions: Sequence[Question]) -> bool:
    """Whether it defines a name in a goal as another number than the exercise's."""
    for question in questions if line.item.role is Role.DEFINITION else ():
        asked, goal = question.source.item.link, question.goal.statement
        for side, value in zip((asked.left, asked.right), goal.claim.args, strict=False):
            if light(side) == light(line.item.link.left) and not unfold(value).free:
                theirs = question.source.values_of(side)[-1:]
                return any(is_equal(a, b, goal) is False for a in line.values for b in theirs)
    return False


def _is_one_slip_away(line: Line, questions: Sequence[Question]) -> bool:
    """Whether a sign, a digit or a power is all that keeps it from holding in the exercise."""
    link, engines = line.item.link, Engines(0)
    if link.sign not in "=≡" or size_of(link) < _SUBSTANCE:
        return False
    written = [*_meanings(line, link, questions)]
    if not written or any(map(engines.agrees, written)):
        return False

    def is_mended(edited: Link, thorough: bool) -> bool:
        is_idle = light(unbracketed(edited.left)) == light(unbracketed(edited.right))
        if is_idle or (engines.spent > _STEPS and not thorough):
            return False
        meanings = _meanings(line, edited, questions)
        return any(engines.agrees(each, thorough=thorough) for each in meanings)

    formula = line.item.formula
    return bool(find_repairs(formula, link, is_mended, kinds=_SLIPS, budget=_PATCHES, limit=1))


def _meanings(line: Line, link: Link, questions: Sequence[Question]) -> Iterator[Statement]:
    """As an identity, and as what holds at the exercise's root, where a slope is zero."""
    readings = line.as_claim(link)[-_READINGS:]
    yield from readings
    slopes = (each for each in link.left.walk() if each.kind is Kind.DERIVATIVE)
    varied = {name.letter for each in slopes for name in names_in(each.args[-1])}
    if varied and not is_literal(link.right):
        readings = line.as_claim(replace(link, left=link.right, right=_ZERO))[-1:]
    for question in (each for each in questions if each.is_solved):
        goal, slope = question.goal.statement, question.goal.subject
        unknowns = set(map(letter_of, slope.args[1].free)) if slope.op == Op.DERIVATIVE else set()
        root = (*(each for each in goal.assumptions if not has_a_derivative(each)), goal.claim)
        known = frozenset().union(*(unfold(each).free for each in (*goal.assumptions, *root)))
        for reading in readings if varied <= unknowns else ():
            claim = in_letters_of(reading.claim, *root)
            if unfold(claim).free <= known and not has_a_derivative(claim):
                yield Statement(without_zero(claim), root)


def _has_other_slopes(line: Line, questions: Sequence[Question]) -> bool:
    """Whether what it calls a constant varies with what the exercise differentiates by."""
    link = line.item.link
    exact = replace(link, right=without_constants(link.right))
    if exact.right == link.right or link.sign != "=":
        return False
    stated = [each.goal.statement for each in questions]
    parts = subterms(*(term for goal in stated for term in (goal.claim, *goal.assumptions)))
    variables = dict.fromkeys(each.args[1] for each in parts if each.op == Op.DERIVATIVE)
    bounds = [each for goal in stated for each in goal.assumptions if each.op != Op.EQUAL]

    def differs(equation: Statement) -> Iterator[bool]:
        sides = equation.claim.args[:2]
        shared = frozenset.intersection(*(unfold(each).free for each in sides))
        for variable in variables if sides[0].shape.is_scalar else ():
            if shared.issuperset(each for each in variable.free if not each.integer):
                claim = make(Op.EQUAL, *(make(Op.DERIVATIVE, each, variable) for each in sides))
                slopes = Statement(claim, (*equation.assumptions, *bounds))
                yield examine(slopes, 0, Effort.SCREEN).outcome is Outcome.DIFFERS

    found = [*filter(None, ([*differs(each)] for each in line.as_claim(exact)[:_READINGS]))]
    return bool(found) and all(map(any, found))
