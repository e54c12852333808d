"""Optima over real variables, and their constraints."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import reduce

from verifier.document import conventions
from verifier.document.facts import Quality, Relation
from verifier.document.notation.builtins import formula
from verifier.document.notation.forms import is_bound, is_constraint
from verifier.document.notation.names import (
    Name,
    Slot,
    Use,
    bases_in,
    call_of,
    is_ellipsis,
    is_number,
    letter,
    names_in,
    replaced,
    squared_name,
    unbracketed,
    use_of,
    whole_name,
)
from verifier.document.notation.objectives import OPTIMA, items_of, parted
from verifier.document.notation.sizes import set_letter, shape_of_set
from verifier.elaborate import lookup
from verifier.elaborate.context import Binding, Context, fixed
from verifier.elaborate.drafts import Draft, Pending, Unreadable, constant, draft
from verifier.elaborate.expressions import algebra, conditions, sums
from verifier.elaborate.expressions.variables import member_of, usual_variable, variable_of
from verifier.reading.printing import unicode
from verifier.reading.syntax import Kind, Node
from verifier.terms import Op

_RANGES = {
    Quality.POSITIVE: "x > 0",
    Quality.NONNEGATIVE: r"x \ge 0",
    Quality.PROBABILITY: "0 < x < 1",
}
_ZERO = Node(Kind.NUMBER, "0")


def is_optimum(context: Context, node: Node) -> bool:
    """Whether a `min` or a `max` is over real numbers, and not over an index."""
    body, below, above = node.args
    if node.text not in OPTIMA or above.kind is not Kind.EMPTY or sums.lists_values(below):
        return False
    subscripts = (each for use in map(use_of, body.walk()) if use for each in use.subscripts)
    lowered = {each.text for subscript in subscripts for each in subscript.walk()}
    subjects, _ = parted(below)
    is_counted = any(each.text in lowered or context.work.is_index(each.text) for each in subjects)
    is_listed = any(map(is_ellipsis, below.walk())) and all(x.kind is Kind.LETTER for x in subjects)
    is_real = any(set_letter(each) == "R" or each.text == "[,]" for each in below.walk())
    return is_real or not (is_counted or is_listed)


def optimum(context: Context, node: Node) -> Draft:
    body, below = node.args[:2]
    subjects, constraints = parted(below)
    if body.kind is Kind.GROUP and body.text[1] in ":|":
        body, constraints = body.args[0], [*constraints, *items_of(body)[1:]]
    if all(each.kind is Kind.RELATION for each in items_of(below)):
        subjects = _eliminated(context, node, body, constraints) or subjects
    if not subjects:
        subjects = [_implied(context, body, node.text)]
    inner, variables, imposed = context, dict[Name, Draft](), list[Draft]()
    for subject in subjects:
        inner = _bound(inner, subject, [body, *constraints], variables, imposed)
    value = inner.read(body)
    for name, variable in variables.items():
        if variable.data not in value.free and not constraints:
            raise Unreadable(f"it is not said how the objective depends on `{name}`")
    if not constraints and not (body.kind is Kind.BIG and parted(body.args[1])[1]):
        constraints = [x for each in subjects for x in _stated_constraints(context, each)]
    elif constraints and all(each.text == "=" for each in constraints):
        constraints = [*constraints, *(x for it in subjects for x in _stated_bounds(context, it))]
    shaped = dict(variables)
    for each in constraints:
        if each.text == "∈" and (shape := shape_of_set(each.args[1])):
            whole = draft(Op.ZERO, data=tuple(shape))
            names = [x for x in variables if x in names_in(each.args[0])]
            shaped |= {x: draft(Pending.SHAPED, variables[x], whole) for x in names}
        imposed += _constraint(inner, each)
    if not constraints:
        imposed += _natural_domain(value, variables.values())
    value = draft(Op.WHERE, value, *imposed) if imposed else value
    return _over(node.text, list(shaped.values()), value)


def _eliminated(context: Context, node: Node, body: Node, constraints: list[Node]) -> list[Node]:
    """Under `max {xy : x/a + y/b = 1}` there are two variables, which the link has nowhere else."""
    letters = [x for x in dict.fromkeys(body.walk()) if x.kind is Kind.LETTER and x.text.islower()]
    sides = (each for each in context.work.sides if node.args[0] not in each.walk())
    own = bases_in(*constraints) - bases_in(*sides) - conventions.CONSTANTS
    found = [each for each in letters if each.text in own and not context.work.is_index(each.text)]
    return found if found[1:] and all(x.text in conventions.POINTS for x in found) else []


def _stated_bounds(context: Context, subject: Node) -> Iterator[Node]:
    """An equation under the `min` leaves the letter the range that the text gave it."""
    name = whole_name(subject)
    for fact in context.work.facts(Relation, [name.base]) if name else ():
        link = fact.body.link
        if is_bound(link) and link.sign != "≠" and not fact.rests_on and len(fact.about) == 1:
            context.work.use(fact)
            yield Node(Kind.RELATION, link.sign, (link.left, link.right))


def _stated_constraints(context: Context, subject: Node) -> Iterator[Node]:
    """What the text has said of the letter holds where it is the variable."""
    work = context.work
    name = names_in(subject)[0]
    declared = (each for each in work.declared.facts if name.base in each.about)
    for fact in (*declared, *work.facts(Relation, [name.base])):
        link = fact.body.link
        is_own = name.base in bases_in(link.left) or not names_in(link.left)
        is_simple = (is_bound(link) and link.sign != "≠") or is_constraint(link)
        if is_simple and is_own and not fact.rests_on and len(fact.about) == 1:
            work.use(fact)
            yield Node(Kind.RELATION, link.sign, (link.left, link.right))
        elif not fact.rests_on and not is_bound(link):
            work.guesses[f"`{name}` is unconstrained"] = None
    for said in work.setting.facts.qualities(name):
        if not said.denied and (bound := _RANGES.get(said.body.quality)):
            work.use(said)
            yield replaced(formula(bound), {letter("x"): subject})
    if work.setting.facts.has(name, Quality.NORMALISED, Quality.UNIT, Quality.ORTHONORMAL):
        work.guesses[f"`{name}` is unconstrained"] = None


def _natural_domain(objective: Draft, variables: Iterable[Draft]) -> Iterator[Draft]:
    """`xᵃ` is meant for x ≥ 0, though a whole a would give it a value elsewhere."""
    own = {each.data for each in variables}
    for node in objective.walk():
        if node.op is Op.POW and node.args[0].free and node.args[0].free <= own:
            base, exponent = node.args
            is_even = exponent.op is Op.MUL and exponent.args[0].data == 2
            if exponent.free and not is_even:
                yield draft(Pending.EVERY, constant(0), base, data=Op.AT_MOST)


def _over(sign: str, variables: Sequence[Draft], objective: Draft) -> Draft:
    is_least = sign in ("min", "inf", "argmin")

    def best(others: Sequence[Draft]) -> Draft:
        value = objective
        for each in reversed(others):
            value = draft(Op.INFIMUM if is_least else Op.SUPREMUM, each, value)
        return value

    if not sign.startswith("arg"):
        return best(variables)
    points = [
        draft(Op.ARGMIN if is_least else Op.ARGMAX, x, best([y for y in variables if y is not x]))
        for x in variables
    ]
    if not points[1:]:
        return points[0]
    return draft(Op.BLOCK, *(draft(Pending.FLIP, each) for each in points), data=len(points))


def _implied(context: Context, body: Node, sign: str) -> Node:
    call = call_of(unbracketed(body))
    if call and call.arguments and len(call.arguments.args) == 1:
        return call.arguments.args[0]
    return usual_variable(context, body, sign)


def _bound(
    context: Context,
    subject: Node,
    scope: Sequence[Node],
    variables: dict[Name, Draft],
    imposed: list[Draft],
) -> Context:
    """Make a variable of `w`, of `σ²`, or of all the members of a family `pᵢ`."""
    if squared_name(subject):
        name = variable_of(context, subject.args[0])
        inner, square = context.fresh(name._replace(base=name.base + "²"))
        variables[name] = square
        imposed.append(draft(Op.LESS, constant(0), square))
        return inner.giving({Slot(name): fixed(draft(Op.POW, square, constant(Fraction(1, 2))))})
    if (use := use_of(subject)) is None:
        raise Unreadable(f"`{unicode(subject)}` is not a variable")
    members = [
        each
        for each in (use_of(part) for node in scope for part in node.walk())
        if each and each.name.base == use.name.base and any(map(context.is_index, each.subscripts))
    ]
    if use.subscripts and use.subscripts[0].text in context.work.outside and members:
        return _one_member(context, use, variables)
    name = variable_of(context, subject.args[0] if members and use.subscripts else subject)
    if name in variables:
        return context
    inner, variable = context.binding(name)
    variables[name] = variable
    parts: dict[Slot, Binding] = {
        each.slot: lambda at: draft(Op.ENTRY if at[1:] else Pending.MEMBER, variable, *at)
        for each in members
    }
    return inner.giving(parts)


def _one_member(context: Context, use: Use, variables: dict[Name, Draft]) -> Context:
    """One coordinate moves, and the others stay as they are."""
    inner, variable = context.fresh(use.labelled().name)
    variables[use.labelled().name] = variable
    place = lookup.indices_of(context, use)

    def member(indices: Sequence[Draft]) -> Draft:
        value, other = variable, member_of(context, use.name, indices)
        for ours, theirs in zip(place, indices, strict=True):
            value = draft(Op.IF, draft(Op.EQUAL, ours, theirs), value, other)
        return value

    return inner.giving({use.slot: member})


def _constraint(context: Context, relation: Node) -> Iterator[Draft]:
    """One that has a free index holds for each of its values."""
    if relation.kind is not Kind.RELATION:
        raise Unreadable(f"the constraint `{unicode(relation)}` cannot be read")
    subscripts = (x for use in map(use_of, _unsummed(relation)) if use for x in use.subscripts)
    letters = {
        x.text for x in subscripts if x.kind is Kind.LETTER and context.work.is_index(x.text)
    }
    indices = []
    for name in map(Name, sorted(letters - context.work.outside)):
        if Slot(name) not in context.bound:
            context, index = context.binding(name, integer=True)
            indices.append(index)
    for sign, left, right in conditions.comparisons(relation):
        for each in _compared(context, sign, left, right):
            yield reduce(_for_all, indices, each)


def _for_all(relation: Draft, index: Draft) -> Draft:
    if index.data not in relation.free:
        return relation
    return draft(Op.FORALL, index, relation, constant(1), draft(Pending.EXTENT, index))


def _unsummed(node: Node) -> Iterator[Node]:
    if node.kind is not Kind.BIG:
        yield node
        yield from (each for arg in node.args for each in _unsummed(arg))


def _compared(context: Context, sign: str, left: Node, right: Node) -> Iterator[Draft]:
    if sign == "∈":
        yield from _within(context, left, right)
        return
    if sign in "⪰⪯≻≺" and all(each.letter.islower() for each in names_in(left)[-1:]):
        sign = dict(zip("⪰⪯≻≺", "≥≤><", strict=True))[sign]
    if sign not in "<≤>≥":
        yield algebra.relate(sign, context.read(left), context.read(right))
        return
    sides = (constant(0) if is_number(x, "0") else context.read(x) for x in (left, right))
    relation = algebra.relate(sign, *sides)
    yield draft(Pending.EVERY, *relation.args, data=relation.op)


def _within(context: Context, subject: Node, region: Node) -> Iterator[Draft]:
    marks = "".join(each.text for each in region.walk() if each.kind is Kind.MARK)
    bounds = [each.text for each in region.walk() if each.kind is Kind.RELATION]
    if set_letter(region) in ("R", "S"):
        signs = "≻⪰" if set_letter(region) == "S" else ">≥"
        if "+" in marks or bounds:
            is_strict = marks == "++" or bounds == [">"]
            yield from _compared(context, signs[not is_strict], subject, _ZERO)
        elif set_letter(region) == "S":
            yield from _compared(context, "=", subject, Node(Kind.TRANSPOSE, args=(subject,)))
    elif [each.base for each in names_in(region)][:1] == [conventions.SIMPLEX]:
        yield from _compared(context, "≥", subject, _ZERO)
        total = draft(Op.MUL, draft(Op.TRANSPOSE, draft(Op.ONES)), context.read(subject))
        yield draft(Op.EQUAL, total, constant(1))
    else:
        raise Unreadable(f"the set `{unicode(region)}` is not known")


def unscripted_optimum(context: Context, node: Node) -> Draft:
    """`argmin f(w)`, or `min {f(x) : x ≥ 0}`."""
    body = node.args[0]
    below = Node(Kind.EMPTY)
    if body.kind is Kind.GROUP and body.text[1] in ":|":
        constraints = items_of(body)[1:]
        own = _eliminated(context, node, body.args[0], constraints) or parted(body.args[1])[0]
        below = Node(Kind.LIST, args=tuple(own))
    return optimum(context, replace(node, args=(body, below)))
