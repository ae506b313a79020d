"""The host knows a coder or a backend only by what it declares."""

import shutil
from dataclasses import dataclass
from typing import ClassVar

import pytest
from declaring import renamed
from making import EXAMPLES, SENTENCE
from praatprosody_coders.intsint import Intsint
from praatprosody_embeddings.counts import Counts

from praatprosody import ProsodyError, melody, registry

GROUPS = [EXAMPLES / "english", EXAMPLES / "russian"]
CODERS = [entry.name for entry in registry.plugins().entries if entry.kind == "coder"]
QUICK = {"resamples": 99, "examples": 0, "measured": 2}


@pytest.fixture(scope="module")
def groups(tmp_path_factory):
    return [EXAMPLES, shutil.copytree(GROUPS[0], tmp_path_factory.mktemp("copy") / "english")]


def results(groups, coder, backend):
    """Every table, tier and vector of the four commands, with the plugins' names as they were."""
    trained = melody.train(EXAMPLES, coder=coder, backend=backend)
    contour = trained.table()[3]
    slow = not coder.name.endswith("slopes")
    made = [
        melody.code(SENTENCE, coder=coder, stylise=hasattr(coder, "decode")),
        trained,
        melody.neighbours(trained.model, contour["numbers"] or contour["contour"], figure=None),
        # Coding the stored rooms again under each name would take most of a minute.
        melody.compare(groups, coder=coder, backend=backend, recorded_alike=slow, **QUICK),
    ]
    return {
        name.replace("copy-", ""): result.read(name).replace(b"copy-", b"")
        for result in made
        for name in result.outputs
        if not name.endswith((".png", ".svg", ".html"))
    }


@pytest.mark.parametrize(
    ("coder", "backend"),
    [(name, "word2vec" if name == "tilt" else "counts") for name in CODERS],
)
def test_a_renamed_copy_gives_the_same_results(groups, coder, backend):
    coder += ":tier=words" if coder in ("tier", "slam") else ""
    backend += ":min_count=1"
    copied = results(groups, renamed("coder", coder), renamed("backend", backend))
    assert copied == results(groups, registry.coder(coder), registry.backend(backend))


@dataclass(frozen=True)
class Numbered(Intsint):
    name: ClassVar[str] = "numbered"

    def number(self, token):
        return "BLDMSUHT".index(token)


def test_numbers_change_neither_the_stylisation_nor_the_spelling():
    plain, numbered = (
        melody.code(SENTENCE, coder=c, stylise=True) for c in (Intsint(), Numbered())
    )
    for name in ".PitchTier", ".TextGrid":
        assert numbered.read(name) == plain.read(name)
    model = melody.train(EXAMPLES, coder=Numbered(), backend="counts").model
    assert model.parse("7,0") == ("T", "B")


@dataclass(frozen=True)
class BadParts(Intsint):
    name: ClassVar[str] = "bad-parts"
    raises: bool = False

    def parts(self, token):
        return {}[token] if self.raises else None


@dataclass(frozen=True)
class BadCheck(Counts):
    name: ClassVar[str] = "bad-check"

    def check(self):
        raise KeyError("CUDA")


@pytest.mark.parametrize(
    ("command", "options", "blame"),
    [
        (
            melody.compare,
            {"coder": BadParts(raises=True), "recorded_alike": True},
            '"bad-parts" failed',
        ),
        (
            melody.compare,
            {"coder": BadParts(), "recorded_alike": True},
            '"bad-parts" returned something wrong',
        ),
        (melody.compare, {"backend": BadCheck()}, '"bad-check" failed'),
        (melody.train, {"backend": BadCheck()}, '"bad-check" failed'),
    ],
)
def test_a_failing_optional_method_is_blamed_on_its_plugin(command, options, blame):
    with pytest.raises(ProsodyError, match=blame):
        command(GROUPS, **options)
