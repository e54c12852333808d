"""How far a fact reaches: over its formula, its sentence, its block, or the rest of the text."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from verifier.document.facts import EVERYWHERE, How, Origin, Scope
from verifier.document.prose.descriptions import is_attribute
from verifier.document.prose.english import DEMONSTRATIVES, ELLIPTICAL, GENERALISING, INTRODUCING
from verifier.document.prose.lexicon import Word
from verifier.document.prose.sentences import Sentence, Token
from verifier.document.prose.standing import opening, says
from verifier.document.prose.vocabulary import Cue, Frame
from verifier.reading.document import Block, BlockKind

_TRANSPARENT = (BlockKind.ASSUMPTION, BlockKind.DEFINITION)
"""What these blocks say goes on holding after them."""
_LOCAL = (Cue.IF, Cue.LET, Cue.SUPPOSE, Cue.CONSIDER)
_STOPS = (Cue.COMMA, Cue.COLON, Cue.SO)
_CONTINUING = (Cue.THEN, Cue.SO, Cue.STILL, Cue.SUBSTITUTE, Cue.SOLVE)


def enclosing(block: Block | None) -> Iterator[Block]:
    while block:
        yield block
        block = block.parent


def _takes_up(sentence: Sentence) -> bool:
    """Whether it opens like "With these values", "Using this" or "Under this condition"."""
    words = sentence.words[:2]
    is_means = len(words) == 2 and words[0].meaning in (Cue.WITH, Cue.BECAUSE)
    is_means |= len(words) == 2 and words[0].text.lower() in INTRODUCING
    return is_means and words[1].text.lower() in DEMONSTRATIVES


def _retractions(sentences: Sequence[Sentence]) -> Iterator[tuple[int, Sentence]]:
    """ "Ours is not" takes back the sentence before, and "we drop this assumption" the latest."""
    assumption: Sentence | None = None
    for before, sentence in pairwise(sentences):
        is_tentative = before.says(*_LOCAL[1:]) and says(Frame.TENTATIVE, before.tokens)
        assumption = before if before.says(Cue.SUPPOSE) or is_tentative else assumption
        clause = list(takewhile(lambda each: each.meaning not in _STOPS, sentence.tokens))
        if _is_elliptical(sentence.tokens) or _is_elliptical(clause) or _contrast(before, sentence):
            if before.block is sentence.block:
                yield before.number, sentence
        elif assumption and _leaves(assumption, sentence, clause):
            yield assumption.number, sentence
            assumption = None


def _leaves(assumption: Sentence, sentence: Sentence, clause: Sequence[Token]) -> bool:
    for tokens in (sentence.tokens, clause):
        words = [each for each in tokens if isinstance(each, Word)]
        if _names_nothing(tokens) and _drops_an_assumption(words):
            return True
    if assumption.block not in enclosing(sentence.block) or assumption.says(Cue.THROUGHOUT):
        return False
    is_general = says(Frame.GENERAL, clause) and says(Frame.TENTATIVE, assumption.tokens)
    return is_general or says(Frame.UNRESTRICTED, clause)


def _contrast(one: Sentence, other: Sentence) -> bool:
    """ "For undirected graphs, …. For directed graphs, …"."""
    ours, theirs = (
        [each.text.lower() for each in opening(it) if isinstance(each, Word)] for it in (one, other)
    )
    if min(len(ours), len(theirs)) < 3 or ours == theirs or one.says(*_LOCAL[1:]):
        return False
    is_a_frame = one.tokens[0].meaning in (Cue.IF, Cue.PREPOSITION, Cue.WITH)
    return is_a_frame and (ours[0], ours[-1]) == (theirs[0], theirs[-1])


def _names_nothing(tokens: Sequence[Token]) -> bool:
    return all(isinstance(each, Word) and not is_attribute(each) for each in tokens)


def _is_elliptical(tokens: Sequence[Token]) -> bool:
    """ "We do not." But "if not" and "whether or not" take nothing back."""
    passed = (Cue.FILLER, Cue.BACK, Cue.COMMA)
    words = [each for each in tokens if isinstance(each, Word) and each.meaning not in passed]
    if len(words) < 2 or any(each.meaning in (Cue.IF, Cue.OR) for each in words):
        return False
    is_denial = words[-1].meaning is Cue.NOT and words[-1].text.lower().endswith(ELLIPTICAL)
    return is_denial and _names_nothing(tokens)


def _drops_an_assumption(words: Sequence[Word]) -> bool:
    triples = zip(words, words[1:], words[2:], strict=False)
    return any(
        (verb.meaning, noun.meaning) == (Cue.NOT, Cue.SUPPOSE) and this.meaning is Cue.FILLER
        for verb, this, noun in triples
    )


class Scopes:
    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self._sentences = sentences
        self._extents: dict[Block, Scope] = {}
        self._working: set[Block] = set()
        """The list items that work something out, and do not merely list hypotheses."""
        self._sections: list[int] = []
        self._runs: dict[int, int] = {}
        section: Block | None = None
        for sentence in sentences:
            blocks = list(enclosing(sentence.block))
            for block in blocks:
                start = self._extents.get(block, Scope(sentence.start, 0)).start
                self._extents[block] = Scope(start, sentence.end)
            if sentence.has_display or sentence.says(Cue.THEN, Cue.SO):
                self._working.add(sentence.block)
            own = next((each for each in blocks if each.kind is BlockKind.SECTION), None)
            is_same = own is section and self._sections
            self._sections.append(self._sections[-1] if is_same else sentence.start)
            section = own
        self._join_proofs()
        self._join_sections()
        self._retractions = dict(_retractions(sentences))

    def _join_proofs(self) -> None:
        """A theorem's hypotheses hold in the proof that follows it."""
        theorem: Block | None = None
        for block, extent in list(self._extents.items()):
            if block.kind is BlockKind.THEOREM or (block.kind is BlockKind.EXAMPLE and block.name):
                theorem = block
            elif block.kind is BlockKind.PROOF and theorem:
                if extent.start - self._extents[theorem].end < 3:
                    self._extents[theorem] = self._extents[theorem]._replace(end=extent.end)
                theorem = None

    def _join_sections(self) -> None:
        """A section that keeps the assumptions of the one before is part of that one."""
        for sentence in self._sentences:
            own, start = sentence.block, self.section(sentence)
            if own.kind is not BlockKind.SECTION or not says(Frame.KEEPING, sentence.tokens):
                continue
            first = self._sections.index(start)
            if not first or sentence.says(Cue.NOT):
                continue
            for block in enclosing(self._sentences[first - 1].block):
                if block.kind is BlockKind.SECTION and block not in enclosing(own):
                    self._extents[block] = self._extents[block]._replace(end=self._extents[own].end)

    def origin(self, sentence: Sentence, offset: int, place: int, how: How = How.STATED) -> Origin:
        return Origin(how, sentence.source, offset, place, sentence.number, self.section(sentence))

    def section(self, sentence: Sentence) -> int:
        """The place at which the text under the nearest heading starts."""
        return self._sections[sentence.number]

    def start(self, sentence: Sentence) -> int:
        """Where a sentence's facts begin: at the one before, if it only explains that one."""
        explains = sentence.says(Cue.BACK) and not sentence.says(*_LOCAL[1:], Cue.ANEW)
        if not sentence.number or sentence.has_display:
            return sentence.start
        before = self._sentences[sentence.number - 1]
        if (explains or sentence.opens_with(Cue.WHERE)) and before.block is sentence.block:
            return before.start
        return sentence.start

    def previous_start(self, sentence: Sentence) -> int:
        return self._sentences[max(sentence.number - 1, 0)].start

    def run_end(self, sentence: Sentence) -> int:
        """The end of a sentence and of those that go on from it: "If …. Then …. Hence …"."""
        last = sentence
        while last.number not in self._runs and (following := self._continuation(last)):
            last = following
        end = self._runs.get(last.number, last.end)
        self._runs |= dict.fromkeys(range(sentence.number, last.number + 1), end)
        return end

    def _continuation(self, sentence: Sentence) -> Sentence | None:
        if sentence.number + 1 == len(self._sentences):
            return None
        following = self._sentences[sentence.number + 1]
        if sentence.block not in enclosing(following.block):
            return None
        is_bare = following.has_display and not following.words
        leads_in = following.block is not sentence.block and not sentence.is_closed
        is_another_case = following.opens_with(Cue.STILL) and following.opens_with(Cue.IF)
        goes_on = following.opens_with(*_CONTINUING) and not is_another_case
        goes_on |= _takes_up(following)
        goes_on &= not any(each.text.lower() in GENERALISING for each in following.words[:1])
        return following if is_bare or leads_in or goes_on else None

    def next_display_end(self, sentence: Sentence) -> int:
        """The end of the first display from here on in the block, and of what goes on from it."""
        for each in self._sentences[sentence.number : sentence.number + 4]:
            if each.block is not sentence.block:
                break
            if any(mention.chain and mention.formula.display for mention in each.mentions):
                return self.run_end(each)
        return self.run_end(sentence)

    def proviso_end(self, sentence: Sentence) -> int:
        """A proviso ends with its sentence, unless it opens a case, an item or a statement.

        "It is not defined if x < 0" is no hypothesis of its theorem.
        """
        block = sentence.block
        opens = self._extents[block].start == sentence.start
        is_an_exception = sentence.says(Cue.NOT) and not sentence.opens_with(*_LOCAL)
        if (block.kind is BlockKind.THEOREM and not is_an_exception) or sentence.paragraph.heading:
            return self._extents[block].end
        if opens and block.kind in (BlockKind.CASE, BlockKind.ITEM, BlockKind.EXAMPLE):
            return self._extents[block].end
        return self.run_end(sentence)

    def aside_end(self, sentence: Sentence) -> int:
        """What is only spoken of holds in its sentence, and in what a formula there leads to."""
        has_a_formula = sentence.has_display or not sentence.is_closed
        return self.run_end(sentence) if has_a_formula else sentence.end

    def retraction(self, sentence: Sentence) -> Sentence | None:
        """The later sentence that takes back what this one has assumed."""
        return self._retractions.get(sentence.number)

    def is_taken_back(self, sentence: Sentence) -> bool:
        return bool(self.retraction(sentence)) or says(Frame.DISOWNED, sentence.tokens)

    def block_end(self, sentence: Sentence) -> int:
        """An assumption ends with its block, unless it is said to hold throughout."""
        if retraction := self.retraction(sentence):
            return retraction.start
        if says(Frame.DISOWNED, sentence.tokens):
            return sentence.end
        if sentence.says(Cue.OTHERS) and sentence.says(*_LOCAL):
            return self.run_end(sentence)
        own = takewhile(lambda each: each.meaning is not Cue.SO, sentence.tokens[1:])
        is_lasting = any(x.meaning is Cue.THROUGHOUT for x in (*sentence.tokens[:1], *own))
        if is_lasting and not sentence.says(Cue.LOCALLY):
            return EVERYWHERE.end
        for block in enclosing(sentence.block):
            is_listing = block.kind is BlockKind.ITEM and block not in self._working
            is_listing &= all(each.kind is not BlockKind.ITEM for each in enclosing(block.parent))
            if block.kind not in _TRANSPARENT and not is_listing:
                return self._extents[block].end
        return EVERYWHERE.end
