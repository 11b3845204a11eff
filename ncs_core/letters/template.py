"""The template: plain text, with fields in braces."""

import re
from collections.abc import Collection, Mapping

from ncs_core.errors import InputError
from ncs_core.problem import Table
from ncs_core.problem.frames import COMMENT
from ncs_core.tables.spelling import cleaned, one_line
from ncs_core.text import listed

FIELDS = {
    "project": "the project's name",
    "decision": "its category",
    "selection": "whether the portfolio has it, if there are limits",
    "rule": "what the rule asks",
    "met": "the thresholds that it meets",
    "missed": "those that it misses",
    "improvement": "the smallest improvement",
    "reason": "the committee's own reason",
    "version": "the approved version",
}
STANDARD = """Dear applicant,

Thank you for your proposal “{project}”. The committee's decision is: {decision}. {selection}

{reason}

{rule}

{met}

{missed}

{improvement}

Yours sincerely,
The committee

{version}"""
_FIELD = re.compile(r"\{+([^{}\n]*)\}+")
_LONGEST = 20_000


def column_fields(table: Table) -> list[str]:
    """The table's other columns. What a member wrote on their ballot was not written for the applicant."""
    return [header for header in table.extras if not header.startswith(COMMENT)]


def checked_template(text: str, table: Table) -> str:
    """The text as it is kept, if the table can fill all its fields."""
    if len(text := cleaned([text])[0]) > _LONGEST:
        raise InputError(f"A template may have {_LONGEST:,} characters.")
    known, used = [*FIELDS, *column_fields(table)], {_key(name): name for name in _FIELD.findall(text)}
    if strange := [name for key, name in used.items() if key not in map(_key, known)]:
        raise InputError(f"The template has {_braced(strange)}, which nothing fills. It may have {_braced(known)}.")
    if lacking := [name for name in ("decision", "reason") if name not in used]:
        raise InputError(f"The template needs {_braced(lacking)}, or a letter could leave the applicant without it.")
    return text


def filled(template: str, fields: Mapping[str, str]) -> str:
    """A paragraph that comes out empty is left out. Of two fields with one name, the later counts."""
    values = {_key(name): value for name, value in fields.items()}
    paragraphs = (_FIELD.sub(lambda found: values[_key(found[1])], each) for each in re.split(r"\n\s*\n", template))
    return "\n\n".join(filter(None, map(str.strip, paragraphs)))


def _key(name: str) -> str:
    return one_line(name).casefold()


def _braced(names: Collection[str]) -> str:
    return listed(f"{{{name}}}" for name in names)
