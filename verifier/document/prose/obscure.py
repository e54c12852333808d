"""The names of which a sentence says something that no table knows."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from verifier.document.prose.descriptions import (
    MODIFIERS,
    PART_WORDS,
    Grammar,
    is_attribute,
    is_word,
    subjects_of,
)
from verifier.document.prose.english import POSSESSIVES, WHOSE
from verifier.document.prose.sentences import Mention
from verifier.document.prose.vocabulary import Cue
from verifier.reading.syntax import Node

_OBSCURE = (Cue.UNKNOWN, Cue.OF, Cue.SATISFIES, Cue.VANISHES, Cue.ZERO, *PART_WORDS)


def owners(grammar: Grammar) -> list[Node]:
    """The names that are described through something of theirs."""
    return [*_possessors(grammar), *_relatively_owning(grammar)]


def _possessors(grammar: Grammar) -> Iterator[Node]:
    """The names of which a clause such as "and their squares sum to n" speaks."""
    tokens = grammar.tokens
    for place, (word, following) in enumerate(pairwise(tokens)):
        is_possessive = is_word(word, *POSSESSIVES)
        opens = place and tokens[place - 1].meaning in (Cue.AND, Cue.COMMA, Cue.BUT)
        names = any(map(subjects_of, tokens[place + 2 : place + 3]))
        complements = pairwise(tokens[place + 2 : place + 6])
        names |= any(
            a.meaning is Cue.IS and isinstance(b, Mention) and b.chain is not None
            for a, b in complements
        )
        opens = opens and place + 2 < len(tokens)
        if is_possessive and opens and following.meaning is Cue.UNKNOWN and not names:
            yield from grammar.nearest_subjects(place)


def _relatively_owning(grammar: Grammar) -> Iterator[Node]:
    """The N of "N, whose square is zero"."""
    tokens = grammar.tokens
    for place in (at for at, word in enumerate(tokens) if is_word(word, WHOSE)):
        rest = [each.meaning for each in tokens[place + 1 : place + 6]]
        is_a_part = any(each in PART_WORDS for each in rest)
        is_a_value = not {Cue.ZERO, Cue.VANISHES, Cue.ONE}.isdisjoint(rest)
        if is_a_value and not is_a_part:
            yield from grammar.nearest_subjects(place)


def obscure_names(grammar: Grammar) -> Iterator[tuple[Node, bool]]:
    """The names that have words beside them which no table knows, and whether as predicates."""
    tokens = grammar.tokens
    for place, token in enumerate(tokens):
        start, end = grammar.phrase_start(place), place + 1
        while end < len(tokens) and (
            tokens[end].meaning in (*MODIFIERS, Cue.IS, Cue.WHICH, Cue.WITH, Cue.AND)
            or is_attribute(tokens[end])
        ):
            end += 1
        beside = (*tokens[max(0, start - 1) : start], *tokens[end : end + 1])
        between = [each.meaning for each in tokens[place + 1 : end]]
        is_predicate = Cue.WITH in between or Cue.WHICH in between or between[-1:] == [Cue.IS]
        is_predicate &= any(each.meaning in _OBSCURE for each in tokens[end : end + 1])
        is_predicate &= not any(map(subjects_of, tokens[end + 1 : end + 2]))
        if is_predicate or any(each.meaning in _OBSCURE[:3] for each in beside):
            yield from ((each, is_predicate) for each in subjects_of(token))
