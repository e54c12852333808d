"""Which equations define a name, and which uses a definition applies to."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property

from verifier.document import conventions
from verifier.document.notation.names import (
    EMPTY,
    Name,
    Slot,
    Use,
    bases_in,
    call_of,
    is_ellipsis,
    is_minus_one,
    is_number,
    letter,
    light,
    names_in,
    spelling,
    unbracketed,
    unscripted,
    use_of,
    whole_name,
)
from verifier.document.notation.objectives import has_free
from verifier.reading.source import Source
from verifier.reading.syntax import Kind, Link, Node

IsIndex = Callable[[str], bool]


class Form(Enum):
    """How a definition's body gives its value."""

    VALUE = auto()
    ENTRIES = auto()
    """The body is the entry at the two index letters in `detail`."""
    PART = auto()
    """One block of the body: `detail` is its row and column, and the names of all blocks."""
    EIGENVALUE = auto()
    EIGENVECTOR = auto()


@dataclass(frozen=True, eq=False)
class Definition:
    use: Use
    """The left side. Its subscripts are index letters, and stand for any index."""
    body: Node
    parameters: tuple[Name, ...] = ()
    """The names in `use.arguments` that stand for any expression. The rest must be as written."""
    form: Form = Form.VALUE
    detail: tuple[object, ...] = ()
    link: Link | None = None
    """Where it was stated; `None` if it is built in."""
    number: str | None = None
    """The equation number by which a step that uses it refers to it."""
    source: Source | None = None
    ranges: tuple[Link, ...] = ()
    """Those of its parameters, if the text gives it for no more than these."""
    is_solution: bool = False
    """Whether it solves a condition, and so gives the value at a special point only."""
    is_passing: bool = False
    """Whether the text has only remarked on this special case, and may have left it since."""

    @cached_property
    def slot(self) -> Slot:
        return self.use.slot


def with_indices(use: Use, is_index: IsIndex) -> Use:
    """Keep as subscripts only the last ones that are index letters."""
    count = len(use.subscripts)
    while count and use.subscripts[count - 1].kind is Kind.LETTER:
        if not is_index(use.subscripts[count - 1].text):
            break
        count -= 1
    return use.labelled(count)


def is_density(use: Use) -> bool:
    return use.name.base in conventions.DENSITIES or (
        use.arguments is not None and "|" in use.arguments.text
    )


def signature(definition: Definition) -> tuple[Slot, str]:
    """What two definitions share if they define the same thing."""
    arguments = definition.use.arguments
    if arguments is None:
        return definition.slot, ""
    general = len(definition.parameters) == len(arguments.args) and not is_density(definition.use)
    return definition.slot, str(len(arguments.args)) if general else spelling(arguments)[1:-1]


def definitions_in(
    left: Node, right: Node, link: Link, is_index: IsIndex, *, explicit: bool
) -> list[Definition]:
    """What `left = right` defines, if `left` is a name or a simple function of one."""
    left = unbracketed(left)
    if left.kind is Kind.MATRIX:
        return list(_blocks(left, right, link, is_index))
    while (use := call_of(left)) is None:
        if (solved := _undo(left, right, explicit)) is None:
            return []
        left, right = solved
    is_integral = any(node.kind is Kind.INTEGRAL for node in right.walk())
    if use.name.base in (*conventions.UNNAMED_CONSTANTS, conventions.IDENTITY) and not (
        use.arguments or is_integral
    ):
        return []
    use = with_indices(use, is_index)
    parameters = (
        () if _is_a_moment(use, left, right) and not explicit else _parameters(use, right, explicit)
    )
    return [Definition(use, right, parameters, link=link, number=link.tag)]


def _undo(left: Node, right: Node, explicit: bool) -> tuple[Node, Node] | None:
    """Move the outermost operation of the left side to the right."""
    grouped = Node(Kind.GROUP, "()", (right,), span=right.span)

    def wrap(kind: Kind, *rest: Node, text: str = "") -> Node:
        return Node(kind, text, (grouped, *rest), span=right.span)

    minus_one = Node(Kind.NEGATIVE, args=(Node(Kind.NUMBER, "1"),))
    match left:
        case Node(Kind.GROUP, "()", (inner,)):
            return inner, right
        case Node(Kind.TRANSPOSE, _, (inner,)):
            return inner, wrap(Kind.TRANSPOSE)
        case Node(Kind.POWER, _, (inner, exponent)) if is_minus_one(exponent):
            return inner, wrap(Kind.POWER, minus_one)
        case Node(Kind.POWER, _, (inner, exponent)) if is_number(exponent, "2") and use_of(inner):
            is_a_length = explicit or (names_in(right) and not _is_a_matrix(inner))
            return (inner, wrap(Kind.ROOT, EMPTY)) if is_a_length else None
        case Node(Kind.FRACTION, _, (one, inner)) if is_number(one, "1"):
            return inner, wrap(Kind.POWER, minus_one)
        case Node(Kind.FUNCTION, "ln" | "log", (inner, Node(Kind.EMPTY))):
            use = call_of(unbracketed(inner))
            if explicit or (use and use.arguments):
                return inner, wrap(Kind.FUNCTION, EMPTY, text="exp")
        case Node(Kind.NEGATIVE, _, (Node(Kind.FUNCTION, "ln" | "log", (inner, _)) as logarithm,)):
            if (use := call_of(unbracketed(inner))) and use.arguments and is_density(use):
                return logarithm, wrap(Kind.NEGATIVE)
        case Node(Kind.JUXTAPOSED, _, (head, Node(Kind.TRANSPOSE, _, (group,)))):
            if explicit and group.kind is Kind.GROUP:
                return replace(left, args=(head, group)), wrap(Kind.TRANSPOSE)
    return None


def _is_a_matrix(node: Node) -> bool:
    return any(
        name.bold or name.letter not in conventions.SQUARED_CAPITALS
        for name in names_in(node)
        if name.letter.isupper()
    )


def _is_a_moment(use: Use, written: Node, value: Node) -> bool:
    """`E[x]`, `E(X)` and an upright `E(x)` speak of just that variable."""
    if use.arguments is None or use.name.base not in conventions.MOMENTS:
        return False
    is_plain = use.name.base in conventions.FUNCTIONS_OR_MOMENTS and use.arguments.text[0] == "("
    is_upright = unscripted(written.args[0]).font == "roman"
    has_capitals = any(name.letter.isupper() for name in names_in(use.arguments))
    own = bases_in(use.arguments)
    is_summed_out = own <= bases_in(value) and not has_free(value, own)
    return not is_plain or is_upright or has_capitals or (is_summed_out and bool(own))


def _parameters(use: Use, body: Node, explicit: bool) -> tuple[Name, ...]:
    """`f(x) = ...` speaks of every x; `f(0)` and `f(x_0)` speak of just that one."""
    if use.arguments is None:
        return ()
    indices = {node.text for node in use.subscripts}
    found: list[Name] = []
    for item in use.arguments.args:
        if item.kind is Kind.POWER and is_number(item.args[1], "2") and is_density(use):
            continue
        mention = use_of(item)
        if mention is None:
            continue
        if use.name.base in conventions.PROBABILITIES and mention.name.base in conventions.EVENTS:
            continue
        name = mention.labelled().name
        plain = not mention.subscripts and item.kind is Kind.LETTER
        if plain or (explicit and not _indexed_in(mention, body)):
            found += [] if name in found or name.base in indices else [name]
    return tuple(found)


def _indexed_in(mention: Use, body: Node) -> bool:
    """Whether the body uses the subscript of `x_n` on another name, as an index."""
    letters = {node.text for node in mention.subscripts if node.kind is Kind.LETTER}
    uses = (use_of(node) for node in body.walk())
    return any(
        use and use.name != mention.name and letters & bases_in(*use.subscripts)
        for use in uses
        if any(text.islower() for text in letters)
    )


def _blocks(left: Node, right: Node, link: Link, is_index: IsIndex) -> Iterator[Definition]:
    uses = [[use_of(cell) for cell in row.args] for row in left.args]
    if not all(all(row) for row in uses) or len({len(row) for row in uses}) != 1:
        return
    table = [[with_indices(use, is_index) for use in row if use] for row in uses]
    slots = tuple(tuple(use.slot for use in row) for row in table)
    for i, row in enumerate(table):
        for j, use in enumerate(row):
            yield Definition(use, right, (), Form.PART, (i, j, slots), link, link.tag)


def eigenpairs_in(link: Link) -> list[Definition]:
    """What `S u_i = λ_i u_i` defines, or `P⁻¹ S P = diag(λ_1, ..., λ_M)`."""
    if link.sign != "=" or link.left.kind is not Kind.JUXTAPOSED:
        return []
    left, right = link.left.args, link.right.args
    if link.right.kind is Kind.FUNCTION and link.right.text == "diag":
        right = (Node(Kind.WORD, "diag"), right[0])
    elif link.right.kind is not Kind.JUXTAPOSED or len(right) != 2:
        return []
    value, vector = use_of(right[0]), use_of(right[1])
    if value and vector and left[-1] == right[1] and value.subscripts == vector.subscripts:
        if len(value.subscripts) != 1 or value.subscripts[0].kind is not Kind.LETTER:
            return []
        if value.name.bold or value.name.letter.isupper():
            return []
        matrix = left[0] if len(left) == 2 else replace(link.left, args=left[:-1])
        if not {value.name, vector.name}.isdisjoint(names_in(matrix)):
            return []
        return [
            Definition(value, matrix, form=Form.EIGENVALUE, link=link, number=link.tag),
            Definition(vector, matrix, form=Form.EIGENVECTOR, link=link, number=link.tag),
        ]
    if value and value.name.base == "diag" and len(left) >= 3 and left[0].args[:1] == left[-1:]:
        items = right[1].args
        if any(map(is_ellipsis, items)) and (first := use_of(items[0])) and first.subscripts:
            matrix = left[1] if len(left) == 3 else replace(link.left, args=left[1:-1])
            use = Use(first.name, (letter(conventions.FIRST_INDEX),))
            return [Definition(use, matrix, form=Form.EIGENVALUE, link=link, number=link.tag)]
    return []


def match(definition: Definition, use: Use, is_index: IsIndex) -> dict[Name, Node] | None:
    """What each parameter stands for in a use, or `None` if the definition is not for that use."""
    pattern, given = definition.use.arguments, use.arguments
    if pattern is None or given is None:
        return {} if pattern is given else None
    if _separators(pattern) != _separators(given):
        return None
    found: dict[Name, Node] = {}
    for expected, item in zip(pattern.args, given.args, strict=True):
        name = whole_name(expected)
        if name in definition.parameters and name is not None:
            found[name] = item
        elif not _same(expected, item, is_index, found):
            return None
    return found


def _separators(group: Node) -> str:
    return group.text[1:-1].replace(";", "|")


def _same(expected: Node, item: Node, is_index: IsIndex, found: dict[Name, Node]) -> bool:
    """Whether two arguments are written alike, but for their index letters and their weight."""
    ours, theirs = use_of(expected), use_of(item)
    if not (ours and theirs and ours.subscripts):
        return light(expected) == light(item)
    if ours.name.base != theirs.name.base or len(ours.subscripts) != len(theirs.subscripts):
        return False
    for index, value in zip(ours.subscripts, theirs.subscripts, strict=True):
        if index.kind is Kind.LETTER and is_index(index.text):
            found[Name(index.text)] = value
        elif light(index) != light(value):
            return False
    return True


def kinship(definition: Definition, found: dict[Name, Node]) -> tuple[int, ...]:
    """For each parameter of a density: 2 if it keeps its name, 1 if only its letter, else 0."""
    scores = []
    for name in definition.parameters:
        mention = use_of(found[name])
        if mention is None or mention.name.letter != name.letter:
            scores.append(0)
        else:
            scores.append(2 if mention.labelled().name in (name, name.twin) else 1)
    return tuple(scores)
