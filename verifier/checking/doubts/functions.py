"""Functions of which the text gives no formula, or only part of one."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from verifier.checking.doubts.doubt import Doubt
from verifier.document import conventions
from verifier.document.facts import Behaviour, Fact, Relation
from verifier.document.model import Item
from verifier.document.notation.definitions import Definition
from verifier.document.notation.forms import has, is_literal
from verifier.document.notation.names import call_of, calls_in, names_in
from verifier.document.roles import Role
from verifier.document.visibility import is_underived
from verifier.elaborate.expressions.progressions import INDEX
from verifier.elaborate.reading import Reading
from verifier.reading.syntax import Kind
from verifier.terms import Op, Symbol, Term, subterms, unfold

_PROPERTIES = (Op.CONVEX, Op.INCREASING, Op.SMOOTH, Op.LIPSCHITZ)


def about_functions(item: Item, reading: Reading) -> Iterator[Doubt]:
    for definition in reading.used:
        if _ignores_its_argument(definition, item):
            reason = f"it is not said how `{definition.use.name}` depends on its argument"
            yield Doubt(reason, "write the argument into its formula", True)
    for each in reading.unmatched:
        if each.arguments and reading.symbols[each] not in quantified(reading):
            head = str(each.name) if str(each.name).endswith(")") else f"{each.name}(x)"
            yield Doubt(f"`{each.name}` is not defined", f"write `Let ${head} := …$.`", True)
    has_ends = has(item.link.left, Kind.EVALUATED, Kind.INTEGRAL)
    for each in reading.undeclared if has_ends else ():
        if each.arguments and _has_unused_values(each.name.letter, reading):
            reason = f"the values that `{each.name.letter}` has at given points were not used"
            yield Doubt(reason, "write them into the step", True)
    if _speaks_of_a_function(reading):
        reason = "it may state a property of a function that is not defined"
        is_a_rule = item.role is Role.CLAIM and (_calculates(reading) or is_an_expansion(reading))
        yield Doubt(reason, "write `Let $f(x) := …$.`, or `Assume that` before it", not is_a_rule)


def _has_unused_values(letter: str, reading: Reading) -> bool:
    """`u(a) = 0` or `u′(0) = 1`."""
    facts, bases = reading.setting.facts, [letter, letter + conventions.SLOPES[0]]
    stated: list[Fact[Any]] = [*facts.of(Definition, bases), *facts.of(Relation, bases)]
    links = filter(None, (each.body.link for each in stated if each not in reading.facts))
    calls = (call_of(each.left) for each in links if each.sign == "=" and is_literal(each.right))
    return any(each and each.arguments and each.name.letter == letter for each in calls)


def _ignores_its_argument(definition: Definition, item: Item) -> bool:
    """Whether a formula for `L(α)` has no α, and the link takes it at another point."""
    written = names_in(definition.body)
    hidden = {name.letter for name in definition.parameters if name not in written}
    if not (written and definition.link and definition.link.sign == "="):
        return False
    calls = (each for side in (item.link.left, item.link.right) for each in calls_in(side))
    groups = (each.arguments for each in calls if each.name == definition.use.name)
    others = (each for each in groups if each and each != definition.use.arguments)
    return any(name.letter in hidden for each in others for name in names_in(each))


def quantified(reading: Reading) -> frozenset[Symbol]:
    """The point of an expansion; or the constants and the points of a function with a property."""
    claim = reading.statement.claim
    if is_an_expansion(reading):
        return claim.args[4].free
    properties = [x for x in subterms(*reading.statement.assumptions) if x.op in _PROPERTIES]
    optima = (x for x in reading.statement.assumptions if x.args[-1].op in (Op.ARGMIN, Op.ARGMAX))
    described = frozenset().union(*(each.free for each in (*properties, *optima)))
    calls = (x for x in subterms(claim) if x.op == Op.CALL and x.symbol in described)
    points = (each for call in calls for each in call.free)
    return described.union(each for each in points if len(each.name) == 1)


def _calculates(reading: Reading) -> bool:
    operations = {each.op for each in subterms(reading.statement.claim.args[0])}
    return not operations.isdisjoint((Op.DERIVATIVE, Op.INTEGRAL, Op.LIMIT))


def is_an_expansion(reading: Reading) -> bool:
    return reading.statement.claim.op in (Op.BIG_O, Op.LITTLE_O)


def _speaks_of_a_function(reading: Reading) -> bool:
    """Whether an undefined function is at other points on one side, or has its slope given."""
    described = {each.body.name for each in reading.setting.facts.of(Behaviour) if not each.denied}
    related = reading.setting.facts.select(Relation, is_underived)
    unknown = {
        name for x in related for name in names_in(x.body.link.left) if x not in reading.grounds
    }
    known = described - unknown
    functions = {reading.symbols[each] for each in reading.undeclared if each.name not in known}

    claim = reading.statement.claim
    averaged = {
        each
        for each in (subterms(claim) if reading.has_chance else ())
        if all(arg.op == Op.VAR for arg in each.args) or not each.free <= claim.free
    }

    def calls(side: Term) -> set[Term]:
        found = (term for term in subterms(side) if term.op == Op.CALL and term.symbol in functions)
        return {
            term for term in found if all(each.name != INDEX.base for each in term.free)
        } - averaged

    left, right = reading.statement.claim.args[:2]
    premise = reading.statement.assumptions[-1:] if reading.choices.premise else ()
    slope = unfold(left)
    is_an_ode = slope.op == Op.DERIVATIVE and slope.args[0] in calls(slope)
    return calls(left) != calls(right) or is_an_ode or any(map(calls, premise))
