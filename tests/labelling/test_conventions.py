import pytest
from making import make_grid

from praatprosody.labelling.conventions import NoClass
from praatprosody.labelling.task import ACCENT_TYPE, BOUNDARY, BOUNDARY_TONE

NOTHING, UNKNOWN, UNDECIDED = NoClass


def read(task, labels):
    tier = make_grid(99, {"t": [(time + 1, label) for time, label in enumerate(labels)]}).tiers[0]
    return dict(zip(labels, map(task.convention(tier), labels), strict=True))


@pytest.mark.parametrize(
    ("task", "meanings"),
    [
        (BOUNDARY, dict.fromkeys(["L-L%", "H%", "%", "H*L-H%", "L%]", "X%?", "1", "‖"], "1")),
        (BOUNDARY, dict.fromkeys(["L-", "%H", "%L", "%r", "H*", "%HL", "0"], "0")),
        (BOUNDARY, {"1": "0", "3-": "0", "2p": "0", "4": "1", "4-": "1", "end": UNKNOWN}),
        (ACCENT_TYPE, {"!H*L": "!H*L", "H*L-L%": "H*", "%L L*H": "L*H", "H* L%": "H*"}),
        (ACCENT_TYPE, {"L%": NOTHING, "*": NOTHING, "X*?": UNDECIDED, "oops": UNKNOWN}),
        (ACCENT_TYPE, {"rise": "rise", "fall": "fall", "?": UNDECIDED}),
        (BOUNDARY_TONE, {"L-H%": "L-H%", "L*H H%": "H%", "H*L-L%": "L-L%", "%]": "%"}),
        (BOUNDARY_TONE, {"%H": NOTHING, "L-": NOTHING, "1": NOTHING, "X%?": UNDECIDED}),
        (BOUNDARY_TONE, {"1": NOTHING, "0": NOTHING, "rise": "rise"}),
    ],
)
def test_labels_are_read_by_their_tier_s_convention(task, meanings):
    assert read(task, list(meanings)) == meanings


@pytest.mark.parametrize(
    ("task", "nearest"),
    [
        (ACCENT_TYPE, {"!H*L": "H*+L", "L*H": "L*+H", "^[L*H]": "L*+H", ">H*": "H*", "X*": None}),
        (ACCENT_TYPE, {"H+!H*": "H+L*", "L+¡H*": "L+H*", "L*HL": "L*+H"}),
        (BOUNDARY_TONE, {"L-L%": "L%", "L-H%": "H%", "H-L%": "%", "LH%": "H%", "rise": None}),
    ],
)
def test_other_inventories_have_their_nearest_shapes(task, nearest):
    assert {label: task.nearest(label) for label in nearest} == nearest
    assert tuple(map(task.nearest, task.classes)) == task.classes
