"""Recognising differentials and Leibniz's notation for derivatives."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

from verifier.reading.formula import reach
from verifier.reading.formula.item import EMPTY, Item, Unreadable, build
from verifier.reading.formula.vocabulary import Role
from verifier.reading.syntax import Kind, Node

_HIGHEST_ORDER = 9
_DELTA = Node(Kind.LETTER, "δ")
"""Often typed for `∂`; as a factor above and below the line it would have been cancelled."""
Combine = Callable[[Sequence[Item]], Node]


def _is_d(node: Node) -> bool:
    return node.kind is Kind.LETTER and node.text == "d" and node.font in ("", "roman")


def differential_sign(item: Item) -> Node | None:
    """If the item is `d`, `∂` or a power of one, its exponent or EMPTY."""
    if item.role is Role.PARTIAL and item.below is EMPTY:
        return item.above
    if _is_d(item.node):
        return EMPTY
    if item.node.kind is Kind.POWER and _is_d(item.node.args[0]):
        return item.node.args[1]
    return None


def is_variable(node: Node) -> bool:
    while node.kind in (Kind.POWER, Kind.SUBSCRIPT, Kind.ACCENT, Kind.TRANSPOSE):
        node = node.args[0]
    return node.kind is Kind.LETTER and not _is_d(node)


def is_differential(items: Sequence[Item], index: int) -> bool:
    """Whether `dx` stands at an index."""
    if index + 1 >= len(items) or items[index].role not in (Role.OPERAND, Role.PARTIAL):
        return False
    variable = items[index + 1].node
    # After a change of variable, as in `d(z + μ)`; a function `d(x, y)` has several arguments.
    is_changed = variable.kind is Kind.GROUP and variable.text in ("()", "[]")
    return differential_sign(items[index]) is not None and (is_variable(variable) or is_changed)


def order_of(exponent: Node) -> int:
    if exponent is EMPTY:
        return 1
    if exponent.kind is Kind.NUMBER and exponent.text in map(str, range(1, _HIGHEST_ORDER + 1)):
        return int(exponent.text)
    raise Unreadable(f"the order of a derivative must be a number from 1 to {_HIGHEST_ORDER}")


def _bare(node: Node) -> Node:
    return node.args[0] if node.kind is Kind.GROUP and len(node.args) == 1 else node


def _variables(bottom: Sequence[Item], order: int, combine: Combine) -> tuple[Node, ...]:
    """In a first derivative `∂σ^2` is one variable; in a second it is σ twice."""
    starts = [index for index, item in enumerate(bottom) if differential_sign(item) is not None]
    written: list[Node] = []
    for start, end in zip(starts, [*starts[1:], len(bottom)], strict=True):
        variable = combine(bottom[start + 1 : end])
        written += [variable] * order_of(differential_sign(bottom[start]) or EMPTY)
    if len(written) != order:
        written = [
            variable
            for node in written
            for variable in (
                [node.args[0]] * order_of(node.args[1]) if node.kind is Kind.POWER else [node]
            )
        ]
    if len(written) != order:
        raise Unreadable("the orders above and below the line of a derivative differ")
    return tuple(map(_bare, written))


def read_quotient(
    top: Sequence[Item], bottom: Sequence[Item], whole: Item, combine: Combine
) -> Item | None:
    """A derivative, or the operator that takes one, if that is what a fraction is."""
    is_call = len(bottom) == 3 and bottom[2].node.kind is Kind.GROUP
    if top and (len(bottom) == 2 or is_call) and top[0].node == bottom[0].node == _DELTA:
        top, bottom = ([replace(part[0], role=Role.PARTIAL), *part[1:]] for part in (top, bottom))
    if not top or len(bottom) < 2 or differential_sign(bottom[0]) is None:
        return None
    exponent = differential_sign(top[0])
    if exponent is None:
        return None
    sign = "∂" if Role.PARTIAL in (top[0].role, bottom[0].role) else "d"
    if sign == "d":
        # The letter may be a number of dimensions, as in `\frac{d(d+1)}{d(d-1)}`.
        operators = (Role.SIGN, Role.TIMES, Role.SLASH)
        if any(item.role in operators for item in [*bottom, *top[1:2]]):
            return None
        if bottom[1].node.kind is Kind.NUMBER or any(map(_is_d, bottom[1].node.walk())):
            return None
    variables = _variables(bottom, order_of(exponent), combine)
    operator = replace(whole, role=Role.DERIVATIVE, text=sign, variables=variables, parts=[])
    if len(top) == 1:
        return operator
    node = build(Kind.DERIVATIVE, sign, [combine(top[1:]), *variables], whole)
    return replace(operator, role=Role.OPERAND, node=node)


def operator_variables(operator: Item) -> tuple[Node, ...]:
    """The variables of `∇_x`, `∇^2`, `∂_x` or `d/dx`."""
    if operator.role is Role.DERIVATIVE:
        return operator.variables
    if operator.role is Role.PARTIAL and operator.below is EMPTY:
        raise Unreadable("`\\partial` has no variable")
    return (operator.below,) * order_of(operator.above)


def join_slashed(items: Sequence[Item], combine: Combine) -> list[Item]:
    """Read each `dy/dx` and `∂/∂x` as its fraction is read."""
    result: list[Item] = []
    start: int | None = None
    index = 0
    while index < len(items):
        item, end = items[index], index + 1
        if item.role is Role.SLASH and start is not None:
            while end + 1 < len(items) and differential_sign(items[end]) is not None:
                end += 2
                if differential_sign(result[start]) is EMPTY:
                    break
            whole = replace(result[start], end=items[end - 1].end)
            if found := read_quotient(result[start:], items[index + 1 : end], whole, combine):
                result[start:], start, index = [found], None, end
                continue
        if item.role in (Role.SIGN, Role.TIMES, Role.SLASH, Role.INTEGRAL):
            start = None
        elif differential_sign(item) is not None:
            start = len(result)
        result.append(item)
        index += 1
    return result


def lift_differential(item: Item, combine: Combine) -> list[Item]:
    """Inside an integral, `\\frac{f dx}{g}` is `\\frac{f}{g} dx`."""
    if item.node.kind is not Kind.FRACTION or not item.parts:
        return [item]
    top = item.parts[0]
    if len(top) < 2 or not is_differential(top, len(top) - 2):
        return [item]
    if any(other.role in (Role.SIGN, Role.INTEGRAL) for other in top):
        return [item]
    numerator = combine(top[:-2]) if top[:-2] else Node(Kind.NUMBER, "1", span=top[0].span)
    fraction = replace(item.node, args=(numerator, item.node.args[1]))
    return [replace(item, node=fraction, parts=[]), *top[-2:]]


def evident_variable(integrand: Node) -> Node | None:
    """The one letter that is an argument of each of several calls, as in `∫ q(z) ln p(x, z)`."""
    products = (each.args for each in integrand.walk() if each.kind is Kind.JUXTAPOSED)
    pairs = (pair for factors in products for pair in pairwise(factors))
    groups = [b for a, b in pairs if reach.core(a).kind is Kind.LETTER and b.kind is Kind.GROUP]
    first, *others = [each.args for each in groups] or [()]
    shared = [x for x in first if x.kind is Kind.LETTER and all(x in each for each in others)]
    is_plain = not any(map(_is_d, integrand.walk()))
    return shared[0] if others and len(shared) == 1 and is_plain else None


def lacks_a_differential(sign: Item) -> Unreadable:
    return Unreadable(f"`{sign.spelling}` lacks the differential of a variable, such as `dx`")
