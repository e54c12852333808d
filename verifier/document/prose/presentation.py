"""How a sentence presents each of its formulas: as assumed, as defined, or as concluded."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from verifier.document.facts import Quality
from verifier.document.notation.forms import (
    is_bound,
    is_literal,
    is_side_condition,
    is_value,
    names_something,
)
from verifier.document.notation.names import bases_in, use_of
from verifier.document.prose.english import ENTAILING, LISTING, PLACING, POINTING
from verifier.document.prose.lexicon import Word
from verifier.document.prose.sentences import Mention, Sentence, Token, follows
from verifier.document.prose.vocabulary import Cue

_GOVERNING = (
    *(Cue.LET, Cue.CONSIDER, Cue.DEFINE, Cue.NAME, Cue.SUPPOSE, Cue.IF),
    *(Cue.WHERE, Cue.WITH, Cue.BECAUSE, Cue.SUBSTITUTE, Cue.SATISFIES),
)
_CONCLUDING = (Cue.SO, Cue.THEN)
_NAMING = (Cue.DEFINE, Cue.NAME, Cue.WHERE)
_TRAILING = (Cue.IF, Cue.WHERE, Cue.WITH, Cue.BECAUSE, Cue.SUPPOSE)
_PASSED = (Cue.WHICH, Cue.FILLER)
_JOINING = (Cue.AND, Cue.COMMA, Cue.OR, Cue.FILLER)


@dataclass(frozen=True, slots=True)
class Presentation:
    governor: Word | None = None
    """The word whose object the formula is, as in "let", "if" or "where"."""
    conclusion: Word | None = None
    """The word that makes its clause a conclusion, as in "so" or "gives"."""
    trails: Mention | None = None
    """The formula that it qualifies from behind, as "for x > 0" does."""
    is_alternative: bool = False
    """Whether an "or" joins it to a neighbour."""
    denial: Word | None = None
    """The words that say that it does not hold."""

    @property
    def cue(self) -> Cue | None:
        meaning = self.governor.meaning if self.governor else None
        return meaning if isinstance(meaning, Cue) else None

    @property
    def is_concluded(self) -> bool:
        return self.conclusion is not None and self.conclusion.meaning is not Cue.THEN


def presentations(sentence: Sentence) -> dict[Mention, Presentation]:
    """For each chain of a sentence."""
    runs = list(_runs(sentence.tokens))
    found: dict[Mention, Presentation] = {}
    conclusion: Word | None = None
    previous: Mention | None = None
    for (before, mention), (after, _) in itertools.pairwise(runs):
        assert mention is not None and mention.chain is not None
        leading = [each for each in before if not (isinstance(each, Word) and each.follows)]
        conclusion = _conclusion(leading, after, conclusion)
        governor = _postposition(after) or _governor(leading, mention)
        if governor and _leads_to(governor, leading, mention):
            conclusion, governor = governor._replace(meaning=Cue.SO), None
        denial = None
        if governor and is_withheld(sentence.tokens, sentence.tokens.index(governor)):
            nearest = [each for each in before if each.meaning not in _PASSED][-1:]
            is_its_object = governor.follows or nearest == [governor]
            denial, governor = governor if is_its_object else None, None
        own = Presentation(governor, conclusion, is_alternative=_has_or(before) or _has_or(after))
        if not governor and before and isinstance(of := before[-1], Word) and of.meaning is Cue.OF:
            own = (
                replace(own, governor=of._replace(meaning=Cue.NAME))
                if names_something(mention.chain.links[0])
                else own
            )
        if previous:
            own = _in_company(own, before, mention, previous, found[previous])
        found[mention], previous = (
            replace(own, denial=denial or _denial(before, after, own)),
            mention,
        )
    _share_postpositions(runs, found)
    return found


def _leads_to(governor: Word, leading: Sequence[Token], mention: Mention) -> bool:
    """Whether a word that would set a formula stands before a displayed result."""
    assert mention.chain is not None
    link, word = mention.chain.links[0], governor.text.lower()
    if not mention.formula.display or link.sign != "=" or governor.follows:
        return False
    if word in ENTAILING:
        return bool(use_of(link.left)) or bases_in(link.left) == bases_in(link.right)
    before = [each.meaning for each in leading if each.meaning is not Cue.COMMA]
    is_a_point = use_of(link.left) is not None and not is_literal(link.right)
    if word == PLACING:
        return is_a_point and not {Cue.SO, Cue.OPTIMISE, Cue.VANISHES}.isdisjoint(before)
    return is_a_point and before[-2:] == [Cue.OPTIMISE, Cue.WHERE]


def is_withheld(tokens: Sequence[Token], position: int) -> bool:
    """Whether the word for an assumption says that none is made, as "without assuming" does."""
    if tokens[position].meaning is not Cue.SUPPOSE:
        return False
    before = [each for each in tokens[:position] if each.meaning not in (Cue.FILLER, Cue.ANY)]
    if before and isinstance(before[-1].meaning, Quality):
        before.pop()
    after = itertools.takewhile(lambda x: isinstance(x, Word), tokens[position + 1 : position + 3])
    near = [*(each for each in before[-1:] if not follows(each)), *filter(follows, after)]
    return any(each.meaning is Cue.NOT for each in near)


def _runs(tokens: Sequence[Token]) -> Iterator[tuple[list[Token], Mention | None]]:
    """Each chain, with the tokens since the chain before it; and then the rest."""
    run: list[Token] = []
    for token in tokens:
        if isinstance(token, Mention) and token.chain:
            yield run, token
            run = []
        else:
            run.append(token)
    yield run, None


def _denial(before: Sequence[Token], after: Sequence[Token], own: Presentation) -> Word | None:
    """ "It is not true that …", and "… fails". "Unless" and the like make it a proviso instead."""
    leading = [each for each in before if each.meaning not in _PASSED][-1:]
    passed = (Cue.FILLER, Cue.IS, Cue.AND, Cue.PREPOSITION, Cue.WHICH)
    trailing = [each for each in after if each.meaning not in passed][:1]
    words = [
        *(
            each
            for each in leading
            if each.meaning in (Cue.UNTRUE, Cue.FAILS) and not follows(each)
        ),
        *(each for each in trailing if each.meaning is Cue.FAILS),
    ]
    found = (each for each in words if isinstance(each, Word))
    return None if own.trails else next(found, None)


def _has_or(run: Sequence[Token]) -> bool:
    return any(each.meaning is Cue.OR for each in run) and _only_joins(run)


def _only_joins(run: Sequence[Token]) -> bool:
    return all(each.meaning in _JOINING for each in run)


def _conclusion(leading: Sequence[Token], after: Sequence[Token], old: Word | None) -> Word | None:
    closing = [each for each in after[:2] if isinstance(each, Word) and each.follows]
    for word in (*leading, *closing):
        if isinstance(word, Word) and word.meaning in _CONCLUDING:
            old = old if old and word.meaning is Cue.THEN else word
    return old


def _postposition(after: Sequence[Token]) -> Word | None:
    first = next((each for each in after if each.meaning not in (Cue.FILLER, Cue.COMMA)), None)
    is_governing = isinstance(first, Word) and first.follows and first.meaning in _GOVERNING
    return first if is_governing and isinstance(first, Word) else None


def _governor(leading: Sequence[Token], mention: Mention) -> Word | None:
    """The nearest word that governs, if its clause has not ended."""
    for place in reversed(range(len(leading))):
        word, between = leading[place], leading[place + 1 :]
        if word.meaning in _CONCLUDING:
            return None
        if isinstance(word, Word) and word.meaning in _GOVERNING:
            if word.meaning is Cue.SATISFIES:
                return _hypothesis(leading[:place]) or word
            if word.meaning is Cue.BECAUSE and not between and (verb := _defining(leading[:place])):
                return verb
            if _reaches(word, between, mention) and not _only_points(word, mention):
                return word
    return None


def _only_points(word: Word, mention: Mention) -> bool:
    link = mention.chain.links[0] if mention.chain and mention.formula.display else None
    is_long = link is not None and not (use_of(link.left) or is_literal(link.right))
    return is_long and word.text in POINTING


def _defining(leading: Sequence[Token]) -> Word | None:
    """The verb of "define it as" or "denote this by"."""
    for word in reversed(leading):
        if word.meaning in (*_CONCLUDING, Cue.COMMA):
            break
        if isinstance(word, Word) and word.meaning is Cue.DEFINE:
            return word
    return None


def _hypothesis(leading: Sequence[Token]) -> Word | None:
    """The "suppose" of "suppose that U satisfies"."""
    for word in reversed(leading):
        if word.meaning in (*_CONCLUDING, Cue.COMMA):
            break
        if isinstance(word, Word) and word.meaning in (Cue.SUPPOSE, Cue.LET, Cue.WHERE):
            return word
    return None


def _reaches(word: Word, between: Sequence[Token], mention: Mention) -> bool:
    meanings = [each.meaning for each in between if each.meaning not in (Cue.FILLER, Cue.ANY)]
    if word.meaning in _NAMING:
        is_going_on = word.meaning is Cue.DEFINE and Cue.IS not in meanings[-2:]
        return Cue.COMMA not in meanings[:-1] or is_going_on
    if Cue.COMMA in meanings or Cue.IS in meanings or Cue.WE in meanings:
        return False
    if word.meaning in (Cue.LET, Cue.CONSIDER, Cue.SUPPOSE):
        return True
    meanings = [each for each in meanings if each is not Cue.WHICH]
    return not meanings if mention.formula.display else len(meanings) <= 3


def _in_company(
    own: Presentation,
    before: Sequence[Token],
    mention: Mention,
    previous: Mention,
    theirs: Presentation,
) -> Presentation:
    """Let a chain share the governor of the one before it, or qualify that one."""
    assert mention.chain is not None
    first = mention.chain.links[0]
    is_condition = all(map(is_side_condition, mention.chain.links))
    subjects = (use_of(each.links[0].left) for each in (mention.chain, previous.chain) if each)
    letters = [each.name.letter if each else None for each in subjects]
    are_values = is_value(first) and previous.chain and is_value(previous.chain.links[-1])
    is_sibling = _only_joins(before) and (
        are_values or (is_value(first) and letters[0] == letters[1])
    )
    if is_sibling and not mention.chain.arrow:
        return theirs
    if _has_or(before):
        return replace(theirs, is_alternative=True)
    if own.governor is None and _only_joins(before) and not mention.chain.arrow:
        is_listed = any(each.meaning is Cue.AND for each in before)
        if theirs.governor and not (mention.formula.display or previous.formula.display):
            is_listed |= theirs.governor.text.lower() in LISTING
        is_alike = mention.formula.display == previous.formula.display
        names = names_something(first) and theirs.cue is not Cue.IF
        if theirs.governor and (is_listed or (is_alike and (is_condition or names))):
            return replace(own, governor=theirs.governor, trails=theirs.trails)
        if is_condition and (mention.chain.aside or (before and previous.formula.display)):
            return replace(own, trails=theirs.trails or previous)
    is_foreign = all(each.meaning in (Cue.UNKNOWN, Cue.COMMA, Cue.SUPPOSE) for each in before)
    if is_foreign and 1 < len(before) < 6 and previous.formula.display and is_bound(first):
        return replace(own, trails=theirs.trails or previous) if is_condition else own
    opening = next((each for each in before if each.meaning not in (Cue.COMMA, Cue.WHICH)), None)
    qualifies = opening is not None and opening.meaning in (*_TRAILING, Cue.BACK)
    is_fronted = theirs.cue in (Cue.IF, Cue.LET, Cue.SUPPOSE) and not theirs.trails
    if qualifies and not is_fronted and not (isinstance(opening, Word) and opening.follows):
        if own.governor or is_condition:
            return replace(own, trails=theirs.trails or previous)
    return own


def _share_postpositions(
    runs: Sequence[tuple[list[Token], Mention | None]], found: dict[Mention, Presentation]
) -> None:
    """In "a = 1, b = 2 とする", the verb governs both."""
    for (_, mention), (between, following) in reversed(list(itertools.pairwise(runs))):
        governor = found[following].governor if following else None
        if mention and following and governor and governor.follows and _only_joins(between):
            if mention.formula.display == following.formula.display and not found[mention].governor:
                found[mention] = replace(found[mention], governor=governor)
