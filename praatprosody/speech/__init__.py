"""The vocabulary that host and plugins share. Nothing here reads or writes a file."""
