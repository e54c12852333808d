"""Expanded tokens to items: commands take their arguments, and decoration is dropped."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace

from verifier.reading.formula import environments, spacing, vocabulary
from verifier.reading.formula.item import Item, extent, is_sum
from verifier.reading.formula.prefixes import SCRIPT_BEFORE
from verifier.reading.formula.vocabulary import Role
from verifier.reading.formula.words import (
    named,
    operator_before,
    prose_of,
    read_text_command,
    words_and_mathematics,
)
from verifier.reading.limits import check_nesting
from verifier.reading.tex.tokens import Stream, Token, spell

WHOLE_FORMULA = -1
"""The row of a tag that comes before everything else, and so numbers all the rows."""
_DEFINING_NOTE = re.compile(r"(?i)def(\.|n|inition)?|Δ|\\(delta|triangle|bigtriangleup)|:")
_IN_DISTRIBUTION = re.compile(r"[dD]|law|dist(r|ribution)?\.?")
_SCALAR_FUNCTIONS = vocabulary.LOGARITHMS | vocabulary.TRIGONOMETRIC | {"exp"}
_LEFT_TRANSPOSE = r"\^(t|\{t(\\!)*\}|\\mathrm\{t\}|\{\\(mathrm|rm|text)(t|\{t\})\})"
_DELIMITERS = {"<": "⟨", ">": "⟩", **{"\\" + bracket: bracket for bracket in "()[]"}}
"""Other spellings after `\\left`; the escaped ones are Markdown's."""
_INFIX = {"\\over": Role.FRACTION, "\\choose": Role.BINOMIAL}


class ItemReader:
    """Reads one formula. Its tags and labels are kept aside, by row."""

    def __init__(self, tokens: list[Token]) -> None:
        self.stream = Stream(tokens)
        self.items: list[Item] = []
        self.tags: dict[int, str] = {}
        self.labels: dict[int, str] = {}
        self.font = ""
        self.gap = 0.0
        self.parted = False
        self.row = 0
        self.depth = 0

    def read(self) -> list[Item]:
        while not self.read_until():
            self.add(Role.BAD, "a `}` or `\\end` closes nothing", self.stream.take())
        return self.items

    def add(self, role: Role, text: str, token: Token | None, *parts: list[Item]) -> Item:
        start = token.start if token else self.stream.reached
        end = self.stream.reached if parts or token is None else token.end
        item = Item(role, text, start, end, self.font, list(parts), self.gap, row=self.row)
        if token:
            item.spaced, item.spelling = token.spaced or self.parted, token.text
        self.items.append(item)
        self.gap, self.parted = 0.0, False
        return item

    def read_until(self) -> bool:
        """Read up to the `}` or `\\end` that closes this level; true if the formula ends first."""
        self.depth += 1
        check_nesting(self.depth)
        first, font = len(self.items), self.font
        infix: tuple[Token, list[Item]] | None = None
        while (token := self.stream.peek()) and token.text not in ("}", "\\end"):
            self.stream.take()
            if token.text in _INFIX and infix is None:
                infix = token, self.cut(first)
            else:
                self.read_token(token)
        if infix:
            item = self.add(_INFIX[infix[0].text], "", infix[0], infix[1], self.cut(first))
            item.start = extent([item, *infix[1]]).start
        self.font = font
        self.depth -= 1
        return token is None

    def cut(self, first: int) -> list[Item]:
        items = self.items[first:]
        del self.items[first:]
        return items

    def read_token(self, token: Token) -> None:
        text = token.text
        if symbol := vocabulary.SYMBOLS.get(text):
            self.add(*symbol, token)
        elif len(text) == 1 and text.isalpha() and text < "\u0400":
            self.add(Role.LETTER, text, token)
        elif "0" <= text <= "9":
            self.add(Role.NUMBER, text, token)
        elif command := _COMMANDS.get(text):
            command(self, token)
        elif text in vocabulary.SPACES:
            self.gap += vocabulary.SPACES[text]
        elif text[1:] in vocabulary.OPERATION_WORDS:
            self.add(Role.WORD, text[1:], token)
        elif text.isalpha() or "①" <= text <= "⑳":
            self.add(Role.PROSE, text, token)
        elif text not in vocabulary.INVISIBLE:
            what = "command" if text[0] == "\\" else "sign"
            self.add(Role.BAD, f"unknown {what} `{text}`", token)

    def braces(self, token: Token) -> None:
        first = len(self.items)
        self.parted = True
        self.part_from_script()
        self.read_until()
        if not self.stream.accept("}"):
            self.add(Role.BAD, "a `{` is never closed", token)
        self.parted = True
        self.widen(first, token)
        if len(self.items) > first:
            return
        if self.stream.accept_pattern(_LEFT_TRANSPOSE):
            self.add(Role.SYMBOL, "⊤", token, [])
        elif self.stream.sees("_") or self.stream.accept_pattern(r"\^\{?t"):
            self.add(Role.BAD, SCRIPT_BEFORE, token)
        else:
            self.part_from_script()

    def part_from_script(self) -> None:
        """A script just after a brace may belong to what follows, as in `{}^nC_k`."""
        if self.stream.sees("_", "^"):
            self.gap += 0.01

    def plain_braces(self, token: Token) -> None:
        """Braces do not print, but straight after a function or a sum they show its reach."""
        first, is_font = len(self.items), self.stream.sees(*vocabulary.FONT_SWITCHES)
        owner = operator_before(self.items)
        self.braces(token)
        inside = self.items[first:]
        if owner and is_sum(inside):
            opening = replace(inside[0], role=Role.OPEN, text="(", spelling="{", parts=[])
            closing = replace(opening, role=Role.CLOSE, text=")", end=self.stream.reached, gap=0)
            self.items[first:] = [opening, *inside, closing]
        elif owner in _SCALAR_FUNCTIONS and not is_font and not self.stream.sees("(", "\\left"):
            self.gap += vocabulary.SPACES["\\,"]

    def widen(self, first: int, token: Token) -> None:
        """Give a command and its braces to the items at the edges of what they hold."""
        if len(self.items) > first:
            head, tail = self.items[first], self.items[-1]
            if head.role is not Role.RELATION:
                head.start = min(head.start, token.start)
            if tail.role is not Role.RELATION:
                tail.end = max(tail.end, self.stream.reached)

    def argument_in_place(self, command: Token) -> None:
        self.depth += 1
        check_nesting(self.depth)
        first = len(self.items)
        while self.stream.sees(*vocabulary.INVISIBLE, "\\!"):
            self.stream.take()
        if self.stream.sees("}", "\\end", "&", "\\\\") or not (token := self.stream.take()):
            self.add(Role.BAD, f"`{command.text}` lacks an argument", command)
        elif token.text == "{":
            self.depth -= 1
            self.braces(token)
            self.depth += 1
        elif token.text in vocabulary.FONT_SWITCHES:
            self.styled(token, vocabulary.FONT_SWITCHES[token.text])
        else:
            self.read_token(token)
            if len(self.items) == first:
                self.add(Role.BAD, f"`{command.text}` lacks an argument", command)
        self.parted = True
        self.depth -= 1

    def argument(self, command: Token) -> list[Item]:
        """An argument as a part of its own. Its span leaves out the braces round it."""
        first, gap, self.gap = len(self.items), self.gap, 0.0
        if brace := self.stream.sees("{") and self.stream.take():
            self.read_until()
            if not self.stream.accept("}"):
                self.add(Role.BAD, "a `{` is never closed", brace)
        else:
            self.argument_in_place(command)
        self.gap = gap
        return self.cut(first)

    def script(self, token: Token) -> None:
        # `\bm{x_i}` is meant as `\bm x_i`.
        font, self.font = self.font, ""
        if self.items and self.items[-1].matches(Role.RELATION, "∼"):
            self.annotate(self.items[-1], self.stream.argument() or [])
            self.font = font
            return
        part = self.argument(token)
        # `A^-1` prints wrongly, but can only mean one thing.
        following = self.stream.peek()
        is_cut = len(part) == 1 and part[0].text == "-" and part[0].end == self.stream.reached
        if is_cut and token.text == "^" and following and following.text.isdigit():
            part += self.argument(token)
        self.add(Role.SCRIPT, token.text, token, part)
        self.font = font

    def styled(self, token: Token, font: str = "") -> None:
        if token.text == "\\operatorname":
            self.stream.accept("*")
        first, outer = len(self.items), self.font
        self.switch_font(font or vocabulary.FONTS[token.text])
        self.parted = True
        self.argument_in_place(token)
        self.font = outer
        inside = self.items[first:]
        if token.text.startswith("\\operatorname") and len(inside) > 1:
            name = "".join(item.text for item in inside)
            if all(item.role in (Role.LETTER, Role.FUNCTION, Role.WORD) for item in inside):
                self.items[first:] = [named(name, inside)]
        elif any(item.role not in (Role.NUMBER, Role.SCRIPT) for item in inside):
            # In `\bm{2x}` the bold is meant for the letter.
            for item in inside:
                item.font = "" if item.role is Role.NUMBER else item.font
        self.widen(first, token)

    def font_switch(self, token: Token) -> None:
        """People write `\\bf{x} y` and `\\cal N(x)` for one letter; TeX would style more."""
        font = vocabulary.FONT_SWITCHES[token.text]
        if font == "cal" or self.stream.sees("{"):
            self.styled(token, font)
        else:
            self.switch_font(font)

    def switch_font(self, font: str) -> None:
        if not (self.font == "bold" and font in ("roman", "italic")):
            self.font = font

    def text(self, token: Token) -> None:
        first, outer = len(self.items), self.font
        tokens = self.stream.argument()
        if tokens is None:
            self.add(Role.BAD, f"the argument of `{token.text}` is never closed", token)
        runs = words_and_mathematics(tokens or ())
        if not runs[0] and any(runs[2::2]):
            # The `x` of `\text{$x$ is free}` is part of the words, and no operand.
            self.add(Role.PROSE, " ", token)
        for index, run in enumerate(runs):
            if index % 2:
                self.read_tokens(run)
            elif run:
                self.switch_font(vocabulary.TEXT_FONTS[token.text])
                self.parted = True
                padded = tokens is not None and self.stream.reached > run[-1].end + 1
                if found := read_text_command(run, self.font, padded=padded and len(runs) == 1):
                    self.add(*found, run[0]).end = run[-1].end
                else:
                    self.read_tokens(run)
                self.font = outer
        self.parted = True
        self.widen(first, token)

    def read_tokens(self, tokens: list[Token]) -> None:
        stream, self.stream = self.stream, Stream(tokens)
        self.read()
        self.stream = stream

    def fraction(self, token: Token) -> None:
        role = Role.BINOMIAL if "binom" in token.text else Role.FRACTION
        self.add(role, "", token, self.argument(token), self.argument(token))

    def root(self, token: Token) -> None:
        first = len(self.items)
        self.depth += 1
        self.read_tokens(self.stream.optional() or [])
        self.depth -= 1
        degree = self.cut(first)
        self.add(Role.ROOT, "", token, self.argument(token), degree)

    def accent(self, token: Token) -> None:
        self.add(Role.ACCENT, vocabulary.ACCENTS[token.text], token, self.argument(token))

    def delimiter(self, token: Token) -> None:
        """A bracket after a sizing command. A `.` is kept for `brackets` to pair and drop."""
        following = self.stream.peek()
        text = _DELIMITERS.get(following.text, following.text) if following else ""
        if text in vocabulary.SYMBOLS:
            self.stream.take()
            item = self.add(*vocabulary.SYMBOLS[text], token)
            item.end, item.spelling = max(item.end, self.stream.reached), token.text + text

    def stacked(self, token: Token) -> None:
        note = self.stream.argument() or []
        accent = vocabulary.STACKED_ACCENTS.get(spell(note).strip())
        first = len(self.items)
        self.argument_in_place(token)
        inside = self.items[first:]
        if inside and all(item.role in (Role.RELATION, Role.ARROW, Role.TAB) for item in inside):
            self.annotate(inside[-1], note)
        elif accent and inside and token.text != "\\underset":
            self.add(Role.ACCENT, accent, token, self.cut(first))
        elif inside and (
            inside[-1].role in (Role.BIG, Role.FUNCTION, Role.INTEGRAL, Role.SCRIPT)
            or (inside[-1].text == "E" and inside[-1].font)
            or "".join(item.text for item in inside) in vocabulary.EXTREMA
        ):
            self.widen(first, token)
            mark = token._replace(text="_" if token.text == "\\underset" else "^")
            self.stream.push([mark, mark._replace(text="{"), *note, mark._replace(text="}")])
        elif not (inside and note and note[0].text in vocabulary.TEXT_FONTS):
            self.add(Role.BAD, f"cannot read what `{token.text}` puts on a symbol", token)

    def annotate(self, sign: Item, note: list[Token]) -> None:
        sign.note = f"{sign.note} {prose_of(note)}".strip()
        if sign.text == "=" and _DEFINING_NOTE.fullmatch(sign.note):
            sign.text = "≔"
        elif sign.text == "=" and _IN_DISTRIBUTION.fullmatch(sign.note):
            sign.text = "∼"

    def long_sign(self, token: Token) -> None:
        below, above = self.stream.optional() or [], self.stream.argument() or []
        role, text = _LONG_SIGNS[token.text]
        self.annotate(self.add(role, text, token), above + below)

    def braced_note(self, token: Token) -> None:
        first = len(self.items)
        self.argument_in_place(token)
        if self.stream.accept("_" if "under" in token.text else "^"):
            if self.stream.sees(*vocabulary.TEXT_FONTS, *vocabulary.FONTS):
                self.stream.take()
            self.stream.argument()
        self.widen(first, token)

    def underline(self, token: Token) -> None:
        first = len(self.items)
        self.argument_in_place(token)
        if sum(item.role is not Role.SCRIPT for item in self.items[first:]) == 1:
            self.add(Role.BAD, "cannot tell what `\\underline` means on one symbol", token)
        self.widen(first, token)

    def negation(self, token: Token) -> None:
        while self.stream.sees("\\!", "\\mathrel", "\\mathbin"):
            self.stream.take()
        if self.stream.sees("{"):
            self.stream.push(self.stream.argument() or [])
        following = self.stream.peek()
        sign = vocabulary.SYMBOLS.get(following.text, (None, ""))[1] if following else ""
        if sign in vocabulary.NEGATED:
            self.add(Role.RELATION, vocabulary.NEGATED[sign], self.stream.take())
        else:
            self.add(Role.BAD, f"unknown command `\\not{self.stream.name()}`", token)

    def space(self, token: Token) -> None:
        self.gap += spacing.read_space(self.stream, token.text)

    def new_row(self, token: Token) -> None:
        spacing.skip_row_options(self.stream)
        self.add(Role.ROW, "", token)
        self.row += 1

    def tag(self, token: Token) -> None:
        self.stream.accept("*")
        tokens = self.stream.argument() if token.text == "\\tag" else self.stream.until(")")
        self.tags[self.row] = re.sub(r"[\s()$]", "", prose_of(tokens or []))
        if not self.items:
            self.tags[WHOLE_FORMULA] = self.tags[self.row]

    def label(self, _token: Token) -> None:
        label = self.labels.setdefault(self.row, self.stream.name())
        if not self.items:
            self.labels.setdefault(WHOLE_FORMULA, label)

    def reference(self, token: Token) -> None:
        self.stream.accept("*")
        self.add(Role.PROSE, f"\\eqref{{{self.stream.name()}}}", token, [])

    def interjection(self, token: Token) -> None:
        words = prose_of(self.stream.argument() or [])
        self.add(Role.PROSE, f" {words} ", token, [])
        self.new_row(token)

    def substack(self, token: Token) -> None:
        row = self.row
        for item in self.argument(token):
            is_row = item.role is Role.ROW
            self.items.append(replace(item, role=Role.SEPARATOR, text=",") if is_row else item)
        self.row = row

    def environment(self, token: Token) -> None:
        name = environments.read_heading(self.stream)
        first, gap, row = len(self.items), self.gap, self.row
        self.read_until()
        if self.stream.accept("\\end"):
            self.stream.name()
        else:
            self.add(Role.BAD, "a `\\begin` has no `\\end`", token)
        body = self.cut(first)
        if (
            first
            and self.items[-1].matches(Role.OPEN, "{")
            and self.stream.accept_pattern(r"\\right\.")
        ):
            name, token = "cases", token._replace(start=self.items.pop().start)
        if environments.is_layout(name, body, self.items):
            self.items += body
        else:
            self.gap, self.row = gap, row
            role, text, rows = environments.table(name, body)
            self.add(role, text, token, *rows).note = name

    def drop_argument(self, _token: Token) -> None:
        self.stream.accept("*")
        self.stream.optional()
        self.stream.argument()


_LONG_SIGNS = {
    "\\xlongequal": (Role.RELATION, "="),
    "\\xrightarrow": (Role.RELATION, "→"),
    "\\xRightarrow": (Role.ARROW, "⇒"),
    "\\xLeftrightarrow": (Role.ARROW, "⇔"),
}
_COMMANDS: dict[str, Callable[[ItemReader, Token], None]] = {
    spelling: command
    for spellings, command in (
        (["{"], ItemReader.plain_braces),
        (["\\underline"], ItemReader.underline),
        (["^", "_"], ItemReader.script),
        (vocabulary.FONTS, ItemReader.styled),
        (vocabulary.FONT_SWITCHES, ItemReader.font_switch),
        (vocabulary.TEXT_FONTS, ItemReader.text),
        (
            vocabulary.words(r"\frac \dfrac \tfrac \cfrac \binom \dbinom \tbinom"),
            ItemReader.fraction,
        ),
        (["\\sqrt"], ItemReader.root),
        (vocabulary.ACCENTS, ItemReader.accent),
        (["\\left", "\\right", "\\middle", *vocabulary.SIZES], ItemReader.delimiter),
        (["\\overset", "\\underset", "\\stackrel"], ItemReader.stacked),
        (_LONG_SIGNS, ItemReader.long_sign),
        (
            vocabulary.words(r"\underbrace \overbrace \underbracket \overbracket"),
            ItemReader.braced_note,
        ),
        (["\\not"], ItemReader.negation),
        (
            spacing.COMMANDS,
            ItemReader.space,
        ),
        (["\\\\", "\\newline", "\\cr"], ItemReader.new_row),
        # Delimiters are inside a formula only where it goes on in the next one.
        (["$", "\\[", "\\]", "\\(", "\\)"], ItemReader.new_row),
        (["\\tag", "\\eqno"], ItemReader.tag),
        (["\\label"], ItemReader.label),
        (["\\ref", "\\eqref", "\\cref", "\\Cref", "\\autoref"], ItemReader.reference),
        (["\\intertext", "\\shortintertext"], ItemReader.interjection),
        (["\\substack"], ItemReader.substack),
        (["\\begin"], ItemReader.environment),
        (vocabulary.DROPS_ARGUMENT, ItemReader.drop_argument),
    )
    for spelling in spellings
}
