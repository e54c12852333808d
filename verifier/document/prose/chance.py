"""What a sentence says of random variables: their laws, their moments and their independence."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, combinations, product

from verifier.document import conventions
from verifier.document.notation.builtins import DEVIATION, DISTRIBUTIONS, formula
from verifier.document.notation.forms import listed
from verifier.document.notation.laws import is_distribution, named_law, parted
from verifier.document.notation.names import (
    call_of,
    is_ellipsis,
    letter,
    squared_name,
    use_of,
    whole_name,
)
from verifier.document.prose import phrases
from verifier.document.prose.eigenpairs import eigenpairs
from verifier.document.prose.marked import (
    RUN,
    Marked,
    Said,
    every,
    may_be_a_density,
    name_of,
    search,
)
from verifier.document.prose.moments import laws_in, moment
from verifier.document.randomness import (
    Cumulative,
    Distribution,
    Exclusive,
    Independence,
    Information,
    Markov,
    Members,
    Parameter,
    SampleMoment,
    Special,
    Takes,
    Values,
)
from verifier.reading.syntax import NOT_INDEPENDENT, Kind, Link, Node


def said_in(at: Marked) -> list[Said]:
    return [*_relations(at), *_independence(at), *laws_in(at), *_sorts(at), *eigenpairs(at)]


def _relations(at: Marked) -> Iterator[Said]:
    """`X ⊥ Y | Z`, `x₁, …, xₙ ∼ p` and `A ∩ B = ∅`."""
    laws: dict[Node, Node] = {}
    for link in (link for each in at.mentions if each.chain for link in each.chain.links):
        left, right = link.left, link.right
        if link.sign == "∼" and whole_name(left) and laws.setdefault(left, right) != right:
            yield Said(Special(name_of(left), is_one_of_several=True), [left])
        if link.sign == "∼" and (label := _label(at, link)):
            names = _listed(at, left) or list(filter(use_of, listed(left)))
            drawn = Independence(tuple((each,) for each in names), identical="ind" not in label)
            yield from [Said(drawn, names)] if names else []
            continue
        if link.sign in ("⊥", NOT_INDEPENDENT):
            others, given = parted(right) if "|" in right.text else ((right,), ())
            groups = tuple(map(_unlisted, ((left,), others)))
            body = Independence(groups, _unlisted(given))
            yield Said(body, (left, *others), link.sign != "⊥")
        elif link.sign == "∼" and len(names := _listed(at, left)) and names != [left]:
            yield Said(Independence(tuple((each,) for each in names), identical=True), names)
        elif link.sign == "∼" and _is_an_unknown_law(right) and whole_name(left):
            yield Said(Special(name_of(left)), [left])
        elif link.sign == "=" and (said := _by_its_formula(left, right)):
            yield said
        elif link.sign in "⊂⊆⊃⊇" and use_of(left) and use_of(right):
            part, whole = (left, right) if link.sign in "⊂⊆" else (right, left)
            outside = Node(Kind.ACCENT, "complement", (whole,), span=whole.span)
            yield Said(Exclusive((part, outside)), (part, whole))
        elif link.sign == "=" and left.text == "∩" and right.text == "∅":
            yield Said(Exclusive(left.args), left.args)


def _label(at: Marked, link: Link) -> str:
    """The "iid" or "ind" that is set over a `∼`, or beside it."""
    formula = next(m.formula for m in at.mentions if m.chain and link in m.chain.links)
    written = f"{formula.source.excerpt(link.span)} {link.remark}".lower().replace(".", "")
    match = re.search(phrases.DRAWN_APART, written)
    return match[0] if match and is_distribution(link.right) else ""


def _listed(at: Marked, node: Node) -> list[Node]:
    place = next(
        place
        for place, m in enumerate(at.mentions)
        if m.chain and any(k.left is node for k in m.chain.links)
    )
    return at.names(f"§{place}") if any(map(is_ellipsis, listed(node))) else []


def _independence(at: Marked) -> Iterator[Said]:
    text = at.text
    for match in every(f"{phrases.INDEPENDENT}|{phrases.DEPENDENT}|(?<=not )independence", text):
        after = text[match.end() :]
        joining = "with" if "correlated" in match[0] else "of"
        partner = re.match(
            rf"(?: copy)? {joining} (?:the |all |each )?(?:\w+ ){{0,2}}({RUN})", after
        )
        attributed = re.match(rf"(?: (?!{phrases.LINKING}\b)\w+){{0,4}} ({RUN})", after)
        is_predicate = search(phrases.BEING, text[: match.start()].rsplit("§", 1)[-1])
        subjects = at.names(attributed[1]) if attributed and not is_predicate else []
        if subjects and attributed:
            second = re.match(r" and (?:the )?\w+ (§\d+)(?: ,|$)", after[attributed.end() :])
            subjects += at.names(second and second[1])
        subjects = subjects or at.subjects(match.start())
        is_counted = re.search(phrases.COUNTED, text[: match.start()]) and len(subjects) == 1
        subjects = [] if is_counted and not subjects[0].args else subjects
        groups: tuple[tuple[Node, ...], ...] = tuple((each,) for each in subjects)
        if any(each.text[:2] == "(," for each in at.nodes(text)) and all(x.args for x in subjects):
            groups = (tuple(subjects),) if subjects else ()
        partner = partner or (re.match(rf" {joining} it\b", after) and search("(§+)", text))
        if partner:
            groups = (tuple(subjects), tuple(at.names(partner[1])))
        elif (noun := re.match(rf" {joining} the (?:\w+ )?(\w+)(?: ,|$)", after)) and subjects:
            groups = (tuple(subjects), tuple(at.called(noun[1])))
        is_free_of = re.match(r" (?:of|on|upon) ", after) and not partner
        if not all(groups) or (not groups and is_free_of) or re.match(r" (?:on|upon) ", after):
            continue
        is_dependent = search(phrases.DEPENDENT, match[0]) is not None and "un" not in match[0][:6]
        denied = is_dependent != at.is_negated(match.start())
        if at.is_hedged(match.start()) and not denied:
            continue
        given = search(rf"(?:{phrases.GIVEN}) (?:the )?(?:\w+ ){{0,2}}(§+)", text)
        is_declaring = given is not None and at.declares(given[1])
        conditions = [n for n in at.names(given and given[1]) if n not in subjects]
        is_weak = "correlated" in match[0]
        is_weak |= len(groups) != 2 and text[: match.start()].endswith(phrases.PAIRWISE)
        body = Independence(
            groups,
            () if is_declaring else tuple(conditions),
            identical=bool(search(phrases.IDENTICAL, text)),
            linear=is_weak and not denied,
        )
        parts = [groups]
        rest = after[partner.end() :] if partner else ""
        if further := re.match(rf"(?: ,)? and(?: also)? {joining} ({RUN})", rest):
            parts.append((groups[0], tuple(at.names(further[1]))))
        yield from (Said(replace(body, groups=x), [*chain(*x)], denied) for x in parts)
        for one, other in combinations(groups, 2) if body.linear else ():
            yield moment("Cov", (one[0], other[0]), formula("0"))


def _sorts(at: Marked) -> Iterator[Said]:
    text = at.text
    alike = None if search(phrases.INDEPENDENT, text) else search(phrases.IDENTICAL, text)
    for node in at.subjects(alike.start()) if alike else ():
        yield Said(Special(name_of(node)), [node])
    if search(phrases.SAME_MOMENTS, text):
        for call in filter(None, map(call_of, at.nodes(text))):
            yield Said(Special(call.name), [letter(call.name.base)])
    for node in at.nodes(text) if search(phrases.SAMPLE_MOMENT, text) else ():
        root = node.args[0] if squared_name(node) else node
        if name := whole_name(root):
            is_meant = len(name.label) == 2 or squared_name(node) or "deviation" in text
            yield from [Said(SampleMoment(name), [root])] if is_meant else []
    if search(phrases.CDF, text):
        yield Said(Cumulative())
    if search(phrases.INFORMATION, text):
        yield Said(Information())
    if match := search(f"{phrases.HIDDEN_MARKOV}|{phrases.MARKOV}", text):
        denied = at.is_negated(match.start())
        hidden = bool(search(f"{phrases.HIDDEN_MARKOV}|{phrases.EMITTED}", text))
        named = search(rf"(?:{phrases.STATE})(?: \w+)? (§\d+)", text)
        states = [name_of(each).base for each in at.names(named and named[1])]
        yield Said(Markov(hidden, next(iter(states), "")), denied=denied)
        yield from () if denied else _arrows(at)
    if match := search(f"{phrases.EXCLUSIVE}|{phrases.PARTITION}", text):
        following = re.match(rf"(?: \w+)? ({RUN})", text[match.end() :])
        events = at.names(following and following[1])
        events = events if events[1:] else at.subjects(match.start())
        body = Exclusive(tuple(events), bool(search(phrases.PARTITION, text)))
        yield Said(body, events, at.is_negated(match.start()) or at.is_hedged(match.start()))
    for values, words in (
        (Values.DISCRETE, phrases.DISCRETE),
        (Values.CONTINUOUS, phrases.CONTINUOUS),
    ):
        for match in every(words, text):
            following = re.match(rf"(?: random)?(?: variables?)? ({RUN})", text[match.end() :])
            for node in at.names(following and following[1]) or at.subjects(match.start()):
                yield Said(Takes(name_of(node), values), [node])
    for match in every(phrases.OUTCOMES, text):
        for node, count in product(at.subjects(match.start()), at.names(match[1])):
            yield Said(Takes(name_of(node), Values.DISCRETE, count), [node])
    yield from _distributions(at)
    for mention in range(len(at.mentions)):
        *others, last = at.nodes(f"§{mention}") or [formula("0")]
        if any(map(is_ellipsis, others)) and (use := use_of(last)) and use.subscripts:
            yield Said(Members(use.name, use.subscripts[0]), [last])


def _arrows(at: Marked) -> Iterator[Said]:
    """`X → Y → Z`, where that is called a Markov chain."""
    for links in (each.chain.links for each in at.mentions if each.chain):
        nodes = [links[0].left, *(each.right for each in links)]
        if all(each.sign == "→" for each in links) and all(map(use_of, nodes)):
            for place in range(2, len(nodes)):
                groups = tuple(nodes[: place - 1]), (nodes[place],)
                yield Said(Independence(groups, (nodes[place - 1],)), nodes)


def _distributions(at: Marked) -> Iterator[Said]:
    text = at.text
    for match in every(rf"(?:{phrases.CDF}) (§\d+)", text):
        calls = filter(None, map(call_of, at.nodes(match[1])))
        for use, subject in zip(calls, at.subjects(match.start()), strict=False):
            yield Said(Distribution(use.labelled().name, subject), [letter(use.name.base)])
            if subject.kind is Kind.SUBSCRIPT and not search(phrases.IDENTICAL, text):
                yield Said(Special(name_of(subject)._replace(label="")), [subject])
    before = rf"(?:{phrases.DENSITY})(?: functions?)? (§+)"
    after = rf"(§+) (?:is|be|are|denotes?) (?:\w+ ){{0,3}}(?:{phrases.DENSITY})(?! function)"
    matches = () if search(phrases.CDF, text) else (*every(before, text), *every(after, text))
    called = [node for match in matches for node in at.nodes(match[1])]
    # "Let r and s be distributions" vouches for a letter that few densities have.
    lists = (at.nodes(each[1]) for each in every(after, text) if matches and each[0].endswith("s"))
    vouched = [node for nodes in lists if any(map(_is_a_density, nodes)) for node in nodes]
    unnormalised = [node for match in every(phrases.UNNORMALISED, text) for node in _of(at, match)]
    for node in (*called, *unnormalised):
        if (it := call_of(node)) and (_is_a_density(node) or node in vouched):
            body = Distribution(it.labelled().name, is_normalised=node not in unnormalised)
            yield Said(body, [letter(it.name.base)])


def _is_a_density(node: Node) -> bool:
    use = call_of(node)
    return use is not None and not is_distribution(node) and may_be_a_density(use)


def _of(at: Marked, adjective: re.Match[str]) -> list[Node]:
    """What "an unnormalised density g" or "g is unnormalised" is said of."""
    after = re.match(rf"(?: (?!{phrases.LINKING}\b)\w+){{0,3}} (§\d+)", at.text[adjective.end() :])
    before = re.search(r"(§\d+)(?: \w+){1,4} $", at.text[: adjective.start()])
    is_predicate = before and search(phrases.BEING, before[0])
    found = before if is_predicate else after
    return at.nodes(found and found[1])


def _by_its_formula(law: Node, density: Node) -> Said | None:
    """A formula for a law shows a scale by dividing by it in the exponent."""
    name, parameters = named_law(law) or ("", ())
    rival = DISTRIBUTIONS[name].rival if name in DISTRIBUTIONS else None
    if rival is None or rival is DEVIATION or not use_of(last := parameters[-1]):
        return None
    exponents = (
        each.args[-1 if each.kind is Kind.POWER else 0]
        for each in density.walk()
        if each.text == "exp"
        or (each.kind is Kind.POWER and each.args[0].text == conventions.EULER)
    )
    parts = [each for exponent in exponents for each in exponent.walk()]
    if last not in parts:
        return None
    divides = any(each.kind is Kind.FRACTION and each.args[1] == last for each in parts)
    return Said(Parameter(name_of(last), rival.other if divides else rival.usual), [last])


def _is_an_unknown_law(node: Node) -> bool:
    use = call_of(node)
    is_abstract = use is not None and (use.arguments is None or may_be_a_density(use))
    return not is_abstract and not is_distribution(node)


def _unlisted(nodes: Sequence[Node]) -> tuple[Node, ...]:
    lists = (each.args if each.kind in (Kind.LIST, Kind.GROUP) else (each,) for each in nodes)
    return tuple(each for found in lists for each in found)
