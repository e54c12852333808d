"""What the text says, and the reading has left out or had to guess."""

from __future__ import annotations

from collections.abc import Iterator

from verifier.checking.doubts.doubt import DECLARE, NO_IDENTITY, Doubt, decisive
from verifier.checking.doubts.functions import is_an_expansion
from verifier.document import conventions
from verifier.document.facts import Loosely, Quality, Relation, Remark, Unexplained
from verifier.document.model import Item
from verifier.document.notation.definitions import Definition
from verifier.document.notation.forms import ORDERING, calculates, has, is_literal
from verifier.document.notation.names import (
    bases_in,
    call_of,
    free_indices,
    summed_letters,
    uses_in,
)
from verifier.document.prose.english import AT_A_LIMIT, ON_AVERAGE
from verifier.document.roles import Role
from verifier.document.roles.role import AFTER_A_TURN, SOLVED_NEXT
from verifier.document.visibility import NO_SUBJECT
from verifier.elaborate.reading import Reading
from verifier.reading.syntax import Kind
from verifier.terms import Op, subterms

_BRANCHING = (Op.MIN, Op.MAX, Op.ABS, Op.ARGMIN, Op.ARGMAX, Op.INFIMUM, Op.SUPREMUM)


def about_words(item: Item, reading: Reading) -> Iterator[Doubt]:
    for fact in reading.setting.facts.of(Loosely, [NO_SUBJECT]):
        if _is_written_out(fact.body, item):
            continue
        reason = f"“{fact.body.words}” may say that it is not exact"
        hint = r"write `\approx`, or put what is left out into the formula"
        yield decisive(reason, hint)
    for said in (each.body for each in reading.setting.facts.of(Unexplained, [NO_SUBJECT])):
        if _may_explain(said, item, reading):
            reason = f"the words around “{said.word}” were not understood"
            yield Doubt(reason, "write what they say as a formula", said.is_a_zero)
    for each in reading.undeclared:
        if reading.setting.facts.has(each.name, Quality.UNUSUAL):
            reason = f"the text says of `{each.name}` something that is not modelled"
            yield Doubt(reason, "write it as an equation after `Assume that`", True)


def _is_written_out(said: Loosely, item: Item) -> bool:
    """ "In the limit" before a `lim`, and "on average" before a mean, leave nothing out."""
    head, words = item.chain.links[0].left, said.words.lower()
    use = call_of(head)
    is_a_mean = use is not None and use.name.base in conventions.MEANS
    return (head.text == "lim" and words in AT_A_LIMIT) or (is_a_mean and words in ON_AVERAGE)


def _may_explain(said: Unexplained, item: Item, reading: Reading) -> bool:
    """A solution of a written equation, or a derivative, is wrong whatever case is meant."""
    left, right = item.link.left, item.link.right
    is_asked = has(left, Kind.DERIVATIVE, Kind.INTEGRAL) and not calculates(right)
    is_asked |= left.kind is Kind.BIG and left.text.startswith("arg")
    is_asked |= is_an_expansion(reading) and not reading.unmatched
    if not reading.undeclared or item.role is Role.ANSWER or (is_asked and not reading.has_chance):
        return False
    return bool(reading.unmatched) or not said.needs_a_loss


def about_definitions(item: Item, reading: Reading) -> Iterator[Doubt]:
    subject = call_of(item.link.left)
    for fact in reading.facts[: len(reading.used)]:
        name = fact.body.use.name
        if fact.body.parameters and is_literal(fact.body.body) and fact.body.link.sign == "=":
            reason = f"`{name}` may have been set to a number, and not defined as one"
            yield Doubt(reason, "write `:=`", True)
        if index := _loose_index(fact.body, reading):
            reason = f"it is not said which `{index}` is meant in `{name}`"
            yield Doubt(reason, "write it out", True)
        is_own = subject is not None and name in (subject.name, subject.labelled().name)
        is_elsewhere = 0 <= fact.origin.section != item.setting.usage.section
        if item.role is Role.UNCLEAR and is_own and (is_elsewhere or item.cue == AFTER_A_TURN):
            reason = f"`{name}` may have another meaning here"
            yield Doubt(reason, "write `so` before it if it is derived, or else `Let`", True)
    premise = reading.choices.premise
    if premise and reading.choices.substitutes and has(premise.body.link.left, Kind.MATRIX):
        yield Doubt("it may solve only one entry of the equation", "write that entry out", True)


def _loose_index(definition: Definition, reading: Reading) -> str:
    """The i of `I(X) = −ln pᵢ`, where the link has it both inside a sum and outside."""
    claim, left = reading.statement.claim, definition.link.left if definition.link else None
    loose = set(free_indices(definition.body)) - {x.text for x in left.walk()} if left else set()
    summed = {each.args[0].symbol.name for each in subterms(claim) if each.op == Op.SUM}
    return min(loose & summed & {each.name for each in claim.free if each.integer}, default="")


def about_gaps(item: Item, reading: Reading) -> Iterator[Doubt]:
    if item.cue == SOLVED_NEXT:
        yield NO_IDENTITY._replace(forbids_blame=True)
    if item.role is Role.ANSWER and not (
        reading.choices.premise or reading.used or item.chain.arrow
    ):
        yield Doubt(
            "no equation was found that it solves", "write `Let` before it, if it is a definition"
        )
    if _brings_in_a_size(item):
        yield Doubt("it has a size that the equation before it lacks", "write the step between")
    for guess in reading.guesses:
        yield Doubt(f"it fails if {guess}, which is only a guess", DECLARE)
    for name in item.unresolved:
        yield Doubt(
            f"it cites ({name}), which was not found", rf"give that equation `\tag{{{name}}}`"
        )
    unread = {each.use.name.base for each in reading.setting.meaningless}
    for name in sorted(unread & bases_in(item.link.left, item.link.right)):
        yield Doubt(f"the definition of `{name}` could not be read", "respell it")
    free = {each.name.base for each in reading.symbols} | {x.use.name.base for x in reading.used}
    if any(reading.has_chance or each.about & free for each in reading.unimposed):
        yield Doubt("an equation that the text assumes could not be imposed", DECLARE, True)
    for each in reading.undeclared:
        remarks = (x.body for x in reading.setting.facts.of(Remark, [each.name.base]))
        if any(x.name == each.name and x.may_tie(free - {each.name.base}) for x in remarks):
            reason = f"the set that `{each.name}` belongs to is not modelled"
            yield Doubt(reason, "write what it means after `Assume that`", True)
    if line := _unconfirmed_bound(item, reading):
        yield Doubt(f"it may hold only under line {line}", "write `Assume that` before that", True)
    if reading.is_strained:
        yield Doubt("its shapes fit only in an unusual way", DECLARE)


def _unconfirmed_bound(item: Item, reading: Reading) -> int | None:
    """An inequality that the text only states may pick the branch of a `min` or an optimum."""
    parts = subterms(reading.statement.claim)
    if item.link.sign != "=" or not any(each.op in _BRANCHING for each in parts):
        return None
    letters = {each.name.base for each in reading.symbols}
    for fact in reading.setting.facts.of(Relation, sorted(letters)):
        origin, is_news = fact.origin, fact.rests_on and fact not in reading.grounds
        if is_news and fact.body.link.sign in ORDERING and fact.about <= letters and origin.source:
            return origin.source.position(origin.offset)[0]
    return None


def _brings_in_a_size(item: Item) -> bool:
    """`λ = −N`, from an equation without N, rests on a sum that the words have taken."""
    sources = [each.fact.body.link for each in item.premises]
    sides = [side for link in sources for side in (link.left, link.right)]
    if not sides or any(has(side, Kind.DERIVATIVE) for side in sides):
        return False
    below = {each.text for side in sides for use in uses_in(side) for each in use.subscripts}
    is_a_system = any(map(item.setting.usage.is_index, below - summed_letters(*sides).keys()))
    before, after = (
        {use.name.base for side in each for use in uses_in(side) if not use.subscripts}
        for each in (sides, [item.link.right])
    )
    sizes = item.setting.declared.sizes | (conventions.SIZES if is_a_system else frozenset())
    return not sizes.isdisjoint(after - before)
