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
    scripts, menu = {}, [_item("File", "-- correcting --", "")]
    for step, title in STEPS.items():
        name = f"review_{step}.praat"
        scripts[name] = f'include job.praat\ninclude review.praat\n@review: "{step}"\n'
        menu.append(_item("File", title, name))
    menu.append(_item("File", "Save repaired pitch", "review_save.praat", "PitchEditor"))
    for number, (title, labels) in enumerate(_marks(), 1):
        name = f"mark_{number}.praat" if labels else ""
        menu.append(_item("Interval", title, name))
        if labels:
            first, *others = (f'@mark: "{role}", "{label}"' for role, label in labels.items())
            lines = ["include mark.praat", first, f'@requireMarked: "{next(iter(labels))}"']
            scripts[name] = "\n".join([*lines, *others, ""])
    return scripts | {"editor_menus.praat": "\n".join([*menu, ""])}


def _marks() -> Iterator[tuple[str, dict[str, str]]]:
    """Yield each title with the labels that it sets, by tier. Only the first tier has to exist."""
    yield "-- accents --", {}
    yield "Word is prominent (*)", {STARS: STAR}
    yield "Word is not prominent", {STARS: "", TYPES: ""}
    yield "Cannot decide (?)", {STARS: "?"}
    for shape in ACCENT_TYPE.classes:
        yield f"Accent {shape} ({_SHAPES[shape]})", {TYPES: shape, STARS: STAR}
    yield "-- phrase ends --", {}
    for tone in BOUNDARY_TONE.classes:
        yield f"Phrase ends {_SHAPES[tone]} ({tone})", {BOUNDARIES: tone}
    yield "Phrase goes on", {BOUNDARIES: ""}


def _item(menu: str, title: str, script: str, editor: str = "TextGridEditor") -> str:
    return f'Add menu command: "{editor}", "{menu}", "{title}", "", 0, "{script}"'
