"""Putting one piece of notation in the place of another, throughout a document."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple
from unicodedata import normalize

from verifier.document import conventions
from verifier.document.notation.names import (
    call_of,
    is_ellipsis,
    light,
    replaced,
    unscripted,
    use_of,
    with_offset,
)
from verifier.reading.document import Document, Formula
from verifier.reading.source import Span
from verifier.reading.syntax import Chain, Kind, Link, Node

_SCRIPTS = (Kind.POWER, Kind.TRANSPOSE)
_Bindings = dict[Node, Node]


class Rule(NamedTuple):
    """Type faces and kinds of bracket do not matter. A last argument `…` stands for any others."""

    pattern: Node
    value: Node
    indices: frozenset[str] = frozenset()
    """The letters of the pattern that stand for any index."""
    barred: frozenset[tuple[str, str]] = frozenset()
    """Each of those with a letter for which it does not stand."""

    def applied(self, factors: Sequence[Node]) -> Node | None:
        """The value, if these factors are the pattern's."""
        found: _Bindings = {}
        ours = _factors(self.pattern)
        if len(ours) != len(factors):
            return None
        if len(ours) == 2 and ours[0].text in conventions.MEANS:
            factors = (unscripted(factors[0]), factors[1])
        if not all(self._fits(a, b, found) for a, b in zip(ours, factors, strict=True)):
            return None
        value = replaced(self.value, found)
        is_loose = value.kind in (Kind.SUM, Kind.NEGATIVE, Kind.BIG, Kind.INTEGRAL, Kind.JUXTAPOSED)
        value = Node(Kind.GROUP, "()", (value,)) if is_loose and not call_of(value) else value
        return placed(value, Span(factors[0].span.start, factors[-1].span.end))

    def _fits(self, ours: Node, theirs: Node, found: _Bindings) -> bool:
        if ours.kind is Kind.LETTER and ours.text in self.indices and not ours.font:
            start = with_offset(theirs)[0]
            is_index = start is None or (start.kind is Kind.LETTER and start.text[0].isascii())
            is_index &= start is None or (ours.text, start.text[0]) not in self.barred
            return is_index and found.setdefault(ours, theirs) == theirs
        mine, yours = ours.args, theirs.args
        if (a := use_of(ours)) and (b := use_of(theirs)):
            mine, yours = a.subscripts, b.subscripts
            is_alike = normalize("NFKC", a.name.base) == normalize("NFKC", b.name.base)
            # A label is the same in roman type, as a word, and in italics, as a run of letters.
            if len(mine) != len(yours) and a.labelled().name.label == b.labelled().name.label:
                return is_alike
        elif ours.kind is theirs.kind is Kind.GROUP:
            marks = [each.text[1:-1].replace(";", "|") for each in (ours, theirs)]
            if is_ellipsis(mine[-1]):
                if not (mine[1:] or _is_a_list(theirs)):
                    return False
                mine, yours = mine[:-1], yours[: len(mine) - 1]
                marks = [each[: max(0, len(mine) - 1)] for each in marks]
            is_alike = marks[0] == marks[1]
        else:
            is_alike = (ours.kind, ours.text) == (theirs.kind, theirs.text)
        pairs = zip(mine, yours, strict=False)
        return is_alike and len(mine) == len(yours) and all(self._fits(*x, found) for x in pairs)


def put_in(node: Node, rules: Sequence[Rule], inside: Callable[[Node], Node]) -> Node:
    """Apply the first rule that fits a node, or a run of its factors. `inside` treats the rest."""
    factors = [*_factors(node)]
    done: list[Node] = []
    while factors:
        for rule in rules:
            if found := _at_the_start(factors, rule):
                done += _factors(found)
                del factors[: len(_factors(rule.pattern))]
                break
        else:
            factor = factors.pop(0)
            args = factor.args if use_of(factor) else tuple(map(inside, factor.args))
            done.append(replace(factor, args=args))
    return Node(Kind.JUXTAPOSED, args=tuple(done), span=node.span) if done[1:] else done[0]


def _at_the_start(factors: Sequence[Node], rule: Rule) -> Node | None:
    """`E[x]²` is the square of all of `E[x]`."""
    *first, last = factors[: len(_factors(rule.pattern))]
    found = rule.applied([*first, last])
    if found is None and first and last.kind in _SCRIPTS:
        if base := rule.applied([*first, last.args[0]]):
            base = base if use_of(base) else Node(Kind.GROUP, "()", (base,), span=base.span)
            return replace(last, args=(base, *last.args[1:]))
    return found


def _is_a_list(group: Node) -> bool:
    """`E(w, b)` lists variables. `E(ŵ)` is a value, `E(a − b)` a product and `E[x]` an average."""
    is_general = group.args[0].kind is Kind.LETTER or any(map(is_ellipsis, group.args))
    is_named = all(use_of(each) or is_ellipsis(each) for each in group.args)
    return group.text[0] == "(" and is_general and is_named


def _factors(node: Node) -> tuple[Node, ...]:
    return node.args if node.kind is Kind.JUXTAPOSED else (node,)


def placed(node: Node, span: Span) -> Node:
    return replace(node, args=tuple(placed(each, span) for each in node.args), span=span)


def _says_nothing(chain: Chain) -> bool:
    """As `c = c`, of a line that only gave the old notation its new name."""
    first, *others = chain.links
    return not others and bool(use_of(first.left)) and light(first.left) == light(first.right)


def rewritten(document: Document, change: Callable[[Node], Node]) -> Document:
    """With each side of each link changed. Links keep their places, and share their sides."""
    sides: dict[int, Node] = {}

    def side(old: Node) -> Node:
        if id(old) not in sides:
            sides[id(old)] = change(old)
        return sides[id(old)]

    def link(old: Link) -> Link:
        return replace(old, left=side(old.left), right=side(old.right))

    def chain(old: Chain) -> Chain:
        return replace(old, links=tuple(map(link, old.links)))

    def formula(old: Formula) -> Formula:
        pairs = ((each, chain(each)) for each in old.chains)
        chains = tuple(new for was, new in pairs if new == was or not _says_nothing(new))
        expressions = tuple(map(side, old.expressions))
        return replace(old, chains=chains, expressions=expressions, respell=old.respell or change)

    new = {id(each): formula(each) for each in document.formulas}
    paragraphs = (
        replace(each, parts=tuple(new[id(x)] if isinstance(x, Formula) else x for x in each.parts))
        for each in document.paragraphs
    )
    return replace(document, formulas=tuple(new.values()), paragraphs=tuple(paragraphs))
