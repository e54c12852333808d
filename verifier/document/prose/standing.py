"""Whether the author makes some words hold here, or only speaks of them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import takewhile

from verifier.document.prose import chinese, english, japanese
from verifier.document.prose.lexicon import IDEOGRAPHS, Word
from verifier.document.prose.sentences import Sentence, Token
from verifier.document.prose.vocabulary import Cue, Frame

_PATTERNS = {
    frame: re.compile(
        rf"(?<!\S)(?:{english.FRAMES[frame]})(?!\S)"
        + "".join(f"|{each[frame]}" for each in (japanese.FRAMES, chinese.FRAMES) if frame in each)
    )
    for frame in Frame
}
_GAP = re.compile(rf"(?<=[{IDEOGRAPHS}]) | (?=[{IDEOGRAPHS}])")
_EDGES = (Cue.COMMA, Cue.COLON, Cue.BUT)
_SUPPOSING = (Cue.IF, Cue.SUPPOSE, Cue.WHERE, Cue.WITH, Cue.BECAUSE, Cue.LET)
_OPENING = 7
"""The most words that a phrase such as "in the general case," has."""


def _text(tokens: Sequence[Token]) -> str:
    words = (each.text.lower() if isinstance(each, Word) else "§" for each in tokens)
    return _GAP.sub("", re.sub(r"[\s'’.-]+", " ", " ".join(words)))


def says(frame: Frame, tokens: Sequence[Token]) -> bool:
    return _PATTERNS[frame].search(_text(tokens)) is not None


def _is_inside(token: Token) -> bool:
    return token.meaning not in _EDGES


def _clause(sentence: Sentence, position: int) -> tuple[list[Token], list[Token]]:
    """The words of a clause before a place, and those from there on."""
    before = [*takewhile(_is_inside, reversed(sentence.tokens[:position]))][::-1]
    return before, [*takewhile(_is_inside, sentence.tokens[position:])]


def opening(sentence: Sentence) -> list[Token]:
    """Its words up to the first comma, verb or formula."""
    words = takewhile(lambda x: isinstance(x, Word) and _is_inside(x), sentence.tokens[:_OPENING])
    return list(takewhile(lambda each: each.meaning not in (Cue.WE, Cue.THEN), words))


def is_elsewhere(sentence: Sentence, position: int) -> bool:
    """Whether some words are said of another part of the text, or of some cases only."""
    earlier = reversed(sentence.tokens[:position])
    before = [*takewhile(lambda each: not _turns(each), earlier)][::-1]
    if says(Frame.ELSEWHERE, before) and not says(Frame.RECALLED, before):
        return True
    own, after = _clause(sentence, position)
    return says(Frame.DEFERRED, after) and not says(Frame.RECALLED, own)


def _turns(token: Token) -> bool:
    return token.meaning in (Cue.BUT, Cue.COLON, Cue.SO) or says(Frame.PRESENT, [token])


def is_sought(sentence: Sentence, position: int) -> bool:
    """Whether they are what is yet to be shown, and no hypothesis of it."""
    own, _ = _clause(sentence, position)
    claim = [*takewhile(lambda each: each.meaning not in _SUPPOSING, reversed(own))][::-1]
    return says(Frame.SOUGHT, claim) or says(Frame.DOUBTED, own)


def is_unsettled(sentence: Sentence, position: int) -> bool:
    """Whether they are only asked, or the rest of their clause says that they may not hold."""
    is_asked = any(isinstance(x, Word) and x.text in english.ASKING for x in sentence.tokens[:1])
    return is_asked or says(Frame.UNSETTLED, _clause(sentence, position)[1])


def is_an_instance(sentence: Sentence, position: int) -> bool:
    """Whether they stand straight after "for example"."""
    before = [each for each in sentence.tokens[:position] if each.meaning is not Cue.COMMA]
    return says(Frame.INSTANCE, before[-3:])
