"""Trying candidate patches, and ranking the ones that make a link true."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import islice

from verifier.reading.document import Formula
from verifier.reading.formula.parsing import read_again
from verifier.reading.source import Source, Span
from verifier.reading.syntax import Kind, Link, Node
from verifier.repair.candidates import SLIPS, Candidate, Left, Slip, candidates, reversals
from verifier.repair.changes import Patch, apply, as_edit, describe
from verifier.repair.draft import INEQUALITIES, Draft
from verifier.repair.question import Question, edits_left, is_numeral, poses_question
from verifier.repair.rereading import Rereader
from verifier.verdicts import Fix

Holds = Callable[[Link, bool], bool]
"""Whether a link is true in the original's scope, by a quick screen or (if True) the full check."""
BUDGET = 300
"""How many patches are screened for a link's first repair, and again for that repair's rivals."""
_FULL_CHECKS = 6
_FULL_CHECKS_OF_INEQUALITY = 40
"""Many a false inequality passes a quick screen."""
_RIVAL = 0.35
"""Once a repair is found, a kind of slip that is rarer than this beside it is not tried."""
_LESSER = 25
"""How many patches are tried that could only be listed after the best repair."""
_ZERO = Node(Kind.NUMBER, "0")


@dataclass(frozen=True, slots=True)
class _Repair:
    candidate: Candidate
    edits_left: bool
    false_neighbours: int
    edits_question: bool
    """Unless it mends a neighbour too, which shows that the side is an answer there."""
    is_loose: bool
    """Whether it leaves an inequality whose sides are not simply equal."""

    @property
    def merit(self) -> tuple[int, int]:
        """What must be better for one repair to rule another out."""
        return self.false_neighbours, self.candidate.slips

    def simplicity(self) -> tuple[object, ...]:
        patch, weight, slips, _ = self.candidate
        size = sum(end - start + len(text) for start, end, text in patch)
        standing = self.false_neighbours, self.is_loose, self.edits_question, slips
        return standing, -weight, self.edits_left, size, patch


def find_repairs(
    formula: Formula,
    link: Link,
    holds: Holds,
    *,
    neighbours: Sequence[tuple[Link, Holds]] = (),
    nearby: Sequence[Formula] = (),
    admits: Callable[[Patch], bool] = lambda _: True,
    is_array: Callable[[Node], bool] = lambda _: False,
    kinds: Collection[Slip] = SLIPS.keys(),
    budget: int = BUDGET,
    limit: int = 3,
) -> tuple[Fix, ...]:
    """The simplest edits of the source that make a false link pass the full check.

    `neighbours` are the links that share a side with it. `nearby` formulas, nearest first, lend
    symbols that the link may have lost, and the author's spellings. `is_array` tells of a symbol
    that it is a matrix or a vector, where those formulas may not show it. With a `limit` of 1 the
    search looks for one slip only, and ends at the first repair, which it cannot call unambiguous.
    """
    if Kind.UNREADABLE in (link.left.kind, link.right.kind):
        return ()
    draft = Draft(formula, link, nearby, is_array)
    search = _Search(draft, holds, neighbours, admits)
    tried = candidates(draft, search.question, search.left, kinds)
    is_complete = search.run(tried, budget, is_hasty=limit == 1)
    if not search.repairs:
        search.run(reversals(draft), budget, is_hasty=True)
        is_complete = False  # The sign is no part of the answer, so only the author may turn it.
    repairs = sorted(search.repairs, key=_Repair.simplicity)
    is_clear = is_complete and bool(repairs) and search.is_unambiguous(repairs[0], repairs[1:])
    return tuple(
        Fix(
            describe(formula.source.text, repair.candidate.patch),
            tuple(as_edit(formula.source, change) for change in repair.candidate.patch),
            unambiguous=is_clear and repair is repairs[0],
        )
        for repair in repairs[:limit]
    )


class _Search:
    def __init__(
        self,
        draft: Draft,
        holds: Holds,
        neighbours: Sequence[tuple[Link, Holds]],
        admits: Callable[[Patch], bool],
    ) -> None:
        self.draft = draft
        self.formula, self.link = draft.formulas[0], draft.link
        self.holds = holds
        self.neighbours = neighbours
        self.admits = admits
        self.question = Question(self.link)
        self.is_inequality = self.link.sign in INEQUALITIES
        self.rereader = Rereader(self.formula, self.link)
        self.repairs: list[_Repair] = []

    def run(self, tried: Iterable[Candidate], budget: int, *, is_hasty: bool) -> bool:
        """Whether every patch that could rival the best repair was tried."""
        seen = {self.link}
        screens_left, lesser_left = budget, _LESSER
        full_checks_left = _FULL_CHECKS_OF_INEQUALITY if self.is_inequality else _FULL_CHECKS
        for candidate in islice(tried, 8 * budget):
            if candidate.slips > 1 and (is_hasty or self.is_inequality):
                continue
            if not self.admits(candidate.patch):
                continue
            if self.repairs and not self.could_rival(candidate):
                continue
            if self.is_lesser(candidate) and (lesser_left := lesser_left - 1) < 0:
                continue
            if not (screens_left and full_checks_left):
                return False
            edited = self.rereader.edited(candidate.patch)
            if edited is None or edited in seen or _is_degenerate(self.link, edited):
                continue
            seen.add(edited)
            screens_left -= 1
            claim = self.to_be_true(candidate, edited)
            if self.holds(claim, False) and self.reads_as(candidate.patch, edited):
                full_checks_left -= 1
                if self.holds(claim, True) and not self.is_trivial(edited):
                    screens_left = screens_left if self.repairs else budget
                    self.repairs.append(self.assess(candidate, edited))
                    if is_hasty:
                        return False
        return True

    def to_be_true(self, candidate: Candidate, edited: Link) -> Link:
        """Some far-fetched edit makes nearly any inequality true, and explains nothing.

        So one that is less likely than a wrong direction has to make the two sides equal.
        """
        is_far_fetched = self.is_inequality and not candidate.is_common and self.is_reversible
        return replace(edited, sign="=") if is_far_fetched else edited

    @cached_property
    def is_reversible(self) -> bool:
        turned = (self.rereader.edited(each.patch) for each in reversals(self.draft))
        return any(link and self.holds(link, False) and self.holds(link, True) for link in turned)

    @cached_property
    def left(self) -> Left:
        before = [link for link, _ in self.neighbours if link.right.span == self.link.left.span]
        if not before:
            return Left.QUESTION
        return Left.CONFIRMED if self.is_confirmed(is_left=True) else Left.SUSPECT

    def is_trivial(self, edited: Link) -> bool:
        """Whether an inequality now holds only because zero lies between its sides."""
        if not self.is_inequality or is_numeral(edited.left) or is_numeral(edited.right):
            return False
        halves = replace(edited, right=_ZERO), replace(edited, left=_ZERO)
        return all(self.holds(half, thorough) for thorough in (False, True) for half in halves)

    def could_rival(self, candidate: Candidate) -> bool:
        best, patch = min(self.repairs, key=_Repair.simplicity), candidate.patch
        text = self.formula.source.text
        if best.edits_question and not self.question.is_edited_by(patch):
            return not self.is_confirmed(is_left=False)
        if candidate.slips > 1 or any(
            _same_factor(text, patch, found.candidate.patch) for found in self.repairs
        ):
            return False
        is_left = edits_left(self.link, patch)
        is_likely = candidate.weight >= _RIVAL * best.candidate.weight
        if is_left == best.edits_left:
            if self.is_inequality:
                return is_likely
            # Both would give the side one value, so they have to mend the same term of it.
            side = self.link.left if is_left else self.link.right
            return is_likely and bool(_terms(side, patch) & _terms(side, best.candidate.patch))
        if self.is_confirmed(is_left):
            return is_likely and self.is_confirmed(best.edits_left)
        return is_likely or self.is_confirmed(best.edits_left)

    def is_lesser(self, candidate: Candidate) -> bool:
        """Whether it could only give a side of an equation the same value, by a rarer slip."""
        if not self.repairs or self.is_inequality:
            return False
        best = min(self.repairs, key=_Repair.simplicity)
        is_alike = edits_left(self.link, candidate.patch) == best.edits_left
        return is_alike and not best.edits_question and candidate.weight < best.candidate.weight

    @cached_property
    def true_neighbours(self) -> list[Link]:
        return [link for link, holds in self.neighbours if holds(link, False)]

    def is_confirmed(self, is_left: bool) -> bool:
        """Whether a side is also one of a true link, which any repair of it would break."""
        span = (self.link.left if is_left else self.link.right).span
        return any(span in (link.left.span, link.right.span) for link in self.true_neighbours)

    def reads_as(self, patch: Patch, edited: Link) -> bool:
        """Whether the patched text of the whole formula gives this link, and the rest as it was."""
        formula = self.formula
        text = apply(formula.source.text, patch)
        end = formula.span.end + len(text) - len(formula.source.text)
        source = Source(formula.source.path, text)
        again = read_again(formula, source, Span(formula.span.start, end))
        expected = [self.follow(link, edited) for chain in formula.chains for link in chain.links]
        found = [link for chain in again.chains for link in chain.links]
        if respell := formula.respell:
            found = [replace(x, left=respell(x.left), right=respell(x.right)) for x in found]
        return [_content(link) for link in found] == [_content(link) for link in expected]

    def follow(self, other: Link, edited: Link) -> Link:
        """Another link, with any side that it shares with ours as that was edited."""
        link = self.link
        if other.span == link.span:
            return replace(edited, left=other.left) if other.left.kind is Kind.EMPTY else edited
        if other.right.span == link.left.span:
            return replace(other, right=edited.left)
        return replace(other, left=edited.right) if other.left.span == link.right.span else other

    def assess(self, candidate: Candidate, edited: Link) -> _Repair:
        false = sum(not holds(self.follow(link, edited), False) for link, holds in self.neighbours)
        is_left = edited.left != self.link.left
        mends_the_link_before = any(
            link.right.span == self.link.left.span
            and link not in self.true_neighbours
            and holds(self.follow(link, edited), False)
            for link, holds in self.neighbours
        )
        edits_question = self.question.is_edited_by(candidate.patch) and not mends_the_link_before
        is_loose = self.is_inequality and not self.holds(replace(edited, sign="="), False)
        return _Repair(candidate, is_left, false, edits_question, is_loose)

    def is_unambiguous(self, best: _Repair, others: Sequence[_Repair]) -> bool:
        """Repairs of one side of an equation agree in value, so only a likelier one is a rival."""
        was_false = len(self.neighbours) - len(self.true_neighbours)
        if best.false_neighbours > was_false or best.candidate.slips > 1 or best.edits_question:
            return False
        if best.is_loose:
            return not (others or self.is_reversible)
        for other in (other for other in others if other.merit == best.merit):
            if other.is_loose:
                continue
            if other.edits_left == best.edits_left:
                if other.candidate.weight >= best.candidate.weight:
                    return False
            elif not (other.edits_left and poses_question(self.link)):
                return False
        return True


def _terms(side: Node, patch: Patch) -> set[int]:
    """Which terms of a side a patch touches. A term's sign belongs to it."""
    ends = [term.span.end for term in side.args[:-1]] if side.kind is Kind.SUM else []
    return {bisect_left(ends, offset) for change in patch for offset in change[:2]}


def _same_factor(text: str, one: Patch, other: Patch) -> bool:
    """Whether two patches put one symbol into one product, only at different places."""
    if len(one) + len(other) > 2:
        return False
    first, second = sorted((*one, *other))
    inserted = first.text.strip()
    are_insertions = first.start == first.end and second.start == second.end
    is_factor = inserted == second.text.strip() and inserted[:1] not in "^+-"
    return are_insertions and is_factor and not set(text[first.end : second.start]) & set("+-=")


def _content(link: Link) -> tuple[Node, str, Node]:
    return link.left, link.sign, link.right


@lru_cache(maxsize=4096)
def _cancellations(node: Node) -> int:
    """How many terms meet their own negative, and how many fractions have equal parts."""
    count = sum(map(_cancellations, node.args))
    if node.kind is Kind.SUM:
        count += sum(term.kind is Kind.NEGATIVE and term.args[0] in node.args for term in node.args)
    return count + (node.kind is Kind.FRACTION and node.args[0] == node.args[1])


def _emptiness(link: Link) -> int:
    """The cancellations, counting that of a side against a term of the other."""
    left, right = link.left, link.right
    across = any(a.kind is Kind.SUM and b in a.args for a, b in ((left, right), (right, left)))
    return _cancellations(left) + _cancellations(right) + (across and link.sign in INEQUALITIES)


def _is_degenerate(link: Link, edited: Link) -> bool:
    """Making a step say nothing does not mend it."""
    return edited.left == edited.right or _emptiness(edited) > _emptiness(link)
