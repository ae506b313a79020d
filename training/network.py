"""The intonation network in PyTorch, and its training. The feature set has its NumPy twin."""

from collections.abc import Callable

import numpy as np
import torch
from praatprosody_features.intonation import ACCENT_TYPES, OUTPUTS
from praatprosody_features.network import STEP_DISTANCES, WORD_DISTANCES, neighbours
from praatprosody_features.steps import STEP_INPUTS, WORD_INPUTS, Steps
from torch import Tensor, nn
from torch.nn import functional

from praatprosody import Floats
from training.batches import Examples
from training.utterance import ACCENT, BOUNDARY, STRENGTH, TONE, TYPE

STEP_WIDTH, WORD_WIDTH = 48, 64
BATCH = 32  # utterances
LEARNING_RATE, WEIGHT_DECAY, DROPOUT = 4e-3, 0.3, 0.15
DOUBT = 0.01  # the share of labels taken to be wrong, since no simulation is all of speech
# Of the losses for accent, strength, boundary, accent type and boundary tone.
IMPORTANCE = (1.0, 0.04, 0.8, 0.5, 0.5)


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        widths = [STEP_INPUTS] + [STEP_WIDTH] * (len(STEP_DISTANCES) - 1)
        self.step = nn.ModuleList(nn.Linear(3 * width, STEP_WIDTH) for width in widths)
        self.pool = nn.Linear(3 * STEP_WIDTH + WORD_INPUTS, WORD_WIDTH)
        self.word = nn.ModuleList(nn.Linear(3 * WORD_WIDTH, WORD_WIDTH) for _ in WORD_DISTANCES)
        self.out = nn.Linear(WORD_WIDTH, len(OUTPUTS))

    def forward(self, steps: Steps) -> Tensor:
        return self.out(self.last_layer(steps))

    def last_layer(self, steps: Steps) -> Tensor:
        counts = torch.from_numpy(steps.counts)
        around = neighbours(steps.stretches.repeat(steps.counts), STEP_DISTANCES)
        heard = _layers(self.step, torch.from_numpy(steps.inputs), around)
        pooled = [torch.segment_reduce(heard, how, lengths=counts) for how in ("mean", "max")]
        pooled += [heard[counts.cumsum(0) - 1], torch.from_numpy(steps.word_inputs)]
        words = self.pool(functional.dropout(torch.cat(pooled, 1), DROPOUT, self.training)).relu()
        return _layers(self.word, words, neighbours(steps.stretches, WORD_DISTANCES))

    def weights(self) -> dict[str, Floats]:
        """Return the weights as the NumPy twin takes them."""
        return {
            name: np.array(part.numpy().T, order="C") for name, part in self.state_dict().items()
        }


def _layers(layers: nn.ModuleList, state: Tensor, around: np.ndarray) -> Tensor:
    for layer, rows in zip(layers, torch.from_numpy(around % (len(state) + 1)), strict=True):
        beside = functional.pad(state, (0, 0, 0, 1)).index_select(0, rows.ravel())
        found = layer(beside.view(len(rows), -1)).relu()
        state = state + found if found.shape == state.shape else found
    return state


def loss(outputs: Tensor, labels: Tensor) -> Tensor:
    """Sum the five tasks' losses over the labels that are known, for each unit."""
    known, labels = labels.isfinite(), labels.nan_to_num()
    types, tones = outputs[:, TYPE:].tensor_split([len(ACCENT_TYPES)], 1)

    def yes_or_no(task: int) -> Tensor:
        wanted = labels[:, task] * (1 - 2 * DOUBT) + DOUBT
        return functional.binary_cross_entropy_with_logits(
            outputs[:, task], wanted, reduction="none"
        )

    def choice(logits: Tensor, task: int) -> Tensor:
        wanted = labels[:, task].long()
        return functional.cross_entropy(logits, wanted, reduction="none", label_smoothing=5 * DOUBT)

    strength = (outputs[:, STRENGTH] - labels[:, STRENGTH]) ** 2
    losses = [
        yes_or_no(ACCENT),
        strength,
        yes_or_no(BOUNDARY),
        choice(types, TYPE),
        choice(tones, TONE),
    ]
    return (torch.column_stack(losses) * known).mean(0) @ torch.tensor(IMPORTANCE)


def train(
    examples: Examples, updates: int, seed: int, report: Callable[[int, float], None]
) -> Network:
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    network = Network()
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, LEARNING_RATE, total_steps=updates, pct_start=0.08, anneal_strategy="linear"
    )
    losses = []
    for update in range(1, updates + 1):
        steps, labels = examples.batch(BATCH)
        error = loss(network(steps), torch.from_numpy(labels).float())
        optimiser.zero_grad()
        error.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        schedule.step()
        losses.append(error.item())
        if update % 500 == 0:
            report(update, float(np.mean(losses[-500:])))
    network.eval()
    return network
