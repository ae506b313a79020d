import numpy as np
import pytest
from making import voice, write_sound

RATE = 8000
TUNES = {"rising": [0, 0, 3, 2, 7], "falling": [6, 8, 3, 4, -1], "arched": [0, 5, 7, 4, 0]}


@pytest.fixture(scope="session")
def languages(tmp_path_factory):
    """Three tunes, each sung with some freedom by five speakers: LANGUAGE/SPEAKER/ITEM.wav."""
    root, random = tmp_path_factory.mktemp("languages"), np.random.default_rng(0)
    for name, tune in TUNES.items():
        for speaker in range(5):
            register = random.uniform(100, 200)
            for item in range(2):
                heights = tune + random.normal(0, 0.7, (3, len(tune)))
                phrases = [voice(register * 2 ** (own / 12), 1.0, RATE) for own in heights]
                samples = np.concatenate([np.pad(phrase, RATE // 5) for phrase in phrases])
                write_sound(root / name / f"s{speaker}" / f"{item}.wav", samples, RATE)
    return root
