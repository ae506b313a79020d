"""The paper's distance between trained models. Training is too slow to resample."""

from collections.abc import Mapping
from contextlib import suppress

import numpy as np
from scipy.spatial.distance import pdist

from praatprosody.errors import ProsodyError
from praatprosody.melody.coded_speech import CodedSpeech
from praatprosody.melody.comparison.core import choose_core, model_signature
from praatprosody.melody.comparison.speakers import Speakers
from praatprosody.melody.comparison.uncertainty import MethodResult
from praatprosody.melody.model import MelodyModel
from praatprosody.melody.training import fit
from praatprosody.speech.spans import Indices


def train_groups(
    speech: CodedSpeech, speakers: Speakers, backend: str, seed: int
) -> dict[str, MelodyModel]:
    models = {}
    for group, members in zip(speech.groups, speakers.members, strict=True):
        try:
            models[group] = _model(speech, speakers.units(members), backend, seed)
        except ProsodyError as error:
            raise ProsodyError(f'The group "{group}": {error}') from None
    return models


def compare_models(models: Mapping[str, MelodyModel], size: int) -> MethodResult:
    first = next(iter(models.values()))
    core = choose_core([model.ranks for model in models.values()], size)
    distances = pdist([model_signature(model, core) for model in models.values()])
    low, high, p = np.full((3, len(distances)), np.nan)
    method, own = f"paper-{first.backend.partition(':')[0]}", np.full((len(models), 2), np.nan)
    unsampled = np.empty((0, len(distances)))
    return MethodResult(
        method, first.coder, distances, distances, low, high, p, own, unsampled, core
    )


def add_own_distances(
    finding: MethodResult, speech: CodedSpeech, speakers: Speakers, backend: str, seed: int
) -> None:
    """Train on two halves of each group, where both have enough speech for the core contours."""
    random = np.random.default_rng(seed)
    for group in range(len(speech.groups)):
        halves = [side.members[side.shares[0] > 0] for side in speakers.halved(group, 1, random)]
        with suppress(ProsodyError):
            models = [_model(speech, speakers.units(half), backend, seed) for half in halves]
            if all(finding.core.keys() <= model.ranks.keys() for model in models):
                finding.own[group, 0] = pdist([model_signature(m, finding.core) for m in models])[0]


def _model(speech: CodedSpeech, units: Indices, backend: str, seed: int) -> MelodyModel:
    return fit(speech.sequences(units), speech.coder, backend, seed=seed)
