"""The facts of a document that bear on probability. Nothing else here looks any up."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from functools import lru_cache
from typing import Any

from verifier.document import conventions
from verifier.document.chance_roles import has_chance
from verifier.document.facts import (
    EVERYWHERE,
    Fact,
    How,
    Origin,
    Property,
    Quality,
    Relation,
    Variables,
)
from verifier.document.notation.definitions import Definition
from verifier.document.notation.forms import INTERVALS, ORDERING
from verifier.document.notation.laws import Law, calls_in, parted
from verifier.document.notation.names import (
    Name,
    Use,
    bases_in,
    letter,
    use_of,
    whole_name,
    with_offset,
)
from verifier.document.notation.sizes import dim_of
from verifier.document.randomness import (
    Cumulative,
    Distribution,
    Exclusive,
    Independence,
    Information,
    Markov,
    Members,
    Parameter,
    Special,
    Takes,
    Values,
)
from verifier.document.symbols import as_fact
from verifier.document.visibility import NO_SUBJECT, is_underived
from verifier.elaborate.context import Context
from verifier.reading.syntax import Kind, Link, Node
from verifier.terms import Dim

_JOINT = (Quality.INDEPENDENT, Quality.IDENTICAL)


def _is(name: Name, other: Name) -> bool:
    return (name.base, name.label) == (other.base, other.label)


def is_distribution(context: Context, name: Name) -> bool:
    facts = context.work.facts(Distribution, [name.base])
    return any(_is(each.body.name, name) and each.body.variable is None for each in facts)


def is_normalised(context: Context, name: Name) -> bool | None:
    """`None` if the text calls it neither a distribution nor an unnormalised one."""
    facts = context.work.facts(Distribution, [name.base])
    return next((each.body.is_normalised for each in facts if _is(each.body.name, name)), None)


def cdf_of(context: Context, name: Name) -> tuple[Node, ...]:
    for fact in context.work.facts(Distribution, [name.base]):
        if _is(fact.body.name, name) and fact.body.variable:
            context.work.use(fact)
            return (fact.body.variable,)
    return ()


def is_random(context: Context, name: Name) -> bool:
    """Whether the text says so, or gives it a law, or takes its mean."""
    work = context.work
    laws = (each.use for each in work.laws.values())
    if any(name.base == each.name.base and name.label in _labels(each) for each in laws):
        return True
    if work.setting.facts.has(name, Quality.RANDOM, Quality.IDENTICAL):
        return True
    if any(each.body.identical for each in work.facts(Independence, [name.base])):
        return True
    if is_fixed(context, name):
        return False
    is_free = name.letter not in conventions.FIXED_LETTERS
    is_said = is_free and work.setting.facts.has(name, Quality.INDEPENDENT)
    return is_said or not work.usage.averaged.isdisjoint((name, name.twin))


def _labels(use: Use) -> tuple[str, str]:
    return use.name.label, use.labelled().name.label


def is_fixed(context: Context, name: Name) -> bool:
    return context.work.setting.facts.has(name, Quality.FIXED)


def is_positive(context: Context, name: Name) -> bool:
    return context.work.setting.facts.has(name, Quality.POSITIVE)


def is_a_function(context: Context, name: Name) -> bool:
    return context.work.setting.facts.has(name, Quality.FUNCTION)


def is_called_fixed(context: Context, name: Name) -> bool:
    """Also where a "neither" before the word hides what it is said of."""
    return any(
        each.body.quality is Quality.FIXED for each in context.work.setting.facts.qualities(name)
    )


def is_binary(context: Context, name: Name) -> bool:
    return context.work.setting.facts.has(name, Quality.BINARY, Quality.SIGN)


def values_of(context: Context, name: Name) -> Values | None:
    facts = context.work.facts(Takes, {name.base, name.base.upper()})
    return next((each.body.values for each in facts), None)


def count_of(context: Context, name: Name) -> Dim | None:
    """How many values a variable is said to take."""
    facts = context.work.facts(Takes, sorted({name.base, name.base.upper()}))
    return next((dim_of(each.body.count) for each in facts if each.body.count), None)


def last_member(context: Context, name: Name) -> Node | None:
    return next((each.body.last for each in context.work.facts(Members, [name.base])), None)


def is_special(context: Context, name: Name, *, is_exact: bool = False) -> bool:
    """Whether the text gives a variable a law that could not be made out."""
    letters = {name.base, name.base.upper(), name.base.lower(), NO_SUBJECT}
    return bool(context.work.facts(Special, [name.base] if is_exact else sorted(letters)))


def has_rival_laws(context: Context, name: Name) -> bool:
    facts = context.work.facts(Special, sorted({name.base.upper(), name.base.lower()}))
    return any(each.body.is_one_of_several for each in facts)


def speaks_of_information(context: Context) -> bool:
    return bool(context.work.facts(Information))


def speaks_of_a_cdf(context: Context) -> bool:
    return bool(context.work.facts(Cumulative))


def meaning_of(context: Context, name: Name | None, meanings: Collection[str]) -> str:
    """Which of some things a parameter is said to be."""
    for fact in context.work.facts(Parameter, [name.base]) if name else ():
        if fact.body.name == name and fact.body.meaning in meanings:
            context.work.use(fact)
            return fact.body.meaning
    return ""


def logarithm(context: Context) -> tuple[str, Node] | None:
    """The name and the base of the logarithms of the link, or else of its chain's first side."""
    sides = (*context.work.sides, context.work.setting.subject)
    nodes = (node for side in sides for node in side.walk() if node.kind is Kind.FUNCTION)
    return next(((each.text, each.args[1]) for each in nodes if each.text in ("ln", "log")), None)


def varying(context: Context) -> set[str]:
    """The letters that a `∝` or a `const` is said to be free of, or else its density's own."""
    for fact in context.work.facts(Variables, [NO_SUBJECT]):
        return {each.base for each in fact.body.names}
    calls = (use for _, use in calls_in(context.work.setting.subject) if use.arguments)
    return next((bases_in(*parted(use.arguments)[0]) for use in calls if use.arguments), set())


def arguments_of(context: Context, use: Use) -> list[Node]:
    """The arguments that a distribution has in the link, and then elsewhere in the document."""
    work, name = context.work, use.labelled().name
    own = [each.arguments for each in work.calls if each.labelled().name == name and each.arguments]
    return [*own, *work.usage.arguments.get(name, ())]


def laws(context: Context) -> list[Fact[Law]]:
    """The earliest first, since a prior is stated before its posterior."""
    work = context.work
    return [*map(_declared, work.declared.laws.values()), *reversed(work.facts(Law))]


@lru_cache(maxsize=256)
def _declared(law: Law) -> Fact[Law]:
    return Fact(law, frozenset([law.use.name.base]), EVERYWHERE, Origin(How.DECLARED))


def formulas(context: Context) -> list[Fact[Definition]]:
    """What the text gives calls as their values: definitions first, and then results."""
    return definitions(context, _is_of_a_call)


def definitions(
    context: Context, test: Callable[[Fact[Definition]], bool]
) -> list[Fact[Definition]]:
    work = context.work
    declared = [as_fact(each) for found in work.declared.definitions.values() for each in found]
    earliest = work.setting.facts.select(Definition, test)[::-1]
    return [*filter(test, declared), *sorted(earliest, key=lambda each: bool(each.rests_on))]


def _is_of_a_call(fact: Fact[Definition]) -> bool:
    return bool(fact.body.use.arguments)


def assumptions(context: Context) -> Iterator[tuple[Fact[Any], Link]]:
    """The relations that are assumed, and not derived."""
    work = context.work
    for fact in (*work.declared.facts, *work.setting.facts.select(Relation, is_underived)):
        if not fact.rests_on:
            yield fact, fact.body.link
    for stated in formulas(context):
        link = stated.body.link
        is_of_chance = has_chance(link.left) if link else False
        if link and is_of_chance and not stated.rests_on and link.right == stated.body.body:
            yield stated, link


def cited_results(context: Context) -> list[Fact[Any]]:
    """What the link cites of the values of probabilities and moments."""
    select = context.work.setting.facts.select
    cited: list[Fact[Any]] = [*select(Relation, _is_cited), *select(Definition, _is_cited)]
    links = ((each, each.body.link) for each in cited if each.body.link)
    return [each for each, link in links if has_chance(link.left) and not has_chance(link.right)]


def _is_cited(fact: Fact[Any]) -> bool:
    return fact.origin.how is How.CITED and bool(fact.rests_on)


def bounds(context: Context, name: Name, law: Fact[Any] | None) -> tuple[Node | None, Node | None]:
    """The stated ends of a scalar's range: first those that stand beside its density's formula."""
    ends: list[Node | None] = [None, None]
    own = law.body.ranges if law and isinstance(law.body, Definition) else ()
    for link in (*own, *(link for _, link in assumptions(context))):
        if link.sign == "∈" and whole_name(link.left) == name and link.right.text in INTERVALS:
            ends = [old or end for old, end in zip(ends, link.right.args, strict=True)]
        pair = (link.left, link.right) if link.sign in "<≤" else (link.right, link.left)
        for place in (0, 1) if link.sign in ORDERING else ():
            ends[place] = ends[place] or (
                pair[place] if whole_name(pair[1 - place]) == name else None
            )
    return ends[0], ends[1]


def independences(context: Context) -> list[tuple[Fact[Any], Independence]]:
    """Some may be denials."""
    work = context.work
    found: list[tuple[Fact[Any], Independence]] = [(f, f.body) for f in work.facts(Independence)]
    told = {(fact.origin.sentence, fact.origin.how is How.CITED) for fact, _ in found}
    for fact in work.facts(Property):
        quality, subjects = fact.body.quality, fact.body.subjects
        if quality in _JOINT and (fact.origin.sentence, fact.origin.how is How.CITED) not in told:
            groups = tuple((_written(each),) for each in subjects)
            found.append((fact, Independence(groups, identical=quality is Quality.IDENTICAL)))
    return found


def _written(use: Use) -> Node:
    name = Node(Kind.LETTER, use.name.base, font="bold" if use.name.bold else "")
    below = (*map(letter, [use.name.label] * bool(use.name.label)), *use.subscripts)
    return Node(Kind.SUBSCRIPT, args=(name, *below)) if below else name


def centred(context: Context, name: Name) -> Fact[Property] | None:
    facts = context.work.setting.facts.qualities(name)
    return next((f for f in facts if f.body.quality is Quality.CENTRED and not f.denied), None)


def markov(context: Context) -> Fact[Markov] | None:
    facts = sorted(context.work.facts(Markov), key=lambda each: not each.body.hidden)
    return next(iter(facts), None)


def stepping(context: Context) -> list[str]:
    """The letters of which the document writes a transition, `p(xₜ | xₜ₋₁)`."""
    usage, found = context.work.usage, list[str]()
    calls = (use.arguments for use in context.work.calls)
    names = sorted(map(Name, conventions.DENSITIES))
    for group in filter(None, (*calls, *(it for x in names for it in usage.arguments.get(x, ())))):
        outcomes, given = ([*filter(None, map(use_of, each))] for each in parted(group, "|"))
        earlier = [each for each in given if each.name in (it.name for it in outcomes)]
        is_one = [with_offset(it)[0] for each in (*outcomes, *earlier) for it in each.subscripts]
        if len(outcomes) == len(earlier) == 1 and len(is_one) == 2 and is_one[0] == is_one[1]:
            found.append(outcomes[0].name.base)
    return found


def exclusions(context: Context) -> list[Fact[Exclusive]]:
    return [each for each in context.work.facts(Exclusive) if not each.denied]
