"""Other ways to write what an entry has: "The book writes p(xᵢ) for pᵢ", and short forms."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from verifier.document import conventions
from verifier.document.building import sides_of
from verifier.document.model import Model
from verifier.document.notation.names import EMPTY, calls_in, light, names_in, use_of, uses_in
from verifier.document.symbols import Symbols
from verifier.library.index import LibraryError
from verifier.library.rewriting import Rule, placed, put_in, rewritten
from verifier.reading.document import Document, Formula, Words
from verifier.reading.syntax import Kind, Node

_OPENING = "The book writes"


def _aliases_in(document: Document) -> Iterator[Rule]:
    """Each formula before a "for" stands for the one after it."""
    for first, *rest in (each.parts for each in document.paragraphs):
        if not (isinstance(first, Words) and first.text.startswith(_OPENING)):
            continue
        patterns: list[Node] = []
        is_a_value = False
        for part in rest:
            if not isinstance(part, Formula):
                is_a_value = isinstance(part, Words) and part.text.split()[-1:] == ["for"]
            elif len(part.expressions) != 1:
                raise LibraryError(f"{document.path}: `{_OPENING}` takes no relation or list")
            elif is_a_value:
                value = part.expressions[0]
                yield from (Rule(each, value, _indices(each, value)) for each in patterns)
                patterns = []
            else:
                patterns += part.expressions


def _indices(pattern: Node, value: Node) -> frozenset[str]:
    """The usual index letters that the value keeps, as subscripts or a density's last condition."""
    below = (x for use in map(use_of, pattern.walk()) if use for x in use.subscripts)
    last = (each.args[-1] for each in pattern.walk() if "|" in each.text and each.args)
    letters = {node.text for each in (*below, *last) for node in each.walk() if not node.font}
    letters &= {node.text for node in value.walk()}
    return conventions.LIKELY_INDICES - {conventions.TIME} & letters


def _with_variables(declared: Symbols) -> Iterator[Rule]:
    """An objective that the entry calls `E` may be written `E(w)`, with its variables listed."""
    for slot, found in declared.definitions.items():
        is_plain = not any(each.use.arguments for each in found) and not slot.indices
        if is_plain and slot.name.letter in conventions.OBJECTIVES and (link := found[0].link):
            if use_of(link.left) and not slot.name.bold:
                any_list = Node(Kind.GROUP, "()", (Node(Kind.MARK, "…"),))
                yield Rule(Node(Kind.JUXTAPOSED, args=(link.left, any_list)), link.left)


def _short_names(known: Sequence[Node], declared: Symbols, sides: Sequence[Node]) -> Iterator[Rule]:
    """`m` is the exercise's `m_N`, if neither it nor the document has any other `m`."""
    uses = {node: use for side in known for node in side.walk() if (use := use_of(node))}
    written = {use for side in sides for use in uses_in(side)}
    taken = {use.name.base for use in written if use.subscripts}
    taken |= {*declared.sizes, *declared.ranges, *conventions.BUILT_IN, *conventions.DENSITIES}
    for base in sorted({use.name.base for use in written} - taken):
        slots = {x for x in (*declared.shapes, *declared.definitions) if x.name.base == base}
        if len(slots) == 1 and (slot := slots.pop()).name.label and not slot.indices:
            spelled = (node for node, use in uses.items() if use.labelled().slot == slot)
            yield from (Rule(node.args[0], node) for node in islice(spelled, 1) if node.args)


def _by_its_variable(node: Node, variable: Node) -> Node:
    """A bare `∇` is taken by the exercise's variable, unless its operand lists others."""
    if node.kind is Kind.JUXTAPOSED:
        return replace(node, args=tuple(_by_its_variable(x, variable) for x in node.args))
    if node.kind is not Kind.DERIVATIVE:
        return node
    body, *orders = node.args
    listed = {x.letter for use in calls_in(body) for x in names_in(use.arguments or EMPTY)}
    if listed and listed.isdisjoint(name.letter for name in names_in(variable)):
        return node
    filled = (placed(variable, node.span) if x.kind is Kind.EMPTY else x for x in orders)
    return replace(node, args=(body, *filled))


class Letters:
    """How a solution is put into an entry's letters."""

    def __init__(self, problem: Model, notations: Iterable[Document]) -> None:
        lenders = problem.document, *notations
        self._declared = problem.declared
        self._known = [side for each in lenders for side in sides_of(each)]
        self._aliases = [rule for each in lenders for rule in _aliases_in(each)]
        self._aliases += _with_variables(problem.declared)
        goals = (item.link for item in problem.items if "goal" in item.formula.directives)
        slopes = (node for link in goals for node in link.walk() if node.kind is Kind.DERIVATIVE)
        variables = {light(x): x for node in slopes for x in node.args[1:] if use_of(x)}
        self._variable = variables.popitem()[1] if len(variables) == 1 else None

    def put_into(self, document: Document) -> Document:
        aliases = [*self._aliases, *_short_names(self._known, self._declared, sides_of(document))]

        def change(node: Node) -> Node:
            node = put_in(node, aliases, change)
            return _by_its_variable(node, self._variable) if self._variable else node

        return rewritten(document, change) if aliases or self._variable else document
