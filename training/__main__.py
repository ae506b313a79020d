"""Make all the weights that ship: python -m training DATA. See README.md in this folder."""

import argparse
from pathlib import Path

import numpy as np
import torch
from praatprosody_features.network import WEIGHTS
from praatprosody_features.steps import Contours, hear
from threadpoolctl import threadpool_limits

from praatprosody.labelling.model import shipped_model
from praatprosody.labelling.task import TASKS
from training import shipping
from training.batches import Examples
from training.network import Network, train
from training.speech import Sentence, read_speech
from training.voicing.fit import fit_voicing

UPDATES = 2500
CHECK = Path(__file__).parents[1] / "tests" / "features" / "intonation-outputs.npz"


def make_intonation(sentences: list[Sentence], updates: int, seed: int, out: Path | None) -> None:
    """Write the network's weights, the models and the test's outputs, in place or into `out`."""

    def place(shipped: Path) -> Path:
        return out / shipped.name if out else shipped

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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds prominence/ and melody/")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--updates", type=int, default=UPDATES)
    parser.add_argument("--without", nargs="+", default=[], help="corpora to leave out: sp2-de")
    parser.add_argument("--out", type=Path, help="a folder to write to, in place of the package")
    parser.add_argument("--voicing", action="store_true", help="first refit the pitch tracker too")
    arguments = parser.parse_args()
    if arguments.voicing and (arguments.out or arguments.without):
        parser.error("--voicing changes the tracker in place, from all the corpora")
    if arguments.out:
        arguments.out.mkdir(parents=True, exist_ok=True)
    # With one thread, sums are always made in the same order.
    with threadpool_limits(1):
        if arguments.voicing:
            fit_voicing(arguments.data, seed=arguments.seed)
        sentences = [s for s in read_speech(arguments.data) if s.corpus not in arguments.without]
        make_intonation(sentences, arguments.updates, arguments.seed, arguments.out)


if __name__ == "__main__":
    main()
