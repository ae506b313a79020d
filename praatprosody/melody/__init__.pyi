from .model import MelodyModel as MelodyModel
