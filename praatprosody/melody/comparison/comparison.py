"""A comparison's methods, run in their fixed order."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from praatprosody.corpus.cache import user_cache
from praatprosody.corpus.options import CorpusOptions
from praatprosody.corpus.outputs import Outputs
from praatprosody.corpus.run import Run
from praatprosody.errors import ProsodyError
from praatprosody.melody.coded_speech import CodedSpeech
from praatprosody.melody.comparison.contrasts import contrast, room_allowances
from praatprosody.melody.comparison.core import Contexts
from praatprosody.melody.comparison.features import parts_of
from praatprosody.melody.comparison.groups import GroupedSpeech, given_groups
from praatprosody.melody.comparison.plain import CONDITIONS, MEASURES, measure_speakers
from praatprosody.melody.comparison.profiles import Profiles
from praatprosody.melody.comparison.rooms import simulated_speech, simulation
from praatprosody.melody.comparison.speakers import Speakers
from praatprosody.melody.comparison.trained import add_own_distances, compare_models, train_groups
from praatprosody.melody.comparison.uncertainty import MethodResult, assess
from praatprosody.melody.inputs import MelodyInputs

MOST_SYMBOLS_TESTED = 12


class Material(NamedTuple):
    """The speech in one coder's symbols. `simulated` is None if rooms are not taken out."""

    speech: CodedSpeech
    speakers: Speakers
    simulated: CodedSpeech | None = None


@dataclass(eq=False)
class Comparison:
    """`materials` is empty if models were compared. The first of them, and of `findings`, leads.

    `contrasts` has the tables of each group against the others, and `notes` what could not be done.
    """

    settings: Mapping[str, Any]
    groups: list[str]
    trackers: list[str]
    left_out: list[dict[str, str]]
    materials: list[Material] = field(default_factory=list)
    findings: list[MethodResult] = field(default_factory=list)
    profiles: dict[str, Profiles] = field(default_factory=dict)
    contrasts: dict[str, pd.DataFrame] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def run_comparison(
    run: Outputs,
    given: MelodyInputs,
    groups: GroupedSpeech,
    settings: Mapping[str, Any],
    options: CorpusOptions,
) -> Comparison:
    names = list(groups.speech[0].groups) if groups.speech else []
    comparison = Comparison(settings, names, given.trackers(run), groups.left_out)
    progress = options.get("progress") or (lambda stage, share: None)
    materials = [
        Material(own, Speakers.of(own, paired=settings["paired"])) for own in groups.speech
    ]
    if not given.models:
        for done, material in enumerate(materials):
            progress("Resampling", done / (len(materials) + 1))
            simulated = _simulated(comparison, material.speech.coder, options.get("cache", True))
            _add_profiles(comparison, material._replace(simulated=simulated))
        progress("Resampling", len(materials) / (len(materials) + 1))
        _add_papers_method(comparison)
        figures = None
        if isinstance(run, Run) and not given.codes and settings["measured"]:
            figures = measure_speakers(run, *materials[0][:2], settings["measured"])
        comparison.contrasts = contrasts_of(comparison, figures)
    if settings["backend"]:
        progress("Training", 0.0)
        _add_trained(comparison, given, materials)
    progress("Writing the report", 0.0)
    return comparison


def contrasts_of(comparison: Comparison, figures: Any) -> dict[str, pd.DataFrame]:
    """Test the commonest symbols and, given each speaker's `figures`, the plain measures."""
    groups, (speech, speakers, _) = comparison.groups, comparison.materials[0]
    tables, recordings = {}, None
    if figures is not None:
        measures, conditions = np.hsplit(figures, [len(MEASURES)])
        recordings = tables["recordings"] = contrast(conditions, CONDITIONS, groups, speakers)
        allowances = room_allowances(simulation().shifts(MEASURES), recordings)
        allowances *= not comparison.settings["recorded_alike"]
        tables["measures"] = contrast(measures, MEASURES, groups, speakers, allowances)
    profiles, parts = next(iter(comparison.profiles.values())), parts_of(speech)
    names, counts = profiles.counts
    commonest = [n for n in np.argsort(-counts.sum(axis=0), kind="stable") if names[n] in parts]
    if tested := sorted(commonest[:MOST_SYMBOLS_TESTED]):
        rates = 1000 * counts[:, tested] / profiles.symbols[:, None]
        allowances = room_allowances(1000 * profiles.shifts[:, tested], recordings)
        names = [names[column] for column in tested]
        tables["symbols"] = contrast(rates, names, groups, speakers, allowances)
    return tables


def _simulated(comparison: Comparison, coder: str, cached: bool) -> CodedSpeech | None:
    if comparison.settings["recorded_alike"]:
        return None
    try:
        return simulated_speech(coder, user_cache() if cached else None)
    except ProsodyError as error:
        raise ProsodyError(
            f"What rooms do to this coder could not be learnt. {error} "
            "If all groups were recorded alike, give `recorded_alike=True`."
        ) from error.__cause__


def _add_profiles(comparison: Comparison, material: Material) -> None:
    method = f"profile-{material.speech.coder_name}"
    comparison.materials.append(material)
    comparison.profiles[method] = Profiles.of(*material)
    comparison.findings.append(_assess(comparison, method, comparison.profiles[method]))


def _add_papers_method(comparison: Comparison) -> None:
    (speech, speakers, simulated), settings = comparison.materials[-1], comparison.settings
    try:
        contexts = Contexts.of(speech, speakers, settings["core"], settings["seed"], simulated)
    except ProsodyError as error:
        comparison.notes.append(str(error))
        return
    comparison.findings.append(_assess(comparison, "paper", contexts))
    comparison.findings[-1].core = contexts.core


def _assess(comparison: Comparison, method: str, measure: Profiles | Contexts) -> MethodResult:
    speech, speakers, _ = comparison.materials[-1]
    drawing = {name: comparison.settings[name] for name in ("resamples", "seed")}
    return assess(method, speech.coder, measure.between, speakers, **drawing)


def _add_trained(comparison: Comparison, given: MelodyInputs, materials: list[Material]) -> None:
    backend, seed, core = (comparison.settings[name] for name in ("backend", "seed", "core"))
    models = dict(given.models)
    if materials:
        models |= train_groups(materials[-1].speech, materials[-1].speakers, backend, seed)
    if given.models:
        comparison.groups = [name for name in given_groups(given) if name in models]
    finding = compare_models({name: models[name] for name in comparison.groups}, core)
    if not given.models:
        add_own_distances(finding, materials[-1].speech, materials[-1].speakers, backend, seed)
    comparison.findings.append(finding)
