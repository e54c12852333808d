"""Names as they are written: a letter with its accents, a subscript, and perhaps arguments."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

from verifier.document import conventions
from verifier.reading.printing import unicode
from verifier.reading.syntax import Kind, Link, Node
from verifier.terms.scripts import subscript

EMPTY = Node(Kind.EMPTY)


class Name(NamedTuple):
    base: str
    bold: bool = False
    label: str = ""
    """A subscript that is part of the name, as in `m_N`, and no index."""

    @property
    def twin(self) -> Name:
        """The same letter in the other weight. Many authors mix the two."""
        return _twin(self)

    @property
    def letter(self) -> str:
        return self.base[0]

    def __str__(self) -> str:
        return self.base + subscript(self.label)


@lru_cache(maxsize=4096)
def _twin(name: Name) -> Name:
    return Name(name.base, not name.bold, name.label)


class Slot(NamedTuple):
    """A name with its number of indices: `x` and the family `x_n` are different things."""

    name: Name
    indices: int = 0


slot_of = lru_cache(maxsize=4096)(Slot)
"""The same, for where they are made by the million."""


@dataclass(frozen=True, slots=True)
class Use:
    """One mention of a name. Whether its subscripts are indices or a label depends on scope."""

    name: Name
    subscripts: tuple[Node, ...] = ()
    arguments: Node | None = None

    def labelled(self, count: int | None = None) -> Use:
        """The reading in which the first `count` subscripts, or all, belong to the name."""
        if not self.subscripts or count == 0:
            return self
        count = len(self.subscripts) if count is None else count
        name = _with_label(self.name, self.subscripts[:count])
        return Use(name, self.subscripts[count:], self.arguments)

    @property
    def slot(self) -> Slot:
        return slot_of(self.name, len(self.subscripts))


@lru_cache(maxsize=4096)
def _with_label(name: Name, subscripts: tuple[Node, ...]) -> Name:
    return Name(name.base, name.bold, "".join(map(spelling, subscripts)))


@lru_cache(maxsize=8192)
def spelling(node: Node) -> str:
    """A node's text without spaces, bold or roman type."""
    return unicode(light(node)).replace(" ", "")


@lru_cache(maxsize=8192)
def light(node: Node) -> Node:
    """A node without bold or roman type, and without its place, for comparing."""
    font = "" if node.font in ("bold", "roman") else node.font
    return Node(node.kind, node.text, tuple(map(light, node.args)), font)


def _name(node: Node) -> Name | None:
    core = node
    while core.kind is Kind.ACCENT:
        core = core.args[0]
    if node.text == "hat" and core.kind is Kind.POWER and is_number(core.args[1], "2"):
        core = core.args[0]  # An estimate of σ² is a name of its own.
    if core.kind not in (Kind.LETTER, Kind.WORD):
        return None
    return Name(spelling(node), core.font == "bold")


def _atoms(items: tuple[Node, ...]) -> tuple[Node, ...]:
    """`ij` and `i,j` are both two subscripts."""
    if len(items) == 1 and items[0].kind is Kind.JUXTAPOSED:
        simple = (Kind.LETTER, Kind.NUMBER, Kind.ACCENT, Kind.SUBSCRIPT, Kind.MARK, Kind.GROUP)
        if all(factor.kind in simple for factor in items[0].args):
            return items[0].args
    return items


@lru_cache(maxsize=8192)
def use_of(node: Node) -> Use | None:
    """The name that a node is, if it is nothing more. `f(x)` is `call_of`'s."""
    if name := _name(node):
        return Use(name)
    if node.kind is Kind.SUBSCRIPT and (name := _name(node.args[0])):
        return Use(name, tuple(map(_unplaced, _atoms(node.args[1:]))))
    if node.kind is Kind.POWER and (use := use_of(node.args[0])) and _is_raised(use, node.args[1]):
        return replace(use, subscripts=(_unplaced(node.args[1].args[0]), *use.subscripts))
    if node.kind is Kind.POWER and (use := use_of(node.args[0])) and _is_label(use, node.args[1]):
        base = f"{use.name.base}^{spelling(node.args[1])}"
        return replace(use, name=use.name._replace(base=base))
    return None


def _unplaced(node: Node) -> Node:
    """A copy without spans, since a cached `Use` serves every mention that is spelled alike."""
    return Node(node.kind, node.text, tuple(map(_unplaced, node.args)), node.font)


def _is_raised(base: Use, exponent: Node) -> bool:
    """Whether a superscript is an index, as in `x⁽ⁱ⁾` and `W^[l+1]`."""
    if exponent.text not in ("()", "[]") or base.name.base == conventions.EULER:
        return False
    start = with_offset(exponent.args[0])[0]
    if start is None:
        return exponent.args[0].kind is Kind.NUMBER
    return start.kind is Kind.LETTER and (start.text.isascii() or start.text in conventions.STEPS)


def _is_label(base: Use, exponent: Node) -> bool:
    """`θ^old`, `x^*`, `Pₖ⁻` and the block `Σ^{12}` are names, not powers."""
    if exponent.text in ("11", "12", "21", "22"):
        return base.name.letter in conventions.PARTITIONED
    if exponent.kind is Kind.MARK and exponent.text in "+-":
        return exponent.text == "-" or bool(base.subscripts) or base.name.letter.islower()
    if exponent.text == "()" and exponent.args[0].kind is Kind.LETTER:
        return base.name.base != conventions.EULER
    while exponent.kind is Kind.GROUP and len(exponent.args) == 1:
        exponent = exponent.args[0]
    if exponent.kind is Kind.JUXTAPOSED:
        return spelling(exponent) in ("old", "new", "opt", "MAP", "ML", "MLE")
    return exponent.kind is Kind.WORD or (exponent.kind is Kind.MARK and exponent.text == "*")


def call_of(node: Node) -> Use | None:
    """The name that a node is, with its bracketed arguments if it has any."""
    if node.kind is Kind.JUXTAPOSED and len(node.args) == 2:
        head, group = node.args
        if head.kind is Kind.POWER and head.args[0].text in conventions.DIFFERENTIATED:
            if head.args[1].text == "()":
                return None
        if group.kind is Kind.GROUP and (use := use_of(head) or squared_name(head)):
            return Use(use.name, use.subscripts, group)
    return use_of(node)


def calls_in(side: Node) -> Iterator[Use]:
    """Each name that a bracket follows, also within a longer product."""
    for product in (node for node in side.walk() if node.kind is Kind.JUXTAPOSED):
        pairs = (Node(Kind.JUXTAPOSED, args=pair) for pair in pairwise(product.args))
        yield from filter(None, map(call_of, pairs))


def squared_name(node: Node) -> Use | None:
    """`σ²` as the name of a function, as in `σ²(x)`."""
    if node.kind is Kind.POWER and is_number(node.args[1], "2") and (use := use_of(node.args[0])):
        return replace(use, name=use.name._replace(base=use.name.base + "²"))
    return None


def whole_name(node: Node) -> Name | None:
    """The name that a node is, its subscripts taken as a label."""
    use = use_of(node)
    return use.labelled().name if use else None


def names_in(*nodes: Node) -> list[Name]:
    """Each name that is mentioned, without its subscripts, in reading order."""
    return list(dict.fromkeys(chain.from_iterable(map(_names_in, nodes))))


def uses_in(node: Node) -> Iterator[Use]:
    """Each mention of a name, but for those inside another's subscripts."""
    if use := use_of(node):
        yield use
    else:
        yield from (each for arg in node.args for each in uses_in(arg))


def bases_in(*nodes: Node) -> set[str]:
    return {name.base for name in names_in(*nodes)}


@lru_cache(maxsize=8192)
def _names_in(node: Node) -> tuple[Name, ...]:
    use = use_of(node)
    return (use.name,) if use else tuple(names_in(*node.args))


def free_indices(node: Node) -> Iterator[str]:
    """The subscript letters that stand outside every sum."""
    if node.kind is Kind.BIG:
        return
    if use := use_of(node):
        yield from (each.text for each in use.subscripts)
    for arg in node.args[1:] if node.kind is Kind.DERIVATIVE else node.args:
        yield from free_indices(arg)


def unbracketed(node: Node) -> Node:
    while node.kind is Kind.GROUP and node.text in ("()", "[]", "{}"):
        node = node.args[0]
    return node


def unscripted(node: Node) -> Node:
    while node.kind in (Kind.POWER, Kind.TRANSPOSE, Kind.SUBSCRIPT):
        node = node.args[0]
    return node


def is_number(node: Node, text: str) -> bool:
    return node.kind is Kind.NUMBER and node.text == text


def is_minus_one(node: Node) -> bool:
    return node.kind is Kind.NEGATIVE and is_number(node.args[0], "1")


def is_ellipsis(node: Node) -> bool:
    return node.kind is Kind.MARK and node.text == "…"


@lru_cache(maxsize=1024)
def letter(text: str) -> Node:
    return Node(Kind.LETTER, text)


def integer(value: int) -> Node:
    digits = Node(Kind.NUMBER, str(abs(value)))
    return Node(Kind.NEGATIVE, args=(digits,)) if value < 0 else digits


def with_offset(node: Node) -> tuple[Node | None, int]:
    """`n − 1` as `n` and −1. A whole number is an offset from nothing."""
    node = unbracketed(node)
    if node.kind is Kind.NUMBER and node.text.isdigit() and len(node.text) < 20:
        return None, int(node.text)
    if node.kind is Kind.NEGATIVE and (inner := with_offset(node.args[0]))[0] is None:
        return None, -inner[1]
    if node.kind is Kind.SUM and (last := with_offset(node.args[-1]))[0] is None:
        rest = node.args[:-1]
        return replace(node, args=rest) if rest[1:] else rest[0], last[1]
    return node, 0


def plus(node: Node, amount: int) -> Node:
    """An index moved by a whole number, as an author would write it."""
    start, offset = with_offset(node)
    if start is None or not offset + amount:
        return start or integer(offset + amount)
    terms = start.args if start.kind is Kind.SUM else (start,)
    return Node(Kind.SUM, args=(*terms, integer(offset + amount)), span=node.span)


def replaced(node: Node, parts: Mapping[Node, Node]) -> Node:
    if node in parts:
        return parts[node]
    args = tuple(replaced(each, parts) for each in node.args)
    return node if args == node.args else replace(node, args=args)


def is_ambiguous_slash(node: Node) -> bool:
    """`a/bc`, which some authors write for `(a/b) c`."""
    return node.kind is Kind.FRACTION and node.text == "/" and node.args[1].kind is Kind.JUXTAPOSED


def summed_letters(*sides: Node) -> dict[str, set[tuple[Node, Node]]]:
    """The letters that stand under a sum or a product, each with the limits that it is given."""
    found: dict[str, set[tuple[Node, Node]]] = {}
    for node in (node for side in sides for node in side.walk() if node.kind is Kind.BIG):
        _, below, above = node.args
        is_start = (
            below.kind is Kind.RELATION and below.text == "=" and above.kind is not Kind.EMPTY
        )
        for name in names_in(below.args[0] if below.kind is Kind.RELATION else below):
            found.setdefault(name.base, set()).update([(below.args[1], above)] if is_start else [])
    return found


def size_of(link: Link) -> int:
    return len([*link.walk()])
