"""What the form of a link suggests: a bound, a constraint, a value or a calculation."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction

from verifier.document import conventions
from verifier.document.notation.names import (
    Name,
    call_of,
    is_ellipsis,
    is_number,
    names_in,
    spelling,
    squared_name,
    unbracketed,
    use_of,
    uses_in,
    whole_name,
)
from verifier.reading.syntax import Kind, Link, Node

EQUATING = "=≡≔"
INTERVALS = ("[,]", "(,)", "[,)", "(,]")
ORDERING = "<≤>≥"
COMPARING = ORDERING + "≠≻⪰≺⪯"
ZERO = Node(Kind.NUMBER, "0")
_ARITHMETIC = (
    *(Kind.LETTER, Kind.NUMBER, Kind.SUBSCRIPT, Kind.FRACTION, Kind.POWER, Kind.ROOT),
    *(Kind.SUM, Kind.NEGATIVE, Kind.JUXTAPOSED, Kind.TIMES, Kind.EMPTY),
)
_CALCULATIONS = (Kind.DERIVATIVE, Kind.INTEGRAL, Kind.BIG, Kind.EVALUATED)


def listed(node: Node) -> tuple[Node, ...]:
    return node.args if node.kind is Kind.LIST else (node,)


def is_literal(node: Node) -> bool:
    """Whether a side is a number, or made of numbers, the identity and the like."""
    is_read = node.kind not in (Kind.UNREADABLE, Kind.EMPTY)
    bases = {name.base for name in names_in(node)}
    if conventions.KRONECKER_DELTA in bases:
        is_read &= any(each.kind is Kind.SUBSCRIPT for each in node.walk())
    return is_read and bases <= conventions.CONSTANTS and bases <= constants_in(node)


def constants_in(*nodes: Node) -> frozenset[str]:
    """The letters that are no symbols there. `πₖ` is one."""
    uses = (use for node in nodes for use in uses_in(node))
    is_a_family = any(use.name.base == conventions.PI and use.subscripts for use in uses)
    return conventions.CONSTANTS - {conventions.PI} if is_a_family else conventions.CONSTANTS


def is_zero(node: Node) -> bool:
    return is_number(node.args[0] if node.kind in (Kind.SUBSCRIPT, Kind.TRANSPOSE) else node, "0")


def value_of(node: Node) -> Fraction | None:
    """The number that a numeral is."""
    if node.kind is Kind.NEGATIVE:
        value = value_of(node.args[0])
        return None if value is None else -value
    return Fraction(node.text) if node.kind is Kind.NUMBER and len(node.text) < 100 else None


def has(node: Node, *kinds: Kind) -> bool:
    return any(each.kind in kinds for each in node.walk())


def calculates(side: Node) -> bool:
    """Whether a side asks for a calculation, which the other side then carries out."""
    return has(side, *_CALCULATIONS)


def index_range(link: Link) -> tuple[list[str], Node, Node] | None:
    """The letters and ends of `i, j = 1, ..., M` or `i ∈ {1, ..., M}`."""
    letters, right = listed(link.left), link.right
    if link.sign not in "=∈" or any(each.kind is not Kind.LETTER for each in letters):
        return None
    if right.kind is Kind.GROUP and len(right.args) == 1:
        right = right.args[0]
    is_list = right.kind is Kind.LIST or (link.sign == "∈" and right.text[:1] == "{")
    if (is_list or right.kind is Kind.JUXTAPOSED) and any(map(is_ellipsis, right.args[1:-1])):
        return [each.text for each in letters], right.args[0], right.args[-1]
    return None


def _is_bare(side: Node) -> bool:
    while side.kind in (Kind.BARS, Kind.NEGATIVE, Kind.NORM):
        side = side.args[0]
    is_name = all(use_of(each) or squared_name(each) or is_ellipsis(each) for each in listed(side))
    return is_name or is_literal(side)


def is_bound(link: Link) -> bool:
    """`x > 0`, `|r| < 1`, `A ≻ 0` or `i ≠ j`."""
    is_numeric = is_literal(link.left) and is_literal(link.right)
    is_bare = _is_bare(link.left) and _is_bare(link.right)
    ours, theirs = ({use.labelled() for use in uses_in(side)} for side in (link.left, link.right))
    return link.sign in COMPARING and is_bare and not is_numeric and ours.isdisjoint(theirs)


def is_elementary(link: Link) -> bool:
    """`t ≤ 1/L`: it has only a few numbers, and so may be a condition on them."""
    return all(each.kind in _ARITHMETIC for side in (link.left, link.right) for each in side.walk())


def is_value(link: Link) -> bool:
    """`k = 3`."""
    return link.sign == "=" and whole_name(link.left) is not None and is_literal(link.right)


def is_side_condition(link: Link) -> bool:
    """What may stand beside a formula to qualify it."""
    return is_bound(link) or is_value(link) or link.sign == "∈" or index_range(link) is not None


def lists_entries(side: Node) -> bool:
    """`(a_ij)`, for the matrix of those entries."""
    use = use_of(side.args[0]) if side.kind is Kind.GROUP and len(side.args) == 1 else None
    return use is not None and [each.kind for each in use.subscripts] == [Kind.LETTER] * 2


def names_something(link: Link) -> bool:
    return link.sign in EQUATING + "∼" and call_of(link.left) is not None


def is_constraint(link: Link) -> bool:
    """`UᵀU = I`, `Σ π_k = 1` or `A = Aᵀ`: an equation that narrows what its symbols may be."""
    left, right = link.left, link.right
    if link.sign != "=" or is_literal(left) or has(left, Kind.DERIVATIVE, Kind.INTEGRAL):
        return False
    for one, other in ((left, right), (right, left)):
        one = one.args[0] if one.kind is Kind.NEGATIVE else one
        is_own = one.kind in (Kind.TRANSPOSE, Kind.POWER) and one.args[0] == other
        if use_of(other) and (is_own or (one.kind is Kind.JUXTAPOSED and {*one.args} == {other})):
            return True
    return is_literal(right) and not call_of(left) and not is_transcendental(left)


def is_a_logarithm(side: Node) -> bool:
    """`−ln p(x)`, or `Σ ln p(xₙ)`."""
    while side.kind is Kind.NEGATIVE or side.text == "sum":
        side = side.args[0]
    return side.kind is Kind.FUNCTION and side.text in ("ln", "log")


def is_transcendental(side: Node) -> bool:
    functions = (each for each in side.walk() if each.kind is Kind.FUNCTION)
    infinite = any(each.text in ("∞", "lim") for each in side.walk())
    return infinite or any(each.text not in ("tr", "det") for each in functions)


def rounded_decimal(side: Node) -> tuple[Fraction, Fraction] | None:
    """A numeral's value and the unit of its last place: `0.88`, `−52` or `1.2 × 10⁻³`."""
    sign, scale = 1, Fraction(1)
    if side.kind is Kind.NEGATIVE:
        sign, side = -1, side.args[0]
    if side.kind is Kind.TIMES and len(side.args) == 2 and side.args[1].kind is Kind.POWER:
        ten, exponent = side.args[1].args
        power = value_of(unbracketed(exponent))
        if not is_number(ten, "10") or power is None or power.denominator > 1 or abs(power) > 400:
            return None
        side, scale = side.args[0], Fraction(10) ** int(power)
    if side.kind is Kind.JUXTAPOSED and len(side.args) == 2 and is_ellipsis(side.args[1]):
        side = side.args[0]
    if (value := value_of(side)) is None:
        return None
    whole, point, places = side.text.partition(".")
    unit = Fraction(10) ** (-len(places) if point else len(whole) - len(whole.rstrip("0")))
    return sign * value * scale, unit * scale


def renamed(node: Node, names: Mapping[Name, Node]) -> Node:
    """An expression with other names for some, whose indices they keep."""
    if (use := use_of(node)) is None:
        return replace(node, args=tuple(renamed(each, names) for each in node.args))
    if (new := names.get(use.labelled().name)) is not None:
        return replace(new, span=node.span)
    if (new := names.get(use.name)) is not None:
        return Node(Kind.SUBSCRIPT, "", (new, *use.subscripts), span=node.span)
    return node


def is_unnamed_constant(term: Node) -> bool:
    term = term.args[0] if term.kind is Kind.NEGATIVE else term
    return spelling(term).rstrip(".′'") in conventions.UNNAMED_CONSTANTS


def without_constants(formula: Node) -> Node:
    terms = formula.args if formula.kind is Kind.SUM else ()
    kept = tuple(each for each in terms if not is_unnamed_constant(each))
    return replace(formula, args=kept) if kept[1:] else kept[0] if kept else formula
