"""Reading a solution again, with its own formulas in the place of the names that it gave them.

`Q = …` or `E[ln p(X, Z)] = …` often sets a calculation up, in a way that cannot be confirmed or
that leaves out terms of the exercise's `Q`. What follows is about the formula that was written.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from verifier.document.chance_roles import has_chance
from verifier.document.notation.forms import has, is_literal, without_constants
from verifier.document.notation.names import call_of, light
from verifier.document.roles import Role
from verifier.library.attempts import DOUBTFUL, Attempt, Key, Line
from verifier.library.rewriting import Rule, put_in, rewritten
from verifier.reading.document import Document
from verifier.reading.syntax import Kind, Node


def written_out(attempt: Attempt, document: Document) -> tuple[Document, set[Key]]:
    """The document with those formulas put in, and the links that this changes."""
    sides: dict[int, Node] = {}
    changed: set[Key] = set()
    formulas: list[Rule] = []
    for chain in attempt.chains:
        for line in chain if formulas else ():
            for side in (line.item.link.left, line.item.link.right):
                is_restated = any(each.pattern == light(side) for each in formulas)
                if not is_restated and (new := _with(side, formulas)) != side:
                    sides[id(side)] = new
                    changed.add(line.key)
        formulas[:0] = _set_up_by(chain, formulas)
    return rewritten(document, lambda side: sides.get(id(side), side)), changed


def _set_up_by(chain: list[Line], formulas: Sequence[Rule]) -> Iterator[Rule]:
    first, links = chain[0], [line.item.link for line in chain]
    left = links[0].left
    use = call_of(left.args[0] if left.kind is Kind.FUNCTION else left)
    is_open = first.step.verdict in DOUBTFUL and first.item.role is not Role.ANSWER
    is_named = has_chance(left) or first.item.role is Role.DEFINITION
    is_open |= is_named and without_constants(links[0].right) != links[0].right
    is_a_function = first.item.role is Role.DEFINITION and use and use.arguments
    is_read = all(x.sign in "=≔" and x.right.kind is not Kind.UNREADABLE for x in links)
    body = links[0 if is_literal(links[-1].right) else -1].right
    if use and (is_open or is_a_function) and is_read and not is_literal(body):
        if light(left) not in light(body).walk():
            yield Rule(light(left), _with(body, formulas))


def _with(node: Node, formulas: Sequence[Rule]) -> Node:
    """Under a derivative a function may lose its arguments, and its formula a constant."""
    if node.kind is Kind.DERIVATIVE:
        slopes = [each for rule in formulas for each in _under_a_derivative(rule)]
        body = put_in(node.args[0], slopes, lambda each: _with(each, slopes))
        return replace(node, args=(body, *node.args[1:]))
    if node.kind is Kind.JUXTAPOSED and has(node, Kind.DERIVATIVE):
        return replace(node, args=tuple(_with(each, formulas) for each in node.args))
    exact = [each for each in formulas if without_constants(each.value) == each.value]
    return put_in(node, exact, lambda each: _with(each, formulas))


def _under_a_derivative(rule: Rule) -> Iterator[Rule]:
    value = without_constants(rule.value)
    yield Rule(rule.pattern, value)
    if (use := call_of(rule.pattern)) and use.arguments and not has_chance(rule.pattern):
        yield Rule(rule.pattern.args[0], value)
