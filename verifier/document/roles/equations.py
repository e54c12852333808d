"""Equations of which neither side is a name: identities, conditions and constraints."""

from __future__ import annotations

from dataclasses import replace

from verifier.document import conventions
from verifier.document.chance_roles import has_chance
from verifier.document.notation.defining import (
    defined_by,
)
from verifier.document.notation.forms import (
    calculates,
    has,
    is_constraint,
    is_literal,
    is_transcendental,
    is_zero,
)
from verifier.document.notation.names import (
    call_of,
    is_minus_one,
    names_in,
    spelling,
    unbracketed,
    use_of,
)
from verifier.document.prose.english import RESTATING
from verifier.document.prose.vocabulary import Cue
from verifier.document.roles.consequences import (
    after_an_arrow,
    as_stationary,
    is_condition,
    is_solved_next,
    premises_of,
)
from verifier.document.roles.occurrence import ASIDE, ASSUMING, Occurrence
from verifier.document.roles.role import SOLVED_NEXT, Casting, Role
from verifier.reading.document import BlockKind
from verifier.reading.syntax import Kind, Link, Node

_MEANINGLESS = (Cue.UNKNOWN, Cue.COMMA, Cue.COLON)


def set_equal(at: Occurrence) -> Casting | None:
    """A chain that ends in `= 0`, where that is a condition and no result."""
    link = at.link
    if is_literal(link.left):
        return None
    if at.shown.cue in (Cue.SUPPOSE, Cue.LET) or at.leads_on:
        return Casting(Role.ASSUMPTION, at.governor or "⇒")
    if not is_zero(link.right) or at.chain.arrow:
        return None
    if word := at.word(Cue.SOLVE, Cue.VANISHES, Cue.OPTIMISE, Cue.SUPPOSE):
        return Casting(Role.ASSUMPTION, word)
    if is_solved_next(at):
        return Casting(Role.ASSUMPTION, SOLVED_NEXT)
    if has(at.chain.links[0].left, Kind.DERIVATIVE) and not at.is_closed:
        slope = at.chain.links[0].left
        is_written_out = slope.kind is Kind.DERIVATIVE and not call_of(unbracketed(slope.args[0]))
        if is_written_out and at.has_a_proviso:
            return None
        role = Role.UNCLEAR if at.shown.is_concluded or is_written_out else Role.ASSUMPTION
        return Casting(role, "a derivative set to zero")
    return None if at.is_closed else Casting(Role.UNCLEAR, "= 0")


def as_a_name(at: Occurrence, name: Node, value: Node) -> Casting | None:
    """`… = γ`, where the text has never had that name."""
    use = use_of(name)
    if use is None or at.memory.is_mentioned(use.labelled().name) or is_literal(value):
        return None
    if use.subscripts and at.shown.conclusion and at.memory.is_mentioned(use.name):
        if all(at.usage.is_index(each.text) for each in use.subscripts):
            return None
    if use.name.base in conventions.BUILT_IN - {conventions.DEVIATION} and not use.subscripts:
        return None
    if at.own.explains(name) or at.book.explains(name) or use.name in names_in(value):
        return None
    if at.usage.subtracts(name, value) and not at.is_display:
        # Their difference would be nothing, were one a name for the other.
        return Casting(Role.ASSUMPTION, "a constraint")
    found = defined_by(name, replace(at.link, left=name, right=value), at.is_index)
    return Casting(Role.DEFINITION, "a new name", found) if found else None


def _restates_a_demand(at: Occurrence) -> bool:
    """ "With the constraint that it is orthogonal to u, that is uᵀv = 0"."""
    word = at.shown.conclusion
    if word is None or word.text.lower() not in RESTATING or at.is_display:
        return False
    return any(x.meaning is Cue.SUPPOSE and x.offset < word.offset for x in at.sentence.words)


def _inverts(at: Occurrence) -> bool:
    """`f⁻¹(s)` has a value once f has a formula."""
    head = at.link.left.args[0] if at.link.left.kind is Kind.JUXTAPOSED else at.link.left
    use = use_of(head.args[0]) if head.kind is Kind.POWER and is_minus_one(head.args[1]) else None
    return use is not None and any(x.definition.parameters for x in at.memory.meanings(use.slot))


def of_an_equation(at: Occurrence) -> Casting:
    """Neither side is a name that could be given a value."""
    link, shown = at.link, at.shown
    if at.chain.arrow:
        return after_an_arrow(at)
    is_single = len(at.chain.links) == 1
    is_restriction = is_literal(link.left) != is_literal(link.right)
    if at.is_in(BlockKind.ASSUMPTION) and (is_single or is_restriction):
        return Casting(Role.ASSUMPTION, "an assumption's block")
    if all(map(at.has_a_value, names_in(link.left, link.right))):
        return Casting(Role.CLAIM, "arithmetic")
    if shown.cue in ASSUMING and (is_single or is_restriction):
        is_asked = shown.cue is Cue.LET or (shown.cue is Cue.IF and at.is_display)
        if is_restriction or not is_asked or not (calculates(link.left) or _inverts(at)):
            return Casting(Role.ASSUMPTION, at.governor)
    if is_single and is_restriction and _restates_a_demand(at):
        return Casting(Role.ASSUMPTION, at.conclusion)
    if required := as_a_double_constraint(at):
        return required
    is_a_mean = (
        link.left.kind is Kind.JUXTAPOSED and spelling(link.left.args[0]) in conventions.MEANS
    )
    if is_single and is_a_mean and shown.cue is Cue.WITH and not has_chance(link.right):
        if not (at.is_display or any(map(at.memory.is_mentioned, names_in(link.right)))):
            return Casting(Role.ASSUMPTION, at.governor)
    if is_single and link.sign == "≡" and use_of(link.right) and not calculates(link.left):
        if link.left.kind is Kind.POWER and not at.is_concluded:
            return Casting(Role.ASSUMPTION, link.sign)
    if is_single and at.leads_on:
        return Casting(Role.ASSUMPTION, "⇒")
    if is_single and is_zero(link.right) and link.left.kind is Kind.DERIVATIVE:
        if condition := set_equal(at):
            return condition
    if is_single and not calculates(link.left) and (stationary := as_stationary(at)):
        return stationary
    premises = premises_of(at)
    is_derived = any(each.fact.origin.place >= 0 for each in premises if is_condition(at, each))
    if is_derived and (at.is_concluded or not at.sentence.words or at.is_next_row):
        before = premises[0].fact.body.link
        are_set = all(is_zero(each.left) or is_zero(each.right) for each in (link, before))
        are_set |= at.is_next_row and all(_is_linear_in_several(each) for each in (link, before))
        if at.is_concluded and not (are_set and (at.is_next_row or not at.conclusion)):
            return Casting(Role.ANSWER, at.conclusion, (), premises)
        if are_set:
            return Casting(Role.UNCLEAR, "one of a system, or a consequence", (), premises)
        if not (calculates(link.left) or at.is_closed or not is_single):
            return Casting(Role.UNCLEAR, "follows a condition", (), premises)
    if is_zero(link.left) and not is_single:
        return Casting(Role.ASSUMPTION, "set to zero")
    if is_zero(link.left) and (word := at.word(Cue.SOLVE, Cue.OPTIMISE)):
        return Casting(Role.ASSUMPTION, word)
    if is_single and is_restriction and (condition := set_equal(at)):
        return replace(condition, premises=premises if condition.role.is_checked else ())
    if at.is_closed and not is_solved_next(at):
        return Casting(Role.CLAIM, "a display of declared symbols", (), premises)
    if is_single and shown.cue is Cue.SATISFIES and use_of(link.right) and not at.is_display:
        return Casting(Role.ASSUMPTION, at.governor)
    if is_single and (aside := _as_an_aside(at)):
        return aside
    if is_single and is_constraint(link) and not is_restriction and not at.is_concluded:
        if not any(map(at.is_known, names_in(link.left))):
            return Casting(Role.ASSUMPTION, "a constraint")
    is_first = at.mention is next(each for each in at.sentence.mentions if each.chain)
    if is_single and is_first and shown.cue is Cue.WHERE and at.is_display and is_solved_next(at):
        return Casting(Role.ASSUMPTION, at.governor)
    if is_single and not calculates(link.left) and (named := as_a_name(at, link.right, link.left)):
        return Casting(Role.ASSUMPTION, SOLVED_NEXT) if is_solved_next(at) else named
    if not is_single or calculates(link.left) > is_constraint(link):
        return Casting(Role.CLAIM, "a chain" if not is_single else "a calculation", (), premises)
    if is_solved_next(at) and not premises and not at.is_concluded:
        return Casting(Role.UNCLEAR, SOLVED_NEXT)
    if _is_doubtful(at):
        return Casting(Role.UNCLEAR, at.governor or "no word says what it is", (), premises)
    return Casting(Role.CLAIM, at.conclusion or "an identity", (), premises)


def _is_linear_in_several(link: Link) -> bool:
    """`2x + 3y = 8`, as in a system."""
    return link.left.kind is Kind.SUM and is_literal(link.right) and len(names_in(link.left)) > 1


def as_a_double_constraint(at: Occurrence) -> Casting | None:
    """`AB = BA = I`, in passing."""
    links = at.chain.links
    is_passing = len(links) == 2 and not (at.is_display or at.is_concluded)
    if is_passing and is_constraint(links[1]) and not calculates(links[0].left):
        if not all(map(at.has_a_value, names_in(links[0].left, links[0].right))):
            return Casting(Role.UNCLEAR, "a constraint or a result")
    return None


def _as_an_aside(at: Occurrence) -> Casting | None:
    """A constraint in passing: "since UᵀU = I"."""
    is_set = at.shown.cue in ASIDE or at.shown.trails or at.chain.aside
    if is_constraint(at.link) and not at.is_concluded and (is_set or not at.is_display):
        if not is_set:
            return Casting(Role.UNCLEAR, "a constraint or a result")
        if any(map(at.is_known, names_in(at.link.left))) and not at.shown.trails:
            return Casting(Role.UNCLEAR, "a constraint on a defined name")
        return Casting(Role.ASSUMPTION, at.governor or "a constraint")
    return None


def _is_doubtful(at: Occurrence) -> bool:
    """Whether a single link could as well be a condition as an identity."""
    link = at.link
    if at.is_display and at.shown.cue is None and not is_solved_next(at):
        if is_constraint(link) and all(map(at.memory.is_left_open, names_in(link.left))):
            return False
    if is_constraint(link) or is_solved_next(at) or at.shown.cue in (*ASIDE, Cue.DEFINE):
        is_reason = at.shown.cue is Cue.BECAUSE and at.is_display
        return not (is_reason and not is_constraint(link))
    if is_literal(link.right):
        return not is_transcendental(link.left)
    if is_zero(link.left) and not at.is_concluded:
        return True
    words = at.sentence.words
    is_foreign = len(words) > 4 and all(each.meaning in _MEANINGLESS for each in words)
    return is_foreign or at.sentence.paragraph.in_table
