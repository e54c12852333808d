"""Primed indices, as in `Σ_k′ exp(a_k′)`, are given letters of their own."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from verifier.document.notation.names import letter, light, use_of
from verifier.document.symbols import Symbols
from verifier.library.rewriting import placed
from verifier.reading.syntax import Kind, Node

_SPARE = "lmrsquvo"


def unprimed(sides: Sequence[Node], declared: Symbols) -> dict[Node, Node]:
    """For each, an unused letter: if it can be, one that the exercise gives the same range."""
    nodes = [node for side in sides for node in side.walk()]
    below = (each for use in filter(None, map(use_of, nodes)) for each in use.subscripts)
    primed = dict.fromkeys(
        x for x in below if x.text == "prime" and x.args[0].text in declared.ranges
    )
    taken = {node.text for node in nodes if node.kind is Kind.LETTER}
    named = {slot.name.base for slot in (*declared.shapes, *declared.definitions)}
    ranges = {name: [*map(light, ends)] for name, ends in declared.ranges.items()}
    found: dict[Node, Node] = {}
    for index in primed:
        alike = (name for name, ends in ranges.items() if ends == ranges[index.args[0].text])
        unknown = (name for name in _SPARE if name not in named and name not in ranges)
        if new := next((name for name in (*alike, *unknown) if name not in taken), None):
            found[index] = letter(new)
            taken.add(new)
    return found


def with_indices(node: Node, indices: Mapping[Node, Node]) -> Node:
    if node in indices:
        return placed(indices[node], node.span)
    return replace(node, args=tuple(with_indices(each, indices) for each in node.args))
