"""What the use of a symbol suggests: that it is a scalar, a vector or a matrix."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from verifier.document import conventions
from verifier.document.notation.builtins import OF_VECTORS
from verifier.document.notation.names import (
    call_of,
    is_minus_one,
    unbracketed,
    use_of,
)
from verifier.document.notation.parts import bracketed_names, links_of, roots
from verifier.document.notation.sizes import Rank
from verifier.reading.document import Formula
from verifier.reading.syntax import Kind, Node


def clues_in(formula: Formula) -> Iterator[tuple[Node, Rank]]:
    for root in roots(formula):
        yield from (clue for node in root.walk() for clue in _clues(node))
        yield from _swapped(root)
    yield from _points([node for root in roots(formula) for node in root.walk()])


def _points(nodes: Sequence[Node]) -> Iterator[tuple[Node, Rank]]:
    """A function whose gradient is measured or transposed is a function of vectors."""
    holders = (x for x in nodes if x.kind in (Kind.NORM, Kind.TRANSPOSE) or x.text == "⟨,⟩")
    gradients = (x for holder in holders for x in holder.walk() if x.text == "∇")
    fields = {use.name for each in gradients if (use := call_of(each.args[0]))}
    for head, group in (call for node in nodes for call in bracketed_names(node)) if fields else ():
        if head in fields and len(group.args) == 1:
            yield from _by_case(group.args[0])


def backpropagates(formulas: Iterable[Formula]) -> bool:
    """Whether a loss is differentiated by its bare name."""
    nodes = (node for formula in formulas for root in roots(formula) for node in root.walk())
    bodies = (use_of(each.args[0]) for each in nodes if each.kind is Kind.DERIVATIVE)
    return any(use and use.name.letter in conventions.OBJECTIVES for use in bodies)


def layers(formula: Formula) -> Iterator[tuple[Node, Rank]]:
    """In a network, `z = Wx + b` multiplies by a matrix."""
    for link in (each for each in links_of(formula) if use_of(each.left)):
        for node in link.right.walk():
            uses = [*map(use_of, node.args)] if node.kind is Kind.JUXTAPOSED else []
            if len(uses) == 2 and uses[0] and uses[1] and len(uses[0].subscripts) < 2:
                if uses[0].name.letter in conventions.WEIGHTS:
                    yield from (clue for each in node.args for clue in _by_case(each))


def _swapped(side: Node) -> Iterator[tuple[Node, Rank]]:
    """Nobody writes both `AB` and `BA` in one sum of numbers."""
    products = {each.args for each in side.walk() if each.kind is Kind.JUXTAPOSED}
    for factors in products:
        if len(factors) == 2 and factors[0] != factors[1] and factors[::-1] in products:
            yield from (clue for each in factors for clue in capitals(each))


def _by_case(node: Node) -> Iterator[tuple[Node, Rank]]:
    """Clues from something that is no scalar: its capitals are matrices, the rest vectors."""
    node = unbracketed(node)
    if use := call_of(node):
        if use.arguments is None or use_of(use.arguments.args[0]):
            yield node, Rank.MATRIX if use.name.letter.isupper() else Rank.COLUMN
    elif node.kind in (Kind.SUM, Kind.NEGATIVE):
        for term in node.args:
            yield from _by_case(term)


def of_a_vector(node: Node) -> Iterator[tuple[Node, Rank]]:
    """The z of `tanh(z)`, and the factors of `Rh + Bx`."""
    node = unbracketed(node)
    if node.kind is Kind.FUNCTION and use_of(inner := unbracketed(node.args[0])):
        yield inner, Rank.COLUMN
    elif node.kind in (Kind.FUNCTION, Kind.SUM, Kind.NEGATIVE):
        for term in node.args[:1] if node.kind is Kind.FUNCTION else node.args:
            yield from of_a_vector(term)
    elif node.kind is Kind.JUXTAPOSED and all(map(use_of, node.args)):
        found = [clue for each in node.args for clue in _by_case(each)]
        is_applied = [rank for _, rank in found] == [Rank.MATRIX, Rank.COLUMN]
        yield from found if is_applied and any(capitals(node.args[0])) else ()


def capitals(node: Node) -> Iterator[tuple[Node, Rank]]:
    node = unbracketed(node)
    if node.kind in (Kind.SUM, Kind.NEGATIVE, Kind.JUXTAPOSED):
        for part in node.args:
            yield from capitals(part)
    elif (
        (use := use_of(node))
        and use.name.letter.isupper()
        and use.name.base not in conventions.SCALAR_CAPITALS
    ):
        yield node, Rank.MATRIX


def _clues(node: Node) -> Iterator[tuple[Node, Rank]]:
    """What one operation suggests about its operands."""
    match node.kind:
        case Kind.TRANSPOSE | Kind.NORM:
            yield from _by_case(node.args[0])
        case Kind.GROUP | Kind.TIMES if node.text in ("⟨,⟩", "⊙"):
            yield from (clue for each in node.args for clue in _by_case(each))
        case Kind.JUXTAPOSED if node.args[0].text in OF_VECTORS:
            yield from _by_case(node.args[1])
        case Kind.POWER if is_minus_one(node.args[1]):
            yield from capitals(node.args[0])
        case Kind.POWER if not use_of(node):
            yield node.args[1], Rank.SCALAR
            if (use := use_of(node.args[0])) and not use.name.letter.isupper():
                yield node.args[0], Rank.SCALAR
        case Kind.BARS:
            yield from capitals(node.args[0])
        case Kind.FUNCTION if node.text in ("det", "tr"):
            yield from capitals(node.args[0])
        case Kind.FUNCTION:
            yield unbracketed(node.args[0]), Rank.SCALAR
        case Kind.FRACTION:
            below = node.args[1]
            for factor in below.args if below.kind is Kind.JUXTAPOSED else (below,):
                if below.kind is not Kind.JUXTAPOSED or len(below.args) == 2:
                    yield factor, Rank.SCALAR
        case Kind.JUXTAPOSED:
            opener: Node | None = None
            for factor in node.args:
                is_matrix = opener and any(capitals(factor))
                if is_matrix or (opener and factor is node.args[-1]):
                    yield from _by_case(factor)
                # After vᵀv, a number may follow.
                opener = None if opener == factor and not is_matrix else opener
                opener = factor.args[0] if factor.kind is Kind.TRANSPOSE else opener
