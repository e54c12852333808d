"""Densities and averages, written out as sums and integrals over a model's factors."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import chain
from math import prod

from verifier.document import conventions
from verifier.document.notation.names import Name
from verifier.elaborate.context import Context
from verifier.elaborate.drafts import Draft, Pending, Unknown, Unreadable, constant, draft
from verifier.elaborate.probability import knowledge
from verifier.elaborate.probability.integrals import Integral, Known, bound_name
from verifier.elaborate.probability.joints import Factor, Joint, connected
from verifier.elaborate.probability.model import Model
from verifier.elaborate.probability.nodes import (
    Key,
    Mention,
    Written,
    bare,
    family_of,
    index_in,
    indicator,
    is_symbol,
    key_of,
    numeral,
    place_of,
    product,
    rebuilt,
    symbol,
)
from verifier.elaborate.probability.normalisers import total_of
from verifier.elaborate.probability.spaces import Spaces
from verifier.elaborate.probability.tables import Axis, Scope
from verifier.elaborate.probability.variables import Space, Variable, place_in_family
from verifier.terms import Op

_MOST_PARTS = 15_000
_LOOPS = (Op.SUM, Op.PRODUCT, Op.MINIMUM, Op.MAXIMUM, Op.FORALL)


class Queries:
    def __init__(self, context: Context, model: Model, spaces: Spaces, wholes: set[Name]) -> None:
        self._context, self._model, self._variables = context, model, model.variables
        self.spaces, self._wholes = spaces, wholes
        self.conditions: dict[object, list[Draft]] = {}
        """What the tables and the free points must satisfy."""
        self.is_tabled = False
        self.is_evidence = False
        """Whether a finite sum stands in for an integral or a series."""
        self._parts = 0
        self._free: dict[Key, Draft] = {}

    def count_a_part(self) -> None:
        self._parts += 1
        if self._parts > _MOST_PARTS:
            raise Unreadable("its joint distribution is too large to be written out")

    def lower(self, node: Draft, scope: Scope) -> Draft:
        self.count_a_part()
        if is_symbol(node):
            return self._value(node, scope)
        match node.op:
            case Pending.EVENT:
                return self._value(node.args[0], scope)
            case Pending.DENSITY | Pending.EXPECTATION:
                return self._query(node, scope)
            case Pending.OVER:
                return self._over(node, node.args[0].args, scope)
            case Pending.EXTENT:
                return node
            case Pending.SEQUENCE:
                raise Unreadable("a sequence of random variables cannot be written out")
            case Pending.BARS if size := self._size(node.args[0]):
                return size
            case op if op in _LOOPS:
                ends = [self.lower(each, scope) for each in node.args[2:]]
                loop = rebuilt(node, (*node.args[:2], *ends))
                body = self.lower(node.args[1], replace(scope, loops=(*scope.loops, loop)))
                return rebuilt(node, (node.args[0], body, *ends))
        return _folded(node, [self.lower(each, scope) for each in node.args])

    def _size(self, node: Draft) -> Draft | None:
        """`|𝒳|`."""
        base = node.data.name.base if is_symbol(node) else ""
        plain = unicodedata.normalize("NFKC", base)
        for space in self._variables.spaces() if plain != base else ():
            if space.symbol.data.name.base.upper() == plain and not space.is_real:
                return self.axis(space).last
        return None

    def axis(self, space: Space) -> Axis:
        self.is_tabled = True
        self.is_evidence |= Op.INTEGRAL in space.sums
        return self.spaces.axis(space)

    def key(self, node: Draft) -> Key:
        is_whole = family_of(node) in self._wholes and index_in(node)
        return Key(family_of(node)._replace(label="·")) if is_whole else key_of(node)

    def _value(self, node: Draft, scope: Scope) -> Draft:
        indices = [self.lower(each, scope) for each in node.args]
        bound = scope.points.get(self.key(node))
        space = self._variables.space_of(node)
        own = self._variables.find(node) if space else None
        if own in self._model.leaders and own and space:
            if bound is None:
                return rebuilt(node, indices)
            is_whole = family_of(node) in self._wholes
            axis = self.axis(self._model.leaders[own].space)
            is_own = is_whole or own.is_generic or not node.args
            subject = node if is_own else symbol(bound_name(node))
            return axis.value(bound, subject, indices if is_whole else ())
        if space is None:
            return bound or rebuilt(node, indices)
        coordinate = self.coordinate(node, space, scope)
        return coordinate if space.is_real else self.axis(space).value(coordinate, space.symbol)

    def coordinate(self, point: Draft, space: Space, scope: Scope) -> Draft:
        point = bare(point) if is_symbol(bare(point)) else point
        if space.is_labelled:
            point = place_in_family(point)
        if not is_symbol(point) or point.data.depth:
            value = self.lower(point, scope)
            return value if space.is_real else self.axis(space).coordinate(value)
        if bound := scope.points.get(self.key(point)):
            return bound
        point = rebuilt(point, [self.lower(each, scope) for each in point.args])
        if space.is_real:
            return self._real_point(point, space)
        axis = self.axis(space)
        if axis.by_value:
            return point
        if space.is_event:
            return constant(1)
        is_indexed = any(each.depth for each in point.free)
        name = point.data.name if is_indexed else key_of(point).name
        name = name if axis.is_counted else name._replace(base=f"i[{name.base}]")
        indices = point.args if is_indexed else ()
        number = draft(
            Pending.UNKNOWN, *indices, data=Unknown(name, len(indices), integer=True, made=True)
        )
        number = point if point.data.integer else number
        self.require((name, *map(place_of, indices), scope.loops), axis.holds(number), scope)
        return number

    def _real_point(self, point: Draft, space: Space) -> Draft:
        """One spelling for each, which is a whole number where its law is discrete."""
        factors = (f for joint in self._model.joints for f in joint.factors)
        is_whole = any(f.law and f.law.is_discrete and f.heads[0].space is space for f in factors)
        if is_whole and str(point.data.name) in self._context.work.usage.sizes:
            self._context.work.counts.add(str(point.data.name))
        elif is_whole:
            point = draft(
                Pending.UNKNOWN, *point.args, data=point.data._replace(integer=True, made=True)
            )
        is_bound = any(each.depth for each in point.free)
        return point if is_bound else self._free.setdefault(key_of(point), point)

    def require(self, key: object, relations: Sequence[Draft], scope: Scope) -> None:
        self.conditions.setdefault(key, [scope.throughout(each) for each in relations])

    def _query(self, node: Draft, scope: Scope) -> Draft:
        mention = Mention.of(node)
        joint, is_mean = self._model.joint(mention), node.op == Pending.EXPECTATION
        pinned = mention.given if is_mean else mention.variables
        known: dict[Variable, Draft] = {}
        guards: list[Draft] = []
        for item in pinned:
            own = self._variables.of(item.args[0])
            coordinate = self.coordinate(item.args[1], own.space, scope)
            if own in known and numeral(coordinate) != numeral(known[own]):
                return constant(0)
            known[own] = coordinate
            if (
                not own.space.is_real
                and not is_symbol(bare(item.args[1]))
                and self.axis(own.space).is_counted
            ):
                guards += self.axis(own.space).holds(coordinate)
        outcomes = [self._leader(each) for each in mention.outcomes]
        given = {own: known[own] for own in map(self._leader, mention.given)}
        generic: Iterable[Draft]
        generic = (i.args[0] for i in mention.variables if self._variables.of(i.args[0]).is_generic)
        # A marginal is one of the same joint as the member that the rest of the link speaks of.
        others = (each.symbol for each in self._variables if each.is_generic)
        around = {loop.args[0].data for loop in scope.loops}
        generic = chain(generic, (x for x in others if not any(i.depth for i in x.free - around)))
        member = next((place_in_family(each) for each in generic if self._is_member(each)), None)
        member = member and self.lower(member, scope)
        factors = connected(joint.ancestors([*outcomes, *given]), outcomes, given)

        def finish(inner: Scope, values: Known) -> Draft:
            if not is_mean:
                return constant(1)
            valued = (each for each in mention.given if each.data is not Written.PLAIN)
            points = {self.key(each.args[0]): values[self._leader(each)] for each in valued}
            for item in mention.outcomes:
                if (own := self._leader(item)) not in values:
                    raise Unreadable(f"the distribution of `{own}` is not known")
                points |= {self.key(each): values[own] for each in item.args if is_symbol(each)}
            return self.lower(node.args[0], inner.giving(points))

        integral = Integral(self._context, self._model, self, joint, member)
        value = integral.of(factors, known, scope, finish)
        evidence = [each for each in joint.ancestors(given) if each in factors]
        if any(head in given for each in evidence for head in each.heads):
            value = draft(
                Op.DIV, value, integral.of(evidence, given, scope, lambda *_: constant(1))
            )
        for own in outcomes if not is_mean else ():
            width = (
                None if own.space.is_real or own in given else self._width(own.space, known[own])
            )
            value = draft(Op.DIV, value, width) if width else value
        if not is_mean and all(each.is_table for each in factors):
            parameters = [self.lower(it, scope) for each in factors for it in each.parameters]
            value = product(self._total(joint, [*given.values(), *parameters]), value)
        for guard in guards:
            value = draft(Op.IF, guard, value, constant(0))
        return value

    def _total(self, joint: Joint, arguments: Sequence[Draft]) -> Draft | None:
        means = (each for each in self._variables.nodes if each.op == Pending.EXPECTATION)
        is_averaged_under = any(self._model.joint(Mention.of(each)) is joint for each in means)
        name = joint.name or Name(conventions.MAIN_DENSITY)
        return total_of(self._context, name, arguments, is_averaged_under=is_averaged_under)

    def _is_member(self, subject: Draft) -> bool:
        return (
            family_of(subject) not in self._wholes
            and not self._variables.of(subject).space.is_labelled
        )

    def _leader(self, item: Draft) -> Variable:
        own = self._variables.of(item.args[0])
        return self._model.leaders.get(own, own)

    def _width(self, space: Space, number: Draft) -> Draft | None:
        axis = self.axis(space)
        if axis.has_widths:
            positive = axis.for_all(
                Scope(), lambda _, at: [draft(Op.LESS, constant(0), axis.width(at) or at)]
            )
            self.conditions.setdefault(axis, positive)
        return axis.width(number)

    def _over(self, node: Draft, items: Sequence[Draft], scope: Scope) -> Draft:
        if not items:
            return self.lower(node.args[1], scope)
        point = items[0].args[1]
        space = self._variables.space_of(point) or self._variables.of(items[0].args[0]).space
        limits = [self.lower(each, scope) for each in node.args[2:]]

        def body(inner: Scope, coordinate: Draft) -> Draft:
            return self._over(node, items[1:], inner.giving({self.key(point): coordinate}))

        if space.is_real:
            return self._over_a_law(node.data, point, space, limits, scope, body)
        axis = self.axis(space)
        finite = [all(n.op != Op.INFINITY for n in each.walk()) for each in limits]
        if any(finite) or axis.by_value:
            self._context.work.doubts[f"nothing is known of the range of `{key_of(point)}`"] = None
        self._check_continuity(node, limits)

        def term(inner: Scope, coordinate: Draft) -> Draft:
            value = axis.value(coordinate, space.symbol)
            pairs = zip(([*limits[:1], value], [value, *limits[1:]]), finite, strict=False)
            inside = (indicator(draft(Op.AT_MOST, *pair)) for pair, is_finite in pairs if is_finite)
            width = self._width(space, coordinate) if node.data == Op.INTEGRAL else None
            return product(width, *inside, body(inner, coordinate))

        return axis.sum(scope, space.symbol, term)

    def _check_continuity(self, node: Draft, limits: Sequence[Draft]) -> None:
        if self._context.work.differentiates and any(each.free for each in limits):
            raise Unreadable(
                "a density that has no formula cannot be integrated up to a moving limit"
            )

    def _over_a_law(
        self,
        op: Op,
        point: Draft,
        space: Space,
        limits: list[Draft],
        scope: Scope,
        body: Callable[[Scope, Draft], Draft],
    ) -> Draft:
        factors = (
            f for joint in self._model.joints for f in joint.factors if f.heads[0].space is space
        )
        factor = next(factors, None)
        is_sum = factor.law.is_discrete if factor and factor.law else op == Op.SUM
        inner, variable = scope.fresh(bound_name(point), integer=is_sum)
        ends = self.support(factor, variable, inner, is_sum=is_sum) if factor else []
        is_whole = [any(n.op == Op.INFINITY for n in each.walk()) for each in limits or ends]
        ends = (
            [e if whole else it for e, it, whole in zip(ends, limits, is_whole, strict=True)]
            if ends and limits
            else limits or ends
        )
        if is_sum and not ends:
            raise Unreadable(
                f"the range of `{key_of(point)}` is not stated", "give the sum its limits"
            )
        return draft(Op.SUM if is_sum else Op.INTEGRAL, variable, body(inner, variable), *ends)

    def support(
        self, factor: Factor, variable: Draft, scope: Scope, *, is_sum: bool
    ) -> list[Draft]:
        if factor.law:
            return [self.lower(each, scope) for each in factor.law.support(self._context, variable)]
        assert factor.stated is not None
        name = factor.stated.mention.outcomes[0].args[1].data.name
        low, high = (
            each and self._context.read(each)
            for each in knowledge.bounds(self._context, name, factor.stated.fact)
        )
        if not (low or high):
            self._context.work.doubts[f"nothing is known of the range of `{name}`"] = None
        infinity = draft(Op.INFINITY)
        lowest = constant(0) if is_sum else draft(Op.NEG, infinity)
        return [low or lowest, high or infinity] if low or high or is_sum else []


def _folded(node: Draft, args: Sequence[Draft]) -> Draft:
    """The indicators of events are 0 or 1 once their outcomes are written out."""
    if tuple(args) == node.args or node.op not in (Op.ADD, Op.MUL):
        return rebuilt(node, args)
    values = [value for each in args if (value := numeral(each)) is not None]
    if len(values) < len(args):
        return rebuilt(node, args)
    return constant(sum(values)) if node.op == Op.ADD else constant(prod(values))
