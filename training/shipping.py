"""Turn a trained network into the files that ship: its weights, and a model for each task."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from praatprosody_features.intonation import COLUMNS, EMBEDDING, listen
from praatprosody_features.network import Weights

from praatprosody import Floats, registry
from praatprosody.labelling.model import Model
from praatprosody.labelling.task import ACCENT_TYPE, BOUNDARY, BOUNDARY_TONE, PROMINENCE, Task
from training.speech import Sentence
from training.teacher import ACCENT_RATE

CREDIT = (
    "simulated tunes and model-labelled speech from the SP2 Speech Corpus (Sečujski, Gerazov, "
    "Csapó and others, SPECOM 2016; CC BY-SA 4.0) and Mozilla Common Voice 6.1 (CC0)"
)

# For each task, the weights on the network's outputs: a row, or a row for each class.
READINGS: Mapping[Task, Sequence[Mapping[str, float]]] = {
    PROMINENCE: [{"accent": 0.75, "strength": 0.25}],
    BOUNDARY: [{"boundary": 1}],
    ACCENT_TYPE: [{f"type_{name}": 1} for name in ACCENT_TYPE.classes],
    BOUNDARY_TONE: [{f"tone_{name}": 1} for name in BOUNDARY_TONE.classes],
}


def with_embedding(weights: Weights, last_layer: Floats) -> dict[str, Floats]:
    """Add the principal components of what the last layer holds beyond the outputs.

    `last_layer` has a row for each of many words. Each component has mean 0 and SD 1 on them.
    """
    mean = last_layer.mean(axis=0, dtype=np.float64)
    centred, out = last_layer - mean, weights["out.weight"].astype(np.float64)
    rest = np.eye(len(mean)) - out @ np.linalg.lstsq(centred @ out, centred)[0]
    variances, axes = np.linalg.eigh(np.cov((centred @ rest).T))
    more = (rest @ axes)[:, ::-1][:, :EMBEDDING] / np.sqrt(variances[::-1][:EMBEDDING])
    return {
        **weights,
        "out.weight": np.hstack([out, more]).astype(np.float32),
        "out.bias": np.append(weights["out.bias"], -mean @ more).astype(np.float32),
    }


def models(weights: Weights, sentences: Sequence[Sentence]) -> Iterator[tuple[Model, bool]]:
    """Yield each task's model, for words and for syllables, and whether it is for syllables."""
    scripted = [sentence for sentence in sentences if sentence.scripted]
    neutral = _heard(weights, [each for each in scripted if not each.emphasised.any()], False)
    # The usual share of the words of neutral sentences is to be prominent.
    threshold = np.quantile(_rows(PROMINENCE) @ neutral, 1 - ACCENT_RATE)
    for syllabic in (False, True):
        table = _heard(weights, scripted, syllabic)
        # The scales leave the scores as they are. They tell `adapt` what a large change is.
        centres, scales = table.mean(axis=1).round(3), table.std(axis=1).round(3)
        for task in READINGS:
            rows = _rows(task)
            intercept = rows @ centres - threshold * (task is PROMINENCE)
            model = Model(
                features=[registry.full_spec("features", "intonation")],
                tracker=registry.full_spec("tracker", registry.DEFAULT_TRACKER),
                columns=COLUMNS,
                centres=centres.tolist(),
                scales=scales.tolist(),
                weights=(rows * scales).round(6).tolist(),
                intercept=intercept.round(6).tolist(),
                about={"fitted on": CREDIT, "unit": "syllable" if syllabic else "word"},
                # Only prominence has seen labels of these sounds.
                recordings=sorted(each.digest for each in scripted) if task is PROMINENCE else [],
                task=task.name,
                classes=task.classes,
            )
            yield model, syllabic


def _rows(task: Task) -> Floats:
    outputs = [name.partition("_")[2] for name in COLUMNS]
    rows = np.array([[own.get(name, 0) for name in outputs] for own in READINGS[task]], float)
    return rows[0] if task.yes_or_no else rows


def _heard(weights: Weights, sentences: Sequence[Sentence], syllabic: bool) -> Floats:
    tables = []
    for sentence in sentences:
        starts, ends = (sentence.syllables if syllabic else sentence.words).T
        tables.append(listen(weights, sentence.contours, starts, ends, syllabic))
    return np.concatenate(tables, axis=1)
