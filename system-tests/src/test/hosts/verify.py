"""Compares what the cluster holds with what was sent, and exits 1 at any difference.

    verify.py PUBLIC_NAME SENT HOST...
"""

import json
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path

import history
from client import Client

CONSENT_STORE_PORT = 8082
REPAIR_SECONDS = 120


def compare(what, expected, found):
    """Both are lists, so that a record which is there twice counts as unexpected."""
    missing = Counter(expected) - Counter(found)
    unexpected = Counter(found) - Counter(expected)
    print(f"{what}: {len(expected)} expected, {missing.total()} missing, {unexpected.total()} unexpected")
    for name, records in {"missing": missing, "unexpected": unexpected}.items():
        for record in sorted(records)[:10]:
            print(f"  {name}: {record}")
    return bool(expected) and not missing and not unexpected


def records(client, path):
    return [json.loads(line) for line in client.call("GET", path).splitlines()]


def await_repair(client):
    deadline = time.monotonic() + REPAIR_SECONDS
    while records(client, "/v1/stats")[0]["pendingRechecks"] != 0:
        if time.monotonic() > deadline:
            print(f"Rechecks are still pending after {REPAIR_SECONDS} s.")
            return False
        time.sleep(1)
    return True


def verify_results(client, journal):
    versions = defaultdict(list)
    for version in journal["consents"]:
        versions[version["userID"]].append(version)
    expected = [(sent["eventID"], history.right_reason(sent, versions[sent["userID"]])) for sent in journal["events"]]
    results = records(client, "/v1/export?format=jsonl")
    print(f"Reasons: {dict(Counter(result['reason'] for result in results).most_common())}")
    print(f"Results whose first verdict was revised: {sum(bool(result.get('revised')) for result in results)}")
    return compare("Events with their verdicts", expected, [(result["eventID"], result["reason"]) for result in results])


def verify_consents(host, journal):
    def summary(version):
        return version["userID"], version["timestamp"], len(version.get("simplePolicies", []))

    store = Client(host, "admin.token", CONSENT_STORE_PORT, "licet")
    held = [version for version in records(store, "/v1/consents") if version["userID"] != "nobody"]
    return compare(f"Consents in the store of {host}", list(map(summary, journal["consents"])), list(map(summary, held)))


def verify_checks(journal):
    expected, answered = zip(*journal["checks"])
    return compare("Answers to checks before use", list(enumerate(expected)), list(enumerate(answered)))


def main(name, journal_file, *hosts):
    journal = json.loads(Path(journal_file).read_text())
    client = Client(name, "admin.token")
    passed = [await_repair(client), verify_results(client, journal), verify_checks(journal)]
    passed += [verify_consents(host, journal) for host in hosts]
    print("Passed." if all(passed) else "FAILED.")
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
