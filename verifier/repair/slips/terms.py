"""Slips in signs, terms and limits."""

from __future__ import annotations

from itertools import pairwise

from verifier.reading.formula.reach import core
from verifier.reading.formula.vocabulary import SYMBOLS
from verifier.reading.syntax import Kind
from verifier.repair.changes import Change, Patch
from verifier.repair.draft import INEQUALITIES, PRODUCTS, Draft, Site
from verifier.repair.slips.common import MINUS_ONE, Patches, first_factor, without
from verifier.repair.sorts import is_symbol, may_be_matrix, may_be_size

_FLIPPED = {
    "<": ">",
    "≤": "≥",
    "≺": "≻",
    "⪯": "⪰",
    "\\le": "\\ge",
    "\\lt": "\\gt",
    "\\prec": "\\succ",
}


def _sign_before(draft: Draft, term: Site) -> int | None:
    """Where the `+` or `-` of a term of a sum is."""
    if term.node.kind is Kind.NEGATIVE:
        return term.node.span.start
    if term.parent is None or term.parent_kind is not Kind.SUM or term.index == 0:
        return None
    previous = term.parent.node.args[term.index - 1]
    place = draft.text.rfind("+", previous.span.end, term.node.span.start)
    return place if place >= 0 else None


def _negated(draft: Draft, term: Site) -> Patch:
    place = _sign_before(draft, term)
    if place is None:
        return draft.wrapped(term, "-")
    if term.node.kind is not Kind.NEGATIVE:
        return (Change(place, place + 1, "-"),)
    is_later = term.parent_kind is Kind.SUM and term.index > 0
    is_doubled = term.node.args[0].kind is Kind.NEGATIVE or draft.text[:place].rstrip().endswith(
        "+"
    )
    return (Change(place, place + 1, "+" if is_later and not is_doubled else ""),)


def sign(draft: Draft) -> Patches:
    for site in draft.sites:
        if site.is_label or site.parent_kind is Kind.NEGATIVE or site.node.kind is Kind.SUM:
            continue
        is_argument = (
            site.parent_kind is Kind.GROUP
            and site.parent
            and site.parent.parent_kind is Kind.FUNCTION
        )
        is_term = site.parent_kind in (Kind.EMPTY, Kind.SUM, Kind.ROW) or is_argument
        is_power_of_e = (
            site.parent_kind is Kind.POWER and site.index and site.node.kind is not Kind.NUMBER
        )
        is_inverse = site.is_exponent and site.node == MINUS_ONE
        if (is_term or is_power_of_e or site.node.kind is Kind.NEGATIVE) and not is_inverse:
            yield _negated(draft, site)


def all_signs(draft: Draft) -> Patches:
    for site in draft.of_kind(Kind.SUM):
        terms = site.children()
        # To negate a whole side of an inequality is only another way to turn it round.
        start = int(site.parent is None and draft.link.sign in INEQUALITIES)
        for first in range(start, min(2, len(terms) - 1)):
            yield tuple(change for term in terms[first:] for change in _negated(draft, term))


def stray_term(draft: Draft) -> Patches:
    for site in draft.of_kind(Kind.SUM):
        for term in site.children():
            yield without(term)


def lost_term(draft: Draft) -> Patches:
    """A term of the other side was not carried over."""
    for side, other in zip(draft.sides, reversed(draft.sides), strict=True):
        own = side.node.args if side.node.kind is Kind.SUM else (side.node,)
        for term in other.node.args if other.node.kind is Kind.SUM else ():
            if term not in own:
                plus = "" if term.kind is Kind.NEGATIVE else "+ "
                yield draft.wrapped(side, "", f" {plus}{draft.source(term)}")


def off_by_one(draft: Draft) -> Patches:
    for site in draft.sites:
        is_size = may_be_size(site.node) and site.parent_kind is not Kind.SUBSCRIPT
        is_limit = site.parent_kind is Kind.BIG and site.index == 2
        is_whole = site.parent_kind in (Kind.EMPTY, Kind.GROUP) or (
            site.parent_kind is Kind.POWER and site.index and site.node.kind is Kind.LETTER
        )
        if is_size and (site.parent_kind in PRODUCTS or site.is_base):
            yield from (draft.wrapped(site, "(", f" {sign} 1)") for sign in "-+")
        elif is_size or is_limit or (is_whole and not may_be_matrix(site.node)):
            yield from (draft.wrapped(site, "", f" {sign} 1") for sign in "-+")
        elif site.parent_kind is Kind.RELATION and site.node.text in ("0", "1"):
            yield draft.replaced(site, "1" if site.node.text == "0" else "0")
        if is_limit and site.node.kind is Kind.SUM:
            yield without(site.children()[-1])


def lost_operator(draft: Draft) -> Patches:
    """A lost `+` turns a sum into a product."""
    for product in draft.of_kind(Kind.JUXTAPOSED):
        for site in product.children()[1:]:
            starts_term = site.node.kind in (Kind.FRACTION, Kind.NUMBER, Kind.FUNCTION, Kind.BIG)
            follows_coefficient = site.index == 1 and first_factor(product.node).kind in (
                Kind.NUMBER,
                Kind.FRACTION,
            )
            if not site.is_in_call and (starts_term or not follows_coefficient):
                yield draft.wrapped(site, "+ ")
                if starts_term:
                    yield draft.wrapped(site, "- ")


def lost_sign(draft: Draft) -> Patches:
    """Those of `lost_operator` that leave a product which is seldom meant, as `ln a ln b`."""
    for product in draft.of_kind(Kind.JUXTAPOSED):
        for before, site in pairwise(product.children()):
            if before.node.kind is Kind.FUNCTION and site.node.kind in (
                Kind.FUNCTION,
                Kind.FRACTION,
            ):
                yield from (draft.wrapped(site, sign) for sign in ("+ ", "- "))


def stray_operator(draft: Draft) -> Patches:
    """A `+` between two symbols that should be multiplied."""
    for site in draft.of_kind(Kind.SUM):
        for before, term in pairwise(site.node.args):
            if term.kind is not Kind.NEGATIVE and is_symbol(core(before)) and is_symbol(core(term)):
                yield (Change(before.span.end, term.span.start, " "),)


def reversed_difference(draft: Draft) -> Patches:
    for site in draft.of_kind(Kind.SUM):
        first, second, *rest = site.node.args
        if not rest and first.kind is not Kind.NEGATIVE and second.kind is Kind.NEGATIVE:
            yield draft.swapped(first, second.args[0])


def flipped_inequality(draft: Draft) -> Patches:
    written = draft.text[slice(*draft.link.span)]
    for one, other in _FLIPPED.items() if draft.link.sign in INEQUALITIES else ():
        for old, new in ((one, other), (other, one)):
            if written.startswith(old) and new + written.removeprefix(old) in SYMBOLS:
                yield (Change(*draft.link.span, new + written.removeprefix(old)),)


def swapped_limits(draft: Draft) -> Patches:
    for site in draft.of_kind(Kind.INTEGRAL, Kind.EVALUATED):
        below, above = site.child(1), site.child(2)
        if Kind.EMPTY not in (below.node.kind, above.node.kind):
            patches = (
                draft.replaced(below, draft.source(above.node)),
                draft.replaced(above, draft.source(below.node)),
            )
            yield tuple(sorted(patches[0] + patches[1]))
