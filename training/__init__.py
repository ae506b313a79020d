"""The making of the weights that ship. See README.md in this folder."""
