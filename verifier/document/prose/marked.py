"""A sentence as its words, with a mark for each formula, so that patterns can be sought in it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from verifier.document import conventions
from verifier.document.notation.forms import is_bound, listed
from verifier.document.notation.names import (
    Name,
    Use,
    is_ellipsis,
    letter,
    unbracketed,
    use_of,
    whole_name,
)
from verifier.document.prose import phrases
from verifier.document.prose.glosses import glossed
from verifier.document.prose.lexicon import Word
from verifier.document.prose.sentences import Mention, Sentence
from verifier.document.prose.vocabulary import HEDGES, Cue
from verifier.reading.syntax import Kind, Node

_MARK = re.compile(r"§(\d+)")
RUN = r"§\d+(?:(?: ,| and| , and)? §\d+)*"
"""Formulas that commas or an "and" join."""
_WIDE_COMMAS = str.maketrans("，、", ",,")
_OPENING_CONDITION = re.compile(rf"^((?:{phrases.GIVEN}) §\d+(?: and §\d+)?) ,(?= §.* independent)")
"""Its comma joins no list."""


class Said(NamedTuple):
    body: object
    subjects: Sequence[Node] = ()
    denied: bool = False


def search(pattern: str, text: str) -> re.Match[str] | None:
    return re.search(rf"(?<!\S)(?:{pattern.replace('§+', RUN)})(?!\S)", text)


def every(pattern: str, text: str) -> Iterator[re.Match[str]]:
    return re.finditer(rf"(?<!\S)(?:{pattern.replace('§+', RUN)})(?!\S)", text)


def _spelled(word: Word) -> str:
    if word.meaning in (Cue.NOT, Cue.UNTRUE, *HEDGES) and not word.follows:
        return "maybe" if word.meaning in HEDGES else "not"
    text = ("non " * word.negated + word.text.lower()).translate(_WIDE_COMMAS)
    return " ".join(re.findall(r"[^\W_]+|[,:;]", text))


class Marked:
    """It is moved from sentence to sentence, and keeps what a pronoun or "the noise" would mean."""

    def __init__(self) -> None:
        self.mentions: list[Mention] = []
        self.text = ""
        self._topic: list[Node] = []
        self._noise: list[Node] = []
        self._called: dict[str, list[Node]] = {}

    def move_to(self, sentence: Sentence) -> None:
        chains = ((place, each.chain) for place, each in enumerate(self.mentions))
        named = (f"§{at}" for at, chain in chains if not (chain and is_bound(chain.links[0])))
        self._topic = self.names(" ".join(named)) or self.names(self.text) or self._topic
        self.mentions = sentence.mentions
        spelled = (
            _spelled(token) if isinstance(token, Word) else f"§{self.mentions.index(token)}"
            for token in sentence.tokens
        )
        self.text = _OPENING_CONDITION.sub(r"\1 :", glossed(" ".join(spelled)))
        self._note_noise()
        for match in every(r"(?:the|a|an) (?:\w+ )?(\w+) (§\d+)", self.text):
            self._called[match[1]] = self.names(match[2])

    def called(self, noun: str) -> list[Node]:
        """The `s` of an earlier "the state s"."""
        return self._called.get(noun, [])

    def is_negated(self, position: int) -> bool:
        return search(phrases.NOT, self._clause(position)) is not None

    def is_hedged(self, position: int) -> bool:
        return search("maybe", self._clause(position)) is not None

    def _clause(self, end: int) -> str:
        """The words of a clause before some place in the text."""
        listed = re.sub(RUN, "§", self.text[:end])
        return re.split(rf" (?:{phrases.CLAUSE_EDGES}) ", listed)[-1]

    def _note_noise(self) -> None:
        links = (link for each in self.mentions if each.chain for link in each.chain.links)
        terms = (term for link in links if link.right.kind is Kind.SUM for term in link.right.args)
        found = [n for n in terms if (use := use_of(n)) and use.name.letter in conventions.NOISE]
        self._noise = found or self._noise

    def nodes(self, text: str | None) -> list[Node]:
        """What the formulas in some text are about: the left sides of those that have signs."""
        found: list[Node] = []
        for mention in (self.mentions[int(each)] for each in _MARK.findall(text or "")):
            sides = [mention.chain.links[0].left] if mention.chain else mention.formula.expressions
            members = mention.chain.links[0].right if mention.chain else None
            if (
                members
                and members.text[:2] in ("{,", "(,")
                and members.args[0].kind is Kind.SUBSCRIPT
            ):
                found += members.args
                continue
            is_range = mention.chain and any(map(is_ellipsis, mention.chain.links[0].right.args))
            is_index = is_range and sides[0].text in conventions.LIKELY_INDICES
            is_bounded = mention.chain and sides[0].kind is Kind.NUMBER
            sides = [mention.chain.links[0].right] if mention.chain and is_bounded else sides
            found += [] if is_index else (each for side in sides for each in listed(side))
        return found

    def names(self, text: str | None) -> list[Node]:
        """The variables among those. `x_1, …, x_n` is the family `x_i`."""
        nodes = [unbracketed(each) for each in self.nodes(text)]
        nodes = [n for each in nodes for n in (each.args if each.text[:2] == "(," else (each,))]
        if any(map(is_ellipsis, nodes)) and nodes[0].kind is Kind.SUBSCRIPT:
            family = replace(nodes[0], args=(nodes[0].args[0], letter(conventions.FIRST_INDEX)))
            nodes = [family, *(each for each in nodes if each.args[:1] != family.args[:1])]
        return [each for each in nodes if use_of(each)]

    def declares(self, text: str) -> bool:
        """Whether the first formula in some text says what set a name is in."""
        chain = self.mentions[int(_MARK.findall(text)[0])].chain
        return chain is not None and chain.links[0].sign == "∈"

    def _is_an_aside(self, run: re.Match[str]) -> bool:
        """The `s` of "x, with s, is …", but not of "x, with s independent of …"."""
        is_closed = re.match(rf" (?:,|(?:{phrases.VERBS})\b)", self.text[run.end() :])
        return self.text[: run.start()].endswith(", with ") and is_closed is not None

    def subjects(self, end: int) -> list[Node]:
        """The variables of which the words from some place on are said."""
        before = self.text[:end]
        runs = [each for each in every("§+", before) if self.names(each[0])]
        runs = [x for x in runs if not self._is_an_aside(x)] or runs
        first = [x for x in runs[:1] if re.match(rf" (?:{phrases.VERBS})\b", self.text[x.end() :])]
        first = [x for x in first if not re.search(rf"\b{phrases.LINKING} $", before[: x.start()])]
        runs = [x for x in runs if not re.search(phrases.NO_SUBJECT, before[: x.start()])] or first
        tail = before[runs[-1].end() :] if runs else before
        noun = re.match(rf"the (?:\w+ )?(\w+) (?:{phrases.VERBS})\b", self.text)
        if not runs and noun and self.called(noun[1]):
            return self.called(noun[1])
        if search(phrases.NOISE, tail) and not search(phrases.BEING, tail.split(" , ")[0][:4]):
            return self._noise
        if not runs:
            return self._topic if search(phrases.PRONOUN, tail) else []
        earlier, joins, last = runs[-1][0].rpartition(" , and ")
        if joins and " , " not in earlier and self.mentions[int(earlier.split("§")[-1])].chain:
            return self.names(last)
        paired = re.search(
            rf"({RUN}) and (?:the |a |an )?(?:\w+ ){{1,2}}$", before[: runs[-1].start()]
        )
        is_plural = paired and re.match(r" (?:are|be|have)\b", self.text[runs[-1].end() :])
        return self.names((paired[1] if paired and is_plural else "") + runs[-1][0])


def name_of(node: Node) -> Name:
    name = whole_name(node)
    assert name is not None
    return name


def may_be_a_density(use: Use) -> bool:
    return use.name.letter in conventions.DENSITY_LETTERS and not use.name.bold
