"""The letters that a sentence introduces, so that what was said of them before is over."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from verifier.document.facts import Quality
from verifier.document.notation.forms import is_literal
from verifier.document.notation.names import Name, names_in
from verifier.document.notation.parts import roots
from verifier.document.notation.sizes import Rank
from verifier.document.prose.descriptions import Description, Grammar, subjects_of
from verifier.document.prose.english import FIXING, INDEFINITE
from verifier.document.prose.lexicon import Word
from verifier.document.prose.sentences import Mention, Sentence
from verifier.document.prose.standing import says
from verifier.document.prose.vocabulary import Cue, Frame
from verifier.document.scopes import Scopes
from verifier.reading.syntax import Node


class Introduction(NamedTuple):
    position: int
    subjects: Sequence[Node]
    quality: Quality
    lasts: bool = True
    """If not, the old meaning is back after its block."""


class Introductions:
    """Is shown sentence after sentence."""

    def __init__(self, scopes: Scopes) -> None:
        self._scopes = scopes
        self._latest: dict[Name, Sentence] = {}

    def note(self, sentence: Sentence) -> None:
        names = (names_in(*roots(each.formula)) for each in sentence.mentions)
        self._latest |= dict.fromkeys(chain.from_iterable(names), sentence)

    def _earlier(self, nodes: Sequence[Node]) -> list[Sentence]:
        return [self._latest[each] for each in names_in(*nodes) if each in self._latest]

    def is_in_use(self, sentence: Sentence, nodes: Sequence[Node]) -> bool:
        """Whether an earlier sentence of the section has one of them."""
        return self._scopes.section(sentence) in map(self._scopes.section, self._earlier(nodes))

    def of(
        self, sentence: Sentence, grammar: Grammar, descriptions: Sequence[Description]
    ) -> Iterator[Introduction]:
        sorts = [x for x in descriptions if isinstance(x.attribute, Rank) and not x.denied]
        is_same = says(Frame.SAME, sentence.tokens)
        for position, word, first in _lets(sentence):
            subjects = grammar.names_after(position)
            yield Introduction(position, subjects, Quality.NEW)
            if word.text.lower() in FIXING:
                yield Introduction(position, subjects, Quality.FIXED)
            has_a_range = first.chain is not None and is_literal(first.chain.links[0].right)
            has_a_sort = any(set(subjects) & set(each.subjects) for each in sorts)
            if (has_a_range or has_a_sort) and not is_same and self._is_apart(sentence, subjects):
                yield Introduction(position, subjects, Quality.RENEWED, lasts=False)
        if is_same:
            return
        for said in (x for x in sorts if x.article in INDEFINITE and self._earlier(x.subjects)):
            if not self.is_in_use(sentence, said.subjects):
                yield Introduction(said.position, said.subjects, Quality.NEW, lasts=False)
        names = filter(self._earlier, map(subjects_of, sentence.tokens))
        if says(Frame.RENAMING, sentence.tokens) and (renamed := next(names, None)):
            yield Introduction(0, renamed, Quality.RENEWED, lasts=False)

    def _is_apart(self, sentence: Sentence, nodes: Sequence[Node]) -> bool:
        """Within a paragraph, one "let" adds to another."""
        earlier = self._earlier(nodes)
        is_later = all(each.paragraph is not sentence.paragraph for each in earlier)
        return bool(earlier) and (is_later or sentence.says(Cue.ANEW))


def _lets(sentence: Sentence) -> Iterator[tuple[int, Word, Mention]]:
    """ "Let A be", and "let A ∈ …"."""
    for position, (word, first) in enumerate(pairwise(sentence.tokens)):
        if isinstance(word, Word) and word.meaning is Cue.LET and not word.follows:
            if isinstance(first, Mention) and (not first.chain or first.chain.links[0].sign == "∈"):
                yield position, word, first
