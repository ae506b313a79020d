"""How far `melody compare` can be trusted, and what it costs.

    python benchmarks/comparison.py DATA [languages|rooms|false|speed]...

DATA/melody/LANGUAGE/SPEAKER/ holds Common Voice clips. Set A comes from corpora.py.
"""

import os
import resource
import subprocess
import sys
import tempfile
from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from channels import CHANNELS, degraded
from corpora import DATA, FIELDS, corpora

import praatprosody
from praatprosody import registry
from praatprosody.corpus.cache import user_cache
from praatprosody.melody.coded_speech import CodedSpeech
from praatprosody.melody.comparison import plain
from praatprosody.melody.comparison.comparison import Comparison, Material, contrasts_of
from praatprosody.melody.comparison.core import Contexts
from praatprosody.melody.comparison.profiles import Profiles
from praatprosody.melody.comparison.rooms import simulated_speech
from praatprosody.melody.comparison.speakers import Speakers
from praatprosody.melody.comparison.uncertainty import permutation_test
from praatprosody.melody.inputs import MelodyInputs

LEARNT = ["cs", "de", "en", "fi", "ru"]  # the paper's five, which rooms.npz is made from
HELD_OUT = ["es", "hu", "ja", "nl", "th"]
CODERS = ["scales", "slopes"]


@cache
def speakers_in(folder):
    """Return each speaker's coded files and plain measures, by name."""
    given, found = MelodyInputs.sort(folder), defaultdict(lambda: ([], []))
    with given.start(
        "benchmark", None, {}, {}, {"fields": FIELDS, "jobs": 1, "quiet": True}
    ) as run:
        for talk, codes in given.hear(run, CODERS, 0.0):
            found[talk.identity.name][0].append((talk._replace(reopen=None), codes))
        for _, voices in run.analyse(_measure, pool=False):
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


def findings(groups, seed, resamples=199):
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
    """Pairs of languages at p < 0.05, after Holm's correction, and among the held-out ones."""
    folders = [melody / name for name in names]
    result = praatprosody.melody.compare(folders, fields=FIELDS, jobs=1, examples=0)
    pairs = result.to_pandas("distances.csv").set_index("method")
    found = pairs[["p", "p_holm"]] < 0.05
    found["held out"] = found["p"] & pairs["a"].isin(HELD_OUT) & pairs["b"].isin(HELD_OUT)
    print(found.groupby("method", sort=False).sum(), result.text, sep="\n")


def _cpu(*arguments):
    """Run a command on one core, and return its CPU seconds."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-m", "praatprosody", "melody", *arguments, "--out", out]
        one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
        subprocess.run([*command, "--jobs", "1", "--quiet"], env=one_thread, capture_output=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def speed(melody):
    """CPU seconds of whole commands. A first run fills the cache."""
    five = [*(melody / name for name in LEARNT), "--fields", FIELDS]
    _cpu("compare", *five), _cpu("compare", *corpora("A"))
    print(f"set A: compare {_cpu('compare', *corpora('A')):.1f}")
    print(f"set A: five word2vec models {sum(_cpu('train', own) for own in corpora('A')):.1f}")
    for cache_option in "--cache", "--no-cache":
        for less in [], ["--measured", "0"], ["--measured", "0", "--recorded-alike"]:
            print(
                "set C:", cache_option, *less, f"{_cpu('compare', *five, cache_option, *less):.1f}"
            )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (languages, rooms, false, speed)}
    for chosen in sys.argv[2:] or parts:
        print(f"\n{chosen}: {parts[chosen].__doc__}", flush=True)
        parts[chosen](Path(sys.argv[1]).absolute() / "melody")
