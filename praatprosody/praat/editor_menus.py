"""The commands that we add to the menus of Praat's editors, each with a script of its own."""

from collections.abc import Iterator

from praatprosody.labelling.task import ACCENT_TYPE, BOUNDARY_TONE
from praatprosody.speech.marks import BOUNDARIES, STAR, STARS, TYPES

STEPS = {
    "save": "Save corrections",
    "selection": "Save, selection is checked",
    "file": "Save, whole file is checked, next file",
    "next": "Save, next file",
    "previous": "Save, previous file",
    "pitch": "Show and repair our pitch",
    "stop": "Save and stop correcting",
}
_SHAPES = {
    "H*": "high",
    "H*+L": "falling",
    "L+H*": "rising",
    "L*+H": "low, then rising",
    "L*": "low",
    "H+L*": "falling to low",
    "L%": "low",
    "H%": "high",
    "%": "level",
}


def editor_scripts() -> dict[str, str]:
    """Return each script by its file name, and `editor_menus.praat`, which lists them."""
    # Older versions show a separator as if it were a command.
    separators = [_item(own, "-- prosody --", "") for own in ("File", "Interval", "Boundary")]
    scripts, menus = {}, ["if praatVersion >= 7000", *separators, "endif"]
    for step, title in STEPS.items():
        name = f"review_{step}.praat"
        scripts[name] = f'include job.praat\ninclude review.praat\n@review: "{step}"\n'
        menus.append(_item("File", title, name))
    menus.append(_item("File", "Save repaired pitch", "review_save.praat", "PitchEditor"))
    for number, (menu, title, labels) in enumerate(_marks(), 1):
        first, *others = (f'@mark: "{role}", "{label}"' for role, label in labels.items())
        lines = ["include mark.praat", first, f'@requireMarked: "{next(iter(labels))}"', *others]
        scripts[name := f"mark_{number}.praat"] = "\n".join([*lines, ""])
        menus.append(_item(menu, title, name))
    return scripts | {"editor_menus.praat": "\n".join([*menus, ""])}


def _marks() -> Iterator[tuple[str, str, dict[str, str]]]:
    """Yield a menu, a title and the labels that it sets, by tier. The first tier has to exist."""
    yield "Interval", "Word is prominent (*)", {STARS: STAR}
    yield "Interval", "Word is not prominent", {STARS: "", TYPES: ""}
    yield "Interval", "Cannot decide (?)", {STARS: "?"}
    for shape in ACCENT_TYPE.classes:
        yield "Interval", f"Accent {shape} ({_SHAPES[shape]})", {TYPES: shape, STARS: STAR}
    for tone in BOUNDARY_TONE.classes:
        yield "Boundary", f"Word ends a phrase, {_SHAPES[tone]} ({tone})", {BOUNDARIES: tone}
    yield "Boundary", "Word ends no phrase", {BOUNDARIES: ""}


def _item(menu: str, title: str, script: str, editor: str = "TextGridEditor") -> str:
    return f'Add menu command: "{editor}", "{menu}", "{title}", "", 0, "{script}"'
