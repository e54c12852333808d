"""Notation that has a second meaning."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, pairwise

from verifier.checking.doubts.doubt import DECLARE, Doubt, decisive
from verifier.document import conventions
from verifier.document.model import Item
from verifier.document.notation.builtins import GAUSSIANS
from verifier.document.notation.definitions import Form, is_density
from verifier.document.notation.forms import has, is_a_logarithm
from verifier.document.notation.names import (
    Name,
    bases_in,
    call_of,
    letter,
    names_in,
    summed_letters,
    unbracketed,
    use_of,
    uses_in,
    whole_name,
    with_offset,
)
from verifier.document.roles import Role
from verifier.elaborate.reading import Reading
from verifier.reading.syntax import Kind, Link, Node
from verifier.terms import Op, subterms

_DOUBLED = re.compile(r"(?<![A-Za-z])(([A-Z])\2)[_(]")
_INITIALS = re.compile(r"(?<![A-Za-z\\])(?!KL)([A-Z]+[A-DFGJ-MQ-Z]) ?\([^()]*(?:\||\\mid)")
"""A law under its initials, as in `IG(x | a, b)`, unless the last is a usual name for a measure."""
_VALUED = re.compile(
    r"\\cancelto|\\(?:under|over)brace.*\}\s*[_^]"
    r"\s*\{?\s*=?\s*(?:\\\w+\s*\{?\s*)?[01I](?!\s*\\times|\w)",
    re.S,
)
"""A brace that is labelled 0, 1 or I."""
_SPACED = re.compile(r"(?<![A-Za-z\\])(t r|l n|l o g|e x p|d e t) ?(?:\\left)?\(")
"""As text recognition writes a function's name."""
_EXPONENT = re.compile(r"[0-9]e[-+]?[0-9]")


def about_the_identity(item: Item, reading: Reading) -> Iterator[Doubt]:
    traces = (each for each in subterms(reading.statement.claim) if each.op == Op.TRACE)
    sizes = {each.args[0].shape.rows for each in traces if each.args[0].op == Op.IDENTITY}
    sizes -= {size for each in reading.statement.claim.free for size in each.shape}
    if any(not size.names.isdisjoint(reading.invented) for size in sizes):
        yield Doubt(
            f"the size of `{conventions.IDENTITY}` is not said", "give it a subscript", True
        )
    if _has_a_lone_identity(item.link, reading):
        reason = f"`{conventions.IDENTITY}` may be no identity matrix, since all else is a number"
        yield Doubt(reason, f"write `Let ${conventions.IDENTITY} := …$.`", True)


def about_notation(item: Item, reading: Reading) -> Iterator[Doubt]:
    link = item.link
    if sums_silently(link):
        yield Doubt("a repeated index may be meant as a sum", r"write the `\sum`", True)
    if name := _imaginary_unit(reading):
        yield Doubt(f"`{name}` may be the imaginary unit", f"write `where ${name}^2 = -1$`", True)
    if _EXPONENT.search(item.formula.source.excerpt(link.right.span)):
        yield Doubt("its `e` may stand for a power of ten", r"write `\times 10^{…}`", True)
    left = item.formula.source.excerpt(link.left.span)
    if doubled := _DOUBLED.search(left) or _INITIALS.search(left):
        yield Doubt(f"`{doubled[1]}` may be one name", rf"write `\mathrm{{{doubled[1]}}}`", True)
    if precision := _defines_a_gaussian_by_its_precision(link):
        reason = f"the Gaussian may be written with its precision `{precision}`"
        yield Doubt(reason, f"write `{precision}^{{-1}}` in it", True)
    if name := _bound_and_free(reading):
        yield Doubt(f"`{name}` is integrated over, and also stands outside", "rename one", True)
    if name := _tied_to_a_limit(reading):
        yield Doubt(f"other symbols may move with `{name}` in the limit", "write them out", True)
    if any(map(_may_divide_products, link.walk())):
        yield Doubt("it is unclear how far its `/` reaches", r"write `\frac`", True)
    if (
        link.left.kind is Kind.POWER
        and link.left.args[1].text == "+"
        and len(bases_in(link.right)) > 2
    ):
        yield Doubt("its `⁺` may be part of a name", "write `:=`", True)
    if any(map(_may_differentiate_one_factor, (link.left, link.right))):
        reason = "it is unclear how far a derivative in it reaches"
        yield decisive(reason, "put it in brackets")
    if any(map(_may_take_the_logarithm_of_both, link.walk())):
        yield Doubt("it is unclear how far its logarithm reaches", "put it in brackets")
    if any(map(_may_transpose_by_t, filter(None, (link, *(x.link for x in reading.used))))):
        yield Doubt(f"its `^{conventions.TIME}` may be a transpose", "write `^T`", True)
    if any(map(_is_a_bare_angle, link.walk())):
        yield Doubt("it is unclear how far its angle reaches", "put it in brackets", True)
    transposed = (each.args[0] for each in link.walk() if each.kind is Kind.TRANSPOSE)
    if any(each.kind is Kind.NUMBER and not each.font for each in transposed):
        yield Doubt("its `1` may be a vector of ones", r"write `\mathbf 1`", True)
    slopes = (each for each in subterms(reading.statement.claim) if each.op == Op.DERIVATIVE)
    if any(not each.args[0].free for each in slopes) and reading.undeclared:
        yield Doubt("it differentiates what was taken for a constant", DECLARE, True)
    if item.role is Role.ANSWER and _is_a_matrix_root(link.right):
        yield Doubt("a matrix has many roots", "say that it is positive definite", True)
    is_either = has(link.right, Kind.PLUS_MINUS) and not has(link.left, Kind.PLUS_MINUS)
    if is_either and reading.symbols and not reading.choices.premise:
        yield Doubt("its `±` may mean that one of the signs is right", "square both sides", True)
    if block := _may_be_a_column(reading):
        yield Doubt(f"`{block}` may be one column of its matrix", DECLARE, True)
    if link.sign == "∝" and is_a_logarithm(item.setting.subject):
        reason = "`∝` after a logarithm may drop both a term and a factor"
        yield Doubt(reason, r"write `= … + \mathrm{const}`")
    written = item.formula.source.text[link.left.span.start : link.right.span.end]
    if spaced := _SPACED.search(written):
        name = spaced[1].replace(" ", "")
        yield Doubt(f"`{spaced[1]}` may be one name", rf"write `\operatorname{{{name}}}`", True)
    if _VALUED.search(written):
        reason = "a part of it is marked with a value that was not used"
        yield Doubt(reason, "write that value after `Assume that`", True)
    if link.sign == "∝" and not reading.statement.claim.args[0].shape.is_scalar:
        yield Doubt("`∝` between vectors may speak of their directions only", DECLARE, True)


def about_indices(item: Item, reading: Reading) -> Iterator[Doubt]:
    left, right = _free_indices(reading, 0), _free_indices(reading, 1)
    dummies = summed_letters(item.link.left).keys()
    has_escaped = len(left - right) == 1 and len(right - left) == 1 and right - left <= dummies
    if right - left and reading.undeclared and not has_escaped:
        yield Doubt("an index stands on one side only", r"give it a `\sum`, or a value")
    limits = summed_letters(*(each.body for each in reading.used))
    from_zero = {x for x, ends in limits.items() if any(first.text == "0" for first, _ in ends)}
    if has(item.link.left, Kind.DERIVATIVE) and (shifted := left & from_zero):
        yield Doubt(f"`{min(shifted)}` may be counted from 0", "state its range")
    written = {each.text for each in item.link.walk()}
    has_leaked = reading.has_chance and reading.used and not reading.choices.premise
    claim = reading.statement.claim
    leaked = {x.name for x in claim.free if x.integer} & conventions.LIKELY_INDICES - written
    if has_leaked and leaked:
        yield Doubt(f"it is not said which `{min(leaked)}` is meant", "write the formula out", True)
    is_defined = any(each.use.name.label for each in reading.used)
    if (name := _unrolled(item.link)) and not (item.from_book and is_defined):
        yield Doubt(f"it may unroll a recurrence for `{name}`", "write the recurrence before it")
    sums = (each for each in subterms(reading.statement.claim) if each.op == Op.SUM)
    summed = {each.args[0].symbol.name for each in sums}
    is_loose = dummies & left and not has(item.link.left, Kind.DERIVATIVE)
    if is_loose or (summed & (left | right) and len(summed) > 2):
        yield Doubt("an index is summed over, and also stands outside", "rename one")


def about_induction(item: Item, reading: Reading) -> Iterator[Doubt]:
    """`mₙ₊₁ = f(mₙ) = Σ…` puts in what was supposed of mₙ."""
    link, first = item.link, item.chain.links[0]
    member = use_of(first.left)
    if link is first or not (member and member.subscripts and has(link.right, Kind.BIG)):
        return
    step = with_offset(member.subscripts[0])[0]
    is_counted = step is not None and step.kind is Kind.LETTER and not member.subscripts[1:]
    if is_counted and member.name in set(names_in(link.left)) - set(names_in(link.right)):
        reason = "it may rest on a hypothesis of induction"
        yield decisive(reason, "write that after `Assume that`")


def _unrolled(link: Link) -> Name | None:
    """A family of which the left has a general member, and the right only the first."""
    left, right = (
        {(x.name, x.subscripts[0].kind is Kind.NUMBER) for x in uses_in(side) if x.subscripts}
        for side in (link.left, link.right)
    )
    names = (name for name, is_first in sorted(right - left) if is_first)
    return next((each for each in names if (each, False) in left - right), None)


def _may_differentiate_one_factor(side: Node) -> bool:
    """`d/dx f × g − d/dx g × f`, where the derivative is not the whole side."""
    inner = (each for each in side.walk() if each is not side and each.kind is Kind.DERIVATIVE)
    return any(each.args[0].kind is Kind.TIMES for each in inner)


def _may_take_the_logarithm_of_both(node: Node) -> bool:
    """`ln p(a) · p(b)`."""
    if node.kind is not Kind.TIMES or len(node.args) != 2 or not is_a_logarithm(node.args[0]):
        return False
    inside, after = call_of(node.args[0].args[0]), call_of(node.args[1])
    return bool(inside and after and inside != after and is_density(inside) and is_density(after))


def _may_transpose_by_t(link: Link) -> bool:
    """`wᵗ x`, where t stands nowhere else."""
    time = letter(conventions.TIME)
    products = (each for each in link.walk() if each.kind is Kind.JUXTAPOSED)
    powers = (x for each in products for x in each.args[:-1] if x.kind is Kind.POWER)
    bases = [each.args[0] for each in powers if each.args[1] == time]
    marked = [x for x in bases if use_of(x) and x.text.isascii() and x.text != conventions.EULER]
    return 0 < len(marked) == sum(each == time for each in link.walk())


def _is_a_bare_angle(node: Node) -> bool:
    """`cos w (x − z)`."""
    pairs = pairwise(node.args if node.kind is Kind.JUXTAPOSED else ())
    return any(
        one.text in ("sin", "cos") and use_of(one.args[0]) and other.kind is Kind.GROUP
        for one, other in pairs
    )


def _defines_a_gaussian_by_its_precision(link: Link) -> Name | None:
    left = link.left.args[0] if link.left.kind is Kind.FUNCTION else link.left
    use = call_of(unbracketed(left))
    if not (use and use.arguments and use.name.base in GAUSSIANS):
        return None
    last = whole_name(use.arguments.args[-1])
    return last if last and last.base in conventions.PRECISIONS else None


def _is_a_matrix_root(node: Node) -> bool:
    is_root = node.kind is Kind.POWER and has(node.args[1], Kind.FRACTION)
    return is_root and all(name.letter.isupper() for name in names_in(node))


def _may_divide_products(node: Node) -> bool:
    """`a · b / c · d`."""
    if node.kind is not Kind.TIMES:
        return False
    return any(each.kind is Kind.FRACTION and each.text == "/" for each in node.args[1:-1])


def _may_be_a_column(reading: Reading) -> Name | None:
    """In `X = [x₁ x₂]` the blocks have no stated width."""
    links = filter(None, (each.link for each in reading.used))
    grids = (node for link in links for node in link.walk() if node.kind is Kind.MATRIX)
    blocks = bases_in(*grids)
    small = (each for each in reading.undeclared if each.name.letter.islower())
    shapes = ((x.name, reading.symbols[x].shape) for x in small if x.name.base in blocks)
    wide = [name for name, shape in shapes if not shape.is_column]
    parts = (each for each in reading.used if each.form is Form.PART)
    split = (x for x in parts if any(name.letter.isupper() for name in names_in(x.body)))
    return next(chain(wide, (x.use.name for x in split if x.use.name.letter.islower())), None)


def _has_a_lone_identity(link: Link, reading: Reading) -> bool:
    """`I` is also the usual name of an integral."""
    if set(names_in(link.left)) != {Name(conventions.IDENTITY)}:
        return False
    return all(each.shape.is_scalar for each in subterms(reading.statement.claim))


def _imaginary_unit(reading: Reading) -> str | None:
    plain = (
        each
        for each in reading.undeclared
        if not (each.indices or each.name.label or each.name.bold)
        if each.name.base not in reading.setting.usage.introduced
        if not reading.setting.facts.qualities(each.name) and not reading.setting.sort(each.slot)
    )
    return next(
        (each.name.base for each in plain if each.name.base in conventions.IMAGINARY_UNITS), None
    )


def _bound_and_free(reading: Reading) -> str | None:
    """After a substitution, the old variable may linger in a limit or a definition."""
    claim = reading.statement.claim
    bound = {each.args[0].symbol.name for each in subterms(claim) if each.op == Op.INTEGRAL}
    bound |= {name.base for name in reading.setting.usage.integrated} if bound else set()
    own = {each.use.name.base for each in reading.used if not each.use.arguments}
    return next(iter(sorted(bound & (own | {str(each.name) for each in reading.lost}))), None)


def _tied_to_a_limit(reading: Reading) -> str | None:
    """As `p` is to `n`, where `n p = λ`."""
    claim, assumed = reading.statement.claim, reading.statement.assumptions
    moving = {each.args[0].symbol.name for each in subterms(claim) if each.op == Op.LIMIT}
    tied = {x.name for each in assumed if each.op == Op.EQUAL for x in each.free}
    return min(moving & tied, default=None)


def _free_indices(reading: Reading, side: int) -> set[str]:
    free = () if reading.covers else reading.statement.claim.args[side].free
    return {each.name for each in free if each.integer}


def sums_silently(link: Link) -> bool:
    """Whether it may follow Einstein's convention, as in `x_i a_ij x_j`."""
    nodes = list(link.walk())
    bound = {
        name.base for node in nodes if node.kind is Kind.BIG for name in names_in(node.args[1])
    }
    for node in nodes:
        uses = [use for use in map(use_of, node.args) if use and node.kind is Kind.JUXTAPOSED]
        counts = Counter(
            each.text for use in uses for each in use.subscripts if each.text.islower()
        )
        repeated = {text for text, count in counts.items() if count == 2} - bound
        if len(counts) > 1 and repeated & conventions.LIKELY_INDICES:
            return True
    return False
