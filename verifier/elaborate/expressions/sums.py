"""Sums, products and extremes over an index, and the many ways to write its range."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import NamedTuple

from verifier.document import conventions
from verifier.document.notation.names import (
    Name,
    Slot,
    integer,
    is_ellipsis,
    plus,
    spelling,
    use_of,
    with_offset,
)
from verifier.document.notation.sizes import dim_of, set_letter
from verifier.elaborate import lookup
from verifier.elaborate.context import Context, fixed
from verifier.elaborate.drafts import Draft, Pending, Unreadable, constant, draft
from verifier.elaborate.expressions import conditions, sets
from verifier.reading.printing import unicode
from verifier.reading.syntax import Kind, Node
from verifier.terms import Op

_REDUCTIONS = {
    "sum": Op.SUM,
    "prod": Op.PRODUCT,
    **dict.fromkeys(("max", "sup", "argmax"), Op.MAXIMUM),
    **dict.fromkeys(("min", "inf", "argmin"), Op.MINIMUM),
}
_OF_TWO = {Op.SUM: Op.ADD, Op.PRODUCT: Op.MUL, Op.MAXIMUM: Op.MAX, Op.MINIMUM: Op.MIN}
_INDEXED = (
    *(Pending.UNKNOWN, Pending.MEMBER, Op.ENTRY, Op.ROW, Op.DELTA),
    *(Op.EIGENVALUE, Op.EIGENVECTOR, Op.SINGULAR_VALUE),
)
_INFINITY = Node(Kind.MARK, "∞")


class _Run(NamedTuple):
    first: Node | None = None
    last: Node | None = None
    is_open: bool = False
    """Whether it is only said where it starts, as in `n ≥ 0`."""


@dataclass
class _Range:
    """What stands below and above the sign."""

    context: Context
    node: Node
    runs: dict[str, _Run] = field(default_factory=dict)
    conditions: list[Node] = field(default_factory=list)

    def read(self) -> _Range:
        body, below, above = self.node.args
        last = None if above.kind is Kind.EMPTY else above
        is_listed = below.kind is Kind.LIST or below.text in ("(:)", "(|)")
        items = list(below.args if is_listed else (below,))
        if below.kind is Kind.EMPTY:
            items, self.runs[_implied_index(self.context, body)] = [], _Run()
        elif any(map(is_ellipsis, items[1:-1])):
            items, last = [each for each in items if each.kind is Kind.RELATION], items[-1]
        for item in items:
            self._add(item)
        if not self.runs:
            raise self._unreadable()
        self.runs = {x: run._replace(last=run.last or last) for x, run in self.runs.items()}
        return self

    def _unreadable(self) -> Unreadable:
        return Unreadable(f"the range `{unicode(self.node.args[1])}` cannot be read")

    def _is_new(self, node: Node) -> bool:
        is_letter = node.kind is Kind.LETTER and node.font != "bold"
        return is_letter and self.runs.get(node.text, _Run()) == _Run()

    def _add(self, item: Node) -> None:
        letters = item.args if item.kind is Kind.JUXTAPOSED else (item,)
        if all(map(self._is_new, letters)):
            self.runs |= {each.text: _Run() for each in letters}
        elif conditions.parity_of(item):
            self.runs.setdefault(item.args[0].text, _Run())
            self.conditions.append(item)
        elif item.kind is not Kind.RELATION:
            raise self._unreadable()
        elif item.args[2:] and set(item.text) <= set("<≤") and self._is_new(item.args[1]):
            self._between(item)
        elif item.text in ("=", "∈") and self._is_new(item.args[0]) and (run := self._run(item)):
            self.runs = {x: run if each == _Run() else each for x, each in self.runs.items()}
            self.runs[item.args[0].text] = run
        else:
            self._restrict(item)

    def _between(self, chain: Node) -> None:
        """`1 ≤ i < j ≤ n`."""
        end = plus(chain.args[-1], -(chain.text[-1] == "<"))
        for sign, lower, index in zip(chain.text, chain.args, chain.args[1:-1], strict=False):
            if not self._is_new(index):
                raise self._unreadable()
            self.runs[index.text] = _Run(plus(lower, sign == "<"), end)

    def _run(self, relation: Node) -> _Run | None:
        other = relation.args[1]
        if relation.text == "=":
            return _Run(other)
        if other.text == "[]":
            return _Run(integer(1), other.args[0])
        if other.text[:1] == "{" and any(map(is_ellipsis, other.args[1:])):
            steps = [with_offset(each)[1] for each in other.args[:2] if not is_ellipsis(each)]
            if steps[1:] and steps[1] != steps[0] + 1:
                raise self._unreadable()
            return _Run(other.args[0], _INFINITY if is_ellipsis(other.args[-1]) else other.args[-1])
        if other.kind is Kind.LETTER and set_letter(other) == "Z":
            return _Run(Node(Kind.NEGATIVE, args=(_INFINITY,)), _INFINITY)
        if other.kind is Kind.SUBSCRIPT and set_letter(other) == "N":
            return _Run(integer(spelling(other.args[1]) != "0"), _INFINITY)
        return None

    def _restrict(self, relation: Node) -> None:
        """A condition, which also names the indices if nothing before it has."""
        work, subject, other = self.context.work, relation.args[0], relation.args[-1]
        if self.runs and not (self._is_new(subject) and subject.text not in self.runs):
            self.conditions.append(relation)
            return
        if self.runs and Slot(Name(subject.text)) in self.context.bound:
            self.conditions.append(relation)
            return
        if relation.text == "=" and subject.kind is Kind.SUM:
            if not all(map(self._is_new, subject.args)):
                raise self._unreadable()
            self.runs |= {each.text: _Run(integer(0), other) for each in subject.args}
            work.guesses[f"the terms of `{unicode(subject)}` start from 0"] = None
        elif not self._is_new(subject) or relation.text not in ("∈", "∉", *"≠<>≤≥"):
            raise self._unreadable()
        elif relation.text in ">≥" and with_offset(other)[0] is None:
            self.runs[subject.text] = _Run(plus(other, relation.text == ">"), is_open=True)
            return
        elif relation.text in "∈∉":
            indices = {*work.usage.indices, *work.declared.ranges, *conventions.LIKELY_INDICES}
            if subject.text not in indices - conventions.POINTS or set_letter(other):
                raise self._unreadable()
            self.runs[subject.text] = _Run()
        else:
            is_outer = Slot(Name(other.text)) in self.context.bound or not self._is_new(other)
            is_pair = not is_outer and other.text not in work.outside | work.usage.sizes
            is_pair &= relation.text != "≠" or _is_written_as_a_subscript(other, self.node)
            letters = [each.text for each in relation.args[: 1 + is_pair]]
            self.runs |= dict.fromkeys(letters, _Run())
            work.guesses[f"the sum runs over `{', '.join(letters)}`"] = None
        self.conditions.append(relation)


def _is_written_as_a_subscript(index: Node, within: Node) -> bool:
    return any(index in use.subscripts for use in map(use_of, within.args[0].walk()) if use)


def over_indices(context: Context, node: Node) -> Draft:
    if node.text not in _REDUCTIONS:
        raise Unreadable(f"`{node.text}` cannot be checked")
    op = _REDUCTIONS[node.text]
    if listed := _over_listed_values(context, node):
        return listed
    node = sets.by_index(context, node)
    found = _Range(context, node).read()
    contexts, variables = [context], []
    for letter in found.runs:
        inner, variable = contexts[-1].binding(Name(letter), integer=True)
        contexts.append(inner)
        variables.append(variable)
    value = body = inner.read(node.args[0])
    if found.conditions and op not in (Op.SUM, Op.PRODUCT):
        raise Unreadable(f"the range `{unicode(node.args[1])}` cannot be read")
    for condition in found.conditions:
        neutral = draft(Op.ZERO) if op is Op.SUM else constant(1)
        value = _restricted(inner, condition, value, neutral)
    for letter, outer, variable in reversed([*zip(found.runs, contexts, variables, strict=False)]):
        ends = _ends(outer, letter, found.runs[letter], _is_subscript(variable, value), variable)
        value = draft(op, variable, value, *ends)
    if node.text.startswith("arg") and variables[1:]:
        raise Unreadable(f"`{node.text}` over several indices cannot be checked")
    return _first_attaining(value, body) if node.text.startswith("arg") else value


def _first_attaining(extreme: Draft, body: Draft) -> Draft:
    index, _, first, last = extreme.args
    sides = (extreme, body) if extreme.op is Op.MAXIMUM else (body, extreme)
    return draft(
        Op.MINIMUM, index, draft(Op.IF, draft(Op.AT_MOST, *sides), index, last), first, last
    )


def _over_listed_values(context: Context, node: Node) -> Draft | None:
    """`Σ_{s ∈ {−1, 1}}`."""
    body, below, _ = node.args
    if not lists_values(below) or node.text.startswith("arg"):
        return None
    slot = Slot(Name(below.args[0].text))
    items = below.args[1].args
    values = (context.giving({slot: fixed(context.read(each))}).read(body) for each in items)
    return reduce(lambda a, b: draft(_OF_TWO[_REDUCTIONS[node.text]], a, b), values)


def lists_values(below: Node) -> bool:
    if below.kind is not Kind.RELATION or below.text != "∈":
        return False
    subject, values = below.args
    is_set = values.text[:2] == "{," and not any(map(is_ellipsis, values.args))
    return is_set and subject.kind is Kind.LETTER and not subject.font


def _restricted(context: Context, condition: Node, value: Draft, neutral: Draft) -> Draft:
    if condition.text not in ("∈", "∉") or condition.args[1].kind is Kind.GROUP:
        return conditions.choice(context, condition, value, neutral)
    inside = sets.has_member(context, condition.args[1], condition.args[0])
    return draft(Op.IF, inside, *(value, neutral)[:: 1 if condition.text == "∈" else -1])


def usual_ends(context: Context, letter: str, variable: Draft) -> Sequence[Draft]:
    """The range of a subscript that no sign gives limits to."""
    return _ends(context, letter, _Run(), True, variable)


def _ends(
    context: Context, letter: str, run: _Run, is_subscript: bool, variable: Draft
) -> Sequence[Draft]:
    stated = context.work.declared.ranges.get(letter) or _limits_elsewhere(context, letter)
    first = run.first or (stated[0] if stated else None)
    last = run.last or (stated[1] if stated else None)
    if run.is_open and not run.last:
        last = last if is_subscript else _INFINITY
        if is_subscript:
            context.work.guesses[f"`{letter}` has a last value"] = None
    if last is None and not is_subscript:
        raise Unreadable(f"the range of `{letter}` is not stated", "give the sum its limits")
    return (
        lookup.index_of(context, first) if first else constant(1),
        _last(context, last) if last else draft(Pending.EXTENT, variable),
    )


def _limits_elsewhere(context: Context, letter: str) -> tuple[Node, Node] | None:
    """The range that the link's other sums give a letter, if they agree and it is a full one."""
    limits = context.work.summed.get(letter, set())
    if len(limits) != 1:
        return None
    ((first, last),) = limits
    is_full = first.text in ("0", "1") and not any(map(context.is_index, last.walk()))
    return (first, last) if is_full and dim_of(last) else None


def _last(context: Context, node: Node) -> Draft:
    """An upper limit: a letter in it is an index if it is one elsewhere, and else a size."""
    if any(each.text in context.work.declared.ranges for each in node.walk()):
        return lookup.index_of(context, node)
    return context.read(node)


def _is_subscript(index: Draft, body: Draft) -> bool:
    return any(node.op in _INDEXED and index in node.args for node in body.walk())


def _implied_index(context: Context, body: Node) -> str:
    uses = (use_of(node) for node in body.walk())
    letters = {
        node.text
        for use in uses
        for node in (use.subscripts if use else ())
        if node.kind is Kind.LETTER and node.text.islower()
    }
    letters -= {
        node.text for each in body.walk() if each.kind is Kind.BIG for node in each.args[1].walk()
    }
    unbound = {letter for letter in letters if Slot(Name(letter)) not in context.bound}
    candidates = unbound or letters
    if len(candidates) > 1:
        candidates -= context.work.outside
    if len(candidates) > 1:
        candidates &= context.work.summed.keys()
    if len(candidates) != 1:
        raise Unreadable("it is not said which index the sum runs over", r"write `\sum_i`")
    return candidates.pop()
