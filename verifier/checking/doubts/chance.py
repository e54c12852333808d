"""Random variables of which the text may have said more than their tables obey."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from verifier.checking.doubts.doubt import DECLARE, STATE_THE_LAW, Doubt, decisive
from verifier.document import conventions
from verifier.document.chance_roles import chances, has_chance
from verifier.document.facts import Fact, Relation
from verifier.document.model import Item
from verifier.document.notation.builtins import DISTRIBUTIONS, Builtin
from verifier.document.notation.definitions import Definition, is_density
from verifier.document.notation.forms import calculates, has, is_literal
from verifier.document.notation.laws import Law, calls_in, named_law, parted
from verifier.document.notation.names import (
    Name,
    Slot,
    Use,
    bases_in,
    call_of,
    is_ellipsis,
    light,
    names_in,
    spelling,
    uses_in,
)
from verifier.document.randomness import Exclusive, Markov, Parameter, Takes, Values
from verifier.document.visibility import NO_SUBJECT
from verifier.elaborate.reading import Reading
from verifier.reading.syntax import Kind, Node
from verifier.terms import Op, subterms

_OF_AVERAGES = {each.lower() for each in conventions.MOMENTS | conventions.DIVERGENCES}
_OPTIMA = (Op.ARGMAX, Op.ARGMIN, Op.SUPREMUM, Op.INFIMUM)


def about_laws(item: Item, reading: Reading) -> Iterator[Doubt]:
    if not _only_carries_chances(item):
        yield from (Doubt(reason, STATE_THE_LAW, True) for reason in reading.doubts)
    for link in filter(None, (each.link for each in reading.used)):
        if has_chance(link.left) and link.right.text in ("0", "1"):
            reason = "a probability that is 0 or 1 may be so in a special case only"
            yield Doubt(reason, "write the cases into one formula", True)
    sides = item.link.left, item.link.right
    moments = (
        x for side in sides for _, x in calls_in(side) if x.name.base in conventions.AVERAGES
    )
    labels = [node for each in moments if each.arguments for node in each.subscripts]
    for label in (each for each in labels if reading.has_chance and _is_a_word(each)):
        reason = f"it is not said what the average `{spelling(label)}` is taken over"
        yield Doubt(reason, "write it as a sum or an integral", True)
    for node in (each for each in item.link.walk() if each.text == "sum" and reading.has_chance):
        if node.args[1].kind is Kind.LETTER and node.args[2].text == node.args[1].text.upper():
            if any(
                node.args[1].text in bases_in(x.arguments) for x in chances(node) if x.arguments
            ):
                reason = f"`{node.args[2].text}` above its sum may be a variable, and no limit"
                yield Doubt(reason, "leave it out", True)
    below = bases_in(*labels)
    tables = {each.name for each in reading.statement.claim.free if each.integer}
    if reading.has_chance and (left := below & tables - conventions.INDICES):
        yield Doubt(f"`{min(left)}` was taken for an index, and not averaged over", DECLARE, True)
    for each in reading.used if any(map(has_chance, sides)) else ():
        is_a_value = is_literal(each.body) and not each.use.arguments
        if is_a_value and _is_all_that_is_averaged(each.use.name, sides):
            reason = f"`{each.use.name}` was given a value, but may be random here"
            yield Doubt(reason, STATE_THE_LAW, True)
    written = (*sides, *(each.body for each in reading.used))
    called = {DISTRIBUTIONS.get(use.name.base) for side in written for _, use in calls_in(side)}
    stated = reading.setting.facts.of(Law) if any(called) else ()
    meant = (x.body for x in stated if _builtin_of(x.body) in called)
    for law in (*(each.body for each in reading.grounds if isinstance(each.body, Law)), *meant):
        if not (builtin := _builtin_of(law)):
            continue
        name = law.use.name
        said = reading.setting.facts.of(Takes, [name.base])
        if not builtin.discrete and any(each.body.values is Values.DISCRETE for each in said):
            yield Doubt(f"the discrete law of `{name}` is not known", "write its formula", True)
        is_used = any(each.body is law for each in reading.grounds)
        if is_used and any(each.op in _OPTIMA for each in subterms(reading.statement.claim)):
            reason = f"the optimum may be meant over the range of `{name}` alone"
            yield Doubt(reason, "write the density out, and its range under the `max`", True)


def _is_a_word(label: Node) -> bool:
    return label.kind is Kind.WORD and len(label.text) > 3


def _builtin_of(law: Law) -> Builtin | None:
    found = named_law(law.distribution)
    return DISTRIBUTIONS.get(found[0]) if found else None


def about_priors(item: Item, reading: Reading) -> Iterator[Doubt]:
    """`E[y] = nθ` is meant for a given θ, also where θ has a prior."""
    sides = item.link.left, item.link.right
    bodies = [each.body for each in (*reading.grounds, *reading.facts)]
    laws = [each for each in bodies if isinstance(each, Law)]
    densities = (x.use for x in bodies if isinstance(x, Definition) and is_density(x.use))
    random = bases_in(*(parted(x.arguments)[0][0] for x in densities if x.arguments))
    random |= {each.use.name.base for each in laws}
    groups = [x.arguments for side in sides for x in chances(side) if x.arguments]
    inside = bases_in(*groups)
    parameters = bases_in(*(x.distribution for x in laws if x.use.name.base in inside))
    for base in sorted(parameters & random & bases_in(*sides) - inside)[:1]:
        yield Doubt(f"it may be meant for a given `{base}`", f"write `| {base}`", True)


def about_relatives(item: Item, reading: Reading) -> Iterator[Doubt]:
    """`ε` and `ε̄` may be made of the `εᵢ`, and a capital with a law is no number."""
    groups = (x.arguments for _, x in calls_in(item.link.left) if x.arguments)
    for name in names_in(*groups) if reading.has_chance else ():
        stated = reading.setting.facts.definitions(Slot(name))
        if any(x.body not in reading.used and not x.body.use.arguments for x in stated[:1]):
            if name.base in conventions.RANDOM_VARIABLES and not is_literal(stated[0].body.body):
                yield Doubt(f"the formula for `{name}` could not be put in", "write it out", True)
    for each in reading.introduced if reading.has_chance else ():
        if reading.setting.facts.of(Parameter, [each.name.base]):
            yield Doubt(f"it is not said whose parameter `{each.name}` is", STATE_THE_LAW, True)
    if item.link.sign == "∼" and (subject := next(uses_in(item.link.left), None)):
        if any(x.name == subject.name and x.indices and not x.by_outcome for x in reading.symbols):
            yield Doubt(f"`{subject.name}` was taken for a number in another's law", DECLARE, True)
    defined = {each.use.name for each in reading.used}
    numbers = {each.name for each in reading.undeclared if not (each.by_outcome or each.indices)}
    sides = item.link.left, item.link.right, *(each.body for each in reading.used)
    for name in sorted(set(names_in(*sides)) - defined) if reading.has_chance else ():
        laws = [each.body.use for each in reading.setting.facts.of(Law, [name.letter])]
        is_family = any(each.subscripts for each in laws)
        is_mean = name.base == name.letter + conventions.MEAN_ACCENT
        is_number = name in numbers and name.base == name.letter and not name.label
        if is_family and is_mean and name not in reading.choices.statistics:
            yield Doubt(f"it is not said how `{name}` is made", f"write `Let ${name} := …$.`", True)
        elif is_number and (is_family or (laws and name.base in conventions.RANDOM_VARIABLES)):
            yield Doubt(f"`{name}` was taken for a number, but may be random", DECLARE, True)


def about_strangers(item: Item, reading: Reading) -> Iterator[Doubt]:
    """What is known of a variable that the text never introduces may be anywhere."""
    if not reading.has_chance:
        return
    is_of_events = has(item.link.left, Kind.SET_OPERATION)
    if is_of_events and reading.setting.facts.of(Exclusive, [NO_SUBJECT]):
        yield Doubt("it is not said which events are exclusive", "name them", True)
    for unknown, symbol in reading.symbols.items():
        if unknown.name == Name(conventions.DEVIATION) and not symbol.shape.is_scalar:
            yield decisive("its variance may be that of each entry", "multiply it by `I`")
    if _gives_a_table_a_formula(item, reading):
        yield Doubt("no formula was found for one of its densities", STATE_THE_LAW, True)
    sides = item.link.left, item.link.right
    calls = (use for side in sides for _, use in calls_in(side))
    groups = (x.arguments for x in calls if x.arguments and x.name.base in conventions.AVERAGES)
    runs = [x.arguments for side in sides for x in chances(side) if x.arguments]
    has_runs = any(is_ellipsis(x) or x.text == "(:)" for group in runs for x in group.walk())
    families = {use.name.letter for group in runs for use in uses_in(group) if use.subscripts}
    is_structured = any(isinstance(each.body, Markov) for each in reading.grounds)
    if has_runs and len(families) > 1 and not is_structured:
        hint = "write `Assume a hidden Markov model.`, or state the factorisation"
        yield Doubt("it may rest on how its sequences depend on one another", hint)
    steps = {spelling(x) for group in runs for use in uses_in(group) for x in use.subscripts}
    is_in_time = len(steps) > 2 and any(conventions.TIME in each for each in steps)
    if is_in_time and not reading.setting.facts.of(Markov, [NO_SUBJECT]):
        yield Doubt("it may rest on the Markov property", "write `Assume a Markov chain.`")
    if _has_an_average_under_either(item):
        reason = "it is not said under which of its distributions the average is taken"
        yield decisive(reason, r"write it below, as in `\mathbb E_q`")
    is_worked_out = not has_chance(item.link.right)
    random = (x for x in reading.undeclared if x.by_outcome and (is_worked_out or x.stands_for))
    averaged = bases_in(*groups) & {each.name.base for each in random}
    for base in sorted(averaged - reading.setting.usage.introduced)[:1]:
        yield Doubt(f"nothing is said of how `{base}` is distributed", STATE_THE_LAW)


def _gives_a_table_a_formula(item: Item, reading: Reading) -> bool:
    """`π(λ) L(λ) ∝ λᵏ`, where the reading has no formula for one of the densities."""
    link, claim = item.link, reading.statement.claim
    if link.sign != "∝" or has_chance(link.right) or not item.in_chain:
        return False
    return any(each.arity for each in claim.free.difference(reading.symbols.values()))


def _has_an_average_under_either(item: Item) -> bool:
    """A bare `𝔼[ln q(z) − ln p(z)]`, or one beside a divergence of q from p."""
    calls = [use for side in (item.link.left, item.link.right) for _, use in calls_in(side)]
    names = {each.name.base.lower() for each in calls if is_density(each)} - _OF_AVERAGES
    means = (each for each in calls if each.name.base in conventions.MEANS and not each.subscripts)
    return len(names) > 1 and any(each.arguments and has_chance(each.arguments) for each in means)


def unheeded(item: Item, reading: Reading, is_news: Callable[[Fact[Any]], bool]) -> Iterator[Doubt]:
    """What else the text says of the same variables may be why the link is right."""
    if not reading.has_chance or _only_carries_chances(item):
        return
    sides = item.link.left, item.link.right
    variables = _variables(*sides)
    letters = sorted({each for base in bases_in(*sides) for each in (base, base.swapcase())})
    facts = reading.setting.facts
    found: list[Fact[Any]] = [*facts.of(Relation, letters), *facts.of(Definition, letters)]
    used = {each.origin.offset for each in reading.facts}
    for fact in found:
        link, origin = fact.body.link, fact.origin
        if not (link and origin.source) or origin.offset in used:
            continue
        if any(link.span == each.span for each in item.chain.links):
            continue
        if link.sign + link.right.text in (">0", "≠0", "<1") and _is_a_probability(link.left):
            continue  # The tables obey that anyway.
        if has_chance(link.left) and variables & _variables(link.left) and is_news(fact):
            line = origin.source.position(origin.offset)[0]
            yield Doubt(f"it fails unless line {line} bears on it", f"cite line {line} by its tag")


def _is_a_probability(side: Node) -> bool:
    use = call_of(side)
    return use is not None and use.name.base in conventions.PROBABILITIES


def _is_all_that_is_averaged(name: Name, sides: Sequence[Node]) -> bool:
    calls = (use for side in sides for _, use in calls_in(side))
    moments = (each for each in calls if each.name.base in conventions.MOMENTS)
    return any(each.arguments and names_in(each.arguments) == [name] for each in moments)


def _only_carries_chances(item: Item) -> bool:
    """Whether its sides have the same probabilities, and so do algebra beside them."""
    sides = item.link.left, item.link.right
    left, right = (Counter(map(_as_written, chances(side))) for side in sides)
    return bool(left) and left == right and not any(map(calculates, sides))


def _as_written(use: Use) -> tuple[Name, Node | None]:
    return use.labelled().name, use.arguments and light(use.arguments)


def _variables(*sides: Node) -> set[str]:
    groups = (use.arguments for side in sides for _, use in calls_in(side) if use.arguments)
    return {base[0].lower() for base in bases_in(*groups)}
