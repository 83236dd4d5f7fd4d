"""Writes python/nonstat/_commands/, a typed function for each command, from the descriptions in the library.

After a change to a command's options, run: scripts/build-python && build/venv/bin/python tools/python_functions.py
"""

import re
import textwrap
from pathlib import Path

from nonstat import _core
from nonstat._options import Options
from nonstat._run import FRAME_COMMANDS, MODEL_COMMANDS, keyword_of

FOLDER = Path(__file__).parent.parent / "python" / "nonstat" / "_commands"
HEADER = "# Written by tools/python_functions.py.\n"

EXAMPLES = {
    "analyze": 'print(nonstat.analyze("examples/nile.csv", horizon=5))',
    "backtest": 'scores = nonstat.backtest("examples/air_passengers.csv", horizon=12, origins=3, scores=True)',
    "covariance": 'view = nonstat.covariance([[2.0, 1.0], [1.0, 2.0]], basis="eof")',
    "describe": 'print(nonstat.describe("examples/nile.csv", lags=10).table)',
    "eof": 'shares = nonstat.eof("examples/stations.csv", modes=3).variance_fraction',
    "fit": 'model = nonstat.fit("examples/air_passengers.csv", order=(0, 1, 1), seasonal=(0, 1, 1), lambda_=0)',
    "forecast": 'frame = nonstat.forecast("examples/air_passengers.csv", horizon=12, level=[50, 90])',
    "haar": 'components = nonstat.haar("examples/nile.csv", levels=4)',
    "inspect": 'frequency = nonstat.inspect("examples/co2.csv").frequency',
    "krige": 'frame = nonstat.krige("examples/volcano.csv", grid=10, covariance="thin-plate")',
    "simulate": "paths = nonstat.simulate(ar=0.7, length=500, paths=3, seed=7)",
    "smooth": 'frame = nonstat.smooth("examples/nile.csv", covariance="linear", drift=0)',
    "ssa": 'print(nonstat.ssa("examples/co2.csv", window=120, modes=6))',
    "test": 'p_value = nonstat.test("adf", "examples/co2.csv", trend="linear").p_value',
    "theory": "print(nonstat.theory(ar=[0.5, -0.3], ma=0.4))",
    "transform": 'frame = nonstat.transform("examples/air_passengers.csv", lambda_=0, difference=1)',
    "trend": 'coefficients = nonstat.trend("examples/nile.csv", steps=1899).coefficients',
    "update": "model = nonstat.update([740.0, 810.0], from_=nonstat.fit(nonstat.simulate(length=50, mean=800).y))",
}

# By what the option takes, as its help shows it. The first pattern that matches holds.
TYPES = [
    (r"", "bool"),
    (r"[NKD]|DEGREE|0\|1\|2", "int"),
    (r"X", "float"),
    (r"yes\|no", "bool | str"),
    (r".*FILE", "Any"),
    (r"MODEL\.json|.*\.(svg|html)", "str | PathLike[str]"),
    (r".*:.*", "str | dict[str, Any]"),
    (r"COLUMN|A,B|X\[,Y.*", "Columns"),
    (r"T\[.*", "Any"),
    (r".*,.*", "Numbers"),
    (r".*\b[XN\d]\b.*", "float | str"),
    (r".*", "str"),
]
IMPORTS = [
    ("os", ["PathLike"]),
    ("typing", ["Any", "Unpack"]),
    ("nonstat._model", ["Model"]),
    ("nonstat._options", ["Columns", "Numbers", "Options"]),
    ("nonstat._result", ["Result"]),
    ("nonstat._run", ["run"]),
]


def parameter(name: str, takes: str) -> str:
    kind = next(kind for pattern, kind in TYPES if re.fullmatch(pattern, takes))
    if name == "from":
        kind = f"Model | {kind}"
    return f"{keyword_of(name)}: {kind if kind == 'Any' else kind + ' | None'} = None"


def entry(name: str, takes: str, text: str) -> str:
    text = re.sub(r"--([a-z][a-z-]*)", lambda option: f"`{keyword_of(option[1])}`", text).replace("FILE", "`data`")
    shown = f" ({takes})" if re.search(r"[|,]", takes) and "FILE" not in takes else ""
    return textwrap.fill(f"{name}{shown}: {text}.", 120, initial_indent=" " * 8, subsequent_indent=" " * 12)


def function_source(command: str) -> str:
    found = _core.describe(command)
    parameters = [f"{name}: str" for name, _, _ in found["subject"]]
    entries = [entry(*subject) for subject in found["subject"]]
    if found["input"] != "none":
        parameters.append("data: Any = None" if found["input_optional"] else "data: Any")
        entries.append(entry("data", "", "A frame, an array, or the path of a file"))
    parameters.append("*")
    for name, takes, text in found["options"] + found["common_options"]:
        if keyword_of(name) not in Options.__annotations__:
            parameters.append(parameter(name, takes))
            entries.append(entry(keyword_of(name), takes, text))
    if command in FRAME_COMMANDS:
        parameters.append("full: bool = False")
        entries.append(entry("full", "", "Return a Result, with every field, the notices and a plot, not a frame"))
    parameters.append("**options: Unpack[Options]")
    entries.append(entry("options", "", "Those that the commands share; see `nonstat.Options`"))

    returns = "Any" if command in FRAME_COMMANDS else "Model" if command in MODEL_COMMANDS else "Result"
    signature = f"def {command}(\n" + "".join(f"    {each},\n" for each in parameters) + f") -> {returns}:\n"
    imports = ""
    for module, names in IMPORTS:
        if used := [name for name in names if name == "run" or re.search(rf"\b{name}\b", signature)]:
            imports += f"from {module} import {', '.join(used)}\n" + ("\n" if module == "typing" else "")
    arguments = "\n".join(entries)
    return (
        f'{HEADER}{imports}\n\n{signature}    """{found["summary"]}.\n\n    Args:\n{arguments}\n\n'
        f'    Example:\n        >>> {EXAMPLES[command]}\n    """\n    return run("{command}", locals())\n'
    )


def sources() -> dict[str, str]:
    names = _core.command_names()
    index = "".join(f"from nonstat._commands.{name} import {name}\n" for name in names)
    index += "\n__all__ = [\n" + "".join(f'    "{name}",\n' for name in names) + "]\n"
    return {"__init__.py": HEADER + index} | {f"{name}.py": function_source(name) for name in names}


if __name__ == "__main__":
    for file, source in sources().items():
        (FOLDER / file).write_text(source)
