"""Slips in functions and brackets."""

from __future__ import annotations

from itertools import pairwise

from verifier.reading.formula.reach import core
from verifier.reading.syntax import Kind
from verifier.repair.changes import Change, Patch
from verifier.repair.draft import PRODUCTS, Draft, Site
from verifier.repair.slips.common import RAISED, Patches, is_numeric
from verifier.repair.sorts import is_symbol, may_be_matrix

_LOOK_ALIKE = {"sin": "cos", "cos": "sin", "sinh": "cosh", "cosh": "sinh", "tr": "det", "det": "tr"}


def lost_logarithm(draft: Draft) -> Patches:
    """Or a lost exponential, in a step that has one elsewhere."""
    used = {site.node.text for site in draft.of_kind(Kind.FUNCTION)}
    last = (site for site in draft.operands if site.neighbours[1] is None)
    for site in dict.fromkeys((*filter(_opens_an_argument, draft.sites), *last)):
        if site.parent_kind is not Kind.FUNCTION and not (site.is_exponent or site.is_label):
            for name in sorted(used & {"ln", "log", "exp"}):
                if name != "exp" or site.node.kind is Kind.GROUP:
                    yield draft.wrapped(site, draft.function(name) + " ")


def _opens_an_argument(site: Site) -> bool:
    """A density, a ratio of letters, or a sum or an integral, each of which a `ln` may precede."""
    node, after = site.node, site.neighbours[1]
    is_called = after is not None and after.kind is Kind.GROUP and core(node).kind is Kind.LETTER
    is_a_ratio = node.kind is Kind.FRACTION and node.args[0].kind is not Kind.NUMBER
    return is_called or is_a_ratio or node.kind in (Kind.BIG, Kind.INTEGRAL)


def lost_trace(draft: Draft) -> Patches:
    for site in draft.terms:
        if may_be_matrix(site.node) and site.parent_kind in (Kind.EMPTY, Kind.SUM, Kind.NEGATIVE):
            yield draft.wrapped(site, draft.function("tr") + "(", ")")


def lost_bars(draft: Draft) -> Patches:
    for site in draft.operands:
        if site.node.kind is Kind.MATRIX:
            yield draft.wrapped(site, "\\det ")
        is_bare = is_symbol(site.node) and site.parent_kind is not Kind.BARS
        is_likely = may_be_matrix(site.node) or site.parent_kind in (Kind.EMPTY, Kind.FRACTION)
        if is_bare and is_likely and not site.is_exponent:
            yield draft.wrapped(site, "|", "|")


def lost_sum(draft: Draft) -> Patches:
    signs = dict.fromkeys(
        draft.text[site.node.span.start : site.node.args[0].span.start]
        for site in draft.of_kind(Kind.BIG)
        if site.node.text in ("sum", "prod")
    )
    for site in draft.terms:
        if site.is_outermost and site.node.kind is not Kind.BIG:
            has_coefficient = site.node.kind is Kind.JUXTAPOSED and is_numeric(site.node.args[0])
            summand = site.child(1) if has_coefficient else site
            yield from (draft.wrapped(summand, sign) for sign in signs)


def wrong_function(draft: Draft) -> Patches:
    for site in draft.of_kind(Kind.FUNCTION):
        name, argument = site.node.text, site.node.args[0]
        yield draft.unwrapped(site.node, argument)
        place = draft.text.find(name, site.node.span.start, argument.span.start)
        if name in _LOOK_ALIKE and place >= 0 and name not in ("tr", "det"):
            yield (Change(place, place + len(name), _LOOK_ALIKE[name]),)
        elif name in ("tr", "det"):
            yield (
                Change(
                    site.node.span.start, argument.span.start, draft.function(_LOOK_ALIKE[name])
                ),
            )
    for site in draft.of_kind(Kind.BARS):
        yield draft.unwrapped(site.node, site.node.args[0])
    for site in draft.of_kind(Kind.BIG):
        start, names = site.node.span.start, {"\\sum": "\\prod", "\\prod": "\\sum"}
        for old, new in names.items():
            if draft.text.startswith(old, start):
                yield (Change(start, start + len(old), new),)


def misplaced_bracket(draft: Draft) -> Patches:
    for site in draft.of_kind(Kind.GROUP):
        body, found = site.node.args[-1], draft.brackets(site.node)
        if found is None or site.is_base:
            continue
        opening, closing = found
        ends = [term.span.end for term in body.args[:-1]] if body.kind is Kind.SUM else []
        term: Site | None = site
        while term and term.parent_kind in (*PRODUCTS, Kind.FUNCTION, Kind.NEGATIVE):
            term = term.parent
        if term and term.parent and term.parent_kind is Kind.SUM:
            ends += [later.span.end for later in term.parent.node.args[term.index + 1 :]]
        for end in ends:
            yield tuple(
                sorted((Change(*closing, ""), Change(end, end, draft.text[slice(*closing)])))
            )
        if (
            body.kind is Kind.SUM
            and len(site.node.args) == 1
            and site.parent_kind is not Kind.FUNCTION
        ):
            yield Change(*opening, ""), Change(*closing, "")


def lost_brackets(draft: Draft) -> Patches:
    """`a b + c` for `a (b + c)`, `-a + b` for `-(a + b)`, and `a b^2` for `(a b)^2`."""

    def bracketed(start: int, end: int) -> Patch:
        return Change(start, start, "("), Change(end, end, ")")

    for site in draft.of_kind(Kind.SUM):
        terms = site.node.args
        for index, term in enumerate(terms):
            body = term.args[0] if term.kind is Kind.NEGATIVE else term
            starts = [body] if body is not term else []
            starts += body.args[1:2] if body.kind in PRODUCTS else ()
            starts += (
                body.args[:1] if body.kind in (Kind.BIG, Kind.FUNCTION, Kind.DERIVATIVE) else ()
            )
            for last in dict.fromkeys([*terms[index + 1 : index + 2], *terms[index + 1 :][-1:]]):
                yield from (bracketed(start.span.start, last.span.end) for start in starts)
            if index and body.kind in PRODUCTS:
                yield bracketed(terms[0].span.start, body.args[-2].span.end)
    for site in draft.of_kind(Kind.JUXTAPOSED):
        for before, factor in pairwise(site.node.args):
            if factor.kind in RAISED:
                yield bracketed(before.span.start, factor.args[0].span.end)
