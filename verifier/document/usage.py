"""What the typography and use of its letters suggest in a whole document. These are only hints."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from math import inf

from verifier.document import conventions
from verifier.document.notation.clues import backpropagates, capitals, clues_in, layers, of_a_vector
from verifier.document.notation.definitions import is_density, with_indices
from verifier.document.notation.differentials import are_differentials, operands
from verifier.document.notation.forms import calculates, index_range
from verifier.document.notation.laws import calls_in, parted
from verifier.document.notation.names import (
    Name,
    Slot,
    Use,
    bases_in,
    call_of,
    is_minus_one,
    is_number,
    letter,
    light,
    names_in,
    slot_of,
    squared_name,
    unscripted,
    use_of,
    uses_in,
    whole_name,
)
from verifier.document.notation.parts import bracketed_names, links_of, roots
from verifier.document.notation.sizes import Rank, set_letter
from verifier.document.notation.steps import Steps
from verifier.reading.document import Formula
from verifier.reading.syntax import PRIME, Kind, Link, Node

_CEILINGS = (inf, inf, 6.5, inf)
"""Any letter is likelier to be a matrix than a scalar is to be transposed."""
_HERE, _SECTION, _ELSEWHERE = 4.0, 3.0, 1.4
"""What a clue is worth, by where it stands."""
_ARGUMENTS = 6
_E = Node(Kind.LETTER, conventions.EULER)


@dataclass
class Usage:
    indices: set[str] = field(default_factory=lambda: set(conventions.INDICES))
    sizes: set[str] = field(default_factory=set)
    subjects: set[str] = field(default_factory=set)
    """The names that stand alone on the left of a sign."""
    letters: set[str] = field(default_factory=set)
    solved: set[str] = field(default_factory=set)
    """Those of the subjects that are somewhere given a sum or an integral as their value."""
    introduced: set[str] = field(default_factory=set)
    """The letters that the prose speaks of, or that are given a law or a set."""
    operands: set[Name] = field(default_factory=set)
    """The names that stand without arguments in a formula for another name."""
    mentions: Counter[Name] = field(default_factory=Counter)
    """In how many formulas each whole name stands."""
    integrated: set[Name] = field(default_factory=set)
    varied: set[Name] = field(default_factory=set)
    """The names that are parameters of a function, or variables of a derivative or an integral."""
    functions: set[Name] = field(default_factory=set)
    averaged: set[Name] = field(default_factory=set)
    arguments: dict[Name, list[Node]] = field(default_factory=dict)
    """The first few lists of arguments that each name has."""
    oblong: dict[Name, set[int]] = field(default_factory=lambda: defaultdict(set))
    """The sections in which a name stands beside its own transpose, as no symmetric one does."""
    sets: dict[Slot, set[int]] = field(default_factory=lambda: defaultdict(set))
    """The sections in which a sum runs over the members of a name, and not of a sample space."""
    distributed: dict[Name, set[int]] = field(default_factory=lambda: defaultdict(set))
    """The sections in which a name has a density, or is said to be averaged over."""
    steps: Steps = field(default_factory=Steps)
    counts: set[Name] = field(default_factory=set)
    """The families that are upper limits of sums, as the sizes `nᵢ` of groups are."""
    lengths: dict[str, Node] = field(default_factory=dict)
    """For each family, the size up to which it is first summed from 1."""
    moving: set[str] = field(default_factory=set)
    """The letters that have a differential."""
    imaginary: set[str] = field(default_factory=set)
    """The letters that stand where the imaginary unit does."""
    spoken: set[str] = field(default_factory=set)
    """The letters of the built-in functions that the prose calls by their names."""
    iterated: set[str] = field(default_factory=set)
    """The letters whose powers the prose calls compositions."""
    speaks_of_complex_numbers: bool = False
    speaks_of_bits: bool = False
    """Whether anything in the document may be 0 or 1."""
    has_base_two: bool = False
    """Whether some logarithm has the base 2."""
    differences: set[frozenset[Node]] = field(default_factory=set)
    """The pairs of terms of which one is taken from the other, in plain type."""
    is_network: bool = False
    clues: dict[tuple[Slot, Rank], set[int]] = field(default_factory=lambda: defaultdict(set))
    """The sections in which a symbol is used as a scalar, a vector or a matrix."""
    section: int = -1
    own_clues: frozenset[tuple[Slot | None, Rank]] = frozenset()
    """Those of the formula at hand."""
    variables: frozenset[Name] = frozenset()
    """The names that stand without arguments in the formula at hand."""
    slots: frozenset[Slot] = frozenset()
    has_matrices: bool = False
    has_differentials: bool = False
    lowered: frozenset[str] = frozenset()
    """The letters in the subscripts of the formula at hand."""

    @staticmethod
    def of(formulas: Iterable[tuple[Formula, int]]) -> Usage:
        """From each formula and its section."""
        usage, placed = Usage(), list(formulas)
        for formula, _ in placed:
            usage._note_letters(formula)
        usage._note_members(formula for formula, _ in placed)
        usage.is_network = backpropagates(formula for formula, _ in placed)
        for formula, section in placed:
            for node, rank in (
                *clues_in(formula),
                *(layers(formula) if usage.is_network else ()),
            ):
                usage.suspect(node, rank, section)
            for name in _beside_their_transposes(formula):
                usage.oblong[name].add(section)
            for slot in _sets_in(formula):
                usage.sets[slot].add(section)
            for name in _outcomes_in(formula):
                usage.distributed[name].add(section)
        for formula, section in reversed(placed):
            for link in reversed(links_of(formula)):
                usage._pass_on(link, section)
        return usage

    def _pass_on(self, link: Link, section: int) -> None:
        """What a vector is made of is no number either."""
        slot = self.slot_of(link.left) if link.sign in "=≔" and use_of(link.left) else None
        if slot and section in self.clues.get((slot, Rank.COLUMN), ()):
            for node, rank in of_a_vector(link.right):
                self.suspect(node, rank, section)

    def suspect(self, node: Node, rank: Rank, section: int) -> None:
        if slot := self.slot_of(node):
            self.clues[slot, rank].add(section)

    def at(self, formula: Formula, section: int, *, about_matrices: bool) -> Usage:
        """`about_matrices` says that the formula's sentence speaks of matrices."""
        nodes = [node for root in roots(formula) for node in root.walk()]
        symbolic = (root for root in roots(formula) if root != _E)
        variables = {name for root in symbolic for name in _variables(root)}
        varied = (each.args[-1] for each in nodes if each.kind is Kind.DERIVATIVE)
        found = list(clues_in(formula))
        if about_matrices and not any(each.kind is Kind.TRANSPOSE for each in nodes):
            found += [clue for each in nodes if use_of(each) for clue in self._as_matrix(each)]
        clues = frozenset((self.slot_of(node), rank) for node, rank in found)
        slots = frozenset(use.slot for use in map(use_of, nodes) if use)
        matrices = (
            any(rank is not Rank.SCALAR for _, rank in clues)
            or any(node.kind in (Kind.TRANSPOSE, Kind.MATRIX) for node in nodes)
            or any(section in self.clues.get((slot, Rank.MATRIX), ()) for slot in slots)
        )
        return replace(
            self,
            section=section,
            own_clues=clues,
            variables=frozenset(variables.union(names_in(*varied))),
            slots=slots,
            has_matrices=matrices,
            has_differentials=are_differentials(links_of(formula)),
            lowered=frozenset(_lowered(nodes)),
        )

    def _as_matrix(self, node: Node) -> Iterator[tuple[Node, Rank]]:
        is_plain = node.kind is Kind.LETTER and node.text not in self.sizes | conventions.SIZES
        return capitals(node) if is_plain else iter(())

    def is_index(self, letter: str) -> bool:
        return letter in self.indices

    def family(self, member: Use) -> Use:
        """`x_i`, for `x_1`."""
        return replace(member, subscripts=(letter(conventions.FIRST_INDEX),))

    def slot_of(self, node: Node) -> Slot | None:
        use = call_of(node)
        return with_indices(use, self.indices.__contains__).slot if use else None

    def is_variable(self, name: Name) -> bool:
        return name in self.variables

    def is_function(self, name: Name) -> bool:
        return name in self.functions

    def is_oblong(self, name: Name) -> bool:
        return self.section in self.oblong.get(name, ())

    def is_distributed(self, name: Name) -> bool:
        return self.section in self.distributed.get(name, ())

    def subtracts(self, one: Node, other: Node) -> bool:
        return frozenset(map(light, (one, other))) in self.differences

    def is_a_set(self, node: Node) -> bool:
        use = use_of(node)
        return use is not None and self.section in self.sets.get(use.slot, ())

    def is_random(self, name: Name) -> bool:
        return name.letter in conventions.RANDOM_VARIABLES or name in self.averaged

    def uses_both_weights(self, slot: Slot) -> bool:
        return slot in self.slots and slot_of(slot.name.twin, slot.indices) in self.slots

    def costs(self, slot: Slot, stated: Rank | None = None) -> list[float]:
        """How unlikely it is that a symbol is a scalar, a column, a matrix or a row."""
        name = slot.name
        capital = name.letter.isupper()
        if name.bold:
            costs = [7.0, 2.5, 0.0, 6.0] if capital else [7.0, 0.0, 3.0, 5.0]
        elif not capital or slot.indices == 2:
            costs = [0.0, 2.0, 5.0, 6.0]
        elif name.base in self.sizes or name.base in conventions.SCALAR_CAPITALS:
            costs = [0.0, 5.0, 3.0, 7.0]
        elif self.has_matrices or name.base in conventions.PARTITIONED:
            costs = [2.0, 3.0, 0.0, 6.0]
        else:
            costs = [0.0, 3.0, 2.0, 6.0]
        for rank in Rank:
            sections = self.clues.get((slot, rank), ())
            if (slot, rank) in self.own_clues:
                costs[rank] -= _HERE
            elif self.section in sections or rank is stated:
                costs[rank] -= _SECTION
            elif sections:
                costs[rank] -= _ELSEWHERE
        return [min(cost - min(costs), _CEILINGS[rank]) for rank, cost in enumerate(costs)]

    def _note_letters(self, formula: Formula) -> None:
        self.steps.note(links_of(formula))
        self.imaginary.update(_imaginary_units(formula))
        if are_differentials(links_of(formula)):
            own = (x.args[0] if x.kind is Kind.TRANSPOSE else x for x in operands(*roots(formula)))
            self.moving.update(bases_in(*filter(use_of, own)))
        self.letters.update(bases_in(*roots(formula)))
        described = (each.left for each in links_of(formula) if each.sign in "∼∈⊥")
        self.introduced.update(bases_in(*described, *formula.expressions * (not formula.display)))
        uses = (use for root in roots(formula) for use in uses_in(root))
        self.mentions.update({name for use in uses for name in (use.name, use.labelled().name)})
        for link in (link for chain in formula.chains for link in chain.links):
            if found := index_range(link):
                self.indices.update(found[0])
                self.sizes.update(bases_in(found[2]))
            elif use := call_of(link.left):
                self.subjects.add(use.name.base)
                self.solved.update([use.name.base] if calculates(link.right) else [])
                self.operands.update(_variables(link.right))
                items = use.arguments.args if use.arguments else ()
                self.introduced.update(bases_in(*items) if is_density(use) else ())
                self.varied.update(names_in(*(each for each in items if each.kind is Kind.LETTER)))
        for _, call in (each for root in roots(formula) for each in calls_in(root)):
            known = self.arguments.setdefault(call.labelled().name, [])
            known += filter(None, [call.arguments] * (len(known) < _ARGUMENTS))
        for node in (node for root in roots(formula) for node in root.walk()):
            if node.kind is Kind.BIG and node.text in ("sum", "prod"):
                self._note_sum(*node.args)
            elif node.kind is Kind.LETTER and node.text.endswith(PRIME):
                self.indices.add(node.text)
            elif (
                (use := use_of(node))
                and use.name.base == conventions.KRONECKER_DELTA
                and len(use.subscripts) == 2
            ):
                self.indices.update(
                    each.text for each in use.subscripts if each.text in conventions.DELTA_INDICES
                )
                self._note_compared(use.subscripts)
            elif node.kind is Kind.GROUP and node.args[0].text == "=" and node.text in ("[]", "{}"):
                self._note_compared(node.args[0].args)
            elif node.kind is Kind.INTEGRAL:
                self.integrated.update(names_in(node.args[3]))
            self.has_base_two |= node.text == "log" and any(x.text == "2" for x in node.args[1:])
            if node.kind is Kind.SUM and node.args[1].kind is Kind.NEGATIVE and not node.args[2:]:
                self.differences.add(frozenset(map(light, (node.args[0], node.args[1].args[0]))))
            if node.kind in (Kind.INTEGRAL, Kind.DERIVATIVE) and node.args[-1].kind is Kind.LETTER:
                self.varied.update(names_in(node.args[-1]))
            if node.kind is Kind.SUBSCRIPT and node.args[-1].kind in (Kind.SUM, Kind.GROUP):
                self.indices.update(bases_in(node.args[-1]) & {conventions.TIME})
            for head, group in bracketed_names(node):
                if head.base in conventions.MEANS and group.text == "[]":
                    squares = (x.args[0] for x in group.args if squared_name(x))
                    self.averaged.update(names_in(*squares))
                if len(group.args) > 1 or use_of(group.args[0]):
                    self.functions.add(head)
                    if head.base in conventions.AVERAGES and group.text[1:-1] in ("", ","):
                        names = names_in(*filter(use_of, group.args))
                        is_plain = head.base in conventions.FUNCTIONS_OR_MOMENTS
                        is_call = is_plain and group.text[0] == "("
                        self.averaged.update(n for n in names if n.letter.isupper() or not is_call)

    def _note_members(self, formulas: Iterable[Formula]) -> None:
        """In `∂/∂u_b`, beside a `π_b` of a family that is summed over, b is an index."""
        nodes = [[x for root in roots(each) for x in root.walk()] for each in formulas]
        uses = (use for own in nodes for use in map(use_of, own) if use)
        families = {x.name for x in uses if any(i.text in self.indices for i in x.subscripts)}
        for own in nodes:
            varied = (use_of(x.args[-1]) for x in own if x.kind is Kind.DERIVATIVE)
            single = (x.subscripts[0] for x in varied if x and len(x.subscripts) == 1)
            below = {i.text for i in single if i.kind is Kind.LETTER} - self.sizes
            members = (x for x in map(use_of, own) if x and x.name in families)
            shared = below.intersection(i.text for x in members for i in x.subscripts)
            self.indices.update(each for each in shared if each.islower() and each.isascii())

    def _note_compared(self, sides: Sequence[Node]) -> None:
        """The class `c` of `𝟙[i = c]` or `δᵢc` is an index too."""
        letters = {
            x.text for x in sides if x.kind is Kind.LETTER and x.text.islower() and not x.font
        }
        if len(letters) == 2 and not letters.isdisjoint(conventions.INDICES):
            self.indices.update(letters)

    def _note_sum(self, body: Node, below: Node, above: Node) -> None:
        subject = below.args[0] if below.kind is Kind.RELATION else below
        letters = [node for node in subject.walk() if node.kind is Kind.LETTER]
        if below.kind is Kind.EMPTY:
            uses = filter(None, map(use_of, body.walk()))
            letters = [
                node
                for use in uses
                for node in use.subscripts
                if node.text in conventions.LIKELY_INDICES
            ]
        self.indices.update(node.text for node in letters if node.text.islower())
        if below.text == "=" and is_number(below.args[1], "1") and above.kind is Kind.LETTER:
            for use in uses_in(body):
                if use.subscripts == (subject,):
                    self.lengths.setdefault(use.name.base, letter(above.text))
        if (last := use_of(above)) and any(x.text in self.indices for x in last.subscripts):
            self.counts.add(last.name)
        self.sizes.update(
            name.base for name in names_in(above) if name.base not in conventions.INDICES
        )


def _sets_in(formula: Formula) -> Iterator[Slot]:
    for node in (node for root in roots(formula) for node in root.walk() if node.kind is Kind.BIG):
        body, below, _ = node.args
        if below.kind is Kind.RELATION and below.text == "∈" and node.text in ("sum", "prod"):
            use = None if set_letter(below.args[1]) else use_of(below.args[1])
            if use and not any(is_density(call) for _, call in calls_in(body)):
                yield use.slot


def _outcomes_in(formula: Formula) -> Iterator[Name]:
    for _, call in (each for root in roots(formula) for each in calls_in(root)):
        if call.arguments and call.name.base in conventions.DENSITIES:
            yield from filter(None, map(whole_name, parted(call.arguments)[0]))


def _beside_their_transposes(formula: Formula) -> Iterator[Name]:
    nodes = (node for root in roots(formula) for node in root.walk())
    for factors in (each.args for each in nodes if each.kind is Kind.JUXTAPOSED):
        inner = (each.args[0] for each in factors if each.kind is Kind.TRANSPOSE)
        yield from filter(None, (whole_name(each) for each in inner if each in factors))


def _lowered(nodes: Sequence[Node]) -> set[str]:
    scripts = (
        x for node in nodes if node.kind in (Kind.SUBSCRIPT, Kind.BIG) for x in node.args[1:]
    )
    return {each.text for script in scripts for each in script.walk() if each.kind is Kind.LETTER}


def _imaginary_units(formula: Formula) -> set[str]:
    """An `i` or a `j` that is no index, and is upright or a factor of an exponent or of a sine."""
    nodes = [node for root in roots(formula) for node in root.walk()]
    found = {each.text for each in nodes if each.kind is Kind.LETTER and each.font == "roman"}
    for node in nodes:
        is_power = node.kind is Kind.POWER and light(node.args[0]) == _E
        if is_power or (node.kind is Kind.FUNCTION and node.text == "exp"):
            found |= bases_in(node.args[is_power])
        elif node.kind is Kind.JUXTAPOSED and node.args[-1].text == "sin":
            found |= bases_in(*node.args[:-1])
    squares = (link for link in links_of(formula) if is_minus_one(link.right))
    found |= {use.name.letter for link in squares if (use := squared_name(link.left))}
    return found & conventions.IMAGINARY_UNITS - _lowered(nodes)


def _variables(node: Node) -> Iterator[Name]:
    """The names that are used as symbols. `e` under a power and `π` nearly always are not."""
    if use := use_of(node):
        if use.name.base != conventions.PI and not (
            use.subscripts and use.name.base in conventions.LABELLED_FUNCTIONS
        ):
            yield use.name
        return
    if (
        node.kind is Kind.SUM
        and is_number(node.args[0], "1")
        and node.args[1].kind is Kind.NEGATIVE
    ):
        yield from (
            name
            for name in names_in(*filter(use_of, node.args[1].args))
            if name.base == conventions.PI
        )
    args = node.args
    if (node.kind is Kind.POWER and args[0] == _E) or (
        node.kind is Kind.DERIVATIVE and use_of(args[0])
    ):
        args = args[1:]
    elif node.kind is Kind.JUXTAPOSED:
        followers = (*(unscripted(arg).kind for arg in args[1:]), None)
        pairs = zip(args, followers, strict=True)
        args = tuple(arg for arg, kind in pairs if kind is not Kind.GROUP or not _is_a_head(arg))
        is_a_mean = len(args) == 2 and args[1].text in conventions.RANDOM_VARIABLES
        args = args[is_a_mean and args[0].text in conventions.MEANS :]
    for arg in args:
        yield from (
            name
            for name in _variables(arg)
            if name.base != conventions.EULER
            or node.kind is Kind.TRANSPOSE
            or name.bold
            or node.kind is Kind.NORM
        )


def _is_a_head(node: Node) -> bool:
    """Whether brackets after it may be its arguments, as after `f` and `σ⁻¹`."""
    is_inverse = node.kind is Kind.POWER and is_minus_one(node.args[1])
    return bool(use_of(node)) or (is_inverse and node.args[0].text in conventions.ALWAYS_FUNCTIONS)
