"""Real Praat with the installed plugin, headless or in windows on Xvfb.

PRAATPROSODY_TEST_PRAAT names the program, if it is not the `praat` on the path.
"""

import os
import re
import signal
import subprocess
import time
from contextlib import ExitStack
from functools import cache
from itertools import count
from pathlib import Path
from unittest import mock

from praatprosody.io.textgrid import read_textgrid
from praatprosody.praat.installer import install
from praatprosody.praat.reply import literal, praat_text


def wait_until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.1)
    return result


def line(command, *arguments):
    return f"{command}: {', '.join(map(literal, arguments))}"


@cache
def version_of(program):
    said = subprocess.run([program, "--version"], capture_output=True, text=True, check=True).stdout
    return tuple(map(int, re.search(r"(\d+)\.(\d+)", said).groups()))


class Praat:
    """A home of its own, with an awkward name, in which the plugin is installed."""

    def __init__(self, folder, program, cli):
        self.folder, self.program, self.cli = folder, program, cli
        self.home = folder / "it's a $HOME ʃ"
        self.home.mkdir()
        self.path = os.environ.get("PRAATPROSODY_TEST_PRAAT") or program("praat")
        self.version = version_of(self.path)
        self.preferences = self.home / (".config/praat" if self.version >= (7,) else ".praat-dir")
        self.plugin = self.preferences / "plugin_praatprosody"
        self.env = {
            "HOME": str(self.home),
            "XDG_CONFIG_HOME": str(self.home / ".config"),
            "PRAATPROSODY_HOME": str(self.home / "data"),
            "LC_ALL": "C.UTF-8",
        }
        with mock.patch.dict(os.environ, self.env):  # a new process would import every command
            install()
        self._scripts = 0

    def shell(self, *arguments, **options):
        return self.cli(*arguments, env=self.env, **options)

    def command(self, name, *arguments):
        return line("runScript", self.plugin / f"{name}.praat", *arguments)

    def script(self, *lines):
        self._scripts += 1
        path = self.folder / f"script{self._scripts}.praat"
        path.write_bytes(praat_text("\n".join([*lines, ""])))
        return path

    def run(self, *lines, fails=False, trusted=True):
        """Return what the script printed, or its error."""
        trust = ["--FULL-TRUST"] if trusted and self.version >= (7,) else []
        command = [self.path, *trust, "--run", self.script(*lines)]
        done = subprocess.run(command, env=os.environ | self.env, capture_output=True, text=True)
        assert bool(done.returncode) == fails, done.stdout + done.stderr
        assert not list(self.home.glob("*praatprosody-job*"))
        return done.stderr if fails else done.stdout

    def results(self, *lines):
        """Run a script, and save each object that is selected at its end, by its full name."""
        folder = self.folder / f"results{self._scripts}"
        folder.mkdir()
        self.said = self.run(
            *lines,
            "chosen# = selected# ()",
            "for i to size (chosen#)",
            "selectObject: chosen# [i]",
            f'Save as binary file: {literal(folder)} + "/" + selected$ ()',
            "endfor",
        )
        return {path.name: path for path in folder.iterdir()}


def opened(*paths):
    """Lines that read files, and select them all."""
    reads = [f"object{i} = {line('Read from file', path)}" for i, path in enumerate(paths)]
    return "\n".join(
        [*reads, "selectObject: " + ", ".join(f"object{i}" for i in range(len(paths)))]
    )


class Desktop(ExitStack):
    """Praat in windows, without a window manager. `asked` has Praat 7's requests for trust."""

    def __init__(self, praat, *lines, picture=False):
        super().__init__()
        self.praat, self.xdotool, self._lines = praat, praat.program("xdotool"), lines
        # Without -noreset, the end of each xdotool restarts the server under a starting Praat.
        xvfb = [praat.program("Xvfb"), "-noreset", "-displayfd", "1", "-screen", "0", "1366x768x24"]
        display = self._start(xvfb, stdout=subprocess.PIPE).stdout.readline().decode().strip()
        self.env = os.environ | praat.env | {"DISPLAY": f":{display}", "NO_AT_BRIDGE": "1"}
        self._ready, self.asked = praat.folder / "ready", set()
        for stale in praat.preferences.glob("pid*"):  # Praat would signal that process
            stale.unlink()
        hide = [] if picture else ["--hide-picture"]
        self._process = self._start([praat.path, *hide], env=self.env)

    def __enter__(self):
        try:
            self.window("Praat Objects")
            self.send(*self._lines)
        except BaseException:
            self.close()
            raise
        return self

    def _start(self, command, **options):
        process = self.enter_context(
            subprocess.Popen(command, stderr=subprocess.DEVNULL, **options)
        )
        self.callback(process.terminate)
        return process

    def _listens(self):
        """The signal that announces a message ends a Praat that has not started, or is busy."""
        status = Path(f"/proc/{self._process.pid}/status").read_text()
        caught = int(re.search(r"SigCgt:\s*(\w+)", status)[1], 16)
        return caught >> (signal.SIGUSR1 - 1) & 1 and "(sleeping)" in status

    def wait(self, condition, *, or_error=False):
        """Wait, and meanwhile trust any script that asks, with the last of the three buttons."""
        polls = count(1)

        def attend():
            if next(polls) % 8:  # looking for windows costs more than most conditions
                return False
            for window in self.find("Praat Trust"):
                self._click(window, 300, -100)
                self.asked.add(window)
            return or_error and self._errors()

        return wait_until(lambda: condition() or attend())

    def x(self, *arguments):
        command = [self.xdotool, *map(str, arguments)]
        return subprocess.run(command, env=self.env, capture_output=True, text=True).stdout

    def find(self, title):
        return self.x("search", "--onlyvisible", "--name", title).split()

    def window(self, title):
        return self.wait(lambda: self.find(title))[-1]

    def focus(self, title):
        window = self.window(title)
        self.x("windowraise", window, "windowfocus", "--sync", window)
        self.send()  # GTK lays a window out after it has appeared
        return window

    def click(self, title, x, y):
        """Negative places count from the right and the bottom."""
        return self._click(self.focus(title), x, y)

    def _click(self, window, x, y):
        size = dict(
            row.split("=") for row in self.x("getwindowgeometry", "--shell", window).split()
        )
        x, y = x % int(size["WIDTH"]), y % int(size["HEIGHT"])
        self.x("mousemove", "--window", window, x, y, "click", 1)
        return window

    def type(self, title, x, y, text):
        self.click(title, x, y)
        self.x("type", "--delay", 2, text)

    def press(self, title, x=465, y=-30):
        """Click a button that closes its window, by default OK."""
        window = self.click(title, x, y)
        self.wait(lambda: window not in self.find(title))

    def choose(self, title, menu, *keys):
        """Open a window's menu by its number, and walk to a command."""
        self.focus(title)
        before = set(self.find(""))
        self.click(title, 18, 14)
        self.wait(lambda: set(self.find("")) - before)
        self.x("key", "--delay", 50, *["Right"] * (menu - 1), *keys, "Return")

    def send(self, *lines):
        """Run a script as `praat --FULL-TRUST --send` does, which hangs outside its own suite."""
        self._ready.unlink(missing_ok=True)
        script = self.praat.script(*lines)
        message = self.praat.preferences / (
            "Message.txt" if self.praat.version >= (7,) else "message"
        )
        ready = line("writeFile", self._ready, "")
        message.write_bytes(praat_text(f"{line('runScript', script)}\n{ready}\n# --FULL-TRUST\n"))
        self.wait(self._listens)
        self._process.send_signal(signal.SIGUSR1)
        self.wait(self._ready.exists, or_error=True)
        assert self._ready.exists(), "Praat shows an error"

    def _errors(self):
        """Only an error's dialog has no title."""
        windows = self.x("search", "--onlyvisible", "--class", ".").split()
        return [own for own in windows if self.x("getwindowname", own) == "\n"]

    def dismiss_error(self):
        dialog = self.wait(self._errors)[0]
        self.x("windowfocus", "--sync", dialog, "key", "Return")
        self.wait(lambda: dialog not in self._errors())

    def ask(self, *lines):
        """Return the `answer$` that these lines make."""
        path = self.praat.folder / "answer"
        self.send(*lines, f'{line("writeFile", path)}, "ʃ", answer$')
        content = path.read_bytes()
        return content.decode("utf-16" if content.startswith(b"\xfe\xff") else "utf-8")[1:]

    def grid(self, name):
        path = self.praat.folder / "seen.TextGrid"
        self.send(line("selectObject", f"TextGrid {name}"), line("Save as text file", path))
        return read_textgrid(path)
