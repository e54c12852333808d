"""The inverse of a function, found by undoing its formula from the outside in."""

from __future__ import annotations

from verifier.elaborate.drafts import Draft, Pending, Unknown, constant, difference, draft
from verifier.terms import OPERATIONS, Op

_PAIRS = {
    **{op: each.inverse for op, each in OPERATIONS.items() if each.inverse},
    **{op: op for op in (Op.NEG, Op.INVERSE, Op.TRANSPOSE)},
}
_OPPOSITES = _PAIRS | {after: before for before, after in _PAIRS.items()}
_Line = tuple[Draft, Draft]
"""A slope and an offset."""


def solved(side: Draft, unknown: Unknown, target: Draft) -> Draft | None:
    """The value of an unknown at which a side is a target, on the principal branch."""
    while side.data != unknown:
        if side.op is Op.NAMED:
            side = side.args[0]
        elif side.op is Pending.EACH:
            entry, body, side = side.args
            if (inverse := solved(body, entry.data, entry)) is None or unknown in body.free:
                return None
            target = draft(Pending.EACH, entry, inverse, target)
        elif ratio := linear_ratio(side, unknown):
            (a, b), (c, d) = ratio
            above = difference(draft(Op.MUL, target, d), b)
            return draft(Op.DIV, above, difference(a, draft(Op.MUL, target, c)))
        elif (
            len(own := [each for each in side.args if unknown in each.free]) != 1
            or (undone := _undone(side, own[0], target)) is None
        ):
            return None
        else:
            side, target = own[0], undone
    return target


def linear_ratio(node: Draft, unknown: Unknown) -> tuple[_Line, _Line] | None:
    """The coefficients of `(a x + b) / (c x + d)`, where x is both above and below."""
    if node.op != Op.DIV or not all(unknown in each.free for each in node.args):
        return None
    above, below = (_line(each, unknown) for each in node.args)
    return (above, below) if above and below else None


def _line(node: Draft, unknown: Unknown) -> _Line | None:
    if unknown not in node.free:
        return constant(0), node
    if node.data == unknown:
        return constant(1), constant(0)
    lines = [*filter(None, (_line(each, unknown) for each in node.args))]
    if len(lines) < len(node.args):
        return None
    if node.op in (Op.ADD, Op.NEG):
        slopes, offsets = zip(*lines, strict=True)
        return draft(node.op, *slopes), draft(node.op, *offsets)
    fixed = [each for each in node.args if unknown not in each.free]
    if node.op != Op.MUL or len(fixed) != len(lines) - 1:
        return None
    slope, offset = next(x for x, arg in zip(lines, node.args, strict=True) if arg not in fixed)
    return draft(Op.MUL, *fixed, slope), draft(Op.MUL, *fixed, offset)


def _undone(node: Draft, own: Draft, target: Draft) -> Draft | None:
    place = node.args.index(own)
    before, after = node.args[:place], node.args[place + 1 :]
    match node.op:
        case Op.ADD:
            return difference(target, draft(Op.ADD, *before, *after))
        case Op.MUL | Pending.DOT:
            left, right = ([draft(Op.INVERSE, x) for x in xs[::-1]] for xs in (before, after))
            return draft(Op.MUL, *left, target, *right)
        case Op.DIV:
            return draft(Op.DIV, *before, target) if before else draft(Op.MUL, target, *after)
        case Op.POW if after:
            return draft(Op.POW, target, draft(Op.DIV, constant(1), *after))
        case Op.POW:
            return draft(Op.DIV, draft(Op.LN, target), draft(Op.LN, *before))
        case Op() as op if op in _OPPOSITES:
            return draft(_OPPOSITES[op], target)
    return None
