"""A text file that a user has saved, in whatever encoding their program chose."""

from pathlib import Path

from praatprosody.errors import ProsodyError


def read_text(path: Path) -> str:
    """Return a file's text, without a byte order mark and with its line ends as they are."""
    import chardet

    content = path.read_bytes()
    try:
        return content.decode(chardet.detect(content, max_bytes=len(content) + 1)["encoding"] or "")
    except (LookupError, UnicodeDecodeError):
        raise ProsodyError(f"{path.name} is not text. Save it again, as UTF-8.") from None
