"""Train the intonation network, and write its weights and the models that read it."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from praatprosody_features.network import WEIGHTS
from praatprosody_features.steps import Contours, hear

from praatprosody.labelling.model import shipped_model
from praatprosody.labelling.task import TASKS
from training import shipping
from training.batches import Examples
from training.network import Network, train
from training.speech import Sentence

CHECK = Path(__file__).parents[1] / "tests" / "features" / "intonation-outputs.npz"


def make_intonation(
    sentences: list[Sentence], updates: int, seed: int, place: Callable[[Path], Path]
) -> None:
    """Write the network's weights, the models and the test's outputs where `place` says."""
    network = train(
        Examples(sentences, seed),
        updates,
        seed,
        lambda update, loss: print(f"Update {update} of {updates}: loss {loss:.3f}", flush=True),
    ).requires_grad_(False)
    heard = (hear(each.contours, each.words[:, 0], each.words[:, 1], False) for each in sentences)
    last_layer = np.concatenate([network.last_layer(steps).numpy() for steps in heard])
    weights = shipping.with_embedding(network.weights(), last_layer)
    np.savez(place(WEIGHTS), allow_pickle=False, **weights)
    for model, syllabic in shipping.models(weights, sentences):
        for_words = shipped_model(TASKS[model.task])
        model.save(place(for_words.with_stem(model.task + "-syllables" * syllabic)))
    _save_check(network, place(CHECK), seed)


def _save_check(network: Network, path: Path, seed: int) -> None:
    """Keep what PyTorch gives for random contours, so that a test can hold NumPy to it."""
    random = np.random.default_rng(seed)
    f0, whole, upper = np.exp(random.normal(0, 0.03, (3, 900)).cumsum(axis=1)).astype(np.float32)
    f0 = np.where(np.sin(np.arange(900) / 4) < 0.6, 150 * f0, np.nan)
    ends = random.uniform(8, 50, 24).cumsum() + np.repeat([0, 20, 100], 8)
    starts = ends - np.diff(ends - np.repeat([0, 20, 100], 8), prepend=0)
    outputs = [
        network(hear(Contours(f0, whole, upper), starts, ends, own)) for own in (False, True)
    ]
    contours = np.array([f0, whole, upper])
    np.savez(
        path, contours=contours, starts=starts, ends=ends, outputs=torch.stack(outputs).numpy()
    )
