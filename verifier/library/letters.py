"""Putting a solution into an entry's letters, and filling in what it leaves to the exercise."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from verifier.document import conventions
from verifier.document.building import sides_of
from verifier.document.chance_roles import has_chance
from verifier.document.exercises import goals_of
from verifier.document.model import Model
from verifier.document.notation.definitions import is_density
from verifier.document.notation.names import (
    EMPTY,
    Name,
    call_of,
    calls_in,
    light,
    names_in,
    use_of,
    uses_in,
)
from verifier.library.aliases import (
    aliases_in,
    by_ranges,
    in_other_faces,
    second_indices,
    short_names,
    with_logarithms,
    with_variables,
)
from verifier.library.renaming import Renaming, renaming_of
from verifier.library.rewriting import Rule, placed, put_in, rewritten
from verifier.reading.document import Document
from verifier.reading.syntax import Kind, Node


class Letters:
    def __init__(self, problem: Model, notations: Iterable[Document]) -> None:
        lenders = problem.document, *notations
        self._lenders, self._declared = lenders, problem.declared
        self._known = [side for each in lenders for side in sides_of(each)]
        self._aliases = by_ranges([x for each in lenders for x in aliases_in(each)], self._declared)
        nodes = (node for side in self._known for node in side.walk())
        self._plain = {node.text for node in nodes if node.font != "cal"}
        densities = (use for side in self._known for use in calls_in(side) if is_density(use))
        events = (node for use in densities for node in (use.arguments or EMPTY).walk())
        self._calligraphic = {node.text for node in events if node.font == "cal"} - self._plain
        self._ranges: dict[tuple[str, int], set[tuple[Node, ...]]] = defaultdict(set)
        for use in (use for side in self._known for use in uses_in(side)):
            for place, index in enumerate(use.subscripts):
                if ends := problem.declared.ranges.get(index.text):
                    self._ranges[use.name.base, place].add(tuple(map(light, ends)))
        goals = goals_of(problem) or ()
        slopes = [node for link in goals for node in link.walk() if node.kind is Kind.DERIVATIVE]
        variables = {light(x): x for node in slopes for x in node.args[1:] if use_of(x)}
        calls = (x for slope in slopes for x in slope.args[0].walk() if x.args and call_of(x))
        self._calls = {light(x.args[0]): x for x in calls if x.kind is Kind.JUXTAPOSED}
        self._variable = variables.popitem()[1] if len(variables) == 1 else None
        self._aliases += with_variables(problem.declared, self._variable)
        self._aliases += with_logarithms(problem.declared)

    def renaming_of(self, document: Document) -> Renaming:
        return renaming_of(document, self.put_into(document, Renaming()), self._lenders)

    def put_into(self, document: Document, renaming: Renaming) -> Document:
        sides = [*map(renaming.of, sides_of(document))]
        aliases = [*self._aliases, *short_names(self._known, self._declared, sides)]
        aliases += in_other_faces(self._known, self._declared, sides)
        calls = {**_calls_set_up_in(document), **self._calls}

        indices = second_indices(self._declared, sides)

        def indexed(node: Node) -> Node:
            if node.text in indices:
                return placed(indices[node.text], node.span)
            return replace(node, args=tuple(map(indexed, node.args)))

        def spelled(node: Node) -> Node:
            return put_in(node, aliases, spelled)

        def changed(side: Node) -> Node:
            side = _with_its_density(indexed(renaming.of(side)), aliases)
            return self._completed(spelled(side), calls)

        return rewritten(document, changed)

    def _completed(self, node: Node, calls: Mapping[Node, Node]) -> Node:
        node = replace(node, args=tuple(self._completed(each, calls) for each in node.args))
        if node.kind is Kind.DERIVATIVE:
            by = set(names_in(*node.args[1:]))
            return self._by_its_variable(_with_arguments(node, calls, by))
        if node.kind is Kind.BIG and node.text in ("sum", "prod"):
            return self._with_limits(node)
        is_an_event = node.kind is Kind.LETTER and node.text in self._calligraphic
        return replace(node, font="cal") if is_an_event and not node.font else node

    def _by_its_variable(self, node: Node) -> Node:
        """A bare `∇` is taken by the exercise's variable, unless its operand lists others."""
        (body, *orders), variable = node.args, self._variable
        listed = {x.letter for use in calls_in(body) for x in names_in(use.arguments or EMPTY)}
        if not variable or (listed and listed.isdisjoint(x.letter for x in names_in(variable))):
            return node
        filled = (placed(variable, node.span) if x.kind is Kind.EMPTY else x for x in orders)
        return replace(node, args=(body, *filled))

    def _with_limits(self, node: Node) -> Node:
        """A sum runs over what it indexes, if it has no end or one that the exercise lacks."""
        body, below, above = node.args
        index = below.args[0] if below.text == "=" else below
        found = {
            ends
            for use in uses_in(body)
            for place, each in enumerate(use.subscripts)
            if each == light(index)
            for ends in self._ranges.get((use.name.base, place), ())
        }
        if index.kind is not Kind.LETTER or len(found) != 1:
            return node
        first, last = found.pop()
        if above.kind is Kind.LETTER and above.text.isupper() and above.text not in self._plain:
            return replace(node, args=(body, below, placed(last, above.span)))
        stated = tuple(map(light, self._declared.ranges.get(index.text, (first, last))))
        if below is not index or above.kind is not Kind.EMPTY or stated == (first, last):
            return node
        start = Node(Kind.RELATION, "=", (index, placed(first, index.span)), span=index.span)
        return replace(node, args=(body, start, placed(last, index.span)))


def _calls_set_up_in(document: Document) -> dict[Node, Node]:
    """The divergences that open a chain, such as `KL(p‖q)`, by their bare names."""
    chains = (chain for formula in document.formulas for chain in formula.chains)
    openings = (chain.links[0].left for chain in chains)
    calls = (x for x in openings if x.kind is Kind.JUXTAPOSED and call_of(x) and has_chance(x))
    return {light(x.args[0]): x for x in calls if x.args[0].text in conventions.DIVERGENCES}


def _with_its_density(node: Node, aliases: Sequence[Rule]) -> Node:
    """`∂ ln p / ∂μ` is of the one `ln p(…)` for which the entry has a name."""
    args = tuple(_with_its_density(each, aliases) for each in node.args)
    if node.kind is Kind.DERIVATIVE and args[0].kind is Kind.FUNCTION:
        logarithms = (x for x in aliases if x.pattern.kind is Kind.FUNCTION)
        calls = (x for x in logarithms if x.pattern.args[0].args[:1] == args[0].args[:1])
        if len(found := {each.value: each.pattern for each in calls}) == 1:
            args = (placed(found.popitem()[1], args[0].span), *args[1:])
    return replace(node, args=args)


def _with_arguments(node: Node, calls: Mapping[Node, Node], by: set[Name]) -> Node:
    """`∂ ln p / ∂μ` differentiates the function that the exercise does."""
    body, *others = node.args
    if body.kind is Kind.FUNCTION:
        return replace(node, args=(_with_arguments(body, calls, by), *others))
    if (call := calls.get(light(body))) is None:
        return node
    # `f(√y)` is the function meant only under a derivative by y.
    is_meant = not by or by & set(names_in(call)) or all(map(use_of, call.args[-1].args))
    return replace(node, args=(placed(call, body.span), *others)) if is_meant else node
