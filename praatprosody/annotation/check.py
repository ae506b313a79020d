"""The `check` command: what a corpus holds and what is wrong with it, without analysing it."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Unpack

from praatprosody.corpus.findings import NOT_USED, Finding, inspect
from praatprosody.corpus.options import CorpusOptions, Recordings, out_option
from praatprosody.corpus.result import Result
from praatprosody.corpus.run import Run
from praatprosody.declaration import Form, command
from praatprosody.options import Option
from praatprosody.report.check import describe_contents, describe_findings

_QUICK_BYTES = 300e6  # a corpus of this size is read through in a few seconds


@command(
    "check recordings",
    Form("Check folder", "problems", ("tier", "pauses", "fields", "metadata", "thorough")),
    without=["scheduler"],
)
def check(
    inputs: Recordings,
    out: Annotated[
        str | Path | None,
        out_option("Also write every finding to problems.csv here.", required=False),
    ] = None,
    *,
    thorough: Annotated[
        bool,
        Option("Read every sample, also of a large corpus.", label="Read every sound to its end"),
    ] = False,
    **options: Unpack[CorpusOptions],
) -> Result:
    """Report hours, speakers, tiers, unpaired files and problems; the table is `problems.csv`.

    Samples are read through in a small corpus, or with `thorough`. Otherwise only headers are.

    Examples
    --------
    >>> pp.check("examples").failures
    []
    """
    with Run("check", inputs, out, settings={"thorough": thorough}, **options) as run:
        size = sum(file.stat().st_size for s in run.sources for file in s.files if file.exists())
        run.reading = replace(
            run.reading, tracks_all=False, listens=thorough or size < _QUICK_BYTES
        )
        contents = dict(run.analyse(inspect, stage="Checking", pool=False))
        findings = [
            Finding(fate["file"], "Pairing and columns", True, fate["message"])
            for fate in run.files.values()
            if fate["status"] == "failed"
        ]
        for source, own in contents.items():
            findings += own.findings
            run.files[source.file].pop("notes", None)
            for problem in filter(lambda finding: finding.stops, own.findings):
                run.fail(source.file, problem.message)
        findings += [Finding(str(path), NOT_USED, False, cause) for path, cause in run.unused]
        run.unused.clear()  # they are among the findings, so the run need not name them again
        run.say(*describe_contents(list(contents.values()), listened=run.reading.listens))
        run.say(*describe_findings(findings))
        run.result.failures_in_summary = True
        run.write_table("problems.csv", map(Finding._asdict, findings), Finding._fields)
    return run.result
