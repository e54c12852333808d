"""Numbers, sums, powers, brackets and matrices."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial, reduce

from verifier.document import conventions
from verifier.document.facts import Quality, Relation
from verifier.document.notation.forms import ORDERING, is_bound
from verifier.document.notation.names import (
    Name,
    Slot,
    Use,
    bases_in,
    free_indices,
    is_ambiguous_slash,
    is_minus_one,
    names_in,
    unbracketed,
    use_of,
)
from verifier.document.notation.objectives import with_whole_objectives
from verifier.document.notation.sizes import dim_of
from verifier.document.symbols import Symbols
from verifier.elaborate import lookup
from verifier.elaborate.context import Context
from verifier.elaborate.drafts import (
    ENTRYWISE,
    Draft,
    Pending,
    Unreadable,
    constant,
    difference,
    draft,
    named,
)
from verifier.elaborate.expressions import lists, marks
from verifier.elaborate.expressions.progressions import is_gap
from verifier.elaborate.properties import NEED_A_SQUARE
from verifier.elaborate.shapes.entrywise import by_entries
from verifier.reading.printing import unicode
from verifier.reading.syntax import Kind, Node
from verifier.terms import Op

MAX_DIGITS = 1000

_RELATIONS = {
    **dict.fromkeys("=≔≡", Op.EQUAL),
    "≠": Op.UNEQUAL,
    "<": Op.LESS,
    "≤": Op.AT_MOST,
    "≻": Op.DEFINITE,
    "⪰": Op.SEMIDEFINITE,
}
_MIRRORED = {">": "<", "≥": "≤", "≺": "≻", "⪯": "⪰"}


def relate(sign: str, left: Draft, right: Draft) -> Draft:
    if sign in _MIRRORED:
        return relate(_MIRRORED[sign], right, left)
    if sign not in _RELATIONS:
        raise Unreadable(f"`{sign}` cannot be checked here")
    return draft(_RELATIONS[sign], left, right)


def unsupported(context: Context, node: Node) -> Draft:
    if node.kind is Kind.UNREADABLE:
        raise Unreadable(node.text)
    if node.kind is Kind.EMPTY:
        raise Unreadable("a part of it is left blank")
    raise Unreadable(f"`{unicode(node)}` has no value that can be checked")


def number(context: Context, node: Node) -> Draft:
    if len(node.text) > MAX_DIGITS:
        raise Unreadable(f"a number is past the limit of {MAX_DIGITS} digits")
    if node.text == "0":
        return draft(Op.ZERO, data="column" if node.font else None)
    if node.text == "1" and node.font:
        return draft(Op.ONES)
    return constant(int(node.text) if node.text.isdecimal() else Fraction(node.text))


def mark(context: Context, node: Node) -> Draft:
    return draft(Op.INFINITY) if node.text == "∞" else unsupported(context, node)


def name(context: Context, node: Node) -> Draft:
    use = use_of(node)
    return lookup.resolve(context, use) if use else unsupported(context, node)


def subscripted(context: Context, node: Node) -> Draft:
    if use := use_of(node):
        return lookup.resolve(context, use)
    base, *items = node.args
    if base.kind is Kind.NUMBER and base.text in ("0", "1") and len(items) == 1:
        factors = items[0].args if items[0].kind is Kind.TIMES else items
        if base.text == "0" and items[0].kind is Kind.JUXTAPOSED:
            return draft(
                Op.ZERO, data="matrix"
            )  # `0_{np}` is n × p for some, and np long for others.
        dims = tuple(dim_of(factor) for factor in factors)
        if len(dims) <= 2 and all(dims):
            return draft(Op.ZERO if base.text == "0" else Op.ONES, data=dims)
    if [each.text for each in items] == ["+"]:
        return marks.positive_part(context, context.read(base))
    return entry_of(context, node, context.read(base))


def entry_of(context: Context, node: Node, whole: Draft) -> Draft:
    """`(AB)_{ij}`, given what stands under the subscript."""
    use = use_of(replace(node, args=(Node(Kind.LETTER, "x"), *node.args[1:])))
    simple = (Kind.LETTER, Kind.NUMBER, Kind.SUM)
    if not use or len(use.subscripts) > 2 or any(n.kind not in simple for n in use.subscripts):
        return unsupported(context, node)
    return draft(Op.ENTRY, whole, *lookup.indices_of(context, use))


def power(context: Context, node: Node) -> Draft:
    base, exponent = node.args
    use = use_of(base)
    is_power = use and exponent.kind is Kind.GROUP and context.work.declared.knows(use.slot)
    if (whole := use_of(node)) and not (
        is_power and use and (whole.name == use.name or use_of(exponent.args[0]))
    ):
        return lookup.resolve(context, whole)
    if use == Use(Name(conventions.EULER)) and lookup.is_built_in(context, use):
        return draft(Op.EXP, context.read(exponent))
    if use and (choices := _choices(context, use, exponent)):
        return choices
    value = context.read(base)
    if use and is_minus_one(unbracketed(exponent)) and _is_a_design(context, use):
        context.work.needs[f"${use.name}$ is square"] = None
    if _is_matrix_entry(value) and is_minus_one(unbracketed(exponent)):
        # `A^{-1}_{ij}` is an entry of the inverse, and `A_{ij}^{-1}` only if A is bold.
        if (use and use.name.bold) or exponent.span.start < base.args[-1].span.start:
            return draft(Op.ENTRY, draft(Op.INVERSE, value.args[0]), *value.args[1:])
    return raised(context, value, exponent)


def _is_a_design(context: Context, use: Use) -> bool:
    """The X of XᵀX, where nothing has been said that would let it have an inverse."""
    work = context.work
    if use.name.base not in conventions.DESIGNS or use.subscripts or work.declared.knows(use.slot):
        return False
    sort = work.setting.sort(use.slot)
    is_square = work.setting.facts.has(use.name, Quality.INVERTIBLE, *NEED_A_SQUARE)
    return work.usage.is_oblong(use.name) and not (is_square or (sort and sort.body.shape))


def _is_matrix_entry(value: Draft) -> bool:
    return value.op == Op.ENTRY and len(value.args) == 3


def _choices(context: Context, use: Use, exponent: Node) -> Draft | None:
    """`Cₙᵏ`."""
    if use.name != Name(conventions.CHOICES) or len(use.subscripts) != 1:
        return None
    if context.knows(use.labelled().slot) or not is_count(*use.subscripts, exponent):
        return None
    if not names_in(exponent):
        context.work.guesses[f"`{use.name}` is a binomial coefficient"] = None
    return draft(Op.BINOMIAL, *map(context.read, (*use.subscripts, exponent)))


def is_count(*nodes: Node) -> bool:
    kinds = (Kind.LETTER, Kind.NUMBER, Kind.SUM, Kind.JUXTAPOSED, Kind.NEGATIVE)
    is_whole = all(x.kind in kinds for node in nodes for x in node.walk())
    is_signed = any(node.kind is Kind.NEGATIVE for node in nodes)
    return is_whole and not is_signed and bases_in(*nodes) <= conventions.WHOLE_NUMBERS


def raised(context: Context, base: Draft, exponent: Node) -> Draft:
    if is_minus_one(unbracketed(exponent)):
        return draft(Op.INVERSE, base)
    if marked := marks.raised(context, base, exponent):
        return marked
    return draft(Op.POW, base, context.read(exponent))


def transposed(context: Context, node: Node) -> Draft:
    """A transpose, or the power of a scalar where `T` is a number."""
    base, declared = context.read(node.args[0]), context.work.declared
    if _is_matrix_entry(base) and node.args[0].kind is Kind.SUBSCRIPT:
        return draft(Op.ENTRY, base.args[0], base.args[2], base.args[1])
    last = conventions.TRANSPOSE
    counts = last in declared.sizes | context.work.usage.sizes or _is_scalar(
        declared, Slot(Name(last))
    )
    counts = counts or context.work.setting.facts.has(Name(last), Quality.INTEGER)
    if counts and not context.sealed and base.op not in (Op.ONES, Op.BLOCK, Op.STACK, Op.IDENTITY):
        symbols = (each for each in base.free if not each.integer)
        if all(
            _is_scalar(declared, each.slot)
            or each.name.base in conventions.RATES
            or _is_compared_with_a_number(context, each.name)
            for each in symbols
        ):
            return draft(Op.POW, base, context.read(Node(Kind.LETTER, last)))
    return draft(Op.TRANSPOSE, base)


def _is_compared_with_a_number(context: Context, name: Name) -> bool:
    links = (each.body.link for each in context.work.facts(Relation, [name.base]))
    bounds = (each for each in links if each.sign in ORDERING and is_bound(each))
    return (
        not name.bold
        and name.letter.islower()
        and any(name in names_in(x.left, x.right) for x in bounds)
    )


def _is_scalar(declared: Symbols, slot: Slot) -> bool:
    shape = declared.shapes.get(slot)
    return shape.is_scalar if shape else str(slot.name) in declared.sizes


def factorial(context: Context, node: Node) -> Draft:
    base = context.read(node.args[0])
    return named("{0:A}!", draft(Op.GAMMA, draft(Op.ADD, base, constant(1))), base)


def double_factorial(context: Context, node: Node) -> Draft:
    return draft(Op.DOUBLE_FACTORIAL, context.read(node.args[0]))


def binomial(context: Context, node: Node) -> Draft:
    whole, below = node.args
    if below.kind is not Kind.LIST and not any(map(is_gap, below.args)):
        return draft(Op.BINOMIAL, *map(context.read, node.args))
    factorials = [
        each if is_gap(each) else Node(Kind.FACTORIAL, args=(each,)) for each in below.args
    ]
    counted = context.read(Node(Kind.SUM, args=below.args, span=below.span))
    if not any(each.depth for each in counted.free):
        context.work.conditions.append(draft(Op.EQUAL, context.read(whole), counted))
    parts = Node(Kind.FACTORIAL, args=(whole,)), Node(Kind.TIMES, "×", tuple(factorials))
    return context.read(Node(Kind.FRACTION, args=parts, span=node.span))


def root(context: Context, node: Node) -> Draft:
    body, degree = node.args
    if degree.kind is Kind.EMPTY:
        return draft(Op.POW, context.read(body), constant(Fraction(1, 2)))
    value, exponent = context.read(body), draft(Op.DIV, constant(1), context.read(degree))
    if degree.kind is Kind.NUMBER and degree.text.isdigit() and degree.text[-1] in "3579":
        magnitude = draft(Op.POW, draft(Op.ABS, value), exponent)
        return named(
            f"{{0:A}}^(1/{degree.text})", draft(Op.MUL, draft(Op.SIGN, value), magnitude), value
        )
    return draft(Op.POW, value, exponent)


def group(context: Context, node: Node) -> Draft:
    if node.text in ("()", "[]", "{}"):
        return context.read(node.args[0])
    if node.text == "⌊⌋":
        return draft(Op.FLOOR, context.read(node.args[0]))
    if node.text == "⌈⌉":
        return draft(Op.NEG, draft(Op.FLOOR, draft(Op.NEG, context.read(node.args[0]))))
    if node.text == "⟨,⟩":
        return draft(Pending.INNER, *map(context.read, node.args))
    if node.text[0] + node.text[-1] in ("()", "[]") and set(node.text[1:-1]) == {","}:
        context.work.guesses["a list in brackets is a row"] = None
        return draft(Op.TRANSPOSE, lists.column(context, node.args, flipped=True))
    return unsupported(context, node)


def total(context: Context, node: Node) -> Draft:
    if any(map(is_gap, node.args)):
        return lists.spelled_out(context, Op.SUM, node.args)
    if (whole := with_whole_objectives(node)) is not node:
        return context.read(whole)
    terms = _widened(node.args) if context.work.choices.wide_sums else node.args
    return _with_a_bias(context, terms) or draft(Op.ADD, *map(context.read, terms))


def _with_a_bias(context: Context, terms: Sequence[Node]) -> Draft | None:
    """In a network, `XW + b` adds b to each row, and `WX + b` to each column."""
    work, bias = context.work, use_of(terms[-1])
    if not work.usage.is_network or len(terms) != 2 or terms[0].kind is not Kind.JUXTAPOSED:
        return None
    if bias is None or bias.name.letter != conventions.BIAS:
        return None
    slot, names = bias.labelled().slot, names_in(terms[0])
    is_shaped = slot in work.declared.shapes or work.setting.sort(slot)
    if is_shaped or len(names) != 2 or not all(each.letter.isupper() for each in names):
        return None
    product, vector, ones = *map(context.read, terms), draft(Op.ONES)
    left, right = (vector, ones) if names[0].letter == conventions.WEIGHT else (ones, vector)
    return draft(Op.ADD, product, draft(Op.MUL, left, draft(Pending.FLIP, right)))


def _widened(terms: Sequence[Node]) -> Sequence[Node]:
    """Take into each sum the terms after it that use its index."""
    for place, term in enumerate(terms):
        path = [term]
        while path[-1].kind in (Kind.NEGATIVE, Kind.JUXTAPOSED):
            path.append(path[-1].args[-1])
        if path[-1].kind is not Kind.BIG:
            continue
        body, below, above = path.pop().args
        index = {name.base for name in names_in(below)[:1]}
        end = place + 1
        while end < len(terms) and index & set(free_indices(terms[end])):
            end += 1
        if end > place + 1:
            body = Node(Kind.SUM, args=(body, *terms[place + 1 : end]), span=body.span)
            wide = Node(Kind.BIG, "sum", (body, below, above), span=term.span)
            for outer in reversed(path):
                wide = replace(outer, args=(*outer.args[:-1], wide))
            return [*terms[:place], wide, *_widened(terms[end:])]
    return terms


def negative(context: Context, node: Node) -> Draft:
    return draft(Op.NEG, context.read(node.args[0]))


def times(context: Context, node: Node) -> Draft:
    if spelled := lists.spelled_product(context, node):
        return spelled
    factors = list(map(context.read, node.args))
    if node.text == "·" and len(factors) == 2:
        return draft(Pending.DOT, *factors)
    if node.text in "·×":
        return draft(Op.MUL, *factors)
    if node.text == "⊗":
        return reduce(partial(draft, Op.KRONECKER), factors)
    if node.text == "⊘":
        return reduce(partial(draft, Op.DIV, data=ENTRYWISE), map(by_entries, factors))
    return reduce(partial(draft, Op.HADAMARD), map(by_entries, factors))


def fraction(context: Context, node: Node) -> Draft:
    if context.work.choices.narrow_slashes and is_ambiguous_slash(node):
        above, (below, *rest) = node.args[0], node.args[1].args
        quotient = draft(Op.DIV, context.read(above), context.read(below))
        factors = replace(node.args[1], args=tuple(rest)) if rest[1:] else rest[0]
        return draft(Op.MUL, quotient, context.read(factors))
    return draft(Op.DIV, *map(context.read, node.args))


def side_of_condition(context: Context, node: Node) -> Draft:
    is_index = node.kind is Kind.LETTER and context.work.is_index(node.text)
    if is_index and Slot(Name(node.text)) not in context.bound:
        return lookup.index_of(context, node)
    return context.read(node)


def evaluated(context: Context, node: Node) -> Draft:
    """`f |_{x = a}`, or `[F(x)]_a^b`."""
    body, below, above = node.args
    if below.kind is Kind.RELATION and below.text == "=" and (use := use_of(below.args[0])):
        variable, below = use.labelled().name, below.args[1]
    else:
        free = sorted({each.name for each in context.read(body).free})
        usual = [each for each in free if each in context.work.usage.integrated]
        if above.kind is Kind.EMPTY or len(usual or free) != 1:
            raise Unreadable("it is not said which variable takes the limits", "write `_{x=a}`")
        variable = (usual or free)[0]
    inner, bound = context.binding(variable)
    value = inner.read(body)

    def at(point: Node) -> Draft:
        place = context.read(point.args[1] if point.kind is Kind.RELATION else point)
        infinite = any(each.op == Op.INFINITY for each in place.walk())
        return draft(Op.LIMIT if infinite else Op.AT, bound, value, place)

    return at(below) if above.kind is Kind.EMPTY else difference(at(above), at(below))
