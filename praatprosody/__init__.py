"""Prominent words and melody, for phoneticians. The public names are listed in ``__init__.pyi``."""

import lazy_loader

# Praat waits while we start, so a module is imported only when one of its names is used.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
