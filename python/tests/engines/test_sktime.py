import numpy as np
import pytest
from sktime.utils.estimator_checks import check_estimator

import nonstat
from nonstat.sktime import NonstatForecaster

pytestmark = pytest.mark.filterwarnings("ignore")


def test_sktimes_own_checks():
    outcomes = check_estimator(NonstatForecaster, verbose=False)
    assert len(outcomes) > 100
    assert {name: outcome for name, outcome in outcomes.items() if outcome != "PASSED"} == {}


def test_it_forecasts_and_updates_as_the_functions_do(make_panel):
    y = make_panel(1).set_index("ds").y.to_period("M")
    order = {"order": (1, 1, 0)}
    forecaster = NonstatForecaster("arima", options=order).fit(y[:40]).update(y[40:], update_params=False)
    expected = nonstat.fit(y[:40], **order).update(y[40:]).forecast(3, level=90).set_index("ds").iloc[[0, 2]]
    assert forecaster.predict([1, 3]).to_dict() == pytest.approx(expected.forecast.to_dict())
    np.testing.assert_allclose(forecaster.predict_interval([1, 3], coverage=0.9), expected[["lo_90", "hi_90"]])


@pytest.mark.parametrize("form", ["periods", "dates", "steps"])
def test_an_absent_period_is_a_gap(make_panel, form):
    y = make_panel(1).set_index("ds").y + 10 * np.arange(48)
    y = {"periods": y.to_period("M"), "dates": y, "steps": y.reset_index(drop=True)}[form]
    absent = y.index[[20, 21, 22, 23, 41]]
    options = {"method": "arima", "sp": 1, "options": {"order": (1, 1, 0)}}
    expected = NonstatForecaster(**options).fit(y.mask(y.index.isin(absent))).predict([1, 2])
    np.testing.assert_allclose(NonstatForecaster(**options).fit(y.drop(absent)).predict([1, 2]), expected)


def test_the_median_lies_between_its_neighbours(make_panel):
    forecaster = NonstatForecaster("arima", options={"order": (0, 1, 0)}).fit(make_panel(1).y)
    quantiles = forecaster.predict_quantiles([1], alpha=[0.1, 0.499, 0.5, 0.9]).iloc[0]
    assert quantiles.is_monotonic_increasing and quantiles.is_unique
    assert quantiles.iloc[2] == pytest.approx(forecaster.predict([1]).iloc[0])
