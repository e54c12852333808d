"""The role of a link, by its sign and its place in its chain."""

from __future__ import annotations

from dataclasses import replace

from verifier.document import conventions
from verifier.document.chance_roles import Part, has_chance
from verifier.document.declarations import explicit_definitions
from verifier.document.functions import smoothness_in
from verifier.document.memory import Meaning
from verifier.document.notation.defining import (
    defined_by,
    has_a_meaning,
    is_recursive,
    named_in_passing,
)
from verifier.document.notation.definitions import (
    Definition,
    definitions_in,
    eigenpairs_in,
    is_density,
)
from verifier.document.notation.expansions import remainders
from verifier.document.notation.forms import (
    COMPARING,
    EQUATING,
    calculates,
    has,
    index_range,
    is_bound,
    is_literal,
    is_zero,
    lists_entries,
)
from verifier.document.notation.names import (
    Name,
    call_of,
    calls_in,
    names_in,
    use_of,
    uses_in,
)
from verifier.document.orders import is_equivalence
from verifier.document.prose import phrases
from verifier.document.prose.vocabulary import Cue
from verifier.document.roles.comparisons import of_a_comparison, of_an_approximation, of_an_order
from verifier.document.roles.consequences import (
    as_a_best_function,
    of_a_list,
    premises_of_chain,
)
from verifier.document.roles.equations import (
    as_a_double_constraint,
    as_a_name,
    of_an_equation,
    set_equal,
)
from verifier.document.roles.names import blocks_named, of_a_name
from verifier.document.roles.occurrence import DEFINING, Occurrence
from verifier.document.roles.role import AFTER_A_TURN, Casting, Role
from verifier.reading.syntax import Kind, Link, Node


def cast(at: Occurrence) -> Casting:
    link = at.link
    if "skip" in at.mention.formula.directives:
        return Casting(Role.SKIPPED, "verify: skip")
    if at.shown.denial and len(at.chain.links) == 1 and link.sign in "=≡":
        return Casting(Role.DENIED, at.shown.denial.text)
    if "goal" in at.mention.formula.directives and link.sign == "=" and not at.leads_on:
        found = _opening(at) if at.opens else _later(at)
        if found.role in (Role.DEFINITION, Role.ASSUMPTION):
            return Casting(Role.CLAIM, "verify: goal", found.definitions)
    if all(map(_is_a_reference, (link.left, link.right))):
        return Casting(Role.DECLARATION, "it relates numbered statements")
    if _spells_out_a_delta(link):
        return Casting(Role.DECLARATION, "Kronecker's delta")
    if link.sign == "≔" and lists_entries(link.right):
        return Casting(Role.DECLARATION, "a matrix by its entries")
    if link.sign == "≔":
        declared = at.book | at.own
        return Casting(Role.DEFINITION, ":=", explicit_definitions(link, declared, at.is_index))
    if link.sign in "=≈" and remainders(link.right):
        return of_an_order(at)
    if link.sign == "≈":
        return of_an_approximation(at)
    if link.sign == "∼" and is_equivalence(link, at.sentence):
        return Casting(Role.CLAIM, "an asymptotic equivalence")
    if smoothness_in(link) and not at.is_concluded:
        return Casting(Role.DECLARATION, "what it means to be smooth")
    if link.sign == "∼" and at.memory.distributed.is_derived(link):
        is_worked_out = link.left.kind is Kind.SUM and at.is_display and at.shown.cue is None
        if at.is_concluded or at.shown.conclusion or is_worked_out:
            return Casting(Role.CLAIM, at.conclusion or "the left side has a law")
    if index_range(link) or link.sign not in EQUATING + COMPARING + "∝":
        return Casting(Role.DECLARATION, link.sign)
    if link.sign in COMPARING:
        return of_a_comparison(at)
    if lists_entries(link.left) or lists_entries(link.right):
        return Casting(Role.DECLARATION, "a matrix by its entries")
    if Kind.LIST in (link.left.kind, link.right.kind):
        return of_a_list(at)
    return _beside_an_arrow(at, _opening(at)) if at.opens else _later(at)


def _is_a_reference(side: Node) -> bool:
    """`(2)` or `[2]`."""
    is_bracketed = side.kind is Kind.GROUP and side.text in ("()", "[]")
    return is_bracketed and side.args[0].kind is Kind.NUMBER and side.args[0].text.isdigit()


def _spells_out_a_delta(link: Link) -> bool:
    """`δᵢⱼ = 1 if i = j, else 0`."""
    use, rows = use_of(link.left), link.right.args if link.right.kind is Kind.CASES else ()
    is_delta = use is not None and use.name.base == conventions.KRONECKER_DELTA
    values = {(row.args[0].text, row.args[1].text == "=") for row in rows}
    return is_delta and values == {("1", True), ("0", False)}


def _beside_an_arrow(at: Occurrence, casting: Casting) -> Casting:
    """`A ⇒ B` in one formula claims B only where A holds, whatever names they start with."""
    first, *others = at.mention.formula.chains
    if at.chain.arrow == "⇔" and casting.role is Role.CLAIM and not casting.premises:
        return replace(casting, premises=premises_of_chain(at))
    if not others or others[0].arrow != "⇒" or casting.role not in (Role.CLAIM, Role.ANSWER):
        return casting
    if at.chain is others[0]:
        return replace(casting, premises=premises_of_chain(at))
    is_single = at.chain is first and len(first.links) == 1 and not first.arrow
    if is_single and at.is_closed and not at.is_concluded:
        return Casting(Role.ASSUMPTION, "⇒")
    return casting


def _later(at: Occurrence) -> Casting:
    """A link after the first of its chain."""
    link, links = at.link, at.chain.links
    if link.sign == "∝":
        return Casting(Role.CLAIM, "a step of a chain")
    if _is_another_case(at):
        return Casting(Role.DEFINITION, "another case")
    is_plain = all(
        use_of(each) or is_literal(each) for each in (*(x.left for x in links), link.right)
    )
    if is_plain and not at.is_concluded and not at.continues and not at.is_display:
        return Casting(Role.ASSUMPTION, at.governor or "names set equal")
    if is_literal(link.right) and link is links[-1] and (condition := set_equal(at)):
        return condition
    subject = call_of(links[0].left)
    variables = names_in(subject.arguments) if subject and subject.arguments else []
    is_a_curve = any(each.letter.islower() and each in names_in(link.left) for each in variables)
    is_worked_out = has(link.left, Kind.INTEGRAL, Kind.BIG, Kind.DERIVATIVE) or at.is_closed
    if is_a_curve and len(links) == 2 and is_literal(link.right) and not is_worked_out:
        if subject and subject.name.base not in conventions.MOMENTS:
            return Casting(Role.UNCLEAR, "a function set to a number")
    if not subject and (required := as_a_double_constraint(at)):
        return required
    if closing := as_a_name(at, link.right, link.left):
        return closing
    if found := _first_law(at):
        return Casting(Role.DEFINITION, "it says how its variables are distributed", found)
    use = call_of(link.left)
    if use and not is_density(use) and not at.is_known(use.labelled().name):
        found = defined_by(link.left, link, at.is_index)
        is_name = found and (found[0].parameters or not use.arguments)
        is_new = is_name and not (at.is_declared(found[0]) or at.is_known(use.name))
        if is_new and not has_a_meaning(found[0]) and not is_literal(link.right):
            if not is_recursive(found[0]) and use.name not in names_in(links[0].left):
                return Casting(Role.DEFINITION, "a new name", found)
    return Casting(Role.CLAIM, "a step of a chain", (), premises_of_chain(at))


def _first_law(at: Occurrence) -> list[Definition]:
    """`L = −ln p(y | w) = …`, where nothing has said what that density is."""
    link, links = at.link, at.chain.links
    is_second = len(links) > 1 and link is links[1] and not at.continues
    if not is_second or has_chance(links[0].left) or has_chance(link.right) or at.is_concluded:
        return []
    found = defined_by(link.left, link, at.is_index)
    if not found or not is_density(use := found[0].use) or not use.arguments:
        return []
    is_new = at.memory.distributed.is_open(use) and not at.is_known(use.name)
    return found if is_new and use.arguments.args[0] in link.right.walk() else []


def _is_another_case(at: Occurrence) -> bool:
    """Whether its row and the row before each end in a bound on the same letters."""
    link, chains = at.link, at.mention.formula.chains
    bounds = [each.links[0] for each in chains if each.aside and is_bound(each.links[0])]
    before = [each for each in bounds if link.left.span.end <= each.span.start < link.span.start]
    after = [each for each in bounds if each.span.start >= link.right.span.end]
    return bool(before and after) and before[-1].left == after[0].left


def _opening(at: Occurrence) -> Casting:
    link = at.link
    if _names_a_functional(at):
        return Casting(Role.DEFINITION, "an objective")
    if of_chance := as_a_best_function(at) or _of_chance(at):
        return of_chance
    if link.sign == "∝":
        found = defined_by(link.left, link, at.is_index)
        is_new = found and not at.is_known(found[0].use.name)
        return Casting(Role.UNCLEAR if is_new else Role.CLAIM, "∝")
    if is_zero(link.right) and len(at.chain.links) > 1 and not is_literal(link.left):
        return Casting(Role.ASSUMPTION, "set to zero")
    if blocks := blocks_named(at):
        return Casting(Role.DEFINITION, "a partition", blocks)
    declared = at.book | at.own
    if pairs := [each for each in eigenpairs_in(link) if not declared.knows(each.slot)]:
        if not at.is_concluded or not at.is_known(pairs[0].use.name):
            return Casting(Role.DEFINITION, "an eigenvalue equation", pairs)
    found = defined_by(link.left, link, at.is_index) or _by_its_logarithm(at) or _in_passing(at)
    is_a_formula = call_of(link.left) is None and is_literal(link.right)
    if is_a_formula and found and at.shown.cue not in DEFINING:
        if all(map(at.has_a_value, names_in(link.left))):
            return of_an_equation(at)
    if found and (not has_a_meaning(found[0]) or at.is_a_function(found[0])):
        return of_a_name(at, found)
    if found and found[0].use.name.base.endswith("′") and is_zero(link.right):
        return of_an_equation(at)
    if found and at.shown.cue in (*DEFINING, Cue.NAME):
        return Casting(Role.DEFINITION, at.governor, found)
    if found and not calculates(link.left):
        recalled = at.shown.cue is Cue.BECAUSE or is_literal(link.right)
        if recalled and not at.is_display and not at.is_concluded:
            return Casting(Role.ASSUMPTION, at.governor or "a value", found)
        base, marks = found[0].use.name.base, conventions.SLOPES
        is_derivable = base.endswith(marks) and at.is_known(Name(base.rstrip("".join(marks))))
        return Casting(Role.CLAIM, "the left side has a value", () if is_derivable else found)
    return of_an_equation(at)


def _names_a_functional(at: Occurrence) -> bool:
    """`V(D) = …` with a `D(x)` in it, or `𝔼[L] = …` where nothing has been said of the loss."""
    use = call_of(at.link.left)
    inside = use_of(use.arguments.args[0]) if use and use.arguments else None
    if (
        not (use and inside)
        or use.name.base not in conventions.MOMENTS
        or (not calculates(at.link.right) and not has_chance(at.link.right))
    ):
        return False
    written = {each.name for each in uses_in(at.link.right)}
    if inside.name.letter in conventions.LOSSES:
        return inside.name not in written and not at.is_known(inside.name)
    is_called = any(each.name == inside.name for each in calls_in(at.link.right))
    return is_called and use.name.base in conventions.FUNCTIONS_OR_MOMENTS & conventions.VARIANCES


def _by_its_logarithm(at: Occurrence) -> list[Definition]:
    """`ln L = …`, where `L` has no value, is how a likelihood is brought in."""
    left, right = at.link.left, at.link.right
    use = use_of(left.args[0]) if left.kind is Kind.FUNCTION else None
    if use is None or use.name in names_in(right) or is_literal(right) or at.is_concluded:
        return []
    if at.memory.has_value(use.name) or at.is_known(use.name) or (at.book | at.own).explains(left):
        return []
    if right.kind is not Kind.SUM and not calculates(right):
        return []
    return definitions_in(left, right, at.link, at.is_index, explicit=True)


def _in_passing(at: Occurrence) -> list[Definition]:
    subject = named_in_passing(at.link)
    found = defined_by(subject, at.link, at.is_index) if subject else []
    is_new = all(not at.is_known(each.use.name) and not is_recursive(each) for each in found)
    return found if is_new and not is_literal(at.link.right) else []


def _meaning_at_any_step(at: Occurrence, definition: Definition) -> Meaning | None:
    """`βₜ(z)` gives `βₜ₋₁(z)` its meaning too."""
    use = call_of(at.link.left)
    kin = at.memory.meanings(use.slot) if use and use.subscripts and use.arguments else iter(())
    return at.memory.meaning(definition) or next(kin, None)


def _marginalises(link: Link) -> bool:
    """Whether it gives a density as a sum or an integral of others of its name."""
    use, right = call_of(link.left), link.right
    is_total = right.kind is Kind.INTEGRAL or right.text == "sum"
    is_own = use is not None and is_density(use) and not use.subscripts
    return is_total and is_own and all(use and each.name == use.name for each in calls_in(right))


def _of_chance(at: Occurrence) -> Casting | None:
    """A formula for a probability, a moment or an entropy."""
    link, is_concluded = at.link, at.is_concluded or at.shown.conclusion is not None
    part = at.memory.distributed.part(link, at.sentence, is_concluded=is_concluded)
    found = defined_by(link.left, link, at.is_index) if link.sign != "∝" else []
    meaning = _meaning_at_any_step(at, found[0]) if found and not at.word(Cue.ANEW) else None
    if part is None and meaning and has_chance(meaning.definition.body) and has_chance(link.right):
        part = Part.CONSEQUENCE if is_concluded or meaning.section == at.section else None
    is_recalled = at.governor.lower() in phrases.RECALLING
    is_set = at.shown.cue in (*DEFINING, Cue.NAME) and not at.is_concluded and not is_recalled
    is_set &= part is not Part.SETTLED or at.shown.cue is not Cue.WITH
    is_an_aside = at.shown.cue in (Cue.WITH, Cue.WHERE) and part is Part.CONSEQUENCE
    if is_set and is_an_aside and _marginalises(link) and not at.is_closed:
        return Casting(Role.UNCLEAR, at.governor, [x for x in found if not is_recursive(x)])
    if part is None or is_set or any(map(at.is_declared, found)) or at.is_closed:
        return None
    if found and at.word(Cue.ANEW) and at.memory.meaning(found[0]) and not is_concluded:
        if len(at.chain.links) == 1 and not has_chance(link.right):
            return Casting(Role.UNCLEAR, AFTER_A_TURN, found)
    if part is Part.EITHER and len(at.chain.links) == 1:
        return Casting(Role.UNCLEAR, "no stated law accounts for it", found)
    if part is Part.PREMISE and len(at.chain.links) == 1:
        is_a_model = found and has_chance(link.right)
        role = Role.DEFINITION if is_a_model else Role.ASSUMPTION
        return Casting(role, "it says how its variables are distributed", found)
    found = [each for each in found if not is_recursive(each)]
    return Casting(Role.CLAIM, "the left side has a value", found)
