"""Real Praat with the installed plugin, headless or in windows on Xvfb."""

import os
import subprocess
import time
from contextlib import ExitStack

from praatprosody.io.textgrid import read_textgrid
from praatprosody.praat.reply import literal, praat_text


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)
    return result


def line(command, *arguments):
    return f"{command}: {', '.join(map(literal, arguments))}"


class Praat:
    """A home of its own, with an awkward name, in which the plugin is installed."""

    def __init__(self, folder, program, cli):
        self.folder, self.program, self.cli = folder, program, cli
        self.home = folder / "it's a $HOME ʃ"
        self.home.mkdir()
        self.plugin = self.home / ".praat-dir" / "plugin_praatprosody"
        self.env = {
            "HOME": str(self.home),
            "XDG_CONFIG_HOME": "",
            "PRAATPROSODY_HOME": str(self.home / "data"),
            "LC_ALL": "C.UTF-8",
        }
        self.shell("praat", "install")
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

    def run(self, *lines, fails=False):
        """Return what the script printed, or its error."""
        command = [self.program("praat"), "--run", self.script(*lines)]
        done = subprocess.run(command, env=os.environ | self.env, capture_output=True, text=True)
        assert bool(done.returncode) == fails, done.stdout + done.stderr
        assert not list(self.home.glob(".praatprosody-job*"))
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
    """Praat in windows, without a window manager."""

    def __init__(self, praat, *lines, picture=False):
        super().__init__()
        self.praat, self.xdotool = praat, praat.program("xdotool")
        xvfb = [praat.program("Xvfb"), "-displayfd", "1", "-screen", "0", "1280x900x24"]
        display = self._start(xvfb, stdout=subprocess.PIPE).stdout.readline().decode().strip()
        self.env = os.environ | praat.env | {"DISPLAY": f":{display}", "NO_AT_BRIDGE": "1"}
        self._ready = praat.folder / "ready"
        script = praat.script(*lines, line("writeFile", self._ready, ""))
        hide = [] if picture else ["--hide-picture"]
        self._start([praat.program("praat"), *hide, "--new-send", script], env=self.env)

    def __enter__(self):
        wait_until(self._ready.exists)
        self.window("Praat Objects")
        return self

    def _start(self, command, **options):
        process = self.enter_context(
            subprocess.Popen(command, stderr=subprocess.DEVNULL, **options)
        )
        self.callback(process.terminate)
        return process

    def x(self, *arguments):
        command = [self.xdotool, *map(str, arguments)]
        return subprocess.run(command, env=self.env, capture_output=True, text=True).stdout

    def find(self, title):
        return self.x("search", "--onlyvisible", "--name", title).split()

    def window(self, title):
        return wait_until(lambda: self.find(title))[-1]

    def click(self, title, x, y):
        """Negative places count from the right and the bottom."""
        window = self.window(title)
        self.x("windowraise", window)
        time.sleep(0.3)  # GTK lays a window out after it has appeared
        size = dict(
            row.split("=") for row in self.x("getwindowgeometry", "--shell", window).split()
        )
        x, y = x % int(size["WIDTH"]), y % int(size["HEIGHT"])
        self.x("mousemove", "--window", window, x, y, "click", 1)
        return window

    def type(self, title, x, y, text):
        self.x("windowfocus", "--sync", self.click(title, x, y))
        self.x("type", "--delay", 2, text)

    def press(self, title, x=-50, y=-30):
        """Click a button that closes its window, by default OK."""
        window = self.click(title, x, y)
        wait_until(lambda: window not in self.find(title))

    def send(self, *lines):
        self._ready.unlink()
        script = self.praat.script(*lines, line("writeFile", self._ready, ""))
        subprocess.run(
            [self.praat.program("praat"), "--send", script], env=self.env, capture_output=True
        )
        wait_until(self._ready.exists)

    def grid(self, name):
        path = self.praat.folder / "seen.TextGrid"
        self.send(line("selectObject", f"TextGrid {name}"), line("Save as text file", path))
        return read_textgrid(path)
