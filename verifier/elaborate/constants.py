"""Relations that hold up to a constant: `∝`, `+ const` and the antiderivative."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from verifier.document import conventions
from verifier.document.chance_roles import has_chance
from verifier.document.facts import Quality, Variables
from verifier.document.notation.forms import is_unnamed_constant
from verifier.document.notation.names import Name, Slot, call_of, replaced, unbracketed, whole_name
from verifier.document.visibility import NO_SUBJECT
from verifier.elaborate.context import Context, Work
from verifier.elaborate.drafts import Unknown, Unreadable
from verifier.elaborate.probability import nodes
from verifier.reading.syntax import Kind, Link, Node
from verifier.terms import Op, Symbol, Term

SIGNS = ("∝", "=const")


def _without(side: Node, letters: frozenset[str] = frozenset()) -> Node:
    terms = side.args if side.kind is Kind.SUM else ()
    kept = [each for each in terms if not is_unnamed_constant(each) and each.text not in letters]
    if len(kept) == len(terms) or not kept:
        return side
    return kept[0] if len(kept) == 1 else replace(side, args=tuple(kept))


def _is_indefinite(node: Node) -> bool:
    return node.kind is Kind.INTEGRAL and node.args[1].kind is Kind.EMPTY


def _antiderivative_by(link: Link, context: Context) -> Node | None:
    """The variable of an integral without limits, if it also stands outside every integral."""
    integrals = [each for each in link.walk() if _is_indefinite(each)]
    if len({each.args[3] for each in integrals}) != 1:
        return None
    variable, one = integrals[0].args[3], Node(Kind.NUMBER, "1")
    if not _is_indefinite(link.left) and variable.text not in conventions.USUAL_DUMMIES:
        return None
    for side in (link.left, link.right):
        rest = _without(
            replaced(side, dict.fromkeys(integrals, one)), conventions.INTEGRATION_CONSTANTS
        )
        if has_chance(rest):
            return None
        if side is link.right or not _is_indefinite(link.left):
            if _mentions(context, rest, variable):
                return variable if _is_indefinite(link.left) or _is_linear(link, variable) else None
    return None


def _mentions(context: Context, rest: Node, variable: Node) -> bool:
    """What is left of a side without its integrals, such as a limit of 1, may mean nothing."""
    try:
        value = context.read(rest)
    except Unreadable:
        return False
    free = () if nodes.has_chance(value) else value.free
    # A member of a family, such as t_n, is not the variable t.
    return whole_name(variable) in {each.name for each in free if variable.args or not each.indices}


def _is_linear(link: Link, variable: Node) -> bool:
    """Whether the integrals are terms, but for factors that are free of their variable."""
    sides = (_slope(each, variable) for each in (link.left, link.right))
    return not any(_is_indefinite(each) for side in sides for each in side.walk())


def _slope(side: Node, variable: Node) -> Node:
    if _is_indefinite(side):
        return Node(Kind.GROUP, "()", side.args[:1], span=side.span)
    if variable not in side.walk():
        return Node(Kind.NUMBER, "0")
    if any(map(_is_indefinite, side.walk())):
        own = [each for each in side.args if variable in each.walk()]
        if side.kind in (Kind.SUM, Kind.NEGATIVE, Kind.GROUP):
            return replace(side, args=tuple(_slope(each, variable) for each in side.args))
        if side.kind in (Kind.JUXTAPOSED, Kind.TIMES) and len(own) == 1:
            factors = (_slope(x, variable) if x is own[0] else x for x in side.args)
            return Node(Kind.TIMES, "×", tuple(factors), span=side.span)
    return Node(Kind.DERIVATIVE, "d", (side, variable), span=side.span)


def _named_constants(link: Link, work: Work) -> frozenset[str]:
    """The `C` of "… + C, where C is independent of x", which has no other mention."""
    last = link.right.args[-1] if link.right.kind is Kind.SUM else link.right
    if last.text not in conventions.NAMED_CONSTANTS or work.knows(Slot(Name(last.text))):
        return frozenset()
    is_twice = link.left.kind is Kind.SUM and link.left.args[-1].text == last.text
    is_alone = sum(each.text == last.text for each in link.walk()) == 1 + is_twice
    is_said = bool(work.facts(Variables, [NO_SUBJECT]))
    is_said |= work.setting.facts.has(Name(last.text), Quality.FIXED)
    return frozenset([last.text] if is_alone and is_said else [])


def without_constant(link: Link, context: Context) -> tuple[Link, str]:
    """The link without its `+ const`, and the relation that is then claimed."""
    if link.sign == "=" and (variable := _antiderivative_by(link, context)):
        sides = (_without(x, conventions.INTEGRATION_CONSTANTS) for x in (link.left, link.right))
        left, right = (_slope(each, variable) for each in sides)
        return replace(link, left=left, right=right), "="
    if link.sign == "∝" and context.work.choices.additive:
        context.work.conventions["`∝` after a logarithm drops a term"] = None
        return replace(link, right=_without(link.right)), "=const"
    if link.sign != "=":
        return link, link.sign
    letters = _named_constants(link, context.work)
    left, right = _without(link.left, letters), _without(link.right, letters)
    if (left, right) != (link.left, link.right):
        return replace(link, left=left, right=right), "=const"
    if dropped := context.work.choices.dropped:
        context.work.use(dropped)
        return link, "∝" if dropped.body.is_factor else "=const"
    return link, link.sign


def stated_variables(
    claim: Term, symbols: Mapping[Unknown, Symbol], work: Work
) -> tuple[Symbol, ...]:
    """What the text says the constant is free of; or else the point of the chain's density."""
    plain = {each.name: symbol for each, symbol in symbols.items() if not each.arguments}

    def found(names: Iterable[Name | None]) -> tuple[Symbol, ...]:
        known = (plain.get(name) or plain.get(name.twin) for name in names if name)
        return tuple(dict.fromkeys(each for each in known if each and not each.arity))

    for fact in work.facts(Variables, [NO_SUBJECT]):
        if stated := found(fact.body.names):
            work.use(fact)
            return stated
    subject = work.setting.subject
    while subject.kind in (Kind.FUNCTION, Kind.NEGATIVE):
        subject = unbracketed(subject.args[0])
    use = call_of(subject)
    if use is None or use.arguments is None:
        return ()
    bar = use.arguments.text.replace(";", "|").find("|")
    point = found(map(whole_name, use.arguments.args[: bar if bar > 0 else 1]))
    return () if claim.args[1].free.isdisjoint(point) else point


def possible_variables(claim: Term, symbols: Mapping[Unknown, Symbol], work: Work) -> list[Symbol]:
    """The author has dropped all that lacks the variable, so it is in every part that is left."""
    right = claim.args[1]
    plain = {each.name: symbol for each, symbol in symbols.items() if not symbol.arity}
    parts = [part for part in _parts(right) if part.free]
    found = [each for each in plain.values() if parts and all(each in _main(p) for p in parts)]
    found = found or [each for each in plain.values() if each in right.free and _leads(each, right)]
    if not found:
        hint = "write `as a function of $x$` before it, with your variable for x"
        raise Unreadable("it is not said which variable the constant is free of", hint)
    fixed = {x for name, x in plain.items() if work.setting.facts.has(name, Quality.FIXED)}
    found = [each for each in found if each not in fixed] or found
    varied = [x for name, x in plain.items() if name in work.usage.varied and x in found]
    vectors = [each for each in found if each.shape.is_column and not each.shape.is_scalar]
    return (varied or vectors or found)[:4]


def _parts(term: Term) -> Iterator[Term]:
    is_kernel = term.op == Op.MUL and any(arg.op in (Op.EXP, Op.NORMAL) for arg in term.args)
    if term.op in (Op.ADD, Op.NEG, Op.EXP) or is_kernel:
        for arg in term.args:
            yield from _parts(arg)
    else:
        yield term


def _main(part: Term) -> frozenset[Symbol]:
    """The symbols that a part is a function of: a density's are those of its point."""
    if part.op == Op.LN:
        return _main(part.args[0])
    if part.op == Op.NORMAL and part.args[0].op == Op.VAR:
        return part.args[0].free
    if part.op == Op.NAMED and " | " in str(part.data) and len(part.args) > 1:
        return part.args[1].free or part.free
    return part.free


def _leads(symbol: Symbol, right: Term) -> bool:
    """Whether no other symbol stands in more of the parts."""
    parts = list(_parts(right))
    counts = {each: sum(each in part.free for part in parts) for each in right.free}
    return counts[symbol] == max(counts.values())
