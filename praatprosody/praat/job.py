"""A job as `runner.praat` writes it: the form's answers, and the selected objects."""

import codecs
import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from praatprosody.corpus.sources import Bundle
from praatprosody.errors import ProsodyError
from praatprosody.io.praat_objects import read_object

AUTOMATIC, NO_CODER = "automatic", "none"
STALE = (
    'The forms are older than praatprosody. Choose "New > Prosody > Refresh plugins and models", '
    "and restart Praat."
)
NO_MODEL = "(none trained yet)"
ANNOTATED = "prosody"  # ends the name of an annotated TextGrid


class Selected(NamedTuple):
    """`path` holds a copy of the object or, for a LongSound, is its own file."""

    kind: str
    name: str
    id: int
    path: Path

    def read(self) -> Any:
        return self.path if self.kind == "LongSound" else read_object(self.path)


@dataclass
class Job:
    settings: dict[str, str] = field(default_factory=dict)
    objects: list[Selected] = field(default_factory=list)
    stem: str = ""

    @classmethod
    def read(cls, stem: str) -> "Job":
        """The paths of the job's files start with `stem`."""
        job = cls(stem=stem)
        for line in _text(Path(f"{stem}-job.txt").read_bytes()).replace("\r\n", "\n").split("\n"):
            name, _, value = line.partition("\t")
            if name == "object":
                title, number, *path = value.split("\t", 2)
                kind, _, own_name = title.partition(" ")
                saved = Path(path[0] if path else f"{stem}-{len(job.objects) + 1}")
                job.objects.append(Selected(kind, own_name, int(number), saved))
            elif name:
                job.settings[name] = value.strip()
        return job

    def __getitem__(self, name: str) -> str:
        return self.settings.get(name, "")

    def flag(self, name: str) -> bool:
        return self[name] == "1"

    def path(self, name: str) -> Path:
        return full_path(self[name])

    def picture(self) -> bytes:
        """Return what the Picture window holds, as a Praat picture file."""
        path = Path(f"{self.stem}-picture")
        return path.read_bytes() if path.exists() else b""

    def plugin(self, kind: str) -> str:
        """Join a menu's choice with the options typed below it."""
        name, options = self[kind], self[f"{kind}_options"]
        if options and name in (AUTOMATIC, NO_CODER):
            raise ProsodyError(f'Choose the {kind} that the options "{options}" are for.')
        return f"{name}:{options}" if options else name

    @property
    def models(self) -> list[str]:
        """The chosen model, and those that were typed for other tasks."""
        names = [self["model"], *self["further_models"].split(";")]
        return [name.strip() for name in names if name.strip()]

    @property
    def options(self) -> dict[str, Any]:
        """The `CorpusOptions` that the form has set."""
        given = {"tier": self["tier"], "fields": self["fields"], "tracker": self.plugin("tracker")}
        return {
            name: text
            for name, text in given.items()
            if text and (name, text) != ("tracker", AUTOMATIC)
        }

    @property
    def melody_model(self) -> str:
        if self["model"] == NO_MODEL:
            raise ProsodyError("There is no melody model yet. Make one with `melody.train()`.")
        return self["model"]

    def only(self, *kinds: str) -> Selected:
        found = [item for item in self.objects if item.kind in kinds]
        if len(found) != 1:
            raise ProsodyError(f"Select one {' or '.join(kinds)}.")
        return found[0]

    def bundles(self) -> list[Bundle]:
        """Pair the selection by name. A single sound takes its partners whatever their names."""
        sounds = [item for item in self.objects if item.kind in ("Sound", "LongSound")]
        if not sounds:
            raise ProsodyError("Select a Sound or a LongSound, with its TextGrid if it has one.")
        parts: list[dict[str, Any]] = [{} for _ in sounds]
        for item in self.objects:
            part = {"TextGrid": "textgrid", "Pitch": "pitch", "PitchTier": "pitch"}.get(item.kind)
            if part is None:
                continue
            names = (item.name, item.name.removesuffix(f"_{ANNOTATED}"))
            owners = [i for i, s in enumerate(sounds) if s.name in names or len(sounds) == 1]
            if len(owners) != 1 or part in parts[owners[0]]:
                raise ProsodyError(
                    f'It is unclear which sound the {item.kind} "{item.name}" belongs to. '
                    f"Give each sound its own name, and one {item.kind} the same name."
                )
            parts[owners[0]][part] = item.read()
        seen: Counter[str] = Counter()
        bundles = []
        for sound, own in zip(sounds, parts, strict=True):
            seen[key := sound.name.casefold()] += 1
            name = sound.name if seen[key] == 1 else f"{sound.name} {seen[key]}"
            bundles.append(Bundle(sound.read(), name=name, **own))
        return bundles


def full_path(text: str) -> Path:
    # Windows' "Copy as path" adds quotation marks, and Praat then puts a folder before them.
    pasted = re.fullmatch(r'''(?:.*?[/\\])??"((?:/|\w:\\|\\\\).*)"''', text)
    path = Path(pasted[1] if pasted else text).expanduser()
    if not path.is_absolute():
        raise ProsodyError(f'"{text}" is not a full path. Give the folder from its very start.')
    return path


def _text(content: bytes) -> str:
    """Praat writes UTF-16, UTF-8 or Latin-1, as the user's preferences say."""
    if content.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF16_LE)):
        return content.decode("utf-16")
    try:
        return content.decode()
    except UnicodeDecodeError:
        return content.decode("latin-1")
