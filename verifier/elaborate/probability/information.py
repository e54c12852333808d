"""Entropy, mutual information and divergence, as averages of logarithms."""

from __future__ import annotations

from dataclasses import replace

from verifier.document import conventions
from verifier.document.notation.laws import (
    bracketed,
    calls_in,
    is_a_number_in,
    is_distribution,
    parted,
)
from verifier.document.notation.names import (
    EMPTY,
    Name,
    Slot,
    Use,
    call_of,
    letter,
    names_in,
    replaced,
    spelling,
    unscripted,
    use_of,
)
from verifier.elaborate.context import Context, fixed
from verifier.elaborate.drafts import Draft, Pending, Unreadable, constant, draft
from verifier.elaborate.expressions.progressions import INDEX
from verifier.elaborate.probability import averages, knowledge, mentions
from verifier.elaborate.probability.nodes import (
    Mention,
    is_symbol,
    is_variable,
    key_of,
    mentions_in,
    product,
    spelled,
    symbol,
    variable,
)
from verifier.reading.printing import unicode
from verifier.reading.syntax import Kind, Node
from verifier.terms import Op

_ANY = Name(conventions.ANY_POINT, label="∘")
"""The variable of a law that is never written with one."""


def measure(context: Context, use: Use, head: Node) -> Draft | None:
    group, base = use.arguments, use.name.base
    assert group is not None
    is_divergence = group.text[1:-1] == "‖" or "KL" in use.labelled().name.label + base
    value: Draft | None
    if base in conventions.DIVERGENCES and is_divergence and len(group.args) > 1:
        if use.subscripts and "kl" not in (use.labelled().name.label + base).lower():
            raise Unreadable(f"the divergence `{use.labelled().name}` is not known")
        value = _of_laws(context, _two_laws(group), is_relative=True)
    elif any(each.kind is Kind.WORD for each in use.subscripts):
        return None
    elif base in conventions.ENTROPIES | conventions.CROSS_ENTROPIES and _is_law(context, group):
        value = _of_laws(context, group.args, is_relative=False)
    elif base in conventions.ENTROPIES and (mixture := _at_a_point(context, group.args[0])):
        value = None if group.args[1:] else _of_formulas(context, (mixture,))
    elif base in conventions.ENTROPIES and _is_of_variables(context, use, head):
        value = _entropy(context, use, group)
    elif base in conventions.INFORMATIONS and _is_of_variables(context, use, head):
        value = _information(context, group)
    else:
        return None
    return value and spelled(f"{use.labelled().name}{unicode(group)}", value)


def _two_laws(group: Node) -> tuple[Node, ...]:
    if len(group.args) != 2:
        raise Unreadable(f"`{unicode(group)}` is not two distributions")
    return group.args


def _is_law(context: Context, group: Node) -> bool:
    uses = [call_of(each) for each in group.args]
    if any(is_a_number_in(each, context.work.sides) for each in group.args if use_of(each)):
        return False
    return len(uses) <= 2 and all(
        is_distribution(node) or (use and mentions.is_density(context, use))
        for node, use in zip(group.args, uses, strict=True)
    )


def _is_of_variables(context: Context, use: Use, head: Node) -> bool:
    """Whether the letter is a measure of information here, and no ordinary function."""
    group = use.arguments
    assert group is not None
    sides = [each.args[0] if each.kind is Kind.RELATION else each for each in group.args]
    names = [each.name for each in map(use_of, sides) if each]
    if not names and knowledge.speaks_of_information(context):
        return any(knowledge.is_random(context, each) for each in names_in(*sides))
    is_number = any(is_a_number_in(each, context.work.sides) for each in sides)
    if is_number and not any(knowledge.is_random(context, each) for each in names):
        return False
    if not names or context.work.usage.is_variable(use.name):
        return False
    is_marked = unscripted(head).font in ("roman", "cal", "bb") or group.text[0] == "["
    is_capital = all(name.letter.isupper() for name in names)
    is_random = all(name.letter in conventions.RANDOM_VARIABLES for name in names)
    has_bar = "|" in group.text or (";" in group.text and use.name.base in conventions.INFORMATIONS)
    is_usual = is_capital if use.name.letter.isupper() else is_random and len(names) > 1
    is_usual |= use.name.letter.isupper() and all(knowledge.is_random(context, n) for n in names)
    return is_marked or has_bar or is_usual or knowledge.speaks_of_information(context)


def _logarithm(context: Context, value: Draft) -> Draft:
    """In the base that the formula's other logarithms have."""
    inner = context.giving({Slot(INDEX): fixed(value)})
    text, base = knowledge.logarithm(context) or ("log", EMPTY)
    return inner.read(Node(Kind.FUNCTION, text, (letter(INDEX.base), base)))


def _entropy(context: Context, use: Use, group: Node) -> Draft:
    outcomes, given = (mentions.items_of(context, each) for each in parted(group, "|"))
    is_named = use.subscripts and _is_law(context, bracketed(use.subscripts[:1]))
    law = averages.law_in(context, use.subscripts[0]) if is_named else Mention()
    law = law._replace(outcomes=outcomes, given=given)
    kind = Op.INTEGRAL if use.name.base == conventions.DIFFERENTIAL_ENTROPY else Op.SUM
    return draft(Op.NEG, _mean(context, law, law.density(), kind))


def _information(context: Context, group: Node) -> Draft | None:
    outcomes, conditions = parted(group, "|")
    marks = group.text[: len(outcomes)] + group.text[-1]
    sides = parted(Node(Kind.GROUP, marks, outcomes), ";" if ";" in marks else ",")
    if not all(sides) or marks.count(";") > 1:
        return None
    context.work.measures_dependence = True
    one, other, given = (mentions.items_of(context, each) for each in (*sides, conditions))
    joint, *apart = (Mention(outcomes=each, given=given) for each in (one + other, one, other))
    ratio = draft(Op.DIV, joint.density(), product(*(each.density() for each in apart)))
    return _mean(context, joint, ratio, None)


def _mean(context: Context, law: Mention, ratio: Draft, kind: Op | None) -> Draft:
    """A condition that has no value is averaged over too."""
    open_ = tuple(
        each
        for each in law.given
        if each.op == Pending.SEQUENCE
        or (is_variable(each) and each.args[0].data == each.args[1].data)
    )
    given = tuple(each for each in law.given if each not in open_)
    law = law._replace(outcomes=law.outcomes + open_, given=given)
    return law.mean(_logarithm(context, ratio), kind)


def _of_laws(context: Context, nodes: tuple[Node, ...], *, is_relative: bool) -> Draft:
    """The entropy of one law, or the cross-entropy or the divergence of two."""
    uses = [use_of(each) for each in nodes]
    slots = context.work.usage.slots
    if all(uses) and any(use and not use.subscripts and Slot(use.name, 1) in slots for use in uses):
        return _of_lists(context, nodes, is_relative=is_relative)
    calls = (use.arguments for side in context.work.sides for _, use in calls_in(side))
    is_beside_a_mixture = all(uses) and any(
        _at_a_point(context, each) for group in calls if group for each in group.args
    )
    if is_beside_a_mixture or call_of(nodes[0]) is None or call_of(nodes[-1]) is None:
        pointed = (_at_a_point(context, each, may_be_bare=True) or each for each in nodes)
        return _of_formulas(context, tuple(pointed))
    first, last = (averages.law_in(context, each) for each in (nodes[0], nodes[-1]))
    first = _with_variables(context, nodes[0], first, last.outcomes)
    last = _with_variables(context, nodes[-1], last, first.outcomes)
    if is_relative:
        ratio = draft(Op.DIV, first.density(), last.density())
        is_shared = first.given and len(first.given) == len(last.given)
        if is_shared and context.work.supposes("a divergence is averaged over its condition"):
            return _mean(context, first, ratio, None)
        return first.mean(_logarithm(context, ratio))
    return draft(Op.NEG, first.mean(_logarithm(context, last.density())))


def _of_formulas(context: Context, nodes: tuple[Node, ...]) -> Draft:
    """The divergence of two laws such as `p(x) p(y)`, or the entropy of one."""
    first, last = (replace(context, is_abstract=True).read(nodes[at]) for at in (0, -1))
    outcomes = (item for each in mentions_in(first) for item in Mention.of(each).outcomes)
    items = {
        key_of(each.args[1]): each
        for each in outcomes
        if is_variable(each) and is_symbol(each.args[1])
    }
    if not items or not mentions_in(last):
        raise Unreadable(f"the distribution `{unicode(nodes[0])}` is not known")
    body = product(
        first, _logarithm(context, draft(Op.DIV, first if nodes[1:] else constant(1), last))
    )
    context.work.measures_dependence = True
    return draft(Pending.OVER, draft(Pending.ITEMS, *items.values()), body, data=Op.SUM)


def _at_a_point(context: Context, node: Node, *, may_be_bare: bool = False) -> Node | None:
    """The mixture `λp + (1 − λ)q`, with each law at the point that the document gives it."""
    mentioned = (
        each for each in node.walk() if (use := use_of(each)) and mentions.is_density(context, use)
    )
    laws = {each: use_of(each) for each in mentioned}
    has_points = any(
        use.name in {it.name for it in laws.values() if it} for _, use in calls_in(node)
    )
    if (
        has_points
        or (node.kind is not Kind.SUM and not may_be_bare)
        or (node.kind is Kind.SUM and len(laws) < 2)
    ):
        return None
    groups = (
        group for use in laws.values() if use for group in knowledge.arguments_of(context, use)
    )
    point = next(groups, bracketed((letter(conventions.ANY_POINT),)))
    return (
        replaced(node, {each: Node(Kind.JUXTAPOSED, args=(each, point)) for each in laws})
        if laws
        else None
    )


def _with_variables(
    context: Context, node: Node, law: Mention, other: tuple[Draft, ...]
) -> Mention:
    """A law without variables has those that it has elsewhere, or those of the other law."""
    if law.outcomes:
        return law
    use = call_of(node)
    assert use is not None
    groups = [] if is_distribution(node) else knowledge.arguments_of(context, use)
    known = (mentions.mention_of(context, replace(use, arguments=each)) for each in groups)
    wanted = [each.args[0].data for each in other]
    for each in known:
        if each.outcomes and wanted in ([], [item.args[0].data for item in each.outcomes]):
            return law._replace(outcomes=each.outcomes, given=law.given or each.given)
    name = _ANY._replace(label=_ANY.label + spelling(node) * is_distribution(node))
    return law._replace(outcomes=other or (variable(symbol(name)),))


def _of_lists(context: Context, nodes: tuple[Node, ...], *, is_relative: bool) -> Draft:
    """The same, where the formula writes each law as a list `p_k`."""
    index, limits = next(iter(context.work.summed.items()), ("", set()))
    if not index:
        raise Unreadable("it is not said how many classes there are")
    below, above = letter(index), EMPTY
    for start, end in limits:
        below, above = Node(Kind.RELATION, "=", (letter(index), start)), end
    first, last = (Node(Kind.SUBSCRIPT, args=(n, letter(index))) for n in (nodes[0], nodes[-1]))
    text, base = knowledge.logarithm(context) or ("log", EMPTY)
    ratio = Node(Kind.FRACTION, args=(first, last)) if is_relative else last
    term = Node(Kind.JUXTAPOSED, args=(first, Node(Kind.FUNCTION, text, (ratio, base))))
    for each in (first, last):
        whole = context.read(Node(Kind.BIG, "sum", (each, below, above)))
        if whole.args[1].op == Pending.UNKNOWN:
            positive = draft(Op.LESS, constant(0), whole.args[1])
            context.work.conditions.append(
                draft(Op.FORALL, whole.args[0], positive, *whole.args[2:])
            )
            context.work.conditions.append(draft(Op.EQUAL, whole, constant(1)))
    value = context.read(Node(Kind.BIG, "sum", (term, below, above)))
    return value if is_relative else draft(Op.NEG, value)
