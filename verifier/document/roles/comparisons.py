"""Inequalities and approximations."""

from __future__ import annotations

from verifier.document import conventions
from verifier.document.chance_roles import has_chance
from verifier.document.notation.builtins import PRIMITIVES
from verifier.document.notation.defining import (
    defined_by,
)
from verifier.document.notation.forms import (
    is_bound,
    is_elementary,
    is_literal,
    is_zero,
    rounded_decimal,
)
from verifier.document.notation.names import (
    bases_in,
    call_of,
    names_in,
    use_of,
)
from verifier.document.notation.objectives import has_free
from verifier.document.orders import is_expansion
from verifier.document.prose.vocabulary import Cue
from verifier.document.roles.consequences import (
    after_an_arrow,
)
from verifier.document.roles.occurrence import ASIDE, ASSUMING, Occurrence
from verifier.document.roles.role import Casting, Role
from verifier.reading.document import BlockKind
from verifier.reading.syntax import Kind, Node


def of_an_order(at: Occurrence) -> Casting:
    """An expansion is a claim, but `T(n) = O(n²)` may be all that is said of T."""
    use = call_of(at.link.left)
    is_known = use is None or at.is_known(use.labelled().name) or use.name.base.endswith("′")
    is_known |= use is not None and use.arguments is not None and use.name.base in PRIMITIVES
    is_known |= not defined_by(at.link.left, at.link, at.is_index)
    if at.shown.cue in ASSUMING or not (is_known or at.is_concluded):
        return Casting(Role.APPROXIMATION, "an order of growth")
    return Casting(Role.CLAIM, "an expansion")


def of_an_approximation(at: Occurrence) -> Casting:
    link = at.link
    if is_expansion(link, at.sentence):
        return Casting(Role.CLAIM, "an expansion to a stated order")
    for decimal, other in ((link.right, link.left), (link.left, link.right)):
        names = names_in(other)
        is_numeric = all(
            name.base in conventions.BUILT_IN or at.memory.has_value(name) or at.is_known(name)
            for name in names
        )
        is_quantity = not use_of(other) or not at.memory.has_value(names[0])
        if rounded_decimal(decimal) and not is_zero(decimal) and is_numeric and is_quantity:
            if all(each.base in conventions.BUILT_IN for each in names) or "." in _decimal_text(
                decimal
            ):
                return Casting(Role.CLAIM, "≈ between numbers")
    return Casting(Role.APPROXIMATION, "≈")


def of_a_comparison(at: Occurrence) -> Casting:
    shown, links = at.shown, at.chain.links
    if at.chain.arrow:
        return after_an_arrow(at)
    is_hypothesis = shown.cue in ASSUMING or at.is_in(BlockKind.ASSUMPTION)
    is_named = len(links) == 2 and links[0].sign == "=" and use_of(links[0].left) is not None
    is_named &= is_literal(at.link.right) and not (at.is_display or shown.conclusion)
    is_hypothesis |= is_named and at.sentence.says(Cue.LET, Cue.SUPPOSE)
    if is_hypothesis or (shown.trails and len(links) < 3):
        return Casting(Role.ASSUMPTION, at.governor or "a proviso")
    if at.leads_on and len(links) == 1:
        return Casting(Role.ASSUMPTION, "⇒")
    if at.is_closed:
        return Casting(Role.CLAIM, "a display of declared symbols")
    is_derived = shown.conclusion is not None and shown.cue not in ASIDE
    if is_derived and (has_chance(at.link.left) or has_chance(at.link.right)):
        return Casting(Role.CLAIM, at.conclusion)
    if all(map(is_bound, links)) and not at.continues:
        is_known = any(map(at.is_known, names_in(at.link.left, at.link.right)))
        if is_known and at.is_concluded:
            return Casting(Role.UNCLEAR, at.conclusion)
        return Casting(Role.ASSUMPTION, at.governor or "a bound")
    if len(links) == 1 and not (at.continues or shown.conclusion) and _limits_a_parameter(at):
        return Casting(Role.ASSUMPTION, at.governor or "a bound")
    if at.continues or any(each.sign == "=" for each in links):
        return Casting(Role.CLAIM, "a step of a chain")
    is_a_rule = shown.cue is Cue.SATISFIES and at.sentence.says(Cue.ANY)
    if shown.cue in ASIDE and not (at.is_display or is_a_rule):
        return Casting(Role.ASSUMPTION, at.governor)
    is_numeric = is_literal(at.link.left) and is_literal(at.link.right)
    is_restriction = is_literal(at.link.left) or is_literal(at.link.right)
    is_numeric |= not any(map(_has_a_free_name, (at.link.left, at.link.right)))
    is_general = at.sentence.says(Cue.ANY) or at.has_a_proviso
    is_restriction &= not (is_general and len(names_in(at.link.left, at.link.right)) == 1)
    if is_numeric or (at.is_display and not is_restriction):
        return Casting(Role.CLAIM, at.conclusion or "a display")
    return Casting(Role.UNCLEAR, at.conclusion or "an inequality")


def _limits_a_parameter(at: Occurrence) -> bool:
    """`t ≤ 1/L`, which no rule could give, since nothing ties t to the other side."""
    link, use = at.link, use_of(at.link.left)
    if use is None or not is_elementary(link) or use.name in names_in(link.right):
        return False
    return not any(map(at.is_known, names_in(link.left, link.right)))


def _has_a_free_name(side: Node) -> bool:
    return has_free(side, bases_in(side) - conventions.CONSTANTS)


def _decimal_text(side: Node) -> str:
    return "".join(node.text for node in side.walk() if node.kind is Kind.NUMBER)
