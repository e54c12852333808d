"""What a sentence says of its symbols in words: their sorts, their qualities, and denials."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from verifier.document.facts import Quality, Trait
from verifier.document.notation.forms import is_bound, listed
from verifier.document.notation.names import call_of, is_ellipsis, names_in, squared_name
from verifier.document.notation.sizes import Rank, dim_of
from verifier.document.prose.english import (
    AS,
    COUNTS,
    DEFINITE,
    HAVING,
    INDEFINITE,
    PARTS,
    PLACING,
    PLURAL_VERBS,
    POSSESSIVES,
    POSSIBLE,
    REAL,
    THE_REST,
    TOWARDS,
    WHOSE,
)
from verifier.document.prose.lexicon import Word
from verifier.document.prose.sentences import Mention, Sentence, Token, follows
from verifier.document.prose.standing import is_unsettled, says
from verifier.document.prose.vocabulary import HEDGES, NEGATIONS, Cue, Frame, Noun
from verifier.reading.syntax import Kind, Node
from verifier.terms import ONE, Dim, Shape

Attribute = Quality | Rank | Noun

_PARTNER = 9
"""How many words away the other of two perpendicular things may be named."""
_MUTUAL = (Quality.ORTHOGONAL, Quality.COMMUTING, Quality.INDEPENDENT)
_VERBAL = (Quality.NORMALISED,)
"""Their words are verbs, as "add up to one" is."""
_CLAUSE_EDGES = (Cue.COMMA, Cue.COLON, Cue.BUT, Cue.AND, Cue.SO, Cue.THEN, Cue.IF, Cue.BECAUSE)
_MODIFIERS = (
    Cue.FILLER,
    Cue.DIMENSIONAL,
    Cue.ONE,
    *NEGATIONS,
    *HEDGES,
    Cue.ANY,
    Cue.STILL,
    Cue.ANEW,
    Cue.THROUGHOUT,
)
_PART_WORDS = (Cue.COLUMNS, Cue.ROWS, Cue.ENTRIES)
_OBSCURE = (Cue.UNKNOWN, Cue.OF, Cue.SATISFIES, Cue.VANISHES, Cue.ZERO, *_PART_WORDS)
_PARTS: dict[tuple[Cue, Attribute], Quality] = {
    (Cue.COLUMNS, Quality.ORTHOGONAL): Quality.ORTHOGONAL_COLUMNS,
    (Cue.COLUMNS, Quality.ORTHONORMAL): Quality.ORTHONORMAL,
    (Cue.COLUMNS, Quality.CENTRED): Quality.CENTRED,
    (Cue.ROWS, Quality.ORTHONORMAL): Quality.ORTHONORMAL_ROWS,
    (Cue.ENTRIES, Quality.CENTRED): Quality.CENTRED,
    (Cue.ROWS, Quality.NORMALISED): Quality.STOCHASTIC,
    (Cue.ENTRIES, Quality.NORMALISED): Quality.NORMALISED,
}
"""What a quality of its parts says of the whole."""


class Description(NamedTuple):
    attribute: Attribute
    subjects: tuple[Node, ...]
    """Empty if it was not found what the word describes."""
    word: Word
    position: int
    """Of the word among the tokens."""
    denied: bool = False
    is_hedged: bool = False
    shape: Shape | None = None
    start: int = 0
    """Where its phrase begins."""
    article: str | None = None
    """That of an English phrase which ends in the names. It is empty if there is none."""


def subjects_of(token: Token) -> list[Node]:
    """The names that a formula stands for: the `X` of "the matrix $X ∈ ℝ^{n×d}$"."""
    if not isinstance(token, Mention):
        return []
    nodes = [token.chain.links[0].left] if token.chain else token.formula.expressions
    lists = (
        x.args if x.text[:2] == "(," and any(map(is_ellipsis, x.args)) else listed(x) for x in nodes
    )
    names = [each for found in lists for each in found if not is_ellipsis(each)]
    return names if all(call_of(each) or squared_name(each) for each in names) else []


def _shape_in(token: Token) -> Shape | None:
    """The `n × d` of "an $n × d$ matrix"."""
    nodes = token.formula.expressions if isinstance(token, Mention) and not token.chain else ()
    if len(nodes) != 1 or nodes[0].kind is not Kind.TIMES or len(nodes[0].args) != 2:
        return None
    rows, columns = map(dim_of, nodes[0].args)
    return Shape(rows, columns) if rows and columns else None


def _says(token: Token, *words: str) -> bool:
    return isinstance(token, Word) and token.text.lower() in words


def is_attribute(token: Token) -> bool:
    return isinstance(token.meaning, Quality | Rank | Noun | Trait) or _shape_in(token) is not None


def _is_in_a_noun_phrase(token: Token) -> bool:
    return is_attribute(token) or token.meaning in (*_MODIFIERS, Cue.UNKNOWN)


def _its_own(said: Description, found: Sequence[Description]) -> Description:
    """ "A and B are symmetric and diagonal, respectively" says one thing of each."""
    kind = type(said.attribute)
    alike = [x for x in found if x.subjects == said.subjects and type(x.attribute) is kind]
    if min(len(alike), len(said.subjects)) < 2:
        return said
    if len(alike) != len(said.subjects):
        return said._replace(is_hedged=True)
    return said._replace(subjects=(said.subjects[alike.index(said)],))


class Grammar:
    """One sentence. `topic` is what an "it" at its start refers to."""

    def __init__(self, sentence: Sentence, topic: Sequence[Node]) -> None:
        self._sentence, self._tokens = sentence, sentence.tokens
        self._topic = list(topic)
        self._is_respective = says(Frame.RESPECTIVE, sentence.tokens)

    def descriptions(self) -> list[Description]:
        found = list(self._descriptions())
        return [_its_own(each, found) for each in found] if self._is_respective else found

    def _descriptions(self) -> Iterator[Description]:
        last: Description | None = None
        for position, word in enumerate(self._tokens):
            if isinstance(word, Word) and (attribute := self._attribute(position)) is not None:
                yield (last := self._description(attribute, word, position))
            if self._is_a_shape_before_a_noun(position):
                noun = self._tokens[position + 1]
                assert isinstance(noun, Word)
                yield self._description(Rank.MATRIX, noun, position + 1)
            if isinstance(word, Word) and self._widens(position):
                yield self._description(Quality.ARBITRARY, word, position)
            elif last and word.meaning is Cue.NOT and self._ends_a_clause(position):
                # "A is symmetric, but B is not."
                others = self._subject_before(position, is_close=True)[0]
                yield last._replace(subjects=tuple(others), position=position, denied=True)

    def _is_a_shape_before_a_noun(self, position: int) -> bool:
        """ "The n × n preconditioner P" is a matrix."""
        shape, rest = _shape_in(self._tokens[position]), self._tokens[position + 1 : position + 3]
        if not shape or ONE in shape or len(rest) < 2 or rest[0].meaning is not Cue.UNKNOWN:
            return False
        return any(each.letter.isupper() for each in names_in(*subjects_of(rest[1])))

    def _widens(self, position: int) -> bool:
        """ "Now let x be real" gives up the range of a number."""
        if (
            not _says(self._tokens[position], *REAL)
            or (verb := self._verb_before(position)) is None
        ):
            return False
        rest = self._tokens[position + 1 : position + 2]
        is_all = all(each.meaning in (Cue.COMMA, Cue.COLON) for each in rest)
        names = names_in(*self._subject_before(verb)[0])
        is_anew = any(each.meaning in (Cue.ANEW, Cue.BUT) for each in self._tokens[:position])
        return is_all and is_anew and all(each.letter.islower() for each in names)

    def _ends_a_clause(self, position: int) -> bool:
        following = (each.meaning for each in self._tokens[position + 1 : position + 3])
        rest = [each for each in following if each not in (Cue.IS, Cue.FILLER)]
        is_last = not rest or rest[0] in (Cue.COMMA, Cue.COLON, Cue.SO)
        return is_last and not follows(self._tokens[position])

    def _attribute(self, position: int) -> Attribute | None:
        meaning = self._tokens[position].meaning
        if meaning is Cue.ANY:
            is_sorted = any(map(is_attribute, self._tokens[position + 1 : position + 2]))
            return Quality.ARBITRARY if is_sorted else Quality.QUANTIFIED
        return meaning if isinstance(meaning, Quality | Rank | Noun) else None

    def _description(self, attribute: Attribute, word: Word, position: int) -> Description:
        verb = self._verb_before(position)
        subjects, part = self._subject_before(verb) if verb is not None else ([], None)
        clause = self._clause(position)
        start, article = self._phrase_start(position), None
        if part is Cue.OF and verb is not None and _says(self._tokens[verb], *HAVING):
            subjects, part = ([], None) if self.names_after(position) else (subjects, part)
        if not subjects and not part and (subjects := self.names_after(position)):
            clause = self._tokens[start:position]
            article = self._article(position) if word.text.isascii() else None
        elif not subjects and verb is None and not self._is_a_subject(position):
            subjects, part = self._subject_before(start, is_close=attribute not in _VERBAL)
        if part:
            whole = _PARTS.get((part, attribute))
            attribute, subjects = (whole, subjects) if whole else (attribute, [])
        if attribute in _MUTUAL and subjects and self._has_partner(position):
            near = map(subjects_of, self._tokens[position + 2 : position + _PARTNER])
            partners = self.names_after(position + 1) or next(filter(None, near), [])
            # "This is orthogonal to our argument" says nothing of another symbol.
            is_figurative = not (partners or subjects[1:]) and self._is_towards_words(position)
            subjects = [] if is_figurative else [*subjects, *partners]
        denials = sum(each.meaning in NEGATIONS and not follows(each) for each in clause)
        denied = word.negated or bool(denials) or self._is_denied_after(position)
        if isinstance(attribute, Rank) and position and is_attribute(self._tokens[position - 1]):
            denied = False
        hedged = any(each.meaning in (*HEDGES, Cue.OR) for each in clause)
        hedged |= self._is_said_by_others(position) or is_unsettled(self._sentence, position)
        hedged |= any(_says(a, POSSIBLE) and b.meaning is Cue.IS for a, b in pairwise(clause))
        if isinstance(attribute, Rank) and self._names_a_part(position):
            subjects = [each for each in subjects if each.kind is not Kind.SUBSCRIPT]
        shape = self._shape_near(position, attribute)
        return Description(
            attribute,
            tuple(subjects),
            word,
            position,
            denied,
            hedged,
            shape,
            start,
            article,
        )

    def _article(self, position: int) -> str:
        phrase = takewhile(
            _is_in_a_noun_phrase, reversed(self._tokens[max(0, position - 5) : position])
        )
        words = (each.text.lower() for each in phrase if isinstance(each, Word))
        return next((each for each in words if each in DEFINITE | INDEFINITE), "")

    def _names_a_part(self, position: int) -> bool:
        before = self._tokens[max(0, position - 5) : position]
        return any(_says(a, *PARTS) and b.meaning is Cue.OF for a, b in pairwise(before))

    def _is_said_by_others(self, position: int) -> bool:
        turns = (Cue.OTHERS, Cue.BUT, Cue.COLON, Cue.WE, Cue.COMMA, Cue.WHERE)
        earlier = (each.meaning for each in reversed(self._tokens[:position]))
        return next((each for each in earlier if each in turns), None) is Cue.OTHERS

    def is_negated(self, position: int) -> bool:
        clause = self._clause(position)
        is_before = any(each.meaning in NEGATIONS and not follows(each) for each in clause)
        return is_before or self._is_denied_after(position)

    def _has_partner(self, position: int) -> bool:
        following = self._tokens[position + 1 : position + 2]
        return any(each.meaning in (Cue.PREPOSITION, Cue.WITH, Cue.OF) for each in following)

    def _is_towards_words(self, position: int) -> bool:
        rest = self._tokens[position + 1 :]
        phrase = list(takewhile(lambda each: each.meaning not in _CLAUSE_EDGES, rest))
        is_of_all = any(_says(each, *THE_REST) for each in phrase)
        is_in_words = all(isinstance(each, Word) and each.text.isascii() for each in phrase)
        return _says(rest[0], *TOWARDS) and is_in_words and not is_of_all

    def _clause(self, position: int) -> Sequence[Token]:
        start = position
        while start and (
            self._tokens[start - 1].meaning not in _CLAUSE_EDGES or self._joins_names(start - 1)
        ):
            start -= 1
        return self._tokens[start:position]

    def _joins_names(self, place: int) -> bool:
        """Of the comma in "neither of A, B"."""
        sides = self._tokens[max(place - 1, 0) : place + 2 : 2]
        are_names = all(isinstance(x, Mention) and not x.chain and subjects_of(x) for x in sides)
        is_a_list = are_names and self._tokens[place].meaning in (Cue.COMMA, Cue.AND)
        return is_a_list and Cue.IS not in [x.meaning for x in self._tokens[:place]]

    def _phrase_start(self, position: int) -> int:
        while position and (
            is_attribute(before := self._tokens[position - 1]) or before.meaning in _MODIFIERS
        ):
            position -= 1
        return position

    def _is_denied_after(self, position: int) -> bool:
        for token in self._tokens[position + 1 : position + 12]:
            if isinstance(token, Mention) or token.meaning in (Cue.COMMA, Cue.BECAUSE):
                break
            if token.meaning in NEGATIONS and token.follows:
                return True
        return False

    def _shape_near(self, position: int, attribute: Attribute) -> Shape | None:
        start = max(0, position - 4)
        near = self._tokens[start:position] if attribute in (Rank.MATRIX, Noun.COVARIANCE) else []
        for token in (*near, self._tokens[position]) if near else ():
            counts = re.split(r"\W+", token.text.lower()) if isinstance(token, Word) else []
            if token.meaning is Rank.MATRIX and counts[0] in COUNTS:
                return Shape(Dim.of(COUNTS[counts[0]]), Dim.of(COUNTS[counts[-1]]))
        for token in reversed(near):
            if isinstance(token, Mention):
                is_order = self._is_dimension(self._tokens.index(token)) and not _shape_in(token)
                order = dim_of(subjects_of(token)[0]) if is_order else None
                return Shape(order, order) if order else _shape_in(token)
        if attribute is Rank.COLUMN and position > 1 and self._is_dimension(position - 2):
            dim = dim_of(subjects_of(self._tokens[position - 2])[0])
            return Shape(dim, ONE) if dim else None
        return None

    def _is_dimension(self, position: int) -> bool:
        """The `d` of "$d$-dimensional" or of "a $d$-vector"."""
        mention, following = self._tokens[position], self._tokens[position + 1 : position + 2]
        if not isinstance(mention, Mention) or not following or not subjects_of(mention):
            return False
        text, word = mention.formula.source.text, following[0]
        if word.meaning is Cue.DIMENSIONAL:
            return True
        return isinstance(word, Word) and "-" in text[mention.formula.span.end : word.offset + 1]

    def _verb_before(self, position: int) -> int | None:
        """The "is" of which a word is part of the complement."""
        unknown = 0
        for place in reversed(range(position)):
            token = self._tokens[place]
            if token.meaning is Cue.IS or self._equates(place):
                return place
            joins = token.meaning in (Cue.AND, Cue.COMMA, Cue.BUT, Cue.WITH, Cue.WHICH)
            if joins and place and is_attribute(self._tokens[place - 1]):
                if not self.names_after(position):
                    continue
            unknown += token.meaning is Cue.UNKNOWN
            if (
                token.meaning is Cue.PREPOSITION
                and self._tokens[place - 1].meaning is Cue.DIMENSIONAL
            ):
                continue
            if unknown > 2 or not (_is_in_a_noun_phrase(token) or self._is_dimension(place)):
                break
        return None

    def _equates(self, place: int) -> bool:
        """Of the "as" in "think of A as"."""
        if place < 2 or not _says(self._tokens[place], AS):
            return False
        return self._tokens[place - 2].meaning is Cue.CONSIDER and bool(self._names_at(place - 1))

    def names_after(self, position: int) -> list[Node]:
        """The names that the phrase after a word ends in: "vectors $u$ and $v$"."""
        unknown, noun = 0, self._tokens[position]
        for place in range(position + 1, len(self._tokens)):
            token = self._tokens[place]
            if (
                is_attribute(token)
                or token.meaning in (Cue.FILLER, Cue.DIMENSIONAL)
                or self._is_dimension(place)
            ):
                noun = token if isinstance(token.meaning, Rank | Noun) else noun
            elif isinstance(token, Mention):
                is_single = isinstance(noun, Word) and isinstance(noun.meaning, Rank | Noun)
                if is_single and isinstance(noun, Word) and noun.text.isascii():
                    return self._group(place, 1) if noun.text[-1] == "s" else subjects_of(token)
                return self._group(place, 1)
            elif token.meaning is Cue.COMMA and is_attribute(self._tokens[place - 1]):
                if not any(map(is_attribute, self._tokens[place + 1 : place + 2])):
                    break
            elif token.meaning in (Cue.UNKNOWN, Cue.ENTRIES) and unknown < 2:
                unknown += 1
            else:
                break
        return []

    def names_before(self, position: int) -> list[Node]:
        return self._group(position - 1, -1) if position else []

    def nearest_subjects(self, end: int) -> list[Node]:
        places = (each for each in reversed(range(end)) if self._names_at(each))
        return next((self._group(each, -1) for each in places), [])

    def _group(self, place: int, step: int) -> list[Node]:
        """The names of a formula, and of those that commas or "and" join to it."""
        return [name for each in self._joined(place, step) for name in self._names_at(each)]

    def _names_at(self, place: int) -> list[Node]:
        return subjects_of(self._tokens[place])

    def _joined(self, place: int, step: int) -> list[int]:
        found, gap = [place], 0
        while self._names_at(found[0]) and 0 <= (place := place + step) < len(self._tokens):
            token = self._tokens[place]
            if token.meaning in (Cue.COMMA, Cue.AND) and gap < 2:
                gap += 1
                continue
            if step < 0 and not gap and self._is_its_noun(place, found[0], found[-1]):
                continue
            if not (gap and isinstance(token, Mention) and self._is_listable(token, place, step)):
                break
            found.append(place)
            gap = 0
        return sorted(found)

    def _is_its_noun(self, place: int, last: int, own: int) -> bool:
        """Of "the speed" in "the mass m and the speed v are", where the verb is a plural."""
        token, verb = self._tokens[place], self._tokens[last + 1 : last + 2]
        is_plural = any(
            isinstance(each, Word) and each.text.split()[0] in PLURAL_VERBS for each in verb
        )
        is_a_noun = token.meaning in (Cue.UNKNOWN, Cue.FILLER) or is_attribute(token)
        return is_plural and is_a_noun and own - place < 4

    def _is_listable(self, mention: Mention, place: int, step: int) -> bool:
        """A name that has a verb or a noun of its own belongs to another phrase."""
        if not subjects_of(mention) or mention.formula.display:
            return False
        if mention.chain and mention.chain.links[0].sign != "∈":
            return False
        beyond = self._tokens[place + step] if 0 <= place + step < len(self._tokens) else None
        if beyond is None or step > 0:
            return beyond is None or beyond.meaning is not Cue.IS or self._is_subject(place)
        return beyond.meaning not in (Cue.OF, Cue.PREPOSITION, Cue.IF, Cue.WITH) or (
            self._tokens[place + 1].meaning is Cue.AND
        )

    def _is_subject(self, place: int) -> bool:
        return all(each.meaning is not Cue.IS for each in self._clause(place - 1))

    def _subject_before(self, end: int, *, is_close: bool = False) -> tuple[list[Node], Cue | None]:
        """The names before a verb, and what part of them it speaks of, if only of a part."""
        unknown = 0
        if not is_close and end and self._tokens[end - 1].meaning is Cue.AND:
            # "A is symmetric and has full rank."
            verbs = [at for at in range(end - 1) if self._tokens[at].meaning is Cue.IS]
            if verbs and not any(map(subjects_of, self._tokens[verbs[-1] : end])):
                return self._subject_before(verbs[-1])
        for place in reversed(range(end)):
            token = self._tokens[place]
            if token.meaning in _PART_WORDS and place:
                is_relative = self._tokens[place - 1].meaning in (Cue.WHICH, Cue.WITH)
                if whole := self.names_before(place - is_relative):
                    return whole, Cue(token.meaning)
            if self._is_parenthetic(place):
                continue
            if isinstance(token, Mention):
                joined = self._joined(place, -1)
                return self._group(place, -1), self._owner(joined[0])
            if token.meaning is Cue.IT:
                earlier = filter(None, map(subjects_of, self._tokens[:place]))
                return next(earlier, self._topic if place < 2 else []), None
            is_relative = token.meaning is Cue.COMMA and self._tokens[place + 1].meaning in (
                Cue.WHICH,
                Cue.FILLER,
            )
            if is_attribute(token) and any(
                each.meaning is Cue.WHICH for each in self._tokens[place:end]
            ):
                continue
            if is_attribute(token) and self._is_an_owner(place):
                unknown += 1
                continue
            unknown += token.meaning is Cue.UNKNOWN
            passes = (*_MODIFIERS, Cue.WHICH, Cue.WITH, Cue.IS, Cue.SUPPOSE, Cue.LET, Cue.UNKNOWN)
            is_attached = token.meaning in (Cue.OF, Cue.PREPOSITION) and unknown and place
            is_attached = is_attached and isinstance(self._tokens[place - 1], Mention)
            if unknown > (0 if is_close else 2) or not (
                is_relative or is_attached or token.meaning in passes
            ):
                break
        return [], None

    def _is_an_owner(self, place: int) -> bool:
        """Of the noun in "the axis u of the rotation"."""
        start = self._phrase_start(place)
        has_of = start > 1 and self._tokens[start - 1].meaning is Cue.OF
        return has_of and isinstance(self._tokens[start - 2], Mention)

    def _is_parenthetic(self, place: int) -> bool:
        """Of the tokens of ", $k < d$," or "with $k < d$" after a name."""
        for start in range(max(1, place - 2), place + 1):
            run = self._tokens[start - 1 : start + 3]
            if len(run) < 3 or not (
                subjects_of(run[0]) and run[1].meaning in (Cue.COMMA, Cue.WITH)
            ):
                continue
            chain = run[2].chain if isinstance(run[2], Mention) else None
            is_inside = place < start + 2 or run[-1].meaning is Cue.COMMA
            if chain and all(map(is_bound, chain.links)) and is_inside:
                return names_in(*subjects_of(run[0])) != names_in(*subjects_of(run[2]))
        return False

    def _is_a_subject(self, position: int) -> bool:
        """Whether a word's phrase has a verb after it, and so describes nothing before it."""
        for token in self._tokens[position + 1 : position + 5]:
            if isinstance(token, Mention) or token.meaning in (*_CLAUSE_EDGES, Cue.IS, Cue.WHICH):
                return token.meaning is Cue.IS and isinstance(token, Word) and token.text.isascii()
        return False

    def is_owned(self, place: int) -> bool:
        """Whether a sentence speaks of something of a name, as in "the rank of A"."""
        start = place = self._joined(place, -1)[0]
        while start > max(0, place - 3) and self._tokens[start - 1].meaning in (
            Cue.UNKNOWN,
            Cue.ENTRIES,
        ):
            start -= 1
        return self._owner(start) is not None

    def _owner(self, place: int) -> Cue | None:
        """`COLUMNS` for "the columns of X", and `OF` for any other thing of X."""
        start = wider = self._phrase_start(place)
        while wider > max(0, start - 2) and self._tokens[wider - 1].meaning is Cue.UNKNOWN:
            wider -= 1
        wider = self._phrase_start(wider)
        start = wider if wider and self._tokens[wider - 1].meaning is Cue.OF else start
        if start > 1 and _says(self._tokens[start - 1], PLACING):
            return Cue.OF
        if not start or self._tokens[start - 1].meaning not in (Cue.OF, Cue.PREPOSITION):
            return None
        owner = self._tokens[start - 2].meaning if start > 1 else None
        if owner is Cue.ANY:
            return None
        return Cue(owner) if owner in _PART_WORDS else Cue.OF

    def possessors(self) -> Iterator[Node]:
        """The names of which a clause such as "and their squares sum to n" speaks."""
        for place, (word, following) in enumerate(pairwise(self._tokens)):
            is_possessive = _says(word, *POSSESSIVES)
            opens = place and self._tokens[place - 1].meaning in (Cue.AND, Cue.COMMA, Cue.BUT)
            names = any(map(subjects_of, self._tokens[place + 2 : place + 3]))
            complements = pairwise(self._tokens[place + 2 : place + 6])
            names |= any(
                a.meaning is Cue.IS and isinstance(b, Mention) and b.chain is not None
                for a, b in complements
            )
            opens = opens and place + 2 < len(self._tokens)
            if is_possessive and opens and following.meaning is Cue.UNKNOWN and not names:
                yield from self.nearest_subjects(place)

    def obscurely_owning(self) -> Iterator[Node]:
        """The N of "N, whose square is zero"."""
        for place, word in enumerate(self._tokens):
            rest = [each.meaning for each in self._tokens[place + 1 : place + 6]]
            is_a_part = any(each in _PART_WORDS for each in rest)
            is_a_value = not {Cue.ZERO, Cue.VANISHES, Cue.ONE}.isdisjoint(rest)
            if _says(word, WHOSE) and is_a_value and not is_a_part:
                yield from self.nearest_subjects(place)

    def obscure_names(self) -> Iterator[tuple[Node, bool]]:
        """The names that have words beside them which no table knows, and whether as predicates."""
        for place, token in enumerate(self._tokens):
            start, end = self._phrase_start(place), place + 1
            while end < len(self._tokens) and (
                self._tokens[end].meaning in (*_MODIFIERS, Cue.IS, Cue.WHICH, Cue.WITH, Cue.AND)
                or is_attribute(self._tokens[end])
            ):
                end += 1
            beside = (*self._tokens[max(0, start - 1) : start], *self._tokens[end : end + 1])
            between = [each.meaning for each in self._tokens[place + 1 : end]]
            is_predicate = Cue.WITH in between or Cue.WHICH in between or between[-1:] == [Cue.IS]
            is_predicate &= any(each.meaning in _OBSCURE for each in self._tokens[end : end + 1])
            is_predicate &= not any(map(subjects_of, self._tokens[end + 1 : end + 2]))
            if is_predicate or any(each.meaning in _OBSCURE[:3] for each in beside):
                yield from ((each, is_predicate) for each in subjects_of(token))
