"""A link with a patch made to it, without reading its whole formula again."""

from __future__ import annotations

from bisect import bisect_left
from dataclasses import replace
from functools import lru_cache

from verifier.reading.document import Formula
from verifier.reading.formula.iterates import with_raised_indices
from verifier.reading.formula.parsing import read_tokens
from verifier.reading.formula.transposes import with_transposes
from verifier.reading.formula.vocabulary import SYMBOLS
from verifier.reading.source import Span
from verifier.reading.syntax import Kind, Link, Node
from verifier.reading.tex.macros import Macros, tex
from verifier.reading.tex.tokens import Token, tokenize
from verifier.repair.changes import Patch

_SELF_CONTAINED = (Kind.SUM, Kind.GROUP, Kind.FRACTION, Kind.BARS, Kind.NORM, Kind.ROOT)
"""The nodes whose operands mean the same when they are read alone."""


@lru_cache(maxsize=4096)
def _is_unreadable(node: Node) -> bool:
    return node.kind is Kind.UNREADABLE or any(map(_is_unreadable, node.args))


class Rereader:
    """Reads only the smallest part that a patch touches, and shares all the others."""

    def __init__(self, formula: Formula, link: Link) -> None:
        self._formula, self._link = formula, link
        self._tokens = list(tokenize(formula.source.text, formula.span, markdown=formula.markdown))
        self._starts = [token.start for token in self._tokens]
        self._unpatched: dict[Span, Node] = {}

    def edited(self, patch: Patch) -> Link | None:
        link = self._link
        if patch[0][:2] == link.span:
            return replace(link, sign=SYMBOLS[patch[0].text.strip()][1])
        left = tuple(change for change in patch if change.end <= link.span.start)
        sides = self._side(link.left, left), self._side(link.right, patch[len(left) :])
        if any(map(_is_unreadable, sides)):
            return None
        return replace(link, left=sides[0], right=sides[1])

    def _side(self, side: Node, patch: Patch) -> Node:
        return (self._within(side, patch) or self._read(side.span, patch)) if patch else side

    def _within(self, node: Node, patch: Patch) -> Node | None:
        """The node with one of its operands read again, if that is enough."""
        for place, arg in enumerate(node.args):
            if arg.span.start <= patch[0].start and patch[-1].end <= arg.span.end:
                new = self._within(arg, patch)
                if not new and node.kind in _SELF_CONTAINED and self._reads_alone(arg):
                    new = self._read(arg.span, patch)
                if new is None or new.kind in (Kind.EMPTY, Kind.UNREADABLE):
                    return None
                parts = new.args if new.kind is node.kind is Kind.SUM else (new,)
                return replace(node, args=(*node.args[:place], *parts, *node.args[place + 1 :]))
        return None

    def _reads_alone(self, node: Node) -> bool:
        if node.span not in self._unpatched:
            self._unpatched[node.span] = self._read(node.span)
        return self._unpatched[node.span] == node

    def _read(self, span: Span, patch: Patch = ()) -> Node:
        tokens: list[Token] = []
        position = span.start
        for start, end, text in (*patch, (span.end, span.end, "")):
            first, last = (bisect_left(self._starts, at) for at in (position, start))
            tokens += (each for each in self._tokens[first:last] if each.end <= start)
            tokens += (token._replace(start=start, end=end) for token in tex(text))
            position = end
        node = read_tokens(tokens, Macros(self._formula.macros))
        node = with_raised_indices(node, self._formula.raised_indices)
        node = with_transposes(node, self._formula.transpose_marks)
        return self._formula.respell(node) if self._formula.respell else node
