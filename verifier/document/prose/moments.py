"""The laws and the moments that a sentence gives its variables in words."""

from __future__ import annotations

from collections.abc import Iterator

from verifier.document import conventions
from verifier.document.facts import Relation
from verifier.document.notation.builtins import formula
from verifier.document.notation.laws import Law, bracketed, is_distribution, lacks_point
from verifier.document.notation.names import (
    call_of,
    letter,
    use_of,
)
from verifier.document.prose import phrases
from verifier.document.prose.marked import Marked, Said, every, may_be_a_density, name_of, search
from verifier.document.randomness import (
    Parameter,
    Special,
)
from verifier.reading.syntax import Kind, Link, Node

_ROLES = "|".join(phrases.PARAMETERS.values())


def laws_in(at: Marked) -> Iterator[Said]:
    text = at.text
    for role, words in phrases.PARAMETERS.items():
        patterns = (
            rf"(?:{words})(?: parameter)? (§\d+)",
            rf"(§\d+) (?:is|the|denotes) (?:\w+ ){{0,2}}(?:{words})",
        )
        for match in (each for pattern in patterns for each in every(pattern, text)):
            for node in at.names(match[1])[:1]:
                yield Said(Parameter(name_of(node), role), [node])
    yield from _attributed(at)
    yield from _respectively(at)
    verbs, aside = phrases.VERBS, r"(?!and )\w+ |, which [^,]* , "
    starts = [
        each.start() for each in every(rf"(?:§+|{phrases.NOISE}) (?:{aside})?(?:{verbs})", text)
    ]
    for start, end in zip([0, *starts], [*starts, len(text)], strict=True):
        yield from _described(at, start, text[start:end])


def _is_concluded(before: str) -> bool:
    return bool(search(phrases.CONCLUDING, before)) and not search(phrases.TAKING, before)


def _respectively(at: Marked) -> Iterator[Said]:
    """ "u and v are Gaussians with means a, b and variances c, d"."""
    match = search(phrases.SEVERAL_MOMENTS, at.text)
    if match is None or at.is_negated(match.start()):
        return
    subjects, means, spreads = at.subjects(match.start()), at.nodes(match[1]), at.nodes(match[2])
    is_matched = len(subjects) == len(means) == len(spreads)
    for node, mean, spread in zip(subjects, means, spreads, strict=True) if is_matched else ():
        law = _law_in_words(at.text, {"mean": mean, "variance": spread})
        if law and (use := use_of(node)):
            yield Said(Law(use, law), [node])
        else:
            yield from (moment("𝔼", (node,), mean), moment("Var", (node,), spread))


def _attributed(at: Marked) -> Iterator[Said]:
    """ "A Bin(n, p) count X", or "X is a N(0, 1) variable"."""
    for pattern in phrases.ATTRIBUTED_LAWS:
        for match in every(pattern, at.text):
            laws = [each for each in at.nodes(match["law"]) if lacks_point(each)]
            is_sure = laws and not at.is_negated(match.end())
            is_sure = is_sure and not _is_concluded(at.text[: match.start()])
            for node in at.names(match["names"]) if is_sure else ():
                yield from (Said(Law(use, laws[0]), [node]) for use in filter(None, [use_of(node)]))


def _described(at: Marked, start: int, clause: str) -> Iterator[Said]:
    """One clause, which has one subject."""
    values = _parameters(at, clause)
    words = "|".join(
        (_ROLES, phrases.SPECIAL, *(each.words for each in phrases.LAWS), phrases.DRAWN)
    )
    first = None if search(phrases.SEVERAL_MOMENTS, clause) else search(words, clause)
    if first is None or search(phrases.NOT, clause[: first.start()]):
        return
    if at.is_negated(start + first.start()) or at.is_hedged(start + first.start()):
        return
    if _is_concluded(at.text[: start + first.start()]):
        return
    # In "take independent x₁, …, xₙ with mean μ", the subjects stand after the first word.
    parameter = search(_ROLES, clause) or first
    subjects = at.subjects(start + first.start()) or at.subjects(start + parameter.start())
    drawn = search(rf"(?:{phrases.DRAWN}) (§\d+)", clause)
    written = [each for each in at.nodes(drawn and drawn[1]) if is_distribution(each)]
    law = next(iter(written), None) or _law_in_words(clause, values)
    is_owned = search(rf"(?:{phrases.HAVING}|with) (?:\w+ ){{0,3}}(?:{_ROLES})", clause)
    is_special = not law and search(phrases.SPECIAL, clause)
    is_described = is_special or (law and not subjects)
    for call in filter(None, map(call_of, at.nodes(clause) if is_described else ())):
        if may_be_a_density(call) and (call.arguments or is_special):
            yield Said(Special(call.name), [letter(call.name.base)])
    if is_special and not subjects and not search(phrases.NOT, clause):
        yield Said(Special(None))
    for node in subjects:
        use = use_of(node)
        if is_special and not search(phrases.NOT, clause):
            yield Said(Special(name_of(node)), [node])
        if law and use:
            yield Said(Law(use, law), [node])
        for role, name in (("mean", "𝔼"), ("variance", "Var")) if not law and is_owned else ():
            if role in values and values[role] != node and not _is_a_sample_mean(values[role]):
                yield moment(name, (node,), values[role])


def _parameters(at: Marked, text: str) -> dict[str, Node]:
    """The values that some words give a mean, a variance, a rate and so on."""
    found: dict[str, Node] = {}
    for role, words in phrases.PARAMETERS.items():
        value = r"§\d+|zero|one|unit|\d+"
        after = search(
            rf"(?:{words})(?:{phrases.BEFORE_A_VALUE})* ({value})",
            text,
        )
        before = r"§\d+|\d+" if role == "freedom" else "zero|unit|identity"
        match = after or search(rf"({before}) (?:{words})", text)
        if match and (
            nodes := at.nodes(match[1]) or [formula(phrases.NUMBERS.get(match[1], match[1]))]
        ):
            found[role] = nodes[0]
            found |= {"second parameter": nodes[1]} if nodes[1:] else {}
    if pair := search(r"parameters (§\d+ and §\d+)", text):
        found |= dict(zip(("parameter", "second parameter"), at.nodes(pair[1]), strict=False))
    ends = at.nodes((search(r"(?:on|over|in)(?: the interval)? §\d+", text) or [""])[0])
    if ends and ends[0].kind is Kind.GROUP and ends[0].text[:2] in ("(,", "[,"):
        found |= dict(zip(("lower end", "upper end"), ends[0].args, strict=False))
    if "standard deviation" in found:
        square = bracketed((found["standard deviation"],)), formula("2")
        found.setdefault("variance", Node(Kind.POWER, args=square))
    return found


def _is_a_sample_mean(value: Node) -> bool:
    use = use_of(value)
    return use is not None and conventions.MEAN_ACCENT in use.name.base


def moment(name: str, subjects: tuple[Node, ...], value: Node) -> Said:
    head = Node(Kind.LETTER, "E", font="bb") if name == "𝔼" else Node(Kind.WORD, name)
    left = Node(Kind.JUXTAPOSED, args=(head, bracketed(subjects)), span=subjects[0].span)
    return Said(Relation(Link(left, "=", value, subjects[0].span)), subjects)


def _law_in_words(clause: str, values: dict[str, Node]) -> Node | None:
    for law in phrases.LAWS:
        if search(law.words, clause) and all(
            each in values or each[0].isdigit() for each in _roles(law)
        ):
            arguments = (_filled(each, values) for each in law.parameters)
            return Node(
                Kind.JUXTAPOSED, args=(Node(Kind.WORD, law.name), bracketed(tuple(arguments)))
            )
    return None


def _roles(law: phrases.LawInWords) -> list[str]:
    return [each.removeprefix("/") for each in law.parameters]


def _filled(role: str, values: dict[str, Node]) -> Node:
    """A leading slash asks for the reciprocal."""
    if role[0].isdigit():
        return formula(role)
    value = values[role.removeprefix("/")]
    return Node(Kind.FRACTION, args=(formula("1"), value)) if role[0] == "/" else value
