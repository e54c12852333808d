"""What an exercise lends to a solution may not be what its author means.

So a step that fails is read again in the document's own terms, and is blamed on the strength of
the exercise only where the document is seen to share the exercise's meanings.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from unicodedata import normalize

from verifier.checking import Judge
from verifier.checking.grounds import placed
from verifier.document.notation.definitions import Definition, is_density
from verifier.document.notation.forms import calculates, has, is_literal, is_zero
from verifier.document.notation.names import bases_in, light, names_in, replaced
from verifier.document.roles import Role
from verifier.document.symbols import as_fact
from verifier.library.answers import Question
from verifier.library.attempts import DOUBTFUL, Attempt, Line
from verifier.library.goals import holds
from verifier.library.rewriting import rewritten
from verifier.library.set_ups import written_out
from verifier.library.values import has_a_derivative
from verifier.reading.document import Document
from verifier.reading.syntax import Kind
from verifier.terms import Op, Term, subterms
from verifier.verdicts import Step, Verdict

_FAILURES = (*DOUBTFUL, Verdict.REFUTED)


def reconsider(
    attempt: Attempt, document: Document, questions: Sequence[Question], judge: Judge
) -> None:
    """Pass what holds in the document's own terms, and withdraw the blame that is not safe."""
    failing = {line.key: line for line in attempt.lines if line.step.verdict in _FAILURES}
    if not failing:
        return
    adoption = _Adoption(attempt, questions)
    # A value for one of the exercise's variables makes much true that is not.
    blamed = {line.step.line for line in failing.values() if line.sets_a_variable}
    for item, step in judge.some(document, lambda each: Line.key_of(each) in failing):
        line = failing[Line.key_of(item)]
        is_carried = any(x.line in blamed and x.path == step.origin.path for x in step.facts)
        if holds(step) and not is_carried and _keeps_its_matrices(step, line):
            line.read_as(item, step)
        elif line.step.verdict is Verdict.REFUTED:
            if doubt := adoption.doubt_about(line, step):
                copies = any(_restates(line, each) for each in _lent_to(line))
                line.is_a_near_miss = copies and bool(line.step.fixes)
                line.step = _withdrawn(line.step, doubt)
            else:
                blamed.add(line.step.line)


def follow_its_formulas(
    attempt: Attempt, document: Document, background: Document, judge: Judge
) -> None:
    """Judge what still fails by the formulas that the document has given its names."""
    edited, changed = written_out(attempt, document)
    lines = (each for each in attempt.lines if each.step.verdict in _FAILURES)
    failing = {line.key: line for line in lines if line.key in changed}
    if not failing:
        return
    for item, step in judge.some(edited, lambda each: Line.key_of(each) in failing, background):
        line = failing[Line.key_of(item)]
        step = replace(step, source=line.step.source, link=line.step.link)
        if holds(step):
            line.read_as(item, step)
        elif line.step.verdict in DOUBTFUL and has(item.link.left, Kind.DERIVATIVE):
            if step.differs and not _holds_alone(line, document, judge):
                line.read_as(item, step)


def _holds_alone(line: Line, document: Document, judge: Judge) -> bool:
    found = judge.some(document, lambda each: Line.key_of(each) == line.key)
    return any(holds(step) for _, step in found)


def take_its_letters_back(
    attempt: Attempt, document: Document, background: Document, judge: Judge
) -> None:
    """Pass what holds without a matching of letters, such as `A = Φ` for a quoted result."""
    exercise = judge.model(background).declared
    borrowed = {
        id(line.item.link.right): line.item.link.left
        for line in attempt.lines
        if line.matches_a_letter and not line.item.in_chain
        if any(exercise.gives_a_meaning_to(each) for each in line.definitions)
    }
    if borrowed:
        edited = rewritten(document, lambda side: borrowed.get(id(side), side))
        _pass_what_holds(attempt.lines, edited, background, judge)


def keep_its_values(
    attempt: Attempt, document: Document, background: Document, judge: Judge
) -> None:
    """A letter of its own that is given one value, as in `H = I`, keeps that to the end."""
    settings = [line for line in attempt.lines if line.definitions]
    counts = Counter(light(line.item.link.left) for line in settings)
    for line in settings:
        name, value = line.item.link.left, line.item.link.right
        is_set = line.item.role is Role.ASSUMPTION and is_literal(value) and not is_zero(value)
        is_own = name.kind is Kind.LETTER and not line.item.setting.declared.explains(name)
        if is_set and is_own and counts[light(name)] == 1:
            edited = rewritten(document, partial(replaced, parts={name: value}))
            _pass_what_holds(attempt.lines[line.place + 1 :], edited, background, judge)


def _pass_what_holds(
    lines: Sequence[Line], edited: Document, background: Document, judge: Judge
) -> None:
    failing = {line.key: line for line in lines if line.step.verdict in _FAILURES}
    if not failing:
        return
    for item, step in judge.some(edited, lambda each: Line.key_of(each) in failing, background):
        if holds(step):
            failing[Line.key_of(item)].read_as(item, step)


def _withdrawn(step: Step, reason: str) -> Step:
    return replace(
        step,
        verdict=Verdict.UNCHECKED,
        reason=reason,
        hint="write `Let` before the formula for a name of your own",
        counterexample=None,
        fixes=(),
        mismatch=None,
        cause=None,
        slip=None,
    )


def _keeps_its_matrices(own: Step, line: Line) -> bool:
    """Without the exercise a plain letter passes for a number, and numbers commute."""
    assert own.statement is not None
    declared = line.item.setting.declared.shapes.items()
    arrays = {slot.name.base for slot, shape in declared if shape and not shape.is_scalar}
    numbers = _names(own.statement.claim, is_scalar=True)
    if lent := line.step.statement:
        arrays |= _names(lent.claim, is_scalar=False)
        numbers -= _names(lent.claim, is_scalar=True)
    return {name[0] for name in arrays}.isdisjoint(name[0] for name in numbers)


def _names(claim: Term, *, is_scalar: bool) -> set[str]:
    found = (each for each in subterms(claim) if each.shape.is_scalar == is_scalar)
    return {
        normalize("NFKC", str(each.data) if each.op == Op.NAMED else each.symbol.name)
        for each in found
        if each.op in (Op.NAMED, Op.VAR, Op.CALL)
    }


class _Adoption:
    """Which of the exercise's meanings a document has plainly taken over."""

    def __init__(self, attempt: Attempt, questions: Sequence[Question]) -> None:
        true = (line for line in attempt.lines if holds(line.step))
        self._confirmed = {each.link for line in true for each in _lent_to(line)}
        self._objectives = {name for each in questions for name in _differentiated(each)}
        self._has_a_condition = any(each.at_the_solution for each in questions)
        self._redefined = {
            each.use.name.base
            for line in attempt.lines
            if line.step.verdict is Verdict.GIVEN and line.item.role is Role.DEFINITION
            for each in line.definitions
        }
        self._uses_bold = any(map(_has_bold, attempt.lines))
        openings = [chain[0] for chain in attempt.chains]
        self._answers = {x for q in questions for x in [*filter(q.is_asked_by, openings)][-1:]}

    def doubt_about(self, line: Line, own: Step) -> str:
        """Why a refuted step may yet be right. `own` is its verdict without the exercise."""
        step, lent = line.step, [*_lent_to(line)]
        is_a_root = step.statement and any(map(has_a_derivative, step.statement.assumptions))
        if is_a_root and not (step.fixes or line in self._answers or line.item.chain.arrow):
            return "it may not be meant as a stationary point"
        if own.verdict is Verdict.REFUTED:
            return ""
        needs_numbers = holds(own) and not _keeps_its_matrices(own, line)
        if needs_numbers:
            if (step.mismatch and not step.fixes) or (self._uses_bold and not _has_bold(line)):
                return "it holds for numbers, but not for the exercise's vectors or matrices"
        restated = [each for each in lent if _restates(line, each)]
        for each in lent:
            is_asked_about = line in self._answers and not self._is_an_objective(each)
            is_asked_about &= self._redefined.isdisjoint(bases_in(each.body))
            if not self._is_the_books(each):
                if each in restated or not (is_asked_about or each.link in self._confirmed):
                    return f"it fails for our `{each.use.name}`, but its own may be another"
        if step.fixes or needs_numbers or (line in self._answers and not line.is_quoted):
            return ""
        if any(each.number and not is_density(each.use) for each in restated):
            return ""
        is_calculated = line.item.in_chain or calculates(line.item.link.left)
        is_shared = is_calculated and all(each.link in self._confirmed for each in lent)
        # What is no calculation may be a condition, and has been tried under the exercise's.
        is_shared |= not is_calculated and self._has_a_condition and bool(lent)
        if is_shared and not (restated or step.mismatch or line.is_quoted):
            return ""
        return "it fails in the exercise's notation, but may be in another"

    def _is_the_books(self, definition: Definition) -> bool:
        """An entry names what the book leaves unnamed, and an objective is free to a constant."""
        use = definition.use
        is_marked = use.name.label or use.subscripts or use.arguments
        return bool(definition.number or is_marked) and not self._is_an_objective(definition)

    def _is_an_objective(self, definition: Definition) -> bool:
        use = definition.use
        return not (use.arguments or use.subscripts) and use.name.letter in self._objectives


def _lent_to(line: Line) -> Iterator[Definition]:
    """The exercise's definitions that a verdict rests on."""
    item = line.item
    for slot, found in item.setting.declared.definitions.items():
        for each in found:
            is_lent = each.source is not None and each not in item.own.definitions.get(slot, ())
            if is_lent and placed(as_fact(each)) in line.step.facts:
                yield each


def _has_bold(line: Line) -> bool:
    return any(name.bold for name in names_in(line.item.link.left, line.item.link.right))


def _restates(line: Line, definition: Definition) -> bool:
    return any(each.use.name.base == definition.use.name.base for each in line.definitions)


def _differentiated(question: Question) -> Iterable[str]:
    goal = question.goal.statement
    slopes = (x for x in subterms(goal.claim, *goal.assumptions) if x.op == Op.DERIVATIVE)
    named = (each.args[0] for each in slopes if each.args[0].op == Op.NAMED)
    return (str(each.data)[0] for each in named if len(each.args) == 1)
