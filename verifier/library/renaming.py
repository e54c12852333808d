"""Which of an exercise's letters a solution means by its own.

A formula of the solution that has the build of one of the exercise's shows how their letters pair
off. That is a guess, but every step is then checked under it.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from verifier.document import conventions
from verifier.document.building import sides_of
from verifier.document.notation.names import call_of, names_in, spelling, use_of
from verifier.library.alignment import Alignment, Outline, aligned, outline
from verifier.library.rewriting import placed
from verifier.reading.document import Document, Formula
from verifier.reading.syntax import Kind, Node

_LIKENESS, _TELLING = 0.75, 6
"""The share of two formulas that must coincide, and the parts that they need for it to matter."""
_FIXED = conventions.CONSTANTS - {conventions.PI} | conventions.STATISTICS_OF_A_LAW - {*"EV"}


class Renaming(NamedTuple):
    names: Mapping[str, Node] = {}
    """What each letter becomes. A subscript is put in only where the solution has none."""

    def of(self, node: Node) -> Node:
        if node.kind is Kind.LETTER and node.text in self.names and node.font in ("", "bold"):
            return placed(self.names[node.text], node.span)
        if node.kind is Kind.SUBSCRIPT and use_of(node):
            head = self.of(node.args[0])
            head = head.args[0] if head.kind is Kind.SUBSCRIPT else head
            return replace(node, args=(_in_font(head, _core(node).font), *node.args[1:]))
        return replace(node, args=tuple(map(self.of, node.args)))

    def __str__(self) -> str:
        return ", ".join(f"{own} as {spelling(new)}" for own, new in self.names.items())


def renaming_of(document: Document, spelled: Document, known: Sequence[Document]) -> Renaming:
    """`spelled` is the document with the book's spellings put into the entry's."""
    theirs = dict.fromkeys(x for each in known for x in _outlines(each.formulas))
    found = (x for ours in _outlines(spelled.formulas) for x in _alike(ours, theirs))
    paired: dict[str, Node] = {}
    for alignment in sorted(found, key=lambda each: -each.score):
        pairs = [*paired.items(), *filter(None, (_pair(*each) for each in alignment.names))]
        letters = {(own, _core(new).text) for own, new in pairs}
        if len(letters) == len(dict(letters)) == len({new for _, new in letters}):
            paired = dict(pairs) | paired
    names = _without_clashes(paired, document)
    # One who writes the exercise's letters alone means the exercise's things by them.
    is_foreign = not _letters([x for each in known for x in sides_of(each)]).issuperset(names)
    return Renaming(names if is_foreign else {})


def _outlines(formulas: Iterable[Formula]) -> Iterator[Outline]:
    """Each side, and each equation from the start of its chain."""
    for chain in (chain for formula in formulas for chain in formula.chains):
        left = outline(chain.links[0].left)
        for right in (outline(x.right) for x in chain.links if x.sign in "=≔≡≈"):
            whole = Outline((Kind.RELATION, "="), (left, right))
            yield from (each for each in (whole, left, right) if each.size >= _TELLING)


def _alike(ours: Outline, known: Iterable[Outline]) -> Iterator[Alignment]:
    for theirs in known:
        needed = _LIKENESS * (ours.size + theirs.size) / 2
        if min(ours.size, theirs.size) >= needed:
            if (found := aligned(ours, theirs)).score >= needed:
                yield found


def _pair(own: Node, other: Node) -> tuple[str, Node] | None:
    """The letter of a name, and what it must become for the name to be the other."""
    letter, ours = _core(own), use_of(own)
    if not ours or Kind.WORD in (letter.kind, _core(other).kind):
        return None
    if own is letter:
        return letter.text, other
    is_decorated = ours.name.base != letter.text
    head = other.args[0] if other.kind is Kind.SUBSCRIPT else other
    return letter.text, _core(other) if is_decorated or head.kind is Kind.POWER else head


def _without_clashes(paired: Mapping[str, Node], document: Document) -> dict[str, Node]:
    """Only a letter that the text introduces is renamed, and only to one that its displays lack.

    So a wrong letter in a result, or two that change places, are not taken for a notation.
    """
    introduced, displayed, indices = set[str](), set[str](), set[str]()
    for formula in document.formulas:
        links = [link for chain in formula.chains for link in chain.links]
        sides = [*formula.expressions, *(x for link in links for x in (link.left, link.right))]
        lefts = [chain.links[0].left for chain in formula.chains]
        displayed |= _letters(sides) if formula.display else set()
        introduced |= _letters([*filter(call_of, lefts)] if formula.display else sides)
        uses = filter(None, (use_of(node) for side in sides for node in side.walk()))
        indices |= _letters([each for use in uses for each in use.subscripts])
    own = {x: new for x, new in paired.items() if x in introduced - indices - _FIXED}
    kept: dict[str, Node] = {}
    for _ in own:
        taken = displayed - kept.keys()
        kept |= {x: new for x, new in own.items() if _core(new).text not in taken | {x}}
    return kept


def _letters(nodes: Sequence[Node]) -> set[str]:
    return {name.letter for name in names_in(*nodes)}


def _core(name: Node) -> Node:
    return _core(name.args[0]) if name.args else name


def _in_font(name: Node, font: str) -> Node:
    """The entries of a bold vector are light."""
    if name.args:
        return replace(name, args=(_in_font(name.args[0], font), *name.args[1:]))
    return replace(name, font=font) if name.font in ("", "bold") else name
