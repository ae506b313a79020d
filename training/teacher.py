"""A first guess at which words of real speech are accented, from the `accent` cues."""

from collections.abc import Callable, Sequence

import numpy as np
from praatprosody_features.steps import LONG_PAUSE
from sklearn.linear_model import LogisticRegression

from praatprosody import Floats
from training.speech import Sentence

ACCENT_RATE = 0.44  # of the words of neutral sentences
PENALTY = 60.0  # 1 / C

Teacher = Callable[[Sentence], Floats]


def fit_teacher(sentences: Sequence[Sentence]) -> Teacher:
    """Return a function that gives each word's logit, fitted on SP2's emphasis and contrast."""
    scripted = [sentence for sentence in sentences if sentence.scripted]
    cues = np.concatenate([sentence.cues for sentence in scripted])
    accented = np.concatenate([each.emphasised | each.contrasted for each in scripted])
    clear = accented | np.concatenate([sentence.short for sentence in scripted])
    centres, scales = np.nanmean(cues, axis=0), np.nanstd(cues, axis=0)

    def standard(values: Floats) -> Floats:
        return np.asarray(np.nan_to_num((values - centres) / scales))

    weights = LogisticRegression(C=1 / PENALTY).fit(standard(cues), accented).coef_[0]
    # Ordinary accents among SP2's zeros flatten the curve, so its slope comes from clear cases.
    logits = (standard(cues) @ weights)[clear, None]
    weights *= LogisticRegression(C=1e6).fit(logits, accented[clear]).coef_[0, 0]
    neutral = np.concatenate([each.cues for each in scripted if not each.emphasised.any()])
    threshold = np.quantile(standard(neutral) @ weights, 1 - ACCENT_RATE)
    return lambda sentence: standard(sentence.cues) @ weights - threshold


def corrected_guesses(sentence: Sentence, logits: Floats) -> Floats:
    """Correct the teacher's logits by what else is known. NaN is for a guess of no worth."""
    starts, ends = sentence.words.T
    last = np.append(starts[1:] - ends[:-1] > LONG_PAUSE / 2, True)
    if not sentence.scripted:
        # The teacher takes a phrase's final lengthening and final fall for an accent.
        return np.where(last, np.nan, logits.clip(-7, 5))
    # What follows an emphasis in its phrase is seldom accented, however long it is.
    phrases = last.cumsum() - last
    after_emphasis = np.maximum.accumulate(np.where(sentence.emphasised, phrases, -1)) == phrases
    logits = logits + np.where(sentence.short, -1, 0.7) - 0.7 * last - 5 * after_emphasis
    known = sentence.emphasised | sentence.contrasted
    return np.asarray(np.where(known, np.maximum(logits, 3), logits).clip(-7, 5))
