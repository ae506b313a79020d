"""Any sequence of edits, moves, copies and commands keeps a person's marks, and invents none.

The models say the same of every word and change from run to run, so a mark that is wrongly taken
for the person's shows as soon as a model disagrees with it.
"""

import shutil
import tempfile
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

import soundfile
from correcting import (
    BOUNDARIES,
    STARS,
    TYPES,
    WORDS,
    check,
    constant_model,
    edit,
    move_boundary,
    other_models,
)
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule
from making import EXAMPLES, write_grid

import praatprosody as pp
from praatprosody.io.textgrid import read_textgrid

COUNT = 4  # words in a recording
SENTENCES = ["austen_0880", "austen_0930", "austen_0870", "austen_0890", "austen_0920"]
LABELS = {STARS: ["", "*", "?"], TYPES: ["H*", "L*", "L+H*"], BOUNDARIES: ["", "L%", "H%"]}

folders = st.sampled_from(["out", "two"])
recordings = st.integers(0, 1)
models = st.tuples(*map(st.sampled_from, ([-1, 1], ["H*", "L*"], [-1, 1], ["L%", "H%"])))


@dataclass
class Person:
    """What the person has said about one recording in one folder, by tier and word."""

    edits: dict = field(default_factory=dict)
    confirmed: dict = field(default_factory=dict)
    touched: set = field(default_factory=set)  # since the last run
    checked: set = field(default_factory=set)

    def labels(self, star, accent, final, tone):
        """Return the tiers that a run with these models must write."""
        found = {}
        for word in range(COUNT):
            said = {
                tier: own for (tier, i), own in (self.confirmed | self.edits).items() if i == word
            }
            mark = said.get(STARS, "*" if star > 0 else "")
            if (TYPES, word) in self.edits and (STARS, word) not in self.edits and not mark:
                mark = "*"
            if bool(self.confirmed.get((TYPES, word))) != (mark == "*"):
                self.confirmed.pop((TYPES, word), None)
            own = (self.confirmed | self.edits).get((TYPES, word))
            found[STARS, word] = mark
            found[TYPES, word] = own or (accent if mark == "*" else "")
            found[BOUNDARIES, word] = said.get(BOUNDARIES, tone if final > 0 else "")
        return found


@dataclass
class Recording:
    name: str
    words: list
    moved: str = ""  # where its boundaries were changed; in two places they would clash


class Study(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.top = Path(tempfile.mkdtemp())
        self.corpus, self.numbers = self.top / "corpus", count()
        self.places = {name: self.top / name for name in ("out", "two")}
        self.people = {name: defaultdict(Person) for name in self.places}
        self.results = {name: {} for name in self.places}  # each recording's name there
        self.stale = set()  # the folders that have not seen the corpus since it was changed
        self.unused = list(SENTENCES)
        self.recordings = [self.record("a"), self.record("sub/b")]

    def teardown(self):
        shutil.rmtree(self.top)

    def record(self, name):
        sound = EXAMPLES / "english" / f"{self.unused.pop(0)}.wav"
        words = read_textgrid(sound.with_suffix(".TextGrid")).tiers[0].labelled[:COUNT]
        samples, rate = soundfile.read(sound)
        write_grid(self.corpus / f"{name}.TextGrid", 2, {"words": words})
        soundfile.write(self.corpus / f"{name}.wav", samples[: 2 * rate], rate)
        return Recording(name, [word.text for word in words])

    def path(self, folder, number):
        name = self.results[folder].get(number)
        return name and self.places[folder] / f"{name}.TextGrid"

    def shown(self, path):
        tiers = read_textgrid(path).tiers
        places = [i for i, item in enumerate(tiers[0].intervals) if item.text]
        marks = {
            (tier, word): tiers[tier - 1].intervals[place].text
            for tier in LABELS
            for word, place in enumerate(places)
        }
        return marks, places, tiers[0].labelled

    def run(self, inputs, folder, said, numbers=(0, 1), **options):
        out, (star, *others) = self.places[folder], said
        edited = [
            self.path(folder, number).read_bytes()
            for number in self.results[folder]
            if self.people[folder][number].touched and number in numbers
        ]
        chosen = [constant_model(star), *other_models(*others)]
        result = pp.annotate(inputs, out, model=chosen, **options)
        assert result.failures == []
        everything = {path.read_bytes() for path in out.rglob("*.TextGrid")}
        assert everything >= set(edited)
        self.results[folder] = {n: own.name for n, own in enumerate(self.recordings)}
        self.stale.discard(folder)
        rows = result.table("words.csv")
        assert len(rows) == 2 * COUNT
        for number, own in enumerate(self.recordings):
            person, marks = self.people[folder][number], self.shown(self.path(folder, number))[0]
            if f"{own.name}.TextGrid" in result.outputs:
                assert marks == person.labels(*said)
                person.touched = set()
            mine = [row for row in rows if row["file"] == f"{own.name}.wav"]
            assert [row["word"] for row in mine] == own.words
            assert [row["checked"] == "1" for row in mine] == [
                i in person.checked for i in range(COUNT)
            ]
            values = [{"": "0", "*": "1", "?": ""}[marks[STARS, i]] for i in range(COUNT)]
            assert [row["prominent"] for row in mine] == values

    @initialize(said=models)
    def begin(self, said):
        for folder in self.places:
            self.run(self.corpus, folder, said)

    @rule(folder=folders, said=models, given=st.sampled_from(["corpus", "itself", "one", "above"]))
    def annotate(self, folder, said, given):
        one = self.corpus / f"{self.recordings[1].name}.wav"
        inputs = {"itself": self.places[folder], "one": one, "above": self.top}.get(given)
        inputs = inputs if inputs and folder not in self.stale else self.corpus
        self.run(inputs, folder, said, [1] if inputs == one else [0, 1])

    @rule(said=models)
    def annotate_one_folder_into_the_other(self, said):
        self.run(self.corpus, "out", said)
        for number in range(2):
            theirs, own = self.people["out"][number], self.people["two"][number]
            own.edits |= theirs.edits
            own.confirmed |= theirs.confirmed
            own.checked |= theirs.checked
        self.run(self.places["out"], "two", said)

    @rule(said=models)
    def start_again(self, said):
        for folder in self.places:
            for person in self.people[folder].values():
                person.edits, person.confirmed, person.checked = {}, {}, set()
            self.run(self.corpus, folder, said, overwrite=True)

    # In each folder the person works on other words, so that they never contradict themselves.
    @rule(
        number=recordings,
        word=st.integers(0, COUNT - 1),
        tier=st.sampled_from(list(LABELS)),
        choice=st.integers(0, 1),
    )
    def correct(self, number, word, tier, choice):
        folder = ["out", "two"][word % 2]
        path, person = self.path(folder, number), self.people[folder][number]
        if path and (tier, word) not in person.touched:
            marks, places, _ = self.shown(path)
            label = [own for own in LABELS[tier] if own != marks[tier, word]][choice]
            edit(path, "Set interval text", tier, places[word] + 1, label)
            person.edits[tier, word] = label
            person.touched.add((tier, word))

    @rule(number=recordings, word=st.integers(0, COUNT - 1))
    def check(self, number, word):
        folder = ["out", "two"][word % 2]
        if path := self.path(folder, number):
            person, (marks, _, words) = self.people[folder][number], self.shown(path)
            check(path, *words[word][:2])
            person.confirmed |= {(tier, word): marks[tier, word] for tier in LABELS}
            person.checked.add(word)
            person.touched.add("checked")

    @rule(number=recordings, word=st.integers(0, 1), share=st.sampled_from([-0.7, 0.7]))
    def move_a_boundary(self, number, word, share):
        own, path = self.recordings[number], self.path("out", number)
        if path and own.moved != "corpus" and "moved" not in self.people["out"][number].touched:
            left, right = self.shown(path)[2][word : word + 2]
            if left.end == right.start:
                length = right.end - right.start if share > 0 else left.end - left.start
                move_boundary(path, [WORDS], left.end, round(left.end + share * length, 4))
                own.moved = "out"
                self.people["out"][number].touched.add("moved")

    @rule(number=recordings, tier=st.sampled_from(list(LABELS)), said=models)
    def correct_a_word_and_move_its_end(self, number, tier, said):
        self.correct(number, 0, tier, 0)
        self.move_a_boundary(number, 0, 0.9)
        self.run(self.corpus, "out", said)

    @rule(number=recordings, shift=st.sampled_from([0.05, 0.15]))
    def align_again(self, number, shift):
        own = self.recordings[number]
        path = self.corpus / f"{own.name}.TextGrid"
        words = read_textgrid(path).tiers[0].labelled
        if own.moved != "out" and words[-1].end + shift < 2:
            moved = [(round(a + shift, 2), round(b + shift, 2), text) for a, b, text in words]
            write_grid(path, 2, {"words": moved})
            own.moved = "corpus"

    def rename(self, old, new):
        (self.corpus / new).parent.mkdir(exist_ok=True)
        for suffix in (".wav", ".TextGrid"):
            (self.corpus / f"{old}{suffix}").rename(self.corpus / f"{new}{suffix}")
        self.stale = set(self.places)

    @rule(number=recordings)
    def rename_a_recording(self, number):
        own, name = self.recordings[number], f"take{next(self.numbers)}"
        self.rename(own.name, name)
        own.name = name

    @rule()
    def swap_the_names(self):
        one, other = self.recordings
        for old, new in ((one.name, "x"), (other.name, one.name), ("x", other.name)):
            self.rename(old, new)
        one.name, other.name = other.name, one.name

    @rule(number=recordings, said=models)
    def record_again(self, number, said):
        if self.unused:
            for folder in sorted(self.stale):
                self.run(self.corpus, folder, said)
            self.recordings[number] = self.record(self.recordings[number].name)
            for folder, people in self.people.items():
                people[number] = Person(touched=people[number].touched)
                self.run(self.corpus, folder, said)

    @rule()
    def move_the_corpus(self):
        self.corpus = self.corpus.rename(self.top / f"corpus{next(self.numbers)}")
        self.stale = set(self.places)

    @rule(folder=folders)
    def copy_a_folder(self, folder):
        copy = self.top / f"results{next(self.numbers)}"
        self.places[folder] = shutil.copytree(self.places[folder], copy)

    @rule(folder=folders)
    def save_the_table_from_excel(self, folder):
        table = self.places[folder] / "words.csv"
        table.write_bytes(table.read_bytes().replace(b",", b";"))

    @rule(folder=folders)
    def run_other_commands(self, folder):
        if folder not in self.stale:
            pp.melody.code(self.corpus, self.places[folder])
            pp.track_pitch(self.corpus, self.places[folder], format="csv")


TestStudy = Study.TestCase
TestStudy.settings = settings(
    max_examples=12,
    phases=[Phase.generate],
    stateful_step_count=25,
    suppress_health_check=list(HealthCheck),
)
