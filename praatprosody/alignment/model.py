"""What is learnt of a corpus's phones, and the file that it is saved in."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from praatprosody.alignment.network import shipped_network
from praatprosody.alignment.pronunciation import UNKNOWN
from praatprosody.alignment.sounds import COLUMNS, SILENCE, STATES, expected_sounds
from praatprosody.alignment.spectra import CEPSTRAL_COLUMNS, Matrix, cepstra
from praatprosody.alignment.utterance import ANY_PHONE, FIRST_PHONE, NOISE, PAUSE, SPEECH, Utterance
from praatprosody.io.atomic import write_whole
from praatprosody.io.models import format_model, pack_array, read_model, unpack_array

KIND, VERSION = "alignment", 1

_TERMS = 2 * CEPSTRAL_COLUMNS + 1
_LAG = 1  # frames by which the network hears a change later than people mark it
_GAUSSIAN_WEIGHT = 0.15
_WORST_GAUSSIAN = -30.0  # so that one odd frame cannot decide
_UNKNOWN_COST = 1.3  # a frame, below the best phone, so that a known one keeps its own frames
_UNTRANSCRIBED_COST = 2.0  # a frame, for speech in a pause


class Heard(NamedTuple):
    """For each frame, the network's likelihoods, and the cepstra with their squares and a 1."""

    sounds: Matrix
    terms: Matrix


def hear(utterance: Utterance) -> Heard:
    own = utterance.alone()
    inside = np.minimum(np.array(own.frames) + _LAG, len(own.spectra) - 1)
    values = cepstra(own.spectra)[inside]
    terms = np.hstack([values, values**2, np.ones((len(values), 1), np.float32)])
    return Heard(shipped_network().hear(own.spectra)[inside], terms)


@dataclass(frozen=True, eq=False)
class Model:
    """The sounds of a corpus, with a row for each state of each phone.

    `shares` says how often the network hears each broad sound in a state. `gaussians` describe the
    state's cepstra, as factors of `Heard.terms`. `language` and `dictionary` name where the phones
    came from, and `minutes` is how much speech they were learnt from. An utterance whose fit
    is below `lowest_fit` is doubted.
    """

    phones: tuple[str, ...]
    shares: Matrix
    gaussians: Matrix
    language: str = ""
    dictionary: str = ""
    minutes: float = 0.0
    lowest_fit: float = 0.0

    @classmethod
    def unlearnt(cls) -> Self:
        shares = np.zeros((FIRST_PHONE, COLUMNS), np.float32)
        shares[[PAUSE, NOISE], SILENCE] = 1
        shares[:, :SILENCE] = 1e-3 / SILENCE
        shares[[SPEECH, ANY_PHONE], :SILENCE] = 1 / SILENCE
        return cls((), shares, np.zeros((FIRST_PHONE, _TERMS), np.float32))

    @classmethod
    def load(cls, model: "str | Path | Model") -> "Model":
        """Read a model from its file, the folder that `align` wrote, or its saved name."""
        return model if isinstance(model, Model) else read_model(model, KIND, VERSION, cls._built)

    def save(self, path: str | Path) -> None:
        write_whole(Path(path), self.to_bytes())

    def to_bytes(self) -> bytes:
        names = "language", "dictionary", "minutes", "lowest_fit", "phones"
        arrays = {"shares": pack_array(self.shares), "gaussians": pack_array(self.gaussians)}
        return format_model(KIND, VERSION, {name: getattr(self, name) for name in names} | arrays)

    @cached_property
    def first_rows(self) -> dict[str, int]:
        return {phone: FIRST_PHONE + STATES * i for i, phone in enumerate(self.phones)}

    def knowing(self, utterances: Iterable[Utterance]) -> Self:
        """Add the phones that the model has not met, as their symbols suggest them."""
        new = sorted(set().union(*(own.phones for own in utterances)) - {*self.phones, UNKNOWN})
        return replace(
            self,
            phones=(*self.phones, *new),
            shares=np.vstack([self.shares, *map(expected_sounds, new)]),
            gaussians=np.pad(self.gaussians, ((0, STATES * len(new)), (0, 0))),
        )

    def scores(self, heard: Heard) -> Matrix:
        """Return each frame's log likelihood in each state, against that of any sound."""
        scores: Matrix = np.log(heard.sounds @ self.shares.T)
        scores += _GAUSSIAN_WEIGHT * np.maximum(heard.terms @ self.gaussians.T, _WORST_GAUSSIAN)
        scores[:, ANY_PHONE] = scores[:, SPEECH:].max(axis=1) - _UNKNOWN_COST
        scores[:, NOISE] = np.maximum(scores[:, PAUSE], scores[:, SPEECH])
        scores[:, PAUSE] = np.maximum(scores[:, PAUSE], scores[:, SPEECH] - _UNTRANSCRIBED_COST)
        return scores

    @classmethod
    def _built(cls, content: Mapping[str, Any]) -> Self:
        phones = tuple(map(str, content["phones"]))
        shares, gaussians = (
            np.asarray(unpack_array(content[name]), np.float32) for name in ("shares", "gaussians")
        )
        rows = FIRST_PHONE + STATES * len(phones)
        if (shares.shape, gaussians.shape) != ((rows, COLUMNS), (rows, _TERMS)):
            raise ValueError("the arrays do not go with the phones")
        if not (np.isfinite(np.c_[shares, gaussians]).all() and shares.min() >= 0):
            raise ValueError("the arrays hold impossible numbers")
        names = str(content["language"]), str(content["dictionary"])
        return cls(
            phones,
            shares,
            gaussians,
            *names,
            float(content["minutes"]),
            float(content["lowest_fit"]),
        )
