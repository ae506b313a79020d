"""The `pitch` command: a pitch file for each sound."""

from dataclasses import replace
from functools import partial
from typing import Annotated, Literal, Unpack

import numpy as np

from praatprosody.corpus.analysis import Analysis
from praatprosody.corpus.options import CorpusOptions, Out, Recordings
from praatprosody.corpus.own_pitch import channel_stem
from praatprosody.corpus.result import Result
from praatprosody.corpus.run import Run
from praatprosody.corpus.tracks import Channel
from praatprosody.declaration import Form, command
from praatprosody.io.audio import Audio
from praatprosody.io.pitch import format_pitch, format_pitch_csv, format_pitch_tier
from praatprosody.options import Option

PitchFormat = Literal["pitch", "pitchtier", "csv"]

_SUFFIXES = {"pitch": ".Pitch", "pitchtier": ".PitchTier", "csv": ".csv"}


@command(
    "pitch recordings --out pitch --format csv",
    Form("Track pitch", "pitch", ("tracker", "format"), folder="the folder of sounds"),
    without=["fields", "metadata", "with_tier"],
)
def track_pitch(
    inputs: Recordings,
    out: Out = None,
    *,
    format: Annotated[
        PitchFormat,
        Option(
            "A Pitch can be corrected in Praat's editor.",
            label="Save as",
            meanings={"pitch": "can be corrected", "csv": "a table"},
        ),
    ] = "pitch",
    **options: Unpack[CorpusOptions],
) -> Result:
    """Write F0 every 10 ms as a Pitch (with its other candidates), a PitchTier or CSV.

    Where the speakers of a TextGrid have channels of their own, each channel gets a file.

    Examples
    --------
    >>> pitch = pp.track_pitch("examples/english/austen_0880.wav", format="csv").to_pandas()
    >>> list(pitch.columns)
    ['time', 'f0']
    """
    settings = {"format": format}
    with Run("pitch", inputs, out, need="sound", settings=settings, renews=True, **options) as run:
        run.reading = replace(run.reading, candidates=format == "pitch")
        stems, written = {source.stem for source in run.sources}, 0
        for source, files in run.analyse(partial(pitch_files, format), pool=False):
            for channel, content in files.items():
                stem = channel_stem(source.stem, channel)
                if channel and stem in stems:
                    run.fail(
                        source.file, f"Its channel's file would be that of {stem}. Rename one."
                    )
                else:
                    written += run.write(stem + _SUFFIXES[format], content, file=source.file)
        run.say(f"Pitch files written: {written}.")
    return run.result


def pitch_files(form: PitchFormat, analysis: Analysis) -> dict[int, bytes]:
    """Return a file for each channel in use or, if there is only one, that file under 0."""
    numbers = sorted(analysis.channels_in_use)
    files = {
        number: _pitch_file(form, analysis.channel(number), analysis.audio) for number in numbers
    }
    return files if len(files) > 1 else {0: files[numbers[0]]}


def _pitch_file(form: PitchFormat, channel: Channel, audio: Audio) -> bytes:
    track = channel.track
    if not len(track.f0):
        track = track.on_frames(audio.start, channel.recording.frame_count)
    if form == "csv":
        return format_pitch_csv(track)
    if form == "pitchtier":
        return format_pitch_tier(track, audio.start, audio.end)
    intensity = np.interp(track.times, channel.recording.frame_times, channel.intensity)
    return format_pitch(track, audio.start, audio.end, intensity)
