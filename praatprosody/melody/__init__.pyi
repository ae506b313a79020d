from .coding import code as code
from .model import MelodyModel as MelodyModel
from .nearest import neighbours as neighbours
from .training import train as train
from .typology.command import compare as compare
