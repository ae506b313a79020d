"""The command line: parse, call the Python API, print."""

import os
import sys

from praatprosody.errors import explain


def main() -> None:
    # Work is shared out by file. BLAS's own threads would only compete, and are slow to start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    from praatprosody.cli.app import app

    try:
        app(prog_name="praatprosody")
    except Exception as error:
        print(explain(error), file=sys.stderr)
        sys.exit(2)
