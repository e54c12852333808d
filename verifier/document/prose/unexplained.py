"""The clauses that set a case, or say that something is zero, in words from which no fact comes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from verifier.document.facts import Quality, Unexplained
from verifier.document.prose.descriptions import is_attribute
from verifier.document.prose.english import CHOOSING
from verifier.document.prose.lexicon import Word
from verifier.document.prose.presentation import is_withheld
from verifier.document.prose.sentences import Mention, Sentence, Token
from verifier.document.prose.vocabulary import NEGATIONS, Cue

_OPENERS = (Cue.IF, Cue.SUPPOSE, Cue.LET)
_ENDS = (Cue.COMMA, Cue.COLON, Cue.SO, Cue.THEN)


class Clause(NamedTuple):
    position: int
    body: Unexplained
    reaches_on: bool
    """Whether it bears on the next display, though that is in a later sentence."""


def unexplained(sentence: Sentence) -> Iterator[Clause]:
    tokens = sentence.tokens
    for position, word in enumerate(() if sentence.says(Cue.OTHERS) else tokens):
        if not isinstance(word, Word):
            continue
        if is_withheld(tokens, position):
            continue
        if word.meaning in _OPENERS and (body := _case(word, tokens, position)):
            yield Clause(position, body, word.meaning is not Cue.IF)
        elif word.meaning in (Cue.VANISHES, Quality.CENTRED) and _is_about_nothing(
            tokens, position
        ):
            yield Clause(
                position,
                Unexplained(word.text, word.meaning is Quality.CENTRED, is_a_zero=True),
                True,
            )


def _goes_on(token: Token) -> bool:
    is_display = isinstance(token, Mention) and token.formula.display
    return not is_display and token.meaning not in _ENDS


def _case(opener: Word, tokens: Sequence[Token], position: int) -> Unexplained | None:
    """ "For" may name a mere topic, and in "the formula for the variance" it does."""
    is_strong = opener.text.lower() in CHOOSING or not opener.text.isascii()
    if not is_strong and position and tokens[position - 1].meaning is Cue.UNKNOWN:
        return None
    rest = tokens[:position][::-1] if opener.follows else tokens[position + 1 :]
    clause = list(takewhile(_goes_on, rest))
    if opener.meaning is Cue.IF and not is_strong:
        clause = list(takewhile(lambda each: each.meaning is not Cue.IS, clause))
    meanings = {each.meaning for each in clause}
    names = [each for each in clause if isinstance(each, Mention)]
    is_understood = any(each.chain for each in names) or (names and any(map(is_attribute, clause)))
    if is_understood or Cue.ANY in meanings:
        return None
    if opener.meaning is Cue.LET and (Cue.IS in meanings or not names):
        return None
    is_pointed = not meanings.isdisjoint((Cue.IT, Cue.OPTIMISE))
    if not (is_pointed or Cue.UNKNOWN in meanings):
        return None
    return Unexplained(opener.text, needs_a_loss=not (is_strong or is_pointed))


def _is_about_nothing(tokens: Sequence[Token], position: int) -> bool:
    """Whether no symbol and no negation stands near it."""
    near = [*takewhile(_goes_on, tokens[:position][::-1]), *tokens[position + 1 : position + 4]]
    has_a_name = any(isinstance(each, Mention) and not each.formula.display for each in near)
    return not has_a_name and all(each.meaning not in (*NEGATIONS, Cue.IT) for each in near)
