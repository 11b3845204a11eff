"""Name files safely, and write each whole or leave it as it was."""

import io
import ntpath
import os
import re
import secrets
import shutil
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from zipfile import ZipFile

from ncs_core.errors import InputError


def check_writable(path: Path) -> None:
    """Before long work whose result would go to `path`."""
    if path.is_dir():
        raise InputError(f"Cannot write {path}: it is a folder.")
    if not (folder := path.resolve().parent).is_dir() and not _is_device(path):
        raise InputError(f"Cannot write {path}: there is no folder {path.parent}.")
    if (path.exists() and not os.access(path, os.W_OK)) or not (_is_device(path) or os.access(folder, os.W_OK)):
        raise InputError(f"Cannot write {path}: it or its folder is read-only.")


def save(target: str | PathLike[str], content: bytes | str) -> None:
    """Replace a file in one step, or raise InputError. Text is written in UTF-8."""
    check_writable(path := Path(target))
    data = content.encode() if isinstance(content, str) else content
    try:
        if _is_device(path):
            path.write_bytes(data)
        else:
            _replace(path.resolve(), data)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None


def file_stems(names: Iterable[str]) -> list[str]:
    """Users' text as file names that are safe on any system, and differ in more than case."""
    stems: dict[str, str] = {}
    for name in names:
        first = stem = re.sub(r"[^\w-]+", "-", name).strip("-")[:60] or "unnamed"
        number = 1
        while stem.casefold() in stems or ntpath.isreserved(stem):
            stem = f"{first}-{(number := number + 1)}"
        stems[stem.casefold()] = stem
    return list(stems.values())


def save_all(folder: str | PathLike[str], files: Mapping[str, bytes]) -> list[Path]:
    """Into a new or empty folder, so that no file of an earlier run is taken for one of this."""
    folder = Path(folder)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} is not an empty folder. Name a new one.")
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        save(folder / name, content)
    return [folder / name for name in files]


def zipped(files: Mapping[str, bytes]) -> bytes:
    with ZipFile(archive := io.BytesIO(), "w") as folder:
        for name, content in files.items():
            folder.writestr(name, content)
    return archive.getvalue()


def _is_device(path: Path) -> bool:
    """Such as /dev/stdout, which cannot be replaced."""
    return path.exists() and not path.is_file()


def _replace(path: Path, data: bytes) -> None:
    draft = path.with_name(f".{secrets.token_hex(6)}.tmp")
    try:
        with draft.open("xb") as file:
            if path.exists():
                shutil.copymode(path, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
