"""What a name stands for: a bound variable, a definition, an entry of something, or an unknown."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from verifier.document import conventions
from verifier.document.facts import Dependence
from verifier.document.notation.definitions import Definition, Form, is_density, kinship, match
from verifier.document.notation.forms import has
from verifier.document.notation.laws import is_of_vectors
from verifier.document.notation.names import (
    Name,
    Slot,
    Use,
    bases_in,
    is_number,
    letter,
    slot_of,
    spelling,
    use_of,
    uses_in,
    whole_name,
    with_offset,
)
from verifier.document.notation.sizes import Rank, dim_of
from verifier.elaborate import complexes
from verifier.elaborate.context import Choices, Context, Retry, Work, fixed
from verifier.elaborate.drafts import (
    Draft,
    Pending,
    Unknown,
    Unreadable,
    constant,
    draft,
    from_zero,
    named,
)
from verifier.elaborate.expressions import statistics
from verifier.reading.syntax import Kind, Node
from verifier.terms import Op
from verifier.terms.scripts import subscript

_PLACE = Name("ι")


def resolve(context: Context, use: Use) -> Draft:
    """The value of a name without arguments."""
    value = known(context, use) or _constant(context, use) or _gathered(context, use)
    return value or _undeclared(context, use)


def _gathered(context: Context, use: Use) -> Draft | None:
    """The vector `p`, where the text defines its entries `pᵢ`."""
    if use.subscripts or not use.name.letter.islower() or context.knows(use.slot):
        return None
    work, family = context.work, slot_of(use.name.twin if use.name.bold else use.name, 1)
    if not work.definitions(family) or work.setting.costs(use.slot)[Rank.COLUMN]:
        return None
    inner, index = context.fresh(Name(conventions.FIRST_INDEX), integer=True)
    inner = inner.giving({Slot(_PLACE): fixed(index)})
    entry = _whole(inner, Use(family.name, (letter(_PLACE.base),)))
    return entry and named(str(use.name), draft(Pending.GATHERED, index, entry))


def known(context: Context, use: Use) -> Draft | None:
    """The value of a name that is bound, declared or defined, or of an entry of one."""
    if not (subscripts := use.subscripts):
        return _whole(context, use)
    bound = any(
        node.kind is Kind.LETTER and context.is_bound_index(node.text) for node in subscripts
    )
    splits = [use.labelled(count) for count in range(len(subscripts), -1, -1)]
    for split in reversed(splits) if bound else splits:
        if _can_index(context, split, family=True) and (value := _whole(context, split)):
            return value
    return _entry(context, use)


def _can_index(context: Context, use: Use, *, family: bool) -> bool:
    """Whether every subscript could be an index. `x_N` is a member, but `m_N` is no entry."""
    for node in use.subscripts:
        if any(each.kind in (Kind.WORD, Kind.MARK) for each in node.walk()) or node.text == "(|)":
            return False
        letters = [each.text for each in node.walk() if each.kind is Kind.LETTER]
        sizes = context.work.declared.sizes | context.work.usage.sizes
        if letters and not context.is_index(node) and not sizes.issuperset(letters):
            return family and all(text.islower() and text.isascii() for text in letters)
    return True


def _whole(context: Context, use: Use) -> Draft | None:
    slot = context.find(use.slot)
    if slot is None:
        return None
    use = use if use.name == slot.name else replace(use, name=slot.name)
    if slot in context.bound:
        return None if use.arguments else context.bound[slot](indices_of(context, use))
    if found := _definition(context, use):
        return _expand(context, use, *found)
    declared = context.work.declared
    if slot in declared.shapes and (slot in declared.functions) == (use.arguments is not None):
        return unknown(context, use)
    return None


def _definition(context: Context, use: Use) -> tuple[Definition, dict[Name, Node]] | None:
    work = context.work
    candidates = work.definitions(use.slot)
    matches = [
        (definition, found)
        for definition in candidates
        if (found := match(definition, use, work.is_index)) is not None
    ]
    if use.arguments is not None and context.spelled:
        written = replace(use, arguments=_as_written(context, use.arguments))
        matches[:0] = [
            (definition, found)
            for definition in candidates
            if not definition.parameters
            and (found := match(definition, written, work.is_index)) is not None
        ]
    if use.arguments is not None and is_density(use):
        matches = _same_density(context, matches)
    if not matches and use.arguments is None and use.slot not in work.declared.shapes:
        # `f` alone, once `f(x)` is defined, is its value at the parameter's own letter.
        functions = (
            each
            for each in candidates
            if each.parameters or (each.use.arguments and work.differentiates)
            if not is_density(each.use)
        )
        matches = [(each, {}) for each in functions if each not in context.expanding]
    rivals = tuple(definition for definition, _ in matches)
    chosen = work.chosen(rivals)
    if chosen is None:
        work.offers |= dict.fromkeys([rivals] if rivals else [])
        return None
    if chosen not in context.expanding:
        work.rivals[chosen] = rivals
        return matches[rivals.index(chosen)]
    last = next((each for each in reversed(context.expanding) if not work.is_declared(each)), None)
    if last is None:
        raise Unreadable(f"the definition of `{use.name}` is circular")
    choices = work.choices
    raise Retry(replace(choices, taken=choices.taken - {last}, declined=choices.declined | {last}))


def _as_written(context: Context, group: Node) -> Node:
    """Arguments with the caller's own spelling, so that `φ(x)` at `x_n` is the defined `φ(x_n)`."""
    names = map(whole_name, group.args)
    pairs = zip(names, group.args, strict=True)
    items = (context.spelled.get(name, item) if name else item for name, item in pairs)
    return replace(group, args=tuple(items))


def _same_density(
    context: Context, matches: list[tuple[Definition, dict[Name, Node]]]
) -> list[tuple[Definition, dict[Name, Node]]]:
    """`p(x|y)` and `p(y|x)` are different functions: the letters of the arguments tell which."""

    def fits(definition: Definition, found: dict[Name, Node]) -> bool:
        scores = kinship(definition, found)
        if definition.use.name.base not in conventions.DENSITIES:
            return True
        if context.work.is_declared(definition):
            computed = not all(use_of(found[name]) for name in definition.parameters)
            return not scores or scores[0] > 0 or (len(matches) == 1 and (any(scores) or computed))
        indexed = (
            item.kind is Kind.SUBSCRIPT and context.is_index(item.args[-1])
            for item in (found[name] for name in definition.parameters)
        )
        if not any(use_of(each) or each.kind is Kind.RELATION for each in found.values()):
            return len(matches) == 1
        return all(
            score == 2 or (score and index) for score, index in zip(scores, indexed, strict=True)
        )

    fitting = [each for each in matches if fits(*each)]
    return sorted(fitting, key=lambda each: sum(2 - score for score in kinship(*each)))


def _expand(context: Context, use: Use, definition: Definition, found: dict[Name, Node]) -> Draft:
    context.work.used[definition] = None
    if definition.ranges and any(
        each.depth for node in found.values() for each in context.read(node).free
    ):
        context.work.guesses[f"`{use.name}` has its formula wherever it is integrated"] = None
    plain = not use.subscripts and use.arguments is None
    if plain and definition in context.expansions:
        return context.expansions[definition]
    indices = indices_of(context, use)
    values = {
        name: index_of(context, node) if name not in definition.parameters else context.read(node)
        for name, node in found.items()
    }
    letters = (Name(node.text) for node in definition.use.subscripts)
    given = values | dict(zip(letters, indices, strict=True))
    site = context.site or (use.arguments.span if use.arguments else None)
    inner = context.changed(expanding=(*context.expanding, definition), site=site)
    inner = inner.giving(
        {
            Slot(name): fixed(value)
            for name, value in given.items()
            if value.data != Unknown(name) or Slot(name) in context.bound
        }
    )
    callers = _as_written(context, Node(Kind.GROUP, args=tuple(found.values()))).args
    inner = inner.changed(spelled={**inner.spelled, **dict(zip(found, callers, strict=True))})
    try:
        value = _value(inner, definition, indices)
    except Unreadable:
        if context.work.is_declared(definition):
            raise
        raise Retry(_without_a_meaning(context.work, definition)) from None
    shown = [*indices, *values.values()]
    result = named(_template(use, definition, list(values)), value, *shown)
    if plain:
        context.expansions[definition] = result
    return result


def _without_a_meaning(work: Work, definition: Definition) -> Choices:
    """Put in the functions that a definition of the text lacks. If there are none, give it up."""
    called = bases_in(definition.body)
    functions = (rivals[0] for rivals in work.offers if rivals[0].use.arguments)
    lacking = {each for each in functions if each.use.name.base in called}
    lacking -= work.choices.taken | work.choices.declined
    if not lacking:
        work.setting.meaningless.add(definition)
    return replace(work.choices, taken=work.choices.taken | lacking)


def _value(context: Context, definition: Definition, indices: Sequence[Draft]) -> Draft:
    match definition.form:
        case Form.EIGENVALUE | Form.EIGENVECTOR:
            op = Op.EIGENVALUE if definition.form is Form.EIGENVALUE else Op.EIGENVECTOR
            return draft(op, context.read(definition.body), *indices)
        case Form.PART:
            return draft(Pending.PART, context.read(definition.body), data=definition.detail)
        case Form.ENTRIES:
            shape = context.work.declared.shapes[definition.slot]
            assert shape is not None
            variables = []
            for each in definition.detail:
                context, variable = context.binding(Name(str(each)), integer=True)
                variables.append(variable)
            body = context.read(definition.body)
            if len(variables) == 2:
                body = draft(Op.TRANSPOSE, draft(Op.STACK, variables[1], body, data=shape.columns))
            return draft(Op.STACK, variables[0], body, data=shape.rows)
    return context.read(definition.body)


def _template(use: Use, definition: Definition, given: list[Name]) -> str:
    """How a defined name prints, with a field for each index and each argument."""
    count = len(use.subscripts)
    text = str(use.name) + "".join(f"{{{place}:_}}" for place in range(count))
    pattern = definition.use.arguments
    if use.arguments is None or pattern is None:
        return text
    fields = {str(name): f"{{{count + place}}}" for place, name in enumerate(given)}
    lowered = {subscript(str(name)): field[:-1] + ":_}" for name, field in fields.items()}
    for mark, item in zip(pattern.text, pattern.args, strict=False):
        written = spelling(item)
        if written not in fields and written[-1:] in lowered:
            written = written[:-1] + lowered[written[-1]]
        text += {",": ", ", "|": " | ", ";": "; "}.get(mark, mark) + fields.get(written, written)
    return text + pattern.text[-1]


def _entry(context: Context, use: Use) -> Draft | None:
    """`w_i`, `A_{ij}`, `a_{ij}`, `x_{ni}` and `Φ_{n,:}`, where the whole is known."""
    subscripts = use.subscripts
    if len(subscripts) == 1 and subscripts[0].kind is Kind.NUMBER and len(subscripts[0].text) == 2:
        digits = tuple(Node(Kind.NUMBER, digit) for digit in subscripts[0].text)
        subscripts = subscripts if use.name.letter.islower() and use.name.bold else digits
    capital = use.name._replace(base=use.name.base.upper())
    for count in (1, 2):
        if count > len(subscripts):
            break
        indices = subscripts[-count:]
        blank = [node.kind is Kind.MARK and node.text in ":·*" for node in indices]
        proper = tuple(node for node, skip in zip(indices, blank, strict=True) if not skip)
        if not proper or not _can_index(context, Use(use.name, proper), family=False):
            continue
        if use.name.bold and not any(blank) and not _declared_matrix(context, use.name, count):
            continue
        for name in (use.name, use.name.twin, *([capital, capital.twin] if count == 2 else [])):
            whole = _container(context, Use(name, subscripts[:-count], use.arguments), count)
            if whole is None and _is_random_vector(context, Use(name), subscripts):
                whole = unknown(context, Use(name))
            if whole is None:
                continue
            if not any(blank):
                return draft(Op.ENTRY, whole, *(_place(context, node) for node in indices))
            index = index_of(context, proper[0])
            if blank[1]:
                return draft(Op.ROW, whole, index)
            return draft(Op.TRANSPOSE, draft(Op.ROW, draft(Op.TRANSPOSE, whole), index))
    return None


def _declared_matrix(context: Context, name: Name, count: int) -> bool:
    return count == 2 and context.work.declared.shapes.get(Slot(name)) is not None


def _container(context: Context, use: Use, count: int) -> Draft | None:
    """The vector (for one index) or matrix (for two) that a use names, if it surely is one."""
    declared = context.work.declared
    for split in (use.labelled(), use):
        shape = declared.shapes.get(split.slot)
        if shape is not None and (shape.is_scalar or shape.is_column != (count == 1)):
            continue
        looks_right = split.name.bold and split.name.letter.isupper() == (count == 2)
        is_known = context.knows(split.slot)
        is_stated = count == 2 and context.work.setting.firm_rank(split.slot) is Rank.MATRIX
        if is_stated and shape is None and not (split.subscripts or split.arguments):
            return resolve(context, split)
        if shape is None and is_known and not split.name.bold and split.slot not in context.bound:
            is_sized = split.name.letter.isupper() == (count == 2)
            looks_right = is_sized and _is_computed_as_an_array(context.work, split.slot)
        if (shape is not None or (is_known and looks_right)) and (value := _whole(context, split)):
            return value
    return None


def _is_computed_as_an_array(work: Work, slot: Slot, depth: int = 0) -> bool:
    """`Wx + b`, `softmax(z)`, or a function of one such name."""
    formulas = [each.body for each in work.definitions(slot)[:1] if not each.use.arguments]
    if (
        not formulas
        or depth > 3
        or has(formulas[0], Kind.BIG, Kind.NORM, Kind.BARS, Kind.DERIVATIVE)
    ):
        return False
    for node in formulas[0].walk():
        first, second = map(use_of, node.args[:2]) if node.kind is Kind.JUXTAPOSED else (None, None)
        if first and first.name.base.lower() == "softmax":
            return True
        if first and second and work.setting.costs(first.labelled().slot)[Rank.SCALAR] > 0:
            return node.args[-1].kind is not Kind.GROUP and first.name.letter.isupper()
    slots = (use.labelled().slot for use in uses_in(formulas[0]))
    return not has(formulas[0], Kind.TRANSPOSE) and any(
        Slot(each.name, each.indices + 1) in work.usage.slots
        or _is_computed_as_an_array(work, each, depth + 1)
        for each in slots
    )


def _is_random_vector(context: Context, use: Use, subscripts: Sequence[Node]) -> bool:
    """Whether one index letter picks from a name whose law's last parameter looks like a matrix."""
    law = context.work.laws.get(use.slot)
    if (
        law is None
        or use.slot in context.bound
        or [each.kind for each in subscripts] != [Kind.LETTER]
    ):
        return False
    is_plain = use.name not in {
        each.use.name for each in context.work.laws.values() if each.use.subscripts
    }
    if is_plain and (is_of_vectors(law.distribution) or use.name.bold):
        return True
    spread = bases_in(law.distribution.args[-1].args[-1]) & conventions.COVARIANCES
    entries = {slot.name.base for slot in context.work.usage.slots if slot.indices == 2}
    return bool(spread if use.slot in context.work.declared.laws else spread & entries)


def _constant(context: Context, use: Use) -> Draft | None:
    name, subscripts, usage = use.name, use.subscripts, context.work.usage
    if complexes.is_unit(context, use):
        return draft(Op.IMAGINARY_UNIT)
    lowercase = all(node.kind is Kind.LETTER and node.text.islower() for node in subscripts)
    is_delta = name.base == conventions.KRONECKER_DELTA
    if (is_delta or name.base == conventions.IDENTITY) and len(subscripts) == 2 and not name.label:
        if (lowercase and is_delta) or all(map(context.is_index, subscripts)):
            return draft(Op.DELTA, *indices_of(context, use))
    if name.base in conventions.IDENTITIES and len(subscripts) <= 2:
        if not subscripts:
            return draft(Op.IDENTITY)
        if dim := dim_of(subscripts[0]):
            return draft(Op.IDENTITY, data=dim)
    if name.base == conventions.ZERO_MATRIX or name[:2] == (conventions.BOLD_ZERO_MATRIX, True):
        return draft(Op.ZERO)
    if subscripts or name.bold or name.base not in (conventions.PI, conventions.EULER):
        return None
    if not context.sealed and (usage.is_variable(name) or context.work.setting.introduces(name)):
        return None
    is_pi = name.base == conventions.PI
    return draft(Op.PI) if is_pi else named(name.base, draft(Op.EXP, constant(1)))


def is_built_in(context: Context, use: Use) -> bool:
    return known(context, use) is None and _constant(context, use) is not None


def _undeclared(context: Context, use: Use) -> Draft:
    work = context.work
    if len(use.name.base) > 2 and use.name.base.isalpha() and use.name.base.isascii():
        is_an_acronym = sum(map(str.isupper, use.name.base)) > 2
        if use.name.base not in work.usage.subjects and not is_an_acronym:
            raise Unreadable(f"`{use.name}` is not defined", f"define it with `{use.name} := ...`")
    use = as_unknown(context, use)
    if use.name in work.choices.statistics and not use.subscripts:
        if value := statistics.value_of(context, use.name):
            return value
    if use.name.base == conventions.CORRELATION and use.name.label in conventions.CROSS_LABELS:
        use = replace(use, name=use.name._replace(label="".join(sorted(use.name.label))))
    variables = [
        node for name, node in sorted(work.choices.dependents, key=str) if name == use.name
    ]
    for fact in work.facts(Dependence, [use.name.base]) if work.differentiates else ():
        if fact.body.name == use.name and not fact.denied and fact.body.variable not in variables:
            work.use(fact)
            variables.append(fact.body.variable)
    if variables and use.arguments is None:
        group = replace(variables[0], kind=Kind.GROUP, args=tuple(variables))
        return named(str(use.name), unknown(context, replace(use, arguments=group)))
    return unknown(context, use)


def as_unknown(context: Context, use: Use) -> Use:
    """Decide which subscripts of an undeclared name are indices."""
    choices = context.work.choices
    if choices.one_weight and use.name.bold and context.work.usage.uses_both_weights(use.slot):
        use = replace(use, name=use.name.twin)
    if use.slot in choices.families and _can_index(context, use, family=True):
        return use
    count = len(use.subscripts)
    while count and context.is_index(last := use.subscripts[count - 1]) and last.text != "(|)":
        count -= 1
    return use.labelled(count)


def unknown(context: Context, use: Use) -> Draft:
    work = context.work
    indices = indices_of(context, use)
    for family, name in sorted(work.choices.wholes):
        if family == use.slot:
            return _part_of(context, use, name)
    arguments = [context.read(node) for node in use.arguments.args] if use.arguments else []
    base = use.name.base
    indexing = base in work.declared.ranges or (base in work.outside and work.is_index(base))
    starts = (with_offset(first)[0] for limits in work.summed.values() for first, _ in limits)
    indexing |= base.islower() and base not in work.declared.sizes and letter(base) in starts
    counted = indexing and not (use.subscripts or use.name.label or use.arguments)
    integer = use.slot in work.declared.integers or (counted and not use.name.bold)
    integer |= bool(indices) and use.name in work.usage.counts
    symbol = Unknown(use.name, len(indices), len(arguments), integer)
    return complexes.symbol(work, draft(Pending.UNKNOWN, *indices, *arguments, data=symbol))


def _part_of(context: Context, use: Use, name: Name) -> Draft:
    """`x_i` in `x`, `x_n` or `φ(x_n)` in `X` or `Φ`, and `φ_j(x)` in `φ(x)`."""
    subscripts, arguments = use.subscripts, use.arguments
    if arguments and name.letter != use.name.letter:
        point = use_of(arguments.args[0])
        if point is None or len(point.subscripts) != 1:
            raise Unreadable(f"`{use.name}` is not defined")
        subscripts, arguments = (*point.subscripts, *subscripts), None
    if not 1 <= len(subscripts) <= 2:
        raise Unreadable(f"`{use.name}` is not defined")
    whole = unknown(context, Use(name, (), arguments)) if arguments else resolve(context, Use(name))
    places = [_place(context, node) for node in subscripts]
    if name.letter != use.name.letter and len(places) == 1:
        part = "column" if context.work.choices.columns else "row"
        context.work.guesses[f"each `{use.name}` is a {part} of `{name}`"] = None
        whole = draft(Op.TRANSPOSE, whole) if context.work.choices.columns else whole
    return draft(Op.ENTRY if len(places) == 2 else Pending.MEMBER, whole, *places)


def _place(context: Context, node: Node) -> Draft:
    """The position that a subscript names. Where a link's sums start from zero, so do entries."""
    summed, index = context.work.summed, index_of(context, node)
    letters = summed if node.kind is Kind.NUMBER else [node.text]
    shifted = any(is_number(first, "0") for each in letters for first, _ in summed.get(each, ()))
    return from_zero(index) if shifted else index


def indices_of(context: Context, use: Use) -> list[Draft]:
    return [index_of(context, node) for node in use.subscripts]


def index_of(context: Context, node: Node) -> Draft:
    """Read a subscript. An index letter that no sum binds stands for any value in its range."""
    free = {
        Name(each.text)
        for each in node.walk()
        if each.kind is Kind.LETTER
        and Slot(Name(each.text)) not in context.bound
        and each.text not in context.work.declared.sizes
        and (each.text.islower() or context.work.is_index(each.text))
    }
    values = {
        Slot(name): fixed(draft(Pending.UNKNOWN, data=Unknown(name, integer=True))) for name in free
    }
    return (context.giving(values) if values else context).read(node)
