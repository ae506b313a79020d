"""The Praat scripts and example recordings that are installed with the package."""

import shutil
from importlib import metadata
from pathlib import Path

from praatprosody.errors import ProsodyError


def shipped(folder: str) -> Path:
    """Find a folder that the wheel puts inside the package, also in an editable install."""
    return Path(str(metadata.distribution("praatprosody").locate_file(f"praatprosody/{folder}")))


def copy_examples(folder: str | Path = "examples") -> Path:
    """Copy the example recordings and their TextGrids to a new folder.

    Examples
    --------
    >>> result = pp.check(pp.copy_examples("my-examples"))
    """
    target = Path(folder).absolute()
    if target.exists() and any(target.iterdir()):
        raise ProsodyError(f"{target} already exists. Name a new folder.")
    return shutil.copytree(shipped("examples"), target, dirs_exist_ok=True)
