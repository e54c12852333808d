"""Derivatives and gradients, by variables and by names that have a value."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from verifier.document import conventions
from verifier.document.facts import Dependence
from verifier.document.notation.definitions import is_density
from verifier.document.notation.forms import is_zero
from verifier.document.notation.names import (
    EMPTY,
    Name,
    Slot,
    Use,
    bases_in,
    call_of,
    is_minus_one,
    names_in,
    spelling,
    unbracketed,
    use_of,
)
from verifier.elaborate import lookup
from verifier.elaborate.context import Context, Retry, fixed
from verifier.elaborate.drafts import Draft, Pending, Unknown, Unreadable, draft, named
from verifier.elaborate.expressions import losses, marks
from verifier.elaborate.expressions.losses import variable_in
from verifier.elaborate.expressions.variables import member_of, usual_variable, variable_of
from verifier.elaborate.probability.nodes import has_chance
from verifier.reading.printing import unicode
from verifier.reading.syntax import Kind, Node
from verifier.terms import Op

_POINT = Name("ξ̊")


def accented(context: Context, node: Node) -> Draft:
    """A name, or `(x² + 1)′`: a derivative, where only one letter can be the variable."""
    body = node.args[0]
    if node.text != "prime" or body.kind is not Kind.GROUP:
        return marks.accented(context, node)
    letters = {each.name for each in context.read(body).free if not each.arguments}
    usual = letters if len(letters) == 1 else letters & {Name(conventions.USUAL_DUMMIES[0])}
    if len(usual) != 1 or not all(name.base.islower() and not name.bold for name in letters):
        raise Unreadable("it is not said what the prime is a derivative by", "write `d/dx`")
    (variable,) = usual
    context.work.guesses[f"a prime is a derivative by `{variable}`"] = None
    return _differentiate(context, body, [Node(Kind.LETTER, variable.base)])


def derivative(context: Context, node: Node) -> Draft:
    body, *variables = node.args
    if node.text == "∇" and (product := _of_the_first_call(node)):
        return context.read(product)
    if node.text == "∇" and (value := _at_a_point(context, body, variables)):
        return value
    if _is_only_a_gradient(context, node):
        return lookup.unknown(context, Use(Name(spelling(node), bold=True)))
    return _differentiate(context, body, variables)


def _is_only_a_gradient(context: Context, node: Node) -> bool:
    """`∇f` is just some vector, where the link has nothing else of an undefined f."""
    body, *variables = node.args
    use, work = use_of(body), context.work
    if node.text != "∇" or use is None or use.subscripts or variables != [EMPTY]:
        return False
    nodes = [each for side in work.sides for each in side.walk()]
    slopes = [each for each in nodes if each.kind is Kind.DERIVATIVE]
    is_alone = all(each == node for each in slopes) and nodes.count(body) == len(slopes)
    is_defined = context.knows(use.slot) or work.facts(Dependence, [use.name.base])
    return is_alone and not is_defined and use.name not in work.usage.arguments


def _of_the_first_call(gradient: Node) -> Node | None:
    """In `∇²f(x) d` and `∇ₓ f(x)ᵀ d`, it is f alone that is differentiated."""
    body, *variables = gradient.args
    if body.kind is Kind.TIMES:
        first = replace(gradient, args=(body.args[0], *variables))
        is_call = call_of(body.args[0]) and not use_of(body.args[0])
        if variables[0].kind is Kind.EMPTY and is_call:
            return replace(body, args=(first, *body.args[1:]))
    if body.kind is not Kind.JUXTAPOSED or not (use := use_of(body.args[0])):
        return None
    head, follower, *rest = body.args
    group = follower.args[0] if follower.kind is Kind.TRANSPOSE else follower
    if group.kind is not Kind.GROUP or (group is follower and not rest):
        return None
    is_function = use.name.letter in conventions.SCALAR_FIELDS and not use.name.bold
    is_plain = variables[0].kind is Kind.EMPTY or variables[1:] or group is not follower
    if not (is_function and is_plain):
        return None
    first = replace(gradient, args=(replace(body, args=(head, group)), *variables))
    first = first if group is follower else replace(follower, args=(first,))
    return replace(body, args=(first, *rest)) if rest else first


def _at_a_point(context: Context, body: Node, variables: Sequence[Node]) -> Draft | None:
    """`∇f(x − ηg)` and `∇ₓ f(xₜ)` are the gradient of f, taken at that point."""
    use = call_of(body)
    if use is None or use.arguments is None or is_density(use) or len(set(variables)) > 1:
        return None
    items, by = use.arguments.args, use_of(variables[0])
    if by is None:
        is_call = (
            context.work.usage.is_function(use.name) or use.name.letter in conventions.SCALAR_FIELDS
        )
        is_bare = variables[0].kind is Kind.EMPTY and is_call
        places = [0] if is_bare and items[0].kind is not Kind.LETTER else []
    elif any(use_of(each) == by for each in _outside_names(use.arguments)):
        return None
    else:
        letters = [{name.letter for name in names_in(each)} for each in items]
        places = [place for place, each in enumerate(letters) if by.name.letter in each]
    if not places:
        return None
    place, point = places[0], context.read(items[places[0]])
    inner, variable = context.binding(_POINT)
    stand_in = Node(Kind.LETTER, _POINT.base)
    group = replace(use.arguments, args=(*items[:place], stand_in, *items[place + 1 :]))
    value = inner.read(replace(body, args=(body.args[0], group)))
    if variable.data not in value.free:
        return None
    for _ in variables:
        value = _laid_out(context, draft(Op.DERIVATIVE, value, variable), value)
    spelled = ("∇²" if variables[1:] else "∇") + spelling(body.args[0])
    shown = [point if each is items[place] else context.read(each) for each in items]
    fields = ", ".join(f"{{{place}}}" for place in range(len(items)))
    return named(f"{spelled}({fields})", draft(Pending.LET, variable, value, point), *shown)


def _outside_names(node: Node) -> Iterator[Node]:
    """The parts of an expression, but for those of its names."""
    yield node
    if not use_of(node):
        yield from (each for arg in node.args for each in _outside_names(arg))


def _laid_out(context: Context, slope: Draft, body: Draft) -> Draft:
    choices = context.work.choices
    if not (choices.row_gradients or choices.column_jacobians):
        return slope
    return draft(Pending.LAID_OUT, slope, body, data=choices.row_gradients)


def _differentiate(context: Context, body: Node, variables: Sequence[Node]) -> Draft:
    if not variables:
        return losses.stand_in(context, body) or context.read(body)
    written, rest = unbracketed(variables[0]), variables[1:]
    if written.kind is Kind.EMPTY:
        implied = _implied_variables(context, body)
        if len(implied) > 1 and not rest:
            partials = [_differentiate(context, body, [each]) for each in implied]
            return draft(
                Op.BLOCK, *partials, data=len(partials) if context.work.choices.row_gradients else 1
            )
        written = implied[0]
    if written.kind is Kind.TRANSPOSE:
        return draft(Op.TRANSPOSE, _differentiate(context, body, [written.args[0], *rest]))
    if written.kind is Kind.POWER and is_minus_one(written.args[1]):
        name = variable_of(context, written.args[0])
        inner, variable = context.fresh(name)
        inner = inner.giving({Slot(name): fixed(draft(Op.INVERSE, variable))})
        slope = draft(Op.DERIVATIVE, _differentiate(inner, body, rest), variable)
        return draft(Op.AT, variable, slope, context.read(written))
    if (loss := losses.undefined_name(context, body)) and _is_new_dependence(
        context, loss, written
    ):
        choices = context.work.choices
        raise Retry(replace(choices, dependents=choices.dependents | {(loss, written)}))
    if (use := use_of(written)) is None:
        return _by_expression(context, body, written, rest)
    point = context.read(written)
    whole = point.args[0] if point.op in (Op.ENTRY, Pending.MEMBER) else point
    spelled = any(Slot(name) in context.bound for name in (use.name, use.labelled().name))
    if (
        whole.op == Pending.UNKNOWN
        and not whole.data.arguments
        and not (spelled and not whole.data.depth)
    ):
        value = _differentiate(context, body, rest)
        _require_dependence(context, value, whole, body, written)
        return _laid_out(context, draft(Op.DERIVATIVE, value, point), value)
    return _by_name(context, body, use, point, rest)


def _is_new_dependence(context: Context, name: Name, written: Node) -> bool:
    """Nobody differentiates a bare name unless it varies, but `∂xᵢ/∂xⱼ` is about one family."""
    variable, work = variable_in(written), context.work
    if variable is None or variable.name.base == name.base:
        return False
    slopes = (x for side in work.sides for x in side.walk() if x.kind is Kind.DERIVATIVE)
    is_constant = Slot(name) in work.declared.shapes and len(list(slopes)) < 2
    is_constant &= any(map(is_zero, work.sides))
    is_gathered = bool(work.definitions(Slot(name._replace(bold=False), 1)))
    return not (is_constant or is_gathered) and (name, written) not in work.choices.dependents


def _by_name(context: Context, body: Node, use: Use, point: Draft, rest: Sequence[Node]) -> Draft:
    """By a name that has a value: move that value by a step, and differentiate by the step."""
    splits = [use.labelled(count) for count in range(len(use.subscripts) + 1)]
    found = (
        (each, context.find(each.slot)) for each in splits[:: -1 if _is_a_step(context, use) else 1]
    )
    split, slot = next((each for each in found if each[1]), (splits[-1], None))
    if slot is None and point.op is Op.ENTRY:
        return _by_entry(context, body, splits[len(splits) - len(point.args)], point, rest)
    if slot is None and split.name not in dict(context.work.choices.dependents):
        raise Unreadable(f"cannot differentiate by `{split.name}`")
    slot = slot or split.slot
    inner, step = context.fresh(slot.name._replace(label=slot.name.label + "step"))
    place = lookup.indices_of(context, split)

    def moved(indices: Sequence[Draft]) -> Draft:
        value = member_of(context, slot.name, indices)
        deltas = (draft(Op.DELTA, i, j) for i, j in zip(indices, place, strict=True))
        return draft(Op.ADD, value, draft(Op.MUL, *deltas, step) if indices else step)

    value = _differentiate(inner.giving({slot: moved}), body, rest)
    _require_dependence(context, value, step, body, None)
    shared = [each for each in value.free & point.free if not each.integer]
    if shared and step.data not in value.free and not any(map(is_zero, context.work.sides)):
        # By `u = x²`, a function of x changes, though it does not mention u.
        raise Unreadable(
            f"it is not said how `{min(shared).name}` depends on `{slot.name}`",
            f"write the function in terms of `{slot.name}`",
        )
    origin = draft(Pending.ZERO_LIKE, point)
    slope = _laid_out(context, draft(Op.DERIVATIVE, value, step), value)
    result = draft(Pending.LET, step, slope, origin)
    is_bare = use_of(body) and not rest and not any(map(context.is_index, body.args[1:]))
    return named(f"∂{unicode(body)}/∂{{0:A}}", result, point) if is_bare else result


def _is_a_step(context: Context, use: Use) -> bool:
    letters = {each.text for node in use.subscripts[:1] for each in node.walk()}
    return not letters.isdisjoint(context.work.usage.steps.letters)


def _by_entry(context: Context, body: Node, use: Use, point: Draft, rest: Sequence[Node]) -> Draft:
    """By an entry of a vector or a matrix that has a value."""
    whole, *place = point.args
    if not context.find(Slot(use.name)):
        raise Unreadable(f"cannot differentiate by an entry of `{use.name}`")
    return draft(Op.ENTRY, _by_name(context, body, Use(use.name), whole, rest), *place)


def _by_expression(context: Context, body: Node, written: Node, rest: Sequence[Node]) -> Draft:
    """By a function of one scalar, such as `σ²`, through the chain rule."""
    inside = [node for node in written.walk() if use_of(node)]
    if len(names_in(written)) != 1:
        raise Unreadable(f"cannot differentiate by `{unicode(written)}`")
    slope = _differentiate(context, body, [inside[0], *rest])
    return draft(Op.DIV, slope, _differentiate(context, written, [inside[0]]))


def _require_dependence(
    context: Context, value: Draft, variable: Draft, body: Node, written: Node | None
) -> None:
    """Nobody differentiates a constant: an undeclared name under a derivative is a function."""
    declared = context.work.declared
    loose = [each for each in value.free if each.slot not in declared.shapes and not each.integer]
    if variable.data in value.free or not (loose or losses.undefined_name(context, body)):
        return
    laws = (each.distribution for each in context.work.laws.values())
    if has_chance(value) and variable.data.name.base in bases_in(*laws):
        return
    if not loose and any(map(is_zero, context.work.sides)):
        return
    if (use := use_of(written) if written else None) and use.subscripts:
        _as_component(context, use, loose)
    elif use:
        parts = {(x.slot, use.name) for x in loose if x.indices and x.name.base == use.name.base}
        if not parts <= (choices := context.work.choices).wholes:
            raise Retry(replace(choices, wholes=choices.wholes | parts))
    subject = min(loose or value.free).name
    raise Unreadable(
        f"it is not said how `{subject}` depends on the variable", f"define `{subject} := ...`"
    )


def _as_component(context: Context, use: Use, symbols: Sequence[Unknown]) -> None:
    """Read the variable `x_k` as a member of the body's family `x_i`, or an entry of its `x`."""
    choices = context.work.choices
    for each in sorted(symbols):
        if each.name.base.lower() == use.name.base.lower() and not each.name.label:
            wholes = choices.wholes | ({(use.slot, each.name)} if not each.indices else set())
            changed = replace(choices, families=choices.families | {use.slot}, wholes=wholes)
            if changed != choices and not each.arguments:
                raise Retry(changed)


def _implied_variables(context: Context, body: Node) -> list[Node]:
    """What a bare `∇` differentiates by."""
    for node in body.walk():
        for head, group in zip(node.args, node.args[1:], strict=False):
            use = use_of(head) if node.kind is Kind.JUXTAPOSED else None
            if use and group.kind is Kind.GROUP and all(map(use_of, group.args)):
                if not is_density(replace(use, arguments=group)):
                    plain = all(
                        item.kind is Kind.LETTER and item.text in conventions.POINTS
                        for item in group.args
                    )
                    return list(group.args if plain and not group.args[0].font else group.args[:1])
    return [usual_variable(context, body, "∇")]
