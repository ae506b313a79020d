from .commands.code import code as code
from .commands.compare import compare as compare
from .commands.neighbours import neighbours as neighbours
from .commands.train import train as train
from .model import MelodyModel as MelodyModel
