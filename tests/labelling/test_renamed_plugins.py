"""No command knows a feature set or a tracker by its name."""

from dataclasses import make_dataclass

import pytest
from labelling.speaking import write_corpus

import praatprosody
from praatprosody import prominence

SETS = ["pitch", "intensity", "spectral", "duration", "accent"]


def renamed(plugin):
    name = {"name": f"copy_{plugin.name}"}
    return make_dataclass("Copy", [], bases=(type(plugin),), namespace=name, frozen=True)()


@pytest.fixture(scope="module")
def corpora(tmp_path_factory):
    folder, entries = tmp_path_factory.mktemp("corpora"), praatprosody.plugins().entries
    before = list(entries)
    yield [write_corpus(folder / name, seed, items=1) for seed, name in enumerate(["one", "two"])]
    entries[:] = before


@pytest.mark.parametrize(
    ("command", "tracker"),
    [
        ("features", "praat"),
        ("train", "fast"),
        ("evaluate", "praat"),
        ("adapt", "fast"),
        ("curve", "fast"),
        ("ablate", "fast"),
        ("cross", "fast"),
        ("divergence", "fast"),
    ],
)
def test_a_renamed_copy_gives_the_same_tables(corpora, command, tracker):
    def tables(wrap):
        sets = [wrap(own) for own in praatprosody.feature_sets(SETS)]
        options = {"features": sets, "tracker": wrap(praatprosody.tracker(tracker))}
        if command in ("adapt", "curve"):
            options["model"] = prominence.train(corpora[1], **options | {"features": sets[3]}).model
        result = getattr(prominence, command)(
            corpora[:1] if "model" in options else corpora, **options
        )
        files = [name for name in result.outputs if name.endswith(".csv")]
        columns = result.model.columns if result.model else []
        return [
            text.replace("copy_", "")
            for text in [*columns, *(result.read(f).decode() for f in files)]
        ]

    assert tables(renamed) == tables(lambda plugin: plugin)
