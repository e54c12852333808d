"""In a solution: it leans on its chapter for much that its exercise does not declare.

That may be a table of probabilities, the letters of a quoted lemma, or the sign of a variable.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from unicodedata import normalize

from verifier.checking.doubts.doubt import DECLARE, STATE_THE_LAW, Doubt
from verifier.document.chance_roles import chances
from verifier.document.facts import Quality
from verifier.document.model import Item
from verifier.document.notation.definitions import Definition
from verifier.document.notation.forms import ORDERING, is_literal
from verifier.document.notation.names import EMPTY, Use, call_of, light, names_in, use_of
from verifier.document.roles import Role
from verifier.document.symbols import Symbols
from verifier.elaborate.properties import of_symbol
from verifier.elaborate.reading import Reading
from verifier.numeric import Effort, Outcome, examine
from verifier.reading.syntax import Kind, Link, Node
from verifier.terms import Op, Statement, Symbol, make, unfold


def about_the_chapter(item: Item, reading: Reading) -> Iterator[Doubt]:
    if item.goals is None:
        return
    link = item.link
    if _names_a_case(item, reading, item.goals):
        yield _plain("it may only name a case", "write `Let` before it")
    if _turns_on_a_law(item, item.goals):
        yield _plain("it turns on a law that the exercise does not give", STATE_THE_LAW)
    if any(map(_is_over_a_region, link.walk())):
        yield _plain("it is not said what its integrals are taken over", "give them limits")
    if link.sign in ORDERING:
        if is_literal(link.left) or is_literal(link.right) or _holds_loosely(reading.statement):
            yield _plain("it may rest on signs or bounds that are not stated", DECLARE)
    asked = {name.letter for each in item.goals for name in names_in(each.left, each.right)}
    for each in _on_one_side(reading.statement, item.setting.declared):
        if normalize("NFKC", each.name).partition("(")[0] not in asked:
            reason = f"`{each.name}` stands on one side only, and the exercise does not give it"
            yield Doubt(reason, DECLARE)


def _plain(reason: str, hint: str) -> Doubt:
    """One that no repair overrules."""
    return Doubt(reason, hint, forbids_blame=True, allows_a_slip=False)


def _names_a_case(item: Item, reading: Reading, goals: Sequence[Link]) -> bool:
    """As "so it holds for N = k + 1" does."""
    link = item.link
    if item.formula.display or item.in_chain or item.premises or not call_of(link.left):
        return False
    is_asked = item.role is Role.ANSWER or any(light(x.left) == light(link.left) for x in goals)
    return not (is_asked or link.citations or any(each.number for each in reading.used))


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


def _on_one_side(statement: Statement, declared: Symbols) -> list[Symbol]:
    """The undeclared symbols that nothing ties to the other side."""
    left, right = (unfold(side).free for side in statement.claim.args[:2])
    given = {slot.name.base for slot in declared.shapes} | {
        str(slot.name) for slot in declared.shapes
    }
    tied = (each.free for each in statement.assumptions if each.op == Op.EQUAL)
    related = frozenset().union(*(each for each in tied if each & left and each & right))
    alone = (each for each in (left ^ right) - related if not each.integer)
    return sorted(each for each in alone if normalize("NFKC", each.name) not in given)
