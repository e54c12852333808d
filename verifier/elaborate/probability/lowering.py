"""A link that speaks of probability, to one that speaks of sums, integrals and tables."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from verifier.document import conventions
from verifier.document.facts import Fact
from verifier.document.notation.names import Name, Slot
from verifier.document.notation.sizes import Rank
from verifier.document.randomness import Values
from verifier.elaborate.context import Context, Retry
from verifier.elaborate.drafts import Draft, Pending, Unreadable, difference, draft
from verifier.elaborate.probability import knowledge, sequences
from verifier.elaborate.probability.completion import Completion, Randomness, live
from verifier.elaborate.probability.doubts import note_doubts, unobeyed
from verifier.elaborate.probability.integrals import bound_name
from verifier.elaborate.probability.model import Model
from verifier.elaborate.probability.nodes import (
    Mention,
    bare,
    degree,
    family_of,
    has_chance,
    is_symbol,
    key_of,
    mentions_in,
    parts,
    product,
    rebuilt,
    rewriter,
    symbol,
    symbols_in,
)
from verifier.elaborate.probability.queries import Queries
from verifier.elaborate.probability.spaces import Spaces
from verifier.elaborate.probability.stated import Stated
from verifier.elaborate.probability.tables import Scope, for_all
from verifier.elaborate.probability.variables import Variables, labelled_families
from verifier.terms import Op

FINITE = "every finite sample space"


def lowering_of(context: Context, roots: Sequence[Draft]) -> Lowering | None:
    return Lowering(context, roots) if has_chance(*roots) else None


class Lowering:
    def __init__(self, context: Context, roots: Sequence[Draft]) -> None:
        """The first root is the claim, and the others are its premises."""
        self._context, self._work = context, context.work
        self._stated = stated = Stated(context, roots)
        varied = context.work.varied or ()
        self._randomness = Randomness(
            context, [*roots, *varied, *(each.relation for each in stated.assumptions)]
        )
        self._note_entries(roots)
        self._written = roots[0]
        self._wholes: set[Name] = set()
        roots = sequences.with_data_as_sequences(
            list(map(rewriter(after=self._with_its_end), roots))
        )
        self._must_unroll = sequences.are_needed(roots)
        self.notes: list[str] = []
        self._ranges: list[Draft] = []
        roots = self._without_families(list(map(rewriter(after=self._comparison), roots)))
        complete = Completion(context, stated, self._randomness).completer()
        self._roots = list(map(complete, roots))
        if varied and stated.varied:
            stated.varied = replace(stated.varied, formula=complete(varied[1]))
        self._note_wholes()
        letters = {family_of(each).base.lower() for each in symbols_in(*mentions_in(*self._roots))}
        assumptions = [
            each._replace(relation=complete(each.relation))
            for each in stated.assumptions
            if letters
        ]
        everything = [*self._roots, *(each.relation for each in assumptions)]
        everything += self._relatives()
        labelled = labelled_families(self._roots)
        labelled |= labelled_families(everything) if everything != self._roots else set()
        labelled = {each for each in labelled if not stated.independent(each)}
        variables = Variables(everything, self._wholes, labelled)
        self._model = Model(context, stated, variables, self._roots, assumptions)
        self._spaces = Spaces(context, self._model, self._roots, is_short=self._must_unroll)
        self._complete = complete
        self._note_ranks()
        self._note_parameters()
        self._queries = Queries(context, self._model, self._spaces, self._wholes)

    def _note_entries(self, roots: Sequence[Draft]) -> None:
        """Where the vector `μ` has a law, `μₖ` is one of its entries."""
        choices, wholes = self._work.choices, set[tuple[Slot, Name]]()
        for member in (each for each in symbols_in(*mentions_in(*roots)) if len(each.args) == 1):
            for stated in self._stated.conditionals(symbol(member.data.name)):
                whole = stated.mention.outcomes[0].args[0].data.name
                is_same = whole.base == member.data.name.base and not member.data.name.bold
                if stated.law and is_same and (stated.law.is_of_a_vector or whole.bold):
                    wholes.add((member.data.slot, whole))
        if not wholes <= choices.wholes:
            raise Retry(replace(choices, wholes=choices.wholes | wholes))

    def _note_ranks(self) -> None:
        """`|X|` is no determinant, unless something shows X to be a matrix."""
        nodes = list(parts(*self._roots))
        are_numbers = all(each.op not in (Op.TRANSPOSE, Op.TRACE) for each in nodes)
        barred = symbols_in(*(each for each in nodes if each.op == Pending.BARS and are_numbers))
        plain = (
            each for each in barred if not each.data.name.bold and self._randomness.is_certain(each)
        )
        ranks = dict.fromkeys(plain, Rank.SCALAR)
        for factor in self._model.factors():
            if factor.law and (rank := factor.law.rank) is not None:
                ranks[factor.heads[0].symbol] = rank
            elif factor.law and factor.law.has_a_capital_spread and not are_numbers:
                ranks[factor.heads[0].symbol] = Rank.COLUMN
        for node, rank in ranks.items():
            self._work.ranks |= dict.fromkeys((node.data.slot, Slot(bound_name(node))), rank)

    def _note_parameters(self) -> None:
        """The symbols that what is known of the variables accounts for."""
        said = [each for it in self._model.factors() if it.stated for each in it.stated.formulas]
        said += (each.relation for each in self._model.assumptions)
        symbols = symbols_in(*self._roots)
        said += (it for it in symbols if knowledge.is_called_fixed(self._context, it.data.name))
        asked = symbols_in(*mentions_in(self._roots[0].args[0]))
        said += (each for each in asked if each.data.name.base in conventions.COEFFICIENTS)
        self._work.explained |= {each for part in said for each in part.free}

    def _with_its_end(self, node: Draft) -> Draft:
        """A sum over the members of a family ends where the text has said that they do."""
        if node.op == Pending.EXTENT or not node.args[3:] or node.args[3].op != Pending.EXTENT:
            return node
        members = (each for each in symbols_in(node.args[1]) if node.args[0] in each.args)
        ends = (knowledge.last_member(self._context, each.data.name) for each in members)
        last = next(filter(None, ends), None)
        return rebuilt(node, (*node.args[:3], self._context.read(last))) if last else node

    def _comparison(self, node: Draft) -> Draft:
        """A continuous variable never ties. One that is set equal to something is whole."""
        if node.op != Op.IF or node.args[0].op not in (Op.EQUAL, Op.LESS, Op.AT_MOST):
            return node
        relation = node.args[0]
        sides = [
            [each for each in live(side) if self._randomness.is_random(each)]
            for side in relation.args
        ]
        own = next((each for side in sides for each in side), None)
        if own is None:
            return node
        if relation.op == Op.EQUAL:
            others = (each for each in live(relation) if not self._randomness.is_random(each))
            self._work.counts |= {str(each.data.name) for each in others if not each.args}
            return node
        kind = knowledge.values_of(self._context, own.data.name)
        has_a_law = any(each.law for each in self._stated.conditionals(own))
        op = Op.AT_MOST if sides[0] else Op.LESS
        if op is relation.op or has_a_law or kind is Values.DISCRETE:
            return node
        is_continuous = kind is Values.CONTINUOUS or self._is_integrated_over(own)
        if is_continuous or self._work.supposes(f"${family_of(own)}$ is continuous"):
            return rebuilt(node, (draft(op, *relation.args), *node.args[1:]))
        return node

    def _is_integrated_over(self, variable: Draft) -> bool:
        totals = (each for each in parts(self._written) if each.op == Pending.OVER)
        points = symbols_in(*(each.args[0] for each in totals if each.data == Op.INTEGRAL))
        return family_of(variable).base.lower() in {family_of(x).base.lower() for x in points}

    def _is_independent(self, member: Draft, *, matters: bool) -> bool:
        name = family_of(member)
        if said := self._stated.independent(name):
            self._work.use(said.fact)
            return True
        laws = [each for each in self._stated.conditionals(member) if each.law]
        is_denied = any(each.is_denied and each.covers(name) for each in self._stated.separations)
        if not laws:
            return not is_denied and self._stated.supposes_independent(member)
        if matters and is_denied:
            raise Unreadable(f"the joint law of the members of `{name}` is not stated")
        if matters and not laws[0].is_drawn_apart:
            self._work.needs[f"the ${name}_i$ are independent"] = None
        return True

    def _without_families(self, roots: Sequence[Draft]) -> list[Draft]:
        """Independent members are averaged one at a time, or else written out."""
        if not self._must_unroll:
            parted = list(map(rewriter(after=self._by_members), roots))
            if not self._must_unroll:
                return parted
        runs = {family_of(each.args[0]) for each in parts(*roots) if each.op == Pending.SEQUENCE}
        unrolling = sequences.Unrolling(
            roots, lambda it: family_of(it) in runs or self._randomness.is_random(it)
        )
        self._ranges = unrolling.conditions()
        self.notes.append(f"with {unrolling.words}")
        return list(map(unrolling.relation, roots))

    def _by_members(self, node: Draft) -> Draft:
        if node.op == Pending.DENSITY:
            events = [each for each in Mention.of(node).outcomes if each.op != Pending.VARIABLE]
            body = product(*events)
        elif node.op == Pending.EXPECTATION:
            body = node.args[0]
        else:
            return node
        for members in sequences.members_in(body, self._randomness.is_random).values():
            if not sequences.are_several(body, members):
                continue
            matters = degree(body, members.__contains__) > 1 and sequences.multiplies(body, members)
            is_independent = self._is_independent(members[0], matters=matters)
            if not is_independent and not self._stated.moments(members[0]):
                continue
            others = [
                each
                for each in live(body)
                if each not in members and self._randomness.is_random(each)
            ]
            is_alone = (
                node.op == Pending.EXPECTATION
                and not Mention.of(node).outcomes
                and not Mention.of(node).given
            )
            is_chained = any(
                each.mention.given
                or (
                    each.law
                    and any(map(self._randomness.is_certain, symbols_in(*each.law.parameters)))
                )
                for each in self._stated.conditionals(members[0])
            )
            is_plain = (
                is_alone
                and not is_chained
                and not any(sequences.couples_with(body, members, each) for each in others)
            )
            if is_plain and (
                parted := sequences.by_members(node, members, are_uncorrelated=is_independent)
            ):
                return self._by_members(Mention.of(node).mean(parted)) if others else parted
            self._must_unroll |= is_independent
        return node

    def _relatives(self) -> list[Draft]:
        """The formulas that give the link's distributions in terms of others."""
        return [
            each.formula
            for mention in map(Mention.of, mentions_in(*self._roots))
            for item in mention.outcomes
            for each in self._stated.conditionals(item.args[0])
            if each.mention.name == mention.name and each.formula and has_chance(each.formula)
        ]

    def _note_wholes(self) -> None:
        for node in mentions_in(*self._roots):
            if node.op == Pending.EXPECTATION:
                for family, members in sequences.members_in(
                    node.args[0], self._randomness.is_random
                ).items():
                    self._wholes |= (
                        {family} if sequences.are_several(node.args[0], members) else set()
                    )

    def unobeyed(self) -> list[Fact[Any]]:
        """What the text says of the link's variables that their tables may not obey."""
        note_doubts(self._context, self._model, self._roots[0], self._written)
        return unobeyed(self._context, self._model, self._stated)

    def roots(self) -> list[Draft]:
        return [self._queries.lower(each, Scope()) for each in self._roots]

    def at_two_points(self, sign: str) -> Draft | None:
        """`∝` or `+ const`, as an equation between two points, where its variables have a table."""
        variables, queries = self._model.variables, self._queries
        densities = [
            Mention.of(each)
            for each in mentions_in(*self._roots[0].args)
            if each.op == Pending.DENSITY
        ]
        names = knowledge.varying(self._context)
        points = (item.args[1] for each in densities for item in each.variables)
        subjects = [each for each in points if is_symbol(each) and family_of(each).base in names]
        spaces = {key_of(each): variables.space_of(each) for each in subjects}
        known = {key: it for key, it in spaces.items() if it and not it.is_real and not it.by_value}
        if not known or any(each.is_labelled for each in known.values()):
            return None
        other = {
            key: queries.coordinate(
                symbol(key.name._replace(base=key.name.base + "″")), space, Scope()
            )
            for key, space in known.items()
        }
        here, there = (
            [queries.lower(side, at) for side in self._roots[0].args]
            for at in (Scope(), Scope().giving(other))
        )
        if all(a.free == b.free for a, b in zip(here, there, strict=True)):
            # They are averaged out, and the constant would swallow both sides.
            return None
        self.notes.append(f"as a function of {', '.join(map(str, known))}")
        if sign == "∝":
            return draft(
                Op.EQUAL, draft(Op.MUL, here[0], there[1]), draft(Op.MUL, here[1], there[0])
            )
        return draft(Op.EQUAL, difference(here[0], there[0]), difference(here[1], there[1]))

    def assumptions(self) -> list[tuple[Fact[Any], Draft]]:
        return [
            (each.fact, _cleared(self._queries.lower(self._complete(each.relation), Scope())))
            for each in self._model.assumptions
        ]

    def for_every_value(self, relation: Draft) -> list[Draft]:
        """A bound on a random variable holds of each of its values."""
        variables, model = self._model.variables, self._model
        own = {
            key_of(each): each
            for each in live(relation)
            if (s := variables.space_of(each)) and not s.is_real
        }
        leaders = {
            key: model.leaders.get(v, v) for key, each in own.items() if (v := variables.find(each))
        }
        spaces = {
            key: leaders[key].space if key in leaders else variables.space_of(each)
            for key, each in own.items()
        }
        axes = [
            self._spaces.axis(each)
            for each in dict.fromkeys(spaces.values())
            if each and not self._spaces.axis(each).by_value
        ]

        def at(scope: Scope, numbers: list[Draft]) -> list[Draft]:
            points = {
                self._queries.key(own[key]): numbers[axes.index(self._spaces.axis(space))]
                for key, space in spaces.items()
                if space and self._spaces.axis(space) in axes
            }
            return [self._queries.lower(relation, scope.giving(points))]

        return for_all(axes, Scope(), at)

    def conditions(self) -> list[Draft]:
        """What the tables must satisfy. Ask after all else is lowered."""
        return [
            *self._ranges,
            *(each for found in self._queries.conditions.values() for each in found),
        ]

    @property
    def is_evidence(self) -> bool:
        """Whether a proof would cover only some of what the link says."""
        return self._must_unroll or self._queries.is_evidence

    @property
    def covers(self) -> str:
        return FINITE if self._queries.is_tabled else ""


def _cleared(relation: Draft) -> Draft:
    """The value of a conditional probability, as an equation that is linear in the table."""
    left, right = relation.args
    if relation.op != Op.EQUAL or bare(left).op != Op.DIV:
        return relation
    above, below = bare(left).args
    return draft(Op.EQUAL, above, draft(Op.MUL, right, below))
