"""Short files are analysed in batches, and with one thread, which changes no result."""

import shutil

import numpy as np
import pytest
import soundfile
from making import EXAMPLES, SENTENCE
from threadpoolctl import threadpool_info, threadpool_limits

import praatprosody as pp
from praatprosody import contracts, registry
from praatprosody.corpus import run
from praatprosody.corpus.workers import Cores, batches


def test_a_file_gives_the_same_alone_and_in_a_batch_with_a_damaged_one(corpus):
    (corpus / "english" / "austen_0885.wav").write_bytes(SENTENCE.read_bytes()[:30])
    samples, rate = soundfile.read(SENTENCE)
    soundfile.write(corpus / "english" / SENTENCE.name, np.c_[samples, samples / 9], rate)
    together = pp.annotate(corpus / "english", cache=False, jobs=1)
    assert [failure[:15] for failure in together.failures] == ["austen_0885.wav"]
    names = [name for name in together.outputs if name.endswith(".TextGrid")]
    alone = [pp.annotate(corpus / "english" / name, cache=False) for name in names]
    assert together.table() == [row for result in alone for row in result.table()]
    assert list(map(together.read, names)) == [result.read(".TextGrid") for result in alone]


def test_a_batch_is_bounded_in_number_and_in_size():
    assert list(batches([1] * 5, 2)) == [range(2), range(2, 4), range(4, 5)]
    assert list(batches([1, 10**9, 1, 1], 32)) == [range(1), range(1, 2), range(2, 4)]


@pytest.mark.parametrize(("coder", "stages"), [("slopes", 1), ("intsint", 2)])
def test_speakers_are_pooled_only_for_plugins_that_use_them(coder, stages):
    seen = set()
    options = {"fields": "{speaker}_{item}", "progress": lambda stage, _: seen.add(stage)}
    pp.annotate(EXAMPLES / "english", coder=coder, **options)
    assert len(seen) == stages


def test_a_plugin_that_says_it_ignores_the_speaker_does_so():
    recording = pp.read_recording(SENTENCE)
    track = registry.tracker("fast").track(recording)
    words = pp.read_textgrid(SENTENCE.with_suffix(".TextGrid")).tiers[0].labelled
    speakers = [pp.Speaker.from_frames(track.f0 * n, [50 * n, 60]) for n in (1, 1.5)]
    for kind in ("coder", "features"):
        for name in registry.names(kind):
            plugin = registry.find(kind, name).plugin
            if not contracts.uses_speaker([plugin]):
                one, other = (
                    plugin().code(track, speaker, None).symbols
                    if kind == "coder"
                    else dict(plugin().measure(recording, track, speaker, words))
                    for speaker in speakers
                )
                np.testing.assert_equal(one, other)


def test_a_run_has_one_thread_and_gives_the_others_back():
    def threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    during = set()
    with threadpool_limits(2):
        if threads() != {2}:
            pytest.skip("threadpoolctl cannot set the threads of this NumPy")
        pp.annotate(SENTENCE, progress=lambda *_: during.update(threads()))
        assert (during, threads()) == ({1}, {2})


def test_where_threads_cannot_be_limited_the_work_goes_to_a_new_process(monkeypatch, tmp_path):
    here = pp.annotate(SENTENCE, cache=False).table()
    monkeypatch.setattr(run, "can_limit", lambda: False)
    with run.Run("annotate", shutil.copy(SENTENCE, tmp_path), None) as own:
        assert isinstance(own._workers, Cores)
    assert pp.annotate(SENTENCE, cache=False).table() == here
