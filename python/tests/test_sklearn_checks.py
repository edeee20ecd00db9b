"""scikit-learn's own estimator checks. `check_estimator` passes over all that takes text, so they are named here."""

import numpy as np
import pytest
from sklearn.utils import estimator_checks

import tots

pytestmark = pytest.mark.filterwarnings("ignore::tots.TotsWarning")

WITHOUT_DATA = [
    "check_do_not_raise_errors_in_init_or_set_params",
    "check_estimator_cloneable",
    "check_estimator_repr",
    "check_estimator_tags_renamed",
    "check_estimators_unfitted",
    "check_get_params_invariance",
    "check_mixin_order",
    "check_no_attributes_set_in_init",
    "check_parameters_default_constructible",
    "check_set_params",
    "check_valid_tag_types",
]
WITH_DATA = [
    "check_dict_unchanged",
    "check_dont_overwrite_parameters",
    "check_estimators_dtypes",
    "check_estimators_fit_returns_self",
    "check_estimators_overwrite_params",
    "check_estimators_pickle",
    "check_fit_check_is_fitted",
    "check_fit_idempotent",
    "check_fit_score_takes_y",
    "check_methods_sample_order_invariance",
    "check_methods_subset_invariance",
    "check_pipeline_consistency",
    "check_readonly_memmap_input",
]
HEIGHTS = ["bottom", "cellar", "floor", "chair", "table", "shelf", "roof", "sky"]
THINGS = ["cat", "dog", "hen", "fox", "owl", "ant", "bee", "elk", "cow", "pig"]


def spelled(X):
    """A text for each row of the numbers that the checks make."""
    places = np.clip(np.asarray(X, dtype=float) * 2 % 8, 0, 7).astype(int)
    return [" ".join(f"The {thing} {HEIGHTS[at]}." for thing, at in zip(THINGS, row, strict=False)) for row in places]


class Spelling:
    def fit(self, X, y):
        return super().fit(spelled(X), y)

    def predict(self, X):
        return super().predict(spelled(X))

    def __sklearn_tags__(self):
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = True
        return tags


class Classifier(Spelling, tots.TotsClassifier):
    def predict_proba(self, X):
        return super().predict_proba(spelled(X))


class Regressor(Spelling, tots.TotsRegressor):
    pass


@pytest.mark.parametrize("estimator", [tots.TotsClassifier, tots.TotsRegressor, tots.SeriesTransformer])
@pytest.mark.parametrize("check", WITHOUT_DATA)
def test_checks_that_need_no_data(estimator, check):
    getattr(estimator_checks, check)(estimator.__name__, estimator())


@pytest.mark.parametrize(
    ("estimator", "check"),
    [
        *((estimator, check) for estimator in (Classifier, Regressor) for check in WITH_DATA),
        (Classifier, "check_classifiers_classes"),
        (Classifier, "check_classifiers_one_label"),
        (Classifier, "check_classifiers_regression_target"),
        (Classifier, "check_requires_y_none"),
        (Regressor, "check_regressors_int"),
        (Regressor, "check_regressors_no_decision_function"),
        (Regressor, "check_requires_y_none"),
    ],
)
def test_checks_with_their_numbers_spelled_as_texts(estimator, check):
    getattr(estimator_checks, check)(estimator.__name__, estimator())
