"""Measure the solution checker: `python benchmarks/solutions.py FOLDER [PATTERN ...]`.

The folder has files named as `ex3.7-right.md` and `ex3.7-wrong.md`. A pattern such as `ex3.*`
chooses some of them. Exits with 1 if a right solution is blamed, or a wrong one is `reached`.
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from verifier import library
from verifier.checking import Judge
from verifier.library.marking import Marker
from verifier.library.shelf import Shelf
from verifier.reading import read_file
from verifier.verdicts import Outcome

KINDS = ("right", "wrong")
COLUMNS = {
    Outcome.REACHED: "reached",
    Outcome.WRONG_STEP: "blamed",
    Outcome.WRONG_RESULT: "blamed",
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("patterns", nargs="*", default=["ex*"], metavar="PATTERN")
    parser.add_argument("--book", default="prml")
    arguments = parser.parse_args()
    shelf, counts = Shelf(arguments.book), Counter[tuple[str, str]]()
    marker = Marker(arguments.book, 0, shelf, Judge(0, shelf))
    names = (f"{pattern}-{kind}.md" for pattern in arguments.patterns for kind in KINDS)
    for path in sorted({path for name in names for path in arguments.folder.glob(name)}):
        name, kind = path.stem.rsplit("-", 1)
        report = marker.against(library.find(name, arguments.book), read_file(path))[0]
        assessment = report.assessments[0]
        counts[kind, COLUMNS.get(assessment.outcome, "neither")] += 1
        print(f"{path.stem:14} {assessment.outcome:13} {assessment.reason}", flush=True)
    for kind in KINDS:
        row = (f"{counts[kind, each]} {each}" for each in ("reached", "blamed", "neither"))
        print(f"{kind}: {', '.join(row)}")
    return int(bool(counts["right", "blamed"] or counts["wrong", "reached"]))


if __name__ == "__main__":
    sys.exit(main())
