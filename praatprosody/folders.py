"""Full paths, and where this user's cache, plugins and named models are kept."""

import os
from pathlib import Path

from platformdirs import user_cache_path, user_data_path


def absolute(path: str | os.PathLike[str]) -> Path:
    # Not resolve(): a link's own name and neighbours are the ones that the user sees.
    return Path(os.path.abspath(Path(path).expanduser()))  # noqa: PTH100


def cache_folder() -> Path:
    chosen = os.environ.get("PRAATPROSODY_CACHE")
    return Path(chosen).absolute() if chosen else user_cache_path("praatprosody", appauthor=False)


def user_folder() -> Path:
    chosen = os.environ.get("PRAATPROSODY_HOME")
    return Path(chosen).absolute() if chosen else user_data_path("praatprosody", appauthor=False)


def plugin_folder() -> Path:
    return user_folder() / "plugins"


def model_folder() -> Path:
    return user_folder() / "models"
