"""Slips in powers, roots, inverses and transposes."""

from __future__ import annotations

from verifier.reading.formula.reach import core
from verifier.reading.formula.vocabulary import TRIGONOMETRIC
from verifier.reading.syntax import Kind, Node
from verifier.repair.changes import Change
from verifier.repair.draft import Draft
from verifier.repair.slips.common import MINUS_ONE, RAISED, Patches
from verifier.repair.sorts import may_be_matrix, may_be_size


def square(draft: Draft) -> Patches:
    for site in draft.operands:
        if site.node.kind is Kind.POWER:
            if site.node.args[1] != MINUS_ONE and core(site.node).text != "e":
                yield draft.with_superscript(site, "")
        elif site.node.kind is not Kind.TRANSPOSE and core(site.node).font != "bold":
            yield draft.with_superscript(site, "^2")


def evident_square(draft: Draft) -> Patches:
    """Those of `square` that a symbol which is 0 or 1, or a projection, could not explain."""
    for site in draft.operands:
        is_a_sum = site.node.kind is Kind.GROUP and site.node.args[0].kind is not Kind.LETTER
        is_a_parameter = site.node.kind is Kind.LETTER and site.node.text.islower()
        if is_a_sum or (is_a_parameter and not site.node.text.isascii()):
            yield draft.with_superscript(site, "^2")


def squared_function(draft: Draft) -> Patches:
    for site in draft.of_kind(Kind.FUNCTION):
        argument = site.node.args[0]
        name = draft.text[site.node.span.start : argument.span.start].rstrip()
        end = site.node.span.start + len(name)
        if site.node.text in TRIGONOMETRIC and name.endswith(site.node.text):
            yield (Change(end, end, "^2"),)
        elif name.endswith("^2"):
            yield (Change(end - 2, end, ""),)
        elif argument.kind is Kind.GROUP and not site.is_base and site.node.text != "exp":
            yield draft.wrapped(site, "", "^2")


def exponent(draft: Draft) -> Patches:
    sizes = [text for symbol, text in draft.symbols.items() if may_be_size(symbol)]
    for site in draft.operands:
        node = site.node
        if node.kind is Kind.POWER:
            scripts = _other_exponents(draft, node)
        elif node.kind is Kind.TRANSPOSE or site.is_exponent:
            scripts = []
        elif core(node).font == "bold":
            scripts = ["2"]
        else:
            scripts = ["1/2"] * (node.kind in (Kind.BARS, Kind.GROUP)) + sizes[:2]
        yield from (draft.with_superscript(site, f"^{{{script}}}") for script in scripts)


def _other_exponents(draft: Draft, power: Node) -> list[str]:
    base, written = power.args
    if written == MINUS_ONE:
        before, after = draft.spelling(Kind.TRANSPOSE, "", ("", "^T"))
        transposed = [f"-{after.strip().lstrip('^')}"] * (not before and may_be_matrix(base))
        return ["-1/2", "-2", *transposed]
    if written.kind is Kind.NUMBER:
        return [f"-{written.text}", f"1/{written.text}"]
    is_size = may_be_size(written.args[0] if written.kind is Kind.NEGATIVE else written)
    return [f"{draft.source(written)}/2"] * is_size


def root(draft: Draft) -> Patches:
    for site in draft.of_kind(Kind.ROOT):
        body = site.node.args[0]
        needs_brackets = (
            body.kind is Kind.SUM and site.parent_kind is not Kind.FRACTION and site.parent
        )
        yield (
            draft.replaced(site, f"({draft.source(body)})")
            if needs_brackets
            else draft.unwrapped(site.node, body)
        )
    sites = [site for site in draft.sites if site.parent_kind in (Kind.EMPTY, Kind.FRACTION)]
    for site in [*sites, *draft.operands]:
        is_scalar = core(site.node).font != "bold" and site.node.kind is not Kind.TRANSPOSE
        if is_scalar and not (site.is_label or site.is_exponent or site.node.text == "1"):
            yield draft.wrapped(site, "\\sqrt{", "}")


def inverse(draft: Draft) -> Patches:
    for site in draft.operands:
        node = site.node
        if node.kind is Kind.POWER and node.args[1] == MINUS_ONE:
            is_also_transposed = (
                node.args[0].kind is Kind.TRANSPOSE and node.args[0].span == node.span
            )
            script = draft.spelling(Kind.TRANSPOSE, "", ("", "^T"))[1] if is_also_transposed else ""
            yield draft.with_superscript(site, script)
        elif node.kind not in RAISED and not site.is_exponent:
            yield draft.with_superscript(site, "^{-1}")


def transpose(draft: Draft) -> Patches:
    before, after = draft.spelling(Kind.TRANSPOSE, "", ("", "^T"))
    for site in draft.operands if draft.has_matrices else ():
        node = site.node
        if node.kind is Kind.TRANSPOSE:
            yield draft.with_superscript(site, "")
        elif node.kind not in (Kind.POWER, Kind.BARS, Kind.NORM) and not site.is_exponent:
            yield draft.wrapped(site, before, after)


def misplaced_power(draft: Draft) -> Patches:
    """A power stands inside brackets and belongs outside, or the other way round."""
    for site in draft.of_kind(Kind.GROUP, Kind.BARS):
        inside = [inner for inner in site.walk() if inner in draft.operands and inner is not site]
        outer = site.parent if site.is_base else None
        if outer and outer.node.kind in RAISED and (span := draft.superscript(outer.node)):
            script = draft.text[span.start : span.end]
            for inner in inside:
                if inner.node.kind not in RAISED:
                    yield (*draft.with_superscript(inner, script), Change(*span, ""))
        for inner in () if outer else inside:
            if inner.node.kind in RAISED and (span := draft.superscript(inner.node)):
                script = draft.text[span.start : span.end]
                yield (Change(*span, ""), *draft.with_superscript(site, script))
