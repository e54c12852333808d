"""Which symbols of a link are one random variable, and how each variable is used."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from itertools import combinations

from verifier.document import conventions
from verifier.document.notation.names import Name
from verifier.elaborate.drafts import Draft, Pending, Unknown, Unreadable, constant
from verifier.elaborate.probability.nodes import (
    Key,
    Mention,
    Place,
    Written,
    bare,
    family_of,
    index_in,
    is_symbol,
    key_of,
    mentions_in,
    numeral,
    parts,
    symbols_in,
)
from verifier.terms import Op


@dataclass(eq=False)
class Space:
    """The values that some variables take, and what a link does with them."""

    symbol: Draft
    numerals: set[Fraction] = field(default_factory=set)
    """The numbers that are written as its points."""
    indices: list[Draft] = field(default_factory=list)
    """The same for whole numbers that are letters or formulas."""
    is_event: bool = False
    is_labelled: bool = False
    """Whether its values are the members of a family, as the classes `C_k` are."""
    by_value: bool = False
    """Whether a point may be any number, as where a density is differentiated."""
    sums: set[Op] = field(default_factory=set)
    """Whether it is summed over, integrated over, or both."""
    is_tied: bool = False
    """Whether a point is written with a random variable, as in `p(Y = −X)`."""
    is_real: bool = False
    """Whether its variables have named laws, and so no table."""


@dataclass(eq=False)
class Variable:
    symbol: Draft
    space: Space
    is_generic: bool = False
    """Whether it is any one member of a family."""
    is_pointed: bool = False
    """Whether a density or a condition speaks of one of its values."""

    @property
    def family(self) -> Name:
        return family_of(self.symbol)

    @property
    def place(self) -> Place | None:
        return index_in(self.symbol)

    def __str__(self) -> str:
        return str(key_of(self.symbol).name).replace("′", "" if self.symbol.args else "′")


@lru_cache(maxsize=1024)
def _undecorated(name: Name) -> Name:
    base = name.base.partition("^")[0].rstrip(conventions.DECORATIONS)
    return name._replace(base=base)


class Variables:
    def __init__(self, roots: Sequence[Draft], wholes: set[Name], labelled: set[Name]) -> None:
        """`wholes` are the families that are averaged as one thing."""
        self._wholes, self._labelled = wholes, labelled
        self.nodes = mentions_in(*roots)
        lists = [Mention.of(each).variables for each in self.nodes]
        self._together = {
            frozenset(pair) for items in lists for pair in combinations(_subjects(items), 2)
        }
        self._outcomes = {k for each in self.nodes for k in _subjects(Mention.of(each).outcomes)}
        self._written = {key: None for items in lists for key in _subjects(items)}
        subjects = [item.args[0] for items in lists for item in items]
        outcomes = {family_of(i.args[0]) for n in self.nodes for i in Mention.of(n).outcomes}
        parameters = {family_of(each) for each in subjects if not each.data.name.letter.isascii()}
        self._generic = _generic_families(subjects, self._together) - wholes
        self._generic -= parameters - outcomes
        self._identities: dict[Draft, Key] = {}
        self._all: dict[Key, Variable] = {}
        self._spaces: dict[Name, Space] = {}
        self._points: dict[Key, Space] = {}
        for node, items in zip(self.nodes, lists, strict=True):
            for item in items:
                is_averaged = node.op == Pending.EXPECTATION and item in Mention.of(node).outcomes
                self._note(item, is_averaged=is_averaged)
                self.of(item.args[0]).space.sums |= {node.data} & {Op.SUM, Op.INTEGRAL}
        self._note_uses(roots)

    def __iter__(self) -> Iterator[Variable]:
        return iter(list(self._all.values()))

    def identity(self, subject: Draft) -> Key:
        if (key := self._identities.get(subject)) is None:
            key = self._identities[subject] = self._identity(subject)
        return key

    def _identity(self, subject: Draft) -> Key:
        family, key = family_of(subject), key_of(subject)
        if family in self._wholes | self._labelled | self._generic and index_in(subject):
            return Key(family._replace(label=family.label + "·"))
        key = key._replace(depth=0)
        others = (each for each in self._written if frozenset((key, each)) not in self._together)
        if key not in self._written:
            return next((each for each in self._written if self._are_alike(key, each)), key)
        return next((each for each in others if each == key or self._are_alike(key, each)), key)

    def _are_alike(self, one: Key, other: Key) -> bool:
        """`X` and `x`, `s` and `s′`, and the conditions `θ` and `θ₀`."""
        ours, theirs = _undecorated(one.name), _undecorated(other.name)
        if ours.base.lower() != theirs.base.lower():
            return False
        if ours.label == theirs.label:
            return True
        is_member = Name(ours.base) in self._generic
        conditions = [each for each in (one, other) if each.name.label]
        are_conditions = all(
            each in self._written and each not in self._outcomes for each in conditions
        )
        is_observed = any(each.name.base == ours.base for each in self._outcomes)
        return are_conditions and not is_member and not (ours.letter.isascii() and is_observed)

    def find(self, subject: Draft) -> Variable | None:
        return self._all.get(self.identity(subject))

    def of(self, subject: Draft) -> Variable:
        key = self.identity(subject)
        if key not in self._all:
            name = _undecorated(family_of(subject) if subject.args else key.name)
            kin = (
                self._spaces.get(each) for each in (name, family_of(subject)._replace(label="·"))
            )
            space = next(filter(None, kin), None) or Space(subject)
            self._spaces[name] = space
            space.is_labelled |= family_of(subject) in self._labelled
            self._all[key] = Variable(subject, space, key.name.label.endswith("·"))
        return self._all[key]

    def space_of(self, node: Draft) -> Space | None:
        """That of which a symbol is a value, if it is a point or a variable."""
        if node.data.depth or (node.data.integer and key_of(node) not in self._points):
            return None
        if space := self._points.get(self._point(node)):
            return space
        variable = self.find(node)
        is_own = variable and family_of(variable.symbol) == family_of(node)
        return variable.space if variable and is_own and not variable.space.is_labelled else None

    def point(self, node: Draft, space: Space) -> None:
        """Note that a symbol of a stated formula is a value of a variable."""
        self._points.setdefault(self._point(node), space)

    def _point(self, node: Draft) -> Key:
        is_generic = family_of(node) in self._generic and node.args
        return Key(family_of(node)._replace(label="·")) if is_generic else key_of(node)

    def _note(self, item: Draft, *, is_averaged: bool) -> None:
        subject, point = item.args
        variable = self.of(subject)
        space, point = variable.space, bare(point)
        variable.is_pointed |= not is_averaged
        space.is_event |= item.data is Written.EVENT
        space.sums |= {Op.SUM} if item.data is Written.MASS else set()
        if space.is_labelled:
            point = place_in_family(point)
        if (value := numeral(point)) is not None:
            space.numerals.add(value)
        elif is_symbol(point) and not point.data.depth and not point.data.integer:
            self._join(self._points.setdefault(self._point(point), space), space)
        elif (
            any(each.integer for each in point.free) and not any(s.args for s in symbols_in(point))
        ) or item.data is Written.MASS:
            if item.data is Written.MASS and any(each.made for each in point.free):
                raise Unreadable(
                    "the chance that an unknown function has one value cannot be checked"
                )
            space.indices.append(point)
        else:
            space.by_value = True
            letters = (each.data.name.letter for each in symbols_in(point))
            space.is_tied |= not conventions.RANDOM_VARIABLES.isdisjoint(letters)
        if is_symbol(point) and point.data.integer and not point.data.depth:
            self._points.setdefault(key_of(point), space)

    def share_values(self, variables: Sequence[Variable]) -> None:
        for each in variables[1:]:
            self._join(variables[0].space, each.space)

    def _join(self, kept: Space, other: Space) -> None:
        if kept is not other:
            kept.numerals |= other.numerals
            kept.indices += other.indices
            kept.sums |= other.sums
            kept.by_value |= other.by_value
            for variable in self._all.values():
                variable.space = kept if variable.space is other else variable.space
            self._spaces = {k: kept if it is other else it for k, it in self._spaces.items()}
            self._points = {k: kept if it is other else it for k, it in self._points.items()}

    def _note_uses(self, roots: Sequence[Draft]) -> None:
        for node in parts(*roots):
            if node.op == Pending.EVENT:
                self.of(node.args[0]).space.is_event = True
            elif node.op == Pending.OVER:
                for item in node.args[0].args:
                    if not is_symbol(item.args[1]):
                        raise Unreadable("a sum or an integral runs over what is no variable")
                    space = self.space_of(item.args[1]) or self.of(item.args[0]).space
                    self._points[self._point(item.args[1])] = space
                    space.sums.add(node.data)
            elif node.op == Op.IF and node.args[0].op == Op.EQUAL:
                self._note_equation(node.args[0])
            elif node.op == Op.DERIVATIVE:
                for space in filter(None, map(self.space_of, symbols_in(node.args[1]))):
                    space.by_value = True

    def _note_equation(self, equation: Draft) -> None:
        """Values that are drawn at random would never be equal, so they are whole numbers."""
        spaces = [it for each in symbols_in(equation) if (it := self.space_of(each))]
        if spaces and any(each.arguments or each.made for each in equation.free):
            raise Unreadable("the chance that an unknown function has one value cannot be checked")
        for space in spaces:
            space.indices.append(equation)

    def spaces(self) -> list[Space]:
        return list(dict.fromkeys(each.space for each in self))


def place_in_family(point: Draft) -> Draft:
    """The k of `C_k`."""
    place = index_in(point) if is_symbol(point) else None
    return point if place is None else point.args[0] if point.args else constant(place.offset)


def _subjects(items: Iterable[Draft]) -> list[Key]:
    return [key_of(each.args[0])._replace(depth=0) for each in items if is_symbol(each.args[0])]


def _generic_families(subjects: Sequence[Draft], together: set[frozenset[Key]]) -> set[Name]:
    """Those that are only ever spoken of one member at a time."""
    members: dict[Name, list[Draft]] = defaultdict(list)
    for each in subjects:
        members[family_of(each)] += [each] * bool(index_in(each))
    return {
        family
        for family, found in members.items()
        if any(place.letter[:1].islower() for place in map(index_in, found) if place)
        and not any(place.letter and place.offset for place in map(index_in, found) if place)
        and not any(frozenset(map(key_of, pair)) in together for pair in combinations(found, 2))
    }


def labelled_families(roots: Sequence[Draft]) -> set[Name]:
    """The families whose members are the values of one variable, as in `Σₖ p(x | Cₖ) p(Cₖ)`."""
    nodes = mentions_in(*roots)
    plain = ((i.args[0] for i in Mention.of(n).variables if i.data is Written.PLAIN) for n in nodes)
    lists = [list(filter(is_symbol, each)) for each in plain]
    varied = [
        i.args[0] for n in nodes if n.op == Pending.EXPECTATION for i in Mention.of(n).outcomes
    ]
    varied += (i.args[0] for n in parts(*roots) if n.op == Pending.OVER for i in n.args[0].args)
    varied += (
        a for each in lists for a, b in combinations(each, 2) if family_of(a) == family_of(b)
    )
    members = [each for found in lists for each in found if index_in(each)]
    found = {family_of(each) for each in members if each.data.name.base in conventions.CLASSES}
    for node in parts(*roots):
        if node.op == Op.SUM:
            found |= {family_of(each) for each in _weights(node.args[1], node.args[0].data)}
    return found - {family_of(each) for each in varied if is_symbol(each)}


def _weights(body: Draft, index: Unknown) -> Iterator[Draft]:
    """The members whose probabilities are factors of the terms of a sum."""
    body = bare(body)
    if body.op == Pending.DENSITY:
        subjects = (
            each.args[0] for each in Mention.of(body).outcomes if each.data is Written.PLAIN
        )
        own = [each for each in subjects if each.args and index in each.free]
        yield from own if len(own) == 1 else ()
    elif body.op in (Op.MUL, Op.ADD, Op.NEG, Op.DIV, Op.SUM, Pending.DOT):
        for each in body.args[:1] if body.op == Op.DIV else body.args:
            yield from _weights(each, index)
