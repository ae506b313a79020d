"""Make all the weights that ship: python -m training DATA. See README.md in this folder."""

import argparse
from pathlib import Path

from praatprosody_trackers import voicing
from threadpoolctl import threadpool_limits

from praatprosody.alignment import network as aligner
from praatprosody.measures import tempo
from praatprosody.melody.comparison import rooms
from training.alignment.__main__ import main as make_aligner
from training.intonation import make_intonation
from training.room_effects import main as make_rooms
from training.speech import read_speech
from training.tempo import make_tempo
from training.voicing.fit import fit_voicing

# The tracker comes first, since the next three listen through it.
STEPS = ("voicing", "intonation", "tempo", "rooms", "alignment")
UPDATES = 3000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds prominence/, melody/ and debian/")
    parser.add_argument("--steps", nargs="+", choices=STEPS, default=STEPS)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, help="a folder to write to, in place of the package")
    parser.add_argument("--updates", type=int, default=UPDATES, help="of the intonation network")
    parser.add_argument("--without", nargs="+", default=[], help="corpora that it must not hear")
    arguments = parser.parse_args()
    data, steps, seed, out = arguments.data, arguments.steps, arguments.seed, arguments.out
    if "alignment" in steps and not (data / "debian").is_dir():
        parser.error(f"the step alignment needs {data / 'debian'}. Choose others with --steps")
    if out:
        out.mkdir(parents=True, exist_ok=True)

    def place(shipped: Path) -> Path:
        return out / shipped.name if out else shipped

    # With one thread, sums are always made in the same order.
    with threadpool_limits(1):
        if "voicing" in steps:
            fit_voicing(data, place(voicing.WEIGHTS), seed=seed)
        if "intonation" in steps:
            sentences = [each for each in read_speech(data) if each.corpus not in arguments.without]
            make_intonation(sentences, arguments.updates, seed, place)
        if "tempo" in steps:
            make_tempo(data, seed, place(tempo.WEIGHTS))
        if "rooms" in steps:
            make_rooms(data, place(rooms.FILE))
        if "alignment" in steps:
            make_aligner(data / "debian", place(aligner.SHIPPED))


if __name__ == "__main__":
    main()
