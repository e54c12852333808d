"""What it means that no reading of a link holds."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, islice
from math import inf
from typing import Any

from verifier.checking.decide import Result
from verifier.checking.doubts import (
    NO_IDENTITY,
    Doubt,
    decisive,
    doubts_about,
    is_closed,
    remote,
    sums_silently,
    unheeded,
    written_out,
)
from verifier.checking.engines import Trial
from verifier.checking.finding import Finding
from verifier.checking.inquiry import Inquiry
from verifier.checking.near_misses import near_miss, near_miss_in_shape, slip_of_the_pen
from verifier.checking.notations import as_numbers, with_sizes
from verifier.checking.probes import agrees_roughly, is_never_true, moves_with
from verifier.checking.repairs import Repairer
from verifier.checking.suppositions import Rescue, by_another_convention, rescue_of
from verifier.document.facts import Fact
from verifier.document.notation.definitions import is_density
from verifier.document.notation.forms import ORDERING, calculates, is_elementary, is_literal
from verifier.document.notation.names import bases_in, call_of
from verifier.document.roles import Role
from verifier.elaborate.context import Choices
from verifier.elaborate.drafts import Mismatch, Unknown, Unreadable
from verifier.elaborate.links import elaborate
from verifier.elaborate.reading import Outcome as Elaborated
from verifier.elaborate.reading import Reading
from verifier.numeric import Effort, Outcome
from verifier.reading.syntax import Link
from verifier.terms import Op, Statement, make
from verifier.verdicts import Fix, Verdict

_UNMATCHED = 2
"""How many symbols of one side alone a slip, or a missing assumption, could account for."""
_STEPS_IN_DOUBT = 25_000
"""What the search for an unstated assumption may cost, where a doubt already shields the link."""
_RANGES = "state the range of its symbols, as in `Let $x > 0$.`"
_SHAPES = r"declare the shapes, as in `Given $A \in \mathbb R^{n \times m}$.`"


class Failure:
    def __init__(
        self, inquiry: Inquiry, repairer: Repairer, starts_wrong: Callable[[Reading], bool]
    ) -> None:
        """`starts_wrong` tells whether the link before has been refuted for its left side."""
        self._starts_wrong = starts_wrong
        self._inquiry, self._repairer = inquiry, repairer
        self._item, self._engines = inquiry.item, inquiry.engines

    def finding(self) -> Finding:
        inquiry = self._inquiry
        if inquiry.provisional:
            return inquiry.provisional
        if not inquiry.failed:
            return self._unjudged()
        fullest = self._unstrained(self._plainly(self._to_show()))
        plainest = min(
            map(self._plainly, reversed(inquiry.failed[-3:])), key=lambda each: len(each.unmatched)
        )
        if not plainest.unmatched and plainest.choices.premise is fullest.choices.premise:
            fullest = replace(fullest, lost=(), introduced=())
        doubts = [*self._obstacles(fullest), *doubts_about(self._item, fullest)]
        is_of_laws = fullest.has_chance or any(is_density(each.use) for each in fullest.used)
        doubts += remote(self._item, fullest, bool(inquiry.failed[0].unmatched) or is_of_laws)
        doubts += written_out(self._plainly(inquiry.failed[0]), fullest)
        if not doubts and self._may_be_a_constraint(fullest):
            doubts.append(NO_IDENTITY)
        if self._is_open(fullest) and self._differs_somewhere(fullest):
            reason = "its `≠` may say only that the sides are not always equal"
            doubts.append(Doubt(reason, _RANGES, True))
        if not doubts and self._is_open(fullest) and self._diverges(fullest):
            doubts.append(Doubt("it may be meant only where it converges", _RANGES))
        is_close = len(plainest.unmatched) <= _UNMATCHED and not any(
            u.arguments for u in plainest.unmatched
        )
        steps = _STEPS_IN_DOUBT if doubts else inf
        rescue = self._rescue(fullest, plainest, steps=steps) if is_close or not doubts else None
        if rescue and (rescue.is_open or doubts or self._item.role is Role.UNCLEAR):
            return self._conditional(rescue)
        if not doubts and self._item.role is not Role.UNCLEAR:
            return self._refuted(Result.FAILS, fullest, rescue)
        if not doubts and is_never_true(self._item.link, fullest, self._engines):
            return self._refuted(Result.NEVER_HOLDS, fullest, rescue)
        if is_close and not any(each.forbids_blame for each in doubts):
            for reading in {
                each.statement: each for each in (plainest, fullest, inquiry.otherwise) if each
            }.values():
                if fix := near_miss(self._item, reading, self._repairer):
                    return self._refuted(Result.NEAR_MISS, reading, rescue, fix)
        for reading in self._self_contained() if all(x.allows_a_slip for x in doubts) else ():
            if fix := slip_of_the_pen(self._item, reading, self._repairer):
                return self._refuted(Result.NEAR_MISS, reading, rescue, fix)
        if self._starts_wrong(fullest):
            return self._refuted(Result.NEAR_MISS, fullest, rescue)
        doubt = doubts[0] if doubts else NO_IDENTITY
        result = Result.FAILS_IN_DOUBT if doubts else Result.FAILS
        return Finding(self._item, result, doubt.reason, doubt.hint, fullest)

    def _self_contained(self) -> Iterator[Reading]:
        """Some failing readings in which the answer brings in nothing new, the plainest first."""
        found = [each for each in map(self._plainly, self._inquiry.failed) if not each.introduced]
        fullest, seen = self._inquiry.failed[-1], set[Statement]()
        plainer = (
            x for it in _plainer(self._item.link, fullest) for x in self._failing(it, fullest)
        )
        rival = self._inquiry.rival if fullest.unmatched else None
        evenest = sorted(found, key=lambda each: bool(each.lost))[:1]
        for reading in chain(evenest, islice(plainer, 1), found[-1:], filter(None, [rival])):
            if reading.statement not in seen:
                seen.add(reading.statement)
                yield reading

    def _failing(self, choices: Choices, like: Reading) -> list[Reading]:
        found = map(self._plainly, elaborate(self._item.link, like.setting, choices).readings[:1])
        return [x for x in found if not x.unmatched and not self._engines.agrees(x.statement)]

    def _may_be_a_constraint(self, reading: Reading) -> bool:
        """Whether it sets to a number, or bounds, something of which nothing has been said."""
        link = self._item.link
        is_bare = link.sign == "=" and not (is_literal(link.right) or reading.used)
        if (link.sign in ORDERING or is_bare) and not self._item.in_chain:
            is_open = is_elementary(link) and self._is_open(reading)
            return is_open and _compares_strangers(reading.statement)
        is_set = link.sign == "=" and is_literal(link.right) and not calculates(link.left)
        if not is_set or reading.facts or is_closed(self._item, reading) or self._item.in_chain:
            return False
        return self._item.role is Role.CLAIM and not is_never_true(link, reading, self._engines)

    def _is_open(self, reading: Reading) -> bool:
        """Whether it has a symbol, a table or an index that no declaration covers."""
        is_declared = reading.symbols and is_closed(self._item, reading)
        return bool(reading.statement.claim.free) and not is_declared

    def _differs_somewhere(self, reading: Reading) -> bool:
        claim = reading.statement.claim
        if claim.op != Op.UNEQUAL:
            return False
        equation = replace(reading.statement, claim=make(Op.EQUAL, *claim.args))
        return not self._engines.agrees(equation, thorough=True)

    def _diverges(self, reading: Reading) -> bool:
        return self._engines.examine(reading.statement, Effort.FULL).diverges

    def _to_show(self) -> Reading:
        """The fullest reading, and of those the one whose sides are the link's own."""
        *others, last = self._inquiry.failed
        direct = replace(last.choices, substitutes=False)
        return next((each for each in others if each.choices == direct), last)

    def _plainly(self, reading: Reading) -> Reading:
        """Where a letter may be a size, or a symbol is integrated out, it is not unmatched."""
        if not reading.unmatched or len(reading.unmatched) > 2 * _UNMATCHED:
            return reading
        reading = min((reading, *with_sizes(reading)), key=lambda each: len(each.unmatched))

        def moves(unknown: Unknown) -> bool:
            return moves_with(reading.statement, reading.symbols[unknown], self._engines)

        is_rewritten = reading.choices.premise is None
        introduced = filter(moves, reading.introduced) if is_rewritten else reading.introduced
        return replace(reading, lost=(*filter(moves, reading.lost),), introduced=(*introduced,))

    def _unstrained(self, reading: Reading) -> Reading:
        """Where it fails for numbers too, it does not matter which shapes were meant."""
        is_rewritten = reading.is_strained and self._item.in_chain and not reading.used
        if is_rewritten and (numbers := as_numbers(reading)):
            if self._engines.examine(numbers.statement, Effort.SCREEN).outcome is Outcome.DIFFERS:
                return numbers
        return reading

    def _obstacles(self, fullest: Reading) -> Iterator[Doubt]:
        unread, undecided = self._inquiry.unread, self._inquiry.undecided
        if agrees_roughly(self._item.link, fullest, self._engines):
            yield decisive("its decimals agree only roughly", "write more places")
        for fact in fullest.facts[: len(fullest.used)]:
            if fact.rests_on and (sources := self._inquiry.unconfirmed(fact)):
                line = sources[0].formula.source.position(sources[0].link.span.start)[0]
                subject = call_of(self._item.setting.subject)
                is_own = subject is not None and subject.name == fact.body.use.name
                reason = f"it disagrees with line {line}, which was not confirmed either"
                yield Doubt(
                    reason, f"write `Let` before line {line}, if that is a definition", is_own
                )
        premise, lost = fullest.choices.premise, self._inquiry.failed[0].lost
        if (
            premise
            and lost
            and self._item.role is Role.CLAIM
            and self._inquiry.unconfirmed(premise)
        ):
            reason = f"`{lost[0].name}` goes, as in the line before, which was not confirmed either"
            yield Doubt(reason, f"write `Let ${lost[0].name} := …$.`")
        if self._is_open(fullest):
            yield from unheeded(self._item, fullest, self._is_news)
        if undecided:
            is_closer = len(undecided.reading.unmatched) < len(fullest.unmatched)
            yield Doubt(undecided.trial.evidence.reason, _RANGES, is_closer)
        if unread and unread.problem:
            is_loose = unread.choices.dropped is not None
            reason = "" if is_loose else "with its definitions put in, "
            hint = isinstance(unread.problem, Unreadable) and is_loose and unread.problem.hint
            yield Doubt(
                reason + unread.problem.reason,
                hint or _SHAPES,
                is_loose,
                allows_a_slip=not is_loose,
            )

    def _is_news(self, fact: Fact[Any]) -> bool:
        """Whether it may say more than what follows from the facts before it."""
        return not fact.rests_on or bool(self._inquiry.unconfirmed(fact))

    def _rescue(self, *readings: Reading, steps: float) -> Rescue | None:
        distinct = {each.statement: each for each in readings}.values()
        found = (rescue_of(self._item.link, each, self._engines, steps) for each in distinct)
        return next(filter(None, found), None)

    def _conditional(self, rescue: Rescue) -> Finding:
        trial = Trial(Verdict.TESTED, self._engines.examine(rescue.reading.statement, Effort.FULL))
        reason = f"true if {rescue.words.replace('$', '')}"
        return Finding(self._item, Result.NEEDS_MORE, reason, rescue.hint, rescue.reading, trial)

    def _refuted(
        self, result: Result, reading: Reading, rescue: Rescue | None, fix: Fix | None = None
    ) -> Finding:
        evidence = self._engines.examine(reading.statement, Effort.FULL)
        if evidence.counterexample is None:
            reason = evidence.reason if evidence.outcome is Outcome.UNDECIDED else ""
            reason = reason or "a difference was seen but not confirmed"
            return Finding(self._item, Result.UNDECIDED, reason, reading=reading)
        reason = evidence.reason or "the sides differ"
        if reading.choices.substitutes:
            reason = "with this value, the sides of the equation that it solves differ"
        return Finding(
            self._item,
            result,
            reason,
            f"would hold if {rescue.words.replace('$', '')}" if rescue else "",
            reading,
            Trial(Verdict.REFUTED, evidence),
            (
                reading.setting,
                self._inquiry.failed[-1].choices if reading.choices.premise else reading.choices,
            ),
            fixes=(fix,) if fix else (),
        )

    def _unjudged(self) -> Finding:
        """No reading could be evaluated."""
        item, inquiry = self._item, self._inquiry
        if inquiry.undecided:
            reading, trial = inquiry.undecided
            hint = _RANGES if reading.undeclared else ""
            return Finding(item, Result.UNDECIDED, trial.evidence.reason, hint, reading, trial)
        if (first := inquiry.first_problem) is None:
            reason = "it holds only where both sides are zero, or a defined name is held fixed"
            return Finding(item, Result.UNDECIDED, reason, "write the name out")
        last = first if isinstance(first.problem, Mismatch) else inquiry.unread or first
        if isinstance(last.problem, Unreadable):
            hint = last.problem.hint or "respell it, or silence it with `verify: skip`"
            return Finding(item, Result.UNDECIDED, last.problem.reason, hint)
        assert isinstance(last.problem, Mismatch)
        return self._misshapen(last.problem, last)

    def _misshapen(self, mismatch: Mismatch, outcome: Elaborated) -> Finding:
        item, way = self._item, (self._item.setting, outcome.choices)
        span = mismatch.span or item.link.span
        refuted = Finding(item, Result.FAILS, mismatch.reason, way=way, mismatch=span)
        rescue = by_another_convention(item.link, way, self._engines)
        if rescue and (rescue.is_open or not mismatch.declared):
            return self._conditional(rescue)
        if any(each.text == "×" for each in item.link.walk()):
            reason = f"its `×` may be a cross product, or else {mismatch.reason}"
            return Finding(item, Result.UNDECIDED, reason, _SHAPES)
        if mismatch.declared and item.formula.display and item.role is not Role.UNCLEAR:
            return refuted
        if not sums_silently(item.link) and (fix := near_miss_in_shape(item, way, self._repairer)):
            return replace(refuted, result=Result.NEAR_MISS, fixes=(fix,))
        return Finding(item, Result.UNDECIDED, f"no shapes fit: {mismatch.reason}", _SHAPES)


def _compares_strangers(statement: Statement) -> bool:
    """Whether each side has symbols of its own, which no assumption ties to the other's."""
    left, right = (each.free for each in statement.claim.args)
    is_tied = any(each.free & left and each.free & right for each in statement.assumptions)
    return bool(left and right) and left.isdisjoint(right) and not is_tied


def _plainer(link: Link, fullest: Reading) -> Iterator[Choices]:
    """With only the names written out that one side has, or else without the stated laws."""
    choices = replace(fullest.choices, takes_all=False, equations=(), lawless=fullest.has_chance)
    left, right = bases_in(link.left), bases_in(link.right)
    for own in (left - right, right - left):
        if taken := frozenset(each for each in fullest.used if each.use.name.base in own):
            yield replace(choices, taken=taken)
    if fullest.has_chance:
        yield replace(choices, taken=frozenset())
