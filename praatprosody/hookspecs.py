"""The four hooks, and what the classes that they return must do.

Each class is a frozen dataclass with a `name`. Its fields are its options, and the first line of
its docstring describes it to users.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import ClassVar, Protocol

import pluggy

from praatprosody.speech.coding import Coding, Embedding
from praatprosody.speech.pitch import PitchTrack
from praatprosody.speech.recording import Recording
from praatprosody.speech.speaker import Speaker
from praatprosody.speech.tiers import Tier, Word
from praatprosody.speech.units import Floats

hookspec = pluggy.HookspecMarker("praatprosody")
hookimpl = pluggy.HookimplMarker("praatprosody")


class Plugin(Protocol):
    name: ClassVar[str]


class PitchTracker(Plugin, Protocol):
    """Gets a minute at a time, unless the class sets ``streams = True``.

    It may also have ``track_many(recordings) -> list[PitchTrack]``, which gets whole recordings of
    a few minutes in all, and must return just what `track` would for each.
    """

    def track(self, recording: Recording) -> PitchTrack: ...


class ContourCoder(Plugin, Protocol):
    """Gets the tier that its option `tier` names, if it has that option. It may also have:

    - ``decode(coding, speaker) -> PitchTrack``, the stylised contour;
    - ``sketch(tokens) -> list[tuple[float, float]]``, time and semitones, to draw an n-gram;
    - ``number(token) -> str``, the token as a number, such as "-3" for `C`;
    - ``token(number) -> str``, the reverse, or "" if no token has that number;
    - ``describe(token) -> str``, the token in words, such as "fall of 3 semitones";
    - ``parts(token) -> list[str]``, the things that a token says at once, for `melody compare`.

    And it may declare, as class variables:

    - ``movements = True``: tokens give the size of a movement, and not its height;
    - ``label = "rises and falls"``: a few words after its name in Praat's menus;
    - ``letters = True``: a contour is written without spaces, as `b=C`;
    - ``companion = "scales"``: a coder that `melody compare` adds, and that then leads;
    - ``uses_speaker = False``: `code` ignores the speaker, so no files need to be pooled first.
    """

    def code(self, track: PitchTrack, speaker: Speaker, tier: Tier | None) -> Coding: ...


class EmbeddingBackend(Plugin, Protocol):
    """Gets the tokens of each interpausal unit, and may go through them many times.

    It may also have ``check()``, which raises ProsodyError before any work if it cannot run here.
    """

    def embed(self, corpus: Iterable[Sequence[str]], seed: int) -> Embedding: ...


class FeatureSet(Plugin, Protocol):
    """Returns the same columns for any input, with a value for each word, NaN if it has none.

    It may also have:

    - ``version``, a number to raise when its values change, so that older models are refused;
    - ``uses_speaker = False``, if it ignores the speaker, so that no files need to be pooled first;
    - ``absolute``, the columns that move with the gain or a voice's register, which `adapt` omits;
    - ``representative``, the columns that `divergence` compares unless others are named.
    """

    def measure(
        self, recording: Recording, track: PitchTrack, speaker: Speaker, words: Sequence[Word]
    ) -> Mapping[str, Floats]: ...


class Hooks:
    @hookspec
    def praatprosody_pitch_trackers(self) -> Sequence[type[PitchTracker]]:
        """Return classes that turn a recording into a pitch track."""
        return ()

    @hookspec
    def praatprosody_contour_coders(self) -> Sequence[type[ContourCoder]]:
        """Return classes that turn a pitch track into symbols."""
        return ()

    @hookspec
    def praatprosody_embedding_backends(self) -> Sequence[type[EmbeddingBackend]]:
        """Return classes that turn sequences of symbols into vectors."""
        return ()

    @hookspec
    def praatprosody_feature_sets(self) -> Sequence[type[FeatureSet]]:
        """Return classes that measure words."""
        return ()
