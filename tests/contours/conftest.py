import numpy as np
import pytest
from making import RATE, voice, write_grid, write_sound

# Semitones at even steps through each tune.
TUNES = {"rise": [-3, 3], "fall": [3, -3], "=peak": [-3, 3, -3]}
SPEAKERS = {"low": 110, "mid": 170, "high": 240}


@pytest.fixture(scope="session")
def tunes(tmp_path_factory):
    """Three voices say each tune in two tempos, then one silent interval that has a label."""
    folder = tmp_path_factory.mktemp("tunes")
    for speaker, median in SPEAKERS.items():
        for item, seconds in (("quick", 0.5), ("slow", 0.7)):
            parts, intervals, time = [], [], 0.0
            for label, tune in TUNES.items():
                steps = np.interp(np.linspace(0, len(tune) - 1, 61), range(len(tune)), tune)
                parts += [np.zeros(round(0.4 * RATE)), voice(median * 2 ** (steps / 12), seconds)]
                intervals += [(time, time + 0.4, "sil"), (time + 0.4, time + 0.4 + seconds, label)]
                time = intervals[-1][1]
            parts.append(np.zeros(RATE))
            intervals.append((time + 0.4, time + 0.9, "mute"))
            write_sound(folder / speaker / f"{item}.wav", np.concatenate(parts))
            write_grid(folder / speaker / f"{item}.TextGrid", time + 1, {"tune": intervals})
    return folder


@pytest.fixture
def options():
    return {"tier": "tune", "fields": "{speaker}/{item}", "quiet": True}
