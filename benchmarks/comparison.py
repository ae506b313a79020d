"""How far `melody compare` can be trusted, and what it costs.

    python benchmarks/comparison.py DATA [languages|rooms|false|halves|woman|speed]...

DATA/melody/LANGUAGE/SPEAKER/ holds Common Voice clips. Sets A and B come from corpora.py.
"""

import os
import resource
import subprocess
import sys
import tempfile
from collections import defaultdict
from functools import cache
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
from channels import CHANNELS, degraded
from corpora import DATA, FIELDS, corpora
from scipy.spatial.distance import squareform

import praatprosody
from praatprosody import registry
from praatprosody.corpus.cache import user_cache
from praatprosody.melody.coded_speech import CodedSpeech
from praatprosody.melody.comparison import plain
from praatprosody.melody.comparison.comparison import Comparison, Material, contrasts_of
from praatprosody.melody.comparison.core import Contexts
from praatprosody.melody.comparison.profiles import Profiles
from praatprosody.melody.comparison.rooms import simulated_speech
from praatprosody.melody.comparison.speakers import Side, Speakers
from praatprosody.melody.comparison.uncertainty import permutation_test
from praatprosody.melody.inputs import MelodyInputs

LEARNT = ["cs", "de", "en", "fi", "ru"]  # the paper's five, which rooms.npz is made from
HELD_OUT = ["es", "hu", "ja", "nl", "th"]
CODERS = ["scales", "slopes"]


@cache
def speakers_in(folder, fields=FIELDS):
    """Return each speaker's coded files and plain measures, by name."""
    given, found = MelodyInputs.sort(folder), defaultdict(lambda: ([], []))
    with given.start(
        "benchmark", None, {}, {}, {"fields": fields, "jobs": 1, "quiet": True}
    ) as run:
        for talk, codes in given.hear(run, CODERS, 0.0):
            found[talk.identity.name][0].append((talk._replace(reopen=None), codes))
        for _, voices in run.analyse(_measure, pool=False) if fields else []:
            for name, measured in voices:
                found[name][1].append(measured)
    return {name: (talks, plain.figures(own)) for name, (talks, own) in found.items()}


def _measure(analysis):
    heard = (voice for voice in analysis.voices if voice.track.voiced.any())
    return [(voice.identity.name, plain.measure_voice(voice)) for voice in heard]


@cache
def simulated(coder):
    return simulated_speech(registry.full_spec("coder", coder), user_cache())


def materials_of(groups):
    """Yield the speech of groups of speakers from `speakers_in`, coded by each coder."""
    for number, coder in enumerate(CODERS):
        coded = [
            (talk._replace(group=group), codes[number])
            for group, speakers in groups.items()
            for talks, _ in speakers
            for talk, codes in talks
            if codes[number].text
        ]
        speech = CodedSpeech.of(coder, list(groups), coded)
        yield Material(speech, Speakers.of(speech, paired=False), simulated(coder))


def methods_of(materials):
    methods = {f"profile-{own.speech.coder}": Profiles.of(*own) for own in materials}
    return methods | {"paper": Contexts.of(*materials[-1][:2], 7, 0, materials[-1].simulated)}


def findings(groups, seed, *, resamples=199):
    """Say for two groups which methods, and which tables of measures, find a difference."""
    materials, random, found = list(materials_of(groups)), np.random.default_rng(seed), {}
    methods = methods_of(materials) | {"rooms left in": Profiles.of(*materials[0][:2])}
    for name, method in methods.items():
        speakers = getattr(method, "speakers", materials[-1].speakers)
        found[name] = (
            permutation_test(method.between, speakers, (0, 1), resamples, random)[0] < 0.05
        )
    settings, profiles = {"recorded_alike": False}, {"": methods["profile-scales"]}
    comparison = Comparison(settings, list(groups), [], [], materials, profiles=profiles)
    figures = [
        own
        for speakers in groups.values()
        for talks, own in speakers
        if any(c[0].text for _, c in talks)
    ]
    tables = contrasts_of(comparison, np.array(figures))
    return found | {name: (table["p_holm"] < 0.05).any() for name, table in tables.items()}


def dealt(names, shares, seed):
    """Part the names at random, in proportion to `shares`."""
    shuffled = np.random.default_rng(seed).permutation(sorted(names))
    return np.split(shuffled, (np.cumsum(shares)[:-1] / sum(shares) * len(names)).astype(int))


def rooms(melody, languages=HELD_OUT, splits=8, channels=tuple(CHANNELS)):
    """Percent of splits in which half a language, in another condition, differs from the rest."""
    table = {}
    for channel in channels:
        found = []
        for language in languages:
            folders = (
                degraded(melody / language, own, DATA / "channels") for own in ("clean", channel)
            )
            versions = list(map(speakers_in, folders))
            for seed in range(splits):
                halves = zip("ab", versions, dealt(versions[0], [1, 1], seed), strict=True)
                found.append(
                    findings({g: [own[n] for n in names] for g, own, names in halves}, seed)
                )
        table[channel] = 100 * pd.DataFrame(found).mean()
    print(pd.DataFrame(table).T.round(0).to_string())


def false(melody):
    """Percent of findings when a language's speakers are dealt into two groups at random."""
    table = {}
    for shares in (1, 1), (1, 4):
        found = []
        for speakers in (speakers_in(melody / name) for name in ["de", "en", "es", "ja", "nl"]):
            for seed in range(100, 140):
                piles = zip("ab", dealt(speakers, shares, seed), strict=True)
                found.append(
                    findings({g: [speakers[n] for n in names] for g, names in piles}, seed)
                )
        table[f"{shares}, {len(found)} deals"] = 100 * pd.DataFrame(found).mean()
    print(pd.DataFrame(table).T.round(1).to_string())


def languages(melody, names=(*LEARNT, *HELD_OUT)):
    """Pairs of languages at p < 0.05, in one run and with each pair in a run of its own."""
    for alike in False, True:
        options = {"fields": FIELDS, "jobs": 1, "examples": 0, "recorded_alike": alike}
        result = praatprosody.melody.compare([melody / name for name in names], **options)
        pairs = result.to_pandas("distances.csv").set_index("method")
        found = pairs[["p", "p_holm"]] < 0.05
        found["held out"] = found["p"] & pairs["a"].isin(HELD_OUT) & pairs["b"].isin(HELD_OUT)
        print(f"recorded_alike={alike}", found.groupby("method", sort=False).sum(), sep="\n")
        print(*(part for part in result.summary if isinstance(part, str)), sep="\n")
    alone = [
        findings({name: speakers_in(melody / name).values() for name in pair}, 0, resamples=1999)
        for pair in combinations(names, 2)
    ]
    print(f"Of {len(alone)} pairs alone:", pd.DataFrame(alone).sum().to_string(), sep="\n")


def halves(melody):
    """How often half of a corpus, split by file, lies nearest to its other half, in 10 splits."""
    for name, folders in {"A": corpora("A"), "B": corpora("B")}.items():
        scores = defaultdict(list)
        for seed in range(10):
            groups = {
                f"{folder.name} {half}": [files[file] for file in names]
                for folder in folders
                for files in [speakers_in(folder, None)]
                for half, names in enumerate(dealt(files, [1, 1], seed))
            }
            materials = list(materials_of(groups))
            for method, own in methods_of(materials).items():
                sides = map(Side.whole, getattr(own, "speakers", materials[-1].speakers).members)
                matrix = squareform(
                    [own.between(*pair).squared[0] for pair in combinations(sides, 2)]
                )
                np.fill_diagonal(matrix, np.inf)
                scores[method].append(np.mean(matrix.argmin(axis=1) == np.arange(len(matrix)) ^ 1))
        print(name, pd.DataFrame(scores).mean().round(2).to_dict())


def woman(_):
    """Set B, where one woman reads the English and the Spanish. Recordings are permuted."""
    result = praatprosody.melody.compare(corpora("B"), jobs=1, examples=0)
    print(result.to_pandas("distances.csv").query("method != 'profile-slopes'").to_string())


def _cpu(*arguments):
    """Run a command on one core, and return its CPU seconds."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-m", "praatprosody", "melody", *arguments, "--out", out]
        one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
        subprocess.run([*command, "--jobs", "1", "--quiet"], env=one_thread, capture_output=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def speed(melody):
    """CPU seconds of whole commands, from cached pitch."""
    five = [*(melody / name for name in LEARNT), "--fields", FIELDS]
    for name, inputs in {"five languages": five, "set A": corpora("A")}.items():
        _cpu("compare", *inputs)
        for options in [], ["--measured", "0"], ["--measured", "0", "--recorded-alike"]:
            print(f"{name}: compare", *options, f"{_cpu('compare', *inputs, *options):.1f}")
    print(f"set A: five word2vec models {sum(_cpu('train', own) for own in corpora('A')):.1f}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (languages, rooms, false, halves, woman, speed)}
    for chosen in sys.argv[2:] or parts:
        print(f"\n{chosen}: {parts[chosen].__doc__}", flush=True)
        parts[chosen](Path(sys.argv[1]).absolute() / "melody")
