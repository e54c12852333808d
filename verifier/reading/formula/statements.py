"""Cutting a formula into statements: where rows continue, and where equations stand apart."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from verifier.reading.formula.brackets import ends_operand
from verifier.reading.formula.item import WIDE, Item, split
from verifier.reading.formula.vocabulary import (
    OPERATOR_WORDS,
    PROBABILITIES,
    PROSE_WORDS,
    SPACES,
    Role,
)
from verifier.reading.syntax import NOT_INDEPENDENT

_INFIX = (Role.RELATION, Role.SIGN, Role.TIMES, Role.SLASH, Role.CONNECTIVE)
_ATTACHED = (Role.SCRIPT, Role.POSTFIX, Role.EVALUATION)
_QUANTIFIERS = {"\\forall": "∀", "∀": "∀", "\\because": "∵", "∵": "∵", "\\exists": "∃"}
_NUMBER = re.compile(r"([A-Z]\.)?\d+([.-]\d+)*|[*⋆†]+|[①-⑳]")


@dataclass(slots=True)
class Statement:
    """The items of one chain, or of an expression that has no relation sign."""

    items: list[Item] = field(default_factory=list)
    arrow: str = ""
    has_relation: bool = False
    in_remark: bool = False
    """Whether it is part of a remark in brackets, and so need not be readable."""
    lead: str = ""
    aside: bool = False

    def extend(self, items: Sequence[Item]) -> None:
        self.items += items
        self.has_relation = self.has_relation or _has_relation(items)

    def sides(self) -> tuple[list[list[Item]], list[Item]]:
        """With the signs between them. The `=` of `Y | X = x ∼ N` is inside a side."""
        runs, signs = split(self.items, Role.RELATION)
        for index, run in enumerate(runs[:-1]):
            if any(item.matches(Role.SEPARATOR, "|") for item in run) and signs[index].text == "=":
                beside = [*signs[index - 1 : index], *signs[index + 1 : index + 2]]
                if any(sign.text in ("∼", "⊥", NOT_INDEPENDENT) for sign in beside):
                    run += signs.pop(index), *runs.pop(index + 1)
                    break
        return runs, signs


def _has_relation(items: Sequence[Item]) -> bool:
    return any(item.role is Role.RELATION for item in items)


def words_of(items: Sequence[Item]) -> str:
    """Roughly what some items say, for a remark."""
    text = ""
    for item in items:
        if item.role is Role.GROUP:
            text += f" {item.text[0]}{words_of(item.parts[0])}{item.text[1]}"
        else:
            text += " " * (item.role is Role.PROSE) + (
                item.spelling if item.role is Role.BAD else item.text
            )
    return " ".join(text.split())


def _is_remark(group: Item) -> bool:
    """Whether brackets hold words, as in `(\\because x > 0)`."""
    inside = group.parts[0]
    words = [item.role is Role.PROSE for item in inside]
    stands_apart = group.gap >= 1 or group.tabs > 1
    if (stands_apart or group.tabs) and [item.role for item in inside] == [Role.WORD]:
        return True
    return group.text in ("()", "[]") and any(words if stands_apart else words[:1])


def _is_connective(item: Item) -> bool:
    """Whether words stand between or after formulas, rather than for a quantity in one."""
    text = item.text.strip()
    first = (text.lower().split() or [""])[0]
    stands_apart = item.gap > 0 or item.tabs > 0 or text != item.text
    return stands_apart or first in PROSE_WORDS or not (text[:1].isascii() and text[:1].isalpha())


class Layout:
    """The statements of a formula, and the remarks and typed numbers of its rows."""

    def __init__(self, items: Sequence[Item]) -> None:
        self.statements = [Statement()]
        self.remarks: dict[int, list[str]] = {}
        self.numbers: dict[int, str] = {}
        self.main = self.statements[0]
        """The statement that a row starting with a relation sign continues."""
        self.columns: dict[int, Statement] = {}
        """For chains side by side, the one whose signs are aligned after so many `&`."""
        self.sequence: list[Item | None] = []
        """The items in reading order, with those of bracketed asides, and None after each row."""
        self.bracketed: list[Statement] = []
        rows = [row for row in split(items, Role.ROW)[0] if row]
        for index, row in enumerate(rows):
            self.add_row(row, rows[index + 1][0] if index + 1 < len(rows) else None)
        self.statements = [
            part for whole in self.statements for part in _parts(whole) if part.items
        ]
        if self.bracketed:
            places = {item: place for place, item in enumerate(self.sequence)}
            self.statements += self.bracketed
            self.statements.sort(
                key=lambda each: min(places.get(i, len(places)) for i in each.items)
            )
        self.trail = self.share_words()

    def share_words(self) -> str:
        """Give each chain the words that lead to it, and return those after the last."""
        chains = [each for each in self.statements if _has_relation(each.items)]
        owners = {item: index for index, chain in enumerate(chains) for item in chain.items}
        begun: set[int] = set()
        words: list[str] = []
        carried: list[str] = []
        """Of the words on a row, only those that end it can lead to the next row."""
        trail: list[str] = []
        stop, follows_chain = "", False
        for item in self.sequence:
            if item is None:
                words, follows_chain = list(carried), False
            elif (index := owners.get(item)) is not None:
                if index not in begun:
                    begun.add(index)
                    chains[index].lead = " ".join(filter(None, words))
                    chains[index].aside = follows_chain and not chains[index].arrow
                words, carried, trail, stop, follows_chain = [], [], [], "", True
            elif item.role in (Role.STOP, Role.SEPARATOR):
                stop = item.text
            elif _is_words(item):
                text = _QUANTIFIERS.get(item.spelling) or words_of([item])
                trail.append(text)
                if item.role is Role.PROSE and text != "∎":
                    words, carried, stop = [*words, text], [*carried, text], ""
            else:
                carried, stop = [], ""
        return " ".join(filter(None, trail)).removesuffix("∎").strip() + stop

    def add_remark(self, words: Item) -> None:
        """Brackets such as `(for x > 0)` hold a chain as well as a remark."""
        self.remarks.setdefault(words.row, []).append(words_of([words]))
        if words.role is Role.GROUP and _has_relation(words.parts[0]):
            inner = Layout([replace(item) for item in words.parts[0]])
            self.open_up(words, [item for item in inner.sequence if item])
            self.bracketed += (replace(each, in_remark=True) for each in inner.statements)

    def open_up(self, group: Item, inside: Sequence[Item]) -> None:
        place = self.sequence.index(group)
        self.sequence[place : place + 1] = inside

    @property
    def current(self) -> Statement:
        return self.statements[-1]

    def begin(self, *, aside: bool = False) -> Statement:
        """An aside, such as a condition or a remark, does not end the chain that it stands by."""
        if self.current.items:
            self.statements.append(Statement())
        if not aside:
            self.main = self.current
            self.columns.clear()
        return self.current

    def add_row(self, row: list[Item], next_start: Item | None) -> None:
        row = self.without_number(self.without_label(row))
        for item in row:
            if item.matches(Role.CONNECTIVE, "∧", "∨") and (item.gap or "\\l" in item.spelling):
                item.role, item.text = Role.PROSE, " and " if item.text == "∧" else " or "
        self.sequence += [*row, None]
        pieces = _pieces(row)
        target = self.target_of_row(pieces[0], next_start)
        in_remark = False
        column = 0
        for index, piece in enumerate(pieces):
            head = piece[0]
            is_open = bool(target.items) and not ends_operand(target.items)
            following = pieces[index + 1] if index + 1 < len(pieces) else []
            if head.role is Role.ARROW:
                self.begin()
                self.current.arrow, target, in_remark = head.text, self.current, False
            elif head.role is Role.STOP or head.matches(Role.SEPARATOR, ";", ","):
                target = self.begin(aside=True)
            elif _is_words(head) and (in_remark or not (is_open or _is_quantity(head, following))):
                self.add_remark(head)
                in_remark = bool(self.main.items)
                target = self.begin(aside=in_remark)
            elif head.role is Role.RELATION and not is_open:
                if not index or not target.items or (head.tabs > 1 and target.has_relation):
                    target = self.columns.get(column + head.tabs) or self.continued(target, head)
                target.extend(piece)
            elif index and target.items and not is_open and _may_stand_apart(piece):
                target = self.after_gap(target, piece, column)
            else:
                target.extend(piece)
            if in_remark and head.role in (Role.GROUP, Role.NUMBER) and not _is_words(head):
                self.remarks.setdefault(head.row, []).append(words_of(piece))
            for item in piece:
                column += item.tabs
                if item.role is Role.RELATION and item.tabs:
                    self.columns[column] = target
                    self.main = target if column == 1 else self.main

    def continued(self, target: Statement, sign: Item) -> Statement:
        """The chain that a sign continues, where no alignment tells."""
        last = next((each for each in reversed(self.statements[-2:]) if each.items), self.main)
        is_rival = target is self.main and last is not target
        if is_rival and any(item.matches(Role.RELATION, "=") for item in last.items):
            reason = f"it is unclear which equation on the row above `{sign.spelling}` continues"
            self.begin().extend([replace(sign, role=Role.BAD, text=reason, end=sign.start)])
            return self.current
        return target if target.items else self.main

    def without_label(self, row: list[Item]) -> list[Item]:
        """Take `(3)` or `[3]` off the start of a row, where it stands apart."""
        first, *rest = row
        number = words_of(first.parts[0]) if first.matches(Role.GROUP, "()", "[]") else ""
        if not (rest and _NUMBER.fullmatch(number)) or rest[0].role in (*_INFIX, *_ATTACHED):
            return row
        if not (rest[0].tabs or rest[0].gap >= WIDE) or not _has_relation(rest):
            return row
        self.numbers[first.row] = number
        return rest

    def without_number(self, row: list[Item]) -> list[Item]:
        """Take `(3)` off the end of a row: its own number, or after `&` the one that it cites."""
        *rest, last = row
        is_bracketed = last.matches(Role.GROUP, "()")
        number = words_of(last.parts[0]) if is_bracketed else last.text
        if not rest or not (is_bracketed or _is_words(last)) or not _NUMBER.fullmatch(number):
            return row
        is_led = len(rest) > 1 and rest[-1].matches(Role.MARK, "…") and ends_operand(rest[:-1])
        is_apart = last.gap >= SPACES["\\;"] or last.tabs > 0 or rest[-1].text in (".", ",")
        is_cited = any(map(_is_words, rest)) or rest[-1].role in _INFIX
        if is_cited or not (is_led or is_apart):
            return row
        if last.tabs:
            self.remarks.setdefault(last.row, []).append(f"({number})")
        else:
            self.numbers[last.row] = number
        return rest[:-1] if is_led else rest

    def target_of_row(self, piece: list[Item], next_start: Item | None) -> Statement:
        head, main = piece[0], self.main
        if self.current.items and self.current.items[-1].role in _INFIX:
            _drop_repeated_sign(self.current.items, head)
            return self.current
        if not main.items or head.role is Role.ARROW or _is_words(head):
            return self.begin(aside=_is_words(head) and bool(main.items))
        if head.role is Role.STOP:
            return main
        is_indented = head.tabs > 0 and not main.items[0].tabs
        is_closed = not self.current.items and not self.remarks
        if head.role in _INFIX and head.text != "→":
            if head.text != "-" or ((is_indented or not _has_relation(piece)) and not is_closed):
                return main
        elif not _has_relation(piece) and main is self.current and head.role is not Role.MARK:
            if is_indented or head.gap >= WIDE:
                return main
            starts_chain = next_start is not None and next_start.role is Role.RELATION
            if main.has_relation and not starts_chain:
                head.refuse("it is unclear whether a row that has no sign continues the one above")
                return main
        return self.begin()

    def after_gap(self, target: Statement, piece: list[Item], column: int) -> Statement:
        """Place what follows a wide space or a `&`."""
        head = piece[0]
        # The first `&` of a row only aligns it; a later one starts a new column.
        is_wide = head.gap >= 1 or (head.tabs > 0 and column + head.tabs > 1)
        if head.role is Role.GROUP and len(piece) == 1 and target.has_relation:
            inside = head.parts[0]
            if _has_relation(inside):
                self.remarks.setdefault(head.row, []).append(words_of(piece))
                self.begin(aside=True)
                self.current.extend(inside)
                self.open_up(head, inside)
                return self.current
        if _has_relation(piece) and (target.has_relation or head.gap >= 1):
            target = self.begin(aside=target.has_relation)
        elif is_wide and target.has_relation and all(item.role is Role.WORD for item in piece):
            self.remarks.setdefault(head.row, []).append(words_of(piece))
            return target
        elif is_wide and not target.has_relation:
            target = self.begin()
        elif is_wide and head.role is not Role.PROSE and head.text != "d":
            head.refuse(f"it is unclear whether `{words_of(piece)}` after a wide space is a factor")
        target.extend(piece)
        return target


def _drop_repeated_sign(items: list[Item], head: Item) -> None:
    """Some end a row with a sign and start the next with the same one."""
    if not items[-1].matches(head.role, head.text):
        return
    if head.text == "-":
        head.refuse("it is unclear whether the `-` at a row's end is repeated on the next")
    else:
        items.pop()


def _may_stand_apart(piece: Sequence[Item]) -> bool:
    return piece[0].role not in _INFIX or (piece[0].text == "-" and _has_relation(piece))


def _is_words(item: Item) -> bool:
    return item.role is Role.PROSE or (item.role is Role.GROUP and _is_remark(item))


def _is_quantity(words: Item, following: Sequence[Item]) -> bool:
    """Whether words are part of a side, as in `a \\text{ mod } n`, rather than a remark on it."""
    first = (words.text.lower().split() or [""])[0]
    if first in OPERATOR_WORDS or (first == "or" and following and not _has_relation(following)):
        return True
    if following and following[0].role in (*_INFIX, *_ATTACHED) and following[0].text != "-":
        return True
    if words.role is Role.GROUP:
        return not (words.gap > 0 or words.tabs or _is_connective(words.parts[0][0]))
    return not _is_connective(words)


def _pieces(row: Sequence[Item]) -> list[list[Item]]:
    """Cut a row at wide spaces and round each arrow, remark and piece of punctuation."""
    pieces: list[list[Item]] = []
    alone = True
    for index, item in enumerate(row):
        following = row[index + 1] if index + 1 < len(row) else None
        is_apart = (item.gap >= WIDE or item.tabs > 0) and item.role not in (*_INFIX, *_ATTACHED)
        is_apart = is_apart or (item.text == "-" and item.gap >= 1)
        is_apart = is_apart or (item.role is Role.RELATION and item.tabs > 1)
        was_alone, alone = alone, _stands_alone(item, row[index - 1] if index else None, following)
        if (
            alone
            or was_alone
            or (is_apart and ends_operand(pieces[-1]) and item.text not in (",", ":"))
        ):
            pieces.append([item])
        else:
            pieces[-1].append(item)
    return pieces


def _stands_alone(item: Item, before: Item | None, following: Item | None) -> bool:
    if item.role is Role.GROUP and before and before.text in PROBABILITIES and not item.gap:
        return False
    if item.role is Role.ARROW or _is_words(item):
        return True
    is_final = following is None or following.role in (Role.PROSE, Role.ARROW)
    if item.role is Role.STOP or item.matches(Role.SEPARATOR, ";"):
        return is_final or item.text == ";" or bool(following and following.gap + following.tabs)
    if not item.matches(Role.SEPARATOR, ","):
        return False
    if following is None or is_final or before is None or before.role is Role.PROSE:
        return True
    in_range = Role.MARK in (before.role, following.role)
    return not in_range and (following.gap >= 1 or following.tabs > 0)


def _parts(statement: Statement) -> list[Statement]:
    """Cut `a = 1, b = 2` at the comma, `H: a = b` at the colon, `a = b → c = d` at the arrow."""
    items = statement.items
    if items and items[-1].matches(Role.SEPARATOR, ":"):
        items = items[:-1]
    runs, signs = split(items, Role.RELATION)
    colons = [index for index, item in enumerate(items) if item.matches(Role.SEPARATOR, ":")]
    named: list[Statement] = []
    if len(colons) == 1 and colons[0] < len(runs[0]):
        if [each.text for each in signs] == ["→"]:
            named.append(Statement(list(runs[0][: colons[0]])))
        runs[0] = runs[0][colons[0] + 1 :]
    parts = [replace(statement, items=list(runs[0]))]
    has_equation = False
    for index, (sign, run) in enumerate(zip(signs, runs[1:], strict=True)):
        next_sign = signs[index + 1] if index + 1 < len(signs) else None
        cut = _comma_between(run, next_sign) if next_sign else None
        is_arrow = sign.text == "→" and next_sign and next_sign.text != "→" and cut is None
        if is_arrow and (has_equation or not parts[-1].items):
            parts.append(Statement(list(run), "⇒"))
        elif cut is None:
            parts[-1].items += [sign, *run]
            has_equation = has_equation or sign.text != "→"
        else:
            parts[-1].items += [sign, *run[:cut]]
            parts.append(Statement(run[cut + 1 :]))
            has_equation = False
    return named + parts


def _comma_between(run: Sequence[Item], next_sign: Item) -> int | None:
    """Which comma between two relation signs ends the first statement."""
    commas = [index for index, item in enumerate(run) if item.matches(Role.SEPARATOR, ",")]
    if not commas:
        return None
    dots = next((index for index, item in enumerate(run) if item.matches(Role.MARK, "…")), None)
    if dots is not None:
        return next((comma for comma in commas if comma > dots + 1), commas[-1])
    names = (
        comma for comma in commas if comma + 1 < len(run) and run[comma + 1].role is not Role.NUMBER
    )
    return commas[-1] if next_sign.text == "=" else next(names, commas[-1])
