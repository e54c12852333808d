"""The facts that a link of the running text gives, once its role is known."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from verifier.document import answers, conventions
from verifier.document.chance_roles import has_chance
from verifier.document.facts import (
    EVERYWHERE,
    Dependence,
    Fact,
    Property,
    Quality,
    Range,
    Relation,
    Remark,
    Scope,
    Tendency,
)
from verifier.document.given import is_given
from verifier.document.memberships import membership
from verifier.document.notation.defining import defined_by, is_recursive
from verifier.document.notation.definitions import Definition, with_indices
from verifier.document.notation.forms import (
    COMPARING,
    ORDERING,
    constants_in,
    has,
    index_range,
    is_bound,
    is_elementary,
    is_literal,
    is_side_condition,
    is_value,
    is_zero,
    listed,
)
from verifier.document.notation.laws import Law, compound, is_distribution, parted
from verifier.document.notation.names import (
    EMPTY,
    Use,
    bases_in,
    call_of,
    is_ellipsis,
    letter,
    names_in,
    squared_name,
    use_of,
    uses_in,
)
from verifier.document.notation.sizes import shape_of_set
from verifier.document.prose.english import CHOOSING, INTRODUCING, RANGING
from verifier.document.prose.standing import is_elsewhere
from verifier.document.prose.vocabulary import Cue
from verifier.document.remarks import has_a_claim, is_a_remark, is_imagined, names_a_point
from verifier.document.roles import Casting, Occurrence, Role
from verifier.document.scopes import Scopes, enclosing
from verifier.reading.document import BlockKind
from verifier.reading.structure.openers import is_an_instance
from verifier.reading.syntax import Kind, Link, Node

_PROVISOS = (Cue.IF, Cue.SUBSTITUTE)


class Stated:
    def __init__(self, at: Occurrence, casting: Casting, place: int, scopes: Scopes) -> None:
        self._at, self._casting, self._place, self._scopes = at, casting, place, scopes
        self._origin = scopes.origin(at.sentence, at.link.span.start, place)._replace(
            source=at.mention.formula.source
        )

    def facts(self) -> Iterator[Fact[Any]]:
        link, role = self._at.link, self._casting.role
        if role is Role.DECLARATION:
            yield from self._declared()
        elif role in (Role.DEFINITION, Role.ASSUMPTION) and (partial := self._off_the_diagonal()):
            yield self.relation(partial)
        elif role in (Role.DEFINITION, Role.ASSUMPTION):
            for each in map(self._definition, self._casting.definitions):
                yield from self._fading(each) if is_a_remark(self._at, each.body) else [each]
                yield from self._of_the_estimate(each)
            if role is Role.ASSUMPTION and not self._casting.definitions:
                yield from (self.relation(each) for each in _each_subject(self._shared(link)))
        elif role.is_checked:
            yield from self._asserted()
        yield from self._restatement()

    def _shared(self, link: Link) -> Link:
        """In `0 < a, b < 1`, each bound is of both names."""
        links = [each for chain in self._at.mention.formula.chains for each in chain.links]
        if len(links) != 2 or not all(is_bound(each) and each.sign in "<≤" for each in links):
            return link
        low, high = links
        if (
            not (is_literal(low.left) and is_literal(high.right))
            or self._at.mention.formula.chains[-1].lead
        ):
            return link
        both = Node(Kind.LIST, args=(*listed(low.right), *listed(high.left)))
        return replace(link, right=both) if link is low else replace(link, left=both)

    def _fact(self, body: object, about: set[str], scope: Scope) -> Fact[Any]:
        symbols = about - constants_in(self._at.link.left, self._at.link.right)
        return Fact(body, frozenset(symbols or about), scope, self._origin)

    def _reach(self) -> Scope:
        """Of an assumption or a value."""
        at, scopes = self._at, self._scopes
        shown, sentence = at.shown, at.sentence
        start = min(at.mention.place, scopes.start(sentence)) if not sentence.has_display else None
        start = start if start is not None and start < sentence.start else at.mention.place
        is_scene = shown.governor is not None and is_given(shown.governor)
        is_scene |= self._follows_its_noun() or self._qualifies_no_claim()
        if self._only_introduces():
            return Scope(start, scopes.block_end(sentence))
        if shown.trails:
            start = self._start_of_trailed()
            if shown.cue in _PROVISOS or shown.cue is None:
                return Scope(start, at.mention.end)
        if self._casting.cue == "⇒" and "goal" in at.mention.formula.directives:
            # One goal's hypothesis is not the next one's.
            own = (each for each in sentence.mentions if each.formula is at.mention.formula)
            return Scope(start, max(each.end for each in own))
        if use_of(at.link.left) and (end := self._end_of_case()) != EVERYWHERE.end:
            return Scope(at.mention.place, end)
        if is_elsewhere(sentence, sentence.tokens.index(at.mention)):
            return Scope(start, scopes.aside_end(sentence))
        subject = use_of(at.link.left)
        is_member = subject and at.usage.slot_of(at.link.left) != subject.labelled().slot
        is_passing = is_member and is_value(at.link) and shown.cue not in (Cue.LET, Cue.SUPPOSE)
        is_special = shown.cue not in (Cue.LET, Cue.SUPPOSE, Cue.CONSIDER) and not is_value(at.link)
        is_special |= (
            shown.governor is not None and shown.governor.follows and bool(use_of(at.link.right))
        )
        is_special &= bool(self._casting.definitions) and not has_chance(at.link.left)
        is_special |= self._casting.cue == "⇒" and not has(at.link.left, Kind.DERIVATIVE)
        if (
            is_passing
            or is_special
            or self._has_a_rival()
            or (shown.cue in _PROVISOS and not is_scene)
        ):
            return Scope(start, scopes.proviso_end(sentence))
        return Scope(start, scopes.block_end(sentence))

    def _only_introduces(self) -> bool:
        """ "It is watched for a time t > 0." has no formula that the bound could qualify."""
        at = self._at
        is_new = all(at.memory.is_new_in(each, at.sentence) for each in names_in(at.link.left))
        chains = (each.chain for each in at.sentence.mentions if each.chain)
        is_alone = all(is_bound(link) for each in chains for link in each.links)
        is_a_case = at.governor.lower() in CHOOSING or at.sentence.opens_with(Cue.IF, Cue.WHERE)
        is_a_case |= at.shown.governor is not None and at.shown.governor.follows
        is_a_case |= is_elsewhere(at.sentence, at.sentence.tokens.index(at.mention))
        return is_new and is_alone and at.sentence.is_closed and not is_a_case

    def _follows_its_noun(self) -> bool:
        """ "At level c > 0" says what a new symbol is, where "for inputs x > 0" picks a case."""
        at, tokens = self._at, self._at.sentence.tokens
        place = tokens.index(at.mention)
        is_new = all(at.memory.is_new_in(each, at.sentence) for each in names_in(at.link.left))
        has_noun = place > 1 and tokens[place - 1] is not at.shown.governor
        return is_bound(at.link) and is_new and has_noun and at.governor.lower() in INTRODUCING

    def _qualifies_no_claim(self) -> bool:
        """ "For a rate r > 0, the density is f(t) = …" holds for as long as r is spoken of."""
        at = self._at
        names = names_in(at.link.left, at.link.right)
        is_new = all(at.memory.is_new_in(each, at.sentence) for each in names)
        if not (is_new and is_bound(at.link) and at.governor.lower() in RANGING):
            return False
        for chain in filter(None, (each.chain for each in at.sentence.mentions)):
            link, use = chain.links[0], call_of(chain.links[0].left)
            is_first = use and at.memory.is_new_in(use.name, at.sentence) and not chain.links[1:]
            is_named = is_first and link.sign in "=≔" and {*names}.isdisjoint(names_in(link.left))
            if not is_named and not all(map(is_side_condition, chain.links)):
                return False
        return at.sentence.tokens[0] is at.shown.governor

    def _has_a_rival(self) -> bool:
        """Whether its sentence gives the name another value too, in another case."""
        link = self._at.link
        others = (each.chain.links[0] for each in self._at.sentence.mentions if each.chain)
        return is_value(link) and any(
            is_value(o) and o.left == link.left and o.right != link.right for o in others
        )

    def _start_of_trailed(self) -> int:
        """A proviso reaches back over its own formula, as far as the proviso before it."""
        at = self._at
        assert at.shown.trails is not None
        trailed = at.shown.trails
        own = [each for each in at.sentence.mentions if each.formula is trailed.formula]
        asides = [each for each in own if each.chain and each.chain.aside and each is not trailed]
        return (
            trailed.place
            if len(asides) > 1 or trailed.formula is at.mention.formula
            else own[0].place
        )

    def _definition(self, definition: Definition) -> Fact[Definition]:
        at = self._at
        definition = replace(definition, source=at.mention.formula.source)
        definition = replace(definition, ranges=self._ranges(definition))
        name = definition.use.name
        is_local = at.shown.cue is Cue.IF and not (
            at.shown.governor and is_given(at.shown.governor)
        )
        if self._casting.role is Role.ASSUMPTION or (is_local and at.memory.meaning(definition)):
            return self._fact(definition, {name.base}, self._reach())
        start = (
            self._scopes.start(at.sentence)
            if at.shown.trails or not at.sentence.has_display
            else self._place
        )
        if not any(at.memory.meanings(definition.slot)) or definition.use.arguments:
            if at.memory.meaning(definition) is None:
                if at.shown.governor or not at.memory.is_in_use(name):
                    start = at.memory.first_use(name, start)
        is_passing = at.is_a_variable(definition) or self._is_a_special_case(definition)
        end = self._scopes.block_end(at.sentence) if is_passing else EVERYWHERE.end
        return self._fact(definition, {name.base}, Scope(start, min(end, self._end_of_case())))

    def _of_the_estimate(self, fact: Fact[Definition]) -> Iterator[Fact[Definition]]:
        """Where `B = β` only renames, `B̂` is `β̂`."""
        link = fact.body.link
        if link is None or {link.left.kind, link.right.kind} != {Kind.LETTER}:
            return
        left, right = (Node(Kind.ACCENT, "hat", (x,), span=x.span) for x in (link.left, link.right))
        use, at = use_of(left), self._at
        if use and all(at.usage.mentions[x] for x in names_in(left, right)):
            if not at.is_known(use.name) and use.name.letter == fact.body.use.name.letter:
                body = replace(
                    fact.body, use=use, body=right, link=replace(link, left=left, right=right)
                )
                yield replace(fact, body=body, about=frozenset([use.name.base]))

    def _fading(self, fact: Fact[Definition]) -> Iterator[Fact[Definition]]:
        """A special case holds in its own sentence, and after that is no more than possible."""
        sentence, (start, end) = self._at.sentence, fact.scope
        reach = self._scopes.run_end if names_a_point(self._at) else self._scopes.proviso_end
        turn = reach(sentence) if has_a_claim(self._at) else sentence.end
        yield replace(fact, scope=Scope(start, min(turn, end)))
        if turn < (end := min(end, self._scopes.block_end(sentence))) and not is_imagined(self._at):
            yield replace(fact, body=replace(fact.body, is_passing=True), scope=Scope(turn, end))

    def _end_of_case(self) -> int:
        """What is said of an average "if n = m" ends where the sentence turns to another case."""
        at, below = self._at, set(_subscripts_in(self._at.subject))
        own = {at.link.left, at.link.right}
        is_a_case = all(each.kind is Kind.LETTER and at.is_index(each.text) for each in own)
        if not (is_a_case or has_chance(at.subject)):
            return EVERYWHERE.end
        cases = [
            each.place
            for each in at.sentence.mentions
            if each.chain and (link := each.chain.links[0]).sign in "=≠"
            if {link.left, link.right} <= (own if is_a_case else below)
        ]
        if not cases or min(cases) > self._place or (is_a_case and not cases[1:]):
            return EVERYWHERE.end
        later = (each for each in cases if each > self._place)
        return min(later, default=self._scopes.proviso_end(at.sentence))

    def _is_a_special_case(self, definition: Definition) -> bool:
        """`n₁ = n₂`, "assume Σ = σ²I", or anything that is said of this section only."""
        at, other = self._at, use_of(definition.body)
        is_a_sibling = other is not None and other.name.base == definition.use.name.base
        is_simple = other is not None or conventions.IDENTITY in bases_in(definition.body)
        is_assumed = at.shown.cue is Cue.SUPPOSE and is_simple
        call = call_of(definition.body)
        is_equated = call is not None and bool(call.arguments and definition.use.arguments)
        is_assumed |= is_equated and at.memory.is_mentioned(definition.use.name)
        is_in_an_instance = any(
            is_an_instance(x.kind, x.name) for x in enclosing(at.sentence.block)
        )
        is_assumed |= is_in_an_instance and (
            is_simple or at.memory.is_described(definition.use.name)
        )
        is_assumed |= self._scopes.is_taken_back(at.sentence)
        is_assumed |= at.shown.cue is Cue.IF and at.is_in(BlockKind.THEOREM)
        return is_a_sibling or is_assumed or at.sentence.says(Cue.LOCALLY, Cue.OTHERS)

    def _ranges(self, definition: Definition) -> tuple[Link, ...]:
        later = (each for each in self._at.sentence.mentions if each.place > self._place)
        links = (link for each in later if each.chain for link in each.chain.links)
        ranges = (
            each
            for each in links
            if is_bound(each) or (each.sign == "∈" and not shape_of_set(each.right))
        )
        own = set(definition.parameters)
        return tuple(each for each in ranges if not own.isdisjoint(names_in(each.left, each.right)))

    def relation(self, link: Link, rests_on: tuple[Link, ...] = ()) -> Fact[Relation]:
        scope = self._reach()
        if rests_on or not (
            is_bound(link) or self._at.shown.trails or scope.start < self._at.sentence.start
        ):
            scope = scope._replace(start=self._place + 1)
        fact = self._fact(Relation(link), bases_in(link.left, link.right), scope)
        return replace(fact, rests_on=rests_on)

    def _off_the_diagonal(self) -> Link | None:
        """`… = 0 for m ≠ l` says nothing of the members whose indices agree."""
        link = self._at.link
        below = set(_subscripts_in(link.left))
        others = (each.chain.links[0] for each in self._at.sentence.mentions if each.chain)
        for proviso in others if link.sign == "=" and has_chance(link.left) else ():
            if proviso.sign == "≠" and below >= {proviso.left, proviso.right}:
                condition = Node(Kind.RELATION, "≠", (proviso.left, proviso.right))
                cases = (link.left, condition), (link.right, EMPTY)
                rows = tuple(Node(Kind.ROW, args=each) for each in cases)
                return replace(link, left=Node(Kind.CASES, args=rows, span=link.left.span))
        return None

    def _claimed(self, definition: Definition, rests_on: tuple[Link, ...]) -> Fact[Definition]:
        at = self._at
        is_solution = bool(self._casting.premises) and self._casting.role is Role.ANSWER
        is_variable = is_solution and not answers.is_marked(definition.use.name)
        is_variable |= at.is_a_variable(definition)
        is_special = is_variable or at.memory.provisos_end > self._place
        end = self._scopes.block_end(at.sentence) if is_variable else EVERYWHERE.end
        end = min(end, at.memory.provisos_end) if is_special and not is_variable else end
        end, source = min(end, self._end_of_case()), at.mention.formula.source
        body = replace(definition, is_solution=is_solution, source=source)
        fact = self._fact(body, {definition.use.name.base}, Scope(at.mention.end, end))
        return replace(fact, rests_on=rests_on)

    def _asserted(self) -> Iterator[Fact[Any]]:
        link, casting = self._at.link, self._casting
        if link.right.kind is Kind.UNREADABLE and not casting.definitions:
            return
        for definition in casting.definitions:
            if not is_recursive(definition) and not self._at.shown.is_alternative:
                yield self._claimed(definition, (link,))
        is_single = len(self._at.chain.links) == 1 and not self._at.continues
        is_equated = link.sign == "=" and not casting.definitions
        is_compared = is_single and link.sign in ORDERING
        is_an_aside = casting.role is Role.UNCLEAR and not self._at.is_display
        is_compared &= is_an_aside or is_elementary(link)
        if is_compared or (is_equated and (is_single or is_zero(link.right))):
            yield self.relation(link, (link,))

    def _restatement(self) -> Iterator[Fact[Any]]:
        """What a chain of equations has shown of its first side."""
        at = self._at
        links, subject = at.chain.links, at.subject
        is_last = at.link is links[-1] and (len(links) > 1 or at.continues)
        if not is_last or not all(each.sign in "=≡≔" for each in links):
            return
        if not self._casting.role.is_checked or at.link.right.kind is Kind.UNREADABLE:
            return
        found = defined_by(subject, at.link, at.usage.is_index)
        for definition in found:
            if not is_recursive(definition):
                yield self._claimed(definition, links)
        if not found:
            yield self.relation(replace(at.link, left=subject), links)

    def _declared(self) -> Iterator[Fact[Any]]:
        link, at = self._at.link, self._at
        if found := index_range(link):
            for each in found[0]:
                yield self._fact(Range(each, *found[1:]), {each}, self._lasting(None))
            return
        nodes = [each for each in listed(link.left) if call_of(each)]
        uses = [with_indices(use, at.usage.is_index) for use in map(call_of, nodes) if use]
        if any(map(is_ellipsis, listed(link.left))) and uses and nodes[0].kind is Kind.SUBSCRIPT:
            uses = [at.usage.family(call_of(nodes[0]) or uses[0])]
            nodes = [replace(nodes[0], args=(nodes[0].args[0], *uses[0].subscripts))]
        if link.sign == "∼" and (laws := compound(link)):
            yield from (self._fact(x, {x.use.name.base}, self._lasting(x.use)) for x in laws)
        elif link.sign == "∼":
            outcomes, given = parted(link.left) if "|" in link.left.text else ((), ())
            uses += (with_indices(use, at.usage.is_index) for use in map(use_of, outcomes) if use)
            for use in uses:
                law = Law(use, link.right, given)
                body = law if is_distribution(link.right) else Property(Quality.RANDOM, (use,))
                yield self._fact(body, {use.name.base}, self._lasting(use))
        elif link.sign == "∈":
            for node, use in zip(nodes, uses, strict=False):
                yield from self._member(node, use)
        elif link.sign in "→≪≫⊥":
            if link.sign == "→" and use_of(link.left):
                yield self._fact(
                    Tendency(link.left, link.right), bases_in(link.left), self._reach()
                )
            for use in uses:
                yield self._fact(Remark(use.name), {use.name.base}, self._reach())

    def _lasting(self, use: Use | None) -> Scope:
        start = self._scopes.start(self._at.sentence)
        if use and not self._at.memory.is_described(use.name):
            start = self._at.memory.first_use(use.name, start)
        return Scope(start, EVERYWHERE.end)

    def _member(self, node: Node, use: Use) -> Iterator[Fact[Any]]:
        about = {use.name.base}
        for body in membership(node, use, self._at.link):
            is_a_range = isinstance(body, Property) and body.quality in (
                Quality.BINARY,
                Quality.SIGN,
            )
            if isinstance(body, Relation):
                yield self.relation(body.link)
            elif isinstance(body, Property) and is_a_range:
                yield self._fact(body, about, self._reach())
                yield self._fact(Remark(use.name, body.quality), about, self._lasting(None))
            else:
                yield self._fact(
                    body, about, self._lasting(None if isinstance(body, Remark) else use)
                )
        for argument in use.arguments.args if use.arguments else ():
            if use_of(argument):
                yield self._fact(Dependence(use.name, argument), about, self._lasting(None))


def _subscripts_in(side: Node) -> Iterator[Node]:
    return (each for use in uses_in(side) for each in use.subscripts)


def _each_subject(link: Link) -> Iterator[Link]:
    """`a, b > 0` is two bounds, and `σ² > 0` introduces a scale."""
    if link.sign not in COMPARING:
        yield link
        return
    subjects = listed(link.left)
    if any(map(is_ellipsis, subjects)) and subjects[0].kind is Kind.SUBSCRIPT:
        family = replace(subjects[0], args=(subjects[0].args[0], letter(conventions.FIRST_INDEX)))
        subjects = (family,)
    for left in subjects:
        is_scale = link.sign == ">" and is_zero(link.right) and squared_name(left)
        for right in listed(link.right):
            if not is_ellipsis(left) and not is_ellipsis(right):
                yield replace(link, left=left.args[0] if is_scale else left, right=right)
