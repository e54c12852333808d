"""One link in one setting, to statements that the engines can judge."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import filterfalse

from verifier.document.answers import varied_in
from verifier.document.facts import Fact, Relation
from verifier.document.notation.forms import has
from verifier.document.notation.laws import with_point
from verifier.document.notation.names import Slot, free_indices, names_in, summed_letters
from verifier.document.notation.sizes import Rank
from verifier.document.setting import Setting
from verifier.elaborate import constants, lookup, orders, relations
from verifier.elaborate.assumptions import assumed, with_integers
from verifier.elaborate.context import Choices, Context, Retry, Rivals, Work
from verifier.elaborate.dependence import held_fixed
from verifier.elaborate.drafts import Draft, Mismatch, Unknown, Unreadable, constant
from verifier.elaborate.expressions.algebra import relate
from verifier.elaborate.expressions.parts import along_a_path
from verifier.elaborate.expressions.recurrences import unrolled
from verifier.elaborate.probability import named
from verifier.elaborate.probability.derived import as_a_law
from verifier.elaborate.probability.lowering import Lowering, lowering_of
from verifier.elaborate.probability.nodes import has_chance
from verifier.elaborate.questions import Question, questions
from verifier.elaborate.reading import Outcome, Reading
from verifier.elaborate.relations import Imposed
from verifier.elaborate.rules import RULES
from verifier.elaborate.sequences import with_finite_sequences
from verifier.elaborate.shapes.building import Builder
from verifier.elaborate.shapes.sorts import Fit, fit, is_unlikely
from verifier.elaborate.variations import first_variation
from verifier.reading.syntax import Kind, Link, Node
from verifier.terms import Op, Statement, Term, make, var

_RETRIES = 16


def elaborate(link: Link, setting: Setting, choices: Choices) -> Outcome:
    for _ in range(_RETRIES):
        elaboration = _Elaboration(link, setting, choices)
        readings: list[Reading] = []
        problem = None
        try:
            readings = elaboration.readings(link)
        except (Unreadable, Mismatch) as error:
            problem = error.with_traceback(None)
            problem.__context__ = None
        except Retry as retry:
            choices = retry.choices
            continue
        work = elaboration.work
        return Outcome(readings, problem, choices, elaboration.offers, work.rivals, work.nodes)
    return Outcome([], Unreadable("its definitions are circular"), choices)


class Reviser:
    """Reads small edits of a link quickly: its symbols keep the ranks that they have in it."""

    def __init__(self, link: Link, setting: Setting, choices: Choices) -> None:
        self._original = original = _Elaboration(link, setting, choices)
        with suppress(Retry, Unreadable, Mismatch):
            original.readings(link)
        original.pinned = dict(filterfalse(is_unlikely, original.ranks.items()))
        self._done: dict[Link, tuple[list[Reading], int]] = {}

    def read(self, edited: Link) -> tuple[list[Reading], int]:
        """Its readings, if it has any, and how many parts were handled in looking for them."""
        if edited not in self._done:
            self._done[edited] = self._read(edited)
        return self._done[edited]

    def _read(self, edited: Link) -> tuple[list[Reading], int]:
        original, readings = self._original, []
        original.work.nodes = original.visits = 0
        try:
            with suppress(Unreadable, Mismatch):
                readings = original.readings(edited)
        except Retry as retry:
            if retry.choices.invertible != original.choices.invertible:
                outcome = elaborate(edited, original.setting, retry.choices)
                return outcome.readings, original.work.nodes + outcome.size
        return readings, original.work.nodes + original.visits * (2 if original.lowering else 1)


class _Elaboration:
    def __init__(self, link: Link, setting: Setting, choices: Choices) -> None:
        self.setting, self.choices, self.span = setting, choices, link.span
        self.ranks: Mapping[Slot, Rank] = {}
        self.pinned: Mapping[Slot, Rank] = {}
        links = (link, *([choices.premise.body.link] if choices.premise else []))
        sides = [side for each in links for side in (each.left, each.right)]
        self.work = work = Work(RULES, setting, choices)
        work.sides = sides
        work.outside = frozenset(letter for side in sides for letter in free_indices(side))
        work.differentiates = any(has(side, Kind.DERIVATIVE) for side in sides)
        work.summed = summed_letters(*sides)
        self.lowering: Lowering | None = None
        self.visits = 0
        self.context = Context(work)
        self.facts: relations.Read = {}
        self.sides = Context(work), Context(work)
        self.offers: tuple[dict[Rivals, None], ...] = ({}, {}, {})

    def readings(self, link: Link) -> list[Reading]:
        if objective := self.choices.premise and varied_in(self.choices.premise.body.link):
            return [self._of_a_variation(link, objective)]
        link = with_point(as_a_law(self.context, link), self.setting.subject)
        asked = questions(link, self.choices)
        return [reading for each in asked for reading in self._readings(each)]

    def _readings(self, question: Question) -> list[Reading]:
        self.work.conditions = []
        expansion = orders.expansion(question.claim, self.context)
        link = expansion.link if expansion else along_a_path(self.context, question.claim)
        link, sign = constants.without_constant(link, self.context)
        left, right = self._both_sides(link)
        if expansion:
            claim, sign = expansion.claim(self.context, left, right), "="
        else:
            claim = relate("=" if sign in (*constants.SIGNS, "≈") else sign, left, right)
        claim.span = self.span
        self.work.offers = self.offers[2]
        premises = [self._premise(each) for each in question[1:] if each]
        self._note_families([claim, *premises])
        self.lowering = lowering_of(self.context, [claim, *premises])
        if self.lowering:
            claim, *premises = self.lowering.roots()
            if sign in constants.SIGNS and (ratios := self.lowering.at_two_points(sign)):
                claim, sign = ratios, "="
            left, right = claim.args[:2]
        reading = self._reading(claim, premises, left.free, right.free)
        reading = with_finite_sequences(with_integers(reading))
        return self._up_to_a_constant(reading, Op(sign)) if sign in constants.SIGNS else [reading]

    def _of_a_variation(self, link: Link, objective: Node) -> Reading:
        self.work.conditions, self.work.offers = [], self.offers[2]
        self.work.differentiates = True
        claim = relate("=", first_variation(self.context, link, objective), constant(0))
        claim.span = self.span
        self.lowering = lowering_of(self.context, [claim])
        (claim,) = self.lowering.roots() if self.lowering else (claim,)
        return self._reading(claim, [], claim.free, claim.free)

    def _premise(self, link: Link) -> Draft:
        return relate(link.sign, self.context.read(link.left), self.context.read(link.right))

    def _side(self, place: int, node: Node) -> Draft:
        self.work.offers = self.offers[place]
        return self.sides[place].read(node)

    def _both_sides(self, link: Link) -> tuple[Draft, Draft]:
        self.work.offers = self.offers[0]
        try:
            left = unrolled(self.sides[0], link.left, link.right) or self._side(0, link.left)
        except Unreadable:
            # The right side may still show what the left means, and call for another try.
            with suppress(Unreadable):
                self._side(1, link.right)
            raise
        return left, self._side(1, link.right)

    def _reading(
        self,
        claim: Draft,
        premises: Sequence[Draft],
        left: frozenset[Unknown],
        right: frozenset[Unknown],
    ) -> Reading:
        work, roots, lowering = self.work, [claim, *premises], self.lowering
        offered = [rivals for side in self.offers for rivals in side]
        used, guesses = tuple(work.used), tuple(work.guesses)
        work.offers = {}
        imposed, fitted = self._fitted(roots)
        free = sorted(frozenset().union(*(each.free for each in roots)))
        builder, terms = self._built(roots, free, fitted)
        present = frozenset().union(*(each.free for each in terms))
        symbols = {
            each: builder.symbol(each) for each in free if not each.integer and not each.made
        }
        symbols = {each: symbol for each, symbol in symbols.items() if symbol in present}
        undeclared = tuple(each for each in symbols if each.slot not in work.declared.shapes)
        plain = [each for each in undeclared if not each.by_outcome and each not in work.explained]
        known = [
            (x.fact, relations.quantified(self.context, x, builder, terms[0])) for x in imposed
        ]
        if premises and (fact := self.choices.premise) and not self.choices.substitutes:
            # A condition on each member of a family serves an answer that sums over them, or
            # that a constraint ties to the others.
            if self.choices.equations or not any(each.integer for each in claim.free):
                general = Imposed(fact, premises[0])
                terms[1] = (
                    relations.quantified(self.context, general, builder, terms[0]) or terms[1]
                )
        indices = (each for each in free if each.integer and not each.made)
        ranges = [
            bound for each in indices for bound in relations.range_of(self.context, each, builder)
        ]
        ranges += relations.in_order(terms[0]) if undeclared else ()
        qualities = [each for term in terms for each in assumed(term, symbols, work)]
        needed = [builder.term(each) for each in work.conditions]
        assumptions = dict.fromkeys(
            [*needed, *(term for _, term in known if term), *qualities, *ranges, *terms[1:]]
        )
        question, answer = self._question_and_answer(left, right, premises)
        grounds = dict.fromkeys(fact for fact, term in known if term)
        unimposed = [each for each in self.choices.equations if each not in dict(known)]
        unobeyed = lowering.unobeyed() if lowering else []
        return Reading(
            Statement(terms[0], tuple(assumptions)),
            self.setting,
            self.choices,
            used,
            (*grounds, *work.grounds, *filter(None, [self.choices.premise])),
            symbols,
            undeclared,
            lost=tuple(each for each in plain if each in question - answer),
            introduced=tuple(each for each in plain if each in answer - question),
            conventions=tuple(work.conventions),
            guesses=guesses,
            invented=tuple(name for name in builder.invented if name in terms[0].sizes),
            is_strained=fitted.is_strained,
            size=work.nodes,
            demoted=tuple(s for each, s in symbols.items() if fitted.demotes(each, work)),
            held_fixed=tuple(held_fixed(roots, offered, work)),
            unimposed=(*(each for each in unimposed if each not in work.grounds), *unobeyed),
            notes=tuple(lowering.notes) if lowering else (),
            suppositions=tuple(work.suppositions),
            needs=tuple(work.needs),
            doubts=tuple(work.doubts),
            has_chance=lowering is not None,
            covers=lowering.covers if lowering else "",
            is_evidence=work.is_evidence or bool(lowering and lowering.is_evidence),
        )

    def _question_and_answer(
        self, left: frozenset[Unknown], right: frozenset[Unknown], premises: Sequence[Draft]
    ) -> tuple[frozenset[Unknown], frozenset[Unknown]]:
        """Whatever a condition has is no stranger to its solution."""
        if not premises:
            return left, right
        if self.choices.substitutes:
            return left | right, left | right | premises[0].free
        return premises[0].free | (left & right), premises[0].free | left | right

    def _fitted(self, roots: Sequence[Draft]) -> tuple[list[Imposed], Fit]:
        """A stated relation whose shapes clash with the link's is about other symbols."""
        imposed = relations.bearing_on(self.context, roots, self.facts)
        laws = [each for each in self._laws(roots[0]) if not has_chance(each)]
        imposed = [each for each in imposed if not has_chance(each.draft)]
        if lowering := self.lowering:
            imposed = [
                Imposed(i.fact, it) for i in imposed for it in lowering.for_every_value(i.draft)
            ]
            imposed += (Imposed(*each) for each in lowering.assumptions())
            self.work.conditions += lowering.conditions()
        laws += self.work.conditions

        def under(facts: list[Imposed]) -> tuple[list[Imposed], Fit]:
            drafts = [*roots, *(each.draft for each in facts), *laws]
            fitted = fit(drafts, self.work, self.pinned)
            self.visits += fitted.run.visits
            return facts, fitted

        found, fitted = under(imposed)
        is_doubtful = fitted.run.errors or fitted.is_strained
        if is_doubtful and not all(each.is_declared for each in imposed):
            fewer, plainer = under([each for each in imposed if each.is_declared])
            if fitted.run.errors or not (plainer.run.errors or plainer.is_strained):
                found, fitted = fewer, plainer
        self.ranks = fitted.ranks
        return found, fitted

    def _built(
        self, roots: Sequence[Draft], free: Sequence[Unknown], fitted: Fit
    ) -> tuple[Builder, list[Term]]:
        declared = self.work.declared
        twins = {each.name for each in free if each._replace(name=each.name.twin) in free}
        twins |= {
            s.name for s in declared.shapes if s._replace(name=s.name.twin) in declared.shapes
        }
        sizes = declared.sizes | fitted.run.sizes.names() | self.work.counts
        builder = Builder(fitted.run, sizes, twins)
        try:
            return builder, [builder.term(each) for each in roots]
        except Mismatch as mismatch:
            if any(_relates_sizes(fact, sizes) for fact in declared.facts):
                hint = "write the shapes in sizes that are independent"
                raise Unreadable(f"{mismatch.reason}, unless two sizes are equal", hint) from None
            slots = (each.slot for each in free if not each.integer and str(each.name) not in sizes)
            mismatch.declared = all(
                each in declared.shapes or self._was_sorted(each) for each in slots
            )
            raise

    def _was_sorted(self, slot: Slot) -> bool:
        """Whether this section has said what a symbol is, before the link."""
        sort = self.setting.sort(slot)
        is_earlier = sort is not None and sort.origin.offset < self.span.start
        return is_earlier and self.setting.firm_rank(slot) is not None

    def _up_to_a_constant(self, reading: Reading, relation: Op) -> list[Reading]:
        claim, symbols = reading.statement.claim, reading.symbols
        stated = constants.stated_variables(claim, symbols, self.work)
        groups = (
            [stated]
            if stated
            else [(each,) for each in constants.possible_variables(claim, symbols, self.work)]
        )
        return [
            replace(
                reading,
                statement=replace(
                    reading.statement, claim=make(relation, *claim.args, *map(var, group))
                ),
                grounds=tuple(dict.fromkeys((*reading.grounds, *self.work.grounds))),
                lost=(),
                notes=(f"as a function of {', '.join(each.name for each in group)}",),
                variable="" if stated else group[0].name,
            )
            for group in groups
        ]

    def _note_families(self, roots: Sequence[Draft]) -> None:
        """Beside `x_n`, `x_1` is a member of the same family."""
        free = [each for root in roots for each in root.free]
        families = {each.slot for each in free if each.indices}
        labelled = {each.name._replace(label="") for each in free if each.name.label}
        found = {slot for slot in families if slot.name in labelled} - self.choices.families
        if found - set(self.work.declared.shapes):
            raise Retry(replace(self.choices, families=self.choices.families | found))

    def _laws(self, claim: Draft) -> Iterator[Draft]:
        """A random variable has the shape that its law gives it, inside an average or not."""
        declared = self.work.declared
        for slot, law in declared.laws.items():
            if declared.shapes.get(slot) is None and any(each.slot == slot for each in claim.free):
                with suppress(Unreadable):
                    if found := named.of(self.context, law.distribution):
                        yield found.density(self.context, lookup.unknown(self.context, law.use))


def _relates_sizes(fact: Fact[Relation], sizes: Collection[str]) -> bool:
    link = fact.body.link
    names = names_in(link.left, link.right)
    return link.sign == "=" and bool(names) and all(str(name) in sizes for name in names)
