"""The learner as a scikit-learn classifier. It needs the `sklearn` extra."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd

try:
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("NCSClassifier needs scikit-learn: pip install 'ncs-workbench[sklearn]'.") from error

from ncs_core.analysis import Question
from ncs_core.analysis.forecast import Forecast
from ncs_core.analysis.survey import Survey
from ncs_core.budget import Budget
from ncs_core.constraints import Constraint
from ncs_core.errors import InputError
from ncs_core.learning import Settings, learn_with
from ncs_core.model.scores import aligned_scores
from ncs_core.problem import Table
from ncs_core.tables.arrays import criteria_of, label_order
from ncs_core.tables.build import check_shape


class NCSClassifier(ClassifierMixin, BaseEstimator):
    """A noncompensatory sorting rule for ordered classes.

    variant, additivity, veto, prefer, constraints, time_limit: as for `learn`. random_state: its `seed`.
    scales: by column name or position, "max", "min", "peak" or words in order. See `criteria_of` for the default.
    order: the classes from worst to best. See `label_order` for the default.

    After `fit`, it has `model_` and `result_`, the sorted `classes_`, and `order_`: the same from worst to best.
    """

    def __init__(
        self,
        *,
        variant: str = "uc",
        additivity: int | None = None,
        veto: bool = False,
        prefer: str = "balanced",
        scales: Mapping[Any, str] | None = None,
        order: Sequence[Any] | None = None,
        constraints: Sequence[Constraint] | None = None,
        time_limit: float = 30,
        random_state: int | None = 0,
    ) -> None:
        self.variant, self.additivity, self.veto, self.prefer = variant, additivity, veto, prefer
        self.scales, self.order, self.constraints = scales, order, constraints
        self.time_limit, self.random_state = time_limit, random_state

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from the scores `X`, an array or a DataFrame, and the ratings `y`."""
        stated = y.dtype if isinstance(getattr(y, "dtype", None), pd.CategoricalDtype) else None
        order = self.order if self.order is not None else stated.categories if stated and stated.ordered else None
        checked, labels = validate_data(self, X, y, **_checks(X))
        check_classification_targets(labels)
        self.classes_ = np.unique(labels)
        if len(self.classes_) < 2:
            raise InputError("A rule needs ratings in two classes or more, and these are in one class.")
        frame = self._frame(X, checked)
        criteria, order = criteria_of(frame, self.scales or {}), None if order is None else list(order)
        self.order_ = np.array(label_order(labels, order, criteria, frame), dtype=self.classes_.dtype)
        ratings = np.argsort(self.order_)[np.searchsorted(self.classes_, labels)]
        criteria = criteria_of(frame, self.scales or {}, ratings)
        check_shape([each.name for each in criteria], len(criteria), len(self.order_))
        table = Table.of(criteria, aligned_scores(criteria, frame), tuple(map(str, self.order_)), ratings)
        return self._learned(table)

    def predict(self, X: Any) -> np.ndarray:
        """The rule's class for each row. With missing scores, it is the class that the row is sure of."""
        scores = self._scores(X)
        return self.order_[self.model_.sort(scores)]

    def predict_proba(self, X: Any) -> np.ndarray:
        """For each row and each of `classes_`, the chance that the committee gives it, its slips included."""
        scores = self._scores(X)
        return self.forecast_.chances(scores)[:, np.argsort(self.order_)]

    def _learned(self, table: Table) -> Self:
        chosen: dict[str, Any] = {name: getattr(self, name) for name in ("variant", "additivity", "veto", "prefer")}
        settings, constraints = Settings(**chosen, seed=self.random_state or 0), tuple(self.constraints or ())
        self.result_ = learn_with(table, settings, constraints, Budget(self.time_limit))
        assert self.result_.model, "a best fit always has a model"
        self.model_ = self.result_.model
        self.forecast_ = Forecast.of(Survey(Question(table, settings.rule_family, constraints, self.model_), Budget()))
        return self

    def _frame(self, given: Any, checked: np.ndarray) -> pd.DataFrame:
        names = getattr(self, "feature_names_in_", [f"x{column}" for column in range(self.n_features_in_)])
        frame = given if isinstance(given, pd.DataFrame) else pd.DataFrame(checked)
        return frame.set_axis([name.strip() for name in names], axis="columns")

    def _scores(self, given: Any) -> np.ndarray:
        check_is_fitted(self)
        return self.model_.scores_of(self._frame(given, validate_data(self, given, reset=False, **_checks(given))))


def _checks(scores: Any) -> dict[str, Any]:
    """Only a DataFrame may hold words."""
    if isinstance(scores, pd.DataFrame):
        return {"dtype": None, "ensure_all_finite": False}
    return {"dtype": np.float64, "ensure_all_finite": "allow-nan"}
