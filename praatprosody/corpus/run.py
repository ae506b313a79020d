"""One command's run over a corpus: measure each file, pool by speaker, then do the task."""

import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import TracebackType
from typing import Any, NamedTuple, TypeVar, Unpack

from praatprosody import registry
from praatprosody.corpus.analysis import Analysis
from praatprosody.corpus.cache import Cache, limit_megabytes, user_cache
from praatprosody.corpus.columns import add_columns
from praatprosody.corpus.listing import Unused
from praatprosody.corpus.options import CorpusOptions, listed
from praatprosody.corpus.origins import return_to_originals
from praatprosody.corpus.outputs import Outputs
from praatprosody.corpus.pairing import as_inputs, find_sources, input_names
from praatprosody.corpus.progress import progress
from praatprosody.corpus.reading import Reading
from praatprosody.corpus.remarks import about_pauses, about_unused, pause_facts
from praatprosody.corpus.sources import Inputs, Source
from praatprosody.corpus.turns import Need
from praatprosody.corpus.workers import Cores, Failure, Workers, core_count
from praatprosody.errors import ProsodyError
from praatprosody.folders import absolute
from praatprosody.speech.speaker import Speaker, Tally

T = TypeVar("T")

_WORTH_A_POOL = 24e6  # bytes of WAV; less is done before workers would have started
_FILE_OVERHEAD = 200_000  # what any file costs, in bytes of WAV
_COMPRESSION = {".wav": 1, ".aif": 1, ".aiff": 1, ".flac": 3}
_TRIM_SECONDS = 60


class Run(Outputs):
    """Use as ``with Run(...) as run: for source, value in run.analyse(task): ...``.

    `need` says what the command needs of a TextGrid. `default_tracker` applies unless the user
    gives one. `columns` names the fields and metadata, and `input_names` each input.
    With `renews`, a results folder that is both input and `out` is made again from its corpus.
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
        self.options, self.inputs = options, as_inputs(inputs)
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
        if renews and out:
            return_to_originals(found, absolute(out))
        if need == "sound":
            found = [s for s in found if s.sound is not None or s.textgrid is None] or found
        if not any(source.sound is not None for source in found):
            raise ProsodyError(
                f"{found[0].file}: {found[0].problem}" if found else "Give an input."
            )
        self.columns = add_columns(found, options.get("fields"), metadata)
        self.sources = [source for source in found if not source.problem]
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
        self._workers = self._choose_workers()

    @property
    def speakers_known(self) -> bool:
        return "speaker" in self.columns

    def analyse(
        self, task: Callable[[Analysis], T], *, stage: str = "Analysing", pool: bool = True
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
        super().__exit__(kind, error, _)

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
        with progress(stage, list(map(_size, sources)), quiet=quiet, listener=listener) as finished:
            results = self._workers.map(partial(_do, task, reading), items, finished)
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
        if jobs is None and ours and sum(map(_size, self.sources)) < _WORTH_A_POOL:
            return Workers()
        count = min(jobs or core_count(), len(self.sources))
        return Cores(count) if count > 1 or (not ours and len(self.sources) > 1) else Workers()

    def _describe_speakers(self) -> None:
        if self.people and self.reading.need != "sound":
            how = (
                "from the column `speaker`"
                if self.speakers_known
                else "one for each file or word tier (`fields=` can name them)"
            )
            self.result.record["speakers"] = {"count": len(self.people), "found": how}
            self.say(f"Speakers: {len(self.people)}, {how}.")


class _Done(NamedTuple):
    value: Any
    facts: dict[str, Any]
    people: list[str]
    tracked: bool


def _do(
    task: Callable[[Analysis], Any], reading: Reading, item: tuple[Source, Mapping[str, Speaker]]
) -> _Done:
    analysis = Analysis(item[0], reading, item[1])
    value = task(analysis)
    voices = vars(analysis).get("voices", [])
    heard = [voice for voice in voices if voice.words or voice.turns.speech is None]
    facts: dict[str, Any] = {"pitch": analysis.pitch_source} if analysis.pitch_source else {}
    if analysis.pitch_source and analysis.uses_own_pitch:
        analysis.notes.append("Your own pitch was used, not a tracker's.")
    if voices and analysis.audio.channels > 1:
        measured = [voice for voice in voices if "channel" in vars(voice)]
        facts["channels"] = {v.turns.tier or "sound": v.channel.number or "mix" for v in measured}
    facts |= pause_facts([voice.turns for voice in voices])
    if analysis.notes:
        facts["notes"] = list(dict.fromkeys(analysis.notes))
    return _Done(value, facts, [voice.identity.person for voice in heard], analysis.tracked)


def _tallies(analysis: Analysis) -> dict[str, tuple[str, Tally, Tally]]:
    return {
        voice.identity.person: (voice.identity.name, *voice.tallies) for voice in analysis.voices
    }


def _size(source: Source) -> int:
    known = isinstance(source.sound, Path) and source.sound.exists()
    weight = _COMPRESSION.get(source.sound.suffix.lower(), 10) if known else 0
    return _FILE_OVERHEAD + (weight * source.sound.stat().st_size if known else 0)
