import struct

import av
import numpy as np
import parselmouth
import pytest
import soundfile
import soxr
from making import RATE, SENTENCE, voice, write_sound
from scipy.signal import correlate

import praatprosody as pp

SPEECH = soundfile.read(SENTENCE, dtype="float32")[0]


def encode(path, codec, rate, **options):
    samples = soxr.resample(SPEECH, RATE, rate)[None]
    with av.open(path, "w", options=options) as file:
        stream = file.add_stream(codec, rate, layout="mono")
        if codec == "mp3":
            stream.codec_context.qscale = True  # variable bit rate
        frame = av.AudioFrame.from_ndarray(samples, format="flt", layout="mono")
        frame.sample_rate, frame.pts = rate, 0
        file.mux([*stream.encode(frame), *stream.encode(None)])
    return path


def lag(one, other):
    return int(np.argmax(correlate(one, other))) - len(other) + 1


def words(path, **options):
    return pp.annotate(pp.Bundle(path, SENTENCE.with_suffix(".TextGrid")), **options).table()


def column(rows, name):
    return np.array([float(row[name] or "nan") for row in rows])


@pytest.mark.parametrize(
    ("name", "rate", "subtype"),
    [
        ("a.WAV", 8_000, "PCM_16"),
        ("a.wav", 16_000, "PCM_U8"),
        ("a.wav", 96_000, "FLOAT"),
        ("a.flac", 22_050, "PCM_24"),
        ("a.aiff", 44_100, "PCM_16"),
        ("a.ogg", 44_100, "VORBIS"),
        ("a.opus", 48_000, "OPUS"),
        ("a.m4a", 44_100, None),
    ],
)
def test_every_format_gives_the_same_measurements(tmp_path, name, rate, subtype):
    path = tmp_path / name
    if subtype:
        form = "OGG" if subtype == "OPUS" else None
        write_sound(path, soxr.resample(SPEECH, RATE, rate), rate, subtype=subtype, format=form)
    else:
        encode(path, "aac", rate)
    assert abs(lag(pp.read_recording(path).read(RATE), SPEECH)) <= 1
    ours, clean = words(path), words(SENTENCE)
    assert np.nanmedian(abs(column(ours, "f0_mean") / column(clean, "f0_mean") - 1)) < 0.02
    assert column(ours, "intensity_max") == pytest.approx(column(clean, "intensity_max"), abs=1)


@pytest.mark.parametrize("rate", [16_000, 44_100])
@pytest.mark.parametrize("header", ["0", "1"])
def test_an_mp3_has_the_times_of_praats_sound(tmp_path, rate, header):
    path = encode(tmp_path / "a.mp3", "mp3", rate, write_xing=header)
    ours, praats = pp.read_recording(path).read(), parselmouth.Sound(str(path)).values[0]
    assert lag(ours, praats) == 0
    assert len(ours) == len(praats)


def test_an_mp3_with_a_title_in_latin_1(tmp_path):
    path = encode(tmp_path / "a.mp3", "mp3", RATE, id3v2_version="0")
    length = len(pp.read_recording(path).read())
    path.write_bytes(path.read_bytes() + b"TAGZo\xeb".ljust(128, b"\0"))
    assert len(pp.read_recording(path).read()) == pytest.approx(length, abs=576)


def test_intensity_is_praats_whatever_the_dc_offset(tmp_path):
    praats = parselmouth.Sound(str(SENTENCE)).to_intensity(100, 0.001)
    recording = pp.read_recording(write_sound(tmp_path / "a.wav", SPEECH + 0.3, subtype="FLOAT"))
    times = recording.frame_times[5:-5]
    difference = pp.intensity(recording)[5:-5] - np.interp(times, praats.xs(), praats.values[0])
    # In the pauses there is rumble, which Praat's unweighted mean removes less of.
    assert np.abs(difference[pp.intensity(recording)[5:-5] > 60]).mean() < 0.15


@pytest.mark.parametrize("name", ["a.wav", "a.aiff", "a.flac", "a.ogg", "a.mp3", "a.m4a"])
def test_a_truncated_file_is_refused(tmp_path, name):
    path = tmp_path / name
    codec = {".mp3": "mp3", ".m4a": "aac"}.get(path.suffix)
    encode(path, codec, 44_100) if codec else write_sound(path, SPEECH)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(pp.ProsodyError, match=r"truncated|damaged"):
        pp.read_recording(path).read()


def test_a_wav_that_was_streamed_is_read_whole(tmp_path):
    content = bytearray(write_sound(tmp_path / "a.wav", SPEECH).read_bytes())
    content[4:8] = content[40:44] = b"\xff" * 4
    (tmp_path / "a.wav").write_bytes(content)
    assert pp.read_recording(tmp_path / "a.wav").length == len(SPEECH)


def test_a_header_that_claims_billions_of_samples_is_refused(tmp_path):
    content = bytearray(write_sound(tmp_path / "a.flac", SPEECH).read_bytes())
    content[21] |= 0x0F
    content[22:26] = struct.pack(">I", 2**32 - 2)
    (tmp_path / "a.flac").write_bytes(content)
    with pytest.raises(pp.ProsodyError, match="the limit is 24"):
        pp.read_recording(tmp_path / "a.flac")


def test_nan_samples_are_refused_with_their_time(tmp_path):
    samples = voice(120)
    samples[8000] = np.nan
    with pytest.raises(pp.ProsodyError, match=r"NaN.*0\.500 s"):
        pp.read_recording(write_sound(tmp_path / "a.wav", samples, subtype="FLOAT")).read()


@pytest.mark.parametrize("tracker", ["fast", "praat"])
def test_silence_noise_and_30_ms_get_empty_tiers_not_errors(tmp_path, tracker):
    write_sound(tmp_path / "silence.wav", np.zeros(RATE))
    write_sound(tmp_path / "whisper.wav", np.random.default_rng(0).normal(0, 0.05, RATE))
    write_sound(tmp_path / "short.wav", voice(120, 0.03))
    write_sound(tmp_path / "sample.wav", [0.5])
    result = pp.annotate(tmp_path, tracker=tracker)
    assert result.failures == []
    for name in ("silence", "whisper", "short"):
        assert len(result.textgrid(name).to_tgt().get_tier_by_name("melody")) == 0


def test_a_long_compressed_sound_reads_alike_every_time(tmp_path, monkeypatch):
    path = write_sound(tmp_path / "a.flac", np.c_[np.tile(SPEECH, 7), np.tile(-SPEECH, 7)])
    monkeypatch.setattr("praatprosody.io.audio._KEPT_SAMPLES", 0)
    recording = pp.read_recording(path, channel=2)
    for one, other in zip(recording.blocks(), recording.blocks(), strict=True):
        assert np.array_equal(one, other)
    assert np.array_equal(recording.read(), np.tile(-SPEECH, 7))


def test_a_long_recording_is_the_same_in_pieces_as_whole():
    samples = np.random.default_rng(0).normal(size=22_050 * 31).astype(np.float32)
    recording = pp.Recording.from_samples(samples, 22_050)
    pieces = list(recording.pieces(8000, seconds=7, margin=0.1))
    joined = np.concatenate([piece.samples[800:-800] for piece in pieces])
    assert np.array_equal(joined, recording.read(8000))
    assert np.array_equal(pieces[1].samples[:1600], pieces[0].samples[-1600:])
