"""The `melody` commands, a module each."""
