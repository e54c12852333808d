"""Sizes and number sets as they are written."""

from __future__ import annotations

from enum import IntEnum
from functools import reduce

from verifier.document.notation.names import unbracketed, whole_name
from verifier.reading.syntax import Kind, Node
from verifier.terms import ONE, SCALAR, Dim, Shape


class Rank(IntEnum):
    SCALAR = 0
    COLUMN = 1
    MATRIX = 2
    ROW = 3

    @staticmethod
    def of(shape: Shape) -> Rank:
        if shape.is_column:
            return Rank.SCALAR if shape.is_scalar else Rank.COLUMN
        return Rank.ROW if shape.rows.constant == 1 else Rank.MATRIX


def dim_of(node: Node) -> Dim | None:
    """The size that a node spells, such as `N`, `n_1`, `2D` or `M - 1`."""
    node = unbracketed(node)
    if name := whole_name(node):
        return Dim.of(str(name))
    if node.kind is Kind.NUMBER:
        return Dim.of(int(node.text)) if node.text.isdigit() and len(node.text) < 20 else None
    if node.kind not in (Kind.SUM, Kind.JUXTAPOSED, Kind.NEGATIVE):
        return None
    parts = [dim for dim in map(dim_of, node.args) if dim is not None]
    if len(parts) < len(node.args):
        return None
    if node.kind is Kind.NEGATIVE:
        return parts[0] * Dim.of(-1)
    return reduce(Dim.__add__ if node.kind is Kind.SUM else Dim.__mul__, parts)


def set_letter(node: Node) -> str:
    """`R`, `N`, `Z`, `S` or `C` for a number set or a power of one, else nothing."""
    is_indexed = node.kind is Kind.SUBSCRIPT and node.args[1].kind is not Kind.MARK
    while node.kind in (Kind.POWER, Kind.SUBSCRIPT, Kind.ACCENT):
        node = node.args[0]
    if node.kind is not Kind.LETTER:
        return ""
    # A calligraphic C or N with a subscript is a class or a neighbourhood.
    is_marked = bool(node.font) and not (node.font == "cal" and is_indexed)
    return {"ℝ": "R", "ℜ": "R", "ℕ": "N", "ℤ": "Z", "ℂ": "C"}.get(node.text) or (
        node.text if node.text == "R" or (node.text in "NZSC" and is_marked) else ""
    )


def shape_of_set(node: Node) -> Shape | None:
    """The shape of the members of `R`, `R^N`, `R^{N×M}` or `S^n`."""
    if not set_letter(node):
        return None
    if node.kind is not Kind.POWER or node.args[1].kind is Kind.MARK:
        return SCALAR
    exponent = unbracketed(node.args[1])
    factors = exponent.args if exponent.kind is Kind.TIMES else (exponent,)
    match [dim_of(factor) for factor in factors]:
        case [Dim() as rows]:
            return Shape(rows, rows if set_letter(node) == "S" else ONE)
        case [Dim() as rows, Dim() as columns]:
            return Shape(rows, columns)
    return None
