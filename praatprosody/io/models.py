"""Model files: JSON, with arrays inside it. Loading one runs no code."""

import base64
import json
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from praatprosody.errors import ProsodyError
from praatprosody.folders import model_folder
from praatprosody.io.atomic import digest, write_whole
from praatprosody.speech.units import Floats

T = TypeVar("T")

LARGEST_MODEL_MB = 1000


def format_model(kind: str, version: int, fields: Mapping[str, Any]) -> bytes:
    content = {"format": f"praatprosody {kind} model", "version": version, **fields}
    return (json.dumps(content, indent=1, ensure_ascii=False, allow_nan=False) + "\n").encode()


def find_model(model: str | Path) -> Path:
    """Find a model by its file, by the folder that training wrote, or by its saved name."""
    for path in (Path(model), Path(model, "model.json"), model_folder() / f"{model}.json"):
        if path.is_file():
            return path
    saved = ", ".join(path.stem for path in sorted(model_folder().glob("*.json")))
    raise ProsodyError(
        f'There is no model "{model}". Give a model file or the folder that holds it'
        + (f", or one of the saved names: {saved}." if saved else ".")
    )


def saved_models(kind: str) -> list[str]:
    """List the models of one kind that the user has saved by name."""
    return [path.stem for path in sorted(model_folder().glob("*.json")) if is_model(path, kind)]


def named_model(name: str, kind: str) -> Path:
    """Return where a model of this name is saved. Call it before training, to check the name."""
    if name == "default":
        raise ProsodyError('"default" is the name of the model that ships. Choose another.')
    if not re.fullmatch(r"\w[\w .-]{0,80}", name):
        raise ProsodyError(f'A model cannot be called "{name}". Use letters, digits, - and spaces.')
    path = model_folder() / f"{name}.json"
    if path.exists() and not is_model(path, kind):
        raise ProsodyError(f'"{name}" is the name of a model of another kind. Choose another.')
    return path


def save_named(name: str, kind: str, content: bytes) -> list[str]:
    """Save a model for use by name. Return a line on the one that had the name, if any."""
    path, lines = named_model(name, kind), []
    if path.exists() and (former := path.read_bytes()) != content:
        backup = path.with_suffix(f".{digest(former)[:8]}.backup")
        write_whole(backup, former)
        lines.append(f'The earlier model "{name}" is kept as {backup}')
    write_whole(path, content)
    return lines


def is_model(path: Path, kind: str) -> bool:
    with path.open("rb") as file:
        return f'"praatprosody {kind} model"'.encode() in file.read(200)


def read_model(
    model: str | Path, kind: str, version: int, build: Callable[[dict[str, Any]], T]
) -> T:
    """Read a model of at most `version`. `build` raises ValueError if its parts do not agree."""
    path = find_model(model)
    if path.stat().st_size > LARGEST_MODEL_MB * 1e6:
        raise ProsodyError(f"{path} is over the limit of {LARGEST_MODEL_MB} MB. It is no model.")
    try:
        content = json.loads(path.read_bytes())
        if content["format"] != f"praatprosody {kind} model":
            raise ProsodyError(f'{path} is a "{content["format"]}". Give a {kind} model.')
        if content["version"] > version:
            raise ProsodyError(f"{path} was made by a newer praatprosody. Upgrade to use it.")
        return build(content)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, OverflowError):
        raise ProsodyError(
            f"{path} is damaged, or is not a praatprosody {kind} model. Copy or train it again."
        ) from None


def pack_array(values: Floats) -> dict[str, Any]:
    """Store a large array compactly, as little-endian 32-bit floats."""
    data = base64.b64encode(values.astype("<f4").tobytes()).decode()
    return {"shape": list(values.shape), "float32": data}


def unpack_array(packed: Mapping[str, Any]) -> Floats:
    data = base64.b64decode(packed["float32"], validate=True)
    return np.frombuffer(data, "<f4").reshape(packed["shape"])
