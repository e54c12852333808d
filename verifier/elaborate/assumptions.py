"""The qualities that the text, or a convention, gives the symbols of a link, as assumptions."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace

from verifier.document import conventions
from verifier.document.facts import Fact, How, Property, Quality
from verifier.document.notation.laws import Law
from verifier.document.notation.names import Name
from verifier.document.setting import Setting
from verifier.elaborate.context import Work
from verifier.elaborate.drafts import Pending, Unknown
from verifier.elaborate.properties import having, of_symbol, together
from verifier.elaborate.reading import Reading
from verifier.terms import Op, Statement, Symbol, Term, substitute, subterms, var


def qualities_of(unknown: Unknown, setting: Setting) -> list[Fact[Property]]:
    """What is said of a symbol, of the family that it is a member of, or of its entries."""
    name = unknown.name
    found = [
        fact
        for fact in setting.facts.qualities(name)
        if any(
            use.slot.indices == unknown.slot.indices or use.labelled().name in (name, name.twin)
            for use in fact.body.subjects
            if use.name.base == name.base
        )
    ]
    if name.label.isdigit():
        families = setting.facts.qualities(name._replace(label=""))
        found += (each for each in families if each.body.subjects[0].subscripts)
    if unknown.slot in setting.declared.shapes or is_left_open(found):
        return [each for each in found if each.origin.how is not How.CONVENTION]
    return found


def is_left_open(facts: list[Fact[Property]]) -> bool:
    """Whether the text says that a symbol lacks a quality, or has none in particular."""
    telling = (each for each in facts if each.body.quality is not Quality.RESCALED)
    return any(each.denied != (each.body.quality is Quality.ARBITRARY) for each in telling)


def assumed(claim: Term, symbols: Mapping[Unknown, Symbol], work: Work) -> Iterator[Term]:
    """`claim` holds every mention of the symbols."""
    plain = {unknown: each for unknown, each in symbols.items() if not unknown.arguments}
    groups: dict[Fact[Property], list[Term]] = {}
    for unknown, symbol in plain.items():
        facts = qualities_of(unknown, work.setting)
        for fact in facts:
            if not fact.denied and _means_what_it_says(fact.body.quality, unknown, work):
                if relations := of_symbol(fact.body.quality, symbol, claim):
                    work.use(fact)
                    yield from relations
                groups.setdefault(fact, []).extend([] if symbol.arity else [var(symbol)])
        if unknown.slot not in work.declared.shapes:
            yield from _by_convention(unknown, symbol, facts, claim, work)
    for fact, subjects in groups.items():
        for relation in together(fact.body.quality, subjects):
            work.use(fact)
            yield relation
    yield from _of_defined_names(claim, work)
    for each in sorted(each for each in claim.free if each.integer and each.arity):
        if Name(each.name) in work.usage.counts:
            yield from of_symbol(Quality.POSITIVE, each, claim)


def _means_what_it_says(quality: Quality, unknown: Unknown, work: Work) -> bool:
    """A sample of a centred variable has no sum of zero, and a cross-covariance no sign."""
    name = unknown.name
    if quality is Quality.CENTRED:
        is_random = work.setting.facts.has(
            name, Quality.RANDOM, Quality.INDEPENDENT, Quality.IDENTICAL
        )
        has_law = bool(work.facts(Law, [name.base])) or name in work.usage.averaged
        return not (is_random or has_law or unknown.by_outcome or name.letter in conventions.NOISE)
    return quality is not Quality.DEFINITE or not _is_off_diagonal(unknown)


def _is_off_diagonal(unknown: Unknown) -> bool:
    label = unknown.name.label
    return (
        unknown.indices > 1
        or (len(label) == 2 and label[0] != label[1] and not label.isupper())
        or label in conventions.CROSS_LABELS
    )


def _by_convention(
    unknown: Unknown, symbol: Symbol, said: list[Fact[Property]], claim: Term, work: Work
) -> list[Term]:
    """A density's scale is positive. So are σ and Σ, unless the text says something else."""
    name = unknown.name
    if any(each.op == Pending.UNKNOWN and each.data.name == name for each in work.positive):
        return of_symbol(Quality.DEFINITE, symbol, claim)
    letter = conventions.DEVIATION if symbol.shape.is_scalar else conventions.COVARIANCE
    is_said = is_left_open(said) or any(
        of_symbol(each.body.quality, symbol, claim) for each in said
    )
    if name.base != letter or is_said or _is_off_diagonal(unknown):
        return []
    relations = of_symbol(Quality.DEFINITE, symbol, claim)
    words = Quality.POSITIVE if symbol.shape.is_scalar else Quality.DEFINITE
    work.conventions |= dict.fromkeys([f"{symbol.name} is {words.value}"] if relations else [])
    return relations


def _of_defined_names(claim: Term, work: Work) -> Iterator[Term]:
    """A sign that is stated of a name holds of what the name stands for."""
    names: dict[str, Name] = {str(each.use.name): each.use.name for each in work.used}
    for term in subterms(claim) if names else ():
        is_whole = term.op == Op.NAMED and term.shape.is_scalar and term.free <= claim.free
        if is_whole and term.free and (name := names.get(str(term.data))):
            for fact in work.setting.facts.qualities(name):
                if not fact.denied and fact.origin.how is not How.CONVENTION:
                    if relations := having(fact.body.quality, term):
                        work.use(fact)
                        yield from relations


def with_integers(reading: Reading) -> Reading:
    """Where it could matter that the text has called a symbol a whole number, it is one."""
    claim, whole = reading.statement.claim, {}
    grounds = list(reading.grounds)
    for unknown in reading.undeclared:
        symbol = reading.symbols[unknown]
        facts = (each for each in qualities_of(unknown, reading.setting) if not each.denied)
        fact = next((each for each in facts if each.body.quality is Quality.INTEGER), None)
        if fact and symbol.shape.is_scalar and not symbol.arity and _is_counted(symbol, claim):
            whole[symbol] = replace(symbol, integer=True)
            grounds.append(fact)
    if not whole:
        return reading
    values = {old: var(new) for old, new in whole.items()}
    claim, *rest = (substitute(each, values) for each in (claim, *reading.statement.assumptions))
    symbols = {unknown: whole.get(each, each) for unknown, each in reading.symbols.items()}
    return replace(
        reading, statement=Statement(claim, tuple(rest)), symbols=symbols, grounds=tuple(grounds)
    )


def _is_counted(symbol: Symbol, claim: Term) -> bool:
    """Not where it is differentiated by, as a count sometimes is."""
    terms = list(subterms(claim))
    if any(each.op == Op.DERIVATIVE and symbol in each.args[1].free for each in terms):
        return False
    periodic = (each for each in terms if each.op in (Op.SIN, Op.COS, Op.TAN, Op.FLOOR))
    exponents = (each.args[1] for each in terms if each.op == Op.POW)
    return any(symbol in each.free for each in (*periodic, *exponents))
