"""What release 0.1.0 made of examples/english. Never write those files again."""

from pathlib import Path

from praatprosody import melody

RELEASED = Path(__file__).with_name("release-0.1.0")


def test_its_model_has_the_same_neighbours():
    result = melody.neighbours({"m": RELEASED / "model.json"}, "=", figure=None)
    assert result.read("neighbours.csv") == (RELEASED / "neighbours.csv").read_bytes()


def test_its_codes_give_the_same_counts():
    result = melody.train(RELEASED, backend="counts:dimensions=4")
    assert result.read("model.csv") == (RELEASED / "counts.csv").read_bytes()
