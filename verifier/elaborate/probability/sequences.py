"""Families of random variables: averages one member at a time, and short sequences written out."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import reduce

from verifier.document import conventions
from verifier.document.notation.names import Name
from verifier.elaborate.drafts import (
    Draft,
    Pending,
    Unknown,
    Unreadable,
    constant,
    difference,
    draft,
)
from verifier.elaborate.probability.nodes import (
    LINEAR,
    PRODUCTS,
    Mention,
    Place,
    bare,
    complement,
    couples,
    degree,
    family_of,
    index_in,
    indicator,
    is_symbol,
    is_variable,
    mentions_in,
    numeral,
    operands,
    parts,
    place_of,
    product,
    rebuilt,
    rewriter,
    substituted,
    symbol,
    total,
    variable,
)
from verifier.elaborate.probability.variables import labelled_families
from verifier.terms import Dim, Op

IsRandom = Callable[[Draft], bool]
_JOINED = {Op.SUM: Op.ADD, Op.PRODUCT: Op.MUL, Op.MINIMUM: Op.MIN, Op.MAXIMUM: Op.MAX}
_LONGEST = 8
_MEMBER = Unknown(Name("ι", label="∘"), integer=True, depth=1)


def _inside(body: Draft) -> list[Draft]:
    """The parts that are in no average within it."""
    return list(parts(body, skip=lambda each: each.op == Pending.EXPECTATION))


def members_in(body: Draft, is_random: IsRandom) -> dict[Name, list[Draft]]:
    found: dict[Name, list[Draft]] = {}
    for each in _inside(body):
        if is_symbol(each) and each.args and is_random(each):
            found.setdefault(family_of(each), []).append(each)
    return found


def are_several(body: Draft, members: Sequence[Draft]) -> bool:
    """Whether an expression has members of which it is not plain which are the same."""
    places = {place_of(each.args[0]) for each in members}
    letters = {each and each.letter for each in places}
    is_summed = any(not each.args[0].free <= body.free for each in members)
    return (
        is_summed or None in places or (len(letters) > 1 and "" not in letters) or len(letters) > 2
    )


def multiplies(body: Draft, members: Sequence[Draft]) -> bool:
    """Whether its mean may depend on how the members vary together, as that of `Σ xᵢ²` does not."""
    moving = [each for each in operands(body) if not set(members).isdisjoint(_inside(each))]
    is_scaled = body.op in PRODUCTS or (body.op == Op.DIV and moving[:1] == [body.args[0]])
    if body.op in LINEAR or (is_scaled and len(moving) == 1):
        return any(multiplies(each, members) for each in moving)
    return are_several(body, [each for each in _inside(body) if each in members])


def by_members(node: Draft, members: Sequence[Draft], *, are_uncorrelated: bool) -> Draft | None:
    """The mean of a polynomial of the second degree, from the means of single members.

    Where m is the vector of means, E g = g(m) + Σᵢ (E g(m with Xᵢ in place of mᵢ) − g(m)).
    """
    body, mention = node.args[0], Mention.of(node)
    order = degree(body, lambda each: each in members)
    if order > 1 + are_uncorrelated or any(len(each.args) > 1 for each in members):
        return None

    def mean(member: Draft, of: Draft) -> Draft:
        return mention._replace(outcomes=(variable(member),)).mean(of)

    def replaced(value: Callable[[Draft], Draft]) -> Draft:
        def part(each: Draft) -> Draft | None:
            return (
                each if each.op == Pending.EXPECTATION else value(each) if each in members else None
            )

        return rewriter(part)(body)

    centre = replaced(lambda each: mean(each, each))
    if order < 2:
        return centre

    def share(index: Draft) -> Draft:
        own = rebuilt(members[0], [index])
        gap = difference(own, mean(own, own))
        moved = replaced(
            lambda it: total([mean(it, it), product(draft(Op.DELTA, it.args[0], index), gap)])
        )
        return difference(mean(own, moved), centre)

    indices = [each.args[0] for each in members]
    binders = [each for each in _inside(body) if each.op == Op.SUM and each.args[0] in indices]
    if not binders and all(each.free <= body.free for each in indices):
        distinct = list({place_of(each): each for each in indices}.values())
        firsts = (
            product(
                *(complement(draft(Op.DELTA, other, each)) for other in distinct[:place]),
                share(each),
            )
            for place, each in enumerate(distinct)
        )
        return total([centre, *firsts])
    ranges = {tuple(map(place_of, each.args[2:])): each for each in binders}
    if len(ranges) != 1 or not all(map(is_symbol, indices)):
        return None
    (binder,) = ranges.values()
    index = draft(Pending.UNKNOWN, data=_MEMBER)
    return total([centre, draft(Op.SUM, index, share(index), *binder.args[2:])])


def with_data_as_sequences(roots: Sequence[Draft]) -> list[Draft]:
    """Beside `Πₙ p(xₙ | θ)`, the `X` or the `𝒟` of `p(X | θ)` is all of the `xₙ`."""
    labelled, runs = labelled_families(roots), dict[Name, Draft]()
    for loop in (each for each in parts(*roots) if each.op in (Op.SUM, Op.PRODUCT)):
        for item in (it for each in mentions_in(loop.args[1]) for it in Mention.of(each).variables):
            member = item.args[0]
            if member.args == loop.args[:1] and family_of(member) not in labelled:
                runs.setdefault(family_of(member), draft(Pending.SEQUENCE, member, *loop.args[2:]))

    def members(item: Draft) -> list[Draft]:
        whole = item.args[0] if is_variable(item) else None
        if whole is None or not is_symbol(whole) or index_in(whole):
            return [item]
        name = family_of(whole)
        own = [run for each, run in runs.items() if str(each).lower() == str(name).lower()]
        return own or (list(runs.values()) if name.base in conventions.DATA else [item])

    def expand(node: Draft) -> Draft:
        if node.op != Pending.ITEMS:
            return node
        return rebuilt(node, (each for item in node.args for each in members(item)))

    return list(map(rewriter(after=expand), roots)) if runs else list(roots)


def are_needed(roots: Sequence[Draft]) -> bool:
    """Whether there is a sequence, or a run of densities beside its last, as in `Πₘ₌₁ⁿ p(xₘ)` and
    `p(xₙ)`, which would else have a table of its own."""
    nodes = list(parts(*roots))

    def places(*within: Draft) -> set[tuple[Name, str]]:
        densities = (x for x in mentions_in(*within) if x.op == Pending.DENSITY)
        items = (item for each in densities for item in Mention.of(each).variables)
        members = (x.args[0] for x in items if is_variable(x) and is_symbol(x.args[0]))
        found = ((family_of(x), place_of(x.args[0])) for x in members if x.args)
        return {(family, place.letter) for family, place in found if place and place.letter}

    for loop in (each for each in nodes if each.op in (Op.SUM, Op.PRODUCT)):
        if (end := place_of(loop.args[-1])) and end.letter:
            if not places(*roots).isdisjoint(
                (name, end.letter) for name, _ in places(loop.args[1])
            ):
                return True
    return any(each.op == Pending.SEQUENCE for each in nodes)


class Unrolling:
    """Gives the lengths of sequences, and the times within them, two sets of small values."""

    def __init__(self, roots: Sequence[Draft], is_random: IsRandom) -> None:
        self._is_random = is_random
        nodes = list(parts(*roots))
        runs = [each for each in nodes if each.op == Pending.SEQUENCE or self._is_loop(each)]
        ends = [end for each in runs for end in each.args[-2:]]
        lasts = {place.letter for each in runs if (place := place_of(each.args[-1]))}
        ends += (i for each in nodes if is_symbol(each) and is_random(each) for i in each.args)
        letters = {
            str(each.data.name if is_symbol(each) else each.data): each
            for each in parts(*ends, skip=lambda each: each.op == Pending.EXTENT)
            if each.op == Op.SIZE or (is_symbol(each) and not each.data.depth)
        }
        loops = {
            place.letter
            for n in runs
            if n.op != Pending.SEQUENCE and (place := place_of(n.args[-1]))
        }
        lengths = [each for each in letters if each.isupper() or each in loops]
        lengths = lengths or [each for each in letters if each in lasts][:1] or [*letters][:1]
        times = [each for each in letters if each not in lengths]
        if len(times) > 1 or len(lengths) > 2:
            raise Unreadable("its sequences have too many lengths and times to be written out")
        time, least = _room([*filter(None, map(place_of, ends))], lengths, times)
        self.instances = [
            {name: least + (step + place) % 2 for place, name in enumerate(lengths)}
            | dict.fromkeys(times, time + step)
            for step in range(2 if lengths else 1)
        ]
        self._letters = {
            name: each
            if is_symbol(each) and each.data.integer
            else draft(Op.SIZE, data=Dim.of(name))
            for name, each in letters.items()
        }

    def _is_loop(self, node: Draft) -> bool:
        if node.op not in _JOINED:
            return False
        members = (each for each in parts(node.args[1]) if is_symbol(each) and each.args)
        return any(node.args[0].data in each.free and self._is_random(each) for each in members)

    @property
    def words(self) -> str:
        cases = (
            ", ".join(f"{name} = {value}" for name, value in each.items())
            for each in self.instances
        )
        return " and ".join(filter(None, cases)) or "3 members"

    def _either(self, values: Sequence[Draft]) -> Draft:
        if len(values) == 1:
            return values[0]
        name, value = next(iter(self.instances[0].items()))
        return draft(Op.IF, draft(Op.EQUAL, self._letters[name], constant(value)), *values)

    def conditions(self) -> list[Draft]:
        found = []
        for place, name in enumerate(self.instances[0]):
            values, letter = [constant(each[name]) for each in self.instances], self._letters[name]
            if place:
                found.append(draft(Op.EQUAL, letter, self._either(values)))
            else:
                found += [
                    draft(Op.AT_MOST, values[0], letter),
                    draft(Op.AT_MOST, letter, values[-1]),
                ]
        return found

    def relation(self, relation: Draft) -> Draft:
        sides = (
            [self._written_out(side, each) for each in self.instances] for side in relation.args
        )
        return rebuilt(relation, map(self._either, sides))

    def _written_out(self, root: Draft, values: Mapping[str, int]) -> Draft:
        def number(node: Draft) -> Draft | None:
            is_letter = is_symbol(node) and not node.args and not node.data.depth
            name = (
                str(node.data.name) if is_letter else str(node.data) if node.op == Op.SIZE else ""
            )
            return constant(values[name]) if name in values else None

        length = next(iter(values.values()), 3)

        def span(first: Draft, last: Draft) -> range:
            start = place_of(first)
            end = Place("", length) if last.op == Pending.EXTENT else place_of(last)
            if not start or not end or start.letter or end.letter or end.offset > _LONGEST:
                raise Unreadable("a sequence of random variables cannot be written out")
            return range(start.offset, end.offset + 1)

        def expand(node: Draft) -> Draft | None:
            if node.op == Op.IF and (members := _each_compared(node, unrolled)):
                return members
            if node.op == Pending.ITEMS:
                items = (
                    [
                        variable(symbol(each.args[0].data.name, constant(i)))
                        for i in span(*each.args[1:])
                    ]
                    if each.op == Pending.SEQUENCE
                    else [unrolled(each)]
                    for each in node.args
                )
                return rebuilt(node, (item for each in items for item in each))
            if not self._is_loop(node):
                return None
            index, body, first, last = node.args
            terms = [
                unrolled(substituted(body, index.data, constant(i))) for i in span(first, last)
            ]
            if node.op in (Op.SUM, Op.PRODUCT):
                return total(terms) if node.op == Op.SUM else product(*terms)
            return reduce(lambda one, other: draft(_JOINED[Op(node.op)], one, other), terms)

        unrolled = rewriter(expand)
        return unrolled(rewriter(number)(root))


def _room(places: Sequence[Place], lengths: Sequence[str], times: Sequence[str]) -> tuple[int, int]:
    """The earliest time and the least length at which every member that is named exists."""
    offsets = [each.offset for each in places if each.letter in times]
    time = max(2, 1 - min(offsets, default=0))
    needed = [time + max([1, *offsets])] if times else [2]
    needed += (1 - each.offset for each in places if each.letter in lengths)
    needed += (each.offset for each in places if not each.letter and lengths)
    if max(needed) >= _LONGEST - 1:
        raise Unreadable("its sequences are too long to be written out")
    return time, max(needed)


def _each_compared(event: Draft, unrolled: Callable[[Draft], Draft]) -> Draft | None:
    """The largest is small just if all are, and the least is large just if all are."""
    relation = event.args[0]
    if relation.op not in (Op.LESS, Op.AT_MOST) or [*map(numeral, event.args[1:])] != [1, 0]:
        return None
    low, high = map(bare, relation.args)
    if low.op == Op.MINIMUM or high.op == Op.MAXIMUM:
        opposite = Op.LESS if relation.op == Op.AT_MOST else Op.AT_MOST
        return complement(unrolled(indicator(draft(opposite, high, low))))
    if low.op != Op.MAXIMUM and high.op != Op.MINIMUM:
        return None
    extreme = low if low.op == Op.MAXIMUM else high
    sides = (extreme.args[1] if each is extreme else each for each in (low, high))
    each = indicator(draft(relation.op, *sides))
    return unrolled(draft(Op.PRODUCT, extreme.args[0], each, *extreme.args[2:]))


def couples_with(body: Draft, members: Sequence[Draft], other: Draft) -> bool:
    return couples(body, lambda each: each in members, lambda each: each.data == other.data)
