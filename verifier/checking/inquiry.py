"""The readings of one link, put to the engines until one holds."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from verifier.checking.decide import Result
from verifier.checking.doubts import is_closed
from verifier.checking.engines import Cited, Engines, Trial
from verifier.checking.finding import Finding
from verifier.checking.notations import variants
from verifier.checking.probes import vanishes
from verifier.checking.readings import Attempt, Kinship
from verifier.checking.special_cases import special_case
from verifier.document.facts import Fact, Relation
from verifier.document.model import Item
from verifier.document.notation.forms import has, is_zero
from verifier.document.notation.names import call_of, light, whole_name
from verifier.document.roles import Role
from verifier.elaborate.reading import Outcome as Elaborated
from verifier.elaborate.reading import Reading
from verifier.numeric import Effort, Outcome
from verifier.reading.printing import unicode
from verifier.reading.syntax import Kind
from verifier.terms import Statement
from verifier.verdicts import Verdict

_STEPS = 25_000
"""The evaluation after which only a fuller reading is tried."""


class Tried(NamedTuple):
    reading: Reading
    trial: Trial


@dataclass
class Inquiry:
    item: Item
    engines: Engines
    cited: Callable[[], Cited]
    unconfirmed: Callable[[Fact[Any]], list[Item]]
    """The steps by which the text arrives at a fact, and which have not passed."""
    failed: list[Reading] = field(default_factory=list)
    """The last is the fullest."""
    otherwise: Reading | None = None
    """The fullest that fails in another notation."""
    rival: Reading | None = None
    """The first that fails with another formula for a name, though its sides have one alphabet."""
    undecided: Tried | None = None
    """A reading that is fuller than any of those, and could not be evaluated."""
    unread: Elaborated | None = None
    """One that is fuller still, and could not be read."""
    first_problem: Elaborated | None = None
    provisional: Finding | None = None
    """A pass that needs something which the text has not said."""
    _seen: dict[tuple[Statement, ...], Tried] = field(default_factory=dict)
    _last: Sequence[Reading] = ()

    def wants(self, kinship: Kinship) -> bool:
        if kinship is Kinship.PART:
            return bool(self.undecided or self.unread)
        return self.engines.spent <= _STEPS

    def first_that_holds(self, attempts: Iterable[Attempt]) -> Finding | None:
        for outcome, kinship in attempts:
            if outcome.problem:
                self.first_problem = self.first_problem or outcome
                self.unread = outcome if kinship is Kinship.FULLER else self.unread
            elif passed := self._hear(outcome.readings, kinship):
                return passed
        return self._second_look()

    def _hear(
        self, readings: Sequence[Reading], kinship: Kinship, *, in_full: bool = False
    ) -> Finding | None:
        key = tuple(each.statement for each in readings)
        if in_full or key not in self._seen:
            self._seen[key] = tried = self._weakest(readings, in_full=in_full)
            if tried.trial.holds and not self._is_empty(tried.reading):
                return self._passed(tried)
        tried = self._seen[key]
        if kinship is Kinship.NOTATION and tried.trial.verdict is Verdict.REFUTED:
            self.otherwise = tried.reading
        if kinship is Kinship.RIVAL and tried.trial.verdict is Verdict.REFUTED:
            is_even = not (tried.reading.unmatched or tried.reading.choices.equations)
            self.rival = self.rival or (tried.reading if is_even else None)
        # A value that other equations help to find need not solve one of them alone.
        is_moot = self.undecided is not None and bool(self.undecided.reading.choices.equations)
        if is_moot and tried.reading.choices.substitutes:
            return None
        if kinship is Kinship.FULLER and not tried.trial.holds:
            is_refuted = tried.trial.verdict is Verdict.REFUTED
            self.failed += (
                each
                for each in readings
                if is_refuted and each.statement == tried.reading.statement
            )
            self.undecided, self.unread, self._last = None if is_refuted else tried, None, readings
        return None

    def _weakest(self, readings: Sequence[Reading], *, in_full: bool) -> Tried:
        if self.provisional and all(map(self._is_provisional, readings)):
            # It could be no more than a second conditional pass, which is not reported.
            if all(self.engines.agrees(each.statement) for each in readings):
                evidence = self.engines.examine(readings[0].statement, Effort.SCREEN)
                return Tried(readings[0], Trial(Verdict.TESTED, evidence))
        tried = [self._tried(each, in_full=in_full) for each in readings]
        held = [each for each in tried if each.trial.holds]
        if len(held) == len(tried):
            return min(held, key=lambda each: each.trial.proof is not None)
        if held and (name := held[0].reading.variable):
            self._note(held[0], f"the variable is {name}", f"write `as a function of ${name}$`")
        undecided = (each for each in tried if each.trial.verdict is Verdict.UNCHECKED)
        return next(undecided, None) or next(each for each in tried if not each.trial.holds)

    def _tried(self, reading: Reading, *, in_full: bool) -> Tried:
        """A reading, or one of its variants that holds."""
        evidence = self.engines.examine(reading.statement, Effort.SCREEN)
        if evidence.outcome is Outcome.UNDECIDED and not (in_full or is_closed(self.item, reading)):
            return Tried(reading, Trial(Verdict.UNCHECKED, evidence))
        cited = None if reading.is_evidence else self.cited
        trial = self.engines.try_(reading.statement, cited)
        for variant in (
            variants(self.item.link, reading) if trial.verdict is Verdict.REFUTED else ()
        ):
            if self.engines.agrees(variant.statement):
                if (other := self.engines.try_(variant.statement, self.cited)).holds:
                    return Tried(variant, other)
        return Tried(reading, trial)

    def _second_look(self) -> Finding | None:
        """The fullest reading gets the full effort, if a screening could not decide it."""
        if self.undecided is None or is_closed(self.item, reading := self.undecided.reading):
            return None
        unmatched, unread = len(reading.unmatched), self.unread
        if any(len(each.unmatched) <= unmatched for each in self.failed) or (
            unmatched > 1 and reading.used
        ):
            return None
        passed = self._hear(self._last, Kinship.FULLER, in_full=True)
        self.unread = unread
        return passed

    def _is_empty(self, reading: Reading) -> bool:
        """Whether a rewriting that fails as it stands holds only at a special point, as 0 = 0.

        A condition that every value meets says nothing of one either.
        """
        if reading.choices.substitutes:
            claim, assumptions = reading.statement.claim, reading.statement.assumptions
            return self.engines.agrees(Statement(claim, assumptions[:-1]))
        is_special = bool(reading.choices.equations) or any(x.is_solution for x in reading.used)
        is_special |= bool(reading.guesses and reading.used)
        rewrites = any(not each.unmatched for each in self.failed)
        is_a_slope = has(self.item.link.right, Kind.DERIVATIVE) and not reading.choices.premise
        is_a_slope &= not is_zero(self.item.chain.links[-1].right)
        if premise := reading.choices.premise:
            is_a_root = bool(premise.rests_on and whole_name(premise.body.link.left))
            is_special = (self.item.role is Role.CLAIM or is_a_root) and not self.item.chain.arrow
        if not is_a_slope and not (is_special and rewrites):
            return False
        return vanishes(self.item.link, reading.statement, self.engines)

    def _passed(self, tried: Tried) -> Finding | None:
        reading, trial = tried
        if not self._is_provisional(reading):
            covered = f"true for {reading.covers or 'all sizes'}"
            reason = covered if trial.proof else trial.evidence.reason
            result = Result.PROVED if trial.proof else Result.AGREES
            return Finding(self.item, result, reason, reading=reading, trial=trial)
        if reading.needs:
            words = " and ".join(reading.needs)
            self._note(tried, words.replace("$", ""), f"write `Assume that {words}.`")
        elif reading.demoted:
            sorts = [(x.name, "scalar" if x.shape.is_scalar else "vector") for x in reading.demoted]
            words = " and ".join(f"{name} is a {sort}" for name, sort in sorts)
            hint = " ".join(f"`Let ${name}$ be a {sort}.`" for name, sort in sorts)
            self._note(tried, words, f"write {hint}")
        elif reading.held_fixed:
            name = reading.held_fixed[0].use.labelled().name
            if any(
                each.kind is Kind.DERIVATIVE and each.text != "d" for each in self.item.link.walk()
            ):
                self._note(tried, f"{name} is held fixed", f"write `with ${name}$ held fixed`")
        elif case := special_case(self.item, reading):
            words = f"{unicode(case.left)} = {unicode(case.right)}"
            self._note(tried, f"{words} still holds", f"write `for ${words}$` after it")
        elif (fact := self._unconfirmed(reading)) and fact.origin.source:
            line = fact.origin.source.position(fact.origin.offset)[0]
            words = f"line {line}, which was not confirmed, is right"
            self._note(tried, words, f"write `Assume that` before line {line}")
        return None

    def _is_provisional(self, reading: Reading) -> bool:
        if reading.needs or reading.demoted or reading.held_fixed:
            return True
        if special_case(self.item, reading):
            return True
        return bool((fact := self._unconfirmed(reading)) and fact.origin.source)

    def _unconfirmed(self, reading: Reading) -> Fact[Any] | None:
        """What is only asserted may explain a name, or be assumed, but not confirm itself."""
        link, subject = self.item.link, call_of(self.item.link.left)
        for fact in reading.facts:
            if not fact.rests_on:
                continue
            if isinstance(fact.body, Relation):
                sources = self.unconfirmed(fact)
                is_repeated = light(fact.body.link.left) in (light(link.left), light(link.right))
                is_asserted = fact is not reading.choices.premise and any(
                    each.role is not Role.UNCLEAR for each in sources
                )
                if is_asserted or (sources and is_repeated):
                    return fact
            elif subject and fact.body.use.name == subject.name and self.unconfirmed(fact):
                return fact
        return None

    def _note(self, tried: Tried, words: str, hint: str) -> None:
        finding = Finding(self.item, Result.NEEDS_MORE, f"true if {words}", hint, *tried)
        self.provisional = self.provisional or finding
