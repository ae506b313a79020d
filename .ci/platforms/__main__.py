"""python run.py platforms [SUITE...]: test on what users have. See docs/platforms.md."""

import os
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import locket
import praat
import wheels
import wine
from platformdirs import user_cache_path
from processes import Failed, Unavailable, stopping

SUITES = {
    "praat-6.4": partial(praat.test, "trixie", "6.4"),
    "praat-7": partial(praat.test, "sid", "7"),
    "wine": wine.test,
    "wheels": wheels.test,
}


def run(name: str, cache: Path) -> bool:
    """Run a suite, say how it went, and return whether it failed."""
    started = time.monotonic()
    try:
        with locket.lock_file(str(cache / f"{name}.lock"), timeout=0):
            verdict, said = "passed", SUITES[name](cache / name)
    except Failed as error:
        verdict, said = "FAILED", str(error)
    except (Unavailable, OSError) as error:
        verdict, said = "NOT RUN", str(error)
    except locket.LockError:
        verdict, said = "NOT RUN", f"Another run is using {cache}."
    print(f"{name}: {verdict} ({time.monotonic() - started:.0f} s)\n{said}\n", flush=True)
    return verdict == "FAILED"


def main(names: list[str]) -> None:
    if not set(names) <= set(SUITES):
        sys.exit(f"The suites are {', '.join(SUITES)}.")
    chosen = os.environ.get("PRAATPROSODY_PLATFORMS")
    cache = Path(chosen).resolve() if chosen else user_cache_path("praatprosody-platforms")
    cache.mkdir(parents=True, exist_ok=True)
    print(f"Running {', '.join(names)}. Downloads are kept in {cache}\n", flush=True)
    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    # All at once, so that one suite's tests run while another waits for a download or a window.
    with ThreadPoolExecutor(len(names)) as threads:
        outcomes = list(threads.map(partial(run, cache=cache), names))
    if stopping.is_set():
        sys.exit("Interrupted.")
    if any(outcomes):
        sys.exit(f"Failed: {', '.join(n for n, bad in zip(names, outcomes, strict=True) if bad)}.")


main(list(dict.fromkeys(sys.argv[1:] or SUITES)))
