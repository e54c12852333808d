"""All the patches worth trying, the likeliest first."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from enum import Enum, auto
from functools import cache
from heapq import nlargest
from itertools import combinations, combinations_with_replacement, islice, product
from typing import NamedTuple

from verifier.reading.syntax import Link
from verifier.repair.changes import Patch, kept_apart, overlap
from verifier.repair.clues import Clues
from verifier.repair.draft import Draft
from verifier.repair.question import Question, edits_left, poses_question
from verifier.repair.slips import brackets, factors, powers, symbols, terms

_MOST_OF_A_KIND = 150
_MOST_PAIRED = 10
_COMMON = 8
Slip = Callable[[Draft], Iterable[Patch]]

SLIPS: dict[Slip, int] = {
    terms.sign: 14,
    powers.evident_square: 10,
    powers.square: 10,
    powers.inverse: 10,
    powers.transpose: 9,
    factors.lost_two: 8,
    factors.number: 8,
    terms.swapped_limits: 8,
    factors.stray_factor: 7,
    symbols.number_for_symbol: 7,
    factors.order: 6,
    brackets.lost_logarithm: 6,
    factors.lost_symbol: 6,
    terms.reversed_difference: 6,
    symbols.wrong_index: 5,
    symbols.wrong_symbol: 5,
    brackets.lost_trace: 4,
    brackets.lost_bars: 4,
    powers.root: 4,
    powers.squared_function: 4,
    terms.stray_term: 3,
    terms.all_signs: 3,
    powers.misplaced_power: 3,
    brackets.misplaced_bracket: 3,
    factors.lost_matrix: 3,
    powers.exponent: 3,
    brackets.lost_brackets: 2,
    terms.lost_sign: 3,
    terms.lost_operator: 3,
    factors.lost_last_factor: 2,
    terms.stray_operator: 2,
    brackets.lost_sum: 2,
    factors.lost_inner_symbol: 2,
    factors.lost_divisor: 2,
    terms.lost_term: 2,
    factors.upside_down: 2,
    brackets.wrong_function: 2,
    symbols.swapped_indices: 2,
    symbols.swapped_symbols: 2,
    terms.off_by_one: 2,
}
"""How common each slip is, relative to the others. The weights are a judgement, not a count."""
OF_THE_PEN = (
    *(terms.sign, terms.lost_sign, factors.number, factors.lost_two),
    *(powers.inverse, powers.evident_square, brackets.lost_logarithm),
)
"""No fact that an author leaves unsaid looks like one of these, as a term that is zero does."""
OF_A_NUMBER = (powers.square,)
"""The same, where no symbol can be its own square."""
OF_A_STRAIN = (powers.transpose,)
"""The same, where the shapes as written fit only in an unusual way."""
OF_SHAPE = SLIPS.keys() - {
    *(terms.sign, terms.all_signs, terms.reversed_difference, terms.swapped_limits),
    *(terms.off_by_one, factors.lost_two, factors.number, powers.exponent),
}
"""Those that can make shapes clash."""
OF_CHANCE = SLIPS.keys() - {powers.root, factors.order, symbols.wrong_symbol}
"""Those that leave a probability or an average one of the same variables, with the same law."""
_REPEATED = (
    powers.square,
    powers.inverse,
    powers.transpose,
    terms.sign,
    factors.lost_two,
    factors.number,
)
_EVERYWHERE = (*_REPEATED, symbols.wrong_symbol, symbols.wrong_index, brackets.lost_logarithm)


class Candidate(NamedTuple):
    patch: Patch
    weight: float
    """How common its kind of slip is, on the side that it edits."""
    slips: int = 1
    """How many separate slips it undoes."""
    is_common: bool = False
    """Whether it undoes one slip that is made as often as an inequality is turned round."""


class Left(Enum):
    """What the link before says of the left side."""

    QUESTION = auto()
    """There is none, so the side is where the author started."""
    CONFIRMED = auto()
    SUSPECT = auto()


_Ranked = list[tuple[float, Candidate]]
"""Candidates, each after its chance of being the repair."""


def candidates(
    draft: Draft, question: Question, left: Left, kinds: Collection[Slip]
) -> Iterator[Candidate]:
    """A kind's weight is shared among its patches, so a rare kind with few may come early."""
    odds = cache(Clues(draft).odds)
    is_posed = left is Left.QUESTION and poses_question(draft.link)

    def is_wanted(slip: Slip, patch: Patch) -> bool:
        """A side that is known to be right is not searched, and a name or a task hardly."""
        is_settled = left is Left.CONFIRMED or (is_posed and slip is not terms.swapped_limits)
        return not ((is_settled and edits_left(draft.link, patch)) or question.forbids(patch))

    singles = {
        slip: _tidy(draft, (patch for patch in slip(draft) if patch and is_wanted(slip, patch)))
        if slip in kinds
        else []
        for slip in SLIPS
    }

    def ranked(
        weight: float, slips: int, patches: Sequence[Patch], common: bool = False
    ) -> _Ranked:
        each = weight / (len(patches) or 1)
        return [(each * odds(p), Candidate(p, weight, slips, common)) for p in patches]

    def pairs(weight: float, ones: Sequence[Patch], others: Sequence[Patch]) -> _Ranked:
        count = len(ones) * len(others) // (2 if ones is others else 1)
        firsts, seconds = (nlargest(_MOST_PAIRED, each, key=odds) for each in (ones, others))
        found = combinations(firsts, 2) if ones is others else product(firsts, seconds)
        return [
            (weight / count * odds(one) * odds(other), Candidate(one + other, weight, 2))
            for one, other in found
        ]

    found = [c for slip in _EVERYWHERE for c in ranked(1, 2, _everywhere(draft, singles[slip]))]
    for is_left, share in ((False, 1.0), (True, _left_share(draft.link))):
        own = {
            slip: [patch for patch in patches if edits_left(draft.link, patch) == is_left]
            for slip, patches in singles.items()
        }
        for slip, patches in own.items():
            found += ranked(share * SLIPS[slip], 1, patches, SLIPS[slip] >= _COMMON)
        if is_left and left is Left.QUESTION:
            continue  # Two edits make it another question altogether.
        for first, second in combinations_with_replacement(_REPEATED, 2):
            found += pairs(share * (1 if first is second else 0.3), own[first], own[second])
    seen: set[Patch] = set()
    for _, candidate in sorted(found, key=lambda each: -each[0]):
        patch = tuple(sorted(candidate.patch))
        if patch not in seen and not overlap(patch):
            seen.add(patch)
            yield candidate._replace(patch=patch)


def reversals(draft: Draft) -> list[Candidate]:
    """An inequality turned round, which is the last resort."""
    return [
        Candidate(patch, _COMMON, is_common=True)
        for patch in _tidy(draft, terms.flipped_inequality(draft))
    ]


def _left_share(link: Link) -> float:
    """The right side is the newer work, and a left side that poses a question is seldom wrong."""
    return 0.1 if poses_question(link) else 0.6


def _tidy(draft: Draft, patches: Iterable[Patch]) -> list[Patch]:
    tidied = (tuple(kept_apart(draft.text, change) for change in patch) for patch in patches)
    return list(dict.fromkeys(islice(tidied, _MOST_OF_A_KIND)))


def _everywhere(draft: Draft, patches: Sequence[Patch]) -> list[Patch]:
    """The same slip in one symbol, made wherever it stands in the step or in one side."""
    ends = {site.node.span.end: site.node for site in draft.operands}
    alike: defaultdict[object, list[Patch]] = defaultdict(list)
    for patch in patches:
        start, end, text = patch[-1]
        key = ends.get(end), draft.text[start:end], text
        alike[key, None].append(patch)
        alike[key, start > draft.link.span.start].append(patch)
    found = [sum(group, ()) for group in alike.values() if len(group) > 1]
    found += [
        one + other
        for group in alike.values()
        if 2 < len(group) < 6
        for one, other in combinations(group, 2)
    ]
    return list(dict.fromkeys(found))
