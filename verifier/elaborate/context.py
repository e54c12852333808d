"""The state in which one link is resolved."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any, TypeVar

from verifier.document.facts import DroppedConstant, Fact, Relation
from verifier.document.notation.definitions import Definition
from verifier.document.notation.laws import Law, calls_in
from verifier.document.notation.names import Name, Slot, Use, slot_of
from verifier.document.notation.sizes import Rank
from verifier.document.setting import Setting
from verifier.elaborate.drafts import Draft, Pending, Unknown, Unreadable, draft
from verifier.reading.source import Span
from verifier.reading.syntax import Kind, Node
from verifier.terms import Op

MAX_NODES = 20_000
"""How large a link may grow when its definitions are put in."""
MAX_DEPTH = 90
"""How deeply it may then be nested."""

B = TypeVar("B")
Binding = Callable[[Sequence[Draft]], Draft]
"""The value of a name at some indices."""
Rivals = tuple[Definition, ...]
Rule = Callable[["Context", Node], Draft]


@dataclass(frozen=True)
class Choices:
    """The guesses that tell one reading of a link from another."""

    taken: frozenset[Definition] = frozenset()
    """The definitions from the running text that are put in. Other names stay free."""
    takes_all: bool = False
    """Whether every name that has a definition is written out, and not just those."""
    declined: frozenset[Definition] = frozenset()
    """The exceptions: those that would be circular."""
    at_stake: frozenset[Fact[Any]] = frozenset()
    """What the text assumes, but is to be shown here, as an equivalence is read backwards."""
    equations: tuple[Fact[Relation], ...] = ()
    """The equations of the running text that are assumed. Its bounds always are."""
    premise: Fact[Relation] | None = None
    """The equation of which the link is a consequence."""
    substitutes: bool = False
    """Whether the link is put into its premise, to show that it is one of the solutions."""
    dropped: Fact[DroppedConstant] | None = None
    statistics: frozenset[Name] = frozenset()
    """The undefined names that are made from a sample, as `x̄` is from the `x_i`."""
    invertible: frozenset[Name] = frozenset()
    """The undefined functions whose inverses are taken."""
    lawless: bool = False
    """Whether the stated laws are left out, so that what holds must hold for any."""
    base_two: bool = False
    """Whether `log` has the base 2, though the text does not say so."""
    families: frozenset[Slot] = frozenset()
    """Undeclared families, of which `x_1` and `x_N` are then members."""
    wholes: frozenset[tuple[Slot, Name]] = frozenset()
    """Undeclared families that are the entries, or the rows, of a vector or a matrix."""
    columns: bool = False
    """Whether such a family is the columns of its matrix instead."""
    supposed: frozenset[str] = frozenset()
    """What it takes to be so of its random variables, though the text does not say it."""
    dependents: frozenset[tuple[Name, Node]] = frozenset()
    """Undefined names that are differentiated, and so are functions of that variable."""
    one_weight: bool = False
    """Whether a bold letter and its plain twin are one symbol."""
    wide_sums: bool = False
    """Whether `Σ_i a_i − b_i` goes on for as long as its index does."""
    narrow_operators: bool = False
    """Whether a product or a logarithm ends where something unrelated plainly begins."""
    narrow_slashes: bool = False
    """Whether `a/b c` is `(a/b) c`."""
    additive: bool = False
    """Whether `∝` is meant of what a logarithm is taken of, and so drops a term."""
    frobenius: bool = False
    """Whether `‖A‖₂` is the Frobenius norm."""
    row_gradients: bool = False
    column_jacobians: bool = False
    """Whether a Jacobian has a column for each output."""
    one_path: bool = False
    """Whether a loss depends on a variable only through those that the link names."""


class Retry(Exception):
    """Something was learnt that changes how earlier parts of the link are read."""

    def __init__(self, choices: Choices) -> None:
        super().__init__()
        self.choices = choices


@dataclass
class Work:
    """What all parts of one reading share, and what was met on the way."""

    rules: Mapping[Kind, Rule]
    setting: Setting
    choices: Choices
    outside: frozenset[str] = frozenset()
    """The index letters that the link uses outside every sum."""
    sides: Sequence[Node] = ()
    """Those of the link and of its premise."""
    differentiates: bool = False
    measures_dependence: bool = False
    """Whether the link has a covariance or a mutual information, and so allows for dependence."""
    summed: dict[str, set[tuple[Node, Node]]] = field(default_factory=dict)
    """The letters that the link's sums run over, each with the limits that it is given."""
    used: dict[Definition, None] = field(default_factory=dict)
    rivals: dict[Definition, Rivals] = field(default_factory=dict)
    """For each of those, all that it was chosen from."""
    grounds: dict[Fact[Any], None] = field(default_factory=dict)
    """The other facts that the reading rests on."""
    conventions: dict[str, None] = field(default_factory=dict)
    """What it takes for granted, as every author would, in words."""
    offers: dict[Rivals, None] = field(default_factory=dict)
    """The definitions that a name which was left free could have had."""
    guesses: dict[str, None] = field(default_factory=dict)
    """What it takes for granted, though the author may not. A failure may be their fault."""
    suppositions: dict[str, None] = field(default_factory=dict)
    """What another reading could suppose."""
    needs: dict[str, None] = field(default_factory=dict)
    """What it supposes unasked, so that it can be no more than conditional."""
    doubts: dict[str, None] = field(default_factory=dict)
    """Why it may fail though the link is right."""
    counts: set[str] = field(default_factory=set)
    """The letters that its laws show to be whole numbers."""
    ranks: dict[Slot, Rank] = field(default_factory=dict)
    """What their laws show some symbols to be."""
    explained: set[Unknown] = field(default_factory=set)
    """The parameters of the laws that it uses, which are no strangers to either side."""
    conditions: list[Draft] = field(default_factory=list)
    """What must hold for its densities to mean anything."""
    positive: list[Draft] = field(default_factory=list)
    """What stands where only a positive number can."""
    supports: list[tuple[Draft, list[Draft]]] = field(default_factory=list)
    """The points of its named densities, each with the ends beyond which the density is zero."""
    is_evidence: bool = False
    """Whether a special case stands for something general, so that a proof proves too little."""
    varied: tuple[Draft, Draft] | None = None
    """A density that an optimum is sought over, and the formula that it is given."""
    nodes: int = 0
    depth: int = 0

    def __post_init__(self) -> None:
        self.declared, self.usage = self.setting.symbols, self.setting.usage
        self._definitions: dict[Slot, Sequence[Definition]] = {}
        self._indices: dict[str, bool] = {}

    def facts(self, kind: type[B], letters: Iterable[str] | None = None) -> list[Fact[B]]:
        """Those of one kind that are in scope, the nearest first. Some may be denials."""
        return self.setting.facts.of(kind, letters)

    def use(self, fact: Fact[Any] | None) -> None:
        self.grounds |= dict.fromkeys([fact] if fact else [])

    def supposes(self, words: str) -> bool:
        """Whether this reading takes something to be so. If not, another may."""
        self.suppositions[words] = None
        return words in self.choices.supposed

    @cached_property
    def calls(self) -> list[Use]:
        """Those in the sides."""
        return [use for side in self.sides for _, use in calls_in(side)]

    @cached_property
    def laws(self) -> Mapping[Slot, Law]:
        stated = {each.body.use.slot: each.body for each in reversed(self.facts(Law))}
        return {**stated, **self.declared.laws}

    def stated(self, slot: Slot) -> Sequence[Definition]:
        facts = self.setting.facts.definitions(slot)
        return [each.body for each in facts if each.body not in self.setting.meaningless]

    def definitions(self, slot: Slot) -> Sequence[Definition]:
        """Those that are declared, and then those that the running text offers."""
        if (found := self._definitions.get(slot)) is None:
            declared = self.declared.definitions.get(slot, ())
            found = self._definitions[slot] = (*declared, *self.stated(slot))
        return found

    def is_declared(self, definition: Definition) -> bool:
        return definition in self.declared.definitions.get(definition.slot, ())

    def chosen(self, rivals: Sequence[Definition]) -> Definition | None:
        """The one that this reading puts in."""
        for each in rivals:
            if each in self.choices.taken:
                return each
        for each in rivals:
            if self.is_declared(each):
                return each
        if not self.choices.takes_all or not rivals or rivals[0] in self.choices.declined:
            return None
        is_binding = self.setting.is_binding(rivals[0], under_a_derivative=self.differentiates)
        return rivals[0] if is_binding and not self.setting.fact_of(rivals[0]).rests_on else None

    def knows(self, slot: Slot) -> bool:
        return slot in self.declared.shapes or bool(self.definitions(slot))

    def is_index(self, letter: str) -> bool:
        if letter not in self._indices:
            self._indices[letter] = self._is_index(letter)
        return self._indices[letter]

    def _is_index(self, letter: str) -> bool:
        if letter in self.declared.ranges:
            return True
        is_named = letter in self.declared.sizes or self.declared.knows(Slot(Name(letter)))
        return letter in self.usage.indices and not is_named


@dataclass(frozen=True)
class Context:
    """A place inside an expression. A binding reaches into definitions, as substitution would."""

    work: Work
    bound: Mapping[Slot, Binding] = field(default_factory=dict)
    spelled: Mapping[Name, Node] = field(default_factory=dict)
    """The argument that each parameter stands for, as the caller wrote it."""
    depths: Mapping[Name, int] = field(default_factory=dict)
    expanding: tuple[Definition, ...] = ()
    site: Span | None = None
    """Inside a definition: where it was used."""
    sealed: bool = False
    """Inside a built-in formula, which sees none of the document's names."""
    is_abstract: bool = False
    """Whether densities and moments are left as they are, though the text has formulas for them."""
    expansions: dict[Definition, Draft] = field(default_factory=dict, init=False)
    _read: dict[int, tuple[Node, Draft]] = field(default_factory=dict, init=False)
    """By identity, since two `I` that are written alike may differ in size."""

    def read(self, node: Node) -> Draft:
        if found := self._read.get(id(node)):
            return found[1]
        work = self.work
        work.nodes += 1
        work.depth += 1
        try:
            if work.nodes > MAX_NODES or work.depth > MAX_DEPTH:
                raise Unreadable(
                    f"with its definitions put in, it is past the limit of {MAX_NODES} parts "
                    f"or {MAX_DEPTH} levels"
                )
            result = work.rules[node.kind](self, node)
        finally:
            work.depth -= 1
        result.span = result.span or self.site or node.span
        self._read[id(node)] = node, result
        return result

    @cached_property
    def abstract(self) -> Context:
        return self.changed(is_abstract=True)

    def changed(self, **fields: Any) -> Context:
        """As `dataclasses.replace`, which takes several times as long."""
        other = object.__new__(Context)
        vars(other).update(vars(self), expansions={}, _read={}, **fields)
        vars(other).pop("abstract", None)
        return other

    def giving(self, values: Mapping[Slot, Binding]) -> Context:
        spelled = {name: node for name, node in self.spelled.items() if Slot(name) not in values}
        return self.changed(bound={**self.bound, **values}, spelled=spelled)

    def fresh(self, name: Name, *, integer: bool = False) -> tuple[Context, Draft]:
        """A bound variable that captures nothing, and the context inside its binder."""
        depth = self.depths.get(name, 0) + 1
        variable = draft(Pending.UNKNOWN, data=Unknown(name, integer=integer, depth=depth))
        return self.changed(depths={**self.depths, name: depth}), variable

    def binding(self, name: Name, *, integer: bool = False) -> tuple[Context, Draft]:
        """The same, where the name now stands for the variable."""
        inner, variable = self.fresh(name, integer=integer)
        return inner.giving({Slot(name): fixed(variable)}), variable

    def knows(self, slot: Slot) -> bool:
        return slot in self.bound or (not self.sealed and self.work.knows(slot))

    def find(self, slot: Slot) -> Slot | None:
        """The slot, or its twin in the other weight, if the name is known."""
        if self.knows(slot):
            return slot
        twin = slot_of(slot.name.twin, slot.indices)
        if not self.knows(twin) or slot.name.base in self.work.declared.sizes:
            return None
        apart = self.work.usage.uses_both_weights(slot) and not self.work.choices.one_weight
        return None if apart and twin not in self.work.declared.shapes else twin

    def is_index(self, node: Node) -> bool:
        """Whether a subscript has an index letter in it."""
        letters = (each.text for each in node.walk() if each.kind is Kind.LETTER)
        return any(self.is_bound_index(text) or self.work.is_index(text) for text in letters)

    def is_bound_index(self, letter: str) -> bool:
        binding = self.bound.get(_slot_of_letter(letter)) if self.bound else None
        if binding is None:
            return False
        value = binding(())
        return value.op == Op.NUMBER or any(
            each.integer or each.name.base in self.work.declared.sizes for each in value.free
        )


@cache
def _slot_of_letter(letter: str) -> Slot:
    return Slot(Name(letter))


def fixed(value: Draft) -> Binding:
    return lambda _: value
