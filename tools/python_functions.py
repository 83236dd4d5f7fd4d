"""Writes python/nonstat/_commands/ and _options.py, a typed function for each command, from the library's options.

After a change to a command's options, run: scripts/build-python && build/venv/bin/python tools/python_functions.py
"""

import re
import textwrap
from pathlib import Path

from nonstat import _core
from nonstat._core import Option, OptionKind
from nonstat._run import FRAME_COMMANDS, MODEL_COMMANDS

FOLDER = Path(__file__).parent.parent / "python" / "nonstat"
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

# The type of one value, and of a list of them.
TYPES = {
    OptionKind.flag: ("bool", ""),
    OptionKind.boolean: ("bool", ""),
    OptionKind.integer: ("int", "Integers"),
    OptionKind.number: ("float", "Numbers"),
    OptionKind.choice: ("", ""),
    OptionKind.text: ("str", "Iterable[str]"),
    OptionKind.label: ("str | float", "Labels"),
    OptionKind.column: ("str | int", "Columns"),
    OptionKind.time: ("Any", "Any"),
    OptionKind.pair: ("str", "str | dict[str, Any]"),
    OptionKind.table: ("Any", "Any"),
    OptionKind.model: ("Model | str | PathLike[str]", ""),
    OptionKind.output: ("str | PathLike[str]", ""),
}
# The common options that a signature names. The others are in `Options`.
NAMED = ("time", "value", "id", "regressors", "period", "plot")
OPTIONS_SOURCE = '''{header}"""The types of the commands' keywords."""

from collections.abc import Iterable
from typing import Literal, TypedDict

from nonstat._columns import Kind
from nonstat._progress import Progress

Integers = int | str | Iterable[int]
Numbers = float | str | Iterable[float]
Labels = float | str | Iterable[float | str]
Columns = str | int | Iterable[str | int]


class Options(TypedDict, total=False):
    """Keywords that the commands share. Those about reading are for the commands that read data.

    Attributes:
        frame: The kind of frame to return: numpy, pandas, polars or arrow. Default: that of the data. For a path or
            no data it is pandas where that is installed, and otherwise a NumPy structured array.
        progress: True or False, or a function of (done, total). Default: shown in a terminal or a notebook.
{entries}
    """

    frame: Kind
    progress: Progress
{fields}'''
IMPORTS = [
    ("collections.abc", ["Iterable"]),
    ("os", ["PathLike"]),
    ("typing", ["Any", "Literal", "Unpack"]),
    ("nonstat._model", ["Model"]),
    ("nonstat._options", ["Columns", "Integers", "Labels", "Numbers", "Options"]),
    ("nonstat._result", ["Result"]),
    ("nonstat._run", ["run"]),
]


def type_of(option: Option) -> str:
    plain = TYPES[option.kind][option.is_list]
    if plain == "Any" or not option.words:
        return plain
    words = "Literal[" + ", ".join(f'"{word}"' for word in option.words) + "]"
    return f"{plain} | {words}" if plain else words


def entry(name: str, text: str) -> str:
    text = text.replace("FILE", "`data`")
    return textwrap.fill(f"{name}: {text.removesuffix('.')}.", 120, initial_indent=" " * 8, subsequent_indent=" " * 12)


def option_entry(option: Option) -> str:
    """Shows the form of the value where the type does not."""
    shown = option.kind is not OptionKind.table and (option.is_list or (option.words and "|" in option.takes))
    return entry(f"{option.keyword} ({option.takes})" if shown else option.keyword, option.help)


def parameter(option: Option) -> str:
    kind = type_of(option)
    return f"{option.keyword}: {kind if kind == 'Any' else kind + ' | None'} = None"


def function_source(command: str) -> str:
    found = _core.describe(command)
    parameters = [f"{subject.keyword}: str" for subject in found["subject"]]
    entries = [option_entry(subject) for subject in found["subject"]]
    if found["input"] != "none":
        parameters.append("data: Any = None" if found["input_optional"] else "data: Any")
        entries.append(entry("data", "A frame, an array, or the path of a file"))
    parameters.append("*")
    for option in found["options"] + [option for option in found["common_options"] if option.name in NAMED]:
        parameters.append(parameter(option))
        entries.append(option_entry(option))
    if command in FRAME_COMMANDS:
        parameters.append("full: bool = False")
        entries.append(entry("full", "Return a Result, with every field, the notices and a plot, not a frame"))
    parameters.append("**options: Unpack[Options]")
    entries.append(entry("options", "Those that the commands share; see `nonstat.Options`"))

    returns = "Any" if command in FRAME_COMMANDS else "Model" if command in MODEL_COMMANDS else "Result"
    signature = f"def {command}(\n" + "".join(f"    {each},\n" for each in parameters) + f") -> {returns}:\n"
    imports = ""
    for module, names in IMPORTS:
        if used := [name for name in names if name == "run" or re.search(rf"\b{name}\b", signature)]:
            imports += f"from {module} import {', '.join(used)}\n" + ("\n" if module == "typing" else "")
    arguments = "\n".join(entries)
    made = ", Model" if command in MODEL_COMMANDS else ""
    return (
        f'{HEADER}{imports}\n\n{signature}    """{found["summary"]}.\n\n    Args:\n{arguments}\n\n'
        f'    Example:\n        >>> {EXAMPLES[command]}\n    """\n    return run("{command}", locals(){made})\n'
    )


def options_source() -> str:
    shared = [option for option in _core.describe("inspect")["common_options"] if option.name not in NAMED]
    return OPTIONS_SOURCE.format(
        header=HEADER,
        entries="\n".join(map(option_entry, shared)),
        fields="".join(f"    {option.keyword}: {type_of(option)}\n" for option in shared),
    )


def sources() -> dict[str, str]:
    names = _core.command_names()
    index = "".join(f"from nonstat._commands.{name} import {name}\n" for name in names)
    index += "\n__all__ = [\n" + "".join(f'    "{name}",\n' for name in names) + "]\n"
    functions = {f"_commands/{name}.py": function_source(name) for name in names}
    return functions | {"_commands/__init__.py": HEADER + index, "_options.py": options_source()}


if __name__ == "__main__":
    for file, source in sources().items():
        (FOLDER / file).write_text(source)
