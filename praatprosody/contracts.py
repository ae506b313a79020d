"""Every call into a plugin, with a check of what comes back. An error names the plugin."""

import dataclasses
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from praatprosody.errors import ProsodyError, one_line
from praatprosody.hookspecs import ContourCoder, EmbeddingBackend, FeatureSet, PitchTracker, Plugin
from praatprosody.speech.coding import Coding, Embedding
from praatprosody.speech.pitch import PitchTrack, track_in_pieces
from praatprosody.speech.recording import Recording
from praatprosody.speech.speaker import Speaker
from praatprosody.speech.tiers import Tier, Word
from praatprosody.speech.units import TIME_STEP, Floats

_SLACK = 1e-6


def track(tracker: PitchTracker, recording: Recording) -> PitchTrack:
    def checked(piece: Recording) -> PitchTrack:
        return _track_of(piece, tracker.track(piece))

    with _blamed(tracker):
        streams = getattr(tracker, "streams", False)
        return checked(recording) if streams else track_in_pieces(recording, checked)


def track_many(tracker: Any, recordings: Sequence[Recording]) -> list[PitchTrack]:
    with _blamed(tracker):
        found = zip(recordings, tracker.track_many(recordings), strict=True)
        return [_track_of(recording, result) for recording, result in found]


def _track_of(recording: Recording, given: object) -> PitchTrack:
    result = _checked_track(given)
    end = result.start + (len(result.f0) - 1) * TIME_STEP
    _require(
        not len(result.f0)
        or (recording.start - 0.1 <= result.start and end <= recording.end + 0.1),
        "frames must be 10 ms apart and lie between recording.start and recording.end",
    )
    return result


def uses_speaker(plugins: Iterable[object]) -> bool:
    """Say whether any of these coders and feature sets needs a speaker's habitual pitch."""
    return any(getattr(plugin, "uses_speaker", True) for plugin in plugins)


class Traits(NamedTuple):
    """What a coder declares, and which optional methods it has. See `ContourCoder`."""

    movements: bool
    letters: bool
    companion: str
    decodes: bool
    numbered: bool
    has_parts: bool


def traits(coder: ContourCoder | type) -> Traits:
    return Traits(
        bool(getattr(coder, "movements", False)),
        bool(getattr(coder, "letters", False)),
        str(getattr(coder, "companion", "")),
        hasattr(coder, "decode"),
        hasattr(coder, "number"),
        hasattr(coder, "parts"),
    )


def wanted_tiers(coder: ContourCoder) -> dict[str, str]:
    """Return the tiers that a coder asks for, by its options `tier` and `..._tier`."""
    options = dataclasses.asdict(coder)  # type: ignore[call-overload]
    return {key: name for key, name in options.items() if name and f"_{key}".endswith("_tier")}


def code(
    coder: ContourCoder, pitch: PitchTrack, speaker: Speaker, tiers: Mapping[str, Tier] = {}
) -> Coding:
    with _blamed(coder):
        further = {key: tier for key, tier in tiers.items() if key != "tier"}
        coding = coder.code(pitch, speaker, tiers.get("tier"), **further)
        _require(isinstance(coding, Coding), "code() must return a Coding")
        reached = -math.inf
        for start, end, token, _ in coding.symbols:
            if not (isinstance(token, str) and token.split() == [token]):
                raise _Breach(f"a token must be text without spaces, not {token!r}")
            if not reached - _SLACK <= start <= end < math.inf:
                raise _Breach(f"symbols must be in order and not overlap, unlike that at {start} s")
            if (start == end) != coding.points:
                raise _Breach("symbols have no length in a Coding with points=True, and only there")
            reached = end
        kinds = {(type(k), type(v)) for symbol in coding.symbols for k, v in symbol.values.items()}
        _require(
            all(name is str and issubclass(value, Real) for name, value in kinds),
            "a symbol's values must be numbers, under names that are text",
        )
        return coding


def decode(coder: Any, coding: Coding, speaker: Speaker) -> PitchTrack:
    if not traits(coder).decodes:
        raise ProsodyError(f"The coder {coder.name} cannot turn its symbols back into F0.")
    with _blamed(coder):
        return _checked_track(coder.decode(coding, speaker))


def sketch(coder: Any, tokens: Sequence[str]) -> list[tuple[float, float]]:
    with _blamed(coder):
        corners = coder.sketch(tokens) if hasattr(coder, "sketch") else []
        return [(float(time), float(height)) for time, height in corners]


def numbers(coder: Any, tokens: Sequence[str]) -> list[str]:
    with _blamed(coder):
        return [str(coder.number(token)) for token in tokens] if traits(coder).numbered else []


def token(coder: Any, number: str) -> str:
    """Return the token that a typed number stands for, or "" if the coder cannot tell."""
    with _blamed(coder):
        return str(coder.token(number) or "") if hasattr(coder, "token") else ""


def describe(coder: Any, token: str) -> str:
    with _blamed(coder):
        return str(coder.describe(token)) if hasattr(coder, "describe") else ""


def parts(coder: Any, token: str) -> list[str]:
    with _blamed(coder):
        names = coder.parts(token) if traits(coder).has_parts else [token]
        _require(
            isinstance(names, list | tuple) and all(isinstance(n, str) and n for n in names),
            "parts() must return a list of names",
        )
        _require(len(names) > 0, "parts() must name at least one part")
        return list(names)


def check(backend: Any) -> None:
    """Let a backend say that it cannot run here, before hours of sound are tracked."""
    with _blamed(backend):
        if hasattr(backend, "check"):
            backend.check()


def embed(backend: EmbeddingBackend, corpus: Iterable[Sequence[str]], seed: int) -> Embedding:
    with _blamed(backend):
        result = backend.embed(corpus, seed)
        _require(isinstance(result, Embedding), "embed() must return an Embedding")
        ngrams, vectors, counts = (
            result.ngrams,
            np.asarray(result.vectors),
            np.asarray(result.counts),
        )
        _require(
            all(type(ngram) is tuple and all(isinstance(t, str) for t in ngram) for ngram in ngrams)
            and len(set(ngrams)) == len(ngrams),
            "each n-gram must be a tuple of tokens, and be listed once",
        )
        _require(
            vectors.ndim == 2 and counts.shape == (len(ngrams),) == vectors.shape[:1],
            "each n-gram needs one row of vectors and one count",
        )
        _require(np.isfinite(vectors).all() and np.isfinite(counts).all(), "numbers must be finite")
        return Embedding(tuple(ngrams), vectors, counts)


def measure(
    feature_sets: Sequence[FeatureSet],
    recording: Recording,
    pitch: PitchTrack,
    speaker: Speaker,
    words: Sequence[Word],
) -> dict[str, Floats]:
    table: dict[str, Floats] = {}
    for feature_set in feature_sets:
        with _blamed(feature_set):
            columns = feature_set.measure(recording, pitch, speaker, words)
            _require(isinstance(columns, Mapping), "measure() must return a dict of columns")
            for name, values in columns.items():
                _require(isinstance(name, str), "a column's name must be text")
                _require(name not in table, f"another feature set already has the column {name}")
                table[name] = column = np.asarray(values, dtype=np.float64)
                _require(column.shape == (len(words),), f"{name} needs one value for each word")
                _require(not np.isinf(column).any(), f"{name} must be finite, or NaN if missing")
    return table


class _Breach(Exception):
    pass


def _require(holds: bool | np.bool_, rule: str) -> None:
    if not holds:
        raise _Breach(rule)


def _checked_track(result: object) -> PitchTrack:
    if not isinstance(result, PitchTrack):
        raise _Breach("it must return a PitchTrack")
    f0 = np.asarray(result.f0, dtype=np.float32)
    _require(f0.ndim == 1 and math.isfinite(result.start), "a track needs a start and a row of F0")
    _require(not ((f0 <= 0) | np.isinf(f0)).any(), "F0 must be above 0 Hz, or NaN where unvoiced")
    creak = None if result.creak is None else np.asarray(result.creak, bool)
    _require(creak is None or creak.shape == f0.shape, "creak needs a value for each frame")
    if result.candidates is None:
        return PitchTrack(float(result.start), f0, creak=creak)
    others, strengths = (np.asarray(x, np.float32) for x in (result.candidates, result.strengths))
    _require(
        others.ndim == 2 and len(others) == len(f0) and strengths.shape == others.shape,
        "candidates and strengths each need a row for each frame",
    )
    return PitchTrack(float(result.start), f0, others, strengths, creak=creak)


@contextmanager
def _blamed(plugin: Plugin) -> Iterator[None]:
    try:
        yield
    except (ProsodyError, MemoryError):
        raise
    except _Breach as breach:
        raise ProsodyError(
            f'The plugin "{plugin.name}" returned something wrong: {breach}. Tell its author.'
        ) from None
    except (Exception, SystemExit) as error:
        raise ProsodyError(
            f'The plugin "{plugin.name}" failed ({one_line(error)}). Tell its author.'
        ) from error
