"""In a solution: it leans on its chapter for much that its exercise does not declare.

That may be a table of probabilities, the letters of a quoted lemma, or the sign of a variable.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from unicodedata import normalize

from verifier.checking.doubts.doubt import DECLARE, STATE_THE_LAW, Doubt, decisive
from verifier.document.chance_roles import chances
from verifier.document.conventions import LIKELY_INDICES
from verifier.document.facts import Quality, Relation, Variables
from verifier.document.model import Item
from verifier.document.notation.defining import covers
from verifier.document.notation.definitions import Definition, is_density
from verifier.document.notation.forms import ORDERING, is_literal, is_zero
from verifier.document.notation.names import (
    EMPTY,
    Name,
    Use,
    call_of,
    calls_in,
    light,
    names_in,
    summed_letters,
    use_of,
    uses_in,
)
from verifier.document.roles import Role
from verifier.document.symbols import Symbols
from verifier.elaborate.properties import of_symbol
from verifier.elaborate.reading import Reading
from verifier.numeric import Effort, Outcome, examine
from verifier.reading.syntax import Kind, Link, Node
from verifier.terms import Op, Statement, Symbol, make, number, unfold, var


def about_the_chapter(item: Item, reading: Reading) -> Iterator[Doubt]:
    if item.goals is None:
        return
    link = item.link
    if _names_a_case(item, reading, item.goals):
        yield decisive("it may only name a case", "write `Let` before it")
    if _shares_its_equation(item):
        yield decisive("it may solve another equation than the answer beside it", "set them apart")
    if _is_in_a_case_apart(item, reading):
        yield Doubt("it was not tried at the equal indices that the text sets", DECLARE, True)
    if _turns_on_a_law(item, item.goals):
        yield Doubt("it turns on a law that the exercise does not give", STATE_THE_LAW, True)
    if any(map(_is_over_a_region, link.walk())):
        yield decisive("it is not said what its integrals are taken over", "give them limits")
    if any(_starts_at_zero(node, item.setting.declared) for node in link.walk()):
        yield decisive("its sum has a term of index 0, which the exercise lacks", DECLARE)
    if call := _with_other_arguments(item):
        yield decisive(f"the exercise's `{call.name}` takes other arguments", DECLARE)
    if link.sign in ORDERING:
        if is_literal(link.left) or is_literal(link.right) or _holds_loosely(reading.statement):
            yield decisive("it may rest on signs or bounds that are not stated", DECLARE)
    if other := _another_variable(reading):
        yield Doubt(f"its constant may be free of `{other.name}` alone", "name the variable", True)
    if name := _of_two_kinds(item, reading):
        yield Doubt(f"`{name}` may be another family at each index letter", "use two letters")
    for each in _untied(item, reading)[:1]:
        reason = f"`{each.name}` stands on one side only, and the exercise does not tie it"
        yield Doubt(reason, DECLARE)


def _names_a_case(item: Item, reading: Reading, goals: Sequence[Link]) -> bool:
    """As "so it holds for N = k + 1" does, or the case of equality of a bound that is asked for."""
    link = item.link
    bounds = ({light(x.left), light(x.right)} for x in goals if x.sign in ORDERING)
    if link.sign == "=" and {light(link.left), light(link.right)} in bounds:
        return True
    if use_of(link.left) and use_of(link.right) and item.role is not Role.ANSWER:
        return all(light(each.right) != light(link.right) for each in goals)
    is_solved = any(each.fact.body.link.right.span.end for each in item.premises)
    if item.formula.display or item.in_chain or is_solved or not call_of(link.left):
        return False
    is_asked = any(_named(each.left) == _named(link.left) for each in goals)
    return not (is_asked or link.citations or any(each.number for each in reading.used))


def _shares_its_equation(item: Item) -> bool:
    """Whether it and another answer in its formula are each given by the other's unknown."""
    if item.role is not Role.ANSWER or item.chain.arrow or not use_of(item.link.left):
        return False
    others = (each.links[0] for each in item.formula.chains if each is not item.chain)
    return any(
        use_of(each.left)
        and _named(each.left) <= _named(item.link.right)
        and _named(item.link.left) <= _named(each.right)
        for each in others
    )


def _is_in_a_case_apart(item: Item, reading: Reading) -> bool:
    """Whether `n = m` is assumed of two of its free indices, and the reading leaves that out."""
    sides = item.link.left, item.link.right
    free = {x.text for side in sides for use in uses_in(side) for x in use.subscripts}
    free = (free & LIKELY_INDICES) - summed_letters(*sides).keys()
    facts = item.setting.facts.of(Relation, sorted(free))
    cases = (each.body.link for each in facts if each not in reading.grounds)
    return any(x.sign == "=" and {x.left.text, x.right.text} <= free for x in cases)


def _another_variable(reading: Reading) -> Symbol | None:
    """One in which `+ const` holds. The exercise may hide the true variable in a name."""
    statement = reading.statement
    is_stated = any(isinstance(each.body, Variables) for each in reading.facts)
    if statement.claim.op != Op.UP_TO_CONSTANT or is_stated:
        return None
    left, right, *tried = statement.claim.args
    shared = unfold(left).free & unfold(right).free - {x for each in tried for x in each.free}
    for each in sorted(x for x in shared if not x.integer):
        if each.arity and _varies_alone(statement, each):
            return each
    return None


def _varies_alone(statement: Statement, family: Symbol) -> bool:
    """Whether the difference of the sides is free of one member of a family."""
    member = var(family, *[number(1)] * family.arity)
    slopes = (make(Op.DERIVATIVE, side, member) for side in statement.claim.args[:2])
    claim = make(Op.EQUAL, *slopes)
    return examine(replace(statement, claim=claim), 0, Effort.SCREEN).outcome is Outcome.AGREES


def _of_two_kinds(item: Item, reading: Reading) -> Name | None:
    """A defined family whose index letters have other ranges, as a network's `a_j` and `a_k` do."""
    ranges, uses = (
        item.setting.declared.ranges,
        [*uses_in(item.link.left), *uses_in(item.link.right)],
    )
    for name in (each.use.name for each in reading.used if len(each.use.subscripts) == 1):
        letters = {x.subscripts[0].text for x in uses if x.name == name and len(x.subscripts) == 1}
        ends = {light(ranges[each][1]) if each in ranges else None for each in letters}
        if len(ends) > 1 and all(map(str.islower, letters)):
            return name
    return None


def _named(side: Node) -> set[str]:
    return {name.letter for name in names_in(side)}


def _starts_at_zero(node: Node, declared: Symbols) -> bool:
    """Whether a sum has a term before the exercise's first, as one that absorbs a bias does."""
    if node.kind is not Kind.BIG or node.args[1].text != "=":
        return False
    (index, start), last = node.args[1].args[:2], light(node.args[2])
    ends = declared.ranges.get(index.text)
    return ends is not None and is_zero(start) and not is_zero(ends[0]) and light(ends[1]) == last


def _with_other_arguments(item: Item) -> Use | None:
    """A call of a function of the exercise's, which none of its definitions fits."""
    declared = item.setting.declared
    for use in (each for side in (item.link.left, item.link.right) for each in calls_in(side)):
        known = [x for x in declared.definitions.get(use.slot, ()) if x.use.arguments]
        if known and not (is_density(use) or any(covers(x, Definition(use, EMPTY)) for x in known)):
            return use
    return None


def _is_over_a_region(node: Node) -> bool:
    if node.kind is not Kind.INTEGRAL or node.args[2].kind is not Kind.EMPTY:
        return False
    return use_of(node.args[1]) is not None and node.args[1] != node.args[3]


def _turns_on_a_law(item: Item, goals: Sequence[Link]) -> bool:
    """Whether its sides have other averages or densities, of which the exercise does not speak."""
    link, declared = item.link, item.setting.declared
    left, right = (set(_open_chances(side, declared)) for side in (link.left, link.right))
    theirs = [x for each in goals for side in (each.left, each.right) for x in chances(side)]
    spoken_of = {slot.name.letter for slot in declared.laws}.union(*map(_letters, theirs))
    return any(
        spoken_of.isdisjoint(_letters(each))
        or not spoken_of.issuperset(name.letter for name in names_in(*each.subscripts))
        for each in left ^ right
    )


def _open_chances(side: Node, declared: Symbols) -> Iterator[Use]:
    uses = chances(light(side))
    return (each for each in uses if not declared.gives_a_meaning_to(Definition(each, EMPTY)))


def _letters(use: Use) -> set[str]:
    return {name.letter for name in names_in(use.arguments or EMPTY)}


def _holds_loosely(statement: Statement) -> bool:
    claim = statement.claim
    if claim.op not in (Op.LESS, Op.AT_MOST):
        return False
    weaker, numbers = make(Op.AT_MOST, *claim.args), sorted(unfold(claim).free)
    signs = [bound for each in numbers for bound in of_symbol(Quality.POSITIVE, each, claim)]
    loose = Statement(weaker, (*statement.assumptions, *signs))
    return examine(loose, 0, Effort.FULL).outcome is not Outcome.DIFFERS


def _untied(item: Item, reading: Reading) -> list[Symbol]:
    """The symbols that only the right side has, and the undeclared ones that only the left has."""
    statement, declared = reading.statement, item.setting.declared
    left, right = (unfold(side).free for side in statement.claim.args[:2])
    given = {x for slot in declared.shapes for x in (slot.name.base, str(slot.name))}
    given |= {x for each in item.goals or () for x in _named(each.left) | _named(each.right)}
    strangers = {x for x in left ^ right if normalize("NFKC", x.name).split("(")[0] not in given}
    brought_in = frozenset() if item.premises or reading.has_chance else right - left
    tied = (each.free for each in statement.assumptions if each.op == Op.EQUAL)
    related = frozenset().union(*(each for each in tied if each & left and each & right))
    return sorted(each for each in (strangers | brought_in) - related if not each.integer)
