"""Densities, probabilities and events as they are written, to drafts that say no more than that."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from verifier.document import conventions
from verifier.document.notation.laws import bracketed, parted
from verifier.document.notation.names import (
    Name,
    Slot,
    Use,
    bases_in,
    is_ellipsis,
    letter,
    names_in,
    spelling,
    unbracketed,
    use_of,
)
from verifier.elaborate import lookup
from verifier.elaborate.context import Context, fixed
from verifier.elaborate.drafts import Draft, Pending, Unreadable, constant, difference, draft
from verifier.elaborate.expressions import conditions, invertible
from verifier.elaborate.probability import knowledge
from verifier.elaborate.probability.nodes import (
    Mention,
    Written,
    complement,
    is_symbol,
    is_variable,
    product,
    spelled,
    symbol,
    symbols_in,
    variable,
)
from verifier.reading.printing import unicode
from verifier.reading.syntax import Kind, Node
from verifier.terms import Op

_FAMILIAR = conventions.PROBABILITIES | conventions.OTHER_DENSITIES | {conventions.MAIN_DENSITY}
_EVENTS = (Kind.RELATION, Kind.SET_OPERATION)


def is_density(context: Context, use: Use) -> bool:
    """Whether a name, with its arguments if it has any, is a distribution that has no formula."""
    base, group = use.name.base, use.arguments
    if base.isupper() and base in conventions.OTHER_DENSITIES and context.work.stated(use.slot):
        return False
    if group is not None and "|" in group.text:
        return True
    if _is_a_member_of_functions(context, use):
        return False
    if group is not None and len(group.args) == 1 and _is_integrated_by_parts(context):
        return False
    if use.name.bold and base not in conventions.PROBABILITIES:
        return False
    if base in conventions.DENSITY_OF and _variables_below(use):
        return True
    is_factor = group is not None and group.text == "()" and group.args[0].kind is Kind.SUM
    is_listed = any(map(context.is_index, use.subscripts))
    if is_factor and (is_listed or context.work.usage.is_variable(use.name)):
        return False
    is_marked = use.labelled().name != Name(base[0]) and not is_listed
    is_policy = use.name.letter in conventions.POLICIES and is_marked
    is_lower = use.name.letter.islower() and use.name.letter in _FAMILIAR
    is_single = group is None or len(group.args) == 1 or base in conventions.PROBABILITIES
    is_familiar = is_lower or (base in _FAMILIAR and is_single) or is_policy
    return is_familiar or knowledge.is_distribution(context, use.labelled().name)


def _is_a_member_of_functions(context: Context, use: Use) -> bool:
    """`Pᵢ(θ)`, where it is declared or called a function, or taken at a parameter."""
    group, name = use.arguments, use.name
    if group is None or not use.subscripts or not name.letter.isupper() or len(name.base) > 1:
        return False
    if not all(map(context.is_index, use.subscripts)) or knowledge.is_normalised(
        context, use.labelled().name
    ):
        return False
    is_said = use.slot in context.work.declared.functions or knowledge.is_a_function(context, name)
    points = [use_of(each) for each in group.args]
    is_at_parameters = all(each and not each.name.letter.isascii() for each in points)
    return is_said or (is_at_parameters and name.base in conventions.PROBABILITIES)


def _is_integrated_by_parts(context: Context) -> bool:
    """Whether an integrand is differentiated by the variable, as no table of values can be."""
    nodes = (each for side in context.work.sides for each in side.walk())
    for integral in (each for each in nodes if each.kind is Kind.INTEGRAL):
        body, variable = integral.args[0], integral.args[3]
        if any(x.kind is Kind.DERIVATIVE and variable in x.args[1:] for x in body.walk()):
            return True
    return False


def _variables_below(use: Use) -> Node | None:
    """The `X, Y` of `f_{X,Y}`, as arguments."""
    below = use.subscripts
    if len(below) == 1 and below[0].kind is Kind.GROUP:
        group = below[0]
    elif below:
        group = bracketed(below)
    else:
        return None
    names = [use_of(each) for each in group.args]
    is_capital = all(each and each.name.letter.isupper() for each in names)
    is_word = any(each.kind is Kind.WORD for each in group.args)
    own = [spelling(each) for each in use.arguments.args] if use.arguments else []
    is_repeated = own == [spelling(each) for each in group.args]
    return group if (is_capital or is_repeated) and not is_word else None


def density(context: Context, use: Use) -> Draft:
    assert use.arguments is not None
    text = f"{use.labelled().name}{unicode(use.arguments)}"
    return spelled(text, mention_of(context, use).density())


def mention_of(context: Context, use: Use) -> Mention:
    """A name without arguments leaves its variables unsaid."""
    below = _variables_below(use) if use.name.base in conventions.DENSITY_OF else None
    group = use.arguments
    if below is not None and (group is None or len(group.args) >= len(below.args)):
        points = (group or below).args
        pairs = zip(below.args, points, strict=False)
        items = tuple(Node(Kind.RELATION, "=", pair) for pair in pairs)
        text = below.text[:-1] + (group or below).text[len(items) :]
        use = Use(
            Name(conventions.MAIN_DENSITY), (), Node(Kind.GROUP, text, items + points[len(items) :])
        )
    name, parameters = _distribution(context, use)
    if use.arguments is None:
        return Mention(name, parameters)
    written, fixed = parted(use.arguments, ";")
    outcomes, given = parted(replace(use.arguments, args=written), "|")
    has_events = use.name.base in conventions.PROBABILITIES
    outcomes, given = (_as_values(context, use, each) for each in (outcomes, given))
    return Mention(
        name,
        (*parameters, *(each.args[1] for each in items_of(context, fixed) if is_variable(each))),
        items_of(context, outcomes, has_events=has_events),
        items_of(context, given, has_events=has_events),
    )


def _as_values(context: Context, use: Use, nodes: Sequence[Node]) -> tuple[Node, ...]:
    """Beside `π(y | x)`, the `y_w` of `π(y_w | x)` is a value of `y`, and no other variable."""
    lists = [
        [use_of(each) for each in group.args] for group in knowledge.arguments_of(context, use)
    ]

    def is_placed(subscript: Node) -> bool:
        return context.is_index(subscript) or subscript.text == "(:)"

    written = (
        node for call in context.work.calls if call.arguments for node in call.arguments.args
    )
    families = {x.name for x in map(use_of, written) if x and any(map(is_placed, x.subscripts))}

    def is_value(node: Node) -> bool:
        own = use_of(node)
        if own is None or len(own.subscripts) != 1 or context.is_index(own.subscripts[0]):
            return False
        kin = [[each for each in found if each and each.name == own.name] for found in lists]
        is_named = (
            own.subscripts[0].kind in (Kind.LETTER, Kind.WORD) and node.kind is Kind.SUBSCRIPT
        )
        is_free = own.labelled().slot not in context.bound and own.name not in families
        return (
            is_named and is_free and [Use(own.name)] in kin and all(len(each) < 2 for each in kin)
        )

    return tuple(
        Node(Kind.RELATION, "=", (each.args[0], each)) if is_value(each) else each for each in nodes
    )


def _distribution(context: Context, use: Use) -> tuple[Name | None, tuple[Draft, ...]]:
    """Its name, and the parameters that its subscripts are."""
    binding = context.bound.get(Slot(use.name)) if not use.subscripts else None
    if binding and is_symbol(value := binding(())) and not value.data.depth:
        use = Use(value.data.name)
    names = [use_of(each) for each in use.subscripts]
    are_parameters = all(each and not each.name.letter.isascii() for each in names)
    parameters = tuple(point_of(context, each) for each in use.subscripts) if are_parameters else ()
    name = use.name if parameters else use.labelled().name
    base = conventions.MAIN_DENSITY if name.base in conventions.PROBABILITIES else name.base
    is_alone = Name(conventions.MAIN_DENSITY) not in context.work.usage.arguments
    if is_alone and base in conventions.DENSITY_OF and not name.label:
        base = conventions.MAIN_DENSITY
    name = Name(base.lower() if base in conventions.OTHER_DENSITIES else base, label=name.label)
    return None if name == Name(conventions.MAIN_DENSITY) else name, parameters


def items_of(
    context: Context, nodes: Sequence[Node], *, has_events: bool = False
) -> tuple[Draft, ...]:
    """The arguments on one side of a bar. `x_1, …, x_N` is one of them."""
    items: list[Draft] = []
    pending = list(reversed(nodes))
    while pending:
        node = pending.pop()
        if not is_ellipsis(node):
            items += _items(context, node, has_events=has_events)
        elif items and pending:
            items = _joined(items, _last_member(context, pending.pop()))
        else:
            raise Unreadable("a list of variables must have a first and a last")
    return tuple(items)


def _last_member(context: Context, node: Node) -> Draft:
    use = use_of(node)
    if use is None or len(use.subscripts) != 1:
        raise Unreadable("the ellipsis has no clear pattern", "write it as `x_{1:N}`")
    return variable(symbol(use.name, context.read(use.subscripts[0])))


def _joined(items: list[Draft], last: Draft) -> list[Draft]:
    """Join the members that stand before an ellipsis to the one after it."""

    def is_member(item: Draft) -> bool:
        subject = item.args[0] if is_variable(item) else None
        return bool(subject and subject.args and subject.data == last.args[0].data)

    if not is_member(items[-1]):
        raise Unreadable("the ellipsis has no clear pattern", "write it as `x_{1:N}`")
    first = items.pop()
    while items and is_member(items[-1]):
        first = items.pop()
    ends = (each.args[0].args[0] for each in (first, last))
    return [*items, draft(Pending.SEQUENCE, last.args[0], *ends)]


def _items(context: Context, node: Node, *, has_events: bool) -> Iterator[Draft]:
    node = unbracketed(node)
    if node.kind is Kind.MARK and node.text == "·":
        return
    if node.kind is Kind.GROUP and set(node.text[1:-1]) == {","}:
        yield from items_of(context, node.args)
    elif node.kind is Kind.SET_OPERATION and node.text in "∩∧":
        for each in node.args:
            yield from _items(context, each, has_events=True)
    elif run := sequence_in(context, node):
        yield run
    elif (
        node.kind is Kind.RELATION and node.text == "=" and (use_of(node.args[0]) or not has_events)
    ):
        subject = subject_in(context, node.args[0])
        how = Written.MASS if has_events else Written.VALUED
        yield variable(subject, point_of(context, node.args[1]), how)
    elif node.kind in _EVENTS or _is_complement(node) or (has_events and _is_event(context, node)):
        value, simple = event(context, node), event(context, _complemented(node) or node)
        point = constant(int(_complemented(node) is None))
        is_simple = simple.op == Pending.EVENT
        yield variable(simple.args[0], point, Written.EVENT) if is_simple else value
    else:
        yield _plain(context, node)


def _plain(context: Context, node: Node) -> Draft:
    point = point_of(context, node)
    if use_of(node):
        return variable(symbol_in(context, node), point)
    symbols = symbols_in(point) or [each for each in point.walk() if is_symbol(each)]
    return variable(symbols[0] if symbols else symbol(Name(conventions.ANY_POINT)), point)


def subject_in(context: Context, node: Node) -> Draft:
    """A random variable, or the formula that defines it."""
    if use_of(node) is None:
        return context.read(node)
    value = context.read(node) if context.knows(use_in(context, node).slot) else None
    return value if value and value.op == Op.NAMED else symbol_in(context, node)


def point_of(context: Context, node: Node) -> Draft:
    """A name here is a value of its variable, whatever formula the text has for it."""
    if node.kind is Kind.MARK or node.kind is Kind.WORD:
        return symbol(Name(node.text))
    if use_of(node) is None:
        return context.read(node)
    use = use_in(context, node)
    for split in (use, use.labelled()):
        if (slot := context.find(split.slot)) and slot in context.bound:
            return context.bound[slot](lookup.indices_of(context, split))
    return symbol_in(context, node)


def use_in(context: Context, node: Node) -> Use:
    use = use_of(node)
    assert use is not None
    return lookup.as_unknown(context, use)


def symbol_in(context: Context, node: Node) -> Draft:
    use = use_of(node)
    assert use is not None
    below = use.subscripts
    letters = {name.base for name in names_in(*below)}
    is_place = len(below) == 1 and below[0].kind is not Kind.WORD
    is_count = letters <= conventions.LIKELY_INDICES or all(map(str.isupper, letters))
    if is_place and is_count and all(each.isascii() for each in letters):
        return symbol(use.name, lookup.index_of(context, below[0]))
    return lookup.unknown(context, use_in(context, node))


def sequence_in(context: Context, node: Node) -> Draft | None:
    """`x_{1:T}`, `x_{<t}` and `x_{≤t}`."""
    use = use_of(node)
    if use is None or len(use.subscripts) != 1:
        return None
    below = use.subscripts[0]
    ends = [lookup.index_of(context, each) for each in below.args if each.kind is not Kind.EMPTY]
    if below.kind is Kind.RELATION and below.text in "<≤" and len(ends) == 1:
        ends = [constant(1), difference(ends[0], constant(1)) if below.text == "<" else ends[0]]
    elif below.kind is not Kind.GROUP or below.text != "(:)":
        return None
    return draft(Pending.SEQUENCE, symbol(use.name, ends[1]), *ends)


def _is_event(context: Context, node: Node) -> bool:
    if _complemented(node) or node.kind in (Kind.WORD, Kind.MARK):
        return True
    if node.kind is Kind.JUXTAPOSED:
        return all(_is_event(context, each) for each in node.args)
    use = use_of(node)
    if use is None or use.name.bold or any(map(context.is_index, use.subscripts)):
        return False
    is_class = use.subscripts and use.name.base in conventions.CLASSES
    return use.name.base in conventions.EVENTS and not is_class and use.slot not in context.bound


def _is_complement(node: Node) -> bool:
    return node.text == "complement" or (node.kind is Kind.POWER and bool(_complemented(node)))


def _complemented(node: Node) -> Node | None:
    if node.kind is Kind.POWER and spelling(node.args[1]) in conventions.COMPLEMENTS:
        return node.args[0]
    if node.kind is Kind.SUBSCRIPT and (inner := _complemented(node.args[0])):
        return replace(node, args=(inner, *node.args[1:]))
    if node.kind is Kind.ACCENT and node.text in ("complement", "bar", "prime"):
        use = use_of(node.args[0])
        is_event = use is None or use.name.base in conventions.EVENTS or len(use.name.base) > 1
        return node.args[0] if is_event or node.text == "complement" else None
    return Node(Kind.MARK, "+") if node.kind is Kind.MARK and node.text == "-" else None


def event(context: Context, node: Node) -> Draft:
    """Its indicator."""
    node = unbracketed(node)
    if inner := _complemented(node):
        return complement(event(context, inner))
    if node.kind is Kind.RELATION:
        return comparison(context, node)
    if node.kind in (Kind.SET_OPERATION, Kind.JUXTAPOSED):
        first, *rest = (event(context, each) for each in node.args)
        if node.text in ("∪", "∨"):
            return complement(product(*map(complement, (first, *rest))))
        return product(first, *(map(complement, rest) if node.text == "∖" else rest))
    if node.text in ("∅", "Ω"):
        return constant(int(node.text == "Ω"))
    if node.kind is not Kind.MARK and not use_of(node):
        raise Unreadable(f"the event `{unicode(node)}` cannot be read")
    use = use_of(node)
    return draft(Pending.EVENT, symbol_in(context, node) if use else symbol(Name(node.text)))


def comparison(context: Context, node: Node) -> Draft:
    letters = (each for each in node.args if each.kind is Kind.LETTER and context.is_index(each))
    context = context.giving({Slot(Name(each.text)): fixed(context.read(each)) for each in letters})
    return conditions.choice(context, node, constant(1), constant(0))


def cdf(context: Context, use: Use) -> Draft | None:
    """`F_X(x)`, or `F(x)` where the text has said whose distribution function it is."""
    assert use.arguments is not None
    below = _variables_below(use) if use.name.base == conventions.CDF_OF else None
    subjects = below.args if below else knowledge.cdf_of(context, use.labelled().name)
    if not subjects or len(subjects) > len(use.arguments.args) or "|" in (below or letter("")).text:
        return None
    if any(each in use.arguments.walk() for each in subjects):
        invertible.ask_for(context, use)  # In `F(X)` it is a function, applied to the variable.
    pairs = zip(subjects, use.arguments.args, strict=False)
    events = tuple(comparison(context, Node(Kind.RELATION, "≤", pair)) for pair in pairs)
    text = f"{use.labelled().name}{unicode(use.arguments)}"
    return spelled(text, Mention(outcomes=events).density())


def indicated(context: Context, node: Node) -> Draft | None:
    """`𝟙_A`."""
    sign, *below = node.args
    is_sign = (sign.text == "1" or spelling(sign) in conventions.INDICATORS) and len(below) == 1
    if not is_sign or not (below[0].kind is Kind.SET_OPERATION or _is_event(context, below[0])):
        return None
    arguments = context.work.usage.arguments
    groups = (each for name in conventions.PROBABILITIES for each in arguments.get(Name(name), ()))
    return event(context, below[0]) if bases_in(below[0]) & bases_in(*groups) else None
