"""Things side by side: which are factors, and which a function with its arguments."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from verifier.document import conventions
from verifier.document.notation.builtins import PRIMITIVES
from verifier.document.notation.forms import has
from verifier.document.notation.names import (
    Name,
    Slot,
    Use,
    call_of,
    is_ellipsis,
    is_minus_one,
    light,
    names_in,
    spelling,
    squared_name,
    unbracketed,
    unscripted,
    use_of,
    whole_name,
)
from verifier.document.notation.sizes import Rank
from verifier.elaborate import complexes, lookup
from verifier.elaborate.context import Context
from verifier.elaborate.drafts import Draft, Pending, Unreadable, draft, named
from verifier.elaborate.expressions import (
    algebra,
    boundaries,
    conditions,
    differentials,
    inverses,
    invertible,
    lists,
    spectra,
    standard,
)
from verifier.elaborate.expressions.progressions import INDEX
from verifier.elaborate.probability import averages, knowledge, mentions
from verifier.elaborate.probability import calls as chance
from verifier.reading.printing import unicode
from verifier.reading.syntax import Kind, Node
from verifier.terms import Op

_SCRIPTS = (Kind.POWER, Kind.TRANSPOSE, Kind.SUBSCRIPT, Kind.FACTORIAL)
_ONE_LESS = {"prime": "", "dot": "", "ddot": "dot"}
"""The marks of a derivative, each with what is left of it when one is taken away."""
_FEW = tuple("123456")
_DELTA = Node(Kind.LETTER, conventions.INCREMENT)
_DERIVATIVE = Node(Kind.LETTER, conventions.DERIVATIVE)


def juxtaposed(context: Context, node: Node) -> Draft:
    if spelled := lists.spelled_product(context, node):
        return spelled
    factors: list[Draft] = []
    pending = list(reversed(node.args))
    while pending:
        head = pending.pop()
        if pending and differentials.is_meant(context, head):
            change, count = differentials.differential(context, pending[::-1])
            factors.append(change)
            del pending[-count:]
            continue
        if _is_derivative_sign(context, head, pending[-2:]):
            function, group = pending.pop(), pending.pop()
            if group.text != "()" or not use_of(group.args[0]):
                raise Unreadable(f"`{head.text}` may be a derivative", "write `d/dx`")
            context.work.guesses[f"`{head.text}` is a derivative"] = None
            call = Node(Kind.JUXTAPOSED, args=(function, group), span=group.span)
            head = Node(Kind.DERIVATIVE, "∂", (call, group.args[0]), span=head.span)
            factors.append(context.read(head))
            continue
        if pending and head.kind is Kind.WORD and head.text in complexes.PARTS:
            factors.append(draft(complexes.PARTS[head.text], context.read(pending.pop())))
            continue
        if pending and _is_a_delta(head) and not _is_a_symbol_here(context, Name(_DELTA.text)):
            head = _increment(pending.pop()) if use_of(unscripted(pending[-1])) else head
        if pending and averages.lacks_brackets(context, head, pending):
            pending = averages.with_brackets(pending)
        if pending and (value := _applied(context, head, pending[-1])):
            value.span = context.site or head.span._replace(end=pending[-1].span.end)
            pending.pop()
        else:
            value = context.read(head)
        factors.append(value)
    return factors[0] if len(factors) == 1 else draft(Op.MUL, *factors)


def _is_derivative_sign(context: Context, head: Node, following: Sequence[Node]) -> bool:
    """The `D` of `Df(x)`, where it is no symbol. `following` is in reverse."""
    if len(following) < 2 or context.sealed or head != _DERIVATIVE:
        return False
    group, function = map(unscripted, following)
    is_call = group.kind is Kind.GROUP and function.text in conventions.DIFFERENTIATED
    work, slot = context.work, Slot(Name(head.text))
    is_symbol = work.knows(slot) or work.setting.sort(slot) or head.text in work.usage.sizes
    return is_call and not function.font and not is_symbol


def _is_a_delta(node: Node) -> bool:
    return node.kind is Kind.LETTER and node.text == _DELTA.text and node.font in ("", "roman")


def _is_a_symbol_here(context: Context, name: Name) -> bool:
    """Whether it is declared, or a term by itself."""
    sums = (x for side in context.work.sides for x in side.walk() if x.kind is Kind.SUM)
    is_a_term = any(whole_name(term) == name for each in sums for term in each.args)
    return is_a_term or context.work.knows(Slot(name))


def _increment(node: Node) -> Node:
    """`Δx²` is the square of one symbol."""
    if node.kind in (Kind.LETTER, Kind.WORD):
        return replace(node, text=_DELTA.text + node.text)
    return replace(node, args=(_increment(node.args[0]), *node.args[1:]))


def bracketed(context: Context, node: Node) -> Draft:
    if node.text == "⟨⟩":
        return averages.angled(context, node, ())
    if node.text in ("[]", "()") and (value := conditions.indicator(context, None, node)):
        return value
    return algebra.group(context, node)


def subscripted(context: Context, node: Node) -> Draft:
    if node.args[0].text == "⟨⟩":
        return averages.angled(context, node.args[0], node.args[1:])
    if value := mentions.indicated(context, node):
        return value
    if node.args[0].text == "⟨,⟩":
        raise Unreadable("an inner product with a subscript may be any inner product")
    return conditions.indicator(context, *node.args[:2]) or algebra.subscripted(context, node)


def _applied(context: Context, head: Node, follower: Node) -> Draft | None:
    """`head` applied to `follower`, if it is a function. Scripts on either act on the result."""
    scripts: list[Node] = []
    while follower.kind in _SCRIPTS:
        scripts.append(follower)
        follower = follower.args[0]
    if follower.kind is not Kind.GROUP or follower.text[0] not in "([{":
        return None
    if not scripts and (flag := conditions.indicator(context, head, follower)):
        return flag
    if composed := _composed(context, head, follower):
        return composed if not scripts else None
    if head.kind is Kind.DERIVATIVE and _repeats_variables(head, follower):
        return context.read(head)
    is_factor = bool(scripts) and scripts[0].kind is Kind.TRANSPOSE
    if (
        head.kind is Kind.DERIVATIVE
        and use_of(head.args[0])
        and call_of(follower.args[0])
        and not is_factor
    ):
        raise Unreadable("the brackets after a derivative may be a factor or a point")
    if _is_a_matrix_before_its_factor(context, head, follower):
        return None
    if head.kind is Kind.POWER and head.args[1].text == "()":
        head = _with_primes(context, head)
    if len(scripts) == 1 and scripts[0].kind is Kind.SUBSCRIPT and head.kind is Kind.LETTER:
        # `s(x)ᵢ` is `sᵢ(x)`, where only that is defined.
        member = Use(Name(head.text), scripts[0].args[1:], follower)
        if context.work.definitions(member.slot) and (entry := lookup.known(context, member)):
            return entry
    square = squared_name(head)
    value = lookup.known(context, replace(square, arguments=follower)) if square else None
    if value is None and head.kind is Kind.POWER and is_minus_one(head.args[1]):
        value = _inverse(context, head, follower)
    while value is None:
        if use := use_of(head):
            value = _call(context, replace(use, arguments=follower), head)
            break
        if head.kind not in (Kind.POWER, Kind.TRANSPOSE):
            break
        scripts.append(head)
        head = head.args[0]
    for script in reversed(scripts) if value else ():
        assert value is not None
        if script.kind is Kind.TRANSPOSE:
            value = draft(Op.TRANSPOSE, value)
        elif script.kind is Kind.POWER:
            value = algebra.raised(context, value, script.args[1])
        elif script.kind is Kind.SUBSCRIPT:
            value = algebra.entry_of(context, script, value)
        else:
            return algebra.unsupported(context, script)
    return value


def _composed(context: Context, head: Node, group: Node) -> Draft | None:
    if not (functions := _composition(context, head)):
        return None
    for function in reversed(functions):
        call = Node(Kind.JUXTAPOSED, args=(function, group), span=group.span)
        group = Node(Kind.GROUP, "()", (call,), span=group.span)
    return context.read(group)


def _composition(context: Context, head: Node) -> Sequence[Node]:
    """The functions of `(f ∘ g)`, or of `f²` where the text calls that a composition."""
    usage, inner = context.work.usage, unbracketed(head)
    if head.kind is Kind.POWER and head.args[0].text in usage.iterated:
        count = head.args[1]
        if count.kind is Kind.NUMBER and count.text in _FEW:
            return head.args[:1] * int(count.text)
        if not is_minus_one(count):
            raise Unreadable("a function can be iterated only from 1 to 6 times")
    if head.kind is not Kind.GROUP or inner.kind is not Kind.TIMES or inner.text != "∘":
        return ()
    names = map(whole_name, inner.args)
    known = (x and (usage.is_function(x) or x.base in conventions.DIFFERENTIATED) for x in names)
    return inner.args if all(known) else ()


def _inverse(context: Context, head: Node, group: Node) -> Draft | None:
    """`h⁻¹(v)` is the inverse function, but `A⁻¹(t)` the inverse of the matrix `A(t)`."""
    function, use = head.args[0], use_of(head.args[0])
    if use is None or (value := _call(context, replace(use, arguments=group), function)) is None:
        return None
    inside = call_of(group.args[0])
    if len(group.args) == 1 and inside and inside.arguments and len(inside.arguments.args) == 1:
        if replace(inside, arguments=None) == use:
            return context.read(inside.arguments.args[0])
    inner, variable = context.binding(INDEX)
    general = replace(group, args=(Node(Kind.LETTER, INDEX.base), *group.args[1:]))
    formula, point = _applied(inner, function, general), context.read(group.args[0])
    solution = inverses.solved(formula, variable.data, point) if formula else None
    if solution is None and len(group.args) == 1:
        if use.name.letter.islower() or _is_a_cdf(context, use):
            invertible.ask_for(context, use)
    found = [named(spelling(head) + "({0})", solution, point)] if solution else []
    if use.name.letter.isupper():
        return draft(Pending.MATRIX_INVERSE, value, *found)
    if not found:
        raise Unreadable(f"the inverse of the function `{use.name}` is not known")
    return found[0]


def _is_a_cdf(context: Context, use: Use) -> bool:
    """And no matrix, as the Fisher information `F(θ)` is."""
    is_said = bool(knowledge.cdf_of(context, use.name)) or knowledge.speaks_of_a_cdf(context)
    is_labelled = any(each.kind is Kind.LETTER and each.text.isupper() for each in use.subscripts)
    return use.name.base == conventions.CDF_OF and (is_said or is_labelled)


def _with_primes(context: Context, head: Node) -> Node:
    """`f⁽²⁾` is `f″`, where f is defined as a function, or the link has an `f′`."""
    function, order, use = head.args[0], head.args[1].args[0], use_of(head.args[0])
    definitions = context.work.definitions(use.slot) if use else ()
    first = Node(Kind.ACCENT, "prime", (function,))
    has_a_prime = any(first in side.walk() for side in context.work.sides)
    if not (has_a_prime or any(each.use.arguments for each in definitions)):
        return head
    if order.kind is not Kind.NUMBER or order.text not in _FEW:
        raise Unreadable("the order of a derivative must be a number from 1 to 6")
    for _ in range(int(order.text)):
        function = Node(Kind.ACCENT, "prime", (function,), span=head.span)
    return function


def _is_a_matrix_before_its_factor(context: Context, head: Node, group: Node) -> bool:
    """`Φᵀ(y − t)` and `xᵀP(y − t)` are products, whatever function has that name elsewhere."""
    is_transposed = head.kind is Kind.TRANSPOSE
    use, inside = use_of(head.args[0] if is_transposed else head), group.args[0]
    is_compound = inside.kind is Kind.SUM or has(inside, Kind.TRANSPOSE)
    is_a_form = is_transposed and inside.kind is Kind.SUM and _is_of_matrices(inside)
    if not (use and (use.name.letter.isupper() or is_a_form) and is_compound) or group.args[1:]:
        return False
    work, slot = context.work, use.labelled().slot
    if is_transposed or len(use.name.base) > 1 or head.font in ("roman", "bb", "cal"):
        return is_transposed
    is_a_function = slot in work.declared.functions or any(
        each.use.arguments for each in work.definitions(slot)
    )
    is_used_as_one = use.name.base not in {*conventions.MOMENTS, *PRIMITIVES} and (
        (slot, Rank.MATRIX) in work.usage.own_clues
    )
    return not is_a_function and (is_used_as_one or work.setting.firm_rank(slot) is Rank.MATRIX)


def _is_of_matrices(node: Node) -> bool:
    return all(name.bold and name.letter.isupper() for name in names_in(node))


def _repeats_variables(derivative: Node, group: Node) -> bool:
    """Whether the brackets in `df/dx (x)` only say where the derivative is taken."""
    return all(map(use_of, group.args)) and derivative.args[1] in group.args


def _call(context: Context, use: Use, head: Node) -> Draft | None:
    group = use.arguments
    assert group is not None
    if len(group.args) == 1 and _is_a_factor_in(group.args[0], head) and head.font != "roman":
        return None
    if value := invertible.call(context, use):
        return value
    if context.is_abstract and (value := chance.call(context, use, head, is_symbol=False)):
        return value
    if value := lookup.known(context, use) or _primed(context, use, head):
        return value
    bare = replace(use, arguments=None)
    is_symbol = _is_symbol(context, bare) and not _is_stated_as_written(context, use)
    if value := chance.call(context, use, head, is_symbol=is_symbol):
        return value
    if not is_symbol and not use.subscripts and (value := standard.call(context, use, group)):
        return value
    if not is_symbol and (value := spectra.call(context, use) or standard.component(context, use)):
        return value
    simple = all(use_of(item) or item.kind is Kind.NUMBER for item in group.args)
    usage = context.work.usage
    if is_symbol and simple and _mentions(context, bare, group):
        return lookup.resolve(context, bare)
    stated = bare.slot not in context.bound and not context.work.declared.knows(bare.slot)
    pointless = simple and stated and not usage.is_variable(use.name) and use_of(group.args[0])
    if is_symbol and len(group.args) == 1 and not pointless:
        return None
    usual = use.name.letter in conventions.FUNCTION_LETTERS or usage.is_function(use.name)
    usual &= not usage.is_variable(use.name)
    usual &= usage.is_function(use.name) or use.name not in usage.operands
    if context.work.setting.firm_rank(Slot(use.name)) is Rank.SCALAR and not simple:
        usual &= usage.is_function(use.name)
    if use.name == Name(conventions.CHOICES) and len(group.args) == 2 and not use.subscripts:
        if algebra.is_count(*group.args):
            return draft(Op.BINOMIAL, *map(context.read, group.args))
    is_a_count = use.name.base.islower() and use.name.base in conventions.COUNTS
    if is_a_count and len(group.args) == 1 and use.name in usage.operands and not use.subscripts:
        return None
    named_function = len(use.name.base) > 2 and use.name.base.isascii()
    if len(group.args) > 1 or simple or usual or named_function:
        return _arbitrary(context, use, group)
    return None


def _is_a_factor_in(argument: Node, head: Node) -> bool:
    """Whether the name stands by itself inside the brackets, as in `y(1 − y)`."""
    if argument.kind is Kind.JUXTAPOSED:
        pairs = zip(argument.args, (*argument.args[1:], None), strict=True)
        uncalled = (a for a, after in pairs if not (after and unscripted(after).kind is Kind.GROUP))
        return any(_is_a_factor_in(each, head) for each in uncalled)
    if inner := use_of(argument):
        outer = use_of(head)
        return outer is not None and inner.slot == outer.slot
    return any(_is_a_factor_in(each, head) for each in argument.args)


def _is_symbol(context: Context, use: Use) -> bool:
    """Whether the name has a value by itself, so that brackets after it may be a factor."""
    for split in (use.labelled(), use):
        slot = context.find(split.slot)
        if slot is None:
            continue
        definitions = context.work.definitions(slot)
        if slot in context.bound or any(each.use.arguments is None for each in definitions):
            return True
        if slot in context.work.declared.shapes and slot not in context.work.declared.functions:
            return True
    declared = context.work.declared
    return not context.sealed and not use.subscripts and use.name.base in declared.sizes


def _is_stated_as_written(context: Context, use: Use) -> bool:
    """Whether the text gives this very call a value, as `p(C_1) = p` does beside the symbol `p`."""
    stated = context.work.stated(use.slot) if not context.work.declared.knows(use.slot) else ()
    calls = (each.use.arguments for each in stated if each.use.arguments)
    return use.arguments is not None and light(use.arguments) in map(light, calls)


def _mentions(context: Context, use: Use, group: Node) -> bool:
    """Whether `L(w)` only recalls that `L`, which is defined without arguments, depends on `w`."""
    slot = use.labelled().slot
    if slot in context.bound or slot in context.work.declared.shapes:
        return False
    if not context.work.definitions(slot):
        return False
    free = {each.name for each in lookup.resolve(context, use).free}
    return all(whole_name(item) in free for item in group.args)


def _primed(context: Context, use: Use, head: Node) -> Draft | None:
    """`f'(a)`: the derivative of a function of one argument."""
    core = head.args[0] if head.kind is Kind.SUBSCRIPT else head
    group = use.arguments
    if core.kind is not Kind.ACCENT or core.text not in _ONE_LESS or not group or group.args[1:]:
        return None
    lower = replace(core, text=_ONE_LESS[core.text]) if _ONE_LESS[core.text] else core.args[0]
    unprimed = lower if core is head else replace(head, args=(lower, *head.args[1:]))
    # A density is known by the letter of its argument.
    own = whole_name(group.args[0]) if group.args[0].kind is Kind.LETTER else None
    name = own if own and use.name.letter in conventions.DENSITIES else INDEX
    inner, variable = context.binding(name)
    stand_in = Node(Kind.LETTER, name.base, font="bold" if name.bold else "")
    call = (unprimed, replace(group, args=(stand_in,)))
    body = _applied(inner, *call)
    if body is None:
        return None
    point = context.read(group.args[0])
    slope = draft(Op.DERIVATIVE, body, variable)
    is_of_numbers = use.name.letter in conventions.ACTIVATIONS or len(use.name.base) > 3
    is_of_numbers |= standard.is_activation(context, use)
    value = draft(Pending.EACH if is_of_numbers else Pending.LET, variable, slope, point)
    return named(spelling(head) + "({0})", value, point)


def _moving_parameters(context: Context, use: Use) -> tuple[Node, ...]:
    """The θ of `f_θ(x)` is an argument, where the link differentiates by it."""
    slopes = (x for side in context.work.sides for x in side.walk() if x.kind is Kind.DERIVATIVE)
    variables = {each for slope in slopes for each in slope.args[1:] if each.kind is Kind.LETTER}
    is_moving = len(use.subscripts) == 1 and use.subscripts[0] in variables
    is_an_argument = use.arguments is not None and not {*use.subscripts}.isdisjoint(
        use.arguments.walk()
    )
    return (
        use.subscripts
        if is_moving and not is_an_argument and not context.is_index(use.subscripts[0])
        else ()
    )


def _arbitrary(context: Context, use: Use, group: Node) -> Draft:
    """An undefined function stands for any function."""
    if use.name.base in conventions.ORDERS or any(map(is_ellipsis, group.args)):
        raise Unreadable(f"`{use.name}{unicode(group)}` has no exact value")
    if parameters := _moving_parameters(context, use):
        marks = group.text[:-1] + ";" + group.text[-1]
        name = use.labelled().name
        return lookup.unknown(
            context, Use(name, (), replace(group, text=marks, args=group.args + parameters))
        )
    use = lookup.as_unknown(context, use)
    if len(group.args) == 1 and standard.is_activation(context, use):
        inner, entry = context.binding(INDEX)
        general = replace(group, args=(Node(Kind.LETTER, INDEX.base),))
        value, whole = (
            lookup.unknown(inner, replace(use, arguments=general)),
            context.read(group.args[0]),
        )
        return named(f"{use.name}({{0}})", draft(Pending.EACH, entry, value, whole), whole)
    return boundaries.through_its_values(context, use) or lookup.unknown(context, use)
