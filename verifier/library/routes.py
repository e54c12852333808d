"""Which results of an exercise a document's true steps lead to."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from verifier.document.chance_roles import has_chance
from verifier.document.notation.forms import ORDERING, has, is_literal, is_zero
from verifier.document.notation.names import names_in, use_of
from verifier.document.roles import Role
from verifier.library.answers import Answer, Question, is_a_quantity, is_written_alike
from verifier.library.attempts import DOUBTFUL, Attempt, Line
from verifier.library.forms import Forms
from verifier.library.goals import Goal, holds
from verifier.library.index import Entry
from verifier.library.padding import is_padded
from verifier.library.standard import is_conditional
from verifier.library.values import has_a_derivative
from verifier.reading.syntax import Kind, Link
from verifier.terms import OPERATIONS, Op, Statement, Term, make, substitute, subterms, unfold
from verifier.verdicts import Outcome, Result, Step, Verdict

_NUMBER = re.compile(r"(?<![\w.])(?:[0-9]+|[A-Z])\.[0-9]+", re.ASCII)


class Routes:
    """A result is reached if it follows from the steps by routine algebra, or if the document
    gives it after steps that deal with all of it."""

    def __init__(
        self,
        exercise: Entry,
        givens: Sequence[Statement],
        attempt: Attempt,
        answers: Mapping[Question, Answer],
    ) -> None:
        self._exercise, self._attempt, self._answers = exercise.name, attempt, answers
        self._sources = set(_NUMBER.findall(exercise.read_off))
        self._forms = Forms()
        self._givens = {self._forms.of(each.claim) for each in givens}
        lines = [line for line in attempt.lines if holds(line.step)]
        steps = _with_definitions([line.step for line in lines], (each.goal for each in answers))
        self._true = dict(zip(lines, steps, strict=True))

    def shortfalls(self) -> dict[Question, tuple[Outcome, str]]:
        """For each result that is not reached, why. `{}` in the reason stands for its name."""
        pending = {
            question: [line for line, step in self._true.items() if self._begs(step, question)]
            for question in self._answers
        }
        # One result may rest on another, once that one has been reached.
        while reached := [each for each in pending if self._reaches(each, pending)]:
            pending = {each: stated for each, stated in pending.items() if each not in reached}
        is_begun = len(pending) < len(self._answers)
        short = (each for each in pending if not (is_begun and self._needs_no_step(each)))
        return {question: self._shortfall(question, pending) for question in short}

    def _needs_no_step(self, question: Question) -> bool:
        """Beside a part that takes work, it is enough to give a slight result, if it is true."""
        answer = self._answers[question]
        is_right = answer.result is Result.RIGHT and all(x in self._true for x in answer.lines)
        return is_right and question.ingredients.is_slight

    def _begs(self, step: Step, question: Question) -> bool:
        """Whether a step is the goal in other words, or appeals to it."""
        if self._cites(step, question):
            return True
        if step.statement is None:
            return True
        asked = question.source.item.link
        if is_written_alike(step.link.left, asked.left):
            if is_written_alike(step.link.right, asked.right):
                return True
        # An average is read as its value, but has yet to be worked out.
        if has_chance(step.link.right) and not has_chance(asked.right):
            return False
        return question.goal.is_restated_by(step.statement)

    def _support(self, pending: Mapping[Question, list[Line]]) -> dict[Line, Statement]:
        barred = {line for stated in pending.values() for line in stated}
        true = self._true.items()
        return {line: s.statement for line, s in true if s.statement and line not in barred}

    def _reaches(self, question: Question, pending: Mapping[Question, list[Line]]) -> bool:
        support = self._support(pending)
        shown = [each.goal.statement for each in self._answers if each not in pending]
        if self._is_calculated(question) or self._is_worked_for(question, support, shown):
            return True
        if self._solves_its_derivative(question, support) or self._is_solved_in_steps(question):
            return True
        if self._solves_its_condition(question) or self._is_read_off(question):
            return True
        barred = {id(step) for line, step in self._true.items() if line not in support}
        rewritings = _rewritings([*self._true.values()], barred, question.goal)
        announced = bool(pending[question]) or self._is_named_after(question, support)
        steps = [*support.values(), *shown, *rewritings]
        return question.goal.is_reached_by(steps, announced=announced)

    def _solves_its_derivative(self, question: Question, support: Mapping[Line, Statement]) -> bool:
        """Whether the derivative is worked out, and its root is given and confirmed."""
        answer = self._answers[question]
        is_right = answer.result is Result.RIGHT and all(x in self._true for x in answer.lines)
        if not is_right:
            return False
        if self._is_set_to_zero(question) and not question.is_solved:
            slopes = (x.statement for x in self._true.values() if x.statement)
            worked_out = (x for x in slopes if not has_a_derivative(x.claim.args[1]))
            return any(map(question.goal.is_answered_by, worked_out))
        chains = (each for each in self._attempt.chains if all(x in support for x in each))
        whole = (_from_end_to_end([support[line] for line in chain]) for chain in chains)
        return any(map(question.goal.is_differentiated_by, filter(None, whole)))

    def _solves_its_condition(self, question: Question) -> bool:
        """Whether the root follows a vanishing derivative that is written out, but not named."""
        answer, root = self._answers[question], question.root
        if not (root and answer.result is Result.RIGHT and answer.lines[-1] in self._true):
            return False
        grounds = {n for line in self._true if line.place <= answer.place for n in line.rests_on}
        return any(
            line.item.formula.display
            and _is_a_slope_set_to_zero(line.item.link, root.letters)
            and (line in self._true or line.step.line in grounds or root.satisfies(line))
            for line in self._attempt.lines[: answer.place]
        )

    def _is_read_off(self, question: Question) -> bool:
        """Whether the exercise is a case of a numbered result, and the document names that."""
        answer = self._answers[question]
        if answer.result is not Result.RIGHT or self._sources.isdisjoint(self._numbers_after(None)):
            return False
        # The exercise, where it is copied out, names both as well.
        is_posed = any(self._is_posed(line, question) for line in answer.lines)
        return not is_posed and not any(map(_may_be_a_slip, self._attempt.chains))

    def _is_posed(self, line: Line, question: Question) -> bool:
        tag, formula = question.source.step.tag, line.item.formula
        is_numbered = tag is not None and line.step.tag == tag
        return is_numbered or "goal" in formula.directives or self._attempt.is_set_as_a_task(line)

    def _is_solved_in_steps(self, question: Question) -> bool:
        """Whether an equation that is no derivative is solved through some forms in between."""
        goal, answer = question.goal.statement, self._answers[question]
        if not question.is_solved or any(map(has_a_derivative, goal.assumptions)):
            return False
        if answer.result is not Result.RIGHT or any(map(_may_be_a_slip, self._attempt.chains)):
            return False
        goals = (each.goal.statement for each in self._answers)
        ends = {self._forms.of(x) for each in goals for x in (each.claim, *each.assumptions)}
        found = (s.statement for line, s in self._true.items() if line.item.formula.display)
        between = [x for x in found if x and self._forms.of(x.claim) not in ends]
        claims = [x.claim for x in between if is_conditional(x) and not is_padded(x, goal)]
        return bool(claims) and not question.ingredients.lacking(claims, (), (), in_parts=True)

    def _is_calculated(self, question: Question) -> bool:
        """Whether one chain goes from the question to the answer through some form of neither."""
        answer = self._answers[question]
        if answer.result is not Result.RIGHT or question.ingredients.hides_an_identity:
            return False
        ends = () if answer.is_by_parameters else dict.fromkeys((answer.lines[-1], *answer.others))
        return any(self._is_calculated_at(each, question) for each in ends)

    def _is_calculated_at(self, end: Line, question: Question) -> bool:
        goal = question.goal
        first, *rest = chain = self._calculation_of(end)
        rest = [x for x in rest if x.place <= end.place or not x.only_names]
        if not rest or not all(line in self._true for line in rest):
            return False
        if first.step.verdict is Verdict.REFUTED or not (
            first in self._true or is_a_quantity(first)
        ):
            return False
        steps = [self._true[line] for line in chain if line in self._true]
        if any(self._cites(step, question) for step in steps):
            return False
        statements = [step.statement for step in steps if step.statement]
        # Any sum that comes to 1 or to μ holds that answer, and the rest of it vanishes.
        middles = [each.claim.args[0] for each in statements[first in self._true :]]
        middles += [each.claim.args[1] for each in statements[:-1]]
        if not question.ingredients.are_made_of_the_question(middles):
            if any(is_padded(each, goal.statement) for each in statements):
                return False
        if not is_conditional(goal.statement) and any(map(is_conditional, statements)):
            return False
        # Every form of a number is the same number, so its sums are the working.
        parts = subterms(unfold(goal.statement.claim))
        if not any(x.free or x.sizes or OPERATIONS[x.op].binds for x in parts):
            return end is not first
        ends = {self._forms.of(side) for side in goal.statement.claim.args[:2]}
        is_ended = end is not first or goal.is_substituted_by(statements)
        return is_ended and not ends.issuperset(map(self._forms.of, middles))

    def _calculation_of(self, end: Line) -> list[Line]:
        """Its chain, after a true one with the same left side that words have broken off."""
        chain = self._attempt.chain_of(end)
        for other in reversed(self._attempt.chains):
            opens_alike = is_written_alike(other[0].item.link.left, chain[0].item.link.left)
            if opens_alike and other[1:] and other[-1].place < chain[0].place:
                is_true = all(x in self._true and x.item.link.sign == "=" for x in (*other, *chain))
                return [*other, *chain] if is_true else chain
        return chain

    def _cites(self, step: Step, question: Question) -> bool:
        return not {self._exercise, question.source.step.tag}.isdisjoint(step.link.citations)

    def _is_named_after(self, question: Question, work: Iterable[Line]) -> bool:
        """Whether words after the last of the work say that this gives the result."""
        last = max(work, key=lambda line: line.place, default=None)
        return last is not None and question.source.step.tag in self._numbers_after(last)

    def _numbers_after(self, line: Line | None) -> set[str]:
        return {match[0] for match in _NUMBER.finditer(self._attempt.words_after(line))}

    def _is_worked_for(
        self, question: Question, support: Mapping[Line, Statement], shown: Sequence[Statement]
    ) -> bool:
        answer = self._answers[question]
        work = {line: s for line, s in support.items() if self._is_work(line, s, question)}
        if answer.result is Result.RIGHT and any(line.place <= answer.place for line in work):
            end = answer.place
        elif answer.result is not Result.WRONG and self._is_named_after(question, work):
            end = len(self._attempt.lines)
        else:
            return self._applies_a_result(question) or self._solves_a_derivative(question)
        if any(_may_be_a_slip(chain) for chain in self._attempt.chains if chain[0].place <= end):
            return False
        copied = [s for s in support.values() if self._forms.of(s.claim) in self._givens]
        context = [each.claim for each in (*copied, *shown)]
        claims = [term for line, each in work.items() for term in (each.claim, *line.values)]
        is_whole = answer.result is Result.RIGHT and not answer.is_by_parameters
        given = answer.lines[-1].values[-1:] if is_whole else []
        tends = any(line.item.link.sign == "→" for line in answer.lines)
        in_parts = answer.is_by_parameters or tends or self._is_set_to_zero(question)
        return not question.ingredients.lacking(claims, context, given, in_parts=in_parts)

    def _is_set_to_zero(self, question: Question) -> bool:
        """Whether a derivative is asked for, and the answer is what holds where it vanishes."""
        answer = self._answers[question]
        if answer.result is not Result.RIGHT or not question.at_the_solution:
            return False
        found = [self._true[line].statement for line in answer.lines if line in self._true]
        return any(each and is_conditional(each) for each in found)

    def _applies_a_result(self, question: Question) -> bool:
        """Whether the answer is read off another numbered result, whose letters are matched."""
        answer = self._answers[question]
        before = [line for line in self._attempt.lines if line.place < answer.place]
        numbers = self._numbers_after(None) - {question.source.step.tag, self._exercise[2:]}
        matched = [line for line in before if line.matches_a_letter]
        is_quoting = bool(numbers) or any(line.is_quoted for line in before)
        is_confirmed = all(line.step.verdict not in DOUBTFUL for line in answer.lines)
        is_sound = not any(map(_may_be_a_slip, self._attempt.chains))
        is_right = answer.result is Result.RIGHT and is_confirmed and is_sound
        return is_right and is_quoting and len(matched) > 1

    def _solves_a_derivative(self, question: Question) -> bool:
        """Whether the right answer follows a derivative of something that the text only names."""
        answer = self._answers[question]
        if answer.result is not Result.RIGHT or not question.is_solved:
            return False
        chains = [chain for chain in self._attempt.chains if chain[-1].place < answer.place]
        written_out = any(
            has(chain[0].item.link.left, Kind.DERIVATIVE)
            and not is_literal(chain[0].item.link.right)
            and is_a_quantity(chain[0])
            for chain in chains
        )
        is_confirmed = all(line in self._true for line in answer.lines)
        return written_out and is_confirmed and not any(map(_may_be_a_slip, chains))

    def _is_work(self, line: Line, statement: Statement, question: Question) -> bool:
        """Whether a true step is the author's own, says something, and says it in general."""
        answer, claim = self._answers[question], statement.claim
        is_a_parameter = answer.is_by_parameters and line in answer.lines
        if (is_a_parameter and line is self._attempt.chain_of(line)[0]) or line.is_quoted:
            return False
        if is_conditional(statement) and not is_conditional(question.goal.statement):
            return self._is_set_to_zero(question) and line.place < answer.place
        left, right = map(self._forms.of, claim.args[:2])
        link = line.item.link
        is_averaged = has_chance(link.right) and not is_written_alike(link.left, link.right)
        if (left == right and not is_averaged) or self._forms.of(claim) in self._givens:
            return False
        # A step from a disguise of the answer to the answer only takes off the disguise.
        before = (s for s in self._true.values() if s.link.right is line.step.link.left)
        return not any(self._begs(step, question) for step in before)

    def _shortfall(
        self, question: Question, pending: Mapping[Question, list[Line]]
    ) -> tuple[Outcome, str]:
        doubtful = [step for step in self._attempt.steps if step.verdict in DOUBTFUL]
        note = f" (line {doubtful[0].line} is {doubtful[0].verdict})" if doubtful else ""
        support, answer = self._support(pending), self._answers[question]
        is_begun = any(map(question.goal.is_mentioned_by, support.values()))
        stated = [*pending[question], *(answer.lines if answer.result is Result.RIGHT else ())]
        if stated and not is_begun and not (doubtful and (support or doubtful[1:])):
            reason = f"{{}} is stated at line {stated[0].step.line}, but no true step leads to it"
            return Outcome.ONLY_STATED, reason + note
        return Outcome.UNFINISHED, f"the true steps do not get as far as {{}}{note}"


def _from_end_to_end(chain: Sequence[Statement]) -> Statement | None:
    left, right = chain[0].claim.args[0], chain[-1].claim.args[1]
    if left.shape != right.shape or any(each.claim.op != Op.EQUAL for each in chain):
        return None
    assumptions = dict.fromkeys(each for step in chain for each in step.assumptions)
    return Statement(make(Op.EQUAL, left, right), tuple(assumptions))


def _is_a_slope_set_to_zero(link: Link, unknowns: set[str]) -> bool:
    """`μ − x̄ = 0` only moves the root across."""
    if link.sign != "=" or not is_zero(link.right) or has(link.left, Kind.DERIVATIVE):
        return False
    terms = link.left.args if link.left.kind is Kind.SUM else (link.left,)
    names = (use_of(x.args[0] if x.kind is Kind.NEGATIVE else x) for x in terms)
    is_bare = any(each and each.name.letter in unknowns for each in names)
    is_of_it = not unknowns.isdisjoint(name.letter for name in names_in(link.left))
    return link.left.kind in (Kind.SUM, Kind.BIG) and is_of_it and not is_bare


def _may_be_a_slip(chain: Sequence[Line]) -> bool:
    """Whether a calculation has a step that was not confirmed. Its opening may only set it up."""
    first, *rest = chain
    fails = first.step.statement is not None and first.item.role is Role.CLAIM
    is_a_slope = has(first.item.link.left, Kind.DERIVATIVE)
    fails &= not (is_a_quantity(first) or (is_a_slope and any(holds(x.step) for x in rest[:1])))
    doubted = [first, *rest] if fails and first.item.formula.display else rest
    # That the outcome is zero, or has a sign, may be what the text supposes.
    end = chain[-1].item.link
    is_supposed = (is_a_slope or end.sign in ORDERING) and is_zero(end.right)
    if rest and (is_supposed or chain[-1].only_names):
        doubted = doubted[:-1]
    return any(line.step.verdict in DOUBTFUL for line in doubted)


def _with_definitions(steps: Sequence[Step], goals: Iterable[Goal]) -> list[Step]:
    """Put a name's value into each step that was true whatever the name stood for."""
    asked = [goal.statement for goal in goals]
    variables = frozenset().union(*(each.claim.free for each in asked))
    statements = [*asked, *(s.statement for s in steps if s.statement)]
    terms = [term for each in statements for term in subterms(each.claim)]
    values = {(t.data, t.shape): t for t in terms if t.op == Op.NAMED and len(t.args) == 1}

    def defined(statement: Statement) -> Statement:
        free = (s for s in statement.claim.free if not s.arity and (s.name, s.shape) in values)
        put = {
            symbol: values[symbol.name, symbol.shape] for symbol in free if symbol not in variables
        }
        assumptions = (substitute(relation, put) for relation in statement.assumptions)
        return Statement(substitute(statement.claim, put), tuple(assumptions))

    return [replace(step, statement=defined(step.statement)) for step in steps if step.statement]


def _rewritings(steps: Sequence[Step], barred: Container[int], goal: Goal) -> Iterator[Statement]:
    """The links that an author means by writing `S = a + b` and then `S = a + c`.

    A row that changes one term of the row before states that identity in place. One that changes
    more, or is the result itself, may be a leap.
    """
    forms = Forms()
    rows: dict[int, Statement | None] = {}
    head, previous = -1, None
    for step in steps:
        if (statement := step.statement) is None or statement.claim.op != Op.EQUAL:
            continue
        left, right = statement.claim.args
        if previous is not step.link.left:
            head = forms.of(left)
            if (row := rows.get(head)) and not goal.is_stated_by(statement):
                before = row.claim.args[1]
                if _differ_in_one_term(before, right, forms):
                    assumptions = dict.fromkeys(row.assumptions + statement.assumptions)
                    yield Statement(make(Op.EQUAL, before, right), tuple(assumptions))
        rows[head] = None if id(step) in barred else statement
        previous = step.link.right


def _differ_in_one_term(before: Term, after: Term, forms: Forms) -> bool:
    return any(
        (Counter(split(before)) - Counter(split(after))).total() == 1 < len(split(before))
        for split in (forms.summands, forms.factors)
    )
