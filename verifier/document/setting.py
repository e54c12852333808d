"""All that bears on the meaning of one link."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property

from verifier.document import conventions
from verifier.document.answers import is_marked
from verifier.document.facts import Fact, How, Quality, Range, Relation, Sort
from verifier.document.notation.definitions import Definition
from verifier.document.notation.forms import is_bound
from verifier.document.notation.names import Name, Slot, names_in, use_of
from verifier.document.notation.sizes import Rank
from verifier.document.symbols import Symbols, as_fact
from verifier.document.usage import Usage
from verifier.document.visibility import NOTHING, Facts
from verifier.reading.syntax import Kind, Node

_OF_MATRICES = (
    *(Quality.SQUARE, Quality.SYMMETRIC, Quality.SKEW, Quality.DIAGONAL, Quality.LOWER),
    *(Quality.UPPER, Quality.IDEMPOTENT, Quality.PROJECTION, Quality.DEFINITE),
    *(Quality.SEMIDEFINITE, Quality.INVERTIBLE, Quality.ORTHOGONAL, Quality.ORTHONORMAL),
    *(Quality.ORTHOGONAL_COLUMNS, Quality.ORTHONORMAL_ROWS, Quality.COMMUTING),
    *(Quality.INVOLUTORY, Quality.TRACELESS, Quality.STOCHASTIC),
)
_OF_VECTORS = (Quality.ORTHOGONAL, Quality.ORTHONORMAL)


@dataclass(frozen=True)
class Setting:
    declared: Symbols
    usage: Usage
    subject: Node
    """The first side of the link's chain."""
    facts: Facts = NOTHING
    meaningless: set[Definition] = field(default_factory=set)
    """The definitions of the running text that were found to have no meaning here."""

    def sort(self, slot: Slot) -> Fact[Sort] | None:
        """What the text has said a symbol is. A bold letter's sort is its plain twin's too."""
        facts = [each for each in self.facts.about(slot.name.base) if type(each.body) is Sort]
        if not facts:
            return None
        twin = slot._replace(name=slot.name.twin)
        own = (each for each in facts if each.body.slot == slot)
        shared = (each for each in facts if each.body.slot == twin and each.body.rank)
        is_apart = self.usage.uses_both_weights(slot)
        return next(own, None) or (None if is_apart else next(shared, None))

    def firm_rank(self, slot: Slot) -> Rank | None:
        """What this very section has said a symbol is. Another section's word is only a clue."""
        fact = self.sort(slot)
        if fact and fact.origin.section == self.usage.section:
            return fact.body.rank
        stated = (
            each
            for each in self.facts.qualities(slot.name)
            if each.origin.how is not How.CONVENTION
        )
        subjects = ((each.body.quality, use) for each in stated for use in each.body.subjects)
        qualities = {quality for quality, use in subjects if use.slot.indices == slot.indices}
        if slot.name.letter.isupper() and not qualities.isdisjoint(_OF_MATRICES):
            return Rank.MATRIX
        return None if qualities.isdisjoint(_OF_VECTORS) else Rank.COLUMN

    def costs(self, slot: Slot) -> list[float]:
        fact = self.sort(slot)
        return self.usage.costs(slot, fact.body.rank if fact else None)

    def introduces(self, name: Name) -> bool:
        """Whether the text has made a symbol of a letter that would else be a constant."""
        bounds = (each.body.link for each in self.facts.of(Relation, [name.base]))
        is_bounded = any(
            is_bound(each) and names_in(each.left, each.right) == [name] for each in bounds
        )
        is_probability = self.facts.has(name, Quality.PROBABILITY, Quality.NEW)
        is_defined = any(not each.rests_on for each in self.facts.definitions(Slot(name)))
        return is_bounded or is_probability or is_defined or self.sort(Slot(name)) is not None

    @cached_property
    def symbols(self) -> Symbols:
        """What is declared, with the ranges that the text has given its indices."""
        stated = {
            each.body.letter: (each.body.first, each.body.last) for each in self.facts.of(Range)
        }
        ranges = {**stated, **self.declared.ranges}
        return replace(self.declared, ranges=ranges) if stated else self.declared

    def fact_of(self, definition: Definition) -> Fact[Definition]:
        stated = (
            each for each in self.facts.definitions(definition.slot) if each.body is definition
        )
        return next(stated, None) or as_fact(definition)

    def is_binding(self, definition: Definition, *, under_a_derivative: bool) -> bool:
        """Whether a name has that value wherever it stands.

        A variable has its solution, or a special value, at one point only. Data stay fixed under a
        derivative, though a model says how they arose.
        """
        name = definition.use.name
        if definition.is_passing:
            return False
        if (
            definition.is_solution
            and not is_marked(name)
            and not definition.use.labelled().name.label
        ):
            return False
        terms = definition.body.args if definition.body.kind is Kind.SUM else ()
        is_model = any(use.name.letter in conventions.NOISE for use in map(use_of, terms) if use)
        return not (under_a_derivative and (is_model or self.facts.has(name, Quality.FIXED)))
