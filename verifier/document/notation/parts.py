"""The sides, links and bracketed names of a formula."""

from __future__ import annotations

from collections.abc import Iterator

from verifier.document.notation.names import (
    Name,
    unscripted,
    use_of,
)
from verifier.reading.document import Formula
from verifier.reading.syntax import Kind, Link, Node


def roots(formula: Formula) -> list[Node]:
    """The expressions of a formula, each once."""
    chains = formula.chains
    sides = [side for c in chains for side in (c.links[0].left, *(link.right for link in c.links))]
    return [*sides, *formula.expressions]


def links_of(formula: Formula) -> list[Link]:
    return [link for chain in formula.chains for link in chain.links]


def bracketed_names(node: Node) -> Iterator[tuple[Name, Node]]:
    """Each name that has brackets straight after it."""
    if node.kind is Kind.JUXTAPOSED:
        for head, follower in zip(node.args, node.args[1:], strict=False):
            if (use := use_of(head)) and unscripted(follower).kind is Kind.GROUP:
                yield use.name, unscripted(follower)
