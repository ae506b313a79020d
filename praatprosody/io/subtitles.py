"""Subtitles and a recogniser's JSON, as stretches of text with their speakers."""

import json
import math
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from praatprosody.errors import ProsodyError
from praatprosody.io.text import read_text
from praatprosody.speech.tiers import Interval, normalised

_EMPTY_CUE = re.compile(r"-->[^\r\n]*(\r?\n[ \t]*\r?\n|\s*\Z)")
_WHISPER_KEY = re.compile(rb'"(segments|words|transcription)"\s*:\s*\[')
_FIRST_NUMERAL = 0.3  # seconds
_LOOKED_AT = 10_000_000  # bytes; the whole text comes first


class Cue(NamedTuple):
    speaker: str
    interval: Interval


def read_subtitles(path: Path) -> list[Cue]:
    """Read SRT or WebVTT. A speaker is named by WebVTT's `<v Name>`."""
    import webvtt
    from webvtt.errors import MalformedCaptionError, MalformedFileError

    text = read_text(path)
    try:
        captions = webvtt.from_string(text, format=path.suffix[1:].lower())
    except (MalformedFileError, MalformedCaptionError) as error:
        raise ProsodyError(f"{path.name} cannot be read ({error}). Export it again.") from None
    if (lost := text.count("-->") - len(captions.captions)) > len(_EMPTY_CUE.findall(text)):
        raise ProsodyError(f"{lost} subtitles of {path.name} cannot be read. Export it again.")
    return [
        Cue(
            normalised(one.voice or ""),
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
        return list(map(_cue, segments)), _timed(nested or _items(content, "words"))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise ProsodyError(
            f"{path.name} is damaged, or is not JSON as Whisper writes it. Export it again."
        ) from None


def _timed(words: Sequence[Mapping[str, Any]]) -> list[Cue]:
    """WhisperX gives numerals no times, so such a word gets the gap after the word before it."""
    known = [all(_is_time(word.get(edge)) for edge in ("start", "end")) for word in words]
    cues: list[Cue] = []
    for i, word in enumerate(words if any(known) else []):
        following = words[i + 1]["start"] if known[i + 1 : i + 2] == [True] else 0.0
        start = cues[-1].interval.end if cues else max(following - _FIRST_NUMERAL, 0.0)
        cues.append(_cue(word if known[i] else {**word, "start": start, "end": following}))
    return cues


def _is_time(value: object) -> bool:
    return isinstance(value, int | float) and math.isfinite(value)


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
    return Cue(normalised(str(item.get("speaker") or "")), Interval(start, end, text.strip()))
