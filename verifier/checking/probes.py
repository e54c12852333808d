"""Questions about a statement that a few numbers can answer."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from verifier.checking.engines import Engines
from verifier.document.notation.forms import is_literal, rounded_decimal
from verifier.elaborate.reading import Reading
from verifier.reading.syntax import Kind, Link
from verifier.terms import Op, Statement, Symbol, Term, make, number, rewrite, subterms, zero

_REMOVING = frozenset(
    {Op.INTEGRAL, Op.DERIVATIVE, Op.LIMIT, Op.BINOMIAL, Op.SUM, Op.NAMED, Op.BLOCK, Op.COS, Op.COSH}
    | {Op.DIV}
)
_SYMBOLS = 3


def vanishes(link: Link, statement: Statement, engines: Engines) -> bool:
    """Whether an equation is 0 = 0, though neither side is written as a number."""
    if statement.claim.op != Op.EQUAL or is_literal(link.left) or is_literal(link.right):
        return False
    right = statement.claim.args[1]
    return engines.agrees(
        Statement(make(Op.EQUAL, right, zero(right.shape)), statement.assumptions), thorough=True
    )


def moves_with(statement: Statement, symbol: Symbol, engines: Engines) -> bool:
    """Whether the side that has a symbol may depend on it."""
    side = next((each for each in statement.claim.args[:2] if symbol in each.free), None)
    bounds = tuple(x for x in statement.assumptions if x.op != Op.EQUAL or symbol not in x.free)
    may_cancel = any(each.op == Op.EQUAL for each in bounds)
    if side is None or not (may_cancel or any(_may_lose(x, symbol) for x in subterms(side))):
        return True
    return _moves(side, [symbol], replace(statement, assumptions=bounds), engines)


def _may_lose(term: Term, symbol: Symbol) -> bool:
    is_repeated = term.op == Op.ADD and sum(symbol in each.free for each in term.args) > 1
    return is_repeated or term.op in _REMOVING


def is_lopsided(statement: Statement, engines: Engines) -> bool:
    """Whether one side depends on something that the other lacks, and no equation ties to it."""
    left, right = (each.free for each in statement.claim.args[:2])
    equations = (x for x in statement.assumptions if Op.EQUAL in (it.op for it in subterms(x)))
    tied = frozenset().union(*(each.free for each in equations if len(each.free) > 1))
    alone = sorted(each for each in (left ^ right) - tied if not each.integer)
    return any(moves_with(statement, each, engines) for each in alone[:_SYMBOLS])


def is_never_true(link: Link, reading: Reading, engines: Engines) -> bool:
    """Whether one side of a failing equation is a literal, and the facts fix the other too."""
    statement = reading.statement
    if statement.claim.op != Op.EQUAL or not is_literal(link.right) or reading.choices.premise:
        return False
    symbols = [each for each in statement.claim.free if not each.integer]
    is_assumed = not reading.choices.equations and not any(
        d.is_solution or is_literal(d.body) for d in reading.used
    )
    return is_assumed and not _moves(statement.claim.args[0], symbols, statement, engines)


def _moves(side: Term, symbols: Sequence[Symbol], statement: Statement, engines: Engines) -> bool:
    others = {each: replace(each, name=f"another {each.name}") for each in symbols}

    def rename(term: Term) -> Term:
        is_own = isinstance(term.data, Symbol) and term.data in others
        return make(term.op, *term.args, data=others[term.symbol]) if is_own else term

    renamed = (rewrite(each, rename) for each in statement.assumptions)
    assumptions = tuple(dict.fromkeys((*statement.assumptions, *renamed)))
    return not engines.agrees(Statement(make(Op.EQUAL, side, rewrite(side, rename)), assumptions))


def agrees_roughly(link: Link, reading: Reading, engines: Engines) -> bool:
    """Whether the sides are within 2%, where numbers that went into them may have been rounded."""
    sides = [each for each in (link.left, link.right) if not rounded_decimal(each)]
    is_exact = len(sides) < 2 and is_literal(sides[0]) if sides else False
    nodes = (node for each in (*sides, *(d.body for d in reading.used)) for node in each.walk())
    has_decimals = any(node.kind is Kind.NUMBER and "." in node.text for node in nodes)
    claim = reading.statement.claim
    if is_exact or not has_decimals or claim.op != Op.EQUAL or not claim.args[0].shape.is_scalar:
        return False
    left, right = claim.args
    gap = make(Op.ABS, make(Op.ADD, left, make(Op.NEG, right)))
    within = make(Op.AT_MOST, gap, make(Op.MUL, number(Fraction(1, 50)), make(Op.ABS, left)))
    return engines.agrees(replace(reading.statement, claim=within))
