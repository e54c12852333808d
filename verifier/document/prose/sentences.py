"""Paragraphs, to sentences of words and formulas. A sentence runs on through its displays."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from verifier.document.prose.english import THAT_IS
from verifier.document.prose.lexicon import (
    Lexicon,
    Word,
    is_ideographic,
    lexicon_for,
    starts_with_kana,
)
from verifier.document.prose.vocabulary import Cue, Meaning
from verifier.reading.document import Block, Formula, Paragraph, Reference, Words
from verifier.reading.source import Source
from verifier.reading.syntax import Chain, Kind, Node


@dataclass(frozen=True, eq=False)
class Mention:
    """One chain of a formula, or a formula that has none."""

    formula: Formula
    chain: Chain | None
    place: int
    """That of its first link. The others have the places after it."""
    meaning: None = None

    @property
    def end(self) -> int:
        return self.place + (len(self.chain.links) if self.chain else 1)


Token = Word | Mention


def follows(token: Token) -> bool:
    """Whether it is a word that stands after what it governs."""
    return isinstance(token, Word) and token.follows


def _is_inline(token: Token) -> bool:
    return isinstance(token, Mention) and not token.formula.display


@dataclass(eq=False)
class Sentence:
    paragraph: Paragraph
    """The one in which it starts."""
    number: int
    start: int
    end: int = 0
    tokens: list[Token] = field(default_factory=list)
    references: list[Reference] = field(default_factory=list)
    is_closed: bool = False
    """Whether it has ended with a full stop."""

    @property
    def block(self) -> Block:
        return self.paragraph.block

    @property
    def source(self) -> Source:
        return self.paragraph.source

    @property
    def words(self) -> list[Word]:
        return [token for token in self.tokens if isinstance(token, Word)]

    @property
    def wording(self) -> str:
        """Its words in lower case, without its formulas."""
        return " ".join(each.text.lower() for each in self.words)

    @property
    def mentions(self) -> list[Mention]:
        return [token for token in self.tokens if isinstance(token, Mention)]

    @property
    def has_display(self) -> bool:
        return any(each.formula.display for each in self.mentions)

    def numbers(self) -> Iterator[str]:
        """What it cites by number: `3` for "(3)", and `lemma 2` for "Lemma 2"."""
        words = self.words
        for before, word in zip([None, *words], words, strict=False):
            if word.number:
                yield word.number
            elif before and word.text[0].isdigit():
                yield f"{before.text.lower()} {word.text}"

    def says(self, *meanings: Meaning) -> bool:
        return any(token.meaning in meanings for token in self.tokens)

    def opens_with(self, *meanings: Meaning) -> bool:
        return any(token.meaning in meanings for token in self.tokens[:3])


def sentences_of(paragraphs: Sequence[Paragraph]) -> list[Sentence]:
    prose = (part.text for each in paragraphs for part in each.parts if isinstance(part, Words))
    cutter = _Cutter(lexicon_for("".join(prose)))
    for paragraph in paragraphs:
        cutter.read(paragraph)
    return cutter.sentences


class _Cutter:
    def __init__(self, lexicon: Lexicon) -> None:
        self.sentences: list[Sentence] = []
        self._lexicon = lexicon
        self._place = 0
        self._after_display = False

    def read(self, paragraph: Paragraph) -> None:
        for position, part in enumerate(paragraph.parts):
            if isinstance(part, Words) and not part.text.strip():
                continue
            if not self._goes_on(paragraph, part, is_first=not position):
                self._begin(paragraph)
            self._after_display = isinstance(part, Formula) and part.display
            if isinstance(part, Formula):
                self._add_formula(part)
                continue
            if isinstance(part, Reference):
                self.sentences[-1].references.append(part)
            text = part.text if isinstance(part, Words) else part.words
            for word in self._lexicon.words(text, part.span.start):
                if self.sentences[-1].is_closed and word.meaning not in (None, Cue.COMMA):
                    self._begin(paragraph)
                self._add_word(word)

    def _goes_on(
        self, paragraph: Paragraph, part: Words | Formula | Reference, *, is_first: bool
    ) -> bool:
        if not self.sentences:
            return False
        last = self.sentences[-1]
        is_apart = last.paragraph.hidden or paragraph.hidden or last.paragraph.heading
        if last.block is not paragraph.block or (is_first and is_apart):
            return False
        if isinstance(part, Formula) and part.display:
            announces = last.says(Cue.FORWARD) and not last.has_display
            return announces or not (last.is_closed or self._after_display)
        if last.is_closed or self._starts_a_line_of_its_own(part, paragraph):
            return False
        if self._after_display and isinstance(part, Words):
            text = part.text.lstrip()
            opening = next(self._lexicon.words(text[:8], 0), None)
            if opening and (opening.follows or opening.meaning is Cue.WHERE):
                return True
            return starts_with_kana(text) or not (text[0].isupper() or is_ideographic(text))
        return not is_first

    def _starts_a_line_of_its_own(
        self, part: Words | Formula | Reference, paragraph: Paragraph
    ) -> bool:
        """Notes often have an equation to a line, with no stop after it."""
        last = self.sentences[-1].tokens[-1] if self.sentences[-1].tokens else None
        if not isinstance(last, Mention) or last.formula.display or not last.chain:
            return False
        gap = paragraph.source.text[last.formula.span.end : part.span.start + 2]
        if "\n" not in gap or last.formula.source is not paragraph.source or last.formula.trail:
            return False
        if isinstance(part, Words):
            return is_ideographic(part.text.lstrip()) or part.text.lstrip().startswith("(")
        return isinstance(part, Formula) and bool(part.chains) and not part.chains[0].arrow

    def _begin(self, paragraph: Paragraph) -> None:
        self._place += 1
        self.sentences.append(
            Sentence(paragraph, len(self.sentences), self._place - 1, self._place)
        )

    def _add_word(self, word: Word) -> None:
        sentence = self.sentences[-1]
        if word.meaning is None:
            sentence.is_closed = True
        elif word.text == THAT_IS and any(map(_is_inline, sentence.tokens[-1:])):
            sentence.tokens += (word._replace(meaning=each) for each in (Cue.WHICH, Cue.IS))
        else:
            sentence.tokens.append(word)

    def _add_formula(self, formula: Formula) -> None:
        sentence = self.sentences[-1]
        sentence.is_closed = False
        formula = self._with_its_rows(formula)
        for chain in formula.chains or (None,):
            sentence.tokens += (each for each in self._inside(formula, chain) if each.meaning)
            mention = Mention(formula, chain, self._place)
            sentence.tokens.append(mention)
            self._place = sentence.end = mention.end
        for word in self._lexicon.words(formula.trail, formula.span.start):
            self._add_word(word._replace(offset=formula.span.start))

    def _with_its_rows(self, columns: Formula) -> Formula:
        """ "$m$-by-$n$" is `m × n`."""
        tokens = self.sentences[-1].tokens
        rows = tokens[-2] if len(tokens) > 1 else None
        if not isinstance(rows, Mention) or not isinstance(tokens[-1], Word):
            return columns
        sizes = (*rows.formula.expressions, *columns.expressions)
        if (
            len(sizes) != 2
            or "-by-" not in columns.source.text[rows.formula.span.end : columns.span.start]
        ):
            return columns
        del tokens[-2:]
        return replace(columns, expressions=(Node(Kind.TIMES, "×", sizes),))

    def _inside(self, formula: Formula, chain: Chain | None) -> Iterator[Word]:
        for word in self._lexicon.words(chain.lead, 0) if chain else ():
            yield word._replace(offset=formula.span.start)
