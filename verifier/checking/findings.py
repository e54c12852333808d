"""The links of one document, each judged once, and when it is first asked for."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from verifier.bugs import describe_bug
from verifier.checking.blame import share_a_row, slip_of
from verifier.checking.citations import Numbered, proved, results_of, with_citations
from verifier.checking.decide import Result
from verifier.checking.engines import Cited, Engines
from verifier.checking.equivalences import both_ways, converse_of
from verifier.checking.failures import Failure
from verifier.checking.finding import Finding
from verifier.checking.inquiry import Inquiry
from verifier.checking.readings import Readings
from verifier.checking.repairs import Repairer
from verifier.checking.special_cases import is_left_behind
from verifier.document.answers import Premise
from verifier.document.facts import Fact, Relation
from verifier.document.model import Item, Model
from verifier.document.notation.forms import is_value
from verifier.document.roles import Role
from verifier.document.roles.role import BROUGHT_IN
from verifier.elaborate.reading import Reading
from verifier.numeric import cross_check
from verifier.reading.document import InputError
from verifier.verdicts import Step, Verdict

_NEARBY = 40
_GIVEN = {
    Role.DECLARATION: "a declaration",
    Role.DEFINITION: "a definition",
    Role.ASSUMPTION: "an assumption",
    Role.APPROXIMATION: "an approximation",
    Role.DENIED: "the text says that it does not hold",
    Role.SKIPPED: "skipped by request",
}


class Findings:
    def __init__(
        self,
        model: Model,
        seed: int,
        in_the_book: Callable[[str], list[Finding] | None],
        progress: Callable[[], None] | None,
        *,
        strict: bool,
    ) -> None:
        self._model, self._seed, self._in_the_book = model, seed, in_the_book
        self._progress, self._strict = progress, strict
        self._done: dict[Item, Finding] = {}
        self._under_way: set[Item] = set()
        self._positions = {item: at for at, item in enumerate(model.items)}
        self._by_link = {id(item.link): item for item in model.items}
        self._numbered: dict[str, list[Item]] = {}
        for item in model.items:
            for name in {item.link.tag, item.link.label} - {None}:
                self._numbered.setdefault(str(name), []).append(item)

    def steps(self, items: Sequence[Item]) -> list[Step]:
        return [self.step(item) for item in items]

    def step(self, item: Item) -> Step:
        """The verdict, and then what explains it: its repairs, and where its mistake began."""
        finding = self.of(item)
        if finding.verdict is not Verdict.REFUTED:
            return finding.step()
        try:
            finding = replace(
                finding, fixes=self._repairer(item, Engines(self._seed)).fixes(finding)
            )
            cause = self._cause(finding)
        except Exception as error:
            finding, cause = replace(finding, warnings=(describe_bug(error),)), None
        return replace(
            finding.step(), slip=slip_of(finding), cause=cause.position if cause else None
        )

    def of(self, item: Item) -> Finding:
        if item not in self._done:
            self._under_way.add(item)
            try:
                self._done[item] = self._judged(item)
            except InputError:
                raise
            except Exception as error:
                hint = "this is a bug in verify-derivation; `verify: skip` silences the formula"
                self._done[item] = Finding(item, Result.UNDECIDED, describe_bug(error), hint)
            finally:
                self._under_way.discard(item)
            if self._progress:
                self._progress()
        return self._done[item]

    def all(self, items: Iterable[Item]) -> list[Finding]:
        return [self.of(each) for each in items if each not in self._under_way]

    def _sources(self, fact: Fact[Any]) -> list[Finding]:
        return self.all(
            self._by_link[id(each)] for each in fact.rests_on if id(each) in self._by_link
        )

    def _stands(self, fact: Fact[Any]) -> bool:
        return all(each.verdict is not Verdict.REFUTED for each in self._sources(fact))

    def _with_roots(self, item: Item) -> Item:
        """An answer that zeroes the true derivative is right, though that was worked out wrong."""
        fallen = (each.root for each in item.premises if each.root and not self._stands(each.root))
        roots = [Premise(replace(each, rests_on=())) for each in fallen]
        return replace(item, premises=(*roots, *item.premises)) if roots else item

    def _unconfirmed(self, fact: Fact[Any]) -> list[Item]:
        doubtful = (Verdict.UNCHECKED, Verdict.CONDITIONAL)
        sources = (each.item for each in self._sources(fact) if each.verdict in doubtful)
        return [each for each in sources if each.cue != BROUGHT_IN]

    def _usable(self, item: Item) -> Callable[[Fact[Any]], bool]:
        """An equation that was confirmed from what is in scope anyway adds nothing."""

        def usable(fact: Fact[Any]) -> bool:
            if is_left_behind(fact, item):
                return False
            is_derived = isinstance(fact.body, Relation) and fact.rests_on
            return self._stands(fact) and not (
                is_derived and all(map(_is_identity, self._sources(fact)))
            )

        return usable

    def _repairer(self, item: Item, engines: Engines) -> Repairer:
        at, items = self._positions[item], self._model.items
        return Repairer(
            engines, items[max(0, at - _NEARBY) : at], items[at + 1 : at + 2], not self._strict
        )

    def _judged(self, item: Item) -> Finding:
        if not item.role.is_checked:
            is_condition = (
                item.role is Role.ASSUMPTION and item.link.sign == "=" and not is_value(item.link)
            )
            return Finding(
                item, Result.UNDECIDED, "a condition" if is_condition else _GIVEN[item.role]
            )
        if item.declares:
            hint = r"write it as `$x \in \mathbb R^N$`"
            return Finding(item, Result.UNDECIDED, "this declaration was not understood", hint)
        cited = cache(lambda: self._cited(item))
        engines = Engines(self._seed)
        repairer = self._repairer(item, engines)

        def weighed(item: Item, repairer: Repairer) -> Finding:
            inquiry = Inquiry(item, engines, lambda: self._lemmas(item, cited()), self._unconfirmed)
            readings = Readings(self._with_roots(item), self._usable(item), inquiry.wants)
            passed = inquiry.first_that_holds(readings)

            def starts_wrong(reading: Reading) -> bool:
                return self._wrong_before(item, reading, engines) is not None

            return passed or Failure(inquiry, repairer, starts_wrong).finding()

        converse = converse_of(item)
        finding = weighed(item, repairer) if item.premises or not converse else None
        if converse and (finding is None or finding.result.holds):
            finding = both_ways(item, finding, weighed(converse, replace(repairer, active=False)))
        assert finding is not None
        if item.link.citations:
            finding = with_citations(finding, cited(), strict=self._strict)
        if "cross-check" in item.formula.directives and finding.reading:
            finding = self._cross_checked(finding)
        return finding

    def _cited(self, item: Item) -> dict[str, list[Numbered]]:
        found = ((number, self._named(number, item)) for number in item.link.citations)
        return {number: results_of(number, each) for number, each in found if each is not None}

    def _named(self, number: str, item: Item) -> list[Finding] | None:
        """The steps that a citation names, or `None` if it names nothing that is known."""
        if (self._strict or item.from_book) and (found := self._in_the_book(number)) is not None:
            return found
        own = self.all(
            each for each in self._numbered.get(number, ()) if each.formula is not item.formula
        )
        return own if self._strict or any(each.result.holds for each in own) else None

    def _lemmas(self, item: Item, cited: dict[str, list[Numbered]]) -> Cited:
        results = [result for each in cited.values() for result in each]
        if "goal" in item.formula.directives and not results:
            steps = (each for each in self._model.items if "goal" not in each.formula.directives)
            for finding in self.all(steps):
                results += results_of(finding.item.link.tag or "an earlier step", [finding])
        return proved(results)

    def _cross_checked(self, finding: Finding) -> Finding:
        assert finding.reading is not None
        found = cross_check(finding.reading.statement, self._seed)
        if found is None:
            return replace(
                finding, warnings=(*finding.warnings, "there is no integral to cross-check")
            )
        if found.agrees or not finding.result.holds:
            return replace(finding, cross_check=found.text)
        reason = "the independent quadrature disagrees with the closed form"
        return replace(finding, result=Result.UNDECIDED, reason=reason, cross_check=found.text)

    def _wrong_before(
        self, item: Item, reading: Reading | None, engines: Engines
    ) -> Finding | None:
        """The link before, if it is refuted for the row that the two share."""
        at = self._positions.get(item)
        before = self._model.items[at - 1] if at else None
        if not before or before.link.right is not item.link.left or before in self._under_way:
            return None
        is_near = before.formula.source is item.formula.source
        found = self.of(before) if is_near else None
        return found if found and share_a_row(found, item, reading, engines) else None

    def _cause(self, finding: Finding) -> Finding | None:
        """An earlier refuted step that shares a row with this one, or from which it follows."""
        item, engines = finding.item, Engines(self._seed)
        if before := self._wrong_before(item, finding.reading, engines):
            return before
        fallen: list[Fact[Any]] = []
        usable = self._usable(item)

        def as_if_true(fact: Fact[Any]) -> bool:
            fallen.extend([] if self._stands(fact) else [fact])
            return fact in fallen or usable(fact)

        for outcome, _ in Readings(item, as_if_true):
            for reading in outcome.readings[:1]:
                sources = (
                    each for fact in reading.facts if fact in fallen for each in self._sources(fact)
                )
                refuted = [each for each in sources if each.verdict is Verdict.REFUTED]
                if refuted and refuted[0].item.formula.source is item.formula.source:
                    if engines.agrees(reading.statement):
                        return refuted[0]
        return None


def _is_identity(finding: Finding) -> bool:
    choices = finding.reading.choices if finding.reading else None
    is_consequence = choices is not None and (
        choices.premise is not None or bool(choices.equations)
    )
    return finding.verdict is Verdict.GIVEN or (finding.result.holds and not is_consequence)
