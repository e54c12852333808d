"""Means, variances and generating functions as they are written."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import takewhile

from verifier.document import conventions
from verifier.document.notation.laws import calls_in, is_distribution, lacks_point, parted
from verifier.document.notation.names import (
    Name,
    Use,
    call_of,
    names_in,
    spelling,
    unscripted,
    use_of,
)
from verifier.elaborate.context import Context
from verifier.elaborate.drafts import Draft, Pending, Unreadable, constant, difference, draft
from verifier.elaborate.probability import knowledge, mentions, named
from verifier.elaborate.probability.nodes import Mention, product, spelled, variable
from verifier.reading.printing import unicode
from verifier.reading.syntax import Kind, Node
from verifier.terms import Op


def is_moment(context: Context, use: Use, head: Node) -> bool:
    """A plain `E` or `V` is one only where nothing suggests a function of that name."""
    base, group = use.name.base, use.arguments
    if base not in conventions.STATISTICS_OF_A_LAW or group is None:
        return False
    if len(base) > 1 or not base.isascii():
        return True
    if context.work.usage.is_variable(use.name):
        return False
    is_random = any(
        name.letter in conventions.RANDOM_VARIABLES | conventions.NOISE
        or knowledge.is_random(context, name)
        for name in names_in(group)
    )
    is_upright = unscripted(head).font == "roman"
    work = context.work
    is_spoken = base in work.usage.spoken and not use.subscripts
    is_spoken &= not any(each.parameters for each in work.definitions(use.slot))
    is_spoken |= base in conventions.MEANS and any(
        each.name == use.name and each.arguments and each.arguments.text == "[]"
        for each in work.calls
    )
    return group.text[0] != "(" or "|" in group.text or is_upright or is_random or is_spoken


def moment(context: Context, use: Use) -> Draft:
    group, base = use.arguments, use.name.base
    assert group is not None
    operands, given = parted(group)
    if len(operands) > (1 if base in conventions.MEANS else 2):
        raise Unreadable(f"`{base}{unicode(group)}` has too many arguments")
    laws = _laws(context, use.subscripts)
    conditions = mentions.items_of(context, given)
    laws[-1] = laws[-1]._replace(given=(*laws[-1].given, *conditions))

    def mean(body: Draft) -> Draft:
        for law in reversed(laws):
            body = law.mean(body)
        return body

    def covariance(one: Draft, other: Draft) -> Draft:
        second = mean(draft(Op.MUL, one, draft(Pending.FLIP, other)))
        first = mean(one)
        last = first if one is other else mean(other)
        return difference(second, draft(Op.MUL, first, draft(Pending.FLIP, last)))

    def deviation(one: Draft) -> Draft:
        return draft(Op.POW, covariance(one, one), constant(Fraction(1, 2)))

    first, last = context.read(operands[0]), context.read(operands[-1])
    context.work.measures_dependence |= operands[0] != operands[-1]
    if base in conventions.MEANS:
        value = mean(first)
    elif base in conventions.DEVIATIONS:
        value = deviation(first)
    elif base in conventions.CORRELATIONS:
        value = draft(Op.DIV, covariance(first, last), product(deviation(first), deviation(last)))
    else:
        value = covariance(first, last)
    return spelled(f"{use.labelled().name}{unicode(group)}", value)


def _laws(context: Context, below: Sequence[Node]) -> list[Mention]:
    """What a subscript says an average is over, the outermost first."""
    below = _with_calls(below)
    if all(use_of(each) and not _names_a_law(context, each) for each in below):
        return [Mention(outcomes=mentions.items_of(context, below))]
    laws: list[Mention] = []
    waiting: list[Node] = []
    for node in below:
        if node.kind is Kind.RELATION and node.text == "∼":
            outcomes = mentions.items_of(context, (*waiting, node.args[0]))
            laws.append(_drawn_from(context, node.args[1], outcomes))
            waiting = []
        elif node.kind is Kind.GROUP and "|" in node.text:
            laws.append(mentions.mention_of(context, Use(Name(conventions.MAIN_DENSITY), (), node)))
        elif _names_a_law(context, node) or is_distribution(node):
            laws.append(law_in(context, node))
        elif use_of(node):
            waiting.append(node)
        else:
            raise Unreadable(f"it is not known what an average over `{unicode(node)}` is")
    return [*laws, *([Mention(outcomes=mentions.items_of(context, waiting))] if waiting else [])]


def _with_calls(below: Sequence[Node]) -> list[Node]:
    """The subscript `q(z) q(w)` is two densities."""
    found: list[Node] = []
    atoms = (a for each in below for a in (each.args if each.kind is Kind.JUXTAPOSED else (each,)))
    for node in atoms:
        if node.kind is Kind.GROUP and found and use_of(found[-1]):
            node = Node(Kind.JUXTAPOSED, args=(found.pop(), node))
        found.append(node)
    return found


def _names_a_law(context: Context, node: Node) -> bool:
    use = call_of(node)
    return use is not None and (use.arguments is not None or mentions.is_density(context, use))


def law_in(context: Context, node: Node) -> Mention:
    """`q`, `q(z | x)` or `N(μ, Σ)`."""
    use = call_of(node)
    if use is None:
        raise named.unknown_law(node)
    if law := named.of(context, node):
        assert use.arguments is not None
        points = () if lacks_point(node) else mentions.items_of(context, use.arguments.args[:1])
        return law.mention(points)
    return mentions.mention_of(context, _in_full(context, use))


def _in_full(context: Context, law: Use) -> Use:
    """The `q` of `E_q` is the link's `q_φ`, if that is its only q."""
    calls = (use for side in context.work.sides for _, use in calls_in(side))
    labels = {each.subscripts for each in calls if each.name == law.name}
    is_short = not (law.subscripts or law.arguments) and len(labels) == 1
    return replace(law, subscripts=labels.pop()) if is_short else law


def _drawn_from(context: Context, node: Node, outcomes: tuple[Draft, ...]) -> Mention:
    law = law_in(context, node)
    subjects = [each.args[0] for each in law.outcomes]
    if len(subjects) == len(outcomes) == 1:
        outcomes = (variable(subjects[0], outcomes[0].args[1]),)
    return law._replace(outcomes=outcomes)


def generating_function(context: Context, use: Use) -> Draft | None:
    """`M_X(t)`, `G_X(z)` and `φ_X(t)`."""
    group, base = use.arguments, use.name.base
    assert group is not None
    below = names_in(*use.subscripts) if len(use.subscripts) == 1 else []
    is_a_transform = base in conventions.CHARACTERISTIC and bool(context.work.usage.imaginary)
    is_known = is_a_transform or base in (conventions.MGF_OF, conventions.PGF_OF)
    if not below or not is_known or group.args[1:]:
        return None
    is_random = any(each.letter in conventions.RANDOM_VARIABLES for each in below)
    if not is_random and not any(knowledge.is_random(context, each) for each in below):
        return None
    subject, point = context.read(use.subscripts[0]), context.read(group.args[0])
    if is_a_transform:
        body = draft(Op.EXP, draft(Op.MUL, draft(Op.IMAGINARY_UNIT), point, subject))
    elif base == conventions.MGF_OF:
        body = draft(Op.EXP, draft(Pending.DOT, point, subject))
    else:
        body = draft(Op.POW, point, subject)
    return spelled(f"{use.labelled().name}{unicode(group)}", Mention().mean(body))


def lacks_brackets(context: Context, head: Node, pending: Sequence[Node]) -> bool:
    """Whether a mean reaches past its first operand: `𝔼 x²`, `𝔼(x − μ)²`, `𝔼(x − μ)(x − μ)ᵀ`."""
    first, use = pending[-1], use_of(head)
    if use is None or use.name.base not in conventions.MEANS:
        return False
    core, after = unscripted(first), unscripted(pending[-2]) if len(pending) > 1 else first
    if core.kind is not Kind.GROUP:
        variable = use_of(core)
        is_random = variable is not None and variable.name in context.work.usage.averaged
        return not use.name.base.isascii() or (
            is_random and not context.work.usage.is_variable(use.name)
        )
    goes_on = core is not first or (after.kind is Kind.GROUP and after is not first)
    is_sum = core.text == "()" and core.args[0].kind is Kind.SUM
    return is_sum and goes_on and is_moment(context, replace(use, arguments=core), head)


def with_brackets(pending: Sequence[Node]) -> list[Node]:
    """Some factors, the last first, with those up to the next mean in square brackets."""
    taken = tuple(
        takewhile(
            lambda node: spelling(unscripted(node)) not in conventions.STATISTICS_OF_A_LAW,
            reversed(pending),
        )
    )
    if not taken:
        return list(pending)
    span = taken[0].span._replace(end=taken[-1].span.end)
    body = Node(Kind.JUXTAPOSED, args=taken, span=span) if taken[1:] else taken[0]
    return [*pending[: -len(taken)], Node(Kind.GROUP, "[]", (body,), span=span)]


def angled(context: Context, group: Node, below: Sequence[Node]) -> Draft:
    """`⟨f(x)⟩`, an expectation."""
    return moment(context, Use(Name("𝔼"), tuple(below), replace(group, text="[]")))
