"""The conventions that decide what belongs to a function, a slash or a product sign."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from verifier.reading.formula.item import EMPTY, Item, Unreadable, build
from verifier.reading.formula.vocabulary import LOGARITHMS, TRIGONOMETRIC, Role
from verifier.reading.syntax import Kind, Node

_FACTORIALS = (Kind.FACTORIAL, Kind.DOUBLE_FACTORIAL)
_WRAPPERS = (Kind.POWER, Kind.TRANSPOSE, Kind.SUBSCRIPT, Kind.ACCENT, *_FACTORIALS)
_BARS = (Kind.BARS, Kind.NORM)


def core(node: Node) -> Node:
    """A node without its scripts."""
    while node.kind in _WRAPPERS:
        node = node.args[0]
    return node


def _is_symbol(node: Node) -> bool:
    return core(node).kind in (Kind.LETTER, Kind.NUMBER)


def is_argument_list(node: Node) -> bool:
    return node.kind is Kind.GROUP and node.text[0] == "(" and all(map(_is_symbol, node.args))


def call(function: Item, operand: Node, following: Item | None) -> Node | None:
    """The function applied to the brackets after it, unless they only begin its argument."""

    def applied(group: Node) -> Node:
        return build(Kind.FUNCTION, function.text, [group, function.below], function)

    if operand.kind in (Kind.GROUP, Kind.MATRIX):
        return applied(operand)
    if operand.kind not in _WRAPPERS or operand.args[0].kind is not Kind.GROUP:
        return None
    group = operand.args[0]
    # Brackets round a lone symbol can only be the function's own.
    is_own = len(group.args) > 1 or (
        _is_symbol(group.args[0]) and group.args[0].kind is not Kind.POWER
    )
    if operand.kind in _FACTORIALS:
        return None
    if operand.kind is Kind.TRANSPOSE and following and following.role is Role.OPERAND:
        return None
    if operand.kind is Kind.POWER and not is_own:
        exponent = operand.args[1]
        if function.text in LOGARITHMS and exponent.text == "2":
            raise Unreadable(
                f"it is unclear whether `{function.spelling}` or its argument is squared"
            )
        if function.text in LOGARITHMS or (
            function.text == "tr" and exponent.kind is Kind.NEGATIVE
        ):
            return None
    return build(operand.kind, operand.text, [applied(group), *operand.args[1:]], operand)


def argument(function: str) -> Callable[[Sequence[Node], Item], bool]:
    """Whether an item joins an argument that has no brackets: `\\ln xy`, but `\\cos a \\cos b`."""

    def continues(factors: Sequence[Node], item: Item) -> bool:
        last, following = core(factors[-1]), core(item.node)
        is_call = last.kind in (Kind.LETTER, Kind.WORD) and following.kind is Kind.GROUP
        if function in TRIGONOMETRIC:
            if following.font == "bold" or (is_call and last.text not in "fghπ"):
                return False
        elif is_call and len(following.args) > 1:
            return True
        if item.gap > 0 or last.kind is Kind.FUNCTION:
            return False
        if core(factors[0]).kind in _BARS:
            return following.kind in _BARS
        if item.role is Role.OPERAND:
            is_symbolic = last.kind is Kind.FRACTION and any(
                node.kind is Kind.LETTER for node in last.walk()
            )
            if is_symbolic and item.node.kind is Kind.GROUP and function in LOGARITHMS:
                raise Unreadable(
                    f"it is unclear whether the brackets after the fraction are inside `{function}`"
                )
            return following.kind not in (Kind.DERIVATIVE, Kind.EVALUATED)
        # `\ln \frac1N \sum_n p_n` and `\ln \frac1Z \exp(-E)` are logarithms of the whole.
        is_normaliser = (
            len(factors) == 1 and last.kind is Kind.FRACTION and last.args[0].text == "1"
        )
        is_weighted = item.role in (Role.BIG, Role.INTEGRAL) or item.text == "exp"
        return function in LOGARITHMS and is_normaliser and is_weighted

    return continues


def may_divide_argument(argument: Node, bottom: Item | None) -> bool:
    """`\\ln a / b` is written with both meanings; `\\ln a / \\ln b` and `\\sin x / x` with one."""
    if bottom is None or bottom.role is Role.FUNCTION or core(argument).kind in _BARS:
        return False
    return core(bottom.node) != argument


def denominator(top: Node) -> Callable[[Sequence[Node], Item], bool]:
    """Whether an item stays below a slash: `x^2/2\\sigma^2`, but `1/N \\sum` and `1/2 \\, z`."""

    def continues(factors: Sequence[Node], item: Item) -> bool:
        last, following = factors[-1], core(item.node)
        if item.role is not Role.OPERAND or item.gap > 0:
            return False
        if following.font == "bold" or item.node.kind is Kind.TRANSPOSE:
            return False
        if following.kind in (Kind.FRACTION, Kind.MATRIX, Kind.DERIVATIVE, *_BARS):
            return False
        if following.text == "e" and item.node.kind is Kind.POWER:
            return False
        if following.kind is Kind.GROUP:
            return core(last).kind in (Kind.LETTER, Kind.WORD) or last.kind in _FACTORIALS
        if last.kind is Kind.GROUP:
            return False
        is_scale = following.text in ("π", "σ") or following.kind is Kind.ROOT
        if is_scale or not item.spaced or last.kind in _FACTORIALS:
            return True
        if len(factors) == 1 and top.kind is last.kind is Kind.NUMBER:
            return False
        raise Unreadable(f"it is unclear whether `{following.text}` is below the `/` before it")

    return continues


def transposed_call(name: Node, arguments: Node) -> Node | None:
    """The `f(x)` of `\\nabla f(x)^T`, in which it is the gradient that is transposed."""
    if core(name).kind is not Kind.LETTER or arguments.kind is not Kind.TRANSPOSE:
        return None
    group = arguments.args[0]
    is_a_call = group.kind is Kind.GROUP and not _is_a_row_gradient(arguments)
    return build(Kind.JUXTAPOSED, "", [name, group]) if is_a_call else None


def differentiated(factors: Sequence[Node], following: Item) -> bool:
    """A derivative ends at the next gradient, as in `∇f ∇g` and `∇f (∇g)ᵀ`."""
    return following.role is not Role.NABLA and not _is_a_row_gradient(following.node)


def _is_a_row_gradient(node: Node) -> bool:
    group = node.args[0] if node.kind is Kind.TRANSPOSE else EMPTY
    return group.text == "()" and group.args[0].text == "∇"


def encloses_body(brackets: Node, following: Item) -> bool:
    """Whether brackets after `d/dx` mark its reach, as in the product rule's `d/dx (x^2) g`."""
    if brackets.kind is not Kind.GROUP or core(following.node).kind is Kind.GROUP:
        return False
    is_needed = brackets.args[0].kind in (Kind.SUM, Kind.NEGATIVE) or len(brackets.args) > 1
    return not is_needed or (brackets.text == "[]" and following.role is Role.TIMES)


def may_evaluate_all(terms: Sequence[Node]) -> bool:
    """Whether the bar in `x^2 + x \\Big|_0^1` may be meant for the terms before the last."""
    last = terms[-1]
    has_no_opening = last.span.start == last.args[0].span.start
    earlier = terms[-2].args[0] if terms[-2].kind is Kind.NEGATIVE else terms[-2]
    return has_no_opening and last.args[2] is not EMPTY and earlier.kind is not Kind.EVALUATED


def _index(below: Node) -> Node:
    return below.args[0] if below.kind is Kind.RELATION else below


def _uses(node: Node, index: Node) -> bool:
    if node.kind is Kind.BIG and _index(node.args[1]) == index:
        return False
    return node == index or any(_uses(arg, index) for arg in node.args)


def big_operator(operator: Item, body: Node) -> list[Node]:
    """`\\prod_i a_i \\prod_j b_j` is two products, since the second does not depend on i."""

    def over(inner: Node) -> Node:
        return build(Kind.BIG, operator.text, [inner, operator.below, operator.above], operator)

    index = _index(operator.below)
    is_product = body.kind is Kind.JUXTAPOSED or (body.kind is Kind.TIMES and body.text in "·×")
    if operator.text == "prod" and is_product and index.kind is Kind.LETTER:
        *own, last = body.args
        if last.kind is Kind.BIG and not _uses(last, index):
            inner = own[0] if len(own) == 1 else build(body.kind, body.text, own)
            return [over(inner), last]
    return [over(body)]
