"""What an exercise lends to its solutions, beside its declarations."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from verifier.document.chance_roles import has_chance
from verifier.document.facts import (
    EVERYWHERE,
    Behaviour,
    Fact,
    Property,
    Quality,
    Relation,
)
from verifier.document.model import Model
from verifier.document.notation.definitions import Definition, is_density
from verifier.document.randomness import Distribution, Independence, Markov, Members, Takes
from verifier.reading.document import Words
from verifier.reading.syntax import Link

_OF_A_LAW = (Quality.RANDOM, Quality.BINARY, Quality.IDENTICAL)


def goals_of(background: Model) -> tuple[Link, ...] | None:
    """`None` unless it is an exercise, which has goals or says that it has none."""
    goals = tuple(each.link for each in background.items if "goal" in each.formula.directives)
    openings = (each.parts[0] for each in background.document.paragraphs)
    has_none = any(isinstance(x, Words) and x.text.startswith("No goal:") for x in openings)
    return goals if goals or has_none else None


def suppositions_of(background: Model) -> list[Fact[Any]]:
    """What an exercise says in words of its random variables and functions."""
    places = [each.place for each in background.items if "goal" in each.formula.directives]
    return [
        replace(fact, scope=EVERYWHERE, origin=fact.origin._replace(place=-1, sentence=-1))
        for fact in background.facts
        if places and fact.scope.start <= places[0] < fact.scope.end and _is_supposed(fact)
    ]


def _is_supposed(fact: Fact[Any]) -> bool:
    match body := fact.body:
        case Definition():
            is_a_factorisation = is_density(body.use) and body.link and body.link.sign == "="
            return bool(is_a_factorisation) and not fact.rests_on
        case Relation():
            return has_chance(body.link.left) and not fact.rests_on
        case Property():
            return body.quality in _OF_A_LAW
    return isinstance(body, Independence | Markov | Takes | Behaviour | Distribution | Members)
