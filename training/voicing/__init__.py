"""The making of the network with which the `fast` tracker decides on voicing and creak."""
