"""Recurrences and layers: a formula for step t holds at step t + 1 as well."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field, replace

from verifier.document.notation.definitions import Definition, Form
from verifier.document.notation.names import Name, bases_in, plus, use_of, with_offset
from verifier.reading.syntax import Kind, Link, Node

_FARTHEST = 3


def _marks(*nodes: Node) -> Iterator[tuple[Name, str, int]]:
    """Each name that has a letter as its first index, with that letter and its offset."""
    for use in (use for node in nodes for use in map(use_of, node.walk()) if use):
        for index in use.subscripts[:1]:
            for each in index.args if index.text == "(|)" else (index,):
                start, offset = with_offset(each)
                if start and start.kind is Kind.LETTER and abs(offset) <= _FARTHEST:
                    yield use.name, start.text, offset


def offsets_of(letter: str, *nodes: Node) -> set[int]:
    return {offset for _, each, offset in _marks(*nodes) if each == letter}


def is_closed_form(definition: Definition) -> bool:
    """Whether it sums up to its own step, as `Qₖ = Σⱼ₌₁ᵏ rⱼ / k` does, and so settles all steps."""
    link = definition.link
    own = {letter for _, letter, _ in _marks(link.left)} if link else set()
    ends = (node.args[2] for node in definition.body.walk() if node.kind is Kind.BIG)
    return not own.isdisjoint(bases_in(*ends))


@dataclass
class Steps:
    """How a document numbers its steps."""

    letters: set[str] = field(default_factory=set)
    """Those by which a formula gives one step in terms of another."""
    offsets: dict[str, set[int]] = field(default_factory=lambda: defaultdict(set))
    written: set[tuple[Name, str, int]] = field(default_factory=set)
    _computed: set[Name] = field(default_factory=set)
    _fed: set[tuple[Name, str]] = field(default_factory=set)
    """The names of which a formula takes another step than its own."""

    def note(self, links: Iterable[Link]) -> None:
        for link in links:
            marks = list(_marks(link.left, link.right))
            self.written.update(marks)
            for _, letter, offset in marks:
                self.offsets[letter].add(offset)
            if use_of(link.left) and (own := next(_marks(link.left), None)):
                self._computed.add(own[0])
                for name, letter, offset in marks:
                    if letter == own[1] and offset != own[2]:
                        self._fed.add(
                            (name if link.left.kind is not Kind.POWER else own[0], letter)
                        )
        self.letters |= {letter for name, letter in self._fed if name in self._computed}

    def of_every_member(self, definition: Definition, summed: Container[str]) -> list[Definition]:
        """`αₜ = 1 − βₜ` also gives the `αₛ` of a product, since it stays within one step."""
        link = definition.link
        use = use_of(link.left) if link else None
        if not (link and use and definition.use.name.label) or use.name.base not in summed:
            return []
        index, *others = use.subscripts
        is_own = index.kind is Kind.LETTER and not others and not is_closed_form(definition)
        is_within = is_own and offsets_of(index.text, link.left, link.right) == {0}
        return [replace(definition, use=use)] if is_within and index.text in self.letters else []

    def shifted(self, definition: Definition, hidden: Iterable[Node]) -> Iterator[Definition]:
        """The same definition at each other step that stays among those the document speaks of.

        `hidden` are the formulas of the plain names in it. A `d = xₜ − μ` would not move with it.
        """
        link = definition.link
        if link is None or definition.form is not Form.VALUE or not definition.use.name.label:
            return
        marks = [each for each in _marks(link.left) if each[0][:2] == definition.use.name[:2]]
        if not marks:
            return
        name, letter, _ = marks[0]
        if offsets_of(letter, *hidden):
            return
        own = offsets_of(letter, link.left, link.right)
        written = next(u for u in map(use_of, link.left.walk()) if u and u.name == name)
        count = len(written.subscripts) - len(definition.use.subscripts)
        for amount in range(-_FARTHEST, _FARTHEST + 1):
            inputs = (
                (x, each, at + amount) for x, each, at in _marks(link.right) if each == letter
            )
            is_idle = len(own) == 1 and amount < 0 and not self.written.issuperset(inputs)
            if amount and {each + amount for each in own} <= self.offsets[letter] and not is_idle:
                indices = tuple(_moved(each, letter, amount) for each in written.subscripts)
                moved = replace(written, subscripts=indices).labelled(count)
                use = replace(definition.use, name=moved.name)
                yield replace(definition, use=use, body=_moved(definition.body, letter, amount))


def _moved(node: Node, letter: str, amount: int, *, is_factor: bool = False) -> Node:
    start = node if node.kind is Kind.GROUP else with_offset(node)[0]
    if start and start.kind is Kind.LETTER and start.text == letter:
        moved = plus(node, amount)
        return Node(Kind.GROUP, "()", (moved,), span=node.span) if is_factor else moved
    if node.kind is Kind.BIG and any(each.text == letter for each in node.args[1].args[:1]):
        return node
    is_product = node.kind is Kind.JUXTAPOSED
    args = (_moved(each, letter, amount, is_factor=is_product) for each in node.args)
    return replace(node, args=tuple(args))
