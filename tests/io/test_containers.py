"""Every container is read whole, or refused with the cause."""

import av
import numpy as np
import pytest
import soundfile
import soxr
from making import RATE, SENTENCE, write_sound
from scipy.signal import correlate

import praatprosody as pp
from praatprosody.io import audio, ffmpeg, spool

SPEECH = soundfile.read(SENTENCE, dtype="float32")[0]
CODECS = {"mp4": "aac", "mov": "pcm_s24le", "webm": "libopus", "wma": "wmav2", "aac": "aac"}
CODECS |= {"mkv": "flac", "avi": "pcm_s16le", "wv": "wavpack", "mp3": "mp3"}
FORMATS = {"sph": "NIST", "caf": "CAF", "w64": "W64", "au": "AU", "rf64": "RF64"}


def save(path, samples=SPEECH, rate=48_000, layout="mono"):
    samples, kind = soxr.resample(samples, RATE, rate), path.suffix[1:]
    if kind not in CODECS:
        return write_sound(path, samples, rate, format=FORMATS.get(kind))
    with av.open(path, "w") as file:
        stream = file.add_stream(CODECS[kind], rate, layout=layout)
        stream.codec_context.bit_rate = 128_000
        frame = av.AudioFrame.from_ndarray(samples.reshape(1, -1), format="flt", layout=layout)
        frame.sample_rate, frame.pts = rate, 0
        file.mux([*stream.encode(frame), *stream.encode(None)])
    return path


def holds(path, speech, slack=0.05):
    heard = pp.read_recording(path).read(RATE)
    likeness = correlate(heard, speech).max() / (speech @ speech)
    return abs(len(heard) - len(speech)) <= slack * RATE and 0.9 < likeness < 1.1


@pytest.mark.portable
@pytest.mark.parametrize("kind", [*CODECS, *FORMATS])
def test_a_whole_file_is_read_and_a_cut_one_refused(tmp_path, kind):
    path = save(tmp_path / f"a.{kind}")
    assert holds(path, SPEECH)
    if kind != "aac":  # which has no header to promise a length
        path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
        with pytest.raises(pp.ProsodyError, match=r"truncated|damaged"):
            pp.read_recording(path).read()


@pytest.mark.parametrize("kind", ["ogg", "mp3"])
def test_files_that_were_joined_are_read_to_the_end(tmp_path, kind):
    one, joined = save(tmp_path / f"a.{kind}").read_bytes(), tmp_path / f"joined.{kind}"
    joined.write_bytes(one * 2)
    assert pp.read_recording(joined).read(RATE).size == pytest.approx(2 * len(SPEECH), abs=2000)
    joined.write_bytes(one + save(tmp_path / f"b.{kind}", rate=32_000).read_bytes())
    with pytest.raises(pp.ProsodyError, match="different sampling rates"):
        pp.read_recording(joined).read()


@pytest.mark.parametrize("written", [0, 32_000])
def test_a_wav_whose_recorder_died_before_it_wrote_the_length(tmp_path, written):
    content = bytearray(write_sound(tmp_path / "a.wav", SPEECH).read_bytes())
    content[4:8], content[40:44] = (n.to_bytes(4, "little") for n in (written + 36, written))
    (tmp_path / "a.wav").write_bytes(content)
    assert np.array_equal(pp.read_recording(tmp_path / "a.wav").read(), SPEECH)


@pytest.mark.parametrize("tail", [b"ID3\4" + b"x" * 9000, b"iXML\x28\x23\0\0" + b"x" * 9000])
def test_a_tag_after_a_wav_is_no_sound(tmp_path, tail):
    path = write_sound(tmp_path / "a.wav", SPEECH)
    path.write_bytes(path.read_bytes() + tail)
    assert np.array_equal(pp.read_recording(path).read(), SPEECH)


def test_a_flac_that_does_not_know_its_length(tmp_path):
    content = bytearray(write_sound(tmp_path / "a.flac", SPEECH).read_bytes())
    content[22:26] = bytes(4)
    (tmp_path / "a.flac").write_bytes(content)
    assert np.array_equal(pp.read_recording(tmp_path / "a.flac").read(), SPEECH)


def test_eight_channels_stay_apart(tmp_path):
    path = save(tmp_path / "a.mov", np.outer(SPEECH, np.arange(1, 9, dtype="f") / 8), RATE, "7.1")
    assert pp.read_recording(path, channel=2).read() == pytest.approx(SPEECH / 4, abs=1e-4)


def test_a_playlist_is_not_followed(tmp_path):
    write_sound(tmp_path / "b.wav", SPEECH)
    (tmp_path / "a.mp4").write_text("ffconcat version 1.0\nfile b.wav\n")
    with pytest.raises(pp.ProsodyError, match="not audio"):
        pp.read_recording(tmp_path / "a.mp4")


@pytest.mark.parametrize("bits", [15, 23, 31])
def test_whole_numbers_saved_as_floating_point_are_scaled(tmp_path, bits):
    path = write_sound(tmp_path / "a.wav", SPEECH * 2.0**bits, subtype="FLOAT")
    assert np.array_equal(pp.read_recording(path).read(), SPEECH)


@pytest.mark.parametrize("kind", ["mp3", "webm"])
@pytest.mark.parametrize("room", [True, False])
def test_a_long_sound_is_decoded_once_if_the_disk_has_room(tmp_path, monkeypatch, kind, room):
    path = save(tmp_path / f"a.{kind}", np.tile(SPEECH, 2))
    expected, passes, frames = pp.read_recording(path).read(), [], ffmpeg._frames
    monkeypatch.setattr(audio, "_KEPT_SAMPLES", 0)
    monkeypatch.setattr(spool, "_SPARE_BYTES", 0 if room else np.inf)
    monkeypatch.setattr(ffmpeg, "_frames", lambda file: passes.append(1) or frames(file))
    recording = pp.read_recording(path)
    assert all(np.array_equal(recording.read(), expected) for _ in range(3))
    assert len(passes) == (1 if room else 4)


@pytest.mark.parametrize(("kind", "start"), [("mp3", b"junk\n"), ("webm", b""), ("aac", b"")])
def test_whatever_is_called_an_mp3_is_read(tmp_path, kind, start):
    (tmp_path / "b.mp3").write_bytes(start + save(tmp_path / f"a.{kind}").read_bytes())
    assert holds(tmp_path / "b.mp3", SPEECH, slack=0.1)
