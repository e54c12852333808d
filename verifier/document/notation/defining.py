"""What a link of the running text could define, by its form alone."""

from __future__ import annotations

from dataclasses import replace

from verifier.document import conventions
from verifier.document.notation.builtins import DISTRIBUTIONS, GAUSSIANS, PRIMITIVES
from verifier.document.notation.definitions import (
    Definition,
    Form,
    IsIndex,
    definitions_in,
    is_density,
    kinship,
    match,
    with_indices,
)
from verifier.document.notation.forms import calculates, is_literal
from verifier.document.notation.laws import with_point
from verifier.document.notation.names import (
    bases_in,
    call_of,
    is_minus_one,
    names_in,
    squared_name,
    use_of,
    uses_in,
)
from verifier.document.notation.objectives import has_free
from verifier.reading.syntax import Kind, Link, Node


def defined_by(subject: Node, link: Link, is_index: IsIndex) -> list[Definition]:
    """The definitions that `subject = link.right` would be."""
    right = with_point(link, subject).right
    if right.kind is Kind.LIST:
        return []
    found = definitions_in(subject, right, link, is_index, explicit=False)
    is_partition = any(each.form is Form.PART for each in found)
    if is_partition and not (use_of(right) or _is_inverse(right)):
        return []
    return [each for each in found if _is_simple(each)]


def named_in_passing(link: Link) -> Node | None:
    """The `J(w)` of `min_w J(w) = ‖y − Xw‖²`, or the `sᵢ(x)` of `s(x)ᵢ = …`."""
    match link.left:
        case Node(Kind.JUXTAPOSED, _, (head, Node(Kind.SUBSCRIPT, _, (group, index)) as entry)):
            if head.kind is Kind.LETTER and group.text == "()" and all(map(use_of, group.args)):
                return replace(link.left, args=(replace(entry, args=(head, index)), group))
        case Node(Kind.BIG, "min" | "max", (objective, variable, Node(Kind.EMPTY))):
            use, own = call_of(objective), set(names_in(variable))
            is_free = own <= set(names_in(link.right)) and has_free(link.right, bases_in(variable))
            if use and use.arguments and own <= set(names_in(use.arguments)) and is_free:
                return objective
    return None


def defined_in_reverse(link: Link, is_index: IsIndex) -> list[Definition]:
    """`Λ = Σ⁻¹` also defines Σ, but `P* = P⁻¹` is a property of P."""
    if not _is_inverse(link.right):
        return []
    inner = link.right.args[0]
    if len({use.name.letter for use in (use_of(link.left), use_of(inner)) if use}) < 2:
        return []
    inverse = replace(link.right, args=(link.left, link.right.args[1]))
    return definitions_in(inner, inverse, link, is_index, explicit=False)


def _is_inverse(node: Node) -> bool:
    is_power = node.kind is Kind.POWER and is_minus_one(node.args[1])
    return is_power and use_of(node.args[0]) is not None


def _is_simple(definition: Definition) -> bool:
    """`f(x)`, `f(0)` and `E[X²]` can be given a value, but `f(x + y)` only be described."""
    use = definition.use
    if use.arguments is None or is_density(use) or use.name.base in conventions.MOMENTS:
        return use.arguments is None or use.name.base not in GAUSSIANS
    if use.name.base in GAUSSIANS and ";" in use.arguments.text:
        return False
    items = use.arguments.args
    return all(each.kind is Kind.NUMBER or use_of(each) or squared_name(each) for each in items)


def is_recursive(definition: Definition) -> bool:
    """Whether the name stands on both sides, as in an update or an equation to be solved."""
    use = definition.use
    mentions = list(uses_in(definition.body))
    if use.arguments is None:
        letters = {node.text for node in use.subscripts}
        return any(with_indices(each, letters.__contains__).slot == use.slot for each in mentions)
    if is_density(use) or use.name.base in conventions.MOMENTS:
        return False
    return any(each.labelled().name == use.labelled().name for each in mentions)


def covers(known: Definition, new: Definition) -> bool:
    """Whether a definition already gives a value to the left side of another."""
    found = match(known, new.use, str.islower)
    if found is None or new.use.name.base not in conventions.DENSITIES:
        return found is not None
    values = (found[name] for name in known.parameters)
    computed = [not use_of(each) and each.kind is not Kind.RELATION for each in values]
    scores = zip(kinship(known, found), computed, strict=True)
    return all(score == 2 or is_computed for score, is_computed in scores)


def has_a_meaning(definition: Definition) -> bool:
    """Whether the left side has a value without being defined: π, `Γ(x)`, `f′(x)` or `E[X]`."""
    use, base = definition.use, definition.use.name.base
    if base.endswith("†"):
        return True
    if base == conventions.KRONECKER_DELTA and len(use.subscripts) == 2:
        return is_literal(definition.body)
    if use.arguments is None:
        is_constant = (
            base in (conventions.PI, conventions.EULER) and use.labelled().slot == use.slot
        )
        is_closed = calculates(definition.body) or len(names_in(definition.body)) < 1
        is_closed &= definition.body.kind is not Kind.MATRIX and "," not in definition.body.text
        return is_constant and not (use.name.label or use.name.bold) and is_closed
    if (
        base.endswith(conventions.SLOPES)
        or base in PRIMITIVES.keys() - conventions.ALSO_PLAIN_FUNCTIONS
    ):
        return True
    is_moment = base in conventions.AVERAGES and not definition.parameters
    return is_moment or (base in DISTRIBUTIONS and (len(base) > 1 or not base.isascii()))
