"""Prose, to words with their meanings. The longest phrase that a table knows wins."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

from verifier.document.facts import Quality
from verifier.document.prose import chinese, english, japanese
from verifier.document.prose.vocabulary import Cue, Language, Meaning

IDEOGRAPHS = "\u3040-\u30ff\u3400-\u9fff"
_PIECE = re.compile(
    rf"[(（] ?(?P<number>(?:[A-Z]\.)?\d+(?:\.\d+)*[a-z']?|\*+|[A-Za-z]\d*|[ivx]+|[A-Z]+) ?[)）]"
    rf"|(?P<word>[{IDEOGRAPHS}∀∵∴]|\d+(?:\.\d+)*|[^\W\d_{IDEOGRAPHS}]+)"
    r"|(?P<stop>[.!?](?!\w)|[。．！？])|(?P<comma>[,，、(（)）—])|(?P<colon>[:;：；])"
)
_KANA = re.compile("[\u3040-\u30ff]")
_HIRAGANA = re.compile("[\u3040-\u309f]")
_IDEOGRAPH = re.compile(f"[{IDEOGRAPHS}]")
_ENDINGS = re.compile(r"\(([^()]*)\)")
_LONGEST = 10


class Word(NamedTuple):
    meaning: Meaning | None
    """`None` for the end of a sentence."""
    text: str
    offset: int
    follows: bool = False
    """Whether it stands after what it governs."""
    negated: bool = False
    """Whether it has a prefix such as `non-`."""
    number: str = ""
    """The equation number that it is, if it is one in brackets."""


Table = dict[tuple[str, ...], tuple[Meaning, bool]]


def _pieces(phrase: str) -> tuple[str, ...]:
    return tuple(match.group() for match in _PIECE.finditer(phrase))


def _spellings(phrases: str) -> Iterator[tuple[str, ...]]:
    for phrase in phrases.split(","):
        parts = _ENDINGS.split(phrase.strip())
        options = (part.split("|") if place % 2 else [part] for place, part in enumerate(parts))
        yield from (_pieces("".join(chosen)) for chosen in product(*options))


def _entries(language: Language) -> Table:
    return {
        spelling: (meaning, follows)
        for follows, table in ((False, language.words), (True, language.following))
        for meaning, phrases in table.items()
        for spelling in _spellings(phrases)
    }


class Lexicon:
    def __init__(self, languages: Sequence[Language]) -> None:
        self._table: Table = {}
        for language in languages:
            self._table |= _entries(language)
        self._openings = {phrase[:end] for phrase in self._table for end in range(1, len(phrase))}

    def words(self, text: str, offset: int) -> Iterator[Word]:
        matches = [each for each in _PIECE.finditer(text) if not _abbreviates(text, each)]
        pieces = [match.group().lower() for match in matches]
        place, negated = 0, False
        while place < len(matches):
            match, start = matches[place], place
            place += 1
            if match.lastgroup != "word":
                yield _mark(match, offset)
                continue
            meaning, follows, place = self._longest(pieces, start)
            if place == start + 2 and self._longest(pieces, start + 1)[2] > place + 1:
                # In "is zero or one", the longer phrase has the word that both would take.
                meaning, follows, place = self._longest(pieces[: start + 1], start)
            if meaning is Cue.UNKNOWN and pieces[start] in _PREFIXES:
                negated = True
                continue
            if meaning is Cue.UNKNOWN and (quality := self._negated(pieces[start])):
                meaning, negated = quality, True
            while meaning is Cue.UNKNOWN and self._is_idle_kana(pieces, start, place):
                place += 1
            written = text[match.start() : matches[place - 1].end()]
            yield Word(meaning, written, offset + match.start(), follows, negated)
            negated = False

    def _longest(self, pieces: Sequence[str], start: int) -> tuple[Meaning, bool, int]:
        found: tuple[Meaning, bool, int] = (Cue.UNKNOWN, False, start + 1)
        for end in range(start + 1, min(start + _LONGEST, len(pieces)) + 1):
            phrase = tuple(pieces[start:end])
            if phrase in self._table:
                found = (*self._table[phrase], end)
            if phrase not in self._openings:
                break
        return found

    def _is_idle_kana(self, pieces: Sequence[str], start: int, place: int) -> bool:
        """Whether an unknown word in hiragana goes on."""
        run = pieces[start : place + 1]
        is_kana = place < len(pieces) and all(map(_HIRAGANA.fullmatch, run))
        return is_kana and self._longest(pieces, place)[0] is Cue.UNKNOWN

    def _negated(self, word: str) -> Quality | None:
        for prefix in english.NEGATING_PREFIXES:
            meaning, _ = self._table.get((word.removeprefix(prefix),), (None, False))
            if isinstance(meaning, Quality) and word.startswith(prefix):
                return meaning
        return None


_PREFIXES = (english.NEGATING_PREFIXES[0], *japanese.NEGATING_PREFIXES)


def _abbreviates(text: str, match: re.Match[str]) -> bool:
    if match.group() != ".":
        return False
    before = re.search(r"[A-Za-z.]*\Z", text[max(0, match.start() - 8) : match.start()])
    word = before.group() if before else ""
    goes_on = not text[match.end() :].lstrip()[:1].isupper()
    return word.lower() in english.ABBREVIATIONS or ("." in word and goes_on)


def _mark(match: re.Match[str], offset: int) -> Word:
    meanings = {"number": Cue.FILLER, "comma": Cue.COMMA, "colon": Cue.COLON}
    meaning = meanings.get(match.lastgroup or "")
    return Word(meaning, match.group(), offset + match.start(), number=match["number"] or "")


def is_ideographic(text: str) -> bool:
    return _IDEOGRAPH.match(text) is not None


def starts_with_kana(text: str) -> bool:
    return _KANA.match(text) is not None


def lexicon_for(text: str) -> Lexicon:
    """Japanese and Chinese share characters, so a document is read in one of the two."""
    return _lexicon(bool(_IDEOGRAPH.search(text)), bool(_KANA.search(text)))


@cache
def _lexicon(has_ideographs: bool, has_kana: bool) -> Lexicon:
    second = [japanese.JAPANESE if has_kana else chinese.CHINESE] if has_ideographs else []
    return Lexicon([english.ENGLISH, *second])
