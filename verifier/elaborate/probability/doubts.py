"""Why a link may fail for its tables, though it is right."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from verifier.document import conventions
from verifier.document.answers import is_marked
from verifier.document.facts import Fact, Property, Sort
from verifier.document.notation.names import Name, bases_in
from verifier.elaborate.context import Context
from verifier.elaborate.drafts import Draft, Pending
from verifier.elaborate.probability import knowledge
from verifier.elaborate.probability.model import Model
from verifier.elaborate.probability.nodes import (
    Key,
    Mention,
    bare,
    family_of,
    has_chance,
    is_symbol,
    is_variable,
    key_of,
    mentions_in,
    symbols_in,
)
from verifier.elaborate.probability.stated import Stated
from verifier.elaborate.probability.variables import Variable
from verifier.terms import Op


def _tabled(model: Model) -> list[Variable]:
    return [each for factor in model.factors() if factor.is_table for each in factor.heads]


def note_doubts(context: Context, model: Model, claim: Draft, written: Draft) -> None:
    """`written` is the claim before its averages were completed."""
    work, tabled = context.work, _tabled(model)
    if tabled and not has_chance(claim):
        work.doubts["it speaks of a random variable as if it were one number"] = None
    for each in tabled if not model.is_abstract() else ():
        if knowledge.is_special(context, each.family):
            work.doubts[f"the law of `{each}` was not understood"] = None
    for each in model.variables:
        if each.space.is_tied:
            work.doubts[f"`{each}` is set equal to another random variable"] = None
        if knowledge.has_rival_laws(context, each.family):
            work.doubts[f"it is not said which law of `{each}` is meant"] = None
    members = {each.family.base for each in tabled if each.place is not None}
    for each in tabled:
        base = each.family.base
        if each.place is None and base.isupper() and base.lower() in members:
            work.doubts[f"`{each}` may stand for all the `{base.lower()}`"] = None
    for name in filter(None, (each.name for each in model.joints if tabled)):
        if knowledge.is_special(context, name, is_exact=True):
            work.doubts[f"the law `{name}` was not understood"] = None
    for name in _optima_of_one_side(model, claim):
        work.doubts[f"it is not said what `{name}` is the optimum of"] = None
    if tabled and _drops_its_parameters(claim):
        work.doubts["a density is written both with its parameters and without"] = None
    if tabled and (swapped := _swapped_model(claim)):
        work.doubts[f"it is not said how `{swapped}` is related to the other models"] = None
    grounds = [each for each in work.grounds if not isinstance(each.body, Property | Sort)]
    if tabled and _states_a_value(written) and not model.assumptions and not grounds:
        work.doubts["it gives a value that no stated law accounts for"] = None
    if tabled and _gives_a_law(claim, tabled):
        work.doubts["it gives a formula for a density that has no stated law"] = None


def unobeyed(context: Context, model: Model, stated: Stated) -> list[Fact[Any]]:
    work, tabled = context.work, _tabled(model)
    letters = {each.family.base for each in model.variables}
    definitions = (it for each in tabled for it in work.stated(each.symbol.data.slot))
    tying = [it for it in definitions if it not in work.used and letters & bases_in(it.body)]
    cited = knowledge.cited_results(context) if tabled else []
    unread = (each for each in (*stated.unread, *cited) if each not in work.grounds)
    return [*map(work.setting.fact_of, tying), *(f for f in unread if f.body not in work.used)]


def _states_a_value(claim: Draft) -> bool:
    """`Pr(Y ≤ y) = 0`, which is true or false by something that is known of Y."""
    sides = [bare(each) for each in claim.args if has_chance(each)]
    if (
        claim.op != Op.EQUAL
        or len(sides) != 1
        or sides[0].op not in (Pending.DENSITY, Pending.EXPECTATION)
    ):
        return False
    return len(mentions_in(*sides)) == 1


def _gives_a_law(claim: Draft, tabled: Sequence[Variable]) -> bool:
    """`−ln p(y | w) = (y − w)²`, which no table obeys."""
    found = mentions_in(claim)
    if claim.op != Op.EQUAL or len(found) != 1 or found[0].op != Pending.DENSITY:
        return False
    points = (each.args[1] for each in Mention.of(found[0]).outcomes if is_variable(each))
    own = {key_of(each) for each in points if is_symbol(each)} & {key_of(v.symbol) for v in tabled}
    others = (side for side in claim.args if not has_chance(side))
    return any(key_of(each) in own for each in symbols_in(*others))


def _optima_of_one_side(model: Model, claim: Draft) -> list[Name]:
    """A `q*` that has no formula, where the other side has only other distributions."""
    left, right = ({Mention.of(each).name for each in mentions_in(side)} for side in claim.args[:2])
    tabled = (j.name for j in model.joints if j.name and any(each.is_table for each in j.factors))
    return [name for name in tabled if is_marked(name) and left == {name} and name not in right]


def _drops_its_parameters(claim: Draft) -> bool:
    """`p(x, z)` beside `p(x, z; θ)`."""
    found: dict[object, set[bool]] = {}
    for each in (Mention.of(x) for x in mentions_in(claim) if x.op == Pending.DENSITY):
        letters = (family_of(item.args[0]).base.lower() for item in each.variables)
        key = each.name, len(each.outcomes), *letters
        found.setdefault(key, set()).add(bool(each.parameters))
    return any(len(each) > 1 for each in found.values())


def _swapped_model(claim: Draft) -> Key | None:
    """The `m₀` of a link that has it on one side, and only `m₁` on the other."""

    def numbered(side: Draft) -> set[Key]:
        items = (item for each in mentions_in(side) for item in Mention.of(each).given)
        points = (each.args[1] for each in items if is_symbol(each.args[1]))
        keys = (key_of(each) for each in points if each.data.name.base in conventions.MODELS)
        return {each for each in keys if each.name.label}

    left, right = map(numbered, claim.args[:2])
    return min(left) if left and right and left.isdisjoint(right) else None
