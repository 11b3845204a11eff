"""A letter for each applicant."""

from ncs_core.letters.files import letter_files, mail_merge, write_letters
from ncs_core.letters.letter import Letter, compose_letters, letters_of

__all__ = ["Letter", "compose_letters", "letter_files", "letters_of", "mail_merge", "write_letters"]
