"""Cutting what a scanner finds into paragraphs, and putting each in its block."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from verifier.reading.document import BlockKind, Formula, Paragraph, Reference, Words
from verifier.reading.formats.pieces import RUN_IN, Dialect, Found, Margin, Piece
from verifier.reading.source import Source, Span
from verifier.reading.structure import openers
from verifier.reading.structure.blocks import Frame, OpenBlocks
from verifier.reading.structure.prose import joined, plain, read_prose
from verifier.reading.tex.macros import Macros

_LINE_END = re.compile(r"\r\n?|\n")
_LINE_OR_ROW_END = re.compile(r"\r\n?|\n|\\\\")
_INDENTATION = re.compile(r"[ \t>]*")
_SPACE = re.compile(r"[ \t]*")
_TABLE_ROW = re.compile(r"\|[^\r\n]*\|[ \t]*(?:[\r\n]|\Z)")
_TABLE_RULE = re.compile(r"(?=[^\r\n]*[|+])[|+:= ]*-[-|+:= ]*(?=[\r\n]|\Z)")
_TABLES = re.compile("tabular|table$|tabu$|tblr")
_ANCHOR = re.compile(r"\{ *#([^\s{}]+)[^{}]*\}")


@dataclass(slots=True)
class _Draft:
    source: Source
    span: Span
    frame: Frame
    parts: list[Words | Reference | int] = field(default_factory=list)
    """A number stands for that formula of the document."""
    hidden: bool = False
    heading: bool = False
    in_table: bool = False

    def add(self, parts: Iterable[Words | Reference | int]) -> None:
        for part in parts:
            last = self.parts[-1] if self.parts else None
            if not isinstance(part, Words):
                self.parts.append(part)
            elif isinstance(last, Words):
                self.parts[-1] = joined(last, part)
            elif text := part.text if self.parts else part.text.lstrip():
                self.parts.append(replace(part, text=text))

    def trim(self) -> None:
        if self.parts and isinstance(last := self.parts[-1], Words):
            self.parts[-1:] = [replace(last, text=last.text.rstrip())] * bool(last.text.strip())

    def words(self, formula: str) -> str:
        return "".join(
            part.text if isinstance(part, Words) else formula * isinstance(part, int)
            for part in self.parts
        )


class Outline:
    """Takes the pieces of a document in reading order."""

    def __init__(self, macros: Macros) -> None:
        self.macros = macros
        self.blocks = OpenBlocks()
        self.drafts: list[_Draft] = []
        self.draft: _Draft | None = None
        self.source = Source("", "")
        self.dialect = Dialect.MARKDOWN
        self.title_end = self.mark_end = 0
        """Where the title of the latest mark ends, and where the markup after that does."""
        self.next_label: str | None = None
        self.line = -1
        """The start of the last line whose indentation was looked at."""

    def paragraphs(self, formulas: Sequence[Formula]) -> tuple[Paragraph, ...]:
        self.end_paragraph()
        return tuple(
            Paragraph(
                draft.source,
                draft.frame.block,
                tuple(formulas[part] if isinstance(part, int) else part for part in draft.parts),
                draft.hidden,
                draft.heading,
                draft.in_table,
            )
            for draft in self.drafts
        )

    def enter(self, source: Source, dialect: Dialect) -> None:
        if source is not self.source:
            self.end_paragraph()
            self.title_end, self.mark_end, self.line = 0, 0, -1
        self.source, self.dialect = source, dialect

    def take(self, piece: Piece) -> None:
        if piece.kind is Found.PROSE:
            self.add_prose(piece.span)
        elif piece.kind is Found.LABEL:
            self.add_label(piece)
        elif piece.span.start >= self.mark_end:
            self.end_paragraph()
            self.add_mark(piece)

    def add_mark(self, piece: Piece) -> None:
        blocks = self.blocks
        match piece.kind:
            case Found.HEADING:
                self.add_heading(piece)
            case Found.OPEN:
                self.add_block(piece)
            case Found.CLOSE:
                blocks.close(blocks.innermost(lambda frame: frame.fence == piece.fence))
            case Found.ITEM:
                if piece.margin:
                    self.keep_margins(piece.span.start)
                else:
                    blocks.close_while(lambda frame: not (frame.fence or frame.level))
                blocks.open(Frame(BlockKind.ITEM, number=piece.text or None, margin=piece.margin))
                if piece.title:
                    self.title_end, self.mark_end = piece.title.end, piece.span.end
            case Found.RULE:
                self.keep_margins(piece.span.start)
                blocks.close_while(lambda frame: frame.runs_on)

    def add_label(self, piece: Piece) -> None:
        """LaTeX's label names the block that it is in; any other the heading after it."""
        if self.dialect is not Dialect.LATEX:
            self.next_label = piece.label
        elif self.blocks.top.label is None:
            self.blocks.top.label = piece.label

    def add_heading(self, piece: Piece) -> None:
        frame, text = self.blocks.top, self.source.text
        is_fresh = not (frame.title or (self.drafts and self.drafts[-1].frame is frame))
        is_markdown = self.dialect is Dialect.MARKDOWN
        if piece.level == 0:
            frame = self.blocks.frames[0]
        elif not (is_markdown and frame.fence and frame.kind and is_fresh):
            within_fences = is_markdown or piece.level >= RUN_IN
            frame = self.blocks.open_section(piece.level, within_fences=within_fences)
        if piece.title is None:
            frame.title = piece.text
            return
        if frame.level and (opener := openers.opener_at(text, *piece.title)):
            frame.name, frame.number = opener.name, opener.number
        anchor = _ANCHOR.search(text, *piece.title) if is_markdown else None
        frame.label = frame.label or (anchor[1] if anchor else piece.label or self.next_label)
        if is_markdown and frame.level and not frame.label:
            words = plain(self.source.excerpt(piece.title), self.dialect, {}).strip().lower()
            frame.label = re.sub(r"[^\w -]", "", words).replace(" ", "-") or None
        self.begin_title(frame, piece.title, piece.span.end)

    def add_block(self, piece: Piece) -> None:
        """An admonition of any kind is a theorem if its title says so."""
        self.keep_margins(piece.span.start)
        name, number, title = openers.full_name(piece.text), None, piece.title
        opener = openers.opener_at(self.source.text, *title) if title else None
        if opener and self.dialect is not Dialect.LATEX and name in ("", opener.name):
            name, number = opener.name, opener.number
        if name:
            self.blocks.close_while(
                lambda frame: frame.runs_on and frame.kind is not BlockKind.CASE
            )
        frame = Frame(openers.KINDS.get(name), name or piece.text, number)
        frame.label = piece.label or self.next_label
        frame.fence, frame.margin = piece.fence, piece.margin
        self.blocks.open(frame)
        self.begin_title(frame, title or Span(piece.span.end, piece.span.end), piece.span.end)

    def begin_title(self, frame: Frame, title: Span, end: int) -> None:
        self.draft = _Draft(self.source, title, frame, heading=True)
        self.title_end, self.mark_end, self.next_label = title.end, end, None

    def indentation(self, offset: int) -> tuple[int, str]:
        """Where the line of an offset starts, and its indentation."""
        start = self.source.line_starts[self.source.position(offset)[0] - 1]
        found = _INDENTATION.match(self.source.text, start)
        return start, found.group() if found else ""

    def keep_margins(self, offset: int, *, spare_items: bool = False) -> None:
        """Once for each line, so that a block does not end on the line that opens it."""
        line, indentation = self.indentation(offset)
        if line != self.line:
            self.line = line
            self.blocks.close_outdented(indentation, spare_items=spare_items)

    def in_table(self) -> bool:
        return any(not frame.kind and _TABLES.search(frame.name) for frame in self.blocks.frames)

    def paragraph_at(self, offset: int, *, is_display: bool = False) -> _Draft:
        if self.draft and self.draft.heading and offset >= self.title_end:
            self.end_paragraph()
        if self.draft is None:
            # A display that finishes the sentence of an item is in it, however it is indented.
            last = self.drafts[-1].parts[-1] if is_display and self.drafts else None
            is_awaited = isinstance(last, Words) and last.text[-1] not in ".。．"
            self.keep_margins(offset, spare_items=is_awaited)
            span = Span(offset, offset)
            self.draft = _Draft(self.source, span, self.blocks.top, in_table=self.in_table())
        return self.draft

    def add_formula(self, index: int, span: Span, *, is_display: bool) -> None:
        draft = self.paragraph_at(span.start, is_display=is_display)
        draft.add([index])
        draft.span = Span(draft.span.start, span.end)

    def add_words(self, span: Span) -> None:
        draft = self.paragraph_at(span.start)
        draft.add(read_prose(self.source.text, span, self.dialect, self.macros.defined))
        draft.span = Span(draft.span.start, span.end)

    def begin_hidden(self, offset: int) -> None:
        self.end_paragraph()
        self.paragraph_at(offset).hidden = True

    def add_prose(self, span: Span) -> None:
        """Line by line, since a blank line, a table's row or an opener ends a paragraph."""
        text, (start, end) = self.source.text, span
        is_tex = self.dialect is Dialect.LATEX
        line_ends = _LINE_OR_ROW_END if is_tex and self.in_table() else _LINE_END
        padding = _SPACE if is_tex else _INDENTATION
        position = start
        while position < end:
            if position < self.mark_end:
                self.add_pending(start, position)
                first = max(position, self.draft.span.start if self.draft else 0)
                self.add_pending(first, min(end, self.title_end))
                start = position = min(self.mark_end, end)
                if self.draft and self.draft.heading and self.mark_end <= end:
                    self.end_paragraph()
                continue
            starts_line = position == 0 or text[position - 1] in "\r\n"
            found = (padding if starts_line else _SPACE).match(text, position)
            first = found.end() if found else position
            is_fresh = self.draft is None and start == position
            if starts_line and text[first : first + 1] in "\r\n":
                self.add_pending(start, position)
                self.end_paragraph()
                is_fresh = True
            elif first < end and (starts_line or is_fresh):
                if self.breaks_before(start, position, first, is_fresh=is_fresh):
                    is_fresh = True
                    if first < self.mark_end:
                        start = position = first
                        continue
            line_end = line_ends.search(text, min(first, end), end)
            start = min(first, end) if is_fresh else start
            position = line_end.end() if line_end else end
            if line_end and line_end.group() == "\\\\":
                self.add_pending(start, line_end.start())
                self.end_paragraph()
                start = position
            elif self.draft is None and not text[start:position].strip():
                start = position
        self.add_pending(start, end)

    def add_pending(self, start: int, end: int) -> None:
        if start < end and (self.draft or self.source.text[start:end].strip()):
            self.add_words(Span(start, end))

    def breaks_before(self, start: int, line: int, first: int, *, is_fresh: bool) -> bool:
        """End the paragraph, of which `start` to `line` is pending, if this line begins another."""
        text = self.source.text
        is_tex = self.dialect is Dialect.LATEX
        rule = None if is_tex else _TABLE_RULE.match(text, first)
        is_row = not is_tex and bool(_TABLE_ROW.match(text, first))
        opener = None if rule or is_row else openers.opener_at(text, first, len(text))
        if opener and not (is_fresh or opener.is_marked):
            opener = None
        after_row = not is_tex and self.draft is not None and self.draft.in_table
        if not (rule or is_row or opener or after_row):
            return False
        self.add_pending(start, line)
        if rule and self.draft:
            self.draft.in_table = True
        self.end_paragraph()
        if opener:
            self.keep_margins(first)
            self.blocks.close_while(lambda frame: frame.runs_on)
            frame = Frame(openers.KINDS[opener.name], opener.name, opener.number, runs_on=True)
            if not is_tex and (quotes := self.indentation(first)[1].count(">")):
                frame.margin = Margin(quotes)
            self.begin_title(self.blocks.open(frame), opener.title, opener.end)
        else:
            self.paragraph_at(first).in_table = True
            self.title_end, self.mark_end = 0, rule.end() if rule else 0
        return True

    def end_paragraph(self) -> None:
        draft, self.draft = self.draft, None
        if draft is None:
            return
        draft.trim()
        if draft.heading:
            frame = draft.frame
            frame.title = frame.title or " ".join(draft.words("").split()).strip(" .:")
            is_heading = frame.kind in (BlockKind.SECTION, BlockKind.DOCUMENT, None)
            if draft.parts and (is_heading or not all(isinstance(p, Words) for p in draft.parts)):
                self.drafts.append(draft)
            return
        if draft.parts:
            self.leave_cases(draft)
            self.place_case(draft)
            self.drafts.append(draft)
            self.next_label = None
        if openers.ends_proof(draft.source.text, draft.span):
            self.blocks.close(
                self.blocks.innermost(lambda each: each.runs_on and each.kind is not BlockKind.CASE)
            )

    def leave_cases(self, draft: _Draft) -> None:
        """A case or an example that words alone opened has no mark to end it."""
        if draft.frame is not self.blocks.top or not self.drafts:
            return
        words = draft.words("$")
        is_later = self.drafts[-1].frame is draft.frame and not self.drafts[-1].heading
        is_titled = openers.has_a_title(draft.source.text, draft.span.start)
        if (
            is_later
            and openers.case_number(words) is None
            and (is_titled or openers.moves_on(words))
        ):
            self.blocks.close_while(
                lambda it: it.runs_on and openers.is_an_instance(it.kind, it.name)
            )
            draft.frame = self.blocks.top

    def place_case(self, draft: _Draft) -> None:
        number = None if draft.hidden or draft.in_table else openers.case_number(draft.words("$"))
        if number is None:
            return
        frame = draft.frame
        if frame.kind is BlockKind.ITEM and not (self.drafts and self.drafts[-1].frame is frame):
            frame.kind, frame.name, frame.number = BlockKind.CASE, "case", number or frame.number
        else:
            self.blocks.open_case(number)
            draft.frame = self.blocks.top
