"""Random variables and laws that only one side of a link has."""

from __future__ import annotations

from collections.abc import Iterator

from verifier.checking.doubts.doubt import STATE_THE_LAW, Doubt
from verifier.document import conventions
from verifier.document.chance_roles import chances
from verifier.document.facts import Property, Quality, Relation
from verifier.document.model import Item
from verifier.document.notation.definitions import is_density
from verifier.document.notation.laws import Law, parted
from verifier.document.notation.names import Use, bases_in, call_of, light, spelling, summed_letters
from verifier.elaborate.reading import Reading
from verifier.reading.syntax import Kind, Node


def about_variables(item: Item, reading: Reading) -> Iterator[Doubt]:
    """A model that the text takes as known, such as y = Xβ + ε, may tie them to the others."""
    if not reading.has_chance:
        return
    left, right = item.link.left, item.link.right
    defined = bases_in(*(each.body for each in reading.used))
    defined |= {each.use.name.base for each in reading.used}
    random = {each.name.base for each in reading.undeclared if each.by_outcome}
    random -= defined | _with_a_law(reading)
    for base in sorted(random & _averaged(right) - _letters(left))[:1]:
        yield Doubt(f"it is not said how `{base}` is tied to the left side", STATE_THE_LAW, True)
    for base in sorted(random & _averaged(left) - _letters(right)):
        if base in conventions.NOISE:
            yield Doubt(f"`{base}` may be noise of mean zero", STATE_THE_LAW, True)
        elif base in conventions.DESIGNS and _averaged(left) & conventions.NOISE:
            yield Doubt(f"`{base}` may be fixed", f"write `Let ${base}$ be constant.`", True)
    subject = call_of(left)
    own = (x.body for x in reading.used if subject and x.use.name == subject.name)
    outcomes = {base for body in own for base in _variables(body, are_given=False)}
    if subject and not is_density(subject) and outcomes - _letters(right):
        reason = f"`{subject.name}` may have another meaning here"
        yield Doubt(reason, "write `Let` before it", True)
    lost = _variables(left, are_given=True) - _letters(right) - defined
    new = _variables(right, are_given=True) - _letters(left) - defined
    if lost and new:
        reason = f"it is not said how `{min(new)}` is tied to `{min(lost)}`"
        yield Doubt(reason, f"write `Let ${min(new)} := …$.`", True)


def about_labels(item: Item, reading: Reading) -> Iterator[Doubt]:
    """Laws that were taken for different ones may be one, spelled in two ways."""
    if not reading.has_chance:
        return
    left, right = (list(chances(each)) for each in (item.link.left, item.link.right))
    ours, theirs = (_laws_below(each) for each in (left, right))
    letters = _letters(*ours) & _letters(*theirs) & conventions.DENSITIES
    if letters and ours.isdisjoint(theirs):
        reason = f"its averages may be under one `{min(letters)}`, which is spelled in two ways"
        yield Doubt(reason, "spell it alike", True)
    for use in filter(_is_over_an_index, (*left, *right)):
        reason = f"the law below `{use.name}` was not understood"
        yield Doubt(reason, "write it as a sum", True)
    for use in filter(_is_conditioned_below, (*left, *right)):
        reason = f"the conditions below `{use.name}` were not understood"
        yield Doubt(reason, "write them among its arguments", True, allows_a_slip=False)


def _with_a_law(reading: Reading) -> set[str]:
    def is_telling(body: object) -> bool:
        is_centred = isinstance(body, Property) and body.quality is Quality.CENTRED
        return is_centred or isinstance(body, Law | Relation)

    return {base for fact in reading.grounds if is_telling(fact.body) for base in fact.about}


def _letters(*nodes: Node) -> set[str]:
    return {each for base in bases_in(*nodes) for each in (base, base.swapcase())}


def _averaged(side: Node) -> set[str]:
    means = (x for x in chances(side) if x.name.base in conventions.AVERAGES and not x.subscripts)
    return bases_in(*(node for x in means if x.arguments for node in parted(x.arguments)[0]))


def _is_over_an_index(use: Use) -> bool:
    drawn = (x.args[0].text for x in use.subscripts if x.text == "∼")
    return use.name.base not in conventions.MEANS and not conventions.INDICES.isdisjoint(drawn)


def _variables(side: Node, *, are_given: bool) -> set[str]:
    """Those of its densities that are neither summed nor integrated over."""
    groups = (x.arguments for x in chances(side) if is_density(x) and x.arguments)
    found = bases_in(*(node for each in groups for node in parted(each)[are_given]))
    integrated = (each.args[3] for each in side.walk() if each.kind is Kind.INTEGRAL)
    return found - bases_in(*integrated) - summed_letters(side).keys()


def _laws_below(uses: list[Use]) -> set[Node]:
    return {light(node) for x in uses if x.name.base in conventions.MEANS for node in x.subscripts}


def _is_conditioned_below(use: Use) -> bool:
    has_a_bar = any("|" in spelling(each) for each in use.subscripts)
    return has_a_bar and is_density(use) and not (use.arguments and "|" in use.arguments.text)
