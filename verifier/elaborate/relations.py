"""The bounds and equations that bear on a link, and the ranges of its indices, as assumptions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from verifier.document import conventions
from verifier.document.facts import Fact, How, Relation
from verifier.document.notation.forms import COMPARING, is_bound, is_zero
from verifier.document.notation.names import Slot
from verifier.document.notation.steps import offsets_of
from verifier.elaborate import lookup
from verifier.elaborate.context import Context, fixed
from verifier.elaborate.drafts import Draft, Mismatch, Pending, Unknown, Unreadable, constant, draft
from verifier.elaborate.expressions.algebra import relate, side_of_condition
from verifier.elaborate.hypotheses import of_functions
from verifier.elaborate.shapes.building import Builder
from verifier.reading.syntax import Link
from verifier.terms import Op, Term, make, number, size, subterms, var


class Imposed(NamedTuple):
    fact: Fact[Any]
    draft: Draft

    @property
    def is_declared(self) -> bool:
        return self.fact.origin.how is How.DECLARED


Read = dict[tuple[Fact[Relation], frozenset[Unknown]], Imposed | None]
"""The facts that have been read, for the edits of one link."""


def relation(context: Context, link: Link) -> Draft:
    sides = (side_of_condition(context, side) for side in (link.left, link.right))
    return relate(link.sign, *sides)


def bearing_on(context: Context, roots: Sequence[Draft], read: Read) -> list[Imposed]:
    """The facts that speak of some drafts' symbols, directly or through one another."""
    work = context.work
    slots = {each.slot for root in roots for each in root.free}
    indices = frozenset(
        each
        for root in roots
        for each in root.free
        if (each.integer and not each.indices)
        or (each == Unknown(each.name) and work.is_index(str(each.name)))
    )
    seen: set[Fact[Relation]] = set()
    pending: list[Imposed] = []
    chosen = [Imposed(*each) for each in of_functions(context, roots)]
    slots |= {each.slot for one in chosen for each in one.draft.free}
    while True:
        letters = {slot.name.base for slot in slots}
        named = letters | {each.use.name.base for each in work.used}
        declared = (
            each
            for each in work.declared.facts
            if not each.about.isdisjoint(named) or not _is_about_symbols(context, each)
        )
        stated = (each for each in work.facts(Relation, sorted(named)) if _is_a_bound(each, named))
        for fact in (*declared, *stated, *work.choices.equations):
            if fact not in seen and fact not in work.choices.at_stake:
                seen.add(fact)
                if (key := (fact, indices)) not in read:
                    read[key] = _imposed(context, fact, indices)
                pending += filter(None, [read[key]])
        found = [each for each in pending if _speaks_of(context, each.draft, slots)]
        if not found:
            return chosen
        chosen += found
        pending = [each for each in pending if each not in found]
        slots |= {each.slot for one in found for each in one.draft.free if not each.integer}


def _imposed(context: Context, fact: Fact[Relation], indices: frozenset[Unknown]) -> Imposed | None:
    """A letter that the link has as an index is one in the fact too."""
    own = {each.slot: fixed(draft(Pending.UNKNOWN, data=each)) for each in indices}
    with suppress(Unreadable):
        return Imposed(fact, relation(context.giving(own) if own else context, fact.body.link))
    return None


def _is_about_symbols(context: Context, fact: Fact[Relation]) -> bool:
    """Whether it has a letter that is neither a size nor stands for other letters."""
    declared = context.work.declared
    defined = {slot.name.base for slot in declared.definitions}
    return fact.about.isdisjoint(defined) and not fact.about <= declared.sizes


def _is_a_bound(fact: Fact[Relation], letters: set[str]) -> bool:
    link = fact.body.link
    is_a_case = {link.left.text, link.right.text} <= conventions.LIKELY_INDICES
    is_assumed = (link.sign in COMPARING or is_a_case) and not fact.rests_on
    return is_assumed and (is_bound(link) or fact.about <= letters)


def _speaks_of(context: Context, fact: Draft, slots: set[Slot]) -> bool:
    sizes = context.work.declared.sizes
    own = {each.slot for each in fact.free if not each.integer and str(each.name) not in sizes}
    own = own or {each.slot for each in fact.free if each.integer}
    return not own or not own.isdisjoint(slots)


def quantified(context: Context, imposed: Imposed, builder: Builder, claim: Term) -> Term | None:
    """A fact about `x_n` holds for every n. `None` if it is about sizes that the claim lacks."""
    try:
        term = builder.term(imposed.draft)
    except Mismatch as mismatch:
        raise Unreadable(f"an assumption does not make sense: {mismatch.reason}") from None
    if not term.free and term.sizes.isdisjoint(claim.sizes):
        return None
    integers = context.work.declared.integers
    indices = sorted(
        each
        for each in imposed.draft.free
        if each.integer and not each.indices and each.slot not in integers
    )
    if any(not symbol.integer or symbol.arity for symbol in term.free):
        for index in indices if not (len(indices) > 1 and term.op == Op.UNEQUAL) else ():
            if ends := _ends(context, index, builder):
                term = make(Op.FORALL, var(builder.symbol(index)), term, *ends)
    return term


def _ends(context: Context, index: Unknown, builder: Builder) -> tuple[Term, Term] | None:
    limits = context.work.summed.get(index.name.base, set())
    from_zero = [each for each in limits if is_zero(each[0]) and len(limits) == 1]
    if stated := context.work.declared.ranges.get(index.name.base) or next(iter(from_zero), None):
        with suppress(Unreadable):
            first, last = builder.terms(
                [constant(0) if is_zero(end) else lookup.index_of(context, end) for end in stated]
            )
            return (first, last) if first.shape.is_scalar and last.shape.is_scalar else None
    return (number(1), size(dim)) if (dim := builder.extent(index)) else None


def range_of(context: Context, index: Unknown, builder: Builder) -> Iterator[Term]:
    """An index whose range nothing tells is at least not negative."""
    if index.slot in context.work.declared.integers or index.indices:
        return
    variable = var(builder.symbol(index))
    if ends := _ends(context, index, builder):
        yield from (make(Op.AT_MOST, ends[0], variable), make(Op.AT_MOST, variable, ends[1]))
        # A range that was stated for another array does not lengthen this one.
        if (length := builder.extent(index)) and length.names.isdisjoint(ends[1].sizes):
            yield make(Op.AT_MOST, variable, size(length))
    else:
        offsets = offsets_of(index.name.base, *context.work.sides)
        yield make(Op.AT_MOST, number(-min([0, *offsets])), variable)


def in_order(claim: Term) -> Iterator[Term]:
    """Nobody who sums from a to b, or to n − m, means the range to run backwards."""
    for term in subterms(claim):
        if term.op in (Op.SUM, Op.PRODUCT):
            first, last = term.args[2:]
            symbols = first.free | last.free
            if symbols <= claim.free and len(symbols) + len(first.sizes | last.sizes) > 1:
                yield make(Op.AT_MOST, first, last)
