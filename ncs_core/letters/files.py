"""Letters as Word files, and as columns for a mail merge."""

import io
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from os import PathLike
from pathlib import Path

from ncs_core.letters.letter import Letter
from ncs_core.saving import file_stems, save_all
from ncs_core.tables.export import HEADING, new_workbook, write_text
from ncs_core.tables.spelling import cleaned
from ncs_core.text import free_name

MAIL_MERGE, UNFINISHED = "mail-merge.xlsx", "lacking-a-reason"
_FILE_PARTS = ("officeDocument", "core-properties", "styles", "settings")


def letter_files(letters: Sequence[Letter]) -> dict[str, bytes]:
    """By path. Those that lack a reason lie apart, so that they are not sent with the others."""
    stems = file_stems(each.project for each in letters)
    paths = (
        f"{UNFINISHED if each.lacks_reason else 'letters'}/{stem}.docx"
        for each, stem in zip(letters, stems, strict=True)
    )
    return dict(zip(paths, word_files(letters), strict=True)) | {MAIL_MERGE: mail_merge(letters)}


def write_letters(letters: Sequence[Letter], folder: str | PathLike[str]) -> list[Path]:
    """Into a new folder: a Word file each, under `letters` or `lacking-a-reason`, and `mail-merge.xlsx`."""
    return save_all(folder, letter_files(letters))


def word_files(letters: Sequence[Letter]) -> Iterator[bytes]:
    """One document serves for all, without the parts and styles that would take most of the time to save."""
    from docx import Document
    from docx.shared import Mm, Pt

    document = Document()
    for links in (document.part.rels, document.part.package.rels):
        for key in [key for key, link in links.items() if not link.reltype.endswith(_FILE_PARTS)]:
            del links[key]
    normal, page, about = document.styles["Normal"], document.sections[0], document.core_properties
    for element in list(document.styles.element):
        if element is not normal.element and not element.tag.endswith("docDefaults"):
            document.styles.element.remove(element)
    normal.font.name, normal.font.size = "Calibri", Pt(11)
    page.page_width, page.page_height = Mm(210), Mm(297)
    about.author = about.comments = ""
    about.created = about.modified = datetime.now(UTC)
    for letter in letters:
        paragraphs = [document.add_paragraph(each) for each in cleaned(letter.text.split("\n\n"))]
        document.save(file := io.BytesIO())
        for each in paragraphs:
            document.element.body.remove(each._element)
        yield file.getvalue()


def mail_merge(letters: Sequence[Letter]) -> bytes:
    """A row a letter, and a column a field. Those that lack a reason are on a second sheet."""
    headers = list(letters[0].fields) if letters else []
    with new_workbook(file := io.BytesIO()) as book:
        heading = book.add_format(HEADING)
        for name, lacking in (("Letters", False), ("Lacking a reason", True)):
            if (rows := [each for each in letters if each.lacks_reason == lacking]) or not lacking:
                page = book.add_worksheet(name)
                page.set_column(0, len(headers), 24)
                for column, header in enumerate([*headers, free_name("letter", headers)]):
                    write_text(page, 0, column, header, heading)
                for row, letter in enumerate(rows, 1):
                    for column, text in enumerate([*letter.fields.values(), letter.text]):
                        write_text(page, row, column, text)
    return file.getvalue()
