"""Functions of numbers applied to each entry, and functions of vectors applied to each row."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from verifier.elaborate.drafts import ENTRYWISE, Draft, Pending
from verifier.terms import (
    ONE,
    Nature,
    Op,
    Shape,
    ShapeError,
    Symbol,
    Term,
    fresh,
    make,
    number,
    size,
    substitute,
    var,
    with_nature,
)

_OF_VECTORS, _OF_ARRAYS = with_nature(Nature.OF_VECTORS), with_nature(Nature.OF_ARRAYS)
OPERATIONS = _OF_VECTORS | _OF_ARRAYS | {Op.ADD, Op.DIV, Op.POW, Op.MIN, Op.MAX}
"""Those that may act on each entry."""
_RESULTS = (OPERATIONS - {Op.ADD, Op.DIV, Op.POW, Op.EXP}) | {Pending.EACH, Pending.ALONG}


def applies(node: Draft, axes: Sequence[int]) -> bool:
    """Whether an operation acts on each entry. `axes` is 0 for a scalar, 1 or 2 otherwise."""
    if node.op in _OF_VECTORS:
        return axes[0] == 1
    if node.op is Op.ADD:
        scalars = [arg for arg, count in zip(node.args, axes, strict=True) if not count]
        is_literal = bool(scalars) and not any(each.free for each in scalars)
        return is_literal and _has_entrywise(node, axes)
    if node.op is Op.DIV:
        return bool(axes[1]) and (node.data == ENTRYWISE or is_result(node.args[1], axes[1]))
    if node.op is Op.POW:
        return not axes[1] and _has_entrywise(node, axes)
    return True


def _has_entrywise(node: Draft, axes: Sequence[int]) -> bool:
    pairs = zip(node.args, axes, strict=True)
    return node.data == ENTRYWISE or any(is_result(arg, count) for arg, count in pairs if count)


def is_result(node: Draft, axes: int = 2) -> bool:
    """Whether an array was made entry by entry, so that arithmetic on it is meant that way too."""
    if node.op in (Op.NAMED, Op.NEG, Op.POW):
        return is_result(node.args[0], axes)
    if node.op is Op.ADD:
        return any(is_result(arg, axes) for arg in node.args)
    return node.op in _RESULTS or (node.op in (Op.EXP, Op.HADAMARD) and axes == 1)


def by_entries(node: Draft) -> Draft:
    """The same arithmetic, but on each entry of whatever is a vector or a matrix."""
    if node.op not in (Op.ADD, Op.DIV, Op.POW, Op.NEG):
        return node
    data = None if node.op is Op.NEG else ENTRYWISE
    return Draft(node.op, tuple(map(by_entries, node.args)), data, node.span)


def zipped(op: Op, operands: Sequence[Term]) -> Term:
    """An operation on corresponding entries. A scalar stands for each."""
    shape = next((each.shape for each in operands if not each.shape.is_scalar), None)
    if shape is None:
        return make(op, *operands)
    if any(each.shape != shape and not each.shape.is_scalar for each in operands):
        raise ShapeError("their entries do not correspond")
    if op is Op.ADD:
        ones = make(Op.ONES, data=shape)
        return make(
            op, *(each if each.shape == shape else make(Op.MUL, each, ones) for each in operands)
        )
    return _tabulated(
        shape, operands, lambda *at: make(op, *(_entry(each, *at) for each in operands))
    )


def each(variable: Term, body: Term, whole: Term) -> Term:
    def value(*at: Term) -> Term:
        return substitute(body, {variable.symbol: _entry(whole, *at)})

    return value() if whole.shape.is_scalar else _tabulated(whole.shape, [body, whole], value)


def along(variable: Term, body: Term, whole: Term) -> Term:
    if whole.shape.is_scalar:
        raise ShapeError("expected a vector")
    if whole.shape.is_column:
        return substitute(body, {variable.symbol: whole})
    row = _index("i", body, whole)
    point = make(Op.TRANSPOSE, whole if whole.shape.rows == ONE else make(Op.ROW, whole, row))
    value = substitute(body, {variable.symbol: point})
    value = value if value.shape.is_scalar else make(Op.TRANSPOSE, value)
    return value if whole.shape.rows == ONE else make(Op.STACK, row, value, data=whole.shape.rows)


def _index(name: str, *terms: Term) -> Term:
    return var(fresh(Symbol(name, integer=True), *terms))


def _entry(whole: Term, *at: Term) -> Term:
    if whole.shape.is_scalar:
        return whole
    is_row = len(at) == 1 and not whole.shape.is_column
    return make(Op.ENTRY, make(Op.TRANSPOSE, whole) if is_row else whole, *at)


def _tabulated(shape: Shape, within: Sequence[Term], entry: Callable[..., Term]) -> Term:
    i, j = _index("i", *within), _index("j", *within)
    if shape.is_column:
        return make(Op.STACK, i, entry(i), data=shape.rows)
    if shape.rows == ONE:
        return make(Op.TRANSPOSE, make(Op.STACK, j, entry(j), data=shape.columns))
    row = make(Op.TRANSPOSE, make(Op.STACK, j, entry(i, j), data=shape.columns))
    return make(Op.STACK, i, row, data=shape.rows)


def every(op: Op, left: Term, right: Term) -> Term:
    """A comparison of each entry. A scalar stands for each."""
    shape = max(left.shape, right.shape, key=lambda each: not each.is_scalar)
    places = [
        (_index(x, left, right), dim) for x, dim in zip("ij", shape, strict=True) if dim != ONE
    ]
    relation = make(op, *(_entry(each, *(at for at, _ in places)) for each in (left, right)))
    for index, dim in places:
        relation = make(Op.FORALL, index, relation, number(1), size(dim))
    return relation
