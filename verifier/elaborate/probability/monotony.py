"""Whether a function of one scalar rises or falls, for a change of variable."""

from __future__ import annotations

from typing import NamedTuple

from verifier.elaborate.drafts import Draft, Pending, Unknown, constant, difference, draft
from verifier.elaborate.expressions import inverses
from verifier.elaborate.probability.nodes import bare, numeral, product, rewriter
from verifier.terms import Nature, Op, with_nature

_RISING = with_nature(Nature.RISING) | {Op.ADD}


class Solution(NamedTuple):
    value: Draft
    is_rising: bool
    needs: tuple[Draft, ...]
    """What must hold for the target to be reached."""
    signs: tuple[Draft, ...]
    """What must hold for `is_rising` to be right."""


def solved(side: Draft, unknown: Unknown, target: Draft, *, is_positive: bool) -> Solution | None:
    """The one value of an unknown at which a side is a target, if the side is monotone in it."""
    if (value := inverses.solved(side, unknown, target)) is None:
        return None
    is_rising, needs, signs = True, list[Draft](), list[Draft]()
    node = bare(side)
    while node.data != unknown:
        if ratio := inverses.linear_ratio(node, unknown):
            (a, b), (c, d) = ratio
            turn = difference(product(a, d), product(b, c))
            signs.append(draft(Op.LESS, constant(0), turn))
            break
        own = next(each for each in node.args if unknown in each.free)
        is_signed = not (is_positive and bare(own).data == unknown)
        if (slope := _slope(node, own, is_signed=is_signed)) is None:
            return None
        if node.op in (Op.EXP, Op.POW, Op.INVERSE):
            reached = inverses.solved(_cut(side, node, unknown), unknown, target)
            needs += [draft(Op.LESS, constant(0), reached)] if reached else []
        is_negated = slope.op == Op.NEG
        size = slope.args[0] if is_negated else slope
        number = numeral(size)
        signs += [] if number else [draft(Op.LESS, constant(0), size)]
        is_rising ^= is_negated != bool(number and number < 0)
        node = bare(own)
    return Solution(value, is_rising, tuple(needs), tuple(signs))


def _slope(node: Draft, own: Draft, *, is_signed: bool) -> Draft | None:
    """Something that has the sign of one operation's derivative by an operand."""
    others = [each for each in node.args if each is not own]
    is_first = node.args[0] is own
    if node.op in _RISING:
        return constant(1)
    if node.op == Op.NEG or (node.op == Op.INVERSE and not is_signed):
        return constant(-1)
    if node.op == Op.MUL or (
        is_first and (node.op == Op.DIV or (node.op == Op.POW and not is_signed))
    ):
        return product(*others)
    return draft(Op.NEG, *others) if node.op == Op.DIV and not is_signed else None


def _cut(side: Draft, part: Draft, unknown: Unknown) -> Draft:
    """A side with the unknown in place of one part of it."""
    stand_in = draft(Pending.UNKNOWN, data=unknown)
    return rewriter(lambda each: stand_in if each is part else None)(side)
