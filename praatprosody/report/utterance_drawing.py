"""The figure of an utterance: F0 and its stylisation over symbols, words and their marks."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, NullLocator

from praatprosody.report.canvas import COLOURS, canvas
from praatprosody.report.lettering import Lettering, lettering_for
from praatprosody.report.spectrogram import draw_spectrogram, draw_waveform
from praatprosody.report.utterance import Picture, VoicePicture
from praatprosody.speech.tiers import Tier
from praatprosody.speech.units import Seconds

# Lengths are in printer's points.
_WIDTH, _LEFT, _RIGHT, _TOP, _BOTTOM = 504, 56, 10, 8, 5
_PITCH_ALONE, _PITCH = 120, 84
_MELODY, _WORDS, _MARKS, _TONES, _AXIS, _GAP = 22, 24, 21, 21, 24, 8
_WAVEFORM, _SPECTROGRAM, _OWN_TIER, _KEY = 34, 64, 18, 14
_LONGEST_TONE = 8  # letters

_LINE, _ACCENT = COLOURS[0], COLOURS[1]
_TINT, _DOTS, _RULE, _FAINT = "#FDF3E5", "0.45", "0.72", "0.4"
_OWN_F0: dict[str, Any] = {"marker": "o", "color": _DOTS, "markersize": 1.7, "markeredgewidth": 0}
_OTHER_F0: dict[str, Any] = {
    "marker": "x",
    "color": _ACCENT,
    "markersize": 2.4,
    "markeredgewidth": 0.5,
}


def draw_utterance(
    picture: Picture, lines: Sequence[tuple[Seconds, Seconds]]
) -> tuple[Figure, str]:
    """Draw the `lines` on one time scale. Return the figure, and the letters that no font has."""
    strips = [_speaking(picture.voices, start, end) for start, end in lines]
    pitch_height = _PITCH_ALONE if sum(map(len, strips)) == 1 else _PITCH
    heights = (
        _sound_height(voice) + pitch_height + _tiers_height(voice) + _GAP
        for line in strips
        for voice in line
    )
    above = _TOP + _KEY * bool(picture.overlay_name)
    height = above + sum(heights) + len(lines) * (_AXIS - _GAP) + _BOTTOM
    scale = (_WIDTH - _LEFT - _RIGHT) / max(end - start for start, end in lines)
    with canvas(_WIDTH / 72, height / 72) as figure, lettering_for(_texts(picture)) as lettering:
        figure.set_layout_engine("none")
        top = height - above
        for (start, end), voices in zip(lines, strips, strict=True):
            for voice in voices:
                part = voice.between(start, end)
                if part.sound and voice.sound:
                    peak = float(np.abs(voice.sound.samples).max(initial=1e-6))
                    draw_waveform(
                        _axes(figure, top, _WAVEFORM, start, end, scale), part.sound, peak
                    )
                    draw_spectrogram(
                        _axes(figure, top - _WAVEFORM, _SPECTROGRAM, start, end, scale), part.sound
                    )
                    top -= _sound_height(voice)
                pitch = _axes(figure, top, pitch_height, start, end, scale)
                tiers = _axes(figure, top - pitch_height, _tiers_height(voice), start, end, scale)
                _draw_pitch(pitch, part, voice)
                _draw_tiers(tiers, part, voice, scale, lettering)
                top -= pitch_height + _tiers_height(voice) + _GAP
            most = max(1, int((end - start) * scale / 40))
            tiers.xaxis.set_major_locator(MaxNLocator(most, steps=[1, 2, 5, 10]))
            tiers.ticklabel_format(axis="x", useOffset=False, style="plain")
            top -= _AXIS - _GAP
        if picture.overlay_name:
            keys = [Line2D([], [], linestyle="", **style) for style in (_OWN_F0, _OTHER_F0)]
            figure.legend(
                keys,
                [picture.name, picture.overlay_name],
                loc="upper right",
                ncols=2,
                fontsize=8,
                markerscale=2,
                borderaxespad=0.2,
            )
        middle = (_LEFT + _WIDTH - _RIGHT) / 2 / _WIDTH
        figure.text(middle, 5 / height, "Time (s)", ha="center", size=8)
        return figure, lettering.missing


def _speaking(voices: Sequence[VoicePicture], start: Seconds, end: Seconds) -> list[VoicePicture]:
    """A speaker who is silent throughout a line takes no room in it."""
    return [voice for voice in voices if voice.between(start, end).words] or list(voices)


def _texts(picture: Picture) -> Iterator[str]:
    yield picture.overlay_name and picture.name + picture.overlay_name
    for voice in picture.voices:
        yield voice.speaker
        yield from (tier.name + item.text for tier in voice.tiers for item in tier.intervals)
        yield from (word.text + word.mark + word.accent + word.boundary for word in voice.words)
        yield from (symbol.text for symbol in voice.symbols)


def _sound_height(voice: VoicePicture) -> int:
    return _WAVEFORM + _SPECTROGRAM + 3 if voice.sound else 0


def _tiers_height(voice: VoicePicture) -> int:
    return (
        _MELODY * bool(voice.symbols)
        + _WORDS * (not voice.syllables)
        + _MARKS
        + _TONES * voice.has_tones
        + _OWN_TIER * len(voice.tiers)
    )


def _axes(
    figure: Figure, top: float, height: float, start: Seconds, end: Seconds, scale: float
) -> Axes:
    page = figure.get_figheight() * 72
    box = _LEFT / _WIDTH, (top - height) / page, (end - start) * scale / _WIDTH, height / page
    axes = figure.add_axes(box, xlim=(start, end), ylim=(height, 0), xticks=[])
    axes.tick_params(labelsize=7.5, length=2.5, width=0.6, pad=2.5)
    axes.spines[:].set_linewidth(0.6)
    return axes


def _draw_pitch(axes: Axes, part: VoicePicture, whole: VoicePicture) -> None:
    axes.set_yscale("log")
    axes.set_ylim(whole.pitch_range)
    axes.set_yticks(whole.pitch_ticks, list(map(str, whole.pitch_ticks)))
    axes.yaxis.set_minor_locator(NullLocator())
    axes.set_ylabel("\n".join(filter(None, [whole.speaker[:16], "F0 (Hz)"])), size=8)
    axes.spines["bottom"].set_color(_RULE)
    for word in part.words:
        if word.prominent:
            axes.axvspan(word.start, word.end, color=_TINT, linewidth=0, zorder=0)
    across = axes.get_xaxis_transform()
    axes.vlines(_edges(part), 0, 1, transform=across, color="0.87", linewidth=0.4, zorder=1)
    axes.vlines(_phrase_ends(part), 0, 1, transform=across, color=_FAINT, linewidth=0.7, zorder=1)
    axes.plot(part.f0.times, part.f0.f0, linestyle="", **_OWN_F0)
    if part.overlay:
        axes.plot(part.overlay.times, part.overlay.f0, linestyle="", **_OTHER_F0)
    line = part.stylised
    axes.plot(line.times, line.f0, color=_LINE, linewidth=1.4, solid_capstyle="round", alpha=0.9)
    if part.points and line.voiced.any():
        times = [symbol.start for symbol in part.symbols]
        heights = np.interp(times, line.times[line.voiced], line.f0[line.voiced])
        axes.plot(times, heights, "o", color=_LINE, markersize=4, markerfacecolor="white")


def _draw_tiers(
    axes: Axes, voice: VoicePicture, whole: VoicePicture, scale: float, lettering: Lettering
) -> None:
    melody = bool(whole.symbols)
    words_top = _MELODY * melody
    marks_top = words_top + _WORDS * (not voice.syllables)
    bottom = marks_top + _MARKS
    names = {"melody": words_top / 2} if melody else {}
    names |= {} if voice.syllables else {"words": words_top + _WORDS / 2}
    names |= {"prominence": marks_top + _MARKS / 2}
    names |= {"tones": bottom + _TONES / 2} if whole.has_tones else {}
    rows = list(names.items())
    for number, tier in enumerate(voice.tiers):
        top = bottom + _TONES * whole.has_tones + _OWN_TIER * number
        rows.append((tier.name[:12], top + _OWN_TIER / 2))
        _draw_own_tier(axes, tier, top, scale, lettering)
    axes.set_yticks([place for _, place in rows], [name for name, _ in rows])
    axes.tick_params(axis="y", length=0, pad=5, labelsize=7.5, labelcolor=_FAINT)
    axes.axhline(words_top, color=_RULE, linewidth=0.6)
    axes.vlines(_edges(voice), words_top, bottom, color=_RULE, linewidth=0.5)
    _draw_symbols(axes, voice, scale, lettering)
    if whole.has_tones:
        _draw_tones(axes, voice, words_top, bottom, scale, lettering)
    for word in voice.words:
        middle, room = (word.start + word.end) / 2, (word.end - word.start) * scale - 1.5
        if word.prominent:
            axes.axvspan(word.start, word.end, color=_TINT, linewidth=0, zorder=0)
        if word.text:
            weight = "bold" if word.prominent else "normal"
            fitted = lettering.fit(word.text, room, _WORDS - 2, weight)
            axes.text(middle, words_top + _WORDS / 2, **fitted, weight=weight)
        if word.mark:
            mark = "\N{BLACK STAR}" if word.prominent else word.mark[:3]
            axes.text(middle, marks_top + 7, mark, ha="center", color=_ACCENT, size=9)
        score = word.score.removeprefix("0")
        if (size := min(6.5, room / max(lettering.width(score, 1), 1))) >= 4.5:
            axes.text(middle, bottom - 4, score, ha="center", color=_FAINT, size=size)


def _draw_own_tier(axes: Axes, tier: Tier, top: float, scale: float, lettering: Lettering) -> None:
    axes.axhline(top, color=_RULE, linewidth=0.6)
    edges = sorted({time for item in tier.intervals for time in item[:2]})
    axes.vlines(
        edges,
        top,
        top + (4 if tier.points else _OWN_TIER),
        color=_FAINT if tier.points else _RULE,
        linewidth=0.5,
    )
    for start, end, text in tier.labelled:
        room = 40 if tier.points else (end - start) * scale - 1
        fitted = lettering.fit(text, room, _OWN_TIER - 2, "normal")
        fitted["size"] = min(fitted["size"], 8)
        axes.text((start + end) / 2, top + _OWN_TIER / 2 + 1.5 * tier.points, **fitted)


def _draw_tones(
    axes: Axes, voice: VoicePicture, words_top: int, top: int, scale: float, lettering: Lettering
) -> None:
    """An accent's type stands under its word, and a boundary tone lower, at the phrase's end."""
    axes.axhline(top, color=_RULE, linewidth=0.6)
    axes.vlines(_phrase_ends(voice), words_top, top + _TONES, color="black", linewidth=1.1)
    left, right = axes.get_xlim()
    for word in voice.words:
        if accent := word.accent[:_LONGEST_TONE]:
            room = (word.end - word.start) * scale
            size = float(np.clip(room / lettering.width(accent, 1), 5.5, 8))
            half = lettering.width(accent, size) / 2 / scale
            middle = min(max((word.start + word.end) / 2, left + half), right - half)
            axes.text(middle, top + 9, accent, ha="center", color=_ACCENT, size=size)
        if word.boundary:
            tone = word.boundary[:_LONGEST_TONE]
            axes.text(word.end - 2 / scale, top + _TONES - 3, tone, ha="right", size=8)


def _phrase_ends(voice: VoicePicture) -> list[Seconds]:
    return [word.end for word in voice.words if word.phrase_final]


def _draw_symbols(axes: Axes, voice: VoicePicture, scale: float, lettering: Lettering) -> None:
    """Mark each symbol's extent. A label that would touch the one before goes lower."""
    starts, ends = (np.array([symbol[edge] for symbol in voice.symbols]) for edge in (0, 1))
    if voice.points:
        axes.vlines(starts, 0, 4, color=_LINE, linewidth=0.9)
    else:
        gap = np.minimum(0.7 / scale, (ends - starts) / 4)
        axes.hlines(np.full(len(starts), 3), starts + gap, ends - gap, color=_LINE, linewidth=1.1)
    widths = np.array([lettering.width(symbol.text, 1) for symbol in voice.symbols])
    middles = (starts + ends) / 2 * scale
    fitting = (np.diff(middles) - 1.5) / ((widths[1:] + widths[:-1]) / 2)
    size = float(np.clip(fitting.min(initial=8.5), 6.5, 8.5))
    baselines = [15.0] if (fitting >= size).all() else [12.0, 19.5]
    reached = [-np.inf] * len(baselines)
    for symbol, middle, half in zip(voice.symbols, middles, widths * size / 2, strict=True):
        free = [row for row, edge in enumerate(reached) if edge + 1.4 <= middle - half]
        row = free[0] if free else int(np.argmin(reached))
        left = max(middle - half, reached[row] + 1.4, axes.get_xlim()[0] * scale + 1)
        axes.text(left / scale, baselines[row], symbol.text, color=_LINE, size=size)
        reached[row] = left + 2 * half


def _edges(voice: VoicePicture) -> list[Seconds]:
    return sorted({time for word in voice.words for time in (word.start, word.end)})
