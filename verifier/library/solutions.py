"""Whether a document is a solution of an exercise, by whatever route."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from verifier.bugs import describe_bug
from verifier.checking import Judge
from verifier.document.notation.forms import ORDERING, has, is_zero
from verifier.library.allowances import allow, doubt_special_cases, pass_roots
from verifier.library.answers import Answer, Question, is_written_alike
from verifier.library.attempts import DOUBTFUL, Attempt, Line
from verifier.library.conclusions import conclusions
from verifier.library.goals import Goal, goal_steps, holds
from verifier.library.index import Entry, LibraryError
from verifier.library.lending import (
    follow_its_formulas,
    keep_its_values,
    reconsider,
    take_its_letters_back,
)
from verifier.library.letters import Letters
from verifier.library.problems import notations_of
from verifier.library.renaming import Renaming
from verifier.library.routes import Routes
from verifier.library.shelf import Shelf
from verifier.library.suspects import suspects
from verifier.reading.document import Document, Formula
from verifier.reading.syntax import Kind, Link
from verifier.verdicts import (
    Assessment,
    DocumentReport,
    Outcome,
    Part,
    Result,
    Step,
    Verdict,
    Working,
)


class Exercise:
    """The givens and the goals of an exercise. Its solution in the library is never consulted."""

    def __init__(
        self, entry: Entry, seed: int = 0, shelf: Shelf | None = None, judge: Judge | None = None
    ) -> None:
        """Exercises that share a shelf and a judge check what they cite only once."""
        shelf = shelf or Shelf(entry.book)
        self._entry, self._seed = entry, seed
        self._judge = judge or Judge(seed, shelf)
        self._background = shelf.read(replace(entry, text=entry.problem))
        model = self._judge.model(self._background)
        self._letters = Letters(model, map(shelf.read, notations_of(entry)))
        report = self._judge.check(self._background)[0]
        self._not_covered = report.not_covered
        goals = [step for step, _ in goal_steps(self._background, report.steps)]
        if not (goals or entry.why_no_goal):
            raise LibraryError(f"{entry.path} marks no goal, so there is nothing to solve")
        others = (step for step in report.steps if step not in goals)
        self._givens = [step.statement for step in others if step.statement and holds(step)]
        self.questions: list[Question] = []
        for line in Attempt(model, goals).lines:
            if (statement := line.step.statement) is None or not holds(line.step):
                raise LibraryError(
                    f"{entry.path}:{line.step.line}: the goal is {line.step.verdict}"
                )
            self.questions.append(Question(Goal(statement, self._givens), line))
        breaks = entry.other_ways
        ways = groupby(self.questions, lambda each: bisect(breaks, each.source.step.line))
        self._ways = [list(way) for _, way in ways]
        roots = [each.root for each in self.questions if each.root]
        for root in roots:
            root.others = [each for each in roots if each.letters != root.letters]

    def check(self, document: Document) -> tuple[DocumentReport, ...]:
        """A report for each file of the document. The first has the assessment.

        If it is undecided as it stands, it may be in letters of its own.
        """
        reports = self._check(document, Renaming())
        is_open = reports[0].assessments[0].outcome in _UNDECIDED
        if not (is_open and (renaming := self._letters.renaming_of(document)).names):
            return reports
        first, *rest = self._check(document, renaming)
        renamed = first.assessments[0]
        # A guess at its letters does not turn what passed, or was its own definition, into a slip.
        true = {step.link.span for step in reports[0].steps if step.verdict not in DOUBTFUL}
        refuted = {step.link.span for step in first.steps if step.verdict is Verdict.REFUTED}
        if renamed.outcome in _UNDECIDED or true & refuted:
            return reports
        renamed = replace(renamed, reason=f"{renamed.reason} (reading {renaming})")
        return replace(first, assessments=(renamed,)), *rest

    def _check(self, document: Document, renaming: Renaming) -> tuple[DocumentReport, ...]:
        written = {(id(x.source), link.span): link for x in document.formulas for link in _links(x)}
        document = self._letters.put_into(document, renaming)
        model = self._judge.model(document, self._background)
        reports = self._judge.check(document, background=self._background)
        attempt = Attempt(model, [step for report in reports for step in report.steps])
        try:
            allow(attempt, self.questions, self._seed)
            take_its_letters_back(attempt, document, self._background, self._judge)
            keep_its_values(attempt, document, self._background, self._judge)
            reconsider(attempt, document, self.questions, self._judge)
            follow_its_formulas(attempt, document, self._background, self._judge)
            pass_roots(attempt, self.questions)
            doubt_special_cases(attempt, self.questions, self._seed)
            assessment = self._assess(attempt)
        except Exception as error:
            assessment = Assessment(self._entry.name, Outcome.UNFINISHED, describe_bug(error))
        judged = {
            id(line.step.link): _as_written(line.step, written[line.key]) for line in attempt.lines
        }
        first, *rest = (
            replace(each, steps=tuple(judged.get(id(step.link), step) for step in each.steps))
            for each in reports
        )
        not_covered = (*first.not_covered, *self._not_covered)
        return replace(first, assessments=(assessment,), not_covered=not_covered), *rest

    def _assess(self, attempt: Attempt) -> Assessment:
        answers = conclusions(attempt, self._ways)
        finals = _final_lines(attempt, answers)
        working = [line for line in attempt.lines if line not in finals]
        if not answers:
            part = self._without_goal(working)
            return Assessment(self._entry.name, part.outcome, part.reason, None, part.steps, ())
        shares = _shares(working, answers)
        # What the steps lead to matters only for a part in which nothing is wrong.
        is_wrong = all(answers[q].result is Result.WRONG or _wrong(shares[q]) for q in answers)
        routes = Routes(self._entry, self._givens, attempt, answers)
        shortfalls = {} if is_wrong else routes.shortfalls()
        parts = [
            self._part(question, answers, shares[question], shortfalls.get(question), attempt)
            for question in answers
        ]
        worst = min(parts, key=lambda part: _BY_WEIGHT.index(part.outcome))
        reason = worst.reason
        if worst.outcome is Outcome.REACHED:
            reason = _led_to(" and ".join(part.name for part in parts), working)
        elif worst.outcome in _BY_WEIGHT[:2] and self._entry.has_a_misprint:
            reason += f" (the book has a misprint here: see --show {self._entry.name})"
        result = min((part.result for part in parts), key=_RESULTS.index)
        return Assessment(
            self._entry.name, worst.outcome, reason, result, _working(working), tuple(parts)
        )

    def _without_goal(self, lines: Sequence[Line]) -> Part:
        outcome, reason = Outcome.NO_GOAL, self._entry.why_no_goal.rstrip(".")
        if wrong := _wrong(lines):
            outcome, reason = Outcome.WRONG_STEP, f"the step at line {wrong[0]} is wrong"
        elif _working(lines) is Working.PARTLY_CHECKED:
            reason += _unchecked(lines)
        return Part("", outcome, reason, Result.MISSING, None, _working(lines), wrong)

    def _part(
        self,
        question: Question,
        answers: Mapping[Question, Answer],
        lines: Sequence[Line],
        shortfall: tuple[Outcome, str] | None,
        attempt: Attempt,
    ) -> Part:
        answer = answers[question]
        name, result, wrong = self._name_of(question), answer.result, _wrong(lines)
        at = answer.lines[-1].step.line if answer.lines else None
        if wrong:
            outcome, reason = Outcome.WRONG_STEP, f"the step at line {wrong[0]} is wrong"
            if result is Result.RIGHT:
                reason = f"{name} is right; {reason}"
            elif result is Result.WRONG:
                reason += f", and so is {name}"
        elif result is Result.WRONG:
            outcome, reason = Outcome.WRONG_RESULT, f"the result at line {at} is wrong"
            if all(line.step.verdict is not Verdict.REFUTED for line in attempt.lines):
                reason += ": it is not the exercise's, though no step could be refuted"
        elif shortfall:
            outcome, reason = shortfall[0], shortfall[1].format(name)
        elif suspect := next(suspects(lines, attempt, question, self.questions), None):
            outcome = Outcome.UNFINISHED
            reason = f"the steps lead to {name}, but line {suspect.step.line} may be wrong"
        elif last := _open_ending(attempt, question, answers):
            how = "taken as given" if last.verdict is Verdict.GIVEN else str(last.verdict)
            how = "not seen to be the same" if holds(last) else how
            outcome, result = Outcome.UNFINISHED, Result.UNCONFIRMED
            reason = f"the steps lead to {name}, but the conclusion at line {last.line} is {how}"
        else:
            outcome, reason, result = Outcome.REACHED, _led_to(name, lines), Result.RIGHT
        return Part(name, outcome, reason, result, at, _working(lines), wrong)

    def _name_of(self, question: Question) -> str:
        if tag := question.source.step.tag:
            return f"({tag})"
        way = next(each for each in self._ways if question in each)
        return f"result {way.index(question) + 1}" if way[1:] else "the result"


_BY_WEIGHT = (
    Outcome.WRONG_STEP,
    Outcome.WRONG_RESULT,
    Outcome.ONLY_STATED,
    Outcome.UNFINISHED,
    Outcome.REACHED,
)
_UNDECIDED = (Outcome.UNFINISHED, Outcome.ONLY_STATED)
_RESULTS = (Result.WRONG, Result.MISSING, Result.UNCONFIRMED, Result.RIGHT)


def _links(formula: Formula) -> Iterator[Link]:
    return (link for chain in formula.chains for link in chain.links)


def _as_written(step: Step, link: Link) -> Step:
    """A link that goes on from the display before has been given its left side."""
    left = step.link.left if link.left.kind is Kind.EMPTY else link.left
    return replace(step, link=replace(link, left=left))


def _final_lines(attempt: Attempt, answers: Mapping[Question, Answer]) -> set[Line]:
    """The lines that give a wrong result, wherever it is announced. The others are its steps."""
    wrong = (answer for answer in answers.values() if answer.result is Result.WRONG)
    finals = {line for answer in wrong for line in answer.lines}
    sides = [line.item.link.right for line in finals]
    ends = (chain[-1] for chain in attempt.chains)
    return finals | {line for line in ends if line.item.link.right in sides}


def _shares(
    lines: Iterable[Line], answers: Mapping[Question, Answer]
) -> dict[Question, list[Line]]:
    """A step belongs to the next answer, and after the last to a part that has none."""
    answered = sorted((q for q in answers if answers[q].lines), key=lambda q: answers[q].place)
    rest = next((q for q in answers if not answers[q].lines), None) or answered[-1]
    shares: dict[Question, list[Line]] = {question: [] for question in answers}
    for line in lines:
        shares[next((q for q in answered if answers[q].place >= line.place), rest)].append(line)
    return shares


def _wrong(lines: Iterable[Line]) -> tuple[int, ...]:
    refuted = [line.step for line in lines if line.step.verdict is Verdict.REFUTED]
    return tuple(dict.fromkeys(s.line for s in [s for s in refuted if not s.cause] or refuted))


def _working(lines: Iterable[Line]) -> Working:
    verdicts = {line.step.verdict for line in lines} - {Verdict.GIVEN}
    if Verdict.REFUTED in verdicts:
        return Working.WRONG
    if not verdicts.isdisjoint(DOUBTFUL):
        return Working.PARTLY_CHECKED
    return Working.RIGHT if verdicts else Working.NONE


def _unchecked(lines: Iterable[Line]) -> str:
    places = dict.fromkeys(str(line.step.line) for line in lines if line.step.verdict in DOUBTFUL)
    return f"; not confirmed: line{'s' * (len(places) > 1)} {', '.join(places)}" if places else ""


def _led_to(name: str, lines: Iterable[Line]) -> str:
    return f"the steps lead from the givens to {name}{_unchecked(lines)}"


def _open_ending(
    attempt: Attempt, question: Question, answers: Mapping[Question, Answer]
) -> Step | None:
    """A step that is not confirmed, though it is in the last display or is the last answer.

    An aside may go unchecked, but what the author concludes may be wrong.
    """
    right = [x for each in answers.values() if each.result is Result.RIGHT for x in each.lines]
    # A chain that comes to the right answer has shown what its unknown first side means.
    right += [x[-1] for x in map(attempt.chain_of, right) if x[1:] and x[-1].only_names]
    right += [chain[0] for chain in map(attempt.chain_of, right) if chain[1:]]
    displayed = [line for line in attempt.lines if line.item.formula.display]
    closing = [line for line in displayed if line.item.formula is displayed[-1].item.formula]
    doubtful = [line for line in closing if line.step.verdict in DOUBTFUL]
    answer = answers[question]
    if answer.result is not Result.RIGHT:
        cited = {line for each in closing or attempt.lines[-1:] for line in each.rests_on}
        behind = (each for each in attempt.lines if each.step.line in cited)
        doubtful += [x for y in behind for x in attempt.chain_of(y) if x.step.verdict in DOUBTFUL]
    later = (
        x
        for x in attempt.chains
        if answer.result is not Result.RIGHT or x[-1].place >= answer.place
    )
    for chain in [each for each in later if question.is_asked_by(each[0])][-1:]:
        is_calculated = len(chain) > 1 and chain[0].step.verdict is Verdict.GIVEN
        is_set = has(chain[0].item.link.left, Kind.DERIVATIVE) and len(chain) > 1
        end = -1 if is_set and is_zero(chain[-1].item.link.right) else None
        doubtful += [line for line in chain[is_calculated:end] if not holds(line.step)]
        if question.is_solved and answer.result is not Result.RIGHT:
            doubtful.append(chain[-1])
        if not any(line in right for line in chain):
            grounds = (x for x in displayed if x.step.line in chain[0].rests_on)
            doubtful += [line for line in grounds if line.step.verdict in DOUBTFUL]
    for line in doubtful:
        is_in_passing = not (line.item.formula.display or line.item.in_chain)
        is_a_sign = line.item.link.sign in ORDERING and is_zero(line.item.link.right)
        if answer.result is Result.RIGHT and (is_in_passing or is_a_sign):
            continue
        is_the_answer = is_written_alike(line.item.link.right, question.source.item.link.right)
        if not (is_the_answer or line in right):
            return line.step
    return None
