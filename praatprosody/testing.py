"""A conformance check for each hook, for plugin authors' own tests.

Each takes an instance and raises `ProsodyError` with the rule that it breaks. The inputs are the
awkward ones that real corpora hold: silence, 30 ms, a late start, words without voicing.
"""

import dataclasses
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

import numpy as np

from praatprosody import contracts
from praatprosody.errors import ProsodyError
from praatprosody.hookspecs import ContourCoder, EmbeddingBackend, FeatureSet, PitchTracker
from praatprosody.options import configure, spec_of
from praatprosody.speech.intensity import intensity
from praatprosody.speech.pitch import PitchTrack
from praatprosody.speech.recording import Recording
from praatprosody.speech.speaker import Speaker
from praatprosody.speech.tiers import Interval, Tier
from praatprosody.speech.units import TIME_STEP, hertz

T = TypeVar("T")

_WORDS = [(0.2, 0.6, "one"), (0.6, 1.2, "two"), (1.25, 1.5, "sh"), (1.7, 2.6, "four")]


def sample_track(start: float = 0.0) -> PitchTrack:
    """Return three seconds of F0: two phrases with rises and falls, and a pause between them."""
    times = np.arange(300) * TIME_STEP
    pitch = np.interp(times, [0.2, 0.5, 0.8, 1.2, 1.7, 2.0, 2.6], [4, 9, 9, 3, 6, 11, 2])
    voiced = ((times > 0.2) & (times < 1.2)) | ((times > 1.7) & (times < 2.6))
    return PitchTrack(start, np.where(voiced, hertz(pitch), np.nan).astype(np.float32))


def sample_recording(start: float = 0.0, rate: int = 16_000) -> Recording:
    """Return a buzz that follows `sample_track`."""
    f0 = np.nan_to_num(sample_track().f0)[(np.arange(3 * rate) / rate / TIME_STEP).astype(int)]
    phase = 2 * np.pi * np.cumsum(f0) / rate
    buzz = sum(np.sin(harmonic * phase) / harmonic for harmonic in range(1, 8))
    return Recording.from_samples(0.2 * buzz * (f0 > 0), rate, start)


def check_tracker(tracker: PitchTracker) -> None:
    _check_declaration(tracker)
    for start, rate in ((0.0, 16_000), (5.0, 44_100), (0.0, 8_000)):
        track = _twice(tracker, contracts.track, sample_recording(start, rate))
        true = sample_track(start)
        found = track.on_frames(start, len(true.f0)).f0
        close = np.abs(found / true.f0 - 1)[true.voiced] < 0.05
        _expect(tracker, close.mean() > 0.8, f"follow a clear voice at {rate} Hz from {start} s")
    silence = contracts.track(tracker, Recording.from_samples(np.zeros(16_000), 16_000))
    _expect(tracker, not silence.voiced.any(), "leave silence unvoiced")
    contracts.track(tracker, Recording.from_samples(sample_recording().read()[8000:8480], 16_000))


def check_coder(coder: ContourCoder) -> None:
    _check_declaration(coder)
    for track, words in _cases():
        speaker = Speaker.from_frames(track.f0)
        tier = Tier.filled("words", track.start, track.start + 3, words)
        tiers = dict.fromkeys(contracts.wanted_tiers(coder), tier)
        coding = _twice(coder, contracts.code, track, speaker, tiers)
        if track.voiced.sum() > 100 and words:
            _expect(coder, bool(coding.symbols), "give symbols for a clear melody")
        inside = (
            track.start - 0.1 <= s.start and s.end <= track.start + 3.1 for s in coding.symbols
        )
        _expect(coder, all(inside), "keep its symbols within the track's times")
        if contracts.traits(coder).decodes:
            contracts.decode(coder, coding, speaker)
        for unit in coding.units:
            contracts.sketch(coder, unit.tokens)
            contracts.numbers(coder, unit.tokens)
            for token in unit.tokens:
                contracts.parts(coder, token)
                contracts.describe(coder, token)


def check_backend(backend: EmbeddingBackend) -> None:
    _check_declaration(backend)
    tokens = ["a", "=", "B", "b2", "mlh2"]
    choices = np.random.default_rng(0).integers(len(tokens), size=(200, 8)).tolist()
    corpus = _Stream(
        [tuple(tokens[i] for i in unit[: 1 + n % 8]) for n, unit in enumerate(choices)]
    )
    embedding = _twice(backend, contracts.embed, corpus, 1)
    used = {token for ngram in embedding.ngrams for token in ngram}
    _expect(backend, used == set(tokens), "keep tokens such as b2 whole, and embed each of them")


def check_feature_set(feature_set: FeatureSet) -> None:
    _check_declaration(feature_set)
    columns = set()
    for track, words in _cases():
        samples = sample_recording().read()[: 160 * len(track.f0)] * track.voiced.any()
        recording = Recording.from_samples(samples, 16_000, track.start)
        speaker = Speaker.from_frames(track.f0, intensity(recording))
        table = _twice(feature_set, _measure, recording, track, speaker, words)
        columns.add(tuple(table))
    _expect(feature_set, len(columns) == 1 and all(columns), "give the same columns for any input")


class _Stream:
    """Can be gone through again, but has no length and no index, like a corpus on disk."""

    def __init__(self, units: list[tuple[str, ...]]) -> None:
        self._units = units

    def __iter__(self) -> Iterator[Sequence[str]]:
        return iter(self._units)


def _cases() -> Iterator[tuple[PitchTrack, list[Interval]]]:
    words = [Interval(*word) for word in _WORDS]
    yield sample_track(), words
    yield sample_track(5.0), [Interval(start + 5, end + 5, text) for start, end, text in words]
    yield sample_track(), words[:1]
    yield sample_track(), []
    yield PitchTrack(0.0, np.full(300, np.nan, np.float32)), words
    yield PitchTrack(0.0, np.full(3, 120, np.float32)), [Interval(0, 0.03, "a")]


def _measure(feature_set: FeatureSet, *arguments: Any) -> dict[str, Any]:
    return contracts.measure([feature_set], *arguments)


def _twice(plugin: Any, call: Callable[..., T], *arguments: Any) -> T:
    before = _plain(arguments)
    first = call(plugin, *arguments)
    _expect(plugin, _plain(arguments) == before, "leave its inputs unchanged")
    _expect(plugin, _plain(call(plugin, *arguments)) == _plain(first), "give the same result twice")
    return first


def _plain(value: Any) -> Any:
    """Make a copy that compares by contents, with NaN equal to itself."""
    if isinstance(value, Recording):
        return value.read().tobytes()
    if dataclasses.is_dataclass(value):
        return _plain(vars(value))
    if isinstance(value, dict):
        return _plain(list(value.items()))
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value.tobytes() if isinstance(value, np.ndarray) else repr(value)


def _check_declaration(plugin: Any) -> None:
    if isinstance(plugin, type) or not dataclasses.is_dataclass(plugin):
        raise ProsodyError(f"Check an instance of a dataclass, such as MyPlugin(), not {plugin!r}.")
    _expect(plugin, getattr(plugin, "__dataclass_params__").frozen, "be a frozen dataclass")  # noqa: B009
    again = configure(type(plugin), spec_of(plugin).partition(":")[2])
    _expect(plugin, again == plugin, "have options that can be written as text")


def _expect(plugin: Any, holds: bool | np.bool_, duty: str) -> None:
    if not holds:
        raise ProsodyError(f'The plugin "{plugin.name}" must {duty}.')
