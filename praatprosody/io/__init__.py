"""Reading and writing: audio, TextGrids, pitch files, tables and model files."""
