"""How far `melody compare` can be trusted, and what it costs.

    python benchmarks/comparison.py DATA [halves|languages|false|controls|woman|speed]...

DATA/melody/LANGUAGE/SPEAKER/ holds Common Voice clips. Sets A and B come from corpora.py.
"""

import sys
import tempfile
import time
import tracemalloc
from collections import defaultdict
from dataclasses import replace
from functools import cache
from itertools import combinations
from pathlib import Path

import numpy as np
import parselmouth
import soundfile
from corpora import FIELDS, corpora
from praatprosody.melody.comparison.inputs import Given, read_speech
from scipy.signal import butter, sosfilt
from scipy.spatial.distance import squareform

import praatprosody
from praatprosody import PitchTrack, Speaker, contracts, read_recording, registry
from praatprosody.corpus.columns import Identity
from praatprosody.corpus.run import Run
from praatprosody.melody.coded_speech import CodedSpeech, Packed, Talk
from praatprosody.melody.comparison.core import Contexts
from praatprosody.melody.comparison.profiles import Profiles
from praatprosody.melody.comparison.speakers import Side, Speakers
from praatprosody.melody.comparison.trained import compare_models, train_groups
from praatprosody.melody.comparison.uncertainty import assess

CHOOSING = ["cs", "de", "en", "fi", "ru"]  # the paper's five, which chose the method's settings
HELD_OUT = ["es", "hu", "ja", "nl", "th"]
RATE = 16_000


@cache
def coded(*folders, fields=None):
    """Read folders as `compare` does, once for all the deals: in scales, and in slopes."""
    given = Given.sort(folders)
    with Run("benchmark", folders, None, need="any", fields=fields, quiet=True, jobs=1) as run:
        return read_speech(run, given, given.coders(None), None, 0.0)


def regrouped(speech, group_of):
    """Give each talk the group that `group_of` names, or leave it out for None."""
    names = [group_of(talk) for talk in speech.talks]
    kept = np.array([name is not None for name in names])
    units = kept[speech.unit_talks]
    symbols = np.repeat(units, speech.lengths)
    return replace(
        speech,
        groups=sorted(set(names) - {None}),
        talks=[t._replace(group=name) for t, name in zip(speech.talks, names, strict=True) if name],
        symbols=speech.symbols[symbols],
        times=speech.times[symbols],
        unit_times=speech.unit_times[units],
        lengths=speech.lengths[units],
        unit_talks=(np.cumsum(kept) - 1)[speech.unit_talks[units]],
    )


def methods(samples, group_of, *, paper=True):
    """Yield each method's name, distance and speakers, for the speech in new groups."""
    for sample in samples:
        speech = regrouped(sample, group_of)
        speakers = Speakers.of(speech, paired=False)
        yield f"profile-{speech.coder_name}", Profiles.of(speech, speakers).between, speakers
    if paper:
        yield "paper", Contexts.of(speech, speakers, 7, 0).between, speakers


def p_values(method, between, speakers, seed=0, resamples=200):
    return assess(method, "", between, speakers, resamples=resamples, seed=seed).p


def dealt(speech, shares, seed):
    """Deal each group's speakers at random: the number of a pile for each person."""
    random, piles = np.random.default_rng(seed), {}
    for group in speech.groups:
        people = sorted({talk.identity.person for talk in speech.talks if talk.group == group})
        places = (random.permutation(len(people)) + 0.5) / len(people)
        numbers = np.searchsorted(np.cumsum(shares) / sum(shares), places)
        piles |= dict(zip(people, numbers.tolist(), strict=True))
    return lambda talk: piles.get(talk.identity.person)


def identified(distances):
    """How often a half's nearest neighbour is its other half. Halves stand side by side."""
    matrix = squareform(distances)
    np.fill_diagonal(matrix, np.inf)
    return np.mean(matrix.argmin(axis=1) == np.arange(len(matrix)) ^ 1)


def halves(melody):
    """Split-half identification, by file: 10 splits, and 2 for trained models."""
    sets = {"A": corpora("A"), "B": corpora("B"), "C": [melody / name for name in CHOOSING]}
    for name, folders in sets.items():
        samples, scores = coded(*folders), defaultdict(list)
        for seed in range(10):

            def half(talk, pile=dealt(samples[0], [1, 1], seed)):  # noqa: B008
                return f"{talk.group} {pile(talk) or 0}"

            for method, between, speakers in methods(samples, half):
                pairs = combinations(map(Side.whole, speakers.members), 2)
                scores[method].append(identified([between(*pair)[0][0] for pair in pairs]))
            for backend in ["counts", "word2vec"] if seed < 2 else []:
                models = train_groups(regrouped(samples[-1], half), speakers, backend, seed)
                scores[f"paper-{backend}"].append(identified(compare_models(models, 7).distances))
        print(name, *(f"{method} {np.mean(own):.2f}" for method, own in scores.items()), sep="  ")


def languages(melody):
    """Pairs of languages at p < 0.05 (and after Holm's correction), with speakers permuted."""
    for label, names in [
        ("all", CHOOSING + HELD_OUT),
        ("paper's", CHOOSING),
        ("held out", HELD_OUT),
    ]:
        result = praatprosody.melody.compare([melody / n for n in names], fields=FIELDS, jobs=1)
        found = defaultdict(list)
        for row in result.table("distances.csv"):
            found[row["method"]].append([float(row["p"]) < 0.05, float(row["p_holm"]) < 0.05])
        for method, pairs in found.items():
            print(
                f"{label}: {method}", "{} ({})".format(*np.sum(pairs, axis=0)), f"of {len(pairs)}"
            )
        print(result.read("dendrogram.nwk").decode(), result.read("-paper.nwk").decode(), sep="")
    scales = coded(*(melody / name for name in CHOOSING + HELD_OUT), fields=FIELDS)[:1]
    alone = [
        p_values(*method, resamples=999)[0]
        for pair in combinations(scales[0].groups, 2)
        for method in methods(
            scales, lambda t, pair=pair: t.group if t.group in pair else None, paper=False
        )
    ]
    print(f"each pair in a run of its own: {np.sum(np.less(alone, 0.05))} of {len(alone)}")


def false(melody):
    """The share of pairs at p < 0.05 when one corpus is dealt into five groups."""
    voices = [
        coded(melody / name, melody / "fi", fields=FIELDS) for name in ("de", "en", "es", "nl")
    ]
    prompts = [coded(*corpora("B"))]
    for label, sets, deals in [("speakers", voices, 15), ("files", prompts, 40)]:
        for shares in [1, 1, 1, 1, 1], [1, 1, 2, 5, 5]:
            found = defaultdict(list)
            for samples in sets:
                own = [
                    regrouped(s, lambda t, s=s: t.group if t.group == s.groups[0] else None)
                    for s in samples
                ]
                for seed in range(deals):
                    pile = dealt(own[0], shares, seed)
                    for method in methods(own, lambda talk, pile=pile: str(pile(talk) or 0)):
                        found[method[0]] += list(p_values(*method, seed) < 0.05)
            print(label, shares, _shares(found))
    found = defaultdict(list)
    for seed in range(100):
        for method in methods(_uneven(prompts[0], seed), lambda talk: talk.group):
            found[method[0]] += list(p_values(*method, seed) < 0.05)
    print("12 speakers of 10 files against 120 of one", _shares(found))


def _uneven(samples, seed):
    """Make up speakers from one woman's prompts: a few talkative ones, and many brief ones."""
    files = sorted({talk.file for talk in samples[0].talks if talk.group == samples[0].groups[0]})
    drawn = np.random.default_rng(seed).permutation(files)[:240].tolist()
    names = {file: f"few {n // 10}" if n < 120 else f"many {n}" for n, file in enumerate(drawn)}
    for sample in samples:
        speech = regrouped(sample, lambda talk: names.get(talk.file, "").partition(" ")[0] or None)
        talks = [talk._replace(identity=Identity(*[names[talk.file]] * 3)) for talk in speech.talks]
        yield replace(speech, talks=talks)


def _shares(found):
    return "  ".join(f"{name} {np.mean(own):.1%} of {len(own)}" for name, own in found.items())


def _transposed(samples):
    sound = parselmouth.Sound(samples, RATE)
    manipulation = parselmouth.praat.call(sound, "To Manipulation", 0.01, 60, 500)
    tier = parselmouth.praat.call(manipulation, "Extract pitch tier")
    parselmouth.praat.call(tier, "Multiply frequencies", 0, sound.xmax, 2 ** (4 / 12))
    parselmouth.praat.call([manipulation, tier], "Replace pitch tier")
    return parselmouth.praat.call(manipulation, "Get resynthesis (overlap-add)").values[0]


def _filtered(*band):
    return lambda samples: sosfilt(butter(4, band, "bandpass", fs=RATE, output="sos"), samples)


CHANGES = {
    "4 semitones up": _transposed,
    "muffled, 50-1500 Hz": _filtered(50, 1500),
    "telephone, 300-3400 Hz": _filtered(300, 3400),
    "noise at -15 dB": lambda samples: (
        samples + np.random.default_rng(0).normal(0, samples.std() * 10**-0.75, len(samples))
    ),
}


def controls(melody):
    """Half of a language's speakers get another voice or microphone; or the melody is swapped."""
    clips = [clip for name in HELD_OUT for clip in sorted((melody / name).glob("*/*"))]
    sounds = [read_recording(clip).read(RATE).astype(np.float64) for clip in clips]
    tracks = [_track(sound) for sound in sounds]
    for label, change in CHANGES.items():
        changed, found = [_track(change(sound)) for sound in sounds], defaultdict(list)
        speech = _scales([*clips, *clips], tracks + changed, copies=len(clips))
        speakers = Speakers.of(speech, paired=True)
        between, sides = (
            Profiles.of(speech, speakers).between,
            list(map(Side.whole, speakers.members)),
        )
        apart = np.sqrt([max(between(*pair)[0][0], 0) for pair in combinations(sides, 2)])
        matrix = squareform(apart)
        for seed in range(20):
            pile = dealt(
                regrouped(speech, lambda t: t.group if t.group in HELD_OUT else None), [1, 1], seed
            )
            for name in HELD_OUT:

                def side(talk, pile=pile, name=name):
                    return (
                        talk.group
                        if talk.group == (name, f"{name} changed")[pile(talk) or 0]
                        else None
                    )

                for method in methods([speech], side, paper=False):
                    found["halves separated"] += list(p_values(*method, seed) < 0.05)
        print(
            f"{label}: to its own copy {np.diag(matrix, 5).mean():.2f},",
            f"to other languages {squareform(matrix[:5, :5]).mean():.2f},",
            _shares(found),
        )
    random, swapped = np.random.default_rng(0), []
    pool = np.concatenate([_filled(tracks[clip]) for clip in random.permutation(len(tracks))])
    for track in tracks:
        other = np.roll(pool, -random.integers(len(pool)))[: len(track.f0)]
        swapped.append(PitchTrack(0.0, np.where(track.voiced, other, np.nan)))
    (method,) = methods([_scales(clips, swapped, len(clips))], lambda t: t.group, paper=False)
    print(f"own voicing, random melody: {np.sum(p_values(*method, resamples=999) < 0.05)} of 10")


def _track(samples):
    return contracts.track(registry.tracker(), praatprosody.Recording.from_samples(samples, RATE))


def _filled(track):
    """The contour from its first voiced frame to its last, with its median at 150 Hz."""
    frames = np.flatnonzero(track.voiced)
    if not len(frames):
        return np.empty(0)
    f0 = track.f0[frames] * 150 / np.median(track.f0[frames])
    return np.interp(np.arange(frames[0], frames[-1] + 1), frames, f0)


def _scales(clips, tracks, copies):
    """Code tracks by speaker. Those from number `copies` on are changed copies."""
    by_speaker, coded = defaultdict(list), []
    for number, (clip, track) in enumerate(zip(clips, tracks, strict=True)):
        by_speaker[clip.parts[-3] + " changed" * (number >= copies), str(clip.parent)].append(track)
    for (group, person), own in by_speaker.items():
        speaker = Speaker.from_frames(np.concatenate([track.f0 for track in own]))
        talk = Talk(group, "", Identity(person, person, person), None, 0)
        codes = (Packed.of(contracts.code(registry.coder("scales"), t, speaker)) for t in own)
        coded += [(talk, code) for code in codes if code.text]
    return CodedSpeech.of("scales", list(dict.fromkeys(group for group, _ in by_speaker)), coded)


def woman(_):
    """Set B, where one woman reads the English and the Spanish. Recordings are dealt."""
    result = praatprosody.melody.compare(corpora("B"), jobs=1)
    for table in "distances.csv", "self_distances.csv":
        for row in result.table(table):
            if row["method"] == "profile-scales" or "asterisk-en,asterisk-es" in ",".join(
                row.values()
            ):
                print(*row.values())


def _long_files(folder, count):
    """Write `count` files of 10 minutes for each corpus of set A, starting over if it runs out."""
    for corpus in corpora("A"):
        sounds, random = sorted(corpus.glob("*/*")), np.random.default_rng(0)
        (folder / corpus.name).mkdir(exist_ok=True)
        for number in range(count):
            with soundfile.SoundFile(folder / corpus.name / f"{number}.wav", "w", 8000, 1) as file:
                while file.frames < 600 * 8000:
                    sound = sounds[random.integers(len(sounds))]
                    if soundfile.info(sound).frames:
                        file.write(read_recording(sound).read(8000).clip(-1, 1))
    return sorted(folder.iterdir())


def _cpu(job, *arguments, **options):
    start = time.process_time()
    job(*arguments, **options)
    return time.process_time() - start


def speed(_):
    """CPU seconds from cached pitch, on 5 x 2 hours in long files and on set A's short ones."""
    with tempfile.TemporaryDirectory() as scratch:
        for label, folders in [("5 x 2 h", _long_files(Path(scratch), 12)), ("A", corpora("A"))]:
            slopes = coded(*folders)[-1]
            comparing = _cpu(praatprosody.melody.compare, folders, jobs=1)
            training = _cpu(train_groups, slopes, Speakers.of(slopes, paired=False), "word2vec", 0)
            commands = sum(_cpu(praatprosody.melody.train, folder, jobs=1) for folder in folders)
            print(
                f"{label}: compare {comparing:.1f}, five word2vec models {commands:.1f},",
                f"of which training {training:.1f}",
            )
        _memory(folders=sorted(Path(scratch).iterdir()))


def _memory(folders):
    for count in 3, 12:
        files = [folder / f"{number}.wav" for folder in folders for number in range(count)]
        tracemalloc.start()
        praatprosody.melody.compare(files, jobs=1)
        print(f"{len(files) / 6:g} hours: peak {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB")
        tracemalloc.stop()


if __name__ == "__main__":
    parts = {part.__name__: part for part in (halves, languages, false, controls, woman, speed)}
    for chosen in sys.argv[2:] or parts:
        print(f"\n{chosen}: {parts[chosen].__doc__}", flush=True)
        parts[chosen](Path(sys.argv[1]).absolute() / "melody")
