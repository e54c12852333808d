"""Puts the repair search to work on a link, in the link's own setting."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from verifier.checking.decide import Result
from verifier.checking.engines import Engines
from verifier.checking.finding import Finding, Way
from verifier.checking.notations import variants
from verifier.checking.suppositions import granting
from verifier.document.facts import Quality
from verifier.document.model import Item
from verifier.document.notation.names import use_of
from verifier.document.setting import Setting
from verifier.elaborate.context import Choices
from verifier.elaborate.links import Reviser
from verifier.elaborate.reading import Reading
from verifier.reading.document import Formula
from verifier.reading.syntax import Link, Node
from verifier.repair import find_repairs
from verifier.verdicts import Fix

_NEARBY = 8
_STEPS = 600_000
"""What the screening of a link's patches may cost. Dear ones end the search sooner."""
_SURE = 4
"""How many patches are screened, whatever they cost."""
_STEPS_A_PART = 5
"""What reading one part of a formula costs, in steps of evaluation."""


@dataclass(frozen=True)
class Repairer:
    engines: Engines
    earlier: Sequence[Item]
    """Some of the links before the one at hand, the nearest last."""
    later: Sequence[Item] = ()
    active: bool = True
    revisers: dict[tuple[Item, int, Choices], Reviser] = field(default_factory=dict)
    """Several searches may try one edit in one way."""

    def fixes(self, finding: Finding) -> tuple[Fix, ...]:
        """Only a rigorous refutation of what is plainly a claim has a repair that is applied."""
        item, link, way = finding.item, finding.item.link, finding.way
        if not self.active or way is None:
            return finding.fixes

        def holds(other: Item, way: Way) -> Callable[[Link, bool], bool]:
            holding = self.oracle(other, way, lenient=(Quality.POSITIVE,), steps=_STEPS)
            return lambda link, thorough: holding(link, thorough) is not None

        symbols = finding.reading.symbols.items() if finding.reading else ()
        arrays = {each.name for each, symbol in symbols if not symbol.shape.is_scalar}

        def is_array(node: Node) -> bool:
            use = use_of(node)
            return use is not None and not arrays.isdisjoint((use.name, use.labelled().name))

        neighbours = [
            (other.link, holds(other, (other.setting, Choices(takes_all=True))))
            for other in (*self.earlier[-1:], *self.later[:1])
            if other.role.is_checked and other.formula is item.formula
            if other.link.right is link.left or other.link.left is link.right
        ]
        found = find_repairs(
            item.formula,
            link,
            holds(item, way),
            neighbours=neighbours,
            nearby=self.nearby(item),
            is_array=is_array,
        )
        is_rigorous = finding.trial is None or finding.trial.evidence.rigorous
        is_plain = finding.result is not Result.NEAR_MISS or item.in_chain
        is_safe = is_rigorous and is_plain
        return tuple(
            replace(f, unambiguous=f.unambiguous and is_safe) for f in found or finding.fixes
        )

    def nearby(self, item: Item) -> list[Formula]:
        others = (
            each.formula for each in reversed(self.earlier) if each.formula is not item.formula
        )
        return list({id(each): each for each in others}.values())[:_NEARBY]

    def _reviser(self, item: Item, setting: Setting, choices: Choices) -> Reviser:
        if (key := (item, id(setting), choices)) not in self.revisers:
            self.revisers[key] = Reviser(item.link, setting, choices)
        return self.revisers[key]

    def oracle(
        self, item: Item, way: Way, *, lenient: Sequence[Quality], steps: int
    ) -> Callable[[Link, bool], Reading | None]:
        """The reading under which an edited link is true, when it is read as the original was.

        Undeclared symbols are given the `lenient` qualities, which their author may assume.
        """
        sure = _SURE

        def held(link: Link, reading: Reading, thorough: bool) -> Reading | None:
            nonlocal steps
            for variant in (reading, *islice(variants(link, reading), 2)):
                variant, before = granting(variant, lenient), self.engines.spent
                if self.engines.agrees(variant.statement, thorough=thorough):
                    return variant
                steps -= self.engines.spent - before
            return None

        def holding(link: Link, thorough: bool) -> Reading | None:
            nonlocal steps, sure
            sure -= 1
            if steps < 0 and sure < 0 and not thorough:
                return None
            readings, parts = self._reviser(item, *way).read(link)
            steps -= _STEPS_A_PART * parts
            found = None
            for reading in readings:
                found = held(link, reading, thorough)
                if bool(found) == bool(reading.variable):
                    break
            return found

        return holding
