"""The source of one formula to its chains of links."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from verifier.reading import limits
from verifier.reading.document import Formula
from verifier.reading.formula.brackets import structure
from verifier.reading.formula.commands import WHOLE_FORMULA, ItemReader
from verifier.reading.formula.constraints import with_constraints
from verifier.reading.formula.item import Item
from verifier.reading.formula.iterates import with_raised_indices
from verifier.reading.formula.numerals import refuse_unclear_per_cents, without_commas
from verifier.reading.formula.operands import read_side
from verifier.reading.formula.primes import with_primed_indices
from verifier.reading.formula.statements import Layout
from verifier.reading.formula.transposes import with_transposes
from verifier.reading.formula.vocabulary import SYMBOLS, Role
from verifier.reading.source import Source, Span
from verifier.reading.syntax import Chain, Kind, Link, Node
from verifier.reading.tex.expansion import MacroError, expand
from verifier.reading.tex.macros import Macros
from verifier.reading.tex.modes import only_mathematics, opening_in
from verifier.reading.tex.tokens import Token, in_plain_tex, tokenize

_CALL = re.compile(r"\\begin\{[^{}]*\}|\\[a-zA-Z@]+")
_ENCLOSURES = (Role.BAD, Role.FRACTION, Role.ROOT, Role.ACCENT, Role.MATRIX)
_NUMBER = r"(?:[A-Z] ?\. ?)?\d+(?:\.\d+)*[a-z]?"
_CITATION = re.compile(
    r"(?i:\b(?:exercise|ex)\.? ?|演習(?:問題)? ?)\(?(?P<exercise>\d+\.\d+)"
    r"|\\eqref\{(?P<label>[^{}]+)\}"
    rf"|(?<![a-zA-Z]\()(?<=[(（]) ?(?P<bracketed>{_NUMBER})(?= ?[),;）])"
    rf"|(?:(?i:\b(?:by|from|using|and|eqs?\.?|equation)) |[\d)], )(?P<bare>(?:[A-Z]|\d+)\.\d+)"
)


def citations_in(words: str) -> tuple[str, ...]:
    found: list[str] = []
    for match in _CITATION.finditer(words):
        name = match[match.lastgroup or 0]
        if match.lastgroup == "label":
            found += (label.strip() for label in name.split(","))
        else:
            found.append("ex" * (match.lastgroup == "exercise") + name.replace(" ", ""))
    return tuple(dict.fromkeys(found))


def read_formula(
    source: Source,
    span: Span,
    macros: Macros,
    *,
    display: bool,
    markdown: bool,
    transpose_marks: str = "",
    raised_indices: frozenset[str] = frozenset(),
    decimal_comma: bool = False,
    label: str | None = None,
) -> Formula:
    """Never fails: what cannot be read is UNREADABLE. `label` is one that stands outside it."""

    def read(items: Sequence[Item]) -> Node:
        side = with_raised_indices(with_primed_indices(read_side(items)), raised_indices)
        return with_transposes(side, transpose_marks)

    defined = macros.defined
    macros.steps_left = max(macros.steps_left, 0)
    macros.steps_left += limits.EXPANSION_STEPS_PER_CHARACTER * (span.end - span.start)
    chains: list[Chain] = []
    expressions: list[Node] = []
    tag, trail = None, ""
    try:
        tokens = expand(tokenize(source.text, span, markdown=markdown), macros)
        call = _CALL.match(source.text, *span)
        if call and call.group() in defined and opening_in(defined[call.group()], defined):
            tokens = only_mathematics(tokens)
        reader = ItemReader(without_commas(in_plain_tex(tokens), decimal_comma=decimal_comma))
        layout = Layout(structure(reader.read()))
    except (limits.LimitError, MacroError) as error:
        chains.append(Chain((_refusal(source, span, str(error)),)))
    else:
        labels = reader.labels or ({WHOLE_FORMULA: label} if label else {})
        tags = {**layout.numbers, **reader.tags}
        label, trail = next(iter(labels.values()), None), layout.trail
        tag = tags[min(tags)] if tags else None
        rows = _Rows(layout, tags, labels)
        for statement in layout.statements:
            refuse_unclear_per_cents(statement.items)
            runs, signs = statement.sides()
            if signs:
                links = rows.links(runs, signs, read)
                if not statement.in_remark or all(map(_is_whole, links)):
                    chains.append(Chain(links, statement.arrow, statement.lead, statement.aside))
            elif (node := read(runs[0])).kind is not Kind.UNREADABLE:
                expressions.append(node)
            elif display and not statement.in_remark and _may_hide_a_claim(statement.items):
                chains.append(Chain((_refusal(source, node.span, node.text),)))
    chains, expressions = with_constraints(chains, expressions)
    return Formula(
        source,
        span,
        display,
        tuple(chains),
        tuple(expressions),
        label=label or None,
        tag=tag,
        trail=trail,
        macros=defined,
        markdown=markdown,
        transpose_marks=transpose_marks,
        raised_indices=raised_indices,
        decimal_comma=decimal_comma,
    )


def _may_hide_a_claim(items: Sequence[Item]) -> bool:
    """Whether what has no relation sign in sight has an unknown command, or a sign out of place."""
    return any(
        item.role is Role.RELATION
        or (item.role is Role.BAD and item.text.startswith("unknown command"))
        or (item.role in _ENCLOSURES and any(map(_may_hide_a_claim, item.parts)))
        for item in items
    )


def unread_formula(source: Source, span: Span, reason: str) -> Formula:
    """A display that stands for mathematics which could not be reached."""
    return Formula(source, span, True, (Chain((_refusal(source, span, reason),)),), unread=reason)


def _is_whole(link: Link) -> bool:
    return {link.left.kind, link.right.kind}.isdisjoint((Kind.EMPTY, Kind.UNREADABLE))


def read_again(formula: Formula, source: Source, span: Span) -> Formula:
    """What a text gives in the place of a formula, with that one's macros and habits."""
    if formula.unread:
        return formula
    again = read_formula(
        source,
        span,
        Macros(formula.macros),
        display=formula.display,
        markdown=formula.markdown,
        transpose_marks=formula.transpose_marks,
        raised_indices=formula.raised_indices,
        decimal_comma=formula.decimal_comma,
        label=formula.label,
    )
    return replace(
        formula, source=source, span=span, chains=again.chains, expressions=again.expressions
    )


def _refusal(source: Source, span: Span, reason: str) -> Link:
    """One link for a formula that cannot be cut into sides, so that it is still reported."""
    tokens = islice(tokenize(source.text, span), 10 * limits.FORMULA_TOKENS)
    signs = (token for token in tokens if Role.RELATION in SYMBOLS.get(token.text, ()))
    sign = next(signs, None)
    place = Span(sign.start, sign.end) if sign else Span(span.start, span.start)
    left = Node(Kind.UNREADABLE, reason, span=Span(span.start, place.start))
    right = Node(Kind.UNREADABLE, reason, span=Span(place.end, span.end))
    return Link(left, SYMBOLS[sign.text][1] if sign else "=", right, place)


class _Rows:
    """What each row says about the links whose signs stand on it."""

    def __init__(self, layout: Layout, tags: Mapping[int, str], labels: Mapping[int, str]) -> None:
        signed = {
            item.row
            for statement in layout.statements
            for item in statement.items
            if item.role is Role.RELATION
        }
        last = max([*signed, *tags, *labels, *layout.remarks], default=0)
        self.tags: dict[int, str | None] = {}
        self.labels: dict[int, str | None] = {}
        self.remarks: dict[int, str] = {}
        tag, label, words = tags.get(WHOLE_FORMULA), labels.get(WHOLE_FORMULA), list[str]()
        for row in range(last, -1, -1):
            self.tags[row] = tag = tags.get(row, tag)
            self.labels[row] = label = labels.get(row, label)
            # The words on a row that only continues a side belong to the sign above.
            words = layout.remarks.get(row, []) + words
            words += re.findall(r"\\eqref\{[^{}]*\}", tags.get(row, ""))
            if row in signed:
                self.remarks[row], words = " ".join(words), []

    def links(
        self,
        runs: Sequence[list[Item]],
        signs: Sequence[Item],
        read: Callable[[Sequence[Item]], Node],
    ) -> tuple[Link, ...]:
        sides = [read(runs[0]) if runs[0] else _missing(Kind.EMPTY, "", signs[0].start)]
        for sign, run in zip(signs, runs[1:], strict=True):
            reason = "" if run else f"nothing follows `{sign.spelling}`"
            sides.append(read(run) if run else _missing(Kind.UNREADABLE, reason, sign.end))
        links = []
        for left, sign, right in zip(sides, signs, sides[1:], strict=False):
            remark = f"{sign.note} {self.remarks[sign.row]}".strip()
            note = f"({sign.note})" if re.fullmatch(_NUMBER, sign.note) else ""
            cited = citations_in(note + remark)
            tag, label = self.tags[sign.row], self.labels[sign.row]
            end = _as_a_law(right) if sign.text == "∼" else right
            links.append(Link(left, sign.text, end, sign.span, tag, cited, remark, label))
        return tuple(links)


def _as_a_law(side: Node) -> Node:
    """After `∼`, `ln 𝒩(μ, σ²)` is the name of a law, and no logarithm."""
    match side:
        case Node(Kind.FUNCTION, "ln" | "log", (Node(Kind.JUXTAPOSED, _, (head, group)), _)):
            if head.text == "N" and group.text == "(,)":
                name = Node(Kind.WORD, "LogNormal", span=side.span._replace(end=head.span.end))
                return Node(Kind.JUXTAPOSED, args=(name, group), span=side.span)
    return side


def _missing(kind: Kind, reason: str, offset: int) -> Node:
    return Node(kind, reason, span=Span(offset, offset))


def parse_formula(latex: str) -> Formula:
    """Read mathematics that stands in no document, as a display."""
    span = Span(0, len(latex))
    return read_formula(Source("<formula>", latex), span, Macros(), display=True, markdown=False)


def parse_expression(latex: str) -> Node:
    """Read one expression; a relation gives a RELATION node."""
    return read_tokens(tokenize(latex, Span(0, len(latex))), Macros())


def read_tokens(tokens: Iterable[Token], macros: Macros) -> Node:
    """Read the tokens of one side."""
    try:
        plain = without_commas(in_plain_tex(expand(tokens, macros)))
        return read_side(structure(ItemReader(plain).read()))
    except (limits.LimitError, MacroError) as error:
        return Node(Kind.UNREADABLE, str(error))
