"""Judging again the steps that rest on what an exercise says, and its solution does not repeat."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import filterfalse

from verifier.document.chance_roles import has_chance
from verifier.document.notation.forms import has, is_literal, is_zero
from verifier.document.notation.names import call_of, names_in, uses_in
from verifier.document.roles import Role
from verifier.document.visibility import NOTHING
from verifier.library.answers import Question
from verifier.library.attempts import DOUBTFUL, Attempt, Line
from verifier.library.forms import Forms
from verifier.library.goals import holds
from verifier.library.values import has_a_derivative, in_letters_of, letter_of, without_zero
from verifier.numeric import Effort, Outcome, examine
from verifier.reading.syntax import Kind, Node
from verifier.terms import Op, Statement, Term, make, show, subterms, unfold
from verifier.verdicts import Step, Verdict

_LOOSE = (Op.UP_TO_CONSTANT, Op.PROPORTIONAL)
_CONDITION, _GIVENS = "the exercise's condition", "the exercise's givens"


def allow(attempt: Attempt, questions: Sequence[Question], seed: int) -> None:
    """A solution drops constants in the exercise's variable, and sets its derivative to zero."""
    variables = {each for question in questions for each in _variables(question.goal.statement)}
    for line in attempt.lines:
        if (statement := line.step.statement) and line.step.verdict is Verdict.CONDITIONAL:
            free_of = statement.claim.args[2:]
            is_about = statement.claim.op in _LOOSE and variables.issuperset(free_of)
            # An equals sign is not taken for a proportion on the strength of a guess.
            is_about &= statement.claim.op != Op.PROPORTIONAL or line.item.link.sign == "∝"
            if is_about and line.step.reason.startswith("true if the variable"):
                line.step = _tested(line.step, statement, seed, "the exercise's variable")
    for line in attempt.lines:
        if line.rests_on and line.step.verdict in (Verdict.UNCHECKED, Verdict.REFUTED):
            line.step = _by_the_givens_alone(line, seed)
    for source in [each.source for each in questions if _is_a_probability(each.source)][-1:]:
        for line in (x for x in attempt.lines if _is_a_probability(x) and not holds(x.step)):
            line.step = _by_the_exercises_table(line, source, seed)
    if any(each.goal.statement.claim.op == Op.AT_MOST for each in questions):
        for line in (each for each in attempt.lines if each.step.verdict in DOUBTFUL):
            line.step = _as_a_weak_bound(line.step, seed)
    solved = [question for question in questions if question.at_the_solution]
    goals = (each.at_the_solution for each in solved if each.is_solved)
    is_throughout = any(g and not any(map(has_a_derivative, g.assumptions)) for g in goals)
    for chain in attempt.chains if solved else ():
        first = chain[0]
        doubted = [first, *(each for each in chain if each.step.verdict in DOUBTFUL)]
        # A chain that works out a derivative holds everywhere, and not only where that is zero.
        if has(first.item.link.left, Kind.DERIVATIVE):
            continue
        for line in dict.fromkeys(chain if is_throughout else doubted):
            is_open = not holds(line.step) and line.item.formula.display
            is_equation = line.item.link.sign == "=" and line.item.role is not Role.DEFINITION
            if is_equation and (is_open or line.step.verdict is Verdict.REFUTED):
                line.step = _at_the_solution(line, solved, seed)
    for chain in attempt.chains:
        for line in (each for each in chain if each.step.verdict is Verdict.REFUTED):
            line.step = _with_results(line, chain[0], solved, seed)


def pass_roots(attempt: Attempt, questions: Sequence[Question]) -> None:
    """A value that solves the exercise's equation is true, whatever the document calls it."""
    for root in (each.root for each in questions if each.root):
        for first, *rest in attempt.chains:
            is_open = not holds(first.step) and first.step.verdict is not Verdict.REFUTED
            is_said = first.item.formula.display or first.item.role is Role.ANSWER
            if is_open and is_said and all(holds(line.step) for line in rest):
                if (value := root.value_in([first, *rest])) and value.is_a_root:
                    statement = Statement(value.equation, root.goal.assumptions)
                    method = "it solves the exercise's equation at each instance tried"
                    first.step = _judged(first.step, Verdict.TESTED, statement, method, _CONDITION)


def _as_a_weak_bound(step: Step, seed: int) -> Step:
    """Where only `≥` is asked for, a `> 0` leaves the case of equality aside."""
    if step.statement is None or step.statement.claim.op != Op.LESS or not is_zero(step.link.right):
        return step
    weak = Statement(make(Op.AT_MOST, *step.statement.claim.args), step.statement.assumptions)
    found = _tested(step, weak, seed, "the exercise's bound")
    return replace(found, reason="true, but for equality") if holds(found) else step


def _by_the_givens_alone(line: Line, seed: int) -> Step:
    """An identity in the exercise's letters is true, whatever else the document has assumed."""
    step, statement = line.step, _alone(line)
    if statement and examine(statement, seed, Effort.SCREEN).outcome is Outcome.AGREES:
        return replace(_tested(step, statement, seed, _GIVENS), role=step.role)
    return step


def _is_a_probability(line: Line) -> bool:
    """Whether it gives a number for one, as `p(A = 1 | B = 0) = 0.2 / 0.5` does."""
    link = line.item.link
    is_of_events = has_chance(link.left) and has(link.left, Kind.RELATION)
    return link.sign == "=" and is_of_events and is_literal(link.right)


def _by_the_exercises_table(line: Line, source: Line, seed: int) -> Step:
    """Where the exercise fixes a joint distribution, no probability of it is a definition."""
    for statement in source.as_claim(line.item.link)[-1:]:
        evidence = examine(statement, seed, Effort.FULL)
        if evidence.outcome is Outcome.AGREES:
            return _judged(line.step, Verdict.TESTED, statement, evidence.method, _GIVENS)
        if evidence.counterexample and line.step.verdict is not Verdict.REFUTED:
            # It may have been worked out from rounded numbers.
            line.is_a_near_miss, reason = True, f"by {_GIVENS}, the sides differ"
            return replace(line.step, verdict=Verdict.UNCHECKED, reason=reason)
    return line.step


def doubt_special_cases(attempt: Attempt, questions: Sequence[Question], seed: int) -> None:
    """What is asked for every value of a variable is not answered at one of them."""
    values = {line.step.line for line in attempt.lines if line.sets_a_variable}
    general = [question for question in questions if not question.at_the_solution]
    for line in attempt.lines:
        is_special = holds(line.step) and line.rests_on & values
        if is_special and any(x.is_asked_by(line) for x in general) and (alone := _alone(line)):
            if examine(alone, seed, Effort.SCREEN).outcome is Outcome.DIFFERS:
                reason = "true if its variables keep the values that they were given above"
                line.step = replace(line.step, verdict=Verdict.CONDITIONAL, reason=reason)


def _alone(line: Line) -> Statement | None:
    """Its fullest reading without the document's facts, if it is in the exercise's letters."""
    item = line.item
    if not all(map(item.setting.declared.explains, (item.link.left, item.link.right))):
        return None
    bare = replace(line, item=replace(item, setting=replace(item.setting, facts=NOTHING)))
    found = bare.as_claim(item.link)[-1:]
    return next((x for x in found if not (x.claim.op in _LOOSE or has_a_derivative(x.claim))), None)


def _with_results(line: Line, first: Line, questions: Sequence[Question], seed: int) -> Step:
    """A step may take a parameter at its best value, unless its chain differentiates by that."""
    step, goals = line.step, [x.goal for x in questions if x.is_solved]
    slopes = (x for x in first.item.link.left.walk() if x.kind is Kind.DERIVATIVE)
    varied = {name.letter for each in slopes for name in names_in(each.args[-1])}
    if step.statement is None or (has(first.item.link.left, Kind.DERIVATIVE) and not varied):
        return step
    slopes_of = (each for each in goals if each.subject.op == Op.DERIVATIVE)
    results = [
        each.statement.claim
        for each in slopes_of
        if varied.isdisjoint(map(letter_of, each.subject.args[1].free))
        if unfold(step.statement.claim).free >= each.statement.claim.args[0].free
    ]
    for result in results:
        statement = Statement(step.statement.claim, (*step.statement.assumptions, result))
        if examine(statement, seed, Effort.SCREEN).outcome is Outcome.AGREES:
            return _tested(step, statement, seed, _CONDITION)
    return step


def _variables(goal: Statement) -> list[Term]:
    """A density's point, a derivative's variable, and the arguments of what is asked about."""
    terms = [*subterms(goal.claim, *goal.assumptions)]
    named = [each for each in subterms(goal.claim.args[0]) if each.op == Op.NAMED]
    return [
        *(each.args[0] for each in terms if each.op == Op.NORMAL),
        *(each.args[1] for each in terms if each.op == Op.DERIVATIVE),
        *(argument for each in named for argument in each.args[1:]),
    ]


def _at_the_solution(line: Line, questions: Sequence[Question], seed: int) -> Step:
    step, goals = line.step, [each.at_the_solution for each in questions if each.at_the_solution]
    readings = [step.statement] if step.statement else line.as_claim(step.link)[-1:]
    # An answer may be read as its equation, with its own value among the assumptions.
    if line.item.premises and call_of(line.item.link.left):
        readings = line.as_claim(line.item.link, derived=False)[-1:]
    # A fuller reading may have an unconfirmed line's value put in, and so say nothing.
    if step.verdict in (Verdict.GIVEN, Verdict.CONDITIONAL) and (alone := _alone(line)):
        readings = [alone]
    # At a stationary point any multiple of a derivative would pass for it.
    if not readings or has_a_derivative(readings[0].claim):
        return step
    relations = [each for goal in goals for each in (goal.claim, *goal.assumptions)]
    claim = in_letters_of(readings[0].claim, *relations)
    # To copy the condition out is no work.
    if step.verdict is Verdict.GIVEN and any(claim in goal.assumptions for goal in goals):
        return step
    bounds = [
        each
        for each in readings[0].assumptions
        if each.op != Op.EQUAL and each.free <= unfold(claim).free
    ]
    forms, cue = Forms(), _CONDITION
    if stated := [goal for goal in goals if forms.of(goal.claim) == forms.of(claim)]:
        return _tested(step, stated[0], seed, cue)
    together = tuple(dict.fromkeys(each for goal in goals for each in goal.assumptions))
    for assumptions in dict.fromkeys((*(goal.assumptions for goal in goals), together)):
        statement = Statement(without_zero(claim), tuple(dict.fromkeys((*assumptions, *bounds))))
        evidence = examine(statement, seed, Effort.SCREEN)
        if evidence.outcome is Outcome.AGREES:
            return _tested(step, statement, seed, cue)
    # A condition with a derivative may be hard to solve, but its solution is known.
    for goal in (x.goal.statement for x in questions if x.is_solved):
        root = (*filterfalse(has_a_derivative, goal.assumptions), goal.claim, *bounds)
        at_the_root = Statement(statement.claim, root)
        if examine(at_the_root, seed, Effort.SCREEN).outcome is Outcome.AGREES:
            if holds(found := _tested(step, at_the_root, seed, cue)):
                conditional = Statement(statement.claim, (*goal.assumptions, *bounds))
                return replace(found, statement=conditional)
    is_unsettled = evidence.outcome is Outcome.UNDECIDED and step.verdict is Verdict.REFUTED
    if is_unsettled and all(each.is_solved for each in questions):
        if not any(map(has_a_derivative, together)):
            open_step = _judged(step, Verdict.UNCHECKED, statement, evidence.method, cue)
            return replace(open_step, reason=f"under {cue}, {evidence.reason}")
    known = frozenset().union(*(unfold(each).free for each in relations))
    # In other letters than the exercise's, it may use a relation between them that is not given.
    asking = (each.source.item.link for each in questions if each.is_asked_by(line))
    is_alike = any(_slots(step.link.right) <= _slots(link.right) for link in asking)
    is_answer = step.role == Role.ANSWER and is_alike
    if is_answer and step.verdict in DOUBTFUL and unfold(claim).free <= known:
        evidence = examine(statement, seed, Effort.FULL)
        if evidence.counterexample:
            wrong = _judged(step, Verdict.REFUTED, statement, evidence.method, cue)
            reason = "where the exercise's condition holds, the sides differ"
            return replace(wrong, reason=reason, counterexample=evidence.counterexample)
    return step


def _slots(side: Node) -> set[tuple[str, bool]]:
    """Tells `N` from `N_k`."""
    return {(use.name.letter, bool(use.subscripts)) for use in uses_in(side)}


def _tested(step: Step, statement: Statement, seed: int, cue: str) -> Step:
    evidence = examine(statement, seed, Effort.FULL)
    is_true = evidence.outcome is Outcome.AGREES
    return _judged(step, Verdict.TESTED, statement, evidence.method, cue) if is_true else step


def _judged(step: Step, verdict: Verdict, statement: Statement, method: str, cue: str) -> Step:
    return Step(
        *(step.line, step.column, step.source, verdict, step.link, step.origin, step.cell),
        tag=step.tag,
        method=method,
        assumptions=tuple(map(show, statement.assumptions)),
        statement=statement,
        role=Role.CLAIM if statement.claim.op in _LOOSE else Role.ANSWER,
        cue=cue,
    )
