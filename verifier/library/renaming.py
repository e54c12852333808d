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
from verifier.document.notation.names import call_of, light, names_in, spelling, use_of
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


class _Pair(NamedTuple):
    letter: str
    new: Node
    is_indexed: bool
    """Whether the letter had subscripts, which it keeps."""


def renaming_of(document: Document, spelled: Document, problem: Sequence[Document]) -> Renaming:
    """`spelled` is the document with the book's spellings put into the entry's."""
    known = _letters([x for each in problem for x in sides_of(each)])
    theirs = dict.fromkeys(x for each in problem for x in _outlines(each.formulas))
    found = (x for ours in dict.fromkeys(_outlines(spelled.formulas)) for x in _alike(ours, theirs))
    pairs: list[_Pair] = []
    for alignment in sorted(found, key=lambda each: -each.score):
        more = [*pairs, *filter(None, (_pair(*each) for each in alignment.names))]
        pairs = [*dict.fromkeys(more)] if _are_consistent(more) else pairs
    paired: dict[str, Node] = {}
    for pair in sorted(pairs, key=lambda each: each.is_indexed):
        paired.setdefault(pair.letter, pair.new)
    names = _without_clashes(paired, document)
    # One who writes the exercise's letters alone means the exercise's things by them.
    return Renaming({} if known.issuperset(names) else names)


def _are_consistent(pairs: Sequence[_Pair]) -> bool:
    """Whether each letter becomes one letter, and no two become one name."""
    letters = {(each.letter, _core(each.new).text) for each in pairs}
    names = {((light(each.new), each.is_indexed), each.letter) for each in pairs}
    return len(letters) == len(dict(letters)) and len(names) == len(dict(names))


def _outlines(formulas: Iterable[Formula]) -> Iterator[Outline]:
    """Each side, each equation from the start of its chain, and the parameters of densities."""
    for chain in (chain for formula in formulas for chain in formula.chains):
        left = outline(chain.links[0].left)
        for side in (x.right for x in chain.links if x.sign in "=≔≡≈"):
            right, call = outline(side), call_of(side)
            arguments = map(outline, call.arguments.args) if call and call.arguments else ()
            whole = Outline((Kind.RELATION, "="), (left, right))
            yield from (each for each in (whole, left, right, *arguments) if each.size >= _TELLING)


def _alike(ours: Outline, known: Iterable[Outline]) -> Iterator[Alignment]:
    for theirs in known:
        needed = _LIKENESS * (ours.size + theirs.size) / 2
        if min(ours.size, theirs.size) >= needed:
            if (found := aligned(ours, theirs)).score >= needed:
                yield found


def _pair(own: Node, other: Node) -> _Pair | None:
    """The letter of a name, and what it must become for the name to be the other."""
    letter, ours = _core(own), use_of(own)
    if not ours or Kind.WORD in (letter.kind, _core(other).kind):
        return None
    if own is letter:
        return _Pair(letter.text, other, False)
    is_decorated = ours.name.base != letter.text
    head = other.args[0] if other.kind is Kind.SUBSCRIPT else other
    new = _core(other) if is_decorated or head.kind is Kind.POWER else head
    return _Pair(letter.text, new, True)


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
