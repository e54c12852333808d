"""A student's document, as the chains of steps that it is made of."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from verifier.checking.readings import Readings
from verifier.document.model import Item, Model
from verifier.document.notation.defining import defined_by
from verifier.document.notation.definitions import Definition
from verifier.document.notation.names import call_of, use_of
from verifier.document.prose.phrases import TASK
from verifier.document.roles import Role
from verifier.reading.document import Formula, Words
from verifier.reading.source import Span
from verifier.reading.syntax import Kind, Link, Node
from verifier.terms import Op, Statement, Term
from verifier.verdicts import Step, Verdict

DOUBTFUL = (Verdict.UNCHECKED, Verdict.CONDITIONAL)
_SHORT = 8
_TELLING, _VALUES = 6, 3
Key = tuple[int, Span]


@dataclass(eq=False)
class Line:
    """A step, with what is needed to read its sides again."""

    step: Step
    item: Item
    place: int
    is_a_near_miss: bool = False
    """Whether it miscopies a definition or a number of the exercise's, and is not blamed."""
    _lent: Item | None = None
    """How it was read with the exercise's notation, if its verdict is from another reading."""

    @staticmethod
    def key_of(item: Item) -> Key:
        """The same for a link in any model of its document."""
        return id(item.formula.source), item.link.span

    @property
    def key(self) -> Key:
        return self.key_of(self.item)

    def with_value(self, formula: Formula, value: Node) -> Line:
        """A formula without a relation sign, read as this line's sides are."""
        link = Link(value, "=", value, Span(value.span.start, value.span.start))
        item = replace(self.item, link=link, formula=formula, role=Role.DEFINITION)
        place = formula.source.position(value.span.start)
        step = Step(*place, "", Verdict.GIVEN, link, formula.source, formula.source.cell)
        return Line(step, item, self.place)

    @property
    def is_quoted(self) -> bool:
        return self.item.cue == f"the book's ({self.step.tag})"

    @property
    def definitions(self) -> list[Definition]:
        """What it would define, if its left side were a new name."""
        link, chain = self.item.link, self.item.chain
        left = link.left.args[0] if link.left.kind is Kind.FUNCTION else link.left
        opens = link.span == chain.links[0].span and not self.item.continues
        return defined_by(left, link, str.islower) if opens and link.sign == "=" else []

    @property
    def rests_on(self) -> set[int]:
        """The lines of its own file that its verdict rests on."""
        return {each.line for each in self.step.facts if each.path == self.step.origin.path}

    @property
    def sets_a_variable(self) -> bool:
        """Whether it gives a value to something that the exercise leaves free."""
        shapes = self.item.setting.declared.shapes
        slots = (each.slot for each in self.definitions if not each.use.arguments)
        return any(x in shapes or x._replace(name=x.name.twin) in shapes for x in slots)

    @property
    def matches_a_letter(self) -> bool:
        """As `A = Φ` and `L = 1/β` do. A longer formula may be a given that is copied out."""
        link = self.item.link
        is_short = link.sign == "=" and len([*link.right.walk()]) <= _SHORT
        is_a_letter = any(map(use_of, (link.left, link.right)))
        return is_short and is_a_letter and self.item.role in (Role.DEFINITION, Role.ASSUMPTION)

    @property
    def only_names(self) -> bool:
        """Whether its right side is a new name for what the chain has come to."""
        use, declared = use_of(self.item.link.right), self.item.setting.declared
        if use is None or self.item.link.sign != "=" or not self.item.in_chain:
            return False
        slots = (use.slot, use.labelled().slot)
        return not any(
            declared.knows(x._replace(name=n)) for x in slots for n in (x.name, x.name.twin)
        )

    def read_as(self, item: Item, step: Step) -> None:
        """Take the verdict of another model of the document."""
        self._lent = self._lent or self.item
        self.item, self.step = (
            replace(item, link=self.item.link),
            replace(step, link=self.step.link),
        )
        vars(self).pop("values", None)

    def as_claim(self, link: Link, *, derived: bool = True) -> list[Statement]:
        """The readings of a link in this one's place, the fullest last.

        `derived` is whether they may use the formulas that the document has arrived at.
        """
        item = replace(self.item, link=link, role=Role.CLAIM, premises=(), converse=None)
        readings: dict[Statement, None] = {}
        # A failure of ours in reading it has been reported with its verdict.
        with suppress(Exception):
            for each in Readings(item, lambda fact: derived or not fact.rests_on):
                readings |= dict.fromkeys(r.statement for r in each.outcome.readings)
        return list(readings)

    def values_of(self, side: Node, *, derived: bool = True) -> list[Term]:
        link = replace(self.item.link, left=side, sign="=", right=side)
        lines = (self, replace(self, item=self._lent)) if self._lent else (self,)
        claims = (each.claim for x in lines for each in x.as_claim(link, derived=derived))
        return list(dict.fromkeys(claim.args[1] for claim in claims if claim.op == Op.EQUAL))

    @cached_property
    def values(self) -> list[Term]:
        """What its right side may mean, whatever the step's role and verdict."""
        return self.values_of(self.item.link.right)


class Attempt:
    def __init__(self, model: Model, steps: Sequence[Step]) -> None:
        self._document = model.document
        by_link = {id(step.link): step for step in steps}
        items = (item for item in model.items if id(item.link) in by_link)
        self.lines = [Line(by_link[id(item.link)], item, at) for at, item in enumerate(items)]
        self.chains: list[list[Line]] = []
        for line in self.lines:
            before = self.chains[-3:]
            chain = next((c for c in before if c[-1].item.link.right is line.item.link.left), None)
            if chain is not None:
                chain.append(line)
            elif not line.step.declaration or line.item.declares:
                self.chains.append([line])

    @property
    def steps(self) -> list[Step]:
        return [line.step for line in self.lines]

    @cached_property
    def expressions(self) -> list[Line]:
        """The formulas that have no relation sign, and are more than a name or two."""
        places = {id(line.item.formula): line.place for line in self.lines}
        place, found = -1, []
        for formula in self._document.formulas if self.lines else ():
            place = places.get(id(formula), place)
            # Only the line after it has all that was said before.
            beside = replace(self.lines[min(place + 1, len(self.lines) - 1)], place=place)
            for value in () if formula.chains else formula.expressions:
                if len([*value.walk()]) >= _TELLING and not call_of(value):
                    found.append(beside.with_value(formula, value))
        return found

    @property
    def values(self) -> list[Line]:
        """Those of them that may be its answer."""
        return [each for each in self.expressions if each.place >= 0][-_VALUES:]

    def words_after(self, line: Line | None) -> str:
        """All of the prose, if no line is given."""
        parts = [part for each in self._document.paragraphs for part in each.parts]
        start = next((at for at, x in enumerate(parts) if line and x is line.item.formula), -1)
        return " ".join(_text(parts[start + 1 :]))

    def is_set_as_a_task(self, line: Line) -> bool:
        """Whether the words on either side of its formula ask for something to be shown."""
        parts = [part for each in self._document.paragraphs for part in each.parts]
        at = next(at for at, each in enumerate(parts) if each is line.item.formula)
        before, after = ([*_text(each)] for each in (parts[:at], parts[at + 1 :]))
        return bool(re.search(TASK, " ".join((*before[-1:], *after[:1])).lower()))

    def chain_of(self, line: Line) -> list[Line]:
        return next((chain for chain in self.chains if line in chain), [line])


def _text(parts: Sequence[object]) -> Iterator[str]:
    for part in parts:
        if isinstance(part, Words):
            yield part.text
        elif isinstance(part, Formula) and not part.chains:
            yield part.source.excerpt(part.span)
