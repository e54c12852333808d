"""The functions that need no definition."""

from __future__ import annotations

from verifier.document import conventions
from verifier.document.facts import LogarithmBase
from verifier.document.notation.builtins import FUNCTIONS, OF_A_DIMENSION, OF_VECTORS, PRIMITIVES
from verifier.document.notation.forms import lists_entries
from verifier.document.notation.names import (
    Name,
    Slot,
    Use,
    free_indices,
    is_ellipsis,
    is_number,
)
from verifier.document.notation.objectives import OPTIMA
from verifier.document.notation.sizes import dim_of
from verifier.document.visibility import NO_SUBJECT
from verifier.elaborate import lookup
from verifier.elaborate.context import Context
from verifier.elaborate.drafts import Draft, Unreadable, constant, draft
from verifier.elaborate.expressions import (
    algebra,
    builtins,
    lists,
    optima,
)
from verifier.reading.syntax import Kind, Node
from verifier.terms import Op

_EXTREMES = {"min": (Op.MIN, Op.MINIMUM), "max": (Op.MAX, Op.MAXIMUM)}


def is_activation(context: Context, use: Use) -> bool:
    """Whether a function acts on each entry: the link has its prime in a Hadamard product."""
    nodes = (each for side in context.work.sides for each in side.walk())
    return any(each.text in ("⊙", "∘", "diag") for each in nodes) and _is_primed(context, use)


def _is_primed(context: Context, use: Use) -> bool:
    nodes = (each for side in context.work.sides for each in side.walk())
    return any(each.text == "prime" and each.args[0].text == use.name.letter for each in nodes)


def call(context: Context, use: Use, group: Node) -> Draft | None:
    """A function that needs no definition. A single letter is one only where it is no variable."""
    base, usage = use.name.base, context.work.usage
    if use.name.bold or (len(base) == 1 and not context.sealed and usage.is_variable(use.name)):
        if not (
            usage.is_function(use.name)
            and base in conventions.ALWAYS_FUNCTIONS
            and _is_scalar_like(group)
        ):
            return None
    if (
        base == conventions.SMALL_GAMMA
        and context.work.usage.is_function(use.name)
        and len(group.args) == 1
    ):
        context.work.guesses["γ(·) is the gamma function"] = None
        base = conventions.GAMMA_FUNCTION
    if base in OF_VECTORS and len(group.args) == 1:
        return builtins.along(OF_VECTORS[base], context, base, context.read(group.args[0]))
    if base in PRIMITIVES or base in _EXTREMES:
        return _primitive(context, base, group)
    if base in conventions.FUNCTIONS_IF_NAMED - usage.spoken:
        return None
    if base in FUNCTIONS and len(FUNCTIONS[base].parameters) == len(group.args):
        if len(base) == 1:
            # What holds for any activation and its derivative holds for the usual one.
            is_general = _is_primed(context, use) and base in conventions.ACTIVATIONS
            is_sure = is_general or base in usage.spoken
            notes = context.work.conventions if is_sure else context.work.guesses
            notes[f"{base}(·) has its usual meaning"] = None
        arguments = [_argument(context, each) for each in group.args]
        if len(arguments) == 1 and not context.sealed and group.args[0].kind is not Kind.NUMBER:
            return builtins.to_each(FUNCTIONS[base], context, base, arguments[0])
        return builtins.applied(FUNCTIONS[base], context, base, arguments)
    return None


def component(context: Context, use: Use) -> Draft | None:
    """`softmaxᵢ(z)`, or the multivariate `Γₚ(a)`."""
    base = use.name.base
    if len(use.subscripts) != 1 or use.arguments is None:
        return None
    if base in OF_A_DIMENSION and _is_a_dimension(context, use):
        arguments = [context.read(each) for each in (*use.arguments.args, *use.subscripts)]
        context.work.guesses[f"{base} with a subscript is the multivariate function"] = None
        return builtins.applied(OF_A_DIMENSION[base], context, base, arguments)
    if base not in OF_VECTORS:
        return None
    whole = call(context, use, use.arguments)
    return whole and draft(Op.ENTRY, whole, *lookup.indices_of(context, use))


def _is_a_dimension(context: Context, use: Use) -> bool:
    below = use.subscripts[0]
    is_single = use.arguments is not None and len(use.arguments.args) == 1
    has_gammas = conventions.GAMMA_FUNCTION in context.work.usage.letters
    return (
        is_single and has_gammas and below.text in conventions.SIZES and not context.is_index(below)
    )


def _is_scalar_like(group: Node) -> bool:
    return not any(node.font == "bold" for node in group.walk())


def function(context: Context, node: Node) -> Draft:
    argument, below = node.args
    if node.text == "log" and below.kind is Kind.EMPTY:
        below = _base(context) or below
    if below.kind is not Kind.EMPTY:
        if node.text != "log":
            return algebra.unsupported(context, node)
        return draft(
            Op.DIV, draft(Op.LN, context.read(argument)), draft(Op.LN, context.read(below))
        )
    if node.text in OPTIMA and (node.text not in _EXTREMES or argument.text[1:2] in (":", "|")):
        return optima.unscripted_optimum(context, node)
    if node.text in ("det", "tr") and lists_entries(argument):
        raise Unreadable("an entry in brackets may stand for its matrix", "name the matrix")
    is_group = argument.kind is Kind.GROUP and argument.text[0] in "([{"
    group = argument if is_group else Node(Kind.GROUP, "()", (argument,), span=argument.span)
    use = Use(Name(node.text), (), group)
    if context.knows(use.slot) and (value := lookup.known(context, use)):
        return value
    return call(context, use, group) or algebra.unsupported(context, node)


def _base(context: Context) -> Node | None:
    for fact in context.work.facts(LogarithmBase, [NO_SUBJECT]):
        if fact.body.base.text == conventions.EULER:
            return None
        context.work.use(fact)
        return fact.body.base
    return Node(Kind.NUMBER, "2") if context.work.choices.base_two else None


def _primitive(context: Context, name: str, group: Node) -> Draft | None:
    items = group.args
    if name in _EXTREMES and len(items) > 1:
        of_two, of_many = _EXTREMES[name]
        if any(map(is_ellipsis, items)):
            return lists.spelled_out(context, of_many, items)
        # This 0 stands for each entry, and must not take a shape of its own.
        result, *rest = (constant(0) if is_number(x, "0") else context.read(x) for x in items)
        for value in rest:
            result = draft(of_two, result, value)
        return result
    op = PRIMITIVES.get(name)
    if op == Op.DIAG and len(items) > 1:
        return draft(Op.DIAG, lists.column(context, items))
    if op is None or len(items) != 1:
        return None
    if op == Op.DIAG and (members := _members(context, items[0])):
        return draft(Op.DIAG, members)
    value = _argument(context, items[0])
    return draft(op, value)


def _argument(context: Context, node: Node) -> Draft:
    """A plain 0 in a function's brackets is a number."""
    return constant(0) if is_number(node, "0") and not node.font else context.read(node)


def _members(context: Context, node: Node) -> Draft | None:
    """The `α_i` of `diag(α_i)`, as a column, where the index stands nowhere else."""
    letters = {each for each in free_indices(node) if context.work.is_index(each)}
    ends = context.work.declared.ranges.get(min(letters)) if len(letters) == 1 else None
    if not ends or Slot(Name(min(letters))) in context.bound or not is_number(ends[0], "1"):
        return None
    if (count := dim_of(ends[1])) is None or any(each.font == "bold" for each in node.walk()):
        return None
    inner, index = context.binding(Name(min(letters)), integer=True)
    return draft(Op.STACK, index, inner.read(node), data=count)
