"""`words.csv` describes the whole results folder, also after a run on a part of the corpus."""

import csv
from itertools import groupby
from pathlib import Path

from praatprosody.corpus.run import Run
from praatprosody.corpus.sources import Source
from praatprosody.io.atomic import digest, file_digest
from praatprosody.io.tables import ENCODING, Rows

WORDS = "words.csv"


class WordTable:
    """The journal notes which version of each TextGrid the table's rows are of."""

    def __init__(self, run: Run, *, pooled: bool) -> None:
        """Add to the run the folder's other recordings that the table no longer describes.

        Where speakers are `pooled`, so are the other recordings of the run's speakers.
        """
        self.run = run
        table = run.folder.earlier(WORDS) if run.folder else None
        self._before = table.notes.get("rows", {}) if table and not table.worked_on else {}
        # A corpus in another folder changes what `speaker_id` needs to tell speakers apart.
        self._depth = max((source.depth for source in run.sources), default=0)
        same_ids = not (_speakers(run.others) and table and table.notes.get("depth") != self._depth)
        self._now: dict[str, list[str]] = {}
        others, speakers = run.others, _speakers(run.sources)
        self._in_parts = bool(others)
        run.include(
            [
                other
                for other in others
                if not same_ids
                or self._before.get(other.stem) != [other.file, self._digest(other.stem)]
                or (pooled and not other.problem and speakers & _speakers([other]))
            ]
        )

    def add(self, source: Source, textgrid: bytes, rows: list[Rows]) -> None:
        self._now[source.stem] = [source.file, digest(textgrid)]
        for part in rows:
            self.run.append(WORDS, part, place=source.stem if self._in_parts else "")

    def finish(self) -> None:
        """Take over the rows of the TextGrids that this run has left as they were."""
        run, out = self.run, self.run.result.out
        if not (out and self._now):
            return
        left = {s: own for s, own in self._before.items() if s not in self._now and self._digest(s)}
        run.table_notes[WORDS] = {"rows": self._now | left, "depth": self._depth}
        if left:
            self._copy_rows(out / WORDS, {file: stem for stem, (file, _) in left.items()})
            run.say(f"{WORDS} also keeps the rows of the other files: {len(left)}.")

    def _copy_rows(self, path: Path, stems: dict[str, str]) -> None:
        with path.open(encoding=ENCODING, newline="") as file:
            rows = csv.reader(file)
            header = next(rows)
            for name, own in groupby(rows, lambda row: row[0].removeprefix(" ")):
                if name in stems:
                    self.run.append(WORDS, Rows.as_read(header, own), place=stems[name])

    def _digest(self, stem: str) -> str:
        path = self.run.result.out and self.run.result.out / f"{stem}.TextGrid"
        return file_digest(path) if path and path.is_file() else ""


def _speakers(sources: list[Source]) -> set[str]:
    rows = (row for source in sources for row in (source.columns, *source.metadata.values()))
    return {row["speaker"] for row in rows if "speaker" in row}
