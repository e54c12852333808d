"""The symbol at a place, and where the document gives it its meaning."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from verifier.document.facts import Fact, How
from verifier.document.model import Item, Model
from verifier.document.notation.laws import Law
from verifier.document.notation.names import Name, Slot, Use, names_in, use_of
from verifier.document.notation.parts import roots
from verifier.document.roles import Role
from verifier.document.setting import Setting
from verifier.reading.document import Formula
from verifier.reading.source import Source
from verifier.reading.syntax import Node


class Symbol(NamedTuple):
    formula: Formula
    node: Node
    use: Use


class Place(NamedTuple):
    source: Source
    offset: int


def symbol_at(model: Model, offset: int) -> Symbol | None:
    """The whole of `x_n`, unless the place is in its subscript."""
    for formula in model.document.formulas:
        if formula.source.path == model.document.path and offset in range(*formula.span):
            nodes = (n for root in roots(formula) for n in root.walk() if offset in range(*n.span))
            found = [Symbol(formula, node, use) for node in nodes if (use := use_of(node))]
            letter = found[-1].use.name.letter if found else None
            return next((each for each in found if each.use.name.letter == letter), None)
    return None


def meaning_of(model: Model, symbol: Symbol) -> Place | None:
    """Its definition in scope, or else where it is declared or described."""
    order = {id(each): at for at, each in enumerate(model.document.formulas)}
    before = [each for each in model.items if order[id(each.formula)] <= order[id(symbol.formula)]]
    if not before:
        return None
    setting, use = before[-1].setting, symbol.use
    for slot in (use.labelled(count).slot for count in range(len(use.subscripts), -1, -1)):
        places = (*_defined(setting, slot), *_declared(before, slot.name))
        if place := next(iter(places), None) or next(_described(setting, slot), None):
            return place
    return None


def _defined(setting: Setting, slot: Slot) -> Iterator[Place]:
    for each in (
        *(fact.body for fact in setting.facts.definitions(slot)),
        *setting.declared.definitions.get(slot, ()),
    ):
        if each.source and each.link and not setting.fact_of(each).rests_on:
            yield Place(each.source, each.link.left.span.start)


def _declared(items: list[Item], name: Name) -> Iterator[Place]:
    for item in reversed(items):
        if item.role in (Role.DECLARATION, Role.DEFINITION):
            for node in item.link.left.walk():
                use = use_of(node)
                is_subject = item.role is Role.DECLARATION or name in names_in(item.link.left)[:1]
                if use and is_subject and name in (use.name, use.labelled().name):
                    yield Place(item.formula.source, node.span.start)


def _described(setting: Setting, slot: Slot) -> Iterator[Place]:
    laws = (each for each in setting.facts.of(Law, [slot.name.base]) if each.body.use.slot == slot)
    facts: list[Fact[Any] | None] = [setting.sort(slot), *laws, *setting.facts.qualities(slot.name)]
    for fact in filter(None, facts):
        if fact.origin.source and fact.origin.how is not How.CONVENTION:
            yield Place(fact.origin.source, fact.origin.offset)
