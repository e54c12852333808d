"""The parts of a `min` or an `argmax`: its objective, its variables and its constraints."""

from __future__ import annotations

from dataclasses import replace

from verifier.document.notation.names import (
    bases_in,
    is_ellipsis,
    names_in,
    squared_name,
    unbracketed,
    use_of,
)
from verifier.reading.syntax import Kind, Node

OPTIMA = frozenset({"min", "max", "inf", "sup", "argmin", "argmax"})
_QUALIFIED = ("(:)", "(|)", "{:}", "{|}")


def with_whole_objectives(total: Node) -> Node:
    """In `min_w ‖y − Xw‖² + λ‖w‖²` the second term is part of what is made least.

    So is every term up to the last that has the variable, and after an `argmin` all of them.
    """
    terms = total.args
    for place, term in enumerate(terms[:-1]):
        path = [term]
        while path[-1].kind in (Kind.NEGATIVE, Kind.JUXTAPOSED):
            path.append(path[-1].args[-1])
        is_signed = path[-1].kind in (Kind.BIG, Kind.FUNCTION) and path[-1].text in OPTIMA
        if is_signed and (count := _reach(path[-1], terms[place + 1 :])):
            wide = _taking(path.pop(), terms[place + 1 : place + 1 + count])
            for outer in reversed(path):
                wide = replace(outer, args=(*outer.args[:-1], wide))
            rest = (*terms[:place], wide, *terms[place + 1 + count :])
            return replace(total, args=rest) if rest[1:] else wide
    return total


def _is_optimum(node: Node) -> bool:
    return node.kind is Kind.BIG and node.text in OPTIMA


def _reach(optimum: Node, later: tuple[Node, ...]) -> int:
    body, below = optimum.args[:2]
    is_last = (place for place, each in enumerate(later) if _ends_in_an_optimum(each))
    later = later[: next(is_last, len(later))]
    if optimum.text.startswith("arg") and body.kind is not Kind.GROUP:
        return len(later)
    subject = below.args[0] if below.kind in (Kind.RELATION, Kind.GROUP) else below
    own = bases_in(subject) | (bases_in(below.args[1]) if below.args[2:] else set())
    inner = _reach(body, later) if _is_optimum(body) else 0
    return max([inner, *(place for place, each in enumerate(later, 1) if has_free(each, own))])


def _ends_in_an_optimum(term: Node) -> bool:
    while term.kind in (Kind.NEGATIVE, Kind.JUXTAPOSED):
        term = term.args[-1]
    return _is_optimum(term)


def has_free(node: Node, letters: set[str]) -> bool:
    if node.kind is Kind.BIG:
        below = node.args[1]
        letters = letters - bases_in(below.args[0] if below.kind is Kind.RELATION else below)
    if node.kind is Kind.INTEGRAL and node.args[2].kind is not Kind.EMPTY:
        letters = letters - (bases_in(node.args[3]) - bases_in(*node.args[1:3]))
    return (node.kind is Kind.LETTER and node.text in letters) or any(
        has_free(each, letters) for each in node.args
    )


def _taking(optimum: Node, terms: tuple[Node, ...]) -> Node:
    body = optimum.args[0]
    span = body.span._replace(end=terms[-1].span.end)
    return replace(
        optimum, args=(Node(Kind.SUM, args=(body, *terms), span=span), *optimum.args[1:])
    )


def items_of(node: Node) -> list[Node]:
    is_list = node.kind is Kind.LIST or (node.kind is Kind.GROUP and len(node.args) > 1)
    if is_list or node.text == "∧":
        return [item for each in node.args for item in items_of(each)]
    return [] if is_ellipsis(node) or node.kind is Kind.EMPTY else [unbracketed(node)]


def parted(below: Node) -> tuple[list[Node], list[Node]]:
    """The variables, and the constraints. `‖x‖ = 1` is a constraint that names its variable."""
    items = _with_shared_bounds(items_of(below))
    constraints = [each for each in items if each.kind is Kind.RELATION]
    subjects = [each for each in items if each.kind is not Kind.RELATION]
    naming = items_of(below.args[0]) if below.text in _QUALIFIED else items
    for each in (each for each in constraints if each in naming):
        sides = each.args[1:2] if each.args[2:] else each.args
        side = next((side for side in sides if names_in(side)), sides[0])
        if use_of(side) or squared_name(side):
            subjects += [] if side in subjects else [side]
        elif not subjects:
            subjects = _unknown_in(side)
    return subjects, constraints


def _with_shared_bounds(items: list[Node]) -> list[Node]:
    """After a constraint, `x, y > 0` bounds both."""
    first = next((at for at, x in enumerate(items) if x.kind is Kind.RELATION), len(items))
    found, bound = list(items), None
    for at in reversed(range(first, len(items))):
        if items[at].kind is Kind.RELATION:
            bound = items[at] if len(items[at].args) == 2 and use_of(items[at].args[0]) else None
        elif bound and use_of(items[at]):
            found[at] = replace(bound, args=(items[at], bound.args[1]))
    return found


def _unknown_in(side: Node) -> list[Node]:
    """Of `Ax`, `wᵀΣw` or `Σᵢ pᵢ`: the last name."""
    side = side.args[0] if side.kind in (Kind.BIG, Kind.NORM) else side
    return [side] if use_of(side) else [x for arg in side.args for x in _unknown_in(arg)][-1:]
