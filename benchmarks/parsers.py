"""Three CSV parsers on their own, and our reader: on awkward quotes, and on speed."""

import subprocess
import sys
from pathlib import Path

from .harness import cached, plain_csv, simulated, whole_process

SCRIPT = Path(__file__).with_name("peers") / "parse_csv.py"
PARSERS = ("pyarrow", "polars", "duckdb", "threshold-tuner")
ROWS = 600_000
NOTES = {
    "an unclosed quote": {300_000: '"oops'},
    "two stray quotes": {300_000: '"Wait', 300_800: 'a 9" nail'},
    "two stray quotes that pair up": {300_000: '"Wait', 300_800: 'nail 9"'},
    "a backslash before a quote": {300_000: r'"she wrote \"fine, then\""'},
    "a cell of 3 MB": {300_000: '"' + "some, words\n" * 250_000 + '"'},
}


def with_notes(title: str) -> Path:
    def write(path: Path) -> None:
        table, notes = simulated(ROWS), NOTES[title]
        rows = enumerate(zip(table.label, table.score, strict=True))
        lines = (f"{notes.get(row, 'plain')},{label},{score}\n" for row, (label, score) in rows)
        path.write_text("note,label,score\n" + "".join(lines))

    return cached(f"{title}.csv", write)


def outcome(parser: str, file: Path) -> str:
    done = subprocess.run([sys.executable, SCRIPT, parser, file], capture_output=True, text=True)
    if done.returncode:
        return "refused"
    return "right" if int(done.stdout) == ROWS else f"LOST {ROWS - int(done.stdout):,}"


if __name__ == "__main__":
    print(f"{'':32}", *(f"{parser:18}" for parser in PARSERS))
    for title in NOTES:
        print(f"{title:32}", *(f"{outcome(parser, with_notes(title)):18}" for parser in PARSERS))
    for rows in (1000, 10_000_000):
        runs = (whole_process([sys.executable, SCRIPT, p, plain_csv(rows)]) for p in PARSERS)
        print(f"{rows:<32,}", *(f"{f'{seconds:.2f} s, {mb:.0f} MB':18}" for seconds, mb in runs))
