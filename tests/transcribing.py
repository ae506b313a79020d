"""Transcripts of the example sentences, and ways to judge and correct their alignments."""

import shutil
from dataclasses import replace
from xml.sax.saxutils import escape

import numpy as np
import soundfile
from making import EXAMPLES, RATE, write_sound

from praatprosody.io.textgrid import format_textgrid, read_textgrid
from praatprosody.speech.tiers import Interval, Tier, edges_of
from praatprosody.speech.word_tiers import words_of

SENTENCES = sorted((EXAMPLES / "english").glob("*.wav"))


def text_of(sound):
    return sound.with_suffix(".txt").read_text("utf-8").strip()


def words_in(sound, offset=0.0):
    """The example's own word times, which another aligner made."""
    words = words_of(read_textgrid(sound.with_suffix(".TextGrid")).tiers[0])
    return [Interval(start + offset, end + offset, text) for start, end, text in words]


def copy_transcribed(folder, sounds=SENTENCES):
    folder.mkdir(parents=True, exist_ok=True)
    for sound in sounds:
        shutil.copy(sound, folder)
        shutil.copy(sound.with_suffix(".txt"), folder)
    return folder


def write_joined(path, sounds=SENTENCES):
    """Write the sounds as one. Return its utterances and its words."""
    parts, utterances, words, time = [], [], [], 0.0
    for sound in sounds:
        parts.append(soundfile.read(sound)[0])
        words += words_in(sound, time)
        utterances.append(Interval(time, time := time + len(parts[-1]) / RATE, text_of(sound)))
    write_sound(path, np.concatenate(parts))
    return utterances, words


def tier_of(path, name):
    grid = read_textgrid(path)
    return grid.tiers[grid.names.index(name)].labelled


def share_within(found, true, seconds=0.05):
    assert [word.text.lower() for word in found] == [word.text.lower() for word in true]
    return np.mean(np.abs(np.subtract(edges_of(found), edges_of(true))) <= seconds + 1e-6)


def rewrite(path, name, intervals):
    """Replace a tier's intervals, or add the tier, as a user would in Praat."""
    grid = read_textgrid(path)
    tier = Tier.filled(name, grid.start, grid.end, intervals)
    tiers = [tier if own.name == name else own for own in grid.tiers]
    tiers += [] if name in grid.names else [tier]
    path.write_bytes(format_textgrid(replace(grid, tiers=tuple(tiers))))


def move_boundary(path, name, index, seconds):
    """Move the boundary after an interval. Return its new time."""
    items = tier_of(path, name)
    time = round(items[index].end + seconds, 4)
    items[index] = items[index]._replace(end=time)
    items[index + 1] = items[index + 1]._replace(start=time)
    rewrite(path, name, items)
    return time


def write_elan(path, tiers, origin=0):
    """`tiers` maps a name to its participant, its parent and its annotations.

    An annotation is (start, end, text), where a time may be None. On a symbolic tier it is a text
    or a list of texts, for each annotation of the parent.
    """
    slots, names, body = [], {}, []

    def slot(time):
        value = "" if time is None else f' TIME_VALUE="{round(1000 * time) - origin}"'
        slots.append(f'<TIME_SLOT TIME_SLOT_ID="ts{len(slots) + 1}"{value}/>')
        return f"ts{len(slots)}"

    def annotation(tier, kind, links, text):
        names[tier].append(f"a{len(body)}")
        body.append(
            f'<ANNOTATION><{kind} ANNOTATION_ID="{names[tier][-1]}" {links}>'
            f"<ANNOTATION_VALUE>{escape(text)}</ANNOTATION_VALUE></{kind}></ANNOTATION>"
        )

    for name, (participant, parent, items) in tiers.items():
        names[name], last = [], None
        below = f' PARENT_REF="{parent}"' if parent else ""
        body.append(
            f'<TIER TIER_ID="{name}" PARTICIPANT="{participant}" LINGUISTIC_TYPE_REF="lt"{below}>'
        )
        for number, item in enumerate(items):
            if isinstance(item, tuple):
                first = last if item[0] is None else slot(item[0])
                links = f'TIME_SLOT_REF1="{first}" TIME_SLOT_REF2="{(last := slot(item[1]))}"'
                annotation(name, "ALIGNABLE_ANNOTATION", links, item[2])
            else:
                for text in [item] if isinstance(item, str) else item:
                    links = f'ANNOTATION_REF="{names[parent][number]}"'
                    annotation(name, "REF_ANNOTATION", links, text)
        body.append("</TIER>")
    path.write_text(
        '<?xml version="1.0" encoding="UTF-8"?>\n<ANNOTATION_DOCUMENT FORMAT="3.0" VERSION="3.0">'
        f'<HEADER TIME_UNITS="milliseconds"><MEDIA_DESCRIPTOR MEDIA_URL="file:///{path.stem}.wav" '
        f'MIME_TYPE="audio/x-wav" TIME_ORIGIN="{origin}"/></HEADER>'
        f"<TIME_ORDER>{''.join(slots)}</TIME_ORDER>{''.join(body)}</ANNOTATION_DOCUMENT>",
        encoding="utf-8",
    )
    return path
