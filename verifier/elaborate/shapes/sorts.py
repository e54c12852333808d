"""Shapes that obey what the text has said of its symbols."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from verifier.document import conventions
from verifier.document.facts import How, Quality
from verifier.document.notation.names import Slot
from verifier.document.notation.sizes import Rank
from verifier.elaborate.assumptions import qualities_of
from verifier.elaborate.context import Work
from verifier.elaborate.drafts import Draft, Unknown
from verifier.elaborate.properties import NEED_A_SQUARE
from verifier.elaborate.shapes.inference import Inference
from verifier.elaborate.shapes.ranking import best_fit

_EVIDENT = 5.5
"""The cost from which a symbol is plainly no scalar: it is bold, or used as a matrix here."""


class Fit(NamedTuple):
    run: Inference
    ranks: Mapping[Slot, Rank]
    overrules_the_text: bool = False
    is_only_resized: bool = False
    """Whether it overrules no more than sizes, as if all were equal."""
    stated: Mapping[Slot, Rank] = {}

    @property
    def is_strained(self) -> bool:
        guessed = self.ranks.items() - self.stated.items()
        is_odd = bool(self.run.oddities) or any(map(is_unlikely, guessed))
        return is_odd or (self.overrules_the_text and not self.is_only_resized)

    def demotes(self, unknown: Unknown, work: Work) -> bool:
        """Whether it has a lower rank than the text or its type gives it."""
        sort, rank = work.setting.sort(unknown.slot), self.ranks.get(unknown.slot)
        if (
            self.overrules_the_text
            and sort
            and sort.body.rank is Rank.MATRIX
            and not sort.body.shape
        ):
            return rank is not None and rank is not Rank.MATRIX
        is_scalar = self.ranks.get(unknown.slot) is Rank.SCALAR and not unknown.arguments
        if unknown.by_outcome and not unknown.name.bold and work.setting.sort(unknown.slot) is None:
            return False
        if not is_scalar or work.setting.firm_rank(unknown.slot) is Rank.SCALAR:
            return False
        return work.setting.costs(unknown.slot)[Rank.SCALAR] >= _EVIDENT


def is_unlikely(ranked: tuple[Slot, Rank]) -> bool:
    (name, _), rank = ranked
    if rank is Rank.SCALAR:
        return name.bold
    return rank is Rank.MATRIX and name.letter.islower() and name.letter != conventions.DEVIATION


def fit(drafts: Sequence[Draft], work: Work, pinned: Mapping[Slot, Rank]) -> Fit:
    """A stated size gives way where nothing else fits, and a stated sort unless to a scalar."""
    setting = work.setting
    declared = {slot: shape for slot, shape in work.declared.shapes.items() if shape}
    free = {each for root in drafts for each in root.free if each.slot not in declared}
    unknowns = sorted(each for each in free if not each.integer)
    firm = {u.slot: rank for u in unknowns if (rank := setting.firm_rank(u.slot)) is not None}
    pinned = {**{slot: rank for slot, rank in work.ranks.items() if slot not in firm}, **pinned}
    sorts = {slot: fact for slot in firm if (fact := setting.sort(slot))}
    stated = {slot: fact.body.shape for slot, fact in sorts.items() if fact.body.shape}
    result = Fit(*best_fit(drafts, stated | declared, setting.costs, {**firm, **pinned}))
    if result.run.errors and stated:
        looser = Fit(*best_fit(drafts, declared, setting.costs, {**firm, **pinned}), True, True)
        result = result if looser.run.errors else looser
    if result.run.errors and firm:
        looser = Fit(*best_fit(drafts, declared, setting.costs, pinned), True)
        changed = [slot for slot, rank in firm.items() if looser.ranks.get(slot, rank) is not rank]
        if not looser.run.errors and all(looser.ranks[slot] for slot in changed):
            result = looser
    for fact in sorts.values() if not result.overrules_the_text else ():
        work.use(fact)
    for rows, columns in _equal_sizes(unknowns, result.run, work):
        if not result.run.is_one(rows) and not result.run.is_one(columns):
            result.run.same(rows, columns)
    return result._replace(stated=firm)


def _equal_sizes(
    unknowns: Sequence[Unknown], run: Inference, work: Work
) -> Iterator[tuple[int, int]]:
    """A symmetric matrix is square, and perpendicular vectors are of one length."""
    first: dict[object, int] = {}
    for unknown in unknowns:
        if (pair := run.symbols.get(unknown.slot)) is None:
            continue
        for fact in qualities_of(unknown, work.setting):
            quality = fact.body.quality
            if quality in NEED_A_SQUARE and not (fact.denied and fact.origin.how is How.CONVENTION):
                yield pair
            if quality in (Quality.COMMUTING, Quality.ORTHOGONAL) and run.is_column(pair) != (
                quality is Quality.COMMUTING
            ):
                yield first.setdefault(fact, pair[0]), pair[0]
