"""What a document concludes for each part of an exercise, and in which of the exercise's forms."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from verifier.document import conventions
from verifier.document.notation.names import call_of
from verifier.document.roles import Role
from verifier.library.answers import Answer, Question, is_a_quantity
from verifier.library.attempts import Attempt, Line
from verifier.library.goals import holds
from verifier.library.mistakes import Mistakes
from verifier.terms import Op, make, unfold
from verifier.verdicts import Result

Chains = Sequence[list[Line]]
_MOMENTS = (conventions.MEANS, conventions.VARIANCES | {conventions.DEVIATION + "²"})
_CLOSING = 2
"""How many displayed chains at the end of a document may be its conclusion."""


def conclusions(attempt: Attempt, ways: Sequence[Sequence[Question]]) -> dict[Question, Answer]:
    """The answers to the goals of one way: the one that the document takes."""
    answers = {question: question.answer_in(attempt) for way in ways for question in way}
    # What answers one part rightly is no wrong answer to another.
    right = {x for each in answers.values() if each.result is Result.RIGHT for x in each.lines}
    others = [*filter(right.isdisjoint, attempt.chains)]
    for question, answer in answers.items():
        if wrong := _mistake(question, answer, attempt, others):
            answers[question] = Answer(Result.WRONG, (wrong,))
    taken = max(ways, key=lambda way: _fit(way, answers), default=())
    return {each: answers[each] for each in taken}


def _fit(way: Sequence[Question], answers: Mapping[Question, Answer]) -> tuple[bool, float]:
    results = [answers[each].result for each in way]
    return Result.WRONG in results, results.count(Result.RIGHT) / len(results)


def _mistake(question: Question, answer: Answer, attempt: Attempt, chains: Chains) -> Line | None:
    """A line whose value shows the result to be wrong, though no step of it is refuted."""
    if answer.result is Result.WRONG:
        return None
    if moment := _wrong_moment(question, _closing(attempt.chains)):
        return moment
    if answer.result is not Result.RIGHT:
        return _wrong_last_word(question, chains) or _wrong_ending(question, _closing(chains))
    # A right condition may yet be solved wrongly.
    if question.root and not question.root.value_in(attempt.chain_of(answer.lines[-1])):
        return _wrong_last_word(question, [x for x in chains if x[0].place > answer.place])
    return None


def _closing(chains: Chains) -> Chains:
    return [each for each in chains if each[-1].item.formula.display][-_CLOSING:]


def _wrong_last_word(question: Question, chains: Chains) -> Line | None:
    """The last value that is given to the unknown, or to what is asked."""
    mistakes = Mistakes(question.goal.statement, question.ingredients)
    for chain in reversed(chains):
        first, last = chain[0], chain[-1]
        if value := question.root and question.root.value_in(chain):
            return None if value.is_a_root else last
        if question.starts_as(first) and not question.is_solved:
            # True steps come to another value than the goal's only in a case of their own.
            is_a_case = all(holds(x.step) for x in chain) or first.item.role is Role.ASSUMPTION
            if not is_a_case and mistakes.differs(chain, is_asked=True):
                return last
            if last.item.formula.display:
                break
    return None


def _wrong_ending(question: Question, closing: Chains) -> Line | None:
    """A conclusion under a name of the document's own."""
    mistakes = Mistakes(question.goal.statement, question.ingredients)
    for chain in () if question.is_solved else closing:
        is_open = not holds(chain[0].step) and is_a_quantity(chain[0])
        if is_open and mistakes.differs(chain, is_asked=False):
            return chain[-1]
    return None


def _wrong_moment(question: Question, closing: Chains) -> Line | None:
    """An `E[x] = …` or a `cov[x] = …` that is one slip from the moment of the asked Gaussian."""
    statement = question.goal.statement
    density = unfold(statement.claim.args[1])
    for chain in closing if density.op == Op.NORMAL else ():
        use = call_of(chain[0].item.link.left)
        for names, moment in zip(_MOMENTS, density.args[1:], strict=True):
            if use and use.arguments and use.name.base in names and not holds(chain[0].step):
                goal = replace(statement, claim=make(Op.EQUAL, moment, moment))
                if Mistakes(goal, question.ingredients).is_a_slip(chain[-1]):
                    return chain[-1]
    return None
