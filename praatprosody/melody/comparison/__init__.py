"""Languages, dialects or styles compared by their melody, with the uncertainty of it."""
