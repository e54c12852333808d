"""Which earlier equation a link solves, or follows from."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import filterfalse
from typing import NamedTuple

from verifier.document import conventions
from verifier.document.facts import Fact, Relation
from verifier.document.memory import Equation, whole_names
from verifier.document.notation.forms import ZERO, is_literal, is_unnamed_constant
from verifier.document.notation.names import (
    EMPTY,
    Name,
    Use,
    bases_in,
    call_of,
    letter,
    light,
    unbracketed,
    use_of,
    uses_in,
)
from verifier.reading.syntax import Kind, Link, Node

_VARIATION = Node(Kind.WORD, "variation")


class Premise(NamedTuple):
    fact: Fact[Relation]
    is_implied: bool = False
    """Whether an arrow leads from it, so that every solution counts and not just one."""
    root: Fact[Relation] | None = None
    """The same condition on the derivative itself. It rests on the steps that work that out."""


def plain(name: Name) -> Name:
    """The variable of which `ŵ`, `w*` or `w_ML` is a value."""
    return Name(name.letter)


def is_marked(name: Name) -> bool:
    return any(mark in name.base for mark in conventions.OPTIMUM_MARKS)


def unknown_in(link: Link, answer: Use) -> Name | None:
    """The symbol of an equation that a name is a value of."""
    names = whole_names(link.left, link.right)
    own = answer.name._replace(bold=False)
    for name in (own, plain(own)._replace(label=own.label), plain(own)):
        if name in names and (name == own or conventions.MEAN_ACCENT not in own.base):
            is_numbered = own.label and not name.label and not _is_a_word(own.label)
            return (
                None
                if is_numbered and not conventions.OPTIMUM_LABELS.issuperset(own.label)
                else name
            )
    return None


def _is_a_word(label: str) -> bool:
    return len(label) > 1 and label.isalpha() and label.isascii() and label not in ("ab", "ij")


def aliases(link: Link, premise: Link) -> dict[Name, Node]:
    """How the premise writes each name of the link that is a value of one of its variables."""
    theirs = whole_names(premise.left, premise.right)
    written = {
        use.labelled().name._replace(bold=False): node
        for node in premise.walk()
        if (use := use_of(node))
    }
    ours = {
        use.labelled().name._replace(bold=False)
        for side in (link.left, link.right)
        for use in uses_in(side)
    }
    found: dict[Name, Node] = {}
    for use in filter(None, map(use_of, link.walk())):
        for each in (use.labelled(), replace(use, subscripts=())):
            name = each.name._replace(bold=False)
            is_answer = is_marked(name) or _is_a_word(name.label) or use in _subjects(link)
            is_answer &= plain(name) not in ours or name.label != ""
            if name not in theirs and is_answer and (unknown := unknown_in(premise, each)):
                found[each.name] = written.get(unknown) or letter(unknown.base)
                break
    # `w^new` and `w^old` are two values, as in an update.
    counts = Counter(found.values())
    return {name: node for name, node in found.items() if counts[node] == 1}


def _subjects(link: Link) -> Iterator[Use]:
    return filter(None, map(use_of, link.left.walk()))


def solved_by(answer: Use, equations: Sequence[Equation]) -> list[Premise]:
    """The latest equation that has the unknown, and the condition from which that one came."""
    having = [each for each in equations if _has_unknown(each.fact.body.link, answer)]
    roots = [each for each in having if each.is_condition and not each.is_derived]
    return [Premise(each.fact) for each in dict.fromkeys((*having[-1:], *roots[-1:]))]


def _has_unknown(link: Link, answer: Use) -> bool:
    return unknown_in(link, answer) is not None


def follows_from(link: Link, equations: Sequence[Equation]) -> list[Premise]:
    """The equation just before, if the link is made of much the same letters; and its source."""
    ours = _letters(link)
    related = [
        each for each in equations if len(ours & _letters(each.fact.body.link)) * 2 >= len(ours)
    ]
    related = [each for each in related if not _is_repeated(link, each.fact.body.link)]
    if not ours or not related or related[-1] not in list(equations)[-2:]:
        return []
    roots = [each for each in related if each.is_condition and not each.is_derived]
    return [Premise(each.fact) for each in dict.fromkeys((related[-1], *roots[-1:]))]


def _letters(link: Link) -> set[str]:
    return {base[0] for base in bases_in(link.left, link.right) - conventions.CONSTANTS}


def _is_repeated(link: Link, other: Link) -> bool:
    return {light(link.left), light(link.right)} == {light(other.left), light(other.right)}


def set_to_zero(expression: Node, link: Link) -> Link:
    """The condition that "setting this to zero" speaks of."""
    return replace(link, left=expression, sign="=", right=ZERO)


def stationary(objective: Node, unknown: Node, link: Link) -> Link:
    """The condition that "maximising this" speaks of."""
    slope = Node(Kind.DERIVATIVE, "∂", (objective, unknown), span=objective.span)
    return set_to_zero(slope, link)


class Best(NamedTuple):
    """What a link says the best function is."""

    use: Use
    """Without the mark of an optimum."""
    value: Node
    is_unscaled: bool
    """Whether a factor is left open."""


def best_function(link: Link) -> Best | None:
    """Of `f*(x) = …`, `q(z) ∝ …` or `ln q*(z) = … + const`."""
    left, value = link.left, link.right
    is_unscaled = link.sign == "∝"
    if left.kind is Kind.FUNCTION and left.text in ("ln", "log") and link.sign == "=":
        terms = value.args if value.kind is Kind.SUM else (value,)
        kept = tuple(filterfalse(is_unnamed_constant, terms))
        exponent = Node(Kind.GROUP, "()", (Node(Kind.SUM, args=kept or (ZERO,)),))
        value = Node(Kind.FUNCTION, "exp", (exponent, EMPTY), span=value.span)
        left, is_unscaled = unbracketed(left.args[0]), kept != terms
    use = call_of(left)
    if use is None or use.arguments is None or not all(map(use_of, use.arguments.args)):
        return None
    name = use.name._replace(base=use.name.letter) if is_marked(use.name) else use.name
    return Best(replace(use, name=name), value, is_unscaled)


def stationary_in_a_function(objective: Node, link: Link) -> Link:
    """The condition that its first variation is zero."""
    whole = Node(Kind.GROUP, "()", (objective,), span=objective.span)
    return set_to_zero(Node(Kind.JUXTAPOSED, args=(_VARIATION, whole), span=objective.span), link)


def varied_in(premise: Link) -> Node | None:
    """The objective, if the premise is one of those."""
    head, *rest = premise.left.args or (EMPTY,)
    return rest[0].args[0] if head == _VARIATION else None


def is_equation(link: Link) -> bool:
    """Whether something could be solved for in it."""
    return link.sign == "=" and not (is_literal(link.left) and is_literal(link.right))
