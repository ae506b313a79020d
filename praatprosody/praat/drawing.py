"""The figure of `plot`, drawn with Praat's own pen so that it can be saved as PDF or EPS."""

import io
from itertools import islice, pairwise

import numpy as np
import soundfile

from praatprosody.annotation.pictures import AUTO, pictures
from praatprosody.labelling.model import DEFAULT_MODEL
from praatprosody.praat.job import Job
from praatprosody.praat.picture import RESTORE_PEN, RESTORE_VIEWPORT, note_viewport, plain
from praatprosody.praat.reply import Reply, literal
from praatprosody.report.utterance import SOUND_RATE, Excerpt, Picture, VoicePicture
from praatprosody.speech.pitch import PitchTrack
from praatprosody.speech.units import TIME_STEP, Hertz, Seconds

_MOST_LINES = 2
_ROW = 0.125  # of a speaker's height, for each row of text
_WAVEFORM, _SPECTROGRAM = 0.88, 0.64  # their lower edges, in that height
_BLUE, _ORANGE, _TINT, _GREY = "{0,0.45,0.7}", "{0.84,0.37,0}", "{0.99,0.92,0.85}", "{0.6,0.6,0.6}"
_CHARACTER = 0.47  # the mean width of a letter, in points for each point of font size
_SMALLEST = 0.6


def draw(job: Job, reply: Reply) -> None:
    """Draw in the selected viewport, one sound below the other, and leave the pen as it was."""
    start, end = float(job["start"]), float(job["end"])
    found = pictures(
        job.bundles(),
        start=start or None,
        end=end or None,
        coder=job.plugin("coder"),
        model=AUTO if job["model"] == DEFAULT_MODEL else job["model"],
        spectrogram=job.flag("spectrogram"),
        f0_range=job["f0_range"],
        overlay=job.flag("overlay"),
        with_tier=[name.strip() for name in job["with_tier"].split(";") if name.strip()],
        **job.options,
    )
    note_viewport(reply)
    reply.lines += [
        'size = extractNumber (info$, "Font size:")',
        'font$ = extractLine$ (info$, "Font: ")',
        'points = 72 * (extractNumber (info$, "Inner viewport right:") '
        '- extractNumber (info$, "Inner viewport left:"))',
    ]
    if not end:
        found = [line for picture in found for line in _first_lines(picture, reply)]
    for number, picture in enumerate(found):
        rows = (f"top + (bottom - top) * {row / len(found)}" for row in (number, number + 1))
        reply.lines.append(f"Select outer viewport: left, right, {', '.join(rows)}")
        _draw_picture(picture, reply)
    reply.lines += [RESTORE_VIEWPORT, *RESTORE_PEN]


def _first_lines(picture: Picture, reply: Reply) -> list[Picture]:
    """Break a sound into lines on which its words can be read."""
    lines = list(islice(picture.lines(), _MOST_LINES + 1))
    if len(lines) > _MOST_LINES:
        reply.say([f"{picture.name}: drawn up to {lines[-2][1]:.1f} s. Give times for more."])
    return [picture.between(*line) for line in lines[:_MOST_LINES]]


def _draw_picture(picture: Picture, reply: Reply) -> None:
    for bottom, voice in enumerate(reversed(picture.voices)):
        if voice.sound and len(voice.sound.samples) > SOUND_RATE // 20:
            _draw_sound(picture, voice.sound, bottom, reply)
    reply.do("Axes", picture.start, picture.end, 0, len(picture.voices))
    for bottom, voice in enumerate(reversed(picture.voices)):
        _draw_voice(picture, voice, bottom, reply)
    reply.do("Colour", "black")
    reply.do("Line width", 1)
    reply.do("Draw inner box")
    span = picture.end - picture.start
    step = next((step for step in (0.05, 0.1, 0.2, 0.5, 1, 2, 5) if span / step <= 8), span // 6)
    reply.do("Marks bottom every", 1, step, "yes", "yes", "no")
    reply.do("Text bottom", "yes", "Time (s)")
    reply.do("Text left", "yes", "%F_0 (Hz)")
    if picture.overlay_name:
        reply.do("Text top", "no", plain(f"dots: {picture.name}; rings: {picture.overlay_name}"))


def _draw_sound(picture: Picture, sound: Excerpt, bottom: int, reply: Reply) -> None:
    """Praat fills the viewport with the range that it is given, so a wider range makes a strip."""

    def widened(low: float, high: float, lower: float, upper: float) -> tuple[float, float]:
        unit = (high - low) / (upper - lower)
        first = low - unit * (bottom + lower)
        return first, first + unit * len(picture.voices)

    file, times = io.BytesIO(), (picture.start - sound.start, picture.end - sound.start)
    peak = np.abs(sound.samples).max(initial=1e-6)
    soundfile.write(file, 0.99 * sound.samples / peak, SOUND_RATE, format="WAV")
    reply.lines.append("before# = selected# ()")
    reply.do("Read from file", reply.file(file.getvalue(), ".wav"))
    reply.lines.append("excerpt = selected ()")
    reply.do("Colour", "black")
    reply.do("Line width", 1)
    reply.do("Draw", *times, *widened(-1, 1, _WAVEFORM, 1), "no", "Curve")
    reply.do("noprogress To Spectrogram", 0.005, 5000, 0.002, 20, "Gaussian")
    reply.do(
        "Paint", *times, *widened(0, 5000, _SPECTROGRAM, _WAVEFORM), 100, "yes", 50, 6, 0, "no"
    )
    for hertz in (2000, 4000):
        reply.do("One mark left", hertz, "no", "yes", "no", f"{hertz // 1000} kHz")
    reply.lines += ["plusObject: excerpt", "Remove", "selectObject: before#"]


def _draw_voice(picture: Picture, voice: VoicePicture, bottom: int, reply: Reply) -> None:
    low, high = np.log(voice.pitch_range)
    gap = 0.004 * (picture.end - picture.start)
    top = bottom + (_SPECTROGRAM if voice.sound else 1)
    row = min(_ROW, 0.45 * (top - bottom) / (2 + voice.has_tones + len(voice.tiers)))
    own_tiers, floor = (
        [bottom + row * n for n in range(len(voice.tiers))],
        bottom + row * len(voice.tiers),
    )
    tones = floor + row * voice.has_tones
    words, symbols = tones + row, tones + 2 * row  # upper edges

    def height(f0: float) -> float:
        return float(symbols + (np.log(f0) - low) / (high - low) * (top - row / 2 - symbols))

    def text(
        start: Seconds,
        end: Seconds,
        y: float,
        label: str,
        scale: float = 1,
        *,
        at_end: bool = False,
    ) -> None:
        # Shrink a label that is wider than its interval.
        room = (end - start) / (picture.end - picture.start) / (_CHARACTER * len(label))
        size = f"max ({_SMALLEST} * size, min ({scale} * size, points * {room or 1}))"
        x, side = (end - gap, "right") if at_end else ((start + end) / 2, "centre")
        place = f'{x}, "{side}", {y}, "half"'
        reply.lines.append(
            f'Text special: {place}, font$, round ({size}), "0", {literal(plain(label))}'
        )

    for word in (word for word in voice.words if word.prominent):
        reply.do("Paint rectangle", _TINT, word.start, word.end, floor, top)
    reply.do("Colour", _GREY)
    reply.do("Line width", 1)
    for y in (tones, words, symbols, top):
        reply.do("Draw line", picture.start, y, picture.end, y)
    for edge in {edge for word in voice.words for edge in word[:2]}:
        reply.do("Draw line", edge, tones, edge, words)
    for edge in {edge for symbol in voice.symbols for edge in symbol[:2]}:
        reply.do("Draw line", edge, symbols - row / 6 if voice.points else words, edge, symbols)
    for tier, y in zip(reversed(voice.tiers), own_tiers, strict=True):
        reply.do("Draw line", picture.start, y + row, picture.end, y + row)
        for edge in {edge for item in tier.intervals for edge in item[:2]}:
            reply.do("Draw line", edge, y + 0.8 * row * tier.points, edge, y + row)
    for time, f0 in _shown(voice.f0, voice.pitch_range):
        reply.do("Paint circle (mm)", _GREY, time, height(f0), 0.7)
    reply.do("Colour", _ORANGE)
    for time, f0 in _shown(voice.overlay, voice.pitch_range) if voice.overlay else ():
        reply.do("Draw circle (mm)", time, height(f0), 0.8)
    reply.do("Colour", _BLUE)
    reply.do("Line width", 3)
    for (time, f0), (later, next_f0) in pairwise(_shown(voice.stylised, voice.pitch_range)):
        if later - time < 1.5 * TIME_STEP:
            reply.do("Draw line", time, height(f0), later, height(next_f0))
    for symbol in voice.symbols:
        text(symbol.start, symbol.end, words + row / 2, symbol.text, 0.9)
    reply.do("Colour", _ORANGE)
    for word in (word for word in voice.words if word.mark):
        text(word.start, word.end, top - row * 0.7, word.mark, 1.8)
    for word in (word for word in voice.words if word.accent):
        # A boundary tone has the end of the word to itself.
        end = (word.start + 2 * word.end) / 3 if word.boundary else word.end
        text(word.start, end, floor + row / 2, word.accent, 0.9)
    reply.do("Colour", "black")
    reply.do("Line width", 2)
    for word in (word for word in voice.words if word.phrase_final):
        reply.do("Draw line", word.end, floor, word.end, words)
    for word in (word for word in voice.words if word.boundary):
        start = (word.start + 2 * word.end) / 3 if word.accent else word.start
        text(start, word.end, floor + row / 2, word.boundary, 0.9, at_end=True)
    reply.do("Line width", 1)
    for word in (word for word in voice.words if word.text):
        text(word.start, word.end, tones + row / 2, word.text, 1.1)
    for tier, y in zip(reversed(voice.tiers), own_tiers, strict=True):
        for item in tier.labelled:
            text(item.start, item.end, y + 0.45 * row, item.text, 0.9)
    for tick in voice.pitch_ticks:
        reply.do("One mark left", height(tick), "no", "yes", "no", str(tick))
    if voice.speaker:
        reply.do("One mark right", (symbols + top) / 2, "no", "no", "no", plain(voice.speaker))


def _shown(track: PitchTrack, limits: tuple[Hertz, Hertz]) -> list[tuple[Seconds, Hertz]]:
    """Praat would draw a point that lies outside a fixed range over the tiers."""
    inside = (limits[0] <= track.f0) & (track.f0 <= limits[1])
    return list(zip(track.times[inside].tolist(), track.f0[inside].tolist(), strict=True))
