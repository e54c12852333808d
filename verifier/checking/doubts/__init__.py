"""Signs that a reading is not all that its author meant. They come from the document alone."""

from __future__ import annotations

from verifier.checking.doubts import (
    book,
    chance,
    exercise,
    functions,
    gaps,
    notation,
    sides,
    symbols,
)
from verifier.checking.doubts.chance import unheeded
from verifier.checking.doubts.doubt import NO_IDENTITY, Doubt, decisive
from verifier.checking.doubts.notation import sums_silently
from verifier.checking.doubts.symbols import remote, written_out
from verifier.document.model import Item
from verifier.elaborate.reading import Reading

__all__ = [
    "NO_IDENTITY",
    "Doubt",
    "decisive",
    "doubts_about",
    "is_closed",
    "remote",
    "sums_silently",
    "unheeded",
    "written_out",
]

_ALWAYS = (chance.about_laws, notation.about_the_identity, notation.about_induction)
_UNLESS_DECLARED = (
    gaps.about_words,
    gaps.about_definitions,
    notation.about_notation,
    book.about_the_book,
    chance.about_relatives,
    chance.about_priors,
    functions.about_functions,
    symbols.about_later_names,
    symbols.about_values,
    symbols.about_numbers,
    symbols.about_solutions,
    gaps.about_gaps,
    notation.about_indices,
    symbols.about_ties,
    chance.about_strangers,
    sides.about_variables,
    sides.about_labels,
)
"""The first doubt is the one that is shown."""


def is_closed(item: Item, reading: Reading) -> bool:
    """Whether the document's own declarations say all there is to know."""
    own = item.own
    is_declared = all(each in own.definitions.get(each.slot, ()) for each in reading.used)
    return is_declared and all(each.slot in own.shapes for each in reading.symbols)


def doubts_about(item: Item, reading: Reading) -> list[Doubt]:
    is_declared = is_closed(item, reading) and bool(reading.symbols or not reading.guesses)
    is_declared &= bool(item.own.shapes or item.from_book or not reading.has_chance)
    rules = _ALWAYS if is_declared else (*_ALWAYS, *_UNLESS_DECLARED)
    return [doubt for rule in (*rules, exercise.about_the_chapter) for doubt in rule(item, reading)]
