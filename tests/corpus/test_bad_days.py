"""Crashes, kills, full disks, and a cache that must never be stale."""

import os
import resource
import shutil
import signal
import subprocess
import sys
import time
from contextlib import ExitStack

import numpy as np
import pytest
from making import EXAMPLES, voice, write_sound

import praatprosody as pp

PLUGIN = """
import os, time
from dataclasses import dataclass
import numpy as np
import praatprosody as pp

@dataclass(frozen=True)
class Probe:
    name = "probe"
    f0: float = 100.0
    pause: float = 0.0

    def track(self, recording):
        with open(os.environ["CALLS"], "a") as calls:
            print(os.getpid(), file=calls)
        time.sleep(self.pause * recording.duration)
        if recording.duration == 0.5:
            os._exit(1)
        return pp.PitchTrack(recording.start, np.full(recording.frame_count, self.f0 * 1))

@pp.hookimpl
def praatprosody_pitch_trackers():
    return [Probe]
"""


class Site:
    def __init__(self, folder, cli):
        self.folder, self.cli, self.out = folder, cli, folder / "out"
        self.plugin = folder / "home" / "plugins" / "probe.py"
        self.plugin.parent.mkdir(parents=True)
        self.plugin.write_text(PLUGIN)
        (folder / "calls").touch()
        names = {"PRAATPROSODY_HOME": "home", "PRAATPROSODY_CACHE": "cache", "CALLS": "calls"}
        self.env = {name: str(folder / place) for name, place in names.items()}
        for number in range(8):
            write_sound(folder / "in" / f"{number}.wav", voice(100 + number))

    def arguments(self, tracker="probe"):
        return ["annotate", self.folder / "in", "--out", self.out, "--tracker", tracker]

    def annotate(self, *more, tracker="probe", **options):
        return self.cli(*self.arguments(tracker), *more, env=self.env, **options)

    def start(self, *arguments, env=None):
        command = [sys.executable, "-m", *map(str, arguments)]
        environment = os.environ | self.env | (env or {})
        return subprocess.Popen(
            command,
            env=environment,
            stderr=subprocess.PIPE,
            start_new_session=True,
            # Tests that a shell runs in the background would pass on its deafness to Ctrl-C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )

    @property
    def calls(self):
        return (self.folder / "calls").read_text().split()

    @property
    def done(self):
        return sorted(path.stem for path in self.out.glob("*.TextGrid"))


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture
def site(tmp_path, cli):
    return Site(tmp_path, cli)


def test_the_cache_tracks_again_only_what_has_changed(site):
    for number in range(1, 8):
        (site.folder / "in" / f"{number}.wav").unlink()
    sound = site.folder / "in" / "0.wav"
    site.annotate()
    site.annotate("--coder", "intsint")
    assert len(site.calls) == 1
    before = sound.stat()
    write_sound(sound, voice(200))
    os.utime(sound, ns=(before.st_atime_ns, before.st_mtime_ns))
    site.annotate()
    site.annotate(tracker="probe:f0=120")
    site.plugin.write_text(PLUGIN.replace("* 1", "* 2"))
    site.annotate()
    assert len(site.calls) == 4
    for entry in (site.folder / "cache").rglob("*.npz"):
        entry.write_bytes(entry.read_bytes()[:100])
    site.annotate()
    assert len(site.calls) == 5


def test_the_cache_is_bounded_and_can_be_cleared(site, monkeypatch):
    monkeypatch.setenv("PRAATPROSODY_CACHE", site.env["PRAATPROSODY_CACHE"])
    monkeypatch.setenv("PRAATPROSODY_CACHE_MB", "0.006")
    pp.annotate(site.folder / "in")
    held = pp.cache_info()
    assert 0 < held.entries < 8 and held.megabytes <= 0.006
    assert f"{held.entries} entries" in site.cli("cache", "info").stdout
    site.cli("cache", "clear")
    assert pp.cache_info().entries == 0


def test_two_runs_at_once_share_the_cache(site):
    command = ["praatprosody", "annotate", site.folder / "in", "--out"]
    runs = [site.start(*command, site.folder / name) for name in ("one", "two")]
    assert [(run.communicate()[1], run.returncode) for run in runs] == [(b"", 0)] * 2
    one, two = (site.folder / name / "words.csv" for name in ("one", "two"))
    assert one.read_bytes() == two.read_bytes()


def test_a_crash_costs_its_own_file_only(site):
    write_sound(site.folder / "in" / "3.wav", voice(100, 0.5))
    assert site.annotate("--jobs", 2, status=1).stderr.startswith("3.wav: The analysis crashed")
    assert site.done == list("0124567")


def test_a_crash_does_not_cost_the_other_files_of_its_batch(site):
    for number in range(60):
        write_sound(
            site.folder / "in" / f"{number}.wav", voice(100 + number, 0.5 if number == 30 else 0.2)
        )
    assert site.annotate("--jobs", 2, status=1).stderr.count("crashed") == 1
    assert len(site.done) == 59


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_after_an_interruption_the_same_command_finishes_the_rest(site, how):
    # One worker can do all the rest while the other starts, so the last file takes long.
    write_sound(site.folder / "in" / "7.wav", np.tile(voice(107), 15))
    run = site.start("praatprosody", *site.arguments("probe:pause=0.2"), "--jobs", 2)
    wait_until(lambda: site.done)
    os.killpg(run.pid, how)
    assert b"Traceback" not in run.communicate()[1]
    early = {name: (site.out / f"{name}.TextGrid").read_bytes() for name in site.done}
    assert len(early) < 8
    site.annotate("--jobs", 2, tracker="probe:pause=0.2")
    assert site.done == list("01234567")
    assert all((site.out / f"{name}.TextGrid").read_bytes() == early[name] for name in early)
    assert len(site.calls) <= 8 + 2  # only the files in hand were tracked twice


def test_after_a_full_disk_the_same_command_finishes_the_rest(site):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000))

    shutil.copy(EXAMPLES / "english" / "austen_0870.wav", site.folder / "in" / "3.wav")

    assert "File too large" in site.annotate(tracker="fast", status=1, preexec_fn=small_disk).stderr
    early = {path: path.read_bytes() for path in site.out.glob("*.TextGrid")}
    assert 0 < len(early) < 8
    site.annotate(tracker="fast")
    assert all(path.read_bytes() == content for path, content in early.items())
    assert len(list(site.out.iterdir())) == 8 + 4


def test_a_cluster_survives_a_killed_worker_and_refuses_other_plugins(site):
    from distributed import Client

    with ExitStack() as stack:

        def start(*arguments, **options):
            process = stack.enter_context(
                site.start("dask", *arguments, "--no-dashboard", **options)
            )
            stack.callback(process.kill)
            return process

        file = site.folder / "scheduler.json"
        local = (
            "--host",
            "127.0.0.1",
            "--dashboard-address",
            "127.0.0.1:0",
            "--scheduler-file",
            file,
        )
        start("scheduler", "--port", 0, *local)
        workers = [start("worker", "--no-nanny", "--nthreads", 1, *local) for _ in range(2)]
        client = stack.enter_context(Client(scheduler_file=file, timeout=120))
        client.wait_for_workers(2, timeout=120)
        cluster = ("--scheduler", client.scheduler.address)

        run = site.start("praatprosody", *site.arguments("probe:pause=0.3"), *cluster)
        wait_until(lambda: str(workers[0].pid) in site.calls)
        workers[0].kill()
        assert (run.communicate()[1], run.returncode) == (b"", 0)
        assert set(site.calls) == {str(worker.pid) for worker in workers}
        from_cluster = (site.out / "words.csv").read_bytes()
        site.annotate("--no-cache", "--jobs", 1)
        assert (site.out / "words.csv").read_bytes() == from_cluster

        shutil.rmtree(site.out)
        site.plugin.write_text(PLUGIN.replace("* 1", "* 2"))
        assert 'plugin "probe" is different' in site.annotate(*cluster, status=1).stderr
        site.plugin.write_text(PLUGIN.replace('"probe"', '"new"'))
        assert 'plugin "new" is missing' in site.annotate(*cluster, tracker="new", status=1).stderr
        assert site.done == []
