"""Reading and writing users' files."""

import os
from pathlib import Path
from typing import Any

from symbounds.errors import InputError

MAX_BYTES = 50_000_000


def checked_path(path: Any) -> Path:
    """A number would be taken for an open file, and closed."""
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise InputError(f"expected the name of a file, but found {path!r:.60}")
    return Path(path)


def read_text_file(path: str | Path, limit: int = MAX_BYTES) -> str:
    too_large = InputError(f"{path} is larger than {limit // 10**6} MB")
    try:
        if checked_path(path).stat().st_size > limit:
            raise too_large
        # A pipe has no size.
        with open(path, encoding="utf-8-sig") as file:
            text = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8") from None
    if len(text) > limit:
        raise too_large
    return text


def require_writable(path: str | Path) -> None:
    """Call it before long work, so that a bad name is refused first."""
    path = checked_path(path)
    if not path.parent.is_dir():
        raise InputError(f"cannot write {path}: its folder does not exist")
    if path.exists() and not path.is_file():
        raise InputError(f"cannot write {path}: it is {'a folder' if path.is_dir() else 'not a plain file'}")


def require_replaceable(path: str | Path, kind: str, mark: str | bytes, within: int | None = None) -> None:
    """Only an earlier output may be replaced: a slip must not cost a manuscript.

    It is known by its `mark`, which may have to stand `within` so many bytes of the start.
    """
    require_writable(path)
    content = Path(path).read_bytes() if Path(path).exists() else b""
    if content.strip() and (mark.encode() if isinstance(mark, str) else mark) not in content[:within]:
        raise InputError(f"{path} is not a {kind}, and would be lost; give the {kind} another name")


def write_file(path: str | Path, content: str | bytes) -> None:
    """An existing file is replaced only by a complete one, and a link is written through."""
    require_writable(path)
    target = os.path.realpath(path)
    draft = Path(f"{target}.{os.getpid()}.part")
    try:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        draft.replace(target)
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise InputError(f"cannot write {path}: {error.strerror}") from None
