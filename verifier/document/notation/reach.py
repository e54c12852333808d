"""The shorter reach that some authors give an operator without brackets."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from verifier.document import conventions
from verifier.document.notation.names import bases_in, call_of, unbracketed, unscripted, use_of
from verifier.document.notation.objectives import has_free
from verifier.reading.syntax import Kind, Node

_PRODUCTS = (Kind.JUXTAPOSED, Kind.TIMES)


def narrowed(node: Node) -> Node:
    """`∏ (aᵢ) c` as `(∏ aᵢ) c`, `ln x eˣ` as `(ln x) eˣ`, and `∇f/g` as `(∇f)/g`."""
    if (args := tuple(map(narrowed, node.args))) != node.args:
        node = replace(node, args=args)
    if outer := _as_an_outer_product(node) or _as_a_quotient(node):
        return outer
    end = _ENDS.get((node.kind, node.text))
    if not (end and node.args[0].kind in _PRODUCTS and (cut := end(node))):
        return node
    body = node.args[0]
    inside, outside = (
        each[0] if len(each) == 1 else replace(body, args=each)
        for each in (body.args[:cut], body.args[cut:])
    )
    return Node(
        Kind.TIMES,
        "·",
        (narrowed(replace(node, args=(inside, *node.args[1:]))), outside),
        span=node.span,
    )


def _as_an_outer_product(node: Node) -> Node | None:
    """`∇a ∇aᵀ`, `∇a (∇a)ᵀ` and `∇a bᵀ` transpose a vector, and not what is differentiated."""
    inner = node.args[0] if node.args else node
    if node.text == "∇" and inner.kind is Kind.TRANSPOSE and use_of(inner.args[0]):
        return replace(inner, args=(replace(node, args=(inner.args[0], *node.args[1:])),))
    if node.kind is Kind.TRANSPOSE and inner.kind is Kind.TIMES and inner.args[0].text == "∇":
        return replace(inner, args=(*inner.args[:-1], replace(node, args=inner.args[-1:])))
    return None


def _as_a_quotient(node: Node) -> Node | None:
    if node.text != "∇" or not node.args:
        return None
    quotient, *variables = node.args
    if quotient.text != "/" or not call_of(quotient.args[0]):
        return None
    above = replace(node, args=(quotient.args[0], *variables))
    return replace(quotient, args=(above, quotient.args[1]), span=node.span)


def _end_of_argument(logarithm: Node) -> int | None:
    factors = logarithm.args[0].args
    ends = (at for at, each in enumerate(factors) if at and _starts_anew(each))
    return next(ends, None) or _end_of_density(factors)


def _end_of_density(factors: Sequence[Node]) -> int | None:
    """`ln p(x) f(x)`, where what follows the density is none."""
    first, *others = (use_of(each) for each in factors[:3:2])
    if not (first and others and others[0]) or factors[1].kind is not Kind.GROUP:
        return None
    densities = conventions.DENSITIES | conventions.POLICIES
    return 2 if first.name.base in densities and others[0].name.base not in densities else None


def _starts_anew(factor: Node) -> bool:
    is_exponential = factor.kind is Kind.POWER and factor.args[0].text == conventions.EULER
    return is_exponential or factor.kind in (Kind.BIG, Kind.INTEGRAL)


def _end_of_factor(product: Node) -> int | None:
    """After brackets, at a dot or at another product, if the index stands no further."""
    body, below = product.args[:2]
    indices = bases_in(below.args[0] if below.kind is Kind.RELATION else below)
    for at, factor in enumerate(body.args[1:], 1):
        is_marked = (
            body.kind is Kind.TIMES
            or factor.kind is Kind.BIG
            or unscripted(body.args[at - 1]).kind is Kind.GROUP
        )
        is_call = body.kind is Kind.JUXTAPOSED and at > 1 and body.args[at - 2].kind is Kind.LETTER
        if (
            is_marked
            and not is_call
            and not any(has_free(each, indices) for each in body.args[at:])
        ):
            return at
    return None


def _end_of_gradient(gradient: Node) -> int | None:
    """After a call, if a sum or another gradient follows, and after a name, if a row does."""
    factors = gradient.args[0].args
    if len(factors) == 2 and use_of(factors[0]):
        return (
            1 if factors[1].kind is Kind.TRANSPOSE or unbracketed(factors[1]).text == "∇" else None
        )
    if len(factors) < 3 or factors[1].kind is not Kind.GROUP:
        return None
    following = unbracketed(unscripted(factors[2]))
    return 2 if following.kind in (Kind.BIG, Kind.INTEGRAL, Kind.DERIVATIVE) else None


_ENDS = {
    (Kind.FUNCTION, "ln"): _end_of_argument,
    (Kind.FUNCTION, "log"): _end_of_argument,
    (Kind.BIG, "prod"): _end_of_factor,
    (Kind.DERIVATIVE, "∇"): _end_of_gradient,
}
