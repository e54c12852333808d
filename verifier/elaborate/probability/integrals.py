"""A product of factors, summed or integrated over the variables that are not known."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from verifier.document.notation.names import Name
from verifier.elaborate.context import Context
from verifier.elaborate.drafts import Draft, constant, draft
from verifier.elaborate.probability import named
from verifier.elaborate.probability.joints import Factor, Joint
from verifier.elaborate.probability.model import Model
from verifier.elaborate.probability.named import Named
from verifier.elaborate.probability.nodes import (
    Key,
    is_symbol,
    key_of,
    place_of,
    product,
    rewriter,
    symbol,
    symbols_in,
)
from verifier.elaborate.probability.normalisers import is_unnormalised
from verifier.elaborate.probability.tables import Scope
from verifier.elaborate.probability.variables import Variable
from verifier.terms import Op

if TYPE_CHECKING:
    from verifier.elaborate.probability.queries import Queries

Known = Mapping[Variable, Draft]
Finish = Callable[[Scope, Known], Draft]


class Integral:
    """Sums or integrates a product of one joint's factors over all that is not known."""

    def __init__(
        self, context: Context, model: Model, queries: Queries, joint: Joint, member: Draft | None
    ) -> None:
        self._queries, self._joint, self._member = queries, joint, member
        self._context, self._model = context, model

    def of(self, factors: Sequence[Factor], known: Known, scope: Scope, finish: Finish) -> Draft:
        self._queries.count_a_part()
        if not factors:
            return finish(scope, known)
        factor, rest = factors[0], factors[1:]
        own = next((each for each in factor.heads if each not in known), None)
        if own is None:
            return product(self._weight(factor, known, scope), self.of(rest, known, scope, finish))
        if not own.space.is_real:
            return self._queries.axis(own.space).sum(
                scope,
                own.space.symbol,
                lambda inner, at: self.of(factors, {**known, own: at}, inner, finish),
            )
        law = factor.law and self._law(factor, known, scope)
        is_sum = law.is_discrete and not law.is_of_a_vector if law else Op.SUM in own.space.sums
        inner, variable = scope.fresh(bound_name(own.symbol), integer=is_sum)
        if law:
            body = self.of(rest, {**known, own: variable}, inner, finish)
            return named.average(self._context, law, variable, body)
        body = self.of(factors, {**known, own: variable}, inner, finish)
        ends = self._queries.support(factor, variable, inner, is_sum=is_sum)
        return draft(Op.SUM if is_sum else Op.INTEGRAL, variable, body, *ends)

    def _stated(self, factor: Factor, formula: Draft, known: Known, scope: Scope) -> Draft:
        """A stated formula, where its points have the coordinates that are known."""
        assert factor.stated is not None
        variables, points = self._model.variables, {}
        values: dict[Key, Draft] = {}
        for each in symbols_in(formula):
            if (own := variables.find(each)) in factor.scope and own in known:
                points[key_of(each)] = known[own]
                # A member would not be known again, once its index has been replaced.
                values |= {key_of(each): known[own]} if each.args and own.space.is_real else {}
        for item in factor.stated.mention.variables:
            own, point = variables.find(item.args[0]), item.args[1]
            if own and own in known and is_symbol(point):
                points[key_of(point)] = known[own]
                is_plain = own.space.is_real or self._queries.axis(own.space).is_counted
                values |= {key_of(point): known[own]} if is_plain else {}
                variables.point(point, own.space)
        place = factor.heads[0].symbol.args[:1] if factor.heads[0].is_generic else ()
        if place and self._member and is_symbol(place[0]):
            values[key_of(place[0])] = self._member
        marked = {key: symbol(Name(f"∘{key}{scope.level}")) for key in values}
        formula = rewriter(lambda it: marked.get(key_of(it)) if is_symbol(it) else None)(formula)
        points |= {key_of(marked[key]): value for key, value in values.items()}
        return self._queries.lower(formula, scope.giving(points))

    def _law(self, factor: Factor, known: Known, scope: Scope) -> Named:
        assert factor.law is not None
        parameters = (self._stated(factor, each, known, scope) for each in factor.law.parameters)
        law = replace(factor.law, parameters=tuple(parameters))
        law.require(self._context)
        return law

    def _weight(self, factor: Factor, known: Known, scope: Scope) -> Draft:
        queries, own = self._queries, factor.heads[0]
        if factor.law:
            law = self._law(factor, known, scope)
            space = own.space
            point = (
                known[own] if space.is_real else queries.axis(space).value(known[own], space.symbol)
            )
            named.keep_within(self._context, law, point)
            return law.density(self._context, point)
        if factor.stated and factor.stated.formula:
            self._require_a_distribution(factor)
            return self._stated(factor, factor.stated.formula, known, scope)
        table = queries.spaces.table(self._joint, factor)
        at = [known.get(v) or queries.coordinate(v.symbol, v.space, scope) for v in factor.scope]
        is_own = self._member and not factor.is_shared and any(v.is_generic for v in factor.heads)
        member = [self._member] if is_own and self._member else []
        parameters = [queries.lower(each, scope) for each in factor.parameters]
        if not table.is_smooth(parameters):
            key = id(table), *map(place_of, member), scope.loops if member else ()
            if key not in queries.conditions:
                queries.require(
                    key,
                    list(table.conditions(Scope(level=scope.level if member else 0), member)),
                    scope,
                )
        return table.entry(scope, at, member, parameters)

    def _require_a_distribution(self, factor: Factor) -> None:
        """That the `πₖ` of `p(z = k) = πₖ` are positive and sum to 1."""
        assert factor.stated is not None
        own, formula, queries = factor.heads[0], factor.stated.formula, self._queries
        if own.space.is_real or factor.parents or formula is None or factor in queries.conditions:
            return
        axis = queries.axis(own.space)
        queries.conditions[factor] = []
        if axis.is_counted and not is_unnormalised(self._context, self._joint.name):

            def weight(inner: Scope, at: Draft) -> Draft:
                return self._stated(factor, formula, {own: at}, inner)

            whole = draft(Op.EQUAL, axis.sum(Scope(), own.symbol, weight), constant(1))
            positive = axis.for_all(
                Scope(), lambda inner, at: [draft(Op.LESS, constant(0), weight(inner, at))]
            )
            queries.conditions[factor] = [*positive, whole]


def bound_name(subject: Draft) -> Name:
    """The name of the variable by which a random one is integrated out."""
    return key_of(subject).name._replace(bold=subject.data.name.bold)
