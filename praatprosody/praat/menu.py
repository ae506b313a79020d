"""The menu New > Prosody, in the order in which a study uses it."""

from collections.abc import Iterator

from praatprosody.praat.forms import commands_with_forms, script_name

# A command's name, a title with its script, a separator, or a submenu.
Item = str | tuple[str, str] | dict[str, list["Item"]]

_LINE = "--"
_MENU: list[Item] = [
    "check",
    "align",
    "annotate",
    ("Correct annotated folder...", "menu_correct_folder.praat"),
    "prominence adapt",
    _LINE,
    "profile",
    "melody contours",
    "melody cluster",
    "melody search",
    ("Open search hit...", "open_hit.praat"),
    "melody compare",
    "plot",
    _LINE,
    {
        "Testing and training": [
            "sample",
            "prominence evaluate",
            "prominence train",
            _LINE,
            "prominence curve",
            "prominence ablate",
            "prominence cross",
            "prominence divergence",
            "prominence features",
        ],
        "Pitch and melody": [
            "pitch",
            "melody code",
            "melody train",
            ("Show neighbours of contour...", "neighbours.praat"),
            "melody vectors",
        ],
    },
    _LINE,
    ("Show last job", "last_job.praat"),
    ("Stop last job", "stop_job.praat"),
    ("Refresh plugins and models", "refresh.praat"),
]


def place_of(name: str) -> list[str]:
    """Return the titles of the menus in which a command lies."""
    submenus = (own for item in _MENU if isinstance(item, dict) for own in item.items())
    return ["Prosody", *(title for title, items in submenus if name in items)]


def menu_script() -> str:
    """A command that has a form but no place here comes at the end."""
    left = {own.name: (f"{form.title}...", script_name(own)) for own, form in commands_with_forms()}

    def entries(items: list[Item], depth: int) -> Iterator[tuple[str, str, int]]:
        for number, item in enumerate(items):
            if isinstance(item, dict):
                for title, inner in item.items():
                    yield title, "", depth
                    yield from entries(inner, depth + 1)
            elif isinstance(item, tuple):
                yield *item, depth
            elif item == _LINE:
                yield f"-- prosody {depth}.{number} --", "", depth
            elif item in left:
                yield *left.pop(item), depth

    found = list(entries([{"Prosody": _MENU}], 0))
    found += [(*entry, 1) for entry in left.values()]
    return "".join(
        f'Add menu command: "Objects", "New", "{title}", "", {depth}, "{script}"\n'
        for title, script, depth in found
    )
