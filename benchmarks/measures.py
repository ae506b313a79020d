"""How exact the alignment of tones and `profile` are, and how their time grows.

python benchmarks/measures.py DATA [tones] [profile] [speed]
"""

import argparse
import re
import tempfile
import time
from pathlib import Path

import numpy as np
import parselmouth
import soundfile
from parselmouth.praat import call, run

import praatprosody as pp
from praatprosody.speech.phones import find_vowels
from praatprosody.speech.tiers import Grid, Interval, seconds_covered
from praatprosody.speech.word_tiers import find_tier, words_of

RATE = 16_000
ONE = {"fields": "{speaker}/{item}", "quiet": True}


def synthetic_tones():
    random, now, errors = np.random.default_rng(1), np.arange(round(1.6 * RATE)) / RATE, []
    for number in range(200):
        peak, around = random.uniform(0.72, 0.98), random.choice([0, 0.4, 2])
        times = [0, peak - random.uniform(0.08, 0.25), peak, peak + random.uniform(0.08, 0.25), 1.6]
        steps = np.interp(now, times, range(5))
        if number % 2:
            steps = np.floor(steps) + (1 - np.cos(np.pi * (steps % 1))) / 2
        heights = [around, 0, random.uniform(2, 9), -1, -1 + random.choice([0, -0.4, 2])]
        f0 = random.uniform(80, 260) * 2 ** (np.interp(steps, range(5), heights) / 12)
        phase = 2 * np.pi * f0.cumsum() / RATE
        sound = 0.1 * sum(np.sin(n * phase) / n for n in range(1, 9)) + random.normal(
            0, 0.003, len(now)
        )
        words = [Interval(0, 0.68, "la"), Interval(0.68, 0.9, "na"), Interval(0.9, 1.6, "la")]
        grid = Grid(0, 1.6).with_tier("words", words).with_tier("syllables", words)
        result = pp.contours.extract(pp.Bundle((sound, RATE), grid), only="na", format=None)
        found = result.to_pandas("accents.csv")[["low_before_time", "peak_time", "low_after_time"]]
        errors.append(1000 * np.abs(found.to_numpy()[0] - times[1:4]))
    for name, own in {"straight": np.array(errors[::2]), "eased": np.array(errors[1::2])}.items():
        print(
            f"{name}: median error {np.nanmedian(own, 0).round(1)} ms, "
            f"within 15 ms {(own <= 15).mean(0)}"
        )


def with_syllables(folder):
    """Yield each sound that has hand-placed syllables, with its TextGrid and those syllables."""
    for path in sorted(folder.rglob("*.flac")):
        grid = pp.read_textgrid(path.with_suffix(".TextGrid"))
        if "syllables" in grid.names and len(items := find_tier(grid, "syllables").intervals) > 3:
            covered = seconds_covered(items, words_of(find_tier(grid, "words")))
            yield (
                path,
                grid,
                [i for i, s in zip(items, covered, strict=True) if 2 * s > i.end - i.start],
            )


def onsets_from_the_sound(folder):
    errors = []
    for path, grid, syllables in with_syllables(folder):
        phones = find_tier(grid, "phones").labelled
        vowels = find_vowels(phone.text for phone in phones)
        true = [s.start for s in syllables], [p.start for p in phones if p.text in vowels]
        bare = Grid(grid.start, grid.end, (find_tier(grid, "words"),))
        result = pp.contours.extract(pp.Bundle(path, bare), format=None)
        if "accents.csv" in result.outputs and true[1]:
            found = result.to_pandas("accents.csv")[["syllable_onset", "vowel_onset"]].to_numpy()
            errors += [
                [np.abs(np.subtract(t, x)).min() for t, x in zip(true, row, strict=True)]
                for row in found
            ]
    errors = 1000 * np.array(errors)
    print(
        f"{len(errors)} accents, syllable and vowel onsets from the sound: median error "
        f"{np.nanmedian(errors, 0).round()} ms, within 15 ms {(errors <= 15).mean(0).round(2)}"
    )


def profile_of(sounds):
    bundles = [pp.Bundle(sound, name=f"one/{number}") for number, sound in enumerate(sounds)]
    return pp.profile(bundles, **ONE).to_pandas().iloc[0]


def rate_against_counts(data):
    files = list(with_syllables(data / "sp2-en"))
    counted = {
        "sp2-en": [(path, len(own), sum(s.end - s.start for s in own)) for path, _, own in files]
    }
    for corpus in ("todi-nl", "lwazi-af"):
        for path in sorted((data / corpus).rglob("*.flac"))[:100]:
            words = words_of(find_tier(pp.read_textgrid(path.with_suffix(".TextGrid")), "words"))
            count = sum(len(re.findall("ij|[aeiouyêôëé]+", word.text.lower())) for word in words)
            counted.setdefault(corpus, []).append(
                (path, count, sum(w.end - w.start for w in words))
            )
    for corpus, own in counted.items():
        paths, counts, seconds = zip(*own, strict=True)
        true, found = sum(counts) / sum(seconds), profile_of(paths).articulation_rate
        print(
            f"{corpus}, {len(paths)} files: "
            f"{found:.2f} for {true:.2f} syllables a second, {found / true:.3f}"
        )


def resynthesised(sound, tempo, widening, median):
    """Change the tempo, and the distance of F0 from `median` in semitones, by overlap-add."""
    manipulation = call(sound, "To Manipulation", 0.01, 50, 500)
    pitch, duration = (call(manipulation, f"Extract {name} tier") for name in ("pitch", "duration"))
    call(pitch, "Formula", f"{median} * (self / {median}) ^ {widening}")
    call(duration, "Add point", 0, 1 / tempo)
    call([manipulation, pitch], "Replace pitch tier")
    call([manipulation, duration], "Replace duration tier")
    return call(manipulation, "Get resynthesis (overlap-add)")


def resynthesis(data):
    run("random_initializeWithSeedUnsafelyButPredictably (1)")
    for folder in ("sp2-en/male", "sp2-fr/*", "lwazi-af/*", "urmi-aii/*", "bestiary-en/1549"):
        paths = sorted(data.glob(f"{folder}/*.flac"))
        paths = paths[1::3][:20] if len(paths) > 20 else paths
        sounds = [parselmouth.Sound(str(path)) for path in paths]
        sounds = [sound.extract_part(0, min(sound.xmax, 6)) for sound in sounds]
        median = profile_of(sounds).f0_median
        plain, quick, wide = (
            profile_of(resynthesised(sound, tempo, span, median) for sound in sounds)
            for tempo, span in ((1, 1), (1.25, 1), (1, 1.5))
        )
        names = ["articulation_rate", "speech_rate", "f0_span", "f0_movement"]
        for title, own in (("tempo", quick), ("range", wide)):
            print(folder, title, {name: round(float(own[name] / plain[name]), 3) for name in names})


def speed(data):
    paths = sorted((data / "sp2-de").rglob("*.flac"))
    commands = {
        "annotate": pp.annotate,
        "profile": pp.profile,
        "contours": lambda *given, **options: pp.contours.extract(
            *given, tier="target", across="context", **options
        ),
    }
    with tempfile.TemporaryDirectory() as scratch:
        for copies in (1, 1, 10):  # the first round loads the libraries
            corpus = Path(tempfile.mkdtemp(dir=scratch))
            for copy in range(copies):
                for path in paths:
                    for part in (path, path.with_suffix(".TextGrid")):
                        (corpus / f"{copy}{part.name}").symlink_to(part.absolute())
            minutes = copies * sum(soundfile.info(path).duration for path in paths) / 60
            for name, command in commands.items():
                began = time.process_time()
                command(corpus, f"{corpus}-{name}", jobs=1, cache=False, quiet=True)
                print(f"{name}, {minutes:.0f} minutes: {time.process_time() - began:.2f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", default=["tones", "profile", "speed"])
    arguments = parser.parse_args()
    corpora = arguments.data / "prominence"
    if "tones" in arguments.parts:
        synthetic_tones()
        onsets_from_the_sound(corpora / "sp2-en")
    if "profile" in arguments.parts:
        rate_against_counts(corpora)
        resynthesis(corpora)
    if "speed" in arguments.parts:
        speed(corpora)
