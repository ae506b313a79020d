"""Finds plugins, and builds one from ``name:option=value``."""

import dataclasses
import hashlib
import site
import sys
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from importlib import metadata
from pathlib import Path
from types import ModuleType
from typing import Any, Literal, NamedTuple, cast

import pluggy

from praatprosody import hookspecs
from praatprosody.errors import ProsodyError, one_line
from praatprosody.folders import plugin_folder
from praatprosody.hookspecs import ContourCoder, EmbeddingBackend, FeatureSet, PitchTracker
from praatprosody.options import configure, options_of, spec_of, split_specs

Kind = Literal["tracker", "coder", "backend", "features"]

DEFAULT_TRACKER = "fast"
DEFAULT_CODER = "slopes"
DEFAULT_BACKEND = "word2vec"
SCRIPT = "your script"  # the origin of a plugin that only this process has

_built: dict[tuple[Kind, str], Any] = {}


class Hook(NamedTuple):
    name: str
    method: str
    noun: str


HOOKS: dict[Kind, Hook] = {
    "tracker": Hook("praatprosody_pitch_trackers", "track", "pitch tracker"),
    "coder": Hook("praatprosody_contour_coders", "code", "contour coder"),
    "backend": Hook("praatprosody_embedding_backends", "embed", "embedding backend"),
    "features": Hook("praatprosody_feature_sets", "measure", "feature set"),
}


class Entry(NamedTuple):
    """A plugin class, the distribution or file that it came from, and a digest of it as loaded."""

    kind: Kind
    name: str
    plugin: type
    origin: str
    code: str

    @property
    def summary(self) -> str:
        return (self.plugin.__doc__ or "").strip().partition("\n")[0]

    @property
    def built_in(self) -> bool:
        return self.origin.startswith("praatprosody ")


class Plugins(NamedTuple):
    """Every plugin that loaded, and a line about each one that did not."""

    entries: list[Entry]
    failures: list[str]


@cache
def plugins() -> Plugins:
    """Load the installed plugins and those in the user's plugin folder.

    Examples
    --------
    >>> "slopes" in [entry.name for entry in pp.plugins().entries]
    True
    """
    found = Plugins([], [])
    for origin, load in _sources():
        try:
            found.entries.extend(list(_entries(load(), origin)))
        except (Exception, SystemExit) as error:
            found.failures.append(f"The plugin {origin} was not loaded ({one_line(error)}).")
    found.entries.sort(key=lambda entry: (list(HOOKS).index(entry.kind), entry.name, entry.origin))
    return found


def names(kind: Kind) -> list[str]:
    return sorted({entry.name for entry in plugins().entries if entry.kind == kind})


def find(kind: Kind, spec: str) -> Entry:
    name, noun = spec.partition(":")[0].strip(), HOOKS[kind].noun
    matches = [entry for entry in plugins().entries if (entry.kind, entry.name) == (kind, name)]
    if not matches:
        choices = f'There is no {noun} "{name}". Choose from: {", ".join(names(kind))}.'
        raise ProsodyError(" ".join([choices, *plugins().failures]))
    if len(matches) > 1:
        origins = " and ".join(entry.origin for entry in matches)
        raise ProsodyError(f'{origins} each have a {noun} "{name}". Remove or rename one.')
    return matches[0]


def build(kind: Kind, spec: str) -> Any:
    if (kind, spec) not in _built:
        _built[kind, spec] = configure(find(kind, spec).plugin, spec.partition(":")[2])
    return _built[kind, spec]


def as_spec(kind: Kind, plugin: Any) -> str:
    """Return the spec of a plugin object. A class of the user's own script becomes a plugin."""
    if isinstance(plugin, str):
        return plugin
    entries, own_class = plugins().entries, type(plugin)
    if not any((entry.kind, entry.plugin) == (kind, own_class) for entry in entries):
        try:
            _check_class(own_class, HOOKS[kind])
        except TypeError as error:
            raise ProsodyError(f"{plugin!r} is no {HOOKS[kind].noun}: {error}.") from None
        rivals = [entry for entry in entries if (entry.kind, entry.name) == (kind, plugin.name)]
        if any(rival.origin != SCRIPT for rival in rivals):
            raise ProsodyError(f'Another plugin is called "{plugin.name}". Give yours a new name.')
        # A notebook's cell may be edited and run again, so no earlier result is kept for it.
        entries[:] = [entry for entry in entries if entry not in rivals]
        entries.append(Entry(kind, plugin.name, own_class, SCRIPT, uuid.uuid4().hex))
        for key in [key for key, old in _built.items() if old.name == plugin.name]:
            del _built[key]
    _built[kind, spec_of(plugin)] = plugin
    return spec_of(plugin)


def tracker(spec: str = DEFAULT_TRACKER) -> PitchTracker:
    """Return a pitch tracker.

    Parameters
    ----------
    spec
        Its name, and any options after a colon: ``"praat:floor=60,ceiling=300"``.

    Examples
    --------
    >>> pp.tracker("praat:floor=60").floor
    60.0
    """
    return cast(PitchTracker, build("tracker", spec))


def coder(spec: str = DEFAULT_CODER) -> ContourCoder:
    """Return a contour coder.

    Parameters
    ----------
    spec
        Its name, and any options after a colon: ``"slam:tier=words"``.

    Examples
    --------
    >>> pp.coder("intsint").name
    'intsint'
    """
    return cast(ContourCoder, build("coder", spec))


def backend(spec: str = DEFAULT_BACKEND) -> EmbeddingBackend:
    """Return an embedding backend.

    Parameters
    ----------
    spec
        Its name, and any options after a colon: ``"counts"``.

    Examples
    --------
    >>> model = pp.melody.train("examples", backend=pp.backend("counts")).model
    """
    return cast(EmbeddingBackend, build("backend", spec))


def feature_sets(specs: str | Sequence[str]) -> list[FeatureSet]:
    """Build the sets in ``"pitch,duration"`` or ``["pitch", "duration"]``.

    Examples
    --------
    >>> [own.name for own in pp.feature_sets("pitch,duration")]
    ['pitch', 'duration']
    """
    texts = [specs] if isinstance(specs, str) else specs
    return [build("features", spec) for text in texts for spec in split_specs(text)]


def full_spec(kind: Kind, spec: str) -> str:
    """Check a spec, and return it with every option written out."""
    return spec_of(build(kind, spec))


def fingerprint(kind: Kind, spec: str) -> str:
    """Identify a plugin's code. Its version is not enough while its author is editing it."""
    entry = find(kind, spec)
    return entry.code if entry.origin.endswith(".py") else f"{entry.origin} {entry.code}"


def digest_of_code(files: Iterable[Path]) -> str:
    return hashlib.sha256(b"".join(file.read_bytes() for file in sorted(files))).hexdigest()[:16]


def _sources() -> Iterator[tuple[str, Callable[[], object]]]:
    # `python -m` puts the working directory on the path, and that may be anybody's corpus.
    here = Path.cwd().resolve()
    installed = {Path(p).resolve() for p in [*site.getsitepackages(), site.getusersitepackages()]}
    path = [p for p in sys.path if Path(p).resolve() != here or here in installed]
    seen = set()
    for distribution in metadata.distributions(path=path):
        for point in distribution.entry_points.select(group="praatprosody"):
            about = distribution.metadata
            if (key := (about["Name"], point.name)) not in seen:
                seen.add(key)
                yield f"{about['Name']} {about['Version']}", point.load
    for file in sorted(plugin_folder().glob("[!.]*.py")):
        yield str(file), partial(_import_file, file)


def _import_file(file: Path) -> ModuleType:
    name = f"praatprosody_user_{file.stem.replace('.', '_')}"
    module = ModuleType(name)
    module.__file__ = str(file)
    sys.modules[name] = module
    # Not through the bytecode cache, which misses an edit made within the same second.
    exec(compile(file.read_bytes(), file, "exec"), module.__dict__)
    return module


def _entries(module: object, origin: str) -> Iterator[Entry]:
    manager = pluggy.PluginManager("praatprosody")
    manager.add_hookspecs(hookspecs.Hooks)
    manager.register(module, name=origin)
    manager.check_pending()
    if not manager.get_hookcallers(module):
        raise TypeError("it has no function marked with @hookimpl")
    for kind, hook in HOOKS.items():
        for classes in getattr(manager.hook, hook.name)():
            for plugin in classes:
                _check_class(plugin, hook)
                code = _code_of(plugin.__module__.partition(".")[0])
                yield Entry(kind, plugin.name, plugin, origin, code)


def _check_class(plugin: Any, hook: Hook) -> None:
    if not (isinstance(plugin, type) and dataclasses.is_dataclass(plugin)):
        raise TypeError(f"{hook.name} must return dataclasses, and {plugin!r} is not one")
    name = getattr(plugin, "name", None)
    if not isinstance(name, str) or not name.replace("-", "").replace("_", "").isalnum():
        raise TypeError(f"{plugin.__name__} needs a name of letters, digits and hyphens")
    if not callable(getattr(plugin, hook.method, None)):
        raise TypeError(f"{plugin.__name__} needs a method {hook.method}()")
    options_of(plugin)


@cache
def _code_of(package_name: str) -> str:
    package = sys.modules[package_name]
    # Data files count too: new weights make a new tracker.
    found = (f for folder in getattr(package, "__path__", []) for f in Path(folder).rglob("*"))
    files = [file for file in found if file.is_file() and file.parent.name != "__pycache__"]
    return digest_of_code(files or [Path(str(package.__file__))])
