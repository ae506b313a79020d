"""One command's run over a corpus: measure each file, pool by speaker, then do the task."""

import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import TracebackType
from typing import Any, Self, TypeVar, Unpack, cast

from praatprosody import registry
from praatprosody.corpus.analysis import Analysis
from praatprosody.corpus.batch import analyse_batch, size_of
from praatprosody.corpus.cache import Cache, limit_megabytes, user_cache
from praatprosody.corpus.columns import add_columns, note_depth
from praatprosody.corpus.journal import Notes
from praatprosody.corpus.listing import Unused
from praatprosody.corpus.options import CorpusOptions, listed
from praatprosody.corpus.origins import (
    find_results,
    whereabouts,
)
from praatprosody.corpus.outputs import Outputs
from praatprosody.corpus.pairing import as_inputs, find_sources, input_names
from praatprosody.corpus.placing import other_recordings, place
from praatprosody.corpus.progress import progress
from praatprosody.corpus.reading import Reading
from praatprosody.corpus.remarks import about_pauses, about_unused
from praatprosody.corpus.renewing import (
    apply_options,
    column_names,
    last_run,
    remembered,
    take_repaired_pitch,
)
from praatprosody.corpus.sources import Inputs, Source
from praatprosody.corpus.turns import Need
from praatprosody.corpus.workers import Cores, Failure, Workers, core_count
from praatprosody.errors import ProsodyError
from praatprosody.folders import absolute
from praatprosody.speech.speaker import Speaker, Tally
from praatprosody.threads import can_limit

T = TypeVar("T")

_WORTH_A_POOL = 24e6  # bytes of WAV; less is done before workers would have started
_TRIM_SECONDS = 60


class Run(Outputs):
    """Use as ``with Run(...) as run: for source, value in run.analyse(task): ...``.

    `need` says what the command needs of a TextGrid. `default_tracker` applies unless the user
    gives one. `columns` names the fields and metadata, and `input_names` each input.
    With `renews`, `out` is a folder with results for each recording that this run brings up to
    date: it remembers its options, and a recording keeps its place there however it is named.
    `others` are the recordings that have results there, but are not among the inputs.
    """

    def __init__(
        self,
        command: str,
        inputs: Inputs,
        out: str | Path | None,
        *,
        need: Need = "words",
        settings: Mapping[str, Any] = {},
        plugins: Mapping[registry.Kind, Sequence[str]] = {},
        default_tracker: str = registry.DEFAULT_TRACKER,
        renews: bool = False,
        **options: Unpack[CorpusOptions],
    ) -> None:
        self.inputs, self._renews = as_inputs(inputs), renews
        recorded = last_run(command, inputs, out)[1] if renews else {}
        self.remembered = remembered(recorded, options)
        self.options = options = cast(CorpusOptions, {**options, **self.remembered})
        self.input_names = input_names(self.inputs)
        self.reading = Reading(
            need,
            listed(options.get("tier")),
            options.get("channel"),
            listed(options.get("with_tier")),
            registry.full_spec("tracker", options.get("tracker") or default_tracker),
            own_pitch=not options.get("tracker"),
            cache=user_cache() if options.get("cache", True) else None,
            pauses=listed(options.get("pauses")),
        )
        self._cache_limit = limit_megabytes()
        textgrids, pitch, metadata = (
            absolute(path) if path else None
            for path in (options.get("textgrids"), options.get("pitch"), options.get("metadata"))
        )
        self.unused: list[Unused] = []
        found = find_sources(self.inputs, textgrids=textgrids, pitch=pitch, unused=self.unused)
        find_results(found)
        self._moves = place(found, absolute(out), command, options) if renews and out else {}
        find_results(source for source in found if source.recalled and not source.result)
        if need == "sound":
            found = [s for s in found if s.sound is not None or s.textgrid is None] or found
        if not any(source.sound is not None for source in found):
            raise ProsodyError(
                f"{found[0].file}: {found[0].problem}" if found else "Give an input."
            )
        if renews:
            apply_options([source for source in found if not source.problem], options)
            self.reading = replace(self.reading, tier=(), channel=None, pauses=())
            note_depth([source for source in found if not source.problem])
            self.columns = column_names([source for source in found if not source.problem])
        else:
            self.columns = add_columns(found, options.get("fields"), metadata)
        self.found, self.sources = found, [source for source in found if not source.problem]
        given = {name: value for name, value in options.items() if name != "progress"}
        named = [str(item) if isinstance(item, Path) else "objects" for item in self.inputs]
        super().__init__(
            command,
            out,
            settings={"inputs": named, **settings, **given},
            plugins={"tracker": [self.reading.tracker], **plugins},
            overwrite=options.get("overwrite", False),
            inputs=[
                *(file for source in found for file in source.files),
                *filter(None, [metadata]),
            ],
        )
        for source in found:
            if source.problem:
                self.fail(source.file, source.problem)
        self.result.record["unused"] = [{"file": str(f), "cause": why} for f, why in self.unused]
        self.people: set[str] = set()
        self.others: list[Source] = []
        self._current: tuple[Source, str] | None = None
        self._workers = self._choose_workers()

    def __enter__(self) -> Self:
        super().__enter__()
        if self.folder:
            with ExitStack() as stack:
                stack.callback(self._ending.close)
                self.folder.move(self._moves)
                if self._renews:
                    self.others = other_recordings(self.folder, self.sources)
                    take_repaired_pitch(self.folder, [*self.sources, *self.others])
                    note_depth([*self.sources, *(s for s in self.others if not s.problem)])
                stack.pop_all()
        return self

    def include(self, others: Sequence[Source]) -> None:
        """Add some of `others` to the run, so that its tables cover them too."""
        others = [source for source in others if source.file not in self.files]
        for source in (source for source in others if source.problem):
            self.fail(source.file, source.problem)
        if self.folder and (usable := [source for source in others if not source.problem]):
            find_results(usable)
            self.folder.protect(file for source in usable for file in source.files)
            self.sources = sorted([*self.sources, *usable], key=lambda source: source.stem)
            self.columns = column_names(self.sources)
            names = [s.given.get("input") or self.input_names[s.input] for s in self.sources]
            self.input_names = list(dict.fromkeys(names))
            for source, name in zip(self.sources, names, strict=True):
                source.input = self.input_names.index(name)
            self._workers.close()
            self._workers = self._choose_workers()

    @property
    def speakers_known(self) -> bool:
        return "speaker" in self.columns

    def analyse(
        self,
        task: Callable[[Analysis], T],
        *,
        stage: str = "Analysing",
        pool: bool = True,
    ) -> Iterator[tuple[Source, T]]:
        """Yield `task`'s result for each source, in order. A file that fails is noted and left out.

        The task and its result must pickle. `pool=False` is for tasks that use no `Speaker`.
        """
        if not (pool and self.speakers_known and len(self.sources) > 1):
            yield from self._pass(stage, task, self.reading, {})
            return
        # The second pass finds the tracks in the cache, so a run without one gets its own.
        shared = self.result.out if self.options.get("scheduler") else None
        with tempfile.TemporaryDirectory(prefix=".praatprosody-", dir=shared) as scratch:
            reading = replace(self.reading, cache=self.reading.cache or Cache(Path(scratch)))
            yield from self._pass(stage, task, reading, self._pool_speakers(reading))

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        self._workers.close(abruptly=error is not None)
        if error is None:
            self._describe_speakers()
            self.say(*about_pauses(self.files.values()), *about_unused(self.unused))
            if self.remembered:
                kept = ", ".join(
                    f"`{name}=` {_shown(own)}" for name, own in self.remembered.items()
                )
                self.say(f"As the results folder was made: {kept}.")
        super().__exit__(kind, error, _)

    def _notes_on(self, file: str) -> Notes:
        source, digest = self._current or (None, "")
        if not (self._renews and source and source.file == file):
            return {}
        source.given = {**source.given, "input": self.input_names[source.input]}
        return whereabouts(source, self.result.out) | {"digest": digest}

    def _pool_speakers(self, reading: Reading) -> dict[Source, dict[str, Speaker]]:
        totals: dict[str, tuple[str, Tally, Tally]] = {}
        heard = {}
        for source, tallies in self._pass("Tracking pitch", _tallies, reading, {}):
            heard[source] = list(tallies)
            for person, (name, pitch, loudness) in tallies.items():
                if person in totals:
                    pitch, loudness = pitch + totals[person][1], loudness + totals[person][2]
                totals[person] = name, pitch, loudness
        speakers = {person: Speaker.from_tallies(*total) for person, total in totals.items()}
        return {source: {person: speakers[person] for person in heard[source]} for source in heard}

    def _pass(
        self,
        stage: str,
        task: Callable[[Analysis], T],
        reading: Reading,
        speakers: Mapping[Source, Mapping[str, Speaker]],
    ) -> Iterator[tuple[Source, T]]:
        sources, self.sources = self.sources, []
        items = [(source, speakers.get(source, {})) for source in sources]
        quiet, listener = self.options.get("quiet", False), self.options.get("progress")
        trimmed, grown = time.monotonic(), False
        sizes = list(map(size_of, sources))
        with progress(stage, sizes, quiet=quiet, listener=listener) as finished:
            work = partial(analyse_batch, task, reading, self._renews)
            results = self._workers.map(work, items, sizes, finished)
            for source, done in zip(sources, results, strict=True):
                if isinstance(done, Failure):
                    self.fail(source.file, done.message)
                    continue
                self.sources.append(source)
                self.files[source.file] = {"file": source.file, "status": "done", **done.facts}
                self.people.update(done.people)
                grown |= done.tracked
                if grown and time.monotonic() - trimmed > _TRIM_SECONDS:
                    self._trim_cache()
                    trimmed, grown = time.monotonic(), False
                self._current = source, done.digest
                yield source, done.value
        if grown:
            self._trim_cache()

    def _trim_cache(self) -> None:
        if self.reading.cache:
            self.reading.cache.trim(self._cache_limit)

    def _choose_workers(self) -> Workers:
        only_here = any(entry.origin == registry.SCRIPT for entry in self.plugins.values())
        if only_here or not self.sources or any(source.in_memory for source in self.sources):
            return Workers()
        if address := self.options.get("scheduler"):
            from praatprosody.corpus.dask_workers import Cluster

            used = [key for key in self.plugins if key[0] != "backend"]
            return Cluster(address, {key: registry.fingerprint(*key) for key in used})
        jobs = self.options.get("jobs")
        # A plugin from elsewhere may crash, and then only its worker should go down.
        ours = all(entry.built_in for entry in self.plugins.values())
        if jobs is None and ours and sum(map(size_of, self.sources)) < _WORTH_A_POOL:
            jobs = 1
        count = min(jobs or core_count(), len(self.sources))
        apart = count > 1 or (not ours and len(self.sources) > 1) or not can_limit()
        return Cores(count) if apart else Workers()

    def _describe_speakers(self) -> None:
        if self.people and self.reading.need != "sound":
            how = (
                "from the column `speaker`"
                if self.speakers_known
                else "one for each file or word tier (`fields=` can name them)"
            )
            self.result.record["speakers"] = {"count": len(self.people), "found": how}
            self.say(f"Speakers: {len(self.people)}, {how}.")


def _shown(value: object) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)


def _tallies(analysis: Analysis) -> dict[str, tuple[str, Tally, Tally]]:
    return {
        voice.identity.person: (voice.identity.name, *voice.tallies) for voice in analysis.voices
    }
