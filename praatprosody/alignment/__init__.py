"""From a transcript to words, syllables and phones."""
