"""Subtitles and a recogniser's JSON, as stretches of text with their speakers."""

import json
import math
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from praatprosody.errors import ProsodyError
from praatprosody.io.text import read_text
from praatprosody.speech.tiers import Interval

_WHISPER_KEY = re.compile(rb'"(segments|words|transcription)"\s*:\s*\[')
_LOOKED_AT = 10_000_000  # bytes; the whole text comes first


class Cue(NamedTuple):
    speaker: str
    interval: Interval


def read_subtitles(path: Path) -> list[Cue]:
    """Read SRT or WebVTT. A speaker is named by WebVTT's `<v Name>`."""
    import webvtt
    from webvtt.errors import MalformedCaptionError, MalformedFileError

    try:
        captions = webvtt.from_string(read_text(path), format=path.suffix[1:].lower())
    except (MalformedFileError, MalformedCaptionError) as error:
        raise ProsodyError(f"{path.name} cannot be read ({error}). Export it again.") from None
    return [
        Cue(
            one.voice or "",
            Interval(one.start_in_milliseconds / 1000, one.end_in_milliseconds / 1000, one.text),
        )
        for one in captions.captions
    ]


def is_whisper(path: Path) -> bool:
    """Tell a recogniser's JSON from other JSON beside a sound, such as its metadata."""
    with path.open("rb") as file:
        return bool(_WHISPER_KEY.search(file.read(_LOOKED_AT).replace(b"\0", b"")))


def read_whisper(path: Path) -> tuple[list[Cue], list[Cue]]:
    """Return the segments and timed words of Whisper, WhisperX, whisper.cpp or OpenAI's API."""
    try:
        content = json.loads(read_text(path))
        if not isinstance(content, dict):
            return [], []
        if cpp := _items(content, "transcription"):
            return [_cue({**one, **_seconds(one["offsets"])}) for one in cpp], []
        segments = _items(content, "segments")
        nested = [
            {"speaker": one.get("speaker"), **word}
            for one in segments
            for word in _items(one, "words")
        ]
        # WhisperX gives numerals no times.
        words = [_cue(one) for one in nested or _items(content, "words") if "start" in one]
        return list(map(_cue, segments)), words
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise ProsodyError(
            f"{path.name} is damaged, or is not JSON as Whisper writes it. Export it again."
        ) from None


def _items(content: Mapping[str, Any], key: str) -> list[dict[str, Any]]:
    items = content.get(key)
    return [one for one in items if isinstance(one, dict)] if isinstance(items, list) else []


def _seconds(offsets: Mapping[str, int]) -> dict[str, float]:
    return {"start": offsets["from"] / 1000, "end": offsets["to"] / 1000}


def _cue(item: Mapping[str, Any]) -> Cue:
    start, end = float(item["start"]), float(item["end"])
    if not math.isfinite(end - start):
        raise ValueError(item)
    text = item["word"] if "word" in item else item["text"]
    return Cue(str(item.get("speaker") or ""), Interval(start, end, text.strip()))
