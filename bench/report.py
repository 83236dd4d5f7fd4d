"""The time and the size of reports."""

import tempfile
from pathlib import Path

from harness import NONSTAT, ROOT, print_table, time_process

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        long, panel, page = (Path(name) / file for file in ("long.csv", "panel.csv", "page.html"))
        time_process(NONSTAT, "simulate", "--ar", 0.7, "--length", 1_000_000, "--output", long)
        time_process(NONSTAT, "simulate", "--order", "0,1,0", "--length", 60, "--paths", 10_000, "--output", panel)
        inputs = {
            "Air passengers": ROOT / "examples/air_passengers.csv",
            "A million values": long,
            "10,000 series": panel,
        }
        rows = []
        for title, path in inputs.items():
            usage = time_process(NONSTAT, "analyze", path, "--report", page, "--threads", 1)
            rows.append([title, usage.cpu_seconds, usage.peak_megabytes, page.stat().st_size / 1e6])
        print_table(["Report", "Seconds", "Memory, MB", "Page, MB"], rows)
