"""Train, adapt and evaluate models, and run the experiments of Rosenberg et al. (2012)."""

from praatprosody.labelling.adapt import adapt
from praatprosody.labelling.evaluate import evaluate
from praatprosody.labelling.experiments.ablate import ablate
from praatprosody.labelling.experiments.cross import cross
from praatprosody.labelling.experiments.curve import curve
from praatprosody.labelling.experiments.divergence import divergence
from praatprosody.labelling.features import features
from praatprosody.labelling.model import Model
from praatprosody.labelling.task import Task
from praatprosody.labelling.train import train

ProminenceModel = Model  # its name in release 0.1.0

__all__ = [
    "Model",
    "ProminenceModel",
    "Task",
    "ablate",
    "adapt",
    "cross",
    "curve",
    "divergence",
    "evaluate",
    "features",
    "train",
]
