"""From a string of tones to pitch targets, as intonational phonology describes them.

Times are frames of 10 ms. Levels run from 0, the speaker's floor, to about 1, the top of the range.
"""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

# How often each accent comes before the last one, and how often each nuclear tune occurs.
EARLY_ACCENTS = {"H*": 33, "H*+L": 20, "L+H*": 15, "L*+H": 26, "L*": 4, "H+L*": 2}
NUCLEAR_TUNES = {
    ("H*+L", "L%"): 34,
    ("H*+L", "H%"): 11,
    ("L+H*", "L%"): 10,
    ("L+H*", "H%"): 4,
    ("H*", "L%"): 2,
    ("H*", "H%"): 4,
    ("H*", "%"): 3,
    ("L*+H", "L%"): 7,
    ("L*+H", "H%"): 10,
    ("L*+H", "%"): 9,
    ("L*", "L%"): 1,
    ("L*", "H%"): 6,
    ("H+L*", "L%"): 3,
    ("H+L*", "H%"): 1.5,
}
PLATEAU = 35  # frames


class Accent(NamedTuple):
    """`start` and `end` are those of the stressed vowel. `height` is that of its high tone."""

    kind: str
    start: float
    end: float
    height: float


class Tune:
    """The targets of one phrase, laid down from left to right. `end` is its last voiced frame."""

    def __init__(
        self, accents: Sequence[Accent], tone: str, end: float, span: float, random: Random
    ) -> None:
        self.draw, self.chance = random.uniform, random.random
        self.semitone = 1 / span
        self.times = [0.0]
        self.levels = [self._first_level(accents[0])]
        for number, accent in enumerate(accents):
            nuclear = number == len(accents) - 1
            first = len(self.times)
            self._accent(accent, nuclear, tone)
            # Tones crowd together to leave room for the next accent, or for a turn at the end.
            turns = tone == "%" or (tone == "H%") != (self.levels[-1] > self.levels[-2] + 0.1)
            room = end - turns * self.draw(7, 16)
            if nuclear and tone == "H%" and accent.kind in ("H*+L", "L+H*"):
                # A fall that is to rise again need not reach the floor.
                self.levels[-1] += self.draw(0, 0.35) * accent.height
            self._squeeze(first, accent.start, room if nuclear else accents[number + 1].start - 2)
        # A rise with only a short plateau after it is heard as a high end.
        rose = accents[-1].kind == "L*+H" and end - self.times[-1] < PLATEAU
        self.tone = "H%" if tone == "%" and rose else tone
        self._ending(tone, end)

    def _first_level(self, accent: Accent) -> float:
        if accent.kind.startswith("L*"):
            return self.draw(0.15, 0.9)
        return self.draw(0.6, 1.1) if self.chance() < 0.12 else self.draw(0.1, 0.5)

    def _add(self, time: float, level: float) -> None:
        self.times.append(max(time, self.times[-1] + 1))
        self.levels.append(level)

    def _hold(self, time: float, level: float) -> None:
        """Add a target only if there is time to reach it."""
        if time > self.times[-1] + 4:
            self._add(time, level)

    def _squeeze(self, first: int, start: float, limit: float) -> None:
        """Move the targets from `first` on towards `start`, until they end by `limit`."""
        start = max(start, self.times[first - 1])
        if self.times[-1] > max(limit, start):
            factor = max(limit - start, 3) / max(self.times[-1] - start, 3)
            self.times[first:] = [min(t, start + (t - start) * factor) for t in self.times[first:]]

    def _accent(self, accent: Accent, nuclear: bool, tone: str) -> None:
        draw, chance = self.draw, self.chance
        kind, start, end, high = accent
        length, before = min(max(end - start, 7), 22), self.levels[-1]
        low = draw(-0.05, 0.2)
        if kind == "H*+L" and before > 0.5 and len(self.times) > 1 and chance() < 0.5:
            # The end of a flat hat: the pitch stays up until it falls in the vowel.
            self._add(start + length * draw(-0.7, 0.4), before * draw(0.7, 1))
            self._add(self.times[-1] + draw(9, 20), low)
        elif kind in ("H*", "H*+L"):
            if before < high + 0.1:
                self._hold(start - draw(3, 14), min(before, high * draw(0.35, 0.8)))
            elif chance() < 0.5:
                self._hold(start - draw(3, 10), high * draw(0.55, 1))
            elif chance() < 0.7:
                self._hold(start - draw(0, 10), before * draw(0.85, 1.15))
            early = nuclear and kind == "H*+L"
            self._add(start + length * (draw(0.1, 0.8) if early else draw(0.4, 1.05)), high)
            if kind == "H*+L":
                self._fall(nuclear, low)
            elif not nuclear and chance() < 0.3:
                self._add(self.times[-1] + draw(8, 25), high * draw(0.85, 1.1))
        elif kind == "L+H*":
            self._hold(start - draw(0, 7), min(before, draw(0.05, 0.35)))
            self._add(start + length * draw(0.55, 1 if nuclear else 1.1), high * draw(1, 1.2))
            if nuclear or chance() < 0.6:
                self._fall(nuclear, low)
        elif kind == "H+L*":
            self._hold(start - draw(5, 14), max(before, high * draw(0.7, 1)))
            self._add(start + length * draw(0.2, 0.6), draw(-0.1, 0.1))
        else:
            if chance() < 0.6:
                self._hold(start - draw(4, 16), max(before * draw(0.7, 1.1), draw(0.1, 0.4)))
            low = draw(-0.2, 0.1)
            self._add(start + length * draw(-0.2, 0.3), low + draw(-0.03, 0.12))
            self._add(start + length * draw(0.15, 0.95), low + draw(0, 0.06))
            if kind == "L*+H":
                self._add(max(self.times[-1] + draw(11, 30), end + 3), high)
                if tone == "L%" and nuclear and chance() < 0.5:
                    self._fall(nuclear, low)
                elif not nuclear and chance() < 0.4:
                    self._add(self.times[-1] + draw(15, 40), high * draw(0.3, 0.8))
            elif not nuclear and chance() < 0.5:
                self._add(self.times[-1] + draw(12, 30), draw(0.15, 0.4))

    def _fall(self, nuclear: bool, low: float) -> None:
        peak = self.levels[-1]
        if self.chance() < 0.4:
            self._add(self.times[-1] + self.draw(2, 7), peak * self.draw(0.9, 1))
        if nuclear:
            self._add(self.times[-1] + self.draw(10, 30), min(low + self.draw(0, 0.15), peak / 3))
        else:
            self._add(self.times[-1] + self.draw(12, 45), peak * self.draw(0.05, 0.6))

    def _ending(self, tone: str, end: float) -> None:
        draw, now = self.draw, self.levels[-1]
        turn = end - draw(8, 32)
        if tone == "%":
            self._hold(turn, now)
            self._add(end, now + draw(-1.3, 0.3) * self.semitone)
        elif tone == "L%":
            if self.chance() < 0.5:
                self._hold(end - draw(10, 45), now * draw(0.6, 1))
            floor = min(now, draw(-0.25, 0.15))
            if self.chance() < 0.4 and end > self.times[-1] + 10:
                # As the voice gives out, it often drifts up a little.
                self._add(end - draw(3, 18), floor)
                floor += min(draw(0, 0.32), 3 * self.semitone)
            self._add(end, floor)
        else:
            rise = max(draw(0.1, 0.7) if now > 0.4 else draw(0.3, 1.2), 1.8 * self.semitone)
            if self.chance() < 0.75:
                self._hold(turn, now + draw(-0.08, 0.08))
            if now <= self.levels[-2] + 0.1 or end > self.times[-1] + 6:
                self._add(end - draw(0, 7), now + rise)
            if rise > 4 * self.semitone and self.chance() < 0.4:
                # A large rise often sags in its last frames.
                self._add(end, self.levels[-1] - draw(0, 2) * self.semitone)
