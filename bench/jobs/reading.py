"""Reading a panel, with its dates parsed and its series grouped. The size counts the series, of 1000 days each."""

from inputs import panel
from job import Job, python, r

INSPECT = "inspect --period 1"
COUNT = "len(r.table)"
CSV = (
    python(
        "import pandas",
        "[(g['ds'].to_numpy(), g['y'].to_numpy()) for _, g in "
        "pandas.read_csv(path, parse_dates=['ds']).groupby('unique_id', sort=False)]",
        "len(r)",
    ),
    python(
        "import polars",
        "pl.read_csv(path, schema_overrides={'ds': pl.Date}).group_by('unique_id').agg('ds', 'y')",
        "len(r)",
    ),
    r("data.table", "fread(path)[, .(list(ds), list(y)), unique_id]", "nrow(r)"),
)
WORKBOOK = (python("import fastexcel", "pl.read_excel(path).group_by('unique_id').agg('ds', 'y')", "len(r)"),)

JOBS = [
    Job("read/by-series", panel(1000, "D"), (2, 300), INSPECT, CSV, COUNT, reads="csv"),
    Job("read/by-date", panel(1000, "D", by_date=True), (2, 300), INSPECT, CSV, COUNT, reads="csv"),
    Job("read/workbook", panel(1000, "D"), (2, 5), INSPECT, WORKBOOK, COUNT, reads="xlsx"),
]
