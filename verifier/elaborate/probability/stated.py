"""What the text has said of how its variables are distributed, as drafts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from verifier.document import conventions
from verifier.document.facts import Fact, How
from verifier.document.notation.definitions import Definition
from verifier.document.notation.forms import has
from verifier.document.notation.laws import calls_in, is_distribution, parted
from verifier.document.notation.names import Name, call_of, names_in, unbracketed, use_of
from verifier.elaborate import lookup
from verifier.elaborate.context import Context
from verifier.elaborate.drafts import Draft, Pending, Unreadable, constant, difference, draft
from verifier.elaborate.expressions.algebra import relate
from verifier.elaborate.probability import knowledge, mentions, named
from verifier.elaborate.probability.named import Named
from verifier.elaborate.probability.nodes import (
    Mention,
    bare,
    family_of,
    has_chance,
    index_in,
    is_symbol,
    is_variable,
    mentions_in,
    parts,
    place_of,
    rewriter,
    variable,
)
from verifier.reading.syntax import Kind, Link, Node
from verifier.terms import Op


@dataclass(frozen=True)
class Conditional:
    """One factor of a joint distribution. It has a named law, a formula, or neither."""

    fact: Fact[Any] | None
    mention: Mention
    law: Named | None = None
    formula: Draft | None = None
    first: int | None = None
    """The least index for which it is stated."""

    @property
    def formulas(self) -> tuple[Draft, ...]:
        return self.law.parameters if self.law else tuple(filter(None, [self.formula]))

    @property
    def is_drawn_apart(self) -> bool:
        """Whether its variable is independent of others though no word says so.

        That goes for noise, for what a `Given` declares, and for one step of a model given others.
        """
        heads = [each.args[0] for each in self.mention.outcomes]
        is_noise = any(is_symbol(it) and it.data.name.letter in conventions.NOISE for it in heads)
        is_declared = self.fact is not None and self.fact.origin.how is How.DECLARED
        return is_noise or is_declared or bool(self.mention.given)

    def at(self, member: Draft) -> Conditional | None:
        """What it says of one variable, where it is stated for any index."""
        heads = [each.args[0] for each in self.mention.outcomes]
        head = next((each for each in heads if _are_kin(each, member)), None)
        if head is None:
            return None
        ours, theirs = index_in(head), index_in(member)
        if ours == theirs and self.first is None:
            return self
        if not (ours and theirs and head.args and ours.letter[:1].islower()):
            return None
        if not theirs.letter and theirs.offset - ours.offset < (self.first or 1):
            return None
        index = member.args[0] if member.args else constant(theirs.offset)
        value = difference(index, constant(ours.offset)) if ours.offset else index
        moved = rewriter(lambda each: value if _spells(each, ours.letter) else None)
        law = self.law and replace(self.law, parameters=tuple(map(moved, self.law.parameters)))
        mention = Mention.of(moved(self.mention.density()))
        return Conditional(self.fact, mention, law, self.formula and moved(self.formula))


def _spells(node: Draft, letter: str) -> bool:
    return is_symbol(node) and not node.args and place_of(node) == (letter, 0)


def _are_kin(one: Draft, other: Draft) -> bool:
    """`x` is a value of `X`, but the event `B` has nothing to do with a variable `b`."""
    if not is_symbol(one):
        return False
    ours, theirs = family_of(one), family_of(other)
    is_an_event = theirs.base in conventions.EVENTS and ours.base.islower()
    return str(ours).lower() == str(theirs).lower() and not is_an_event


class Separation(NamedTuple):
    """A statement of independence."""

    fact: Fact[Any] | None
    """`None` if it is only supposed."""
    groups: tuple[tuple[Draft, ...], ...]
    given: tuple[Draft, ...]
    identical: bool
    linear: bool

    @property
    def is_denied(self) -> bool:
        return self.fact is not None and self.fact.denied

    def speaks_of(self, families: set[Name]) -> bool:
        """Whether it names each of some variables. "X is independent" leaves the others unnamed."""
        own = {family_of(each).base.lower() for group in self.groups for each in group}
        named = [each.base.lower() in own for each in families]
        return not own or all(named) or (len(self.groups) == 1 and any(named))

    def covers(self, family: Name) -> bool:
        """Whether it speaks of the members of a family."""
        members = (each for group in self.groups for each in group if each.args)
        own = (each for each in members if (place := index_in(each)) and place.letter)
        return not self.groups or any(family_of(each) == family for each in own)


class Assumption(NamedTuple):
    fact: Fact[Any]
    relation: Draft
    moment: tuple[int, Draft] | None = None
    """If it gives just the mean or the variance of a symbol: 1 or 2, and that symbol."""


class Stated:
    """Each part is read when it is first needed. What cannot be read is left out."""

    def __init__(self, context: Context, roots: Sequence[Draft]) -> None:
        self._context = context
        self._letters = {each.data.name.base.lower() for each in parts(*roots) if is_symbol(each)}
        self._names = {Mention.of(each).name for each in mentions_in(*roots)}
        self._read: dict[Fact[Any], list[Conditional]] = {}
        self._facts: list[Fact[Any]] = [*knowledge.laws(context), *knowledge.formulas(context)]
        if context.work.choices.lawless:
            self._facts = []
        varied = context.work.varied
        self.varied = varied and Conditional(None, Mention.of(varied[0]), formula=varied[1])
        self.unread: list[Fact[Any]] = []
        """Those that could not be read, or that hold at every point and are no factors."""

    def conditionals(self, member: Draft) -> Iterator[Conditional]:
        """Those that have a variable among their outcomes."""
        if not is_symbol(member):
            raise Unreadable("the chance of an expression that is no variable cannot be checked")
        letter = member.data.name.base.lower()
        yield from filter(None, [self.varied and self.varied.at(member)])
        for fact in self._facts:
            if (letters := _letters_of(fact)) is not None and letter not in letters:
                continue
            if fact not in self._read:
                is_formula = isinstance(fact.body, Definition)
                self._read[fact] = []
                try:
                    self._read[fact] += self._formula(fact) if is_formula else self._law(fact)
                except Unreadable:
                    self.unread.append(fact)
            yield from filter(None, (each.at(member) for each in self._read[fact]))

    def _law(self, fact: Fact[Any]) -> Iterator[Conditional]:
        context, law = self._context, fact.body
        if (found := named.of(context, law.distribution)) is None:
            raise named.unknown_law(law.distribution)
        use = law.use
        subject = lookup.unknown(context, use)
        given = mentions.items_of(context, law.given)
        yield Conditional(fact, Mention(outcomes=(variable(subject),), given=given), found)

    def _formula(self, fact: Fact[Definition]) -> Iterator[Conditional]:
        context, use, body = self._context, fact.body.use, unbracketed(fact.body.body)
        is_density = use.name in self._names or mentions.is_density(context, use)
        if use.name.base in conventions.MOMENTS or not is_density:
            return
        if use.name.label:
            use = _unlabelled(fact.body)
        mention = mentions.mention_of(context, use)
        items = mention.outcomes + mention.given
        is_general = all(is_variable(each) and is_symbol(each.args[1]) for each in items)
        is_single = is_general and len(mention.outcomes) == 1
        if is_distribution(body):
            if is_single and (law := named.of(context, body)):
                yield Conditional(fact, mention, law)
            return
        if fact.rests_on or not (is_general or any(each.op == Pending.SEQUENCE for each in items)):
            return
        value = context.abstract.read(body)
        own = [each for each in mentions_in(value) if Mention.of(each).name == mention.name]
        if own and (len(mention.outcomes) > 1 or not is_general or len(own) == 1):
            yield from _factors(fact, mention, value)
        elif is_single and not own and all(n.op == Pending.DENSITY for n in mentions_in(value)):
            yield Conditional(fact, mention, formula=context.read(body))

    @cached_property
    def separations(self) -> list[Separation]:
        found = []
        for fact, said in knowledge.independences(self._context):
            with suppress(Unreadable):
                groups = tuple(map(self._subjects, said.groups))
                given = self._subjects(said.given)
                found.append(Separation(fact, groups, given, said.identical, said.linear))
        return found

    def _subjects(self, nodes: Sequence[Node]) -> tuple[Draft, ...]:
        items = mentions.items_of(self._context, nodes)
        return tuple(each.args[0] for each in items if is_symbol(each.args[0]))

    def independent(self, family: Name) -> Separation | None:
        """The statement that the members of a family are independent, or uncorrelated."""
        return next((s for s in self.separations if s.covers(family) and not s.is_denied), None)

    def supposes_independent(self, member: Draft) -> bool:
        """Whether this reading takes the members of a family to be independent, unsaid."""
        name = family_of(member)
        if not self._context.work.supposes(f"the ${name}_i$ are independent"):
            return False
        if not self.independent(name):
            self.separations.append(Separation(None, ((member,),), (), False, False))
        return True

    @cached_property
    def assumptions(self) -> list[Assumption]:
        """The relations between probabilities or moments that touch the link's letters."""
        pending = [each for each in knowledge.assumptions(self._context) if _may_be_chance(each[1])]
        pending = [each for each in pending if each[0] not in self._context.work.choices.at_stake]
        found: list[Assumption] = []
        letters = set(self._letters)
        while touching := [each for each in pending if letters & _inside(each[1])]:
            pending = [each for each in pending if not letters & _inside(each[1])]
            for fact, link in touching:
                with suppress(Unreadable):
                    if assumption := self._assumption(fact, link):
                        found.append(assumption)
                        letters |= _inside(link)
        return found

    def _assumption(self, fact: Fact[Any], link: Link) -> Assumption | None:
        sides = map(self._context.abstract.read, (link.left, link.right))
        relation = relate(link.sign, *sides)
        densities = (each for each in mentions_in(relation) if each.op == Pending.DENSITY)
        items = (item for each in densities for item in Mention.of(each).outcomes)
        is_general = any(is_symbol(each.args[-1]) for each in items if is_variable(each))
        if not has_chance(relation):
            return None
        if is_general:
            left = call_of(link.left)
            is_a_measure = left and not mentions.is_density(self._context, left)
            self.unread += [] if is_a_measure or not has_chance(relation.args[1]) else [fact]
            return None
        use = call_of(link.left)
        group = use.arguments if use and link.sign == "=" else None
        if use is None or group is None or len(group.args) > 1 or not use_of(group.args[0]):
            return Assumption(fact, relation)
        order = (
            1
            if use.name.base in conventions.MEANS
            else 2 * (use.name.base in conventions.VARIANCES)
        )
        subject = self._context.read(group.args[0])
        is_plain = order and is_symbol(subject) and not has_chance(relation.args[1])
        return Assumption(fact, relation, (order, subject) if is_plain else None)

    def moments(self, member: Draft) -> list[tuple[Assumption, Draft]]:
        """The mean of a variable and then its variance, as far as they are stated."""
        found: list[tuple[Assumption, Draft]] = []
        for order in (1, 2):
            for each in self.assumptions:
                if each.moment and each.moment[0] == order and len(found) == order - 1:
                    mention = Mention(outcomes=(variable(each.moment[1]),))
                    own = Conditional(each.fact, mention, formula=each.relation.args[1]).at(member)
                    is_same = family_of(each.moment[1]) == family_of(member)
                    found += [(each, own.formula)] if own and own.formula and is_same else []
            if not found and (fact := knowledge.centred(self._context, family_of(member))):
                zero = draft(Pending.ZERO_LIKE, member)
                relation = relate("=", Mention().mean(member), zero)
                found.append((Assumption(fact, relation, (1, member)), draft(Op.ZERO)))
        return found


@lru_cache(maxsize=1024)
def _letters_of(fact: Fact[Any]) -> set[str] | None:
    """Those whose distribution a law or a formula may give; `None` for any."""
    use = fact.body.use
    if not isinstance(fact.body, Definition):
        return {use.name.base.lower()}
    if has(fact.body.body, Kind.BIG):
        return None
    return {each.base.lower() for each in names_in(*parted(use.arguments)[0], *use.subscripts)}


def _unlabelled(definition: Definition) -> Any:
    """`f_X(x)` with its subscript as it was written."""
    written = call_of(definition.link.left) if definition.link else None
    return written if written and written.arguments else definition.use


@lru_cache(maxsize=1024)
def _may_be_chance(link: Link) -> bool:
    is_angled = any(each.text == "⟨⟩" for each in link.walk())
    heads = {use.name.base for side in (link.left, link.right) for _, use in calls_in(side)}
    known = conventions.MOMENTS | conventions.PROBABILITIES | conventions.DENSITIES
    return is_angled or not heads.isdisjoint(known)


@lru_cache(maxsize=1024)
def _inside(link: Link) -> set[str]:
    groups = (each for each in link.walk() if each.kind is Kind.GROUP)
    marks = {node.text for each in link.walk() for node in each.args if node.kind is Kind.MARK}
    return {name.base.lower() for name in names_in(*groups)} | marks


def _factors(fact: Fact[Any], whole: Mention, value: Draft) -> list[Conditional]:
    """`p(a, b, c) = p(a) p(b) p(c | a, b)`, or `p(a | b, c) = p(a | b)`."""
    found: list[Conditional] = []
    pending: list[tuple[Draft, int | None]] = [(value, None)]
    while pending:
        node, first = pending.pop()
        node = bare(node)
        if node.op in (Op.MUL, Pending.DOT):
            pending += ((each, first) for each in reversed(node.args))
        elif node.op == Op.PRODUCT:
            start = place_of(node.args[2])
            pending.append((node.args[1], start.offset if start else 1))
        elif node.op == Pending.DENSITY and Mention.of(node).name == whole.name:
            mention = Mention.of(node)
            if mention.outcomes and mention.variables == mention.outcomes + mention.given:
                found.append(Conditional(fact, mention, first=first))
        else:
            return []
    return found
