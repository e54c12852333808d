"""The readings of a link, from the one that uses fewest of the text's facts to the fullest.

They depend on the document alone. Each fact that they use is in scope, so the link holds if it
holds in any of them, and is false only if it fails in the fullest.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from enum import Enum, auto
from itertools import islice
from typing import Any, NamedTuple

from verifier.checking.notations import likely_notation, other_notations
from verifier.document import conventions
from verifier.document.answers import Premise, varied_in
from verifier.document.chance_roles import has_chance
from verifier.document.facts import DroppedConstant, Fact, How, Relation
from verifier.document.model import Item
from verifier.document.notation.definitions import Definition
from verifier.document.notation.forms import ORDERING, is_constraint
from verifier.document.notation.names import bases_in, call_of, names_in
from verifier.document.visibility import NO_SUBJECT, hides
from verifier.elaborate.context import Choices, Rivals
from verifier.elaborate.drafts import Unreadable
from verifier.elaborate.links import elaborate
from verifier.elaborate.reading import Outcome
from verifier.reading.syntax import Kind

_DEPTH = 2
"""How often the definitions that a link plainly needs are put in, before all are."""
_RIVALS = 3
_LARGE = 300
"""The parts from which a reading is too dear to try again with rivals."""
_HUGE = 500
"""The parts from which one that makes no sense is not written out any further."""
_EQUATIONS = 4

Usable = Callable[[Fact[Any]], bool]
"""Whether a fact still stands: one that the text has derived falls with its derivation."""


class Kinship(Enum):
    FULLER = auto()
    """It obeys all that the readings before it do."""
    RIVAL = auto()
    """It may pass the link, but is not the one to refute it."""
    NOTATION = auto()
    """The same, where it differs by a less likely meaning of the notation."""
    PART = auto()
    """It obeys only some of what the one before it does, and is needed if that is undecided."""


class Attempt(NamedTuple):
    outcome: Outcome
    kinship: Kinship


class Readings:
    def __init__(
        self, item: Item, usable: Usable, is_wanted: Callable[[Kinship], bool] = lambda _: True
    ) -> None:
        """`is_wanted` is asked before each reading that the others do not build on."""
        self._item, self._usable, self._setting = item, usable, item.setting
        self._is_wanted = is_wanted
        self._seen: dict[Choices, Outcome] = {}
        facts = item.setting.facts
        stated = (*facts.of(Definition), *facts.of(Relation)) if item.is_converse else ()
        at_stake: frozenset[Fact[Any]] = frozenset(filter(self._is_at_stake, stated))
        formulas = frozenset(each.body for each in at_stake if isinstance(each.body, Definition))
        values = facts.of(Definition, sorted(bases_in(item.link.right)))
        left_behind = (each.body for each in values if not each.rests_on and not usable(each))
        self._bare = Choices(declined=formulas.union(left_behind), at_stake=at_stake)

    def _is_at_stake(self, fact: Fact[Any]) -> bool:
        """When an equivalence is read backwards, its hypotheses are what is to be shown."""
        item, span = self._item, self._item.formula.span
        is_own = (
            fact.origin.offset == item.link.span.start
            or span.start <= fact.origin.offset < span.end
        )
        return item.is_converse and is_own

    def __iter__(self) -> Iterator[Attempt]:
        item = self._item
        premises = [x for x in item.premises if self._usable(x.fact) and not self._is_overruled(x)]
        if premises and varied_in(premises[0].fact.body.link):
            yield from self._from(replace(self._bare, premise=premises[0].fact), is_last=True)
            return
        if not (premises and call_of(item.link.left) and not self._has_a_formula()):
            yield from self._from(self._bare, is_last=not premises)
        for premise in premises:
            yield from self._from_premise(premise, is_last=premise is premises[-1])
        known = (
            self._setting.declared.explains(side, self._setting.usage.subjects)
            for side in (item.link.left, item.link.right)
        )
        if item.from_book and not all(known) and self._is_wanted(Kinship.RIVAL):
            # It may be a lemma, whose letters are its own.
            alone = replace(self._setting, declared=item.own)
            yield Attempt(elaborate(item.link, alone, Choices()), Kinship.RIVAL)

    def _is_overruled(self, premise: Premise) -> bool:
        """Whether the link cites another equation that takes the place of this one."""
        facts = self._setting.facts.of(Relation, sorted(premise.fact.about))
        cited = (each for each in facts if each.origin.how is How.CITED)
        others = (each for each in cited if each.origin.offset != premise.fact.origin.offset)
        return any(hides(each, premise.fact) for each in others)

    def _has_a_formula(self) -> bool:
        return any(self._read(self._bare).rivals) or any(self._read(self._bare).offers[0])

    def _from_premise(self, premise: Premise, *, is_last: bool) -> Iterator[Attempt]:
        """A value follows from its condition or, if no arrow says that, at least solves it."""
        link = self._item.link
        has_several = link.right.kind is Kind.LIST or any(
            n.kind is Kind.PLUS_MINUS for n in link.walk()
        )
        subject = call_of(link.left)
        items = subject.arguments.args if subject and subject.arguments else ()
        may_be_one = (
            subject
            and all(map(call_of, items))
            and link.sign == "="
            and (has_several or not premise.is_implied)
        )
        if not has_several or not may_be_one:
            yield from self._from(replace(self._bare, premise=premise.fact), is_last=is_last)
        if may_be_one:
            yield from self._from(
                replace(self._bare, premise=premise.fact, substitutes=True), is_last=is_last
            )

    def _read(self, choices: Choices) -> Outcome:
        if choices not in self._seen:
            self._seen[choices] = elaborate(self._item.link, self._setting, choices)
        return self._seen[choices]

    def _aside(self, kinship: Kinship, others: Iterable[Choices]) -> Iterator[Attempt]:
        return (Attempt(self._read(each), kinship) for each in others if self._is_wanted(kinship))

    def _tried(self, choices: Choices) -> Iterator[Attempt]:
        """The last is the one to go on from."""
        outcome = self._read(choices)
        if (likely := likely_notation(outcome)) != outcome.choices:
            yield Attempt(outcome, Kinship.FULLER)
            if self._read(likely).readings:
                outcome = self._read(likely)
        others = other_notations(self._item.link, self._setting.subject, outcome)
        yield from self._aside(Kinship.NOTATION, others)
        yield Attempt(outcome, Kinship.FULLER)

    def _from(self, choices: Choices, *, is_last: bool) -> Iterator[Attempt]:
        outcome = self._read(choices)
        stages = (*[self._needed] * _DEPTH, self._all_defined, self._claimed, self._claimed)
        for stage in (lambda _: choices, *stages, self._without_constants):
            if outcome.problem and outcome.size > _HUGE:
                break
            if (following := stage(outcome)) is not None:
                for attempt in self._tried(following):
                    yield attempt
                outcome = attempt.outcome
                if self._is_hopeless(outcome):
                    return
        rivals = self._rivals(outcome) if outcome.size < _LARGE else ()
        yield from self._aside(Kinship.RIVAL, rivals)
        special = self._taking(outcome, self._offers(outcome))
        if special and outcome.choices.premise is None:
            yield from self._aside(Kinship.RIVAL, [special])
        elif special:
            yield Attempt(outcome := self._read(special), Kinship.FULLER)
        if is_last:
            yield from self._under_equations(outcome, special)

    def _is_hopeless(self, outcome: Outcome) -> bool:
        """Whether the answer has more that the question lacks than any fact could account for."""
        if not outcome.readings:
            has_offers = any(outcome.offers)
            return isinstance(outcome.problem, Unreadable) and not has_offers and not outcome.rivals
        reading = outcome.readings[0]
        pending = [each for side in outcome.offers for rivals in side for each in rivals]
        if pending and reading.has_chance:
            return False
        pending += (each for rivals in outcome.rivals.values() for each in rivals[1:])
        seen, letters = set(pending), {each.use.name.letter for each in pending}
        while pending:
            for name in names_in(pending.pop().body):
                letters.add(name.letter)
                facts = self._setting.facts.of(Definition, [name.base])
                pending += (each.body for each in facts if each.body not in seen)
                seen.update(pending)
        strangers = [
            each
            for each in reading.unmatched
            if each.name.letter not in letters | conventions.SIZES
            if each.arguments or each in reading.introduced
            if not self._setting.facts.of(Relation, [each.name.letter])
        ]
        return len(strangers) > 2 or any(each.arguments for each in strangers)

    def _offers(self, outcome: Outcome) -> list[Rivals]:
        """A value does not stand in for the very unknown that it is to be a value of."""
        choices = outcome.choices
        solved = call_of(self._item.link.left) if choices.premise else None
        found = dict.fromkeys(rivals for side in outcome.offers for rivals in side)
        others = (
            each for each in found if not solved or each[0].use.name.letter != solved.name.letter
        )
        return [each for each in others if each[0] not in choices.declined]

    def _first_usable(self, rivals: Rivals) -> Definition | None:
        return next((each for each in rivals if self._usable(self._setting.fact_of(each))), None)

    def _taking(self, outcome: Outcome, offers: list[Rivals]) -> Choices | None:
        choices = outcome.choices
        taken = choices.taken.union(filter(None, map(self._first_usable, offers)))
        return replace(choices, taken=taken) if taken != choices.taken else None

    def _binding(self, outcome: Outcome) -> list[Rivals]:
        link = outcome.choices.premise.body.link if outcome.choices.premise else self._item.link
        differentiates = any(node.kind is Kind.DERIVATIVE for node in link.walk())
        return [
            rivals
            for rivals in self._offers(outcome)
            if self._setting.is_binding(rivals[0], under_a_derivative=differentiates)
        ]

    def _needed(self, outcome: Outcome) -> Choices | None:
        """A name on one side only must be written out, if the sides are to agree."""
        moving = {each for reading in outcome.readings for each in reading.held_fixed}
        left, right, premise = outcome.offers
        is_balanced = any(not each.unmatched for each in outcome.readings)
        needed = [
            rivals
            for rivals in self._binding(outcome)
            if outcome.problem
            or rivals[0] in moving
            or (rivals[0].use.arguments and not is_balanced)
            or (rivals in left) + (rivals in right) + (rivals in premise) == 1
        ]
        return self._taking(outcome, needed)

    def _all_defined(self, outcome: Outcome) -> Choices | None:
        return replace(outcome.choices, takes_all=True) if self._binding(outcome) else None

    def _claimed(self, outcome: Outcome) -> Choices | None:
        """The names that have no definition, but a formula which the text has derived."""
        return self._taking(outcome, self._binding(outcome))

    def _without_constants(self, outcome: Outcome) -> Choices | None:
        dropped = self._setting.facts.of(DroppedConstant, [NO_SUBJECT])
        return replace(outcome.choices, dropped=dropped[0]) if dropped else None

    def _rivals(self, fullest: Outcome) -> Iterator[Choices]:
        """The same with another of the text's formulas for one name."""
        start = fullest.choices.premise, fullest.choices.substitutes
        own = (
            each
            for each in self._seen.values()
            if (each.choices.premise, each.choices.substitutes) == start
        )
        first = next((each for each in own if each.rivals), fullest)
        swaps = (
            replace(each.choices, taken=each.choices.taken - {*rivals} | {other})
            for each in (first, fullest)
            for chosen, rivals in each.rivals.items()
            for other in rivals
            if other is not chosen and self._usable(self._setting.fact_of(other))
        )
        return islice(swaps, _RIVALS)

    def _under_equations(self, fullest: Outcome, special: Choices | None) -> Iterator[Attempt]:
        """An equation bears on a link if the link has nearly all its letters."""
        link, choices = self._item.link, fullest.choices
        if choices.premise and any(x.text[:3] == "arg" for x in choices.premise.body.link.walk()):
            return
        sides = [link.left, link.right, *(each.body for each in fullest.rivals)]
        sides += (
            [choices.premise.body.link.left, choices.premise.body.link.right]
            if choices.premise
            else []
        )
        letters = bases_in(*sides) | self._setting.usage.sizes | conventions.SIZES
        premises = [each.fact.body.link for each in self._item.premises]

        def bears(fact: Fact[Relation]) -> bool:
            other = fact.body.link
            is_a_condition = other.sign in ORDERING and link.sign in ORDERING and fact.rests_on
            if (other.sign != "=" and not is_a_condition) or any(
                (other.span, other.left) == (each.span, each.left) for each in premises
            ):
                return False
            if has_chance(other.left) and not any(map(has_chance, sides)):
                return False
            spare = len(fact.about) > 2 and not fact.rests_on and not is_constraint(other)
            is_near = len(fact.about - letters) <= spare or fact.origin.how is How.CITED
            return is_near and not self._is_at_stake(fact) and self._usable(fact)

        found = tuple(
            islice(
                filter(bears, self._setting.facts.of(Relation, sorted(bases_in(*sides)))),
                _EQUATIONS,
            )
        )
        if not found:
            return
        plainest = next(
            each for each in self._seen.values() if each.choices.premise is choices.premise
        )
        if plainest.choices != choices:
            yield from self._aside(Kinship.RIVAL, [replace(plainest.choices, equations=found)])
        if special and special != choices:
            yield from self._aside(Kinship.RIVAL, [replace(special, equations=found)])
        if fullest.problem:
            return  # No equation makes it readable.
        yield Attempt(self._read(replace(choices, equations=found)), Kinship.FULLER)
        parts = (replace(choices, equations=(each,)) for each in found if len(found) > 1)
        yield from self._aside(Kinship.PART, parts)
