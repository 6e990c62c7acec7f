"""Prints, for each phase of a run, its length and the longest waits of what fell due in it, in seconds.

    report.py RESULTS_FOLDER
"""

import json
import sys
from collections import Counter
from pathlib import Path

COLUMNS = {"events": "Event acknowledged", "consents": "Consent acknowledged", "checks": "Check", "searchable": "Searchable"}


def main(folder):
    journal = json.loads(Path(folder, "sent.json").read_text())
    phases = [line.split("\t") for line in Path(folder, "phases.tsv").read_text().splitlines()]
    print("| Phase | Length | " + " | ".join(COLUMNS.values()) + " | Requests sent again |")
    print("|---|--:|" + "--:|" * len(COLUMNS) + "---|")
    for (start, name), (end, _) in zip(phases, phases[1:]):
        during = range(int(start), int(end))
        cells = [name, f"{len(during) / 1000:.0f}"]
        for kind in COLUMNS:
            # A wait that ends in this phase but began in the last is the last one's.
            waits = [done - due for due, done in journal["waits"][kind] if due in during]
            cells.append(f"{max(waits) / 1000:.1f}" if waits else "")
        causes = Counter(failure["cause"] for failure in journal["failures"] if failure["at"] in during)
        cells.append(", ".join(f"{count} × {cause}" for cause, count in causes.most_common()))
        print("| " + " | ".join(cells) + " |")


if __name__ == "__main__":
    main(*sys.argv[1:])
