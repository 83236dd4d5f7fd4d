"""Every function against the command of the same name."""

import doctest
import importlib
import pkgutil
import runpy
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import nonstat

pytestmark = pytest.mark.filterwarnings("ignore::nonstat.NonstatWarning")

AIR, NILE = "examples/air_passengers.csv", "examples/nile.csv"
CASES = [
    (f"analyze {NILE} --horizon 5", {"horizon": 5}),
    (f"backtest {NILE} --horizon 3 --origins 2", {"horizon": 3, "origins": 2}),
    (f"describe {NILE} --lags 5", {"lags": 5}),
    ("eof examples/stations.csv --modes 2 --table modes", {"modes": 2, "table": "modes"}),
    (f"fit {AIR} --order 0,1,1 --seasonal 0,1,1 --lambda 0", {"order": (0, 1, 1), "seasonal": [0, 1, 1], "lambda_": 0}),
    (f"fit {NILE} --method local --order 0,0,0 --vary d:1", {"method": "local", "order": "0,0,0", "vary": {"d": 1}}),
    (f"forecast {AIR} --horizon 6 --level 50,90", {"horizon": 6, "level": np.array([50, 90])}),
    (f"forecast {NILE} --order 1,0,0 --constant no --total", {"order": (1, 0, 0), "constant": False, "total": True}),
    (f"haar {NILE} --levels 2", {"levels": 2}),
    (f"inspect {AIR}", {}),
    ("krige examples/volcano.csv --grid 4 --covariance thin-plate", {"grid": 4, "covariance": "thin-plate"}),
    ("simulate --ar 0.7 --length 20 --paths 2 --seed 3", {"ar": 0.7, "length": 20, "paths": 2, "seed": 3}),
    (f"smooth {NILE} --covariance linear --drift 0", {"covariance": "linear", "drift": 0}),
    (f"ssa {AIR} --window 24 --modes 3", {"window": 24, "modes": 3}),
    (f"test za {NILE} --break level", {"break_": "level"}),
    ("theory --ar 0.5,-0.3", {"ar": [0.5, -0.3]}),
    (f"transform {AIR} --lambda 0 --difference 1", {"lambda_": 0, "difference": 1}),
    (f"trend {NILE} --steps 1899", {"steps": 1899}),
]


@pytest.mark.parametrize("as_frame", [False, True])
@pytest.mark.parametrize(("line", "keywords"), CASES)
def test_numbers_equal_the_commands(command, line, keywords, as_frame):
    name, *words = shlex.split(line.split(" --")[0])
    if as_frame and words:
        words[-1] = pd.read_csv(words[-1])
    result = getattr(nonstat, name)(*words, **keywords)
    ours = result.table if isinstance(result, nonstat.Result) else result
    expected = command(*shlex.split(line))
    assert list(ours.columns) == list(expected.columns)
    numbers = [column for column in ours.select_dtypes("number") if column != "unique_id"]
    assert numbers
    np.testing.assert_array_equal(ours[numbers].to_numpy(float), expected[numbers].to_numpy(float))


def test_fields_are_those_of_the_json(command):
    (expected,) = command("fit", AIR, "--order", "1,1,0", form="json")
    model = nonstat.fit(AIR, order=(1, 1, 0))
    assert set(model) == set(expected) - {"unique_id", "notices", "notice_codes"}
    assert model.coefficients == expected["coefficients"]
    assert model["aicc"] == expected["aicc"]


def test_the_functions_follow_the_descriptions():
    generator = runpy.run_path("tools/python_functions.py")
    package = Path("python/nonstat")
    files = [*package.glob("_commands/*.py"), package / "_options.py"]
    written = {str(file.relative_to(package)): file.read_text() for file in files}
    assert written == generator["sources"](), "run build/venv/bin/python tools/python_functions.py"


MODULES = [each.name for each in pkgutil.walk_packages(nonstat.__path__, "nonstat.") if "sktime" not in each.name]


@pytest.mark.parametrize("name", ["nonstat", *MODULES])
def test_the_examples_in_docstrings_run(name):
    for found in doctest.DocTestFinder().find(importlib.import_module(name)):
        scope = {"nonstat": nonstat, "np": np} | found.globs
        exec("".join(example.source for example in found.examples), scope)


def test_bad_input_raises_the_commands_message():
    with pytest.raises(ValueError, match="^`horizon` has"):
        nonstat.forecast(AIR, horizon=-1)
    with pytest.raises(ValueError, match="row 3"):
        nonstat.forecast(pd.DataFrame({"ds": range(30), "y": [1, 2, np.inf] + [3] * 27}))
    with pytest.raises(ValueError, match="absent.csv"):
        nonstat.forecast("absent.csv")
    with pytest.raises(TypeError, match="horizen"):
        nonstat.forecast(AIR, horizen=3)
    with pytest.raises(TypeError, match="cannot read a float"):
        nonstat.forecast(1.5)
