"""Compare the pitch trackers with their peers, against laryngograph references and for speed.

Usage: python benchmarks/pitch.py DATA

DATA/pitch has a folder for each corpus, with NAME.flac at 16 kHz and NAME.ref.tsv (time and F0:
0 unvoiced, -1 not scored). The peers need `pip install pysptk swift-f0`.
"""

import sys
import time
from functools import partial
from pathlib import Path

import numpy as np
import parselmouth
from threadpoolctl import threadpool_limits

from praatprosody import Recording, read_recording, registry
from praatprosody.speech.degrading import in_band, in_room

RATE = 16000
CLIP = 3 * RATE
NOISE_DECIBELS = -10
GROSS = 0.2
BASELINE = "Praat ac, 75-600 Hz"


def trackers():
    """Each takes samples, and returns the times of its frames and their F0, 0 where unvoiced."""
    import pysptk
    import swift_f0

    network = swift_f0.SwiftF0(threads=1)

    def ours(tracker, samples):
        track = tracker.track(Recording.from_samples(samples, RATE))
        return track.times, np.nan_to_num(track.f0)

    def praat(samples):
        pitch = parselmouth.Sound(samples.astype(float), RATE).to_pitch_ac(
            0.01, 75, pitch_ceiling=600
        )
        return pitch.xs(), pitch.selected_array["frequency"]

    def rapt(samples):
        f0 = pysptk.rapt(samples * 32768, RATE, RATE // 100, min=60, max=500)
        return np.arange(len(f0)) / 100 + 0.007, f0  # its frames describe a little later than that

    def swift(samples):
        result = network.detect(samples, RATE)
        return result.timestamps, result.pitch_hz * (result.confidence >= 0.5)

    return {
        "fast": partial(ours, registry.tracker("fast")),
        "praat": partial(ours, registry.tracker("praat")),
        BASELINE: praat,
        "RAPT, 60-500 Hz": rapt,
        "SwiftF0": swift,
    }


def read_corpus(folder):
    """Return each file's samples, and its reference's scored rows."""
    corpus = []
    for path in sorted(folder.glob("*.flac")):
        reference = np.loadtxt(path.with_suffix(".ref.tsv"), skiprows=1)
        corpus.append((read_recording(path).read(RATE), reference[reference[:, 1] >= 0]))
    return corpus


def with_noise(corpus):
    random = np.random.default_rng(0)
    gain = np.float32(10 ** (NOISE_DECIBELS / 20))
    return [
        (samples + gain * samples.std() * random.standard_normal(len(samples), "f"), reference)
        for samples, reference in corpus
    ]


def in_a_room(corpus):
    random = np.random.default_rng(0)
    return [(in_room(x, RATE, random, rt60=0.5, direct=6), reference) for x, reference in corpus]


def on_the_telephone(corpus):
    return [(in_band(x, RATE, 300, 3400, order=8), reference) for x, reference in corpus]


def accuracy(tracker, corpus):
    """Return frame, gross and fine error in percent, and the lag in ms that would fit best."""
    tracks = [(*tracker(samples), reference[:, 0]) for samples, reference in corpus]
    known = np.concatenate([reference[:, 1] for _, reference in corpus])
    found = np.concatenate([nearest(*track) for track in tracks])
    both = (known > 0) & (found > 0)
    off = abs(found[both] / known[both] - 1)
    wrong = ((known > 0) != (found > 0)).sum() + (off > GROSS).sum()
    shares = wrong / len(known), (off > GROSS).mean(), off[off <= GROSS].mean()
    return *(100 * share for share in shares), best_lag(tracks, known)


def nearest(times, f0, wanted):
    index = np.rint((wanted - times[0]) / round(times[1] - times[0], 6)).astype(int)
    return np.where((index >= 0) & (index < len(f0)), f0[index.clip(0, len(f0) - 1)], 0)


def best_lag(tracks, known):
    lags = np.arange(-10, 11)

    def moved(lag):
        return np.concatenate(
            [np.interp(wanted + lag / 1000, times, voiced(f0)) for times, f0, wanted in tracks]
        )

    off = abs(np.stack([moved(lag) for lag in lags]) / voiced(known) - 1)
    return lags[off[:, (off < GROSS).all(axis=0)].mean(axis=1).argmin()]


def voiced(f0):
    return np.where(f0 > 0, f0, np.nan)


def speed(tracker, sounds):
    """Times real time, by the CPU time of all threads: the best of three runs."""
    runs = []
    for _ in range(3):
        begun = time.process_time()
        for samples in sounds:
            tracker(samples)
        runs.append(time.process_time() - begun)
    return sum(map(len, sounds)) / RATE / min(runs)


def print_accuracy(compared, corpora):
    print("| Corpus | Tracker | Clean | Noise | Room | Telephone | Fine % | Lag, ms |")
    print("|---" * 8 + "|")
    for corpus_name, corpus in corpora.items():
        versions = [corpus, with_noise(corpus), in_a_room(corpus), on_the_telephone(corpus)]
        for name, tracker in compared.items():
            results = [accuracy(tracker, version) for version in versions]
            cells = " | ".join(f"{frame:.2f} ({gross:.2f})" for frame, gross, _, _ in results)
            _, _, fine, lag = results[0]
            print(f"| {corpus_name} | {name} | {cells} | {fine:.2f} | {lag} |", flush=True)


def print_speed(compared, corpora):
    long = np.concatenate([samples for corpus in corpora.values() for samples, _ in corpus])
    long = long[: 100 * CLIP]
    clips = [long[start : start + CLIP] for start in range(0, len(long), CLIP)]
    speeds = {name: (speed(run, [long]), speed(run, clips)) for name, run in compared.items()}
    minutes = len(long) / RATE / 60
    print(f"| Tracker | x real time, {minutes:.0f} min | x Praat | 3 s clips | x Praat |")
    print("|---" * 5 + "|")
    for name, own in speeds.items():
        pairs = zip(own, speeds[BASELINE], strict=True)
        print(f"| {name} |", *(f"{one:,.0f} | {one / praat:.1f} |" for one, praat in pairs))


def main(data):
    folders = sorted(path for path in (Path(data) / "pitch").iterdir() if path.is_dir())
    corpora = {folder.name: read_corpus(folder) for folder in folders}
    compared = trackers()
    with threadpool_limits(1):
        print_accuracy(compared, corpora)
        print()
        print_speed(compared, corpora)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
