from .clustering import cluster as cluster
from .extraction import extract as extract
from .queries import Example as Example
from .searching import search as search
from .vector_table import vectors as vectors
