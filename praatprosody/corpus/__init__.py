"""The engine behind every command: pairing files, speakers, parallel runs, cache, journal."""
