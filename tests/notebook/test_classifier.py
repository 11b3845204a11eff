import numpy as np
import pandas as pd
import pytest
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import ncs_core as ncs
from ncs_core.experiments.generator import draw, plant
from ncs_core.sklearn import NCSClassifier

MODEL = plant(4, 3, seed=3)
TRAIN, FRESH = draw(MODEL, 90, noise=0.1, seed=1), draw(MODEL, 1500, noise=0.1, seed=2)


def test_scikit_learns_checks_pass():
    results = check_estimator(NCSClassifier(time_limit=10), on_fail=None, on_skip=None)
    assert len(results) > 40
    assert {each["check_name"] for each in results if each["status"] == "failed"} == set()


def test_cross_validation_a_grid_and_a_pipeline_find_a_planted_rule():
    assert cross_val_score(NCSClassifier(), TRAIN.scores, TRAIN.lowest, cv=3).mean() > 0.75
    steps = make_pipeline(SimpleImputer(), StandardScaler(), NCSClassifier())
    grid = GridSearchCV(steps, {"ncsclassifier__additivity": [None, 1]}, cv=2, scoring="neg_log_loss")
    assert (grid.fit(TRAIN.scores, TRAIN.lowest).predict(FRESH.scores) == MODEL.sort(FRESH.scores)).mean() > 0.9


def test_the_chances_are_those_of_the_library_and_come_true():
    fitted = NCSClassifier().fit(TRAIN.scores, TRAIN.lowest)
    chances = fitted.predict_proba(FRESH.scores)
    assert abs(chances.max(axis=1).mean() - (chances.argmax(axis=1) == FRESH.lowest).mean()) < 0.05
    both = ncs.pool_tables(TRAIN, FRESH.take(range(100, 160)).with_ratings(dict.fromkeys(FRESH.names[100:160])))
    assert abs(ncs.category_chances(both).to_numpy() - chances[100:160]).mean() < 0.03


@pytest.mark.parametrize(
    "labels",
    [
        [3, 10, 200],
        ["★", "★★", "★★★"],
        ["poor", "fair", "good"],
        ["zeta", "alpha", "mid"],
        pd.Categorical([*"cab"], [*"cab"], True),
    ],
    ids=["numbers", "stars", "familiar", "unknown", "categorical"],
)
def test_labels_keep_their_order_and_chances_follow_classes(labels):
    y = pd.Series(labels).take(MODEL.sort(TRAIN.scores))
    fitted = NCSClassifier().fit(TRAIN.scores, y)
    assert (list(fitted.order_), list(fitted.classes_)) == (list(labels), sorted(labels))
    assert fitted.score(TRAIN.scores, y) == 1
    assert (fitted.classes_[fitted.predict_proba(TRAIN.scores).argmax(axis=1)] == y).mean() > 0.95


def test_a_frame_brings_words_costs_and_names_for_beliefs():
    frame = ncs.example("committee").to_frame().dropna()
    X, y = frame.drop(columns="Rating"), frame["Rating"]
    plain = pd.DataFrame(X.astype({"Strategic fit": str}).to_dict("list"))
    for scores in (X, plain):
        fitted = NCSClassifier(constraints=[ncs.Required("Impact")]).fit(scores, y)
        assert fitted.score(scores, y) == 1 and fitted.model_.criteria[0].direction == "min"
    with pytest.raises(ValueError, match="scales="):
        NCSClassifier().fit(plain.assign(Kind=["x", "y"] * 10), y)


def test_a_direction_is_given_or_clear_from_the_ratings():
    strongest = int(np.argmax(MODEL.upsets[0].weights))
    flipped = np.where(np.arange(4) == strongest, -TRAIN.scores, TRAIN.scores)
    directions = [each.direction for each in NCSClassifier().fit(flipped, TRAIN.lowest).model_.criteria]
    assert directions == ["min" if i == strongest else "max" for i in range(4)]
    assert (
        NCSClassifier(scales={strongest: "max"}).fit(flipped, TRAIN.lowest).model_.criteria[strongest].direction
        == "max"
    )
