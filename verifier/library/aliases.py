"""Other ways to write what an entry has: "The book writes p(xᵢ) for pᵢ", and short forms."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from verifier.document import conventions
from verifier.document.notation.names import (
    EMPTY,
    Name,
    Slot,
    letter,
    light,
    spelling,
    use_of,
    uses_in,
)
from verifier.document.symbols import Symbols
from verifier.library.index import LibraryError
from verifier.library.rewriting import Rule
from verifier.reading.document import Document, Formula, Words
from verifier.reading.syntax import PRIME, Kind, Node

_OPENINGS = ("The book writes", "Solutions may write")


def aliases_in(document: Document) -> Iterator[Rule]:
    """Each formula before a "for" stands for the one after it."""
    for first, *rest in (each.parts for each in document.paragraphs):
        if not (isinstance(first, Words) and first.text.startswith(_OPENINGS)):
            continue
        patterns: list[Node] = []
        is_a_value = False
        for part in rest:
            if not isinstance(part, Formula):
                is_a_value = isinstance(part, Words) and part.text.split()[-1:] == ["for"]
            elif len(part.expressions) != 1:
                raise LibraryError(
                    f"{document.path}: `{first.text.strip()}` takes no relation or list"
                )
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


def by_ranges(rules: Sequence[Rule], declared: Symbols) -> list[Rule]:
    """An index stands first for those of its own range, so that `w_ji` is told from `w_kj`.

    It stands for those alone where the entry has the same name over another range.
    """
    ranges = _ranges(declared)
    barred = frozenset((a, b) for a in ranges for b in ranges if ranges[a] != ranges[b])
    strict = [each._replace(barred=barred) for each in rules]
    uses = ((each, use_of(each.pattern)) for each in rules if each.indices and barred)
    return [*strict, *(each for each, use in uses if not (use and declared.knows(use.slot)))]


def second_indices(declared: Symbols, sides: Sequence[Node]) -> dict[str, Node]:
    """A `k′` is the exercise's other index of that range, if the solution has no use for it."""
    ranges = _ranges(declared)
    written = dict.fromkeys(x.text for side in sides for x in side.walk() if x.kind is Kind.LETTER)
    spare = [name for name in ranges if name not in written]
    found: dict[str, Node] = {}
    for primed in (each for each in written if each[1:] == PRIME and each[0] in ranges):
        if new := next((each for each in spare if ranges[each] == ranges[primed[0]]), None):
            found[primed] = letter(new)
            spare.remove(new)
    return found


def _ranges(declared: Symbols) -> dict[str, list[Node]]:
    return {name: [*map(light, ends)] for name, ends in declared.ranges.items()}


def with_variables(declared: Symbols, variable: Node | None) -> Iterator[Rule]:
    """An objective that the entry calls `E` may be written `E(w)`, and its derivative `E′(w)`."""
    for slot, found in declared.definitions.items():
        is_plain = not any(each.use.arguments for each in found) and not slot.indices
        if is_plain and slot.name.letter in conventions.OBJECTIVES and (link := found[0].link):
            if use_of(link.left) and not slot.name.bold:
                any_list = Node(Kind.GROUP, "()", (Node(Kind.MARK, "…"),))
                yield Rule(Node(Kind.JUXTAPOSED, args=(link.left, any_list)), link.left)
                if variable:
                    primed = Node(Kind.ACCENT, "prime", (link.left,))
                    call = Node(Kind.JUXTAPOSED, args=(primed, replace(any_list, args=(variable,))))
                    yield Rule(call, Node(Kind.DERIVATIVE, "∂", (link.left, variable)))


def with_logarithms(declared: Symbols) -> Iterator[Rule]:
    """A log likelihood that the entry calls `L` may be written `ln L`."""
    for slot, (definition, *_) in declared.definitions.items():
        is_a_logarithm = any(each.text == "ln" for each in definition.body.walk())
        if slot.name.letter in conventions.LIKELIHOODS and is_a_logarithm and definition.link:
            left = definition.link.left
            bare = left.args[0] if definition.use.arguments else left
            for written in dict.fromkeys((left, bare)):
                yield Rule(Node(Kind.FUNCTION, "ln", (written, EMPTY)), left)


def in_other_faces(
    known: Sequence[Node], declared: Symbols, sides: Sequence[Node]
) -> Iterator[Rule]:
    """The exercise's objective `L` may be written `ℒ`, and its `𝒬` as `Q`, if only one is used."""
    theirs, ours = (
        {node for side in each for node in side.walk() if node.kind is Kind.LETTER}
        for each in (known, sides)
    )
    for name in sorted(theirs - ours, key=spelling):
        other = replace(name, font="" if name.font else "cal")
        is_an_objective = name.text in conventions.OBJECTIVES and name.font in ("", "cal")
        if is_an_objective and other in ours - theirs:
            if Slot(Name(spelling(name))) in declared.definitions:
                yield Rule(other, name)


def short_names(known: Sequence[Node], declared: Symbols, sides: Sequence[Node]) -> Iterator[Rule]:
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
