"""ELAN's files, as tiers.

They are read with ElementTree: pympi refuses valid files, such as one whose licence has no address.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from praatprosody.errors import ProsodyError
from praatprosody.speech.tiers import Interval
from praatprosody.speech.transcript import Role
from praatprosody.speech.units import Seconds


class ElanTier(NamedTuple):
    """`timed` says that each annotation has times of its own, and not just its parent's."""

    name: str
    role: Role
    intervals: list[Interval]
    timed: bool


def read_elan(path: Path) -> list[ElanTier]:
    """Return every tier. Annotations that share their times are joined into one interval."""
    try:
        root = ElementTree.parse(path).getroot()
        if root.tag != "ANNOTATION_DOCUMENT":
            raise ValueError(root.tag)
        return list(_tiers(root, _origin(root, path.stem)))
    except (ElementTree.ParseError, ValueError, LookupError, RecursionError):
        raise ProsodyError(
            f"{path.name} is damaged, or is no ELAN file. Open it in ELAN and save it again."
        ) from None


def _origin(root: Element, stem: str) -> int:
    """Return how many milliseconds into the sound ELAN's timeline begins."""
    media = root.findall("HEADER/MEDIA_DESCRIPTOR")
    sounds = [one for one in media if one.get("MIME_TYPE", "").startswith("audio")] or media
    named = [one for one in sounds if Path(unquote(one.get("MEDIA_URL", ""))).stem == stem]
    return next((int(one.get("TIME_ORIGIN", 0)) for one in named or sounds), 0)


def _tiers(root: Element, origin: int) -> Iterator[ElanTier]:
    times = {
        slot.attrib["TIME_SLOT_ID"]: (int(slot.attrib["TIME_VALUE"]) + origin) / 1000
        for slot in root.iterfind("TIME_ORDER/TIME_SLOT[@TIME_VALUE]")
    }
    tiers = {tier.attrib["TIER_ID"]: tier for tier in root.iterfind("TIER")}
    annotations = {one.attrib["ANNOTATION_ID"]: one for one in root.iterfind("TIER/ANNOTATION/*")}
    spans = {name: span for tier in tiers.values() for name, span in _spans(tier, times)}

    def span_of(annotation: Element) -> tuple[Seconds, Seconds] | None:
        parent = annotation.get("ANNOTATION_REF")
        return (
            span_of(annotations[parent]) if parent else spans.get(annotation.get("ANNOTATION_ID"))
        )

    def speaker_of(tier: Element) -> str:
        parent = tier.get("PARENT_REF")
        return tier.get("PARTICIPANT", "").strip() or (speaker_of(tiers[parent]) if parent else "")

    for name, tier in tiers.items():
        texts = defaultdict(list)
        for annotation in tier.iterfind("ANNOTATION/*"):
            text = annotation.findtext("ANNOTATION_VALUE", "").strip()
            if text and (span := span_of(annotation)):
                texts[span].append(text)
        yield ElanTier(
            name,
            Role(
                speaker_of(tier), tier.get("LINGUISTIC_TYPE_REF", ""), "PARENT_REF" in tier.attrib
            ),
            sorted(Interval(*span, " ".join(own)) for span, own in texts.items()),
            timed=all(len(own) == 1 for own in texts.values()),
        )


def _spans(
    tier: Element, times: Mapping[str, Seconds]
) -> Iterator[tuple[str | None, tuple[Seconds, Seconds]]]:
    """Annotations that meet at a boundary without a time all get the span around them."""
    following = {
        one.attrib["TIME_SLOT_REF1"]: one for one in tier.iterfind("*/ALIGNABLE_ANNOTATION")
    }
    for first in [slot for slot in following if slot in times]:
        names, slot = [], first
        while slot in following and (slot == first or slot not in times):
            annotation = following.pop(slot)
            names.append(annotation.get("ANNOTATION_ID"))
            slot = annotation.attrib["TIME_SLOT_REF2"]
        if slot in times:
            yield from ((name, (times[first], times[slot])) for name in names)
