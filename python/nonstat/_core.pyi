import enum
from collections.abc import Callable
from typing import Any

version: str

class Keep(enum.Enum):
    table = 0
    documents = 1
    models = 2

class OptionKind(enum.Enum):
    flag = 0
    boolean = 1
    integer = 2
    number = 3
    choice = 4
    text = 5
    label = 6
    column = 7
    time = 8
    pair = 9
    table = 10
    model = 11
    output = 12

class Option:
    name: str
    keyword: str
    kind: OptionKind
    words: list[str]
    is_list: bool
    takes: str
    help: str

class Outcome:
    def models(self) -> str: ...
    def __len__(self) -> int: ...
    def columns(self) -> list[tuple[Any, ...]]: ...
    def fields(self, make_table: Callable[[list[tuple[Any, ...]]], Any], /) -> dict[str, dict[str, Any]]: ...
    def messages(self) -> list[tuple[str, str, str | None]]: ...
    def notices(self) -> list[dict[str, Any]]: ...
    def text(self) -> str: ...
    def svg(self) -> str | None: ...

def run(
    name: str,
    options: dict[str, str],
    lists: dict[str, list[str]],
    tables: dict[str, list[tuple[Any, ...]]],
    path: str | None,
    models: str | None,
    keep: Keep,
    tick: Callable[[int, int], None],
) -> Outcome: ...
def describe(name: str, /) -> dict[str, Any]: ...
def command_names() -> list[str]: ...
def write_file(path: str, text: str, /) -> None: ...

# Submodules whose typed faces are nonstat.state_space and nonstat.estimation.
state_space: Any
estimation: Any
