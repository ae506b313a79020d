"""A room must not pass for a language."""

import numpy as np
import pytest
import soundfile
from making import EXAMPLES, write_sound

from praatprosody import melody, registry
from praatprosody.corpus.cache import user_cache
from praatprosody.corpus.columns import Identity
from praatprosody.melody.coded_speech import CodedSpeech, Packed, Talk
from praatprosody.melody.comparison.profiles import Profiles
from praatprosody.melody.comparison.rooms import LEAK, Rooms, simulated_speech
from praatprosody.melody.comparison.speakers import Speakers
from praatprosody.melody.comparison.uncertainty import permutation_test
from praatprosody.speech.degrading import in_band, in_room

CONDITIONS = {
    "hall": lambda samples, rate, random: in_room(samples, rate, random, rt60=0.8, direct=-5),
    "telephone": lambda samples, rate, _: in_band(samples, rate, 300, 3400, order=6),
}


def recorded_twice(folder, condition):
    """Real speech, and the same again in a condition. Each piece counts as a speaker."""
    random = np.random.default_rng(0)
    for sound in sorted(EXAMPLES.glob("*/*.wav")):
        samples, rate = soundfile.read(sound, dtype="float32")
        changed = CONDITIONS[condition](samples, rate, random)
        for group, own in {"studio": samples, "field": changed}.items():
            for number, piece in enumerate(np.array_split(own, round(len(own) / rate / 1.5))):
                write_sound(folder / group / f"{sound.stem}-{number}.wav", piece, rate)
    return [folder / "studio", folder / "field"]


@pytest.mark.parametrize(
    ("condition", "named"), [("hall", "less echo"), ("telephone", "more bass")]
)
def test_the_same_speech_in_another_condition_is_no_finding(tmp_path, condition, named):
    result = melody.compare(recorded_twice(tmp_path, condition), resamples=199, examples=0)
    for table in "distances.csv", "measures.csv", "typical_features.csv":
        assert not (result.to_pandas(table).p_holm < 0.05).any()
    assert "studio and field were not told apart" in result.text
    page = result.read("report.html").decode()
    assert named in page.partition("the recordings of studio have")[2].partition("</li>")[0]


def test_if_groups_are_declared_alike_a_hall_makes_movements_gentler(tmp_path):
    groups = recorded_twice(tmp_path, "hall")
    result = melody.compare(groups, recorded_alike=True, resamples=199, examples=0)
    movement = result.to_pandas("measures.csv").query("measure == 'f0_movement'").iloc[0]
    assert movement["mean"] > movement.others and movement.p_holm < 0.05
    rooms = result.to_pandas("rooms.csv")
    assert rooms.distance.tolist() == rooms.with_rooms.tolist()


@pytest.mark.parametrize("coder", ["scales", "slopes"])
def test_the_stored_hall_is_a_finding_only_while_rooms_are_left_in(coder):
    simulated = simulated_speech(registry.full_spec("coder", coder), user_cache())
    coded = []
    for half, group in enumerate(["as recorded", "hall"]):
        units = np.flatnonzero(simulated.unit_talks == simulated.groups.index(group))
        for number, own in enumerate(np.array_split(units, 100)[half::2]):
            name, times = f"{group} {number}", simulated.times[simulated.places(own)]
            text = " ".join(map(" ".join, simulated.sequences(own)))
            code = Packed(text, times, simulated.unit_times[own], simulated.lengths[own])
            coded.append((Talk(group, name, Identity(name, name, name)), code))
    speech = CodedSpeech.of(coder, ["as recorded", "hall"], coded)
    speakers, random = Speakers.of(speech, paired=False), np.random.default_rng(0)
    left_in, taken_out = (
        permutation_test(Profiles.of(speech, speakers, own).between, speakers, (0, 1), 199, random)
        for own in (None, simulated)
    )
    assert left_in[0] < 0.01 and taken_out[0] > 0.1


def test_only_what_conditions_can_reach_is_taken_out():
    rooms = Rooms.of(np.array([[0.5, 0, 0, 0], [-0.2, 0, 0, 0]]))
    kept, along = (
        (part**2).sum(axis=1) for part in rooms.split(np.array([[0.5, 0, 3, 0], [5, 0, 0, 0]]))
    )
    assert rooms.left(kept, along) == pytest.approx([9 - LEAK / 4, 16 - LEAK])
    assert len(Rooms.of(np.zeros((2, 4))).axes) == 0
