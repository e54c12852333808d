"""A link as something to edit: its places, its symbols, and how its author spells things."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from verifier.reading.document import Formula
from verifier.reading.formula.reach import core
from verifier.reading.source import Span
from verifier.reading.syntax import Kind, Link, Node
from verifier.repair.changes import Change, Patch
from verifier.repair.sorts import SCRIPTED, Sorts, is_symbol, may_be_matrix

_MOST_SITES = 400
_MOST_SYMBOLS = 12
INEQUALITIES = "<>≤≥≺≻⪯⪰"
PRODUCTS = (Kind.JUXTAPOSED, Kind.TIMES)
_OPERANDS = (*SCRIPTED, Kind.LETTER, Kind.GROUP, Kind.BARS, Kind.NORM, Kind.MATRIX)
_HAS_LIMITS = (Kind.BIG, Kind.INTEGRAL, Kind.EVALUATED)
_HAS_LABELS = (Kind.SUBSCRIPT, Kind.NORM, Kind.FUNCTION, Kind.DERIVATIVE, *_HAS_LIMITS)
_SUPERSCRIPT = re.compile(
    r"\^\s*(?:\\(?:math|text)[a-z]+\s*|\\bm\s*)?(?:\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}|\\[a-zA-Z]+|.)"
)
_OPENING = re.compile(r"(?:\\(?:left|[bB]igg?l?)\s*)?(?:[(\[]|\\\{|\\lbrace)")
_CLOSING = re.compile(r"(?:\\(?:right|[bB]igg?r?)\s*)?(?:[)\]]|\\\}|\\rbrace)$")


@dataclass(frozen=True, slots=True)
class Site:
    """A node in its place."""

    node: Node
    parent: Site | None = None
    index: int = 0
    is_label: bool = False
    """Whether it is in a subscript, a limit or a differential, where algebra does not apply."""
    is_exponent: bool = False

    @property
    def parent_kind(self) -> Kind:
        return self.parent.node.kind if self.parent else Kind.EMPTY

    @property
    def is_base(self) -> bool:
        return self.parent_kind in SCRIPTED and self.index == 0

    @property
    def is_outermost(self) -> bool:
        """Whether it is a whole side, or a term of one."""
        is_term = self.parent_kind in (Kind.SUM, Kind.NEGATIVE)
        return self.parent is None or (is_term and self.parent.is_outermost)

    @property
    def neighbours(self) -> tuple[Node | None, Node | None]:
        """The factors written just before and after it."""
        if self.parent is None or self.parent_kind is not Kind.JUXTAPOSED:
            return None, None
        padded = (None, *self.parent.node.args, None)
        return padded[self.index], padded[self.index + 2]

    @property
    def is_in_call(self) -> bool:
        """Whether it is the name or the brackets of something like `p(x | y)`."""
        before, after = self.neighbours
        return _is_call(before, self.node) or _is_call(self.node, after)

    def child(self, index: int) -> Site:
        kind = self.node.kind
        is_label = self.is_label or (index > 0 and kind in _HAS_LABELS)
        is_exponent = self.is_exponent or (index > 0 and kind is Kind.POWER)
        return Site(self.node.args[index], self, index, is_label, is_exponent)

    def children(self) -> list[Site]:
        return [self.child(index) for index in range(len(self.node.args))]

    def walk(self) -> Iterator[Site]:
        yield self
        for child in self.children():
            if child.node.kind is not Kind.EMPTY:
                yield from child.walk()


def _is_call(name: Node | None, brackets: Node | None) -> bool:
    if name is None or brackets is None or brackets.kind is not Kind.GROUP:
        return False
    return (
        len(brackets.args) > 1 or core(name).kind is Kind.WORD or core(name).font in ("cal", "bb")
    )


class Draft:
    def __init__(
        self,
        formula: Formula,
        link: Link,
        nearby: Sequence[Formula],
        is_array: Callable[[Node], bool],
    ) -> None:
        self.text = formula.source.text
        self.link = link
        self.formulas = (formula, *nearby)
        self.sorts = Sorts(self.formulas, is_array)
        self.sides = [Site(side) for side in (link.right, link.left) if side.kind is not Kind.EMPTY]
        """The right side comes first: it is the newer work, and so more often at fault."""
        self.sites = [site for side in self.sides for site in islice(side.walk(), _MOST_SITES)]

    def of_kind(self, *kinds: Kind) -> list[Site]:
        return [site for site in self.sites if site.node.kind in kinds and not site.is_label]

    @cached_property
    def operands(self) -> list[Site]:
        """What a power could be put on, or taken from."""
        return [site for site in self.of_kind(*_OPERANDS) if not (site.is_base or site.is_in_call)]

    @cached_property
    def terms(self) -> list[Site]:
        """The whole products, each without its sign."""
        return [
            site
            for site in self.sites
            if site.node.kind not in (Kind.SUM, Kind.NEGATIVE, Kind.ROW, Kind.RELATION, Kind.MARK)
            and site.parent_kind not in (*PRODUCTS, Kind.FUNCTION)
            and not (site.is_label or site.is_base)
        ]

    @cached_property
    def has_matrices(self) -> bool:
        return any(may_be_matrix(site.node) for site in self.operands) or any(
            site.node.kind is Kind.TRANSPOSE for site in self.sites
        )

    def written(self) -> Iterator[tuple[Site, str]]:
        """Each place in the link, and then in the formulas near it, with the text that it is in."""
        yield from ((site, self.text) for site in self.sites)
        for formula in self.formulas:
            sides = (
                side
                for chain in formula.chains
                for link in chain.links
                for side in (link.left, link.right)
            )
            sites = (site for side in sides for site in Site(side).walk())
            yield from ((site, formula.source.text) for site in islice(sites, _MOST_SITES))

    @cached_property
    def symbols(self) -> dict[Node, str]:
        """The symbols that a slip may have lost or mistaken, with their spellings."""
        found: dict[Node, str] = {}
        for site, text in self.written():
            node = site.node
            is_whole = is_symbol(node) and not (
                site.is_base and site.parent_kind in (Kind.SUBSCRIPT, Kind.ACCENT)
            )
            is_index = site.is_label and (node.text.islower() or node.kind is not Kind.LETTER)
            is_index &= not (site.parent_kind is Kind.INTEGRAL and site.index in (1, 2))
            is_name = site.is_in_call or core(node).font == "bb"
            if is_whole and not is_index and not is_name and (spelling := _whole(text, node)):
                found.setdefault(node, spelling)
            if len(found) == _MOST_SYMBOLS:
                break
        return found

    @property
    def scalars(self) -> list[str]:
        return [text for symbol, text in self.symbols.items() if core(symbol).font != "bold"]

    def source(self, node: Node) -> str:
        return self.text[slice(*self.own_span(node))]

    def own_span(self, node: Node) -> Span:
        """A node's span, without a brace that it shares, as the A of `\\mathbf{AB}` does."""
        start, end = node.span
        text = self.text[start:end]
        excess = text.count("{") - text.count("}")
        if excess == 1:
            return Span(start + text.index("{") + 1, end)
        return Span(start, end - 1) if excess == -1 and text.endswith("}") else node.span

    def _lacks_braces(self, site: Site) -> bool:
        """Whether it is an argument without braces, like the 1 of `\\frac12`."""
        parent = site.parent.node if site.parent else site.node
        is_argument = (parent.kind in (Kind.FRACTION, Kind.ROOT) and parent.text != "/") or (
            site.index > 0 and parent.kind in (Kind.POWER, Kind.SUBSCRIPT, *_HAS_LIMITS)
        )
        before = self.text[max(0, site.node.span.start - 20) : site.node.span.start].rstrip()
        return bool(site.parent) and is_argument and not before.endswith(("{", ",", "&"))

    def replaced(self, site: Site, text: str) -> Patch:
        if len(text) > 1 and self._lacks_braces(site):
            text = "{" + text + "}"
        return (Change(*self.own_span(site.node), text),)

    def wrapped(self, site: Site, before: str, after: str = "") -> Patch:
        if self._lacks_braces(site):
            before, after = "{" + before, after + "}"
        start, end = site.node.span
        changes = Change(start, start, before), Change(end, end, after)
        return tuple(change for change in changes if change.text)

    def unwrapped(self, outer: Node, inner: Node) -> Patch:
        changes = (
            Change(outer.span.start, inner.span.start, ""),
            Change(inner.span.end, outer.span.end, ""),
        )
        return tuple(change for change in changes if change.start < change.end)

    def swapped(self, one: Node, other: Node) -> Patch:
        return (
            Change(*self.own_span(one), self.source(other)),
            Change(*self.own_span(other), self.source(one)),
        )

    def superscript(self, node: Node) -> Span | None:
        """Where the `^...` of a power or transpose is written, unless a macro wrote it."""
        found = list(_SUPERSCRIPT.finditer(self.text, core(node).span.end, node.span.end))
        return Span(*found[-1].span()) if found else None

    def with_superscript(self, site: Site, script: str) -> Patch:
        """Put on, change or (if the script is empty) take off a superscript."""
        node = site.node
        if node.kind not in (Kind.POWER, Kind.TRANSPOSE):
            return self.wrapped(site, "", script)
        if span := self.superscript(node):
            return (Change(*span, script),)
        return self.replaced(site, self.source(node.args[0]) + script)

    def brackets(self, group: Node) -> tuple[Span, Span] | None:
        opening = _OPENING.match(self.text, *group.span)
        closing = _CLOSING.search(self.text, group.args[-1].span.end, group.span.end)
        return (Span(*opening.span()), Span(*closing.span())) if opening and closing else None

    def spelling(self, kind: Kind, name: str, usual: tuple[str, str]) -> tuple[str, str]:
        """What the author writes before and after a matrix to transpose it, or take its trace."""
        for site, text in self.written():
            node = site.node
            if node.kind is kind and node.text == name:
                inner = node.args[0]
                before = text[node.span.start : inner.span.start]
                after = text[inner.span.end : node.span.end]
                around = before + after
                if around and _is_balanced(around) and not re.search("[-*_]", around):
                    return before, after
        return usual

    def function(self, name: str) -> str:
        usual = "\\operatorname{Tr}" if name == "tr" else "\\" + name
        return self.spelling(Kind.FUNCTION, name, (usual, ""))[0].strip()


def _is_balanced(text: str) -> bool:
    return text.count("{") == text.count("}")


def _whole(text: str, node: Node) -> str:
    """A symbol's spelling, if it can be copied elsewhere."""
    spelling = text[node.span.start : node.span.end]
    lacks_font = core(node).font and spelling.isalpha() and spelling.isascii()
    return spelling if _is_balanced(spelling) and not lacks_font and "^" not in spelling else ""
