"""Finite sets that a sum runs over. A set of points is taken as the set of their indices."""

from __future__ import annotations

from dataclasses import replace

from verifier.document import conventions
from verifier.document.notation.names import (
    EMPTY,
    Name,
    bases_in,
    call_of,
    integer,
    letter,
    replaced,
    spelling,
    use_of,
    uses_in,
)
from verifier.elaborate import lookup
from verifier.elaborate.context import Context
from verifier.elaborate.drafts import Draft, Pending, Unknown, Unreadable, constant, draft
from verifier.reading.syntax import Kind, Node
from verifier.terms import Op


def has_member(context: Context, members: Node, index: Node) -> Draft:
    """It is the sign of a number of its own, for each index and each set of a family."""
    members = _in_plain_type(members)
    use, name = call_of(members), Name(spelling(members))
    outer = [*use.subscripts, *(use.arguments.args if use.arguments else ())] if use else []
    if use and all(context.is_index(each) or each.kind is Kind.NUMBER for each in outer):
        name = use.name
    else:
        outer = [*dict.fromkeys(x for x in members.walk() if context.is_bound_index(x.text))]
    family = Unknown(name, indices=1 + len(outer), is_a_set=True)
    context.work.guesses[f"`{name}` is any set (where it is positive)"] = None
    indices = (lookup.index_of(context, each) for each in (*outer, index))
    return draft(Op.LESS, constant(0), draft(Pending.UNKNOWN, *indices, data=family))


def _in_plain_type(node: Node) -> Node:
    return Node(node.kind, node.text, tuple(map(_in_plain_type, node.args)))


def by_index(context: Context, node: Node) -> Node:
    """A sum over `xᵢ ∈ S` or `x ∈ S`, as one over `i ∈ S`. Any other stays as it is."""
    body, below, above = node.args
    if below.kind is not Kind.RELATION or below.text != "∈":
        return node
    (point, members), usage = below.args, context.work.usage
    use = use_of(point)
    if use is None or not usage.is_a_set(members):
        return node
    if use.subscripts:
        index = use.subscripts[0]
        if use.subscripts[1:] or index.kind is not Kind.LETTER:
            return node
    elif use.name.bold or use.name.base in conventions.POINTS:
        if any(each.subscripts and each.name == use.name for each in uses_in(body)):
            raise Unreadable(f"`{use.name}` is a point of a set, and also has a subscript")
        index = _unused_index(context, node)
        member = Node(Kind.SUBSCRIPT, args=(_first_point(context, point), index))
        body = replaced(body, {point: member})
    else:
        return node
    return replace(node, args=(body, replace(below, args=(index, members)), above))


def _first_point(context: Context, point: Node) -> Node:
    """The `x` and the `y` of `Σ_{x ∈ S} Σ_{y ∈ S}` are members of one family."""
    sums = (each for side in context.work.sides for each in side.walk() if each.kind is Kind.BIG)
    points = (each.args[1].args[0] for each in sums if each.args[1].text == "∈")
    alike = (each for each in points if (each.kind, each.font) == (point.kind, point.font))
    return next((each for each in alike if each.text in conventions.POINTS), point)


def _unused_index(context: Context, node: Node) -> Node:
    taken = bases_in(node, *context.work.sides) | {each.name.base for each in context.bound}
    if not (free := sorted(conventions.LIKELY_INDICES - taken)):
        raise Unreadable("no letter is left to number the points of a set")
    return letter(free[0])


def counted(context: Context, members: Node) -> Node | None:
    """The `|S|` of a set, as a sum of ones."""
    if not context.work.usage.is_a_set(members):
        return None
    below = Node(Kind.RELATION, "∈", (_unused_index(context, members), members))
    return Node(Kind.BIG, "sum", (integer(1), below, EMPTY))
