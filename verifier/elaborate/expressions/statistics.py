"""Means, deviations and covariances that have a usual name, and no formula in the text."""

from __future__ import annotations

import re

from verifier.document import conventions
from verifier.document.notation.builtins import formula
from verifier.document.notation.names import (
    Name,
    Slot,
    bases_in,
    integer,
    is_number,
    letter,
    replaced,
)
from verifier.document.randomness import Members, SampleMoment
from verifier.document.setting import Setting
from verifier.elaborate.context import Context
from verifier.elaborate.drafts import Draft, constant, draft, named
from verifier.reading.printing import unicode
from verifier.reading.syntax import Kind, Node
from verifier.terms import Op

_BARRED = re.compile(rf"(.){conventions.MEAN_ACCENT}|bar\((.+)\)")
_MEAN = r"\frac{\sum_{i=1}^n x_i}{n}"
_OF_A_MONOMIAL = (Kind.LETTER, Kind.NUMBER, Kind.POWER, Kind.JUXTAPOSED)
_COVARIANCE = rf"\frac{{\sum_{{i=1}}^n (x_i - {_MEAN}) (y_i - {_MEAN.replace('x', 'y')})}}{{n - c}}"


def averaged_in(name: Name) -> str:
    """The `x` of `x̄`."""
    match = _BARRED.fullmatch(name.base) if name.label in ("", *conventions.SAMPLE_SIZES) else None
    return match[1] or match[2] if match else ""


def sample_behind(name: Name, setting: Setting) -> tuple[str, ...]:
    """The letters of the families from which a name may be made."""
    if base := averaged_in(name):
        return (base,)
    if _is_of_a_law(name):
        return tuple(name.label)
    if name.base not in conventions.SAMPLE_MOMENTS or len(name.label) > 2:
        return ()
    if not any(each.body.name == name for each in setting.facts.of(SampleMoment, [name.base])):
        return ()
    known = tuple({*setting.usage.lengths, *(x.body.name.base for x in setting.facts.of(Members))})
    return tuple(name.label) or (known if len(known) == 1 else ())


def _is_of_a_law(name: Name) -> bool:
    """`σ_X` or `σ_XY`."""
    is_labelled = 0 < len(name.label) <= 2 and set(name.label) <= conventions.RANDOM_VARIABLES
    return name.base == conventions.DEVIATION and is_labelled


def _of_a_law(context: Context, name: Name) -> Draft | None:
    """Only beside a variance or a covariance, which shows that those letters are random."""
    work = context.work
    if work.definitions(Slot(name)) or conventions.VARIANCES.isdisjoint(bases_in(*work.sides)):
        return None
    moment = formula(r"\mathrm{Cov}(x, y)" if name.label[1:] else r"\mathrm{SD}(x)")
    moment = replaced(
        moment, {letter("x"): letter(name.label[0]), letter("y"): letter(name.label[-1])}
    )
    work.conventions[f"{name} is {unicode(moment)}"] = None
    return named(str(name), context.read(moment))


def value_of(context: Context, name: Name) -> Draft | None:
    if _is_of_a_law(name):
        return _of_a_law(context, name)
    work, bases = context.work, sample_behind(name, context.work.setting)
    if not bases or (length := _length(context, bases[0])) is None:
        return None
    if averaged_in(name) and name.label not in ("", length.text):
        return None
    first, last = (Node(Kind.LETTER, x, font="bold" * name.bold) for x in (bases[0], bases[-1]))
    parts = {letter("x"): first, letter("y"): last, letter("n"): length}
    parts[letter("i")] = letter(min(work.summed, default=conventions.FIRST_INDEX))
    if averaged_in(name):
        work.conventions[f"{name} is the mean of the {bases[0]}"] = None
        return named(str(name), context.read(replaced(formula(_MEAN), parts)))
    if work.definitions(Slot(name)):
        return None
    is_biased = work.supposes(f"a sample's variance has the divisor ${length.text}$")
    if not is_biased:
        work.conventions[f"a sample's variance has the divisor {length.text} − 1"] = None
        work.conditions.append(draft(Op.LESS, constant(1), context.read(length)))
    parts[letter("c")] = integer(not is_biased)
    text = _COVARIANCE if bases[1:] else rf"\sqrt{{{_COVARIANCE}}}"
    return named(str(name), context.read(replaced(formula(text), parts)))


def mean_of(context: Context, node: Node) -> Draft | None:
    """A bar over `xy` or `x²`."""
    body = node.args[0]
    if node.text != "bar" or not all(each.kind in _OF_A_MONOMIAL for each in body.walk()):
        return None
    letters = [each for each in body.walk() if each.kind is Kind.LETTER]
    if not letters or (length := _length(context, letters[0].text)) is None:
        return None
    index = letter(min(context.work.summed, default=conventions.FIRST_INDEX))
    term = replaced(body, {each: Node(Kind.SUBSCRIPT, args=(each, index)) for each in letters})
    parts = {formula("x_i"): term, letter("i"): index, letter("n"): length}
    context.work.guesses["a bar over a product is its mean"] = None
    return named(unicode(node), context.read(replaced(formula(_MEAN), parts)))


def _length(context: Context, base: str) -> Node | None:
    """Where the link's sums all end, or else those of the document over that family."""
    work = context.work
    limits = {each for found in work.summed.values() for each in found}
    if len(limits) == 1:
        ((first, last),) = limits
        return last if is_number(first, "1") and not context.is_index(last) else None
    if work.summed:
        return None
    counts = [letter(each) for each in sorted(conventions.COUNTS & bases_in(*work.sides))]
    listed = next((each.body.last for each in work.facts(Members, [base])), None)
    return work.usage.lengths.get(base) or listed or (counts[0] if len(counts) == 1 else None)
