"""A user's desk: one sentence, its results folder, and edits made in Praat."""

import shutil
from dataclasses import replace

import parselmouth
from making import SENTENCE
from parselmouth.praat import call

import praatprosody as pp
from praatprosody.annotation.review import mark_checked
from praatprosody.io.textgrid import format_textgrid, read_textgrid
from praatprosody.labelling.model import Model
from praatprosody.labelling.task import ACCENT_TYPE, BOUNDARY_TONE

WORDS, MELODY, STARS, SCORES, CHECKED, TYPES, BOUNDARIES = range(1, 8)


def constant_model(intercept, **more):
    """A model that says the same of every word."""
    weights = [[0]] * len(intercept) if isinstance(intercept, list) else [0]
    return Model(["duration"], "fast", ["duration_word"], [0], [1], weights, intercept, **more)


def other_models(accent="H*", final=-1, tone="L%"):
    """Models of the three other tasks. Each says the same of every word."""

    def always(task, label):
        intercept = [int(own == label) for own in task.classes]
        return constant_model(intercept, task=task.name, classes=task.classes)

    ends = constant_model(final, task="boundary")
    return [always(ACCENT_TYPE, accent), ends, always(BOUNDARY_TONE, tone)]


def interval_of(path, word):
    return [item.text for item in read_textgrid(path).tiers[0].intervals].index(word) + 1


def edit(path, *command):
    grid = parselmouth.read(str(path))
    call(grid, *command)
    grid.save_as_short_text_file(str(path))


def check(path, start, end):
    path.write_bytes(format_textgrid(mark_checked(read_textgrid(path), start, end)))


def move_boundary(path, tiers, old, new):
    """Drag a boundary on the tiers with these numbers."""
    grid = read_textgrid(path)

    def moved(tier):
        shift = {old: new}
        items = (
            i._replace(start=shift.get(i.start, i.start), end=shift.get(i.end, i.end))
            for i in tier.intervals
        )
        return replace(tier, intervals=tuple(items))

    changed = (moved(t) if n in tiers else t for n, t in enumerate(grid.tiers, 1))
    path.write_bytes(format_textgrid(replace(grid, tiers=tuple(changed))))


def column(result, name):
    assert result.failures == []
    return [row[name] for row in result.table("words.csv")]


def stars(result):
    return "".join(mark or "?" for mark in column(result, "prominent"))


class Desk:
    """One sentence, annotated by models that mark every word or none."""

    def __init__(self, folder):
        self.folder, self.out = folder, folder / "out"
        (folder / "in").mkdir()
        self.sound = shutil.copy(SENTENCE, folder / "in" / "a.wav")
        self.input = shutil.copy(SENTENCE.with_suffix(".TextGrid"), folder / "in" / "a.TextGrid")
        self.output = self.out / "a.TextGrid"

    def annotate(self, intercept, inputs=None, out=None, others=None, **options):
        models = [constant_model(intercept), *(others or other_models())]
        return pp.annotate(inputs or self.sound.parent, out or self.out, model=models, **options)

    def marks(self, intercept, *arguments, **options):
        return stars(self.annotate(intercept, *arguments, **options))

    def edit(self, *command, path=None):
        edit(path or self.output, *command)

    def star(self, word, label="*", tier=STARS, path=None):
        path = path or self.output
        edit(path, "Set interval text", tier, interval_of(path, word), label)

    def copies(self):
        """The contents of the files that runs have put aside."""
        files = (self.out / "replaced").rglob("[!.]*")
        return [path.read_bytes() for path in files if path.is_file()]
