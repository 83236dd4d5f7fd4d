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
