import numpy as np
import pytest
from labelling.speaking import drawn_from, drawn_from_classes, table_of
from scipy import stats
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

from praatprosody.labelling.fitting import Base, fit
from praatprosody.labelling.trials import Trial, groups_of
from praatprosody.stats import regression
from praatprosody.stats.accuracy import error_reduction, proportion_test
from praatprosody.stats.mixtures import Mixtures, kl_divergence

WEIGHTS = np.array([1.5, -1, 0.5, 0.5, 1, -0.5, 0, 0])


def scored(words, logits):
    logits = np.column_stack([0 * logits, logits]) if logits.ndim == 1 else logits
    return Trial(words, groups_of(words), [], 0).scores(logits[None])


def loss(model, words):
    return metrics.log_loss(words.truth, stats.logistic.cdf(model.logits(words.features)))


@pytest.mark.parametrize("penalty", [0.1, 1, 30])
def test_the_regression_is_scikit_learn_s(penalty):
    words = drawn_from(WEIGHTS, -1, 400, 0)
    model = fit(words, penalty)
    theirs = LogisticRegression(C=1 / penalty, tol=1e-8)
    theirs.fit(model.standardise(words.features), words.truth)
    assert model.weights == pytest.approx(theirs.coef_[0], abs=2e-3)
    assert model.intercept == pytest.approx(theirs.intercept_[0], abs=2e-3)


def test_the_regression_of_several_classes_is_scikit_learn_s():
    words = drawn_from_classes(WEIGHTS.reshape(4, 2), 400, 0)
    model, theirs = fit(words, 3), LogisticRegression(C=1 / 3, tol=1e-8)
    table = model.standardise(words.features)
    expected = theirs.fit(table, words.truth).predict_proba(table)
    assert model.probabilities(words.features) == pytest.approx(expected, abs=1e-3)


def test_a_column_that_varies_only_by_rounding_gets_no_say():
    labels = np.arange(40) % 2
    model = fit(table_of(np.column_stack([5 + 1e-7 * labels]), labels))
    assert abs(model.logits({"cue0": np.array([5 + 1e-7])})) < 1e-3


def test_the_learnt_penalty_is_near_the_best_one():
    weights = np.r_[WEIGHTS, np.zeros(60)]
    training, test = drawn_from(weights, -1, 200, 0), drawn_from(weights, -1, 3000, 1)
    losses = [loss(fit(training, penalty), test) for penalty in (0.1, 1, 3, 10, 30, 100)]
    assert loss(fit(training), test) < min(losses) + 0.02 < losses[1]


def test_missing_constant_and_wild_values_and_one_kind_of_word_give_a_usable_model():
    values = np.column_stack([np.arange(20.0), np.full(20, np.nan), np.ones(20)])
    model = fit(table_of(values, np.arange(20) >= 10))
    far = model.logits(table_of([[19, 1, 1], [1e3, 9, 9], [1e6, 9, 9]], [1, 1, 1]).features)
    assert 0 < far[0] < far[1] == far[2]
    assert fit(table_of(values, np.zeros(20))).intercept < -3


def test_adapting_beats_the_base_and_the_few_words_alone():
    source = drawn_from(WEIGHTS, 0.5, 1000, 0)
    base, changed = Base(fit(source), source), WEIGHTS + np.r_[np.zeros(7), 0.7]
    test, losses = drawn_from(changed, -1.5, 3000, 1), []
    for seed in range(2, 8):
        few = drawn_from(changed, -1.5, 60, seed)
        models = [base.model, fit(few), *(base.adapt(few, method) for method in base.methods)]
        losses.append([loss(model, test) for model in models])
    unadapted, alone, prior, pool, daume = np.mean(losses, axis=0)
    assert max(prior, daume) < alone
    assert max(prior, daume) < pool < unadapted


def cued(columns, seed):
    """Words whose prominent ones stand far out in some of 40 features."""
    prominent = np.arange(64) % 8 < 3
    values = np.random.default_rng(seed).normal(size=(64, 40))
    values[:, columns] += 8 * prominent[:, None]
    return table_of(values, prominent)


@pytest.mark.parametrize("seed", range(20))
def test_adapting_settles_even_from_a_base_that_is_sure_and_wrong(seed, monkeypatch):
    """A fit that never settles ends wherever the processor's rounding takes it."""
    base, target = Base(fit(cued(slice(1), seed))), cued(slice(1, 25), seed + 9)
    model = base.adapt(target)
    assert ((model.logits(target.features) >= 0) == target.truth).all()
    monkeypatch.setattr(regression, "_MOST_STEPS", 41)
    assert base.adapt(target) == model


@pytest.mark.parametrize("method", ["pool", "daume"])
def test_pooling_and_augmentation_are_a_regression_on_the_joined_table(method):
    source, target = drawn_from(WEIGHTS, 0, 300, 0), drawn_from(-WEIGHTS, 0, 100, 1)
    base = Base(fit(source, 1), source, 1)
    # A large constant column stands for an intercept with next to no penalty.
    first, second = (
        np.column_stack([np.full(len(words), 10), base.model.standardise(words.features)])
        for words in (source, target)
    )
    if method == "daume":
        first, second = (
            np.hstack([first, first, 0 * first]),
            np.hstack([second, 0 * second, second]),
        )
    theirs = LogisticRegression(fit_intercept=False, solver="newton-cholesky", tol=1e-8)
    theirs.fit(np.vstack([first, second]), np.r_[source.truth, target.truth])
    logits = base.adapt(target, method).logits(target.features)
    assert logits == pytest.approx(theirs.decision_function(second), abs=0.01)


def test_the_measures_are_scikit_learn_s():
    words = drawn_from([2], -1, 500, 0)
    truth, logits = words.truth, words.features["cue0"].to_numpy().round(1)
    ours = scored(words, logits).estimates
    for name in ("accuracy", "precision", "recall", "f1"):
        assert ours[name].value == pytest.approx(
            getattr(metrics, f"{name}_score")(truth, logits >= 0)
        )
    assert ours["auc"].value == pytest.approx(metrics.roc_auc_score(truth, logits))
    assert ours["majority"].value == pytest.approx(1 - truth.mean())
    assert all(low < value < high for value, low, high in ours.values())


def test_the_measures_of_several_classes_are_scikit_learn_s():
    words = drawn_from_classes(WEIGHTS.reshape(4, 2), 500, 0)
    model = fit(words)
    scores, chances = (
        scored(words, model.logits(words.features)),
        model.probabilities(words.features),
    )
    pair = words.truth, chances.argmax(axis=1)
    expected = metrics.precision_recall_fscore_support(*pair, average="macro", zero_division=0)[:3]
    assert [scores.estimates[n].value for n in ("precision", "recall", "f1")] == pytest.approx(
        expected
    )
    auc = metrics.roc_auc_score(words.truth, chances, multi_class="ovr")
    assert scores.estimates["auc"].value == pytest.approx(auc)
    assert scores.kappa.value == pytest.approx(metrics.cohen_kappa_score(*pair))
    assert all(
        low < value < high for value, low, high in [*scores.estimates.values(), scores.kappa]
    )


def test_the_paper_s_error_reduction_and_proportion_test():
    assert error_reduction(0.7199, 0.5786) == pytest.approx(0.34, abs=0.005)
    expected = stats.chi2_contingency([[850, 150], [820, 180]], correction=False).pvalue
    assert proportion_test(0.85, 0.82, words=1000) == pytest.approx(expected)


@pytest.mark.parametrize("count", [2, 3, 12])
def test_intervals_cover_the_truth_when_speakers_differ(count):
    """Resampling words, or a plain bootstrap of three speakers, would cover far less often."""
    generator, covered = np.random.default_rng(0), []
    speakers = np.repeat(np.arange(count), 100)
    words = table_of(
        np.zeros((len(speakers), 1)),
        np.arange(len(speakers)) % 2,
        speakers=speakers,
        files=speakers,
    )
    for _ in range(40):
        right = generator.random(len(speakers)) < generator.beta(6, 2, count)[speakers]
        logits = np.where(right == words.truth, 1.0, -1.0)
        _, low, high = scored(words, logits).estimates["accuracy"]
        covered.append(low < 0.75 < high)
    assert np.mean(covered) >= 0.85


def test_the_interval_of_a_cross_validated_auc_holds_chance_when_labels_mean_nothing():
    missed = np.zeros(2)
    for seed in range(60):
        trial = Trial.of(drawn_from(np.zeros(4), -1, 200, seed), seed)
        scores = trial.held_out(fit)
        intervals = (own.estimates["auc"] for own in (scores, trial.scores(scores.logits)))
        missed += [not low <= 0.5 <= high for _, low, high in intervals]
    ours, bootstrap_alone = missed
    assert ours <= stats.binom.ppf(0.95, 60, 0.05) < bootstrap_alone


def test_a_few_words_without_an_error_are_no_proof_of_perfection():
    words = table_of(np.zeros((20, 1)), np.arange(20) % 2)
    accuracy = scored(words, words.truth - 0.5).estimates["accuracy"]
    assert accuracy == pytest.approx((1, 0.839, 1), abs=0.001)


def test_folds_share_no_speaker_and_no_sentence_and_test_each_word_once():
    speakers, items = np.divmod(np.arange(7 * 6).repeat(3), 6)
    words = table_of(np.zeros((len(items), 1)), items % 2, speakers=speakers, item=items)
    folds = groups_of(words).folds(seed=1)
    assert (np.sum([test for _, test in folds], axis=0) == 1).all()
    for training, test in folds:
        assert training.any()
        assert not set(speakers[training]) & set(speakers[test])
        assert not set(items[training]) & set(items[test])


def test_files_within_sentences_cost_no_training_words():
    items = np.arange(200) // 20
    groups = groups_of(table_of(np.zeros((200, 1)), items % 2, item=items))
    assert str(groups) == "item (10)"
    assert all((training != test).all() for training, test in groups.folds(seed=0))


def test_a_draw_has_its_minutes_in_whole_stretches():
    small, large = drawn_from([1], 0, 2000, 0).draws([1, 2], [0])
    assert (small.minutes, large.minutes) == pytest.approx((1, 2), abs=0.01)
    assert set(small.recordings) < set(large.recordings)
    assert len(large.recordings) <= 41


# Rosenberg et al. (2012), table 5: the mean and SD of prominent words, then of the others, for
# pitch, intensity, spectral balance and duration. The Italian 0.03568 is misprinted as 3.568.
TABLE_5 = {
    "BDC": "0.166 .85 -0.134 1.02  .079 .41 -.155 .63  .133 .46 -.211 .41  .328 .15 .159 .10",
    "C-PROM": ".287 .64 -.204 .80  .075 .41 -.064 .65  .098 .43 -.066 .53  .425 .19 .186 .14",
    "DIRNDL": ".075 .57 -.216 .79  .053 .32 -.121 .56  .027 .31 -.079 .42  .529 .22 .230 .13",
    "Italian": ".032 .71 -.025 .86  .017 .34 -.038 .66  .03568 .35 -.032 .49  .561 .23 .190 .13",
}
ACCENT_RATES = {"BDC": 0.4675, "C-PROM": 0.2974, "DIRNDL": 0.5265, "Italian": 0.5734}
TABLE_6 = [
    ("BDC", "C-PROM", 0.126),
    ("BDC", "DIRNDL", 0.493),
    ("BDC", "Italian", 0.402),
    ("C-PROM", "DIRNDL", 0.375),
    ("C-PROM", "Italian", 0.266),
    ("DIRNDL", "Italian", 0.056),
]


@pytest.mark.parametrize(("first", "second", "printed"), TABLE_6)
def test_table_6_follows_from_table_5(first, second, printed):
    def mixtures(corpus):
        table, rate = (
            np.array(TABLE_5[corpus].split(), float).reshape(4, 2, 2),
            ACCENT_RATES[corpus],
        )
        return Mixtures(np.tile([rate, 1 - rate], (4, 1)), table[..., 0], table[..., 1])

    assert kl_divergence(mixtures(first), mixtures(second)).sum() == pytest.approx(
        printed, abs=0.02
    )
