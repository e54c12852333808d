"""`k'` as an index: one more letter, and no derivative or transpose of k."""

from __future__ import annotations

from dataclasses import replace

from verifier.reading.syntax import INDEX_LETTERS, PRIME, Kind, Node


def with_primed_indices(side: Node) -> Node:
    """Those that the side has in a subscript, or below a sum."""
    if not any(map(_is_primed, side.walk())):
        return side
    holders = (x for x in side.walk() if x.kind is Kind.SUBSCRIPT or x.text in ("sum", "prod"))
    below = (node for each in holders for script in each.args[1:] for node in script.walk())
    return _as_letters(side, set(filter(_is_primed, below)))


def _is_primed(node: Node) -> bool:
    if node.kind is not Kind.ACCENT or node.text != "prime":
        return False
    return node.args[0].text in INDEX_LETTERS and not node.args[0].font


def _as_letters(node: Node, indices: set[Node]) -> Node:
    if node in indices:
        return Node(Kind.LETTER, node.args[0].text + PRIME, span=node.span)
    return replace(node, args=tuple(_as_letters(each, indices) for each in node.args))
