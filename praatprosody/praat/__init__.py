"""The Praat plugin: its installer, and the bridge that its scripts call."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
