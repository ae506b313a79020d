"""The command line: parse, call the Python API, print."""

import sys

from praatprosody.errors import explain
from praatprosody.threads import start_with_one


def main() -> None:
    # Work is shared out by file. BLAS's own threads would only compete, and are slow to start.
    start_with_one()
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    from praatprosody.cli.app import make_app
    from praatprosody.cli.wording import in_shell_terms

    try:
        # On Windows typer would take every argument for a wildcard, also "take[1]" and "\*".
        make_app(sys.argv[1:])(prog_name="praatprosody", windows_expand_args=False)
    except Exception as error:
        print(in_shell_terms(explain(error)), file=sys.stderr)
        sys.exit(2)
