"""The facts that a sentence gives in words."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, product, takewhile
from typing import Any

from verifier.document import conventions
from verifier.document.factorisations import factors
from verifier.document.facts import (
    EVERYWHERE,
    FREEING,
    KINDS,
    Dependence,
    DroppedConstant,
    Fact,
    LogarithmBase,
    Loosely,
    Property,
    Quality,
    Relation,
    Remark,
    Scope,
    Sort,
    Trait,
    Variables,
)
from verifier.document.functions import behaviours
from verifier.document.given import is_given
from verifier.document.introductions import Introduction, Introductions
from verifier.document.memberships import membership
from verifier.document.notation.definitions import with_indices
from verifier.document.notation.forms import is_literal, is_side_condition, names_something
from verifier.document.notation.laws import Law
from verifier.document.notation.names import (
    Slot,
    Use,
    bases_in,
    call_of,
    letter,
    names_in,
    squared_name,
    whole_name,
)
from verifier.document.notation.sizes import Rank, shape_of_set
from verifier.document.orders import DEGREES, stated_order, tendencies
from verifier.document.prose.chance import said_in
from verifier.document.prose.descriptions import Description, Grammar, subjects_of
from verifier.document.prose.english import DEFINITE
from verifier.document.prose.lexicon import Word
from verifier.document.prose.marked import Marked, Said
from verifier.document.prose.ranges import Bound, bounds_in
from verifier.document.prose.sentences import Mention, Sentence, Token
from verifier.document.prose.standing import (
    is_an_instance,
    is_elsewhere,
    is_sought,
    is_unsettled,
    opening,
    says,
)
from verifier.document.prose.unexplained import unexplained
from verifier.document.prose.vocabulary import HEDGES, NEGATIONS, Cue, Factorisation, Frame, Noun
from verifier.document.randomness import (
    Cumulative,
    Distribution,
    Exclusive,
    Independence,
    Information,
    Members,
    Parameter,
    SampleMoment,
    Special,
    Takes,
)
from verifier.document.scopes import Scopes
from verifier.document.usage import Usage
from verifier.reading.syntax import Kind, Node

_NOUNS = {
    Noun.COVARIANCE: (Quality.DEFINITE,),
    Noun.SCALE: (Quality.POSITIVE,),
    Noun.PROBABILITY: (Quality.PROBABILITY,),
    Noun.COUNT: (Quality.POSITIVE, Quality.INTEGER),
    Noun.ONE_HOT: (Quality.NORMALISED, Quality.BINARY),
    Noun.PERMUTATION: (Quality.ORTHOGONAL, Quality.UNUSUAL),
}
_TOGETHER = (
    *(Quality.ORTHOGONAL, Quality.ORTHONORMAL, Quality.COMMUTING),
    *(Quality.INDEPENDENT, Quality.IDENTICAL),
)
_LASTING = (*KINDS, Noun.COVARIANCE, Noun.SCALE, Noun.COUNT)
_QUALIFYING = (Cue.IF, Cue.WHERE, Cue.WITH, Cue.BECAUSE, Cue.SUPPOSE, Cue.BACK, Cue.WHICH)
_CLAUSE_OPENERS = (*_QUALIFYING, Cue.LET, Cue.CONSIDER, Cue.THEN, Cue.SO, Cue.COLON, Cue.BUT)
_SETTING = (*_QUALIFYING, Cue.LET, Cue.CONSIDER, Cue.DEFINE, Cue.NAME, Cue.WE, Cue.THEN, Cue.SO)
_RESTRICTIONS = (Quality.BINARY, Quality.SIGN, Quality.NEGATIVE)
"""What a number that is said of a symbol, in words that no table knows, may amount to."""
_BASES = {Cue.BASE_TWO: "2", Cue.BASE_TEN: "10"}


class Described:
    """Reads sentence after sentence."""

    def __init__(self, scopes: Scopes, usage: Usage) -> None:
        self._scopes, self._usage = scopes, usage
        self._topic: list[Node] = []
        self._marked = Marked()
        self._introductions = Introductions(scopes)

    def facts(self, sentence: Sentence) -> list[Fact[Any]]:
        grammar = Grammar(sentence, self._topic)
        self._topic = next(filter(None, map(subjects_of, sentence.tokens)), [])
        descriptions = grammar.descriptions()
        found = [fact for each in descriptions for fact in self._about(sentence, each)]
        for introduction in self._introductions.of(sentence, grammar, descriptions):
            found += self._introduced(sentence, introduction)
        found += (
            fact for each in bounds_in(sentence, grammar) for fact in self._bounds(sentence, each)
        )
        found += self._of_functions(sentence, grammar)
        for each in tendencies(sentence):
            scope = Scope(sentence.start, self._scopes.next_display_end(sentence))
            found.append(self._fact(sentence, 0, each, [*bases_in(each.variable)], scope))
        self._marked.move_to(sentence)
        found += (self._of_chance(sentence, each) for each in said_in(self._marked))
        for position, token in enumerate(sentence.tokens):
            if isinstance(token, Word):
                found += self._from_cue(sentence, grammar, token, position)
        for position, words, reaches_on in unexplained(sentence):
            end = self._scopes.next_display_end(sentence) if reaches_on else sentence.end
            found.append(self._fact(sentence, position, words, [], Scope(sentence.start, end)))
        lasting = Scope(sentence.start, EVERYWHERE.end)
        for node, is_predicate in grammar.obscure_names():
            if name := whole_name(node):
                remark = Remark(name, is_predicate=is_predicate)
                found.append(self._fact(sentence, 0, remark, [name.base], lasting))
        for use in self._uses([*grammar.possessors(), *grammar.obscurely_owning()]):
            unusual, scope = (
                Property(Quality.UNUSUAL, (use,)),
                self._scope(sentence, 0, lasts=False),
            )
            found.append(self._fact(sentence, 0, unusual, [use.name.base], scope))
        if retraction := self._scopes.retraction(sentence):
            found += self._denials(found, retraction)
        self._introductions.note(sentence)
        return found

    def _denials(self, facts: Sequence[Fact[Any]], retraction: Sentence) -> list[Fact[Any]]:
        """ "They are not" denies the last thing that was raised."""
        raised = [each for each in facts if _is_restrictive(each)]
        last = max((each.origin.offset for each in raised), default=0)
        scope = Scope(retraction.start, self._scopes.block_end(retraction))
        return [
            replace(self._fact(retraction, 0, each.body, [*each.about], scope), denied=True)
            for each in raised
            if each.origin.offset == last or isinstance(each.body, Independence)
        ]

    def _fact(
        self, sentence: Sentence, position: int, body: object, about: Sequence[str], scope: Scope
    ) -> Fact[Any]:
        token = sentence.tokens[position]
        offset = token.offset if isinstance(token, Word) else token.formula.span.start
        origin = self._scopes.origin(sentence, offset, _place_of(sentence, position))
        return Fact(body, frozenset(about), scope, origin)

    def _of_chance(self, sentence: Sentence, said: Said) -> Fact[Any]:
        body, marks = said.body, [at for at, it in enumerate(sentence.tokens) if it.meaning is None]
        if isinstance(body, Law):
            body = replace(body, use=with_indices(body.use, self._usage.is_index))
        position = next(iter(marks), 0)
        lasts = isinstance(body, Law | Members | Distribution | Parameter | Takes | Information)
        lasts |= isinstance(body, SampleMoment | Cumulative)
        scope = self._scope(sentence, position, lasts=lasts)
        scope = scope._replace(start=min(scope.start, self._scopes.start(sentence)))
        if not (marks or lasts) and is_elsewhere(sentence, len(opening(sentence))):
            scope = scope._replace(end=min(scope.end, self._scopes.aside_end(sentence)))
        if isinstance(body, Independence | Exclusive) and not said.denied:
            if is_sought(sentence, position) or is_unsettled(sentence, position):
                scope = scope._replace(end=scope.start)
        if body == Special(None):
            scope = scope._replace(end=min(scope.end, self._scopes.next_display_end(sentence)))
        fact = self._fact(sentence, position, body, sorted(bases_in(*said.subjects)), scope)
        return replace(fact, denied=said.denied)

    def _scope(self, sentence: Sentence, position: int, *, lasts: bool) -> Scope:
        """That of the clause in which a word stands."""
        opener, trails = _opener(sentence, position)
        start = self._scopes.start(sentence)
        if not (trails or lasts or start < sentence.start):
            start = _clause_start(sentence, position)
        if lasts:
            return Scope(start, EVERYWHERE.end)
        if is_elsewhere(sentence, position):
            return Scope(start, self._scopes.aside_end(sentence))
        if opener is Cue.IF and not _introduces(sentence, position):
            return Scope(start, self._scopes.proviso_end(sentence))
        return Scope(start, self._scopes.block_end(sentence))

    def _uses(self, subjects: Sequence[Node]) -> list[Use]:
        """`x_1, …, x_n` is the family `x_i`."""
        uses = [use for each in subjects if (use := call_of(each) or _root_of(each))]
        found = []
        for _, run in groupby(uses, key=lambda each: each.name):
            first, *rest = members = list(run)
            is_listed = rest and all(len(use.subscripts) == 1 for use in members)
            if is_listed and not rest[-1].subscripts[0].text.isdigit():
                found.append(self._usage.family(first))
            else:
                found += (with_indices(use, self._usage.is_index) for use in members)
        return found

    def _about(self, sentence: Sentence, said: Description) -> Iterator[Fact[Any]]:
        attribute, position = said.attribute, said.position
        uses = self._uses(said.subjects)
        is_sort = attribute in _LASTING or isinstance(attribute, Rank)
        scope = self._scope(sentence, position, lasts=is_sort and not said.denied)
        if not (is_sort or said.denied or attribute in FREEING) and self._narrows(sentence, said):
            scope = scope._replace(end=min(scope.end, self._scopes.aside_end(sentence)))
        if isinstance(attribute, Rank) or (said.shape and attribute is Noun.COVARIANCE):
            rank = attribute if isinstance(attribute, Rank) else Rank.MATRIX
            sized = {x.slot for x in self._uses(_with_other_rank(sentence, rank))}
            for use in uses if not (said.denied or said.is_hedged) else ():
                if use.slot in sized:
                    continue
                sort = Sort(use.slot, rank, said.shape)
                yield self._fact(sentence, position, sort, [use.name.base], scope)
        if isinstance(attribute, Rank):
            return
        quality, *others = _NOUNS[attribute] if isinstance(attribute, Noun) else (attribute,)
        if any(map(squared_name, said.subjects)) and quality is not Quality.POSITIVE:
            return
        is_open = said.is_hedged or (said.article is None and is_sought(sentence, position))
        is_sure = said.denied or not is_open or quality is Quality.ARBITRARY
        groups = [uses] if quality in _TOGETHER else [[use] for use in uses]
        for group in filter(None, groups) if is_sure else ():
            about = [use.name.base for use in group]
            fact = self._fact(sentence, position, Property(quality, tuple(group)), about, scope)
            yield replace(fact, denied=said.denied)
        for use, other in product(uses if is_sure and not said.denied else (), others):
            yield self._fact(sentence, position, Property(other, (use,)), [use.name.base], scope)
        if isinstance(attribute, Quality):
            yield from self._hints(sentence, said, quality, uses)

    def _narrows(self, sentence: Sentence, said: Description) -> bool:
        """ "Smith treats symmetric A" picks a case of a letter in use, and does not set it."""
        is_in_use = self._introductions.is_in_use(sentence, said.subjects)
        if said.article in (None, *DEFINITE) or not is_in_use:
            return False
        is_set = any(each.meaning in _SETTING for each in sentence.tokens[: said.position])
        return not is_set or is_an_instance(sentence, said.start)

    def _of_functions(self, sentence: Sentence, grammar: Grammar) -> Iterator[Fact[Any]]:
        for position, said in behaviours(sentence, self._usage):
            scope = self._scope(sentence, position, lasts=said.trait is Trait.REGULAR)
            fact = self._fact(sentence, position, said, [said.name.base], scope)
            word = sentence.tokens[position]
            is_denied = grammar.is_negated(position) or (isinstance(word, Word) and word.negated)
            yield replace(fact, denied=is_denied)
            if said.constant and (name := whole_name(said.constant)):
                sort = Sort(Slot(name), Rank.SCALAR)
                yield self._fact(sentence, position, sort, [name.base], scope)

    def _hints(
        self, sentence: Sentence, said: Description, quality: Quality, uses: Sequence[Use]
    ) -> Iterator[Fact[Any]]:
        """A quality that was named may be meant where it is not in scope, or of another symbol."""
        if not uses:
            scope = Scope(self._scopes.start(sentence), self._scopes.block_end(sentence))
            fact = self._fact(sentence, said.position, Remark(None, quality), [], scope)
            yield replace(fact, denied=said.denied)
        scope = Scope(sentence.start, EVERYWHERE.end)
        is_deferred = sentence.says(Cue.SUPPOSE) and says(Frame.PROMISED, sentence.tokens)
        is_deferred = is_deferred and is_elsewhere(sentence, said.position)
        for use in uses if not (said.denied or is_deferred) else ():
            remark = Remark(use.labelled().name, quality)
            yield self._fact(sentence, said.position, remark, [use.name.base], scope)

    def _bounds(self, sentence: Sentence, bound: Bound) -> Iterator[Fact[Any]]:
        position, subject, link = bound
        scope = self._scope(sentence, position, lasts=False)
        is_hedged = any(
            each.meaning in (*NEGATIONS, *HEDGES) for each in sentence.tokens[:position]
        )
        for use in self._uses([subject]):
            about = [use.name.base]
            if link is None or is_hedged:
                remarks = (
                    Remark(use.labelled().name, each) for each in _RESTRICTIONS * (link is None)
                )
                yield from (self._fact(sentence, position, each, about, scope) for each in remarks)
            elif link.sign == "∈":
                for body in membership(subject, use, link):
                    own = scope._replace(end=EVERYWHERE.end) if isinstance(body, Sort) else scope
                    yield self._fact(sentence, position, body, about, own)
            elif link.sign != "=" or _opener(sentence, position)[0] in (*_QUALIFYING, Cue.LET):
                letters = bases_in(link.left, link.right) - conventions.CONSTANTS
                yield self._fact(sentence, position, Relation(link), sorted(letters), scope)

    def _introduced(self, sentence: Sentence, said: Introduction) -> Iterator[Fact[Any]]:
        end = EVERYWHERE.end if said.lasts else self._scopes.block_end(sentence)
        for use in self._uses(said.subjects):
            body, scope = Property(said.quality, (use,)), Scope(sentence.start, end)
            yield self._fact(sentence, said.position, body, [use.name.base], scope)

    def _from_cue(
        self, sentence: Sentence, grammar: Grammar, word: Word, position: int
    ) -> Iterator[Fact[Any]]:
        meaning = word.meaning
        is_free_of = meaning is Quality.INDEPENDENT and word.text.isascii()
        if meaning in (Cue.DEPENDS, Cue.VARIABLE) or is_free_of:
            yield from self._variables(sentence, grammar, word, position + is_free_of)
        elif meaning in (Cue.UP_TO_TERM, Cue.UP_TO_FACTOR):
            scope = Scope(self._scopes.start(sentence), self._scopes.next_display_end(sentence))
            if sentence.says(Cue.THROUGHOUT, Cue.LOCALLY):
                scope = scope._replace(end=self._scopes.block_end(sentence))
            if is_elsewhere(sentence, position):
                scope = scope._replace(end=self._scopes.aside_end(sentence))
            dropped = DroppedConstant(meaning is Cue.UP_TO_FACTOR)
            yield self._fact(sentence, position, dropped, [], scope)
            following = sentence.tokens[position + 1 : position + 2]
            if any(each.meaning is Cue.PREPOSITION for each in following):
                yield from self._variables(sentence, grammar, word, position + 1)
        elif meaning is Cue.LOOSELY:
            following = sentence.tokens[position + 1 : position + 2]
            if word.follows or any(isinstance(x, Word) and x.text.isalpha() for x in following):
                scope = Scope(self._scopes.start(sentence), sentence.end)
                yield self._fact(sentence, position, Loosely(word.text), [], scope)
        elif meaning is Cue.THROUGH:
            yield from self._paths(sentence, grammar, position)
        elif meaning in DEGREES:
            scope = Scope(self._scopes.start(sentence), self._scopes.next_display_end(sentence))
            yield self._fact(sentence, position, stated_order(sentence, position), [], scope)
        elif isinstance(meaning, Factorisation):
            scope = Scope(sentence.start, EVERYWHERE.end)
            said = (each for each in grammar.descriptions() if each.attribute is Quality.ARBITRARY)
            unusual = names_in(*(name for each in said for name in each.subjects))
            for each in (
                x for x in factors(sentence, meaning) if x.subjects[0].name not in unusual
            ):
                yield self._fact(sentence, position, each, [each.subjects[0].name.base], scope)
        elif base := _base(sentence, word, position):
            scope = self._scope(sentence, position, lasts=not sentence.says(Cue.IF, Cue.LOCALLY))
            yield self._fact(sentence, position, LogarithmBase(base), [], scope)

    def _paths(self, sentence: Sentence, grammar: Grammar, position: int) -> Iterator[Fact[Any]]:
        """ "L depends on x only through y"."""
        meanings = [each.meaning for each in sentence.tokens[:position]]
        verb = meanings.index(Cue.DEPENDS) if Cue.DEPENDS in meanings else 0
        subjects = next(filter(None, map(subjects_of, reversed(sentence.tokens[:verb]))), [])
        scope = self._scope(sentence, position, lasts=False)
        for name in filter(None, map(whole_name, subjects)):
            for node in grammar.names_after(position):
                yield self._fact(sentence, position, Dependence(name, node), [name.base], scope)

    def _variables(
        self, sentence: Sentence, grammar: Grammar, word: Word, position: int
    ) -> Iterator[Fact[Any]]:
        if position >= len(sentence.tokens):
            return
        nodes = grammar.names_before(position) if word.follows else grammar.names_after(position)
        names = [use.name for use in self._uses(nodes)]
        if not names:
            return
        is_about_a_constant = sentence.says(Quality.FIXED) and not sentence.has_display
        start = self._scopes.start(sentence)
        if is_about_a_constant and sentence.number:
            start = self._scopes.previous_start(sentence)
        scope = Scope(start, self._scopes.next_display_end(sentence))
        yield self._fact(sentence, position, Variables(tuple(names)), [], scope)
        subjects = grammar.nearest_subjects(position - word.follows)
        if word.meaning is Cue.DEPENDS:
            scope = self._scope(sentence, position, lasts=False)
            for name in filter(None, map(whole_name, subjects)):
                for node in nodes if name not in names else ():
                    fact = self._fact(
                        sentence, position, Dependence(name, node), [name.base], scope
                    )
                    yield replace(fact, denied=grammar.is_negated(position))


def _is_restrictive(fact: Fact[Any]) -> bool:
    body = fact.body
    quality = body.quality if isinstance(body, Property | Remark) else None
    is_a_quality = quality is not None and quality not in (*_LASTING, *FREEING)
    return is_a_quality or isinstance(body, Independence)


def _with_other_rank(sentence: Sentence, rank: Rank) -> list[Node]:
    """The `x` of "x ∈ ℝⁿ and c are numbers", of which the words are not meant."""
    links = (each.chain.links[0] for each in sentence.mentions if each.chain)
    shapes = ((x.left, shape_of_set(x.right)) for x in links if x.sign == "∈")
    is_scalar = rank is Rank.SCALAR
    return [node for node, shape in shapes if shape and shape.is_scalar != is_scalar]


def _root_of(node: Node) -> Use | None:
    """What is said of σ² is said of σ."""
    return call_of(node.args[0]) if squared_name(node) else None


def _base(sentence: Sentence, word: Word, position: int) -> Node | None:
    if word.meaning is Cue.BASE_E:
        return letter(conventions.EULER)
    if word.meaning in _BASES:
        return Node(Kind.NUMBER, _BASES[Cue(word.meaning)])
    near = sentence.tokens[position + 1 : position + 3] if word.meaning is Cue.BASE else []
    nodes = [
        node for each in near if isinstance(each, Mention) for node in each.formula.expressions
    ]
    is_base = len(nodes) == 1 and (is_literal(nodes[0]) or len(names_in(nodes[0])) == 1)
    return nodes[0] if is_base else None


def _place_of(sentence: Sentence, position: int) -> int:
    earlier = (each.end - 1 for each in sentence.tokens[:position] if isinstance(each, Mention))
    return max(earlier, default=sentence.start)


def _states(token: object) -> bool:
    """Whether a token is a formula that says more than a side condition does."""
    chain = token.chain if isinstance(token, Mention) else None
    return chain is not None and not all(map(is_side_condition, chain.links))


def _names(token: object) -> bool:
    is_inline = isinstance(token, Mention) and not token.formula.display
    chain = token.chain if is_inline and isinstance(token, Mention) else None
    return chain is not None and len(chain.links) == 1 and names_something(chain.links[0])


def _opener(sentence: Sentence, position: int) -> tuple[object, bool]:
    """The word that opens a word's clause, and whether the clause qualifies a formula before it."""
    tokens = sentence.tokens
    for token in tokens[position + 1 : position + 8]:
        if isinstance(token, Word) and token.follows and token.meaning in _CLAUSE_OPENERS:
            return token.meaning, False
        if isinstance(token, Mention) or token.meaning is Cue.COMMA:
            break
    for place in reversed(range(position)):
        token = tokens[place]
        if _states(token) and not _names(token):
            between = {each.meaning for each in tokens[place + 1 : position]}
            return None, between.isdisjoint((Cue.AND, Cue.BUT, Cue.COLON))
        if token.meaning is Cue.IF and _is_a_mere_phrase(tokens, place, position):
            continue
        if token.meaning in _CLAUSE_OPENERS and token.meaning is not Cue.WHICH:
            before = (each for each in reversed(tokens[:place]) if each.meaning is not Cue.COMMA)
            is_joined = next(before, token).meaning in (Cue.AND, Cue.BUT, Cue.COLON)
            return token.meaning, token.meaning in _QUALIFYING and not is_joined
    return None, True


def _is_a_mere_phrase(tokens: Sequence[Token], start: int, end: int) -> bool:
    """ "For a rocket," and "it waits for $m$ jobs," have ended, and have set no condition."""
    phrase = list(takewhile(lambda each: each.meaning is not Cue.COMMA, tokens[start:end]))
    is_an_object = start > 0 and tokens[start - 1].meaning is Cue.UNKNOWN
    is_an_object &= not any(each.meaning is Cue.IS for each in phrase)
    mentions = (each for each in phrase if isinstance(each, Mention))
    return len(phrase) < end - start and all(is_an_object and not each.chain for each in mentions)


def _clause_start(sentence: Sentence, position: int) -> int:
    """A clause of its own does not reach back over the formulas before it."""
    earlier = (each for each in sentence.tokens[:position] if isinstance(each, Mention))
    return max((each.end for each in earlier if _states(each)), default=sentence.start)


def _introduces(sentence: Sentence, position: int) -> bool:
    """ "Given a symmetric A" sets the scene, where "if A is symmetric" does not."""
    openers = (each for each in reversed(sentence.tokens[:position]) if each.meaning is Cue.IF)
    opener = next(openers, None)
    return isinstance(opener, Word) and opener is sentence.tokens[0] and is_given(opener)
