"""Sends traffic through the proxies until SIGTERM, and then writes a journal of what was acknowledged, and when.

    traffic.py PUBLIC_NAME SENT

Meanwhile the file 'searchable' holds the time before which every event can be found.
"""

import json
import os
import signal
import sys
import threading
import time
import traceback
from pathlib import Path

import history
from client import Client, now

EVENT_MILLIS = 20
CHANGE_MILLIS = 400
LATE_MILLIS = 2_000
PAUSE_SECONDS = 0.5
BATCH = 1_000


class Traffic:
    def __init__(self, name):
        self.name = name
        self.origin = now()
        self.end = float("inf")
        self.clients = []
        self.events = []
        self.consents = []
        self.checks = []
        # Pairs of the time at which something fell due, and the time at which it was done.
        self.waits = {"events": [], "consents": [], "checks": [], "searchable": []}

    def client(self, role):
        client = Client(self.name, role + ".token")
        self.clients.append(client)
        return client

    def send_events(self):
        self.feed("events", self.events, 0, lambda n: history.event(n, self.origin + n * EVENT_MILLIS))

    def send_changes(self, parity):
        """Every other change is sent late, so that first verdicts are wrong and have to be repaired."""

        def change(n):
            number = 2 * n + parity
            return history.change(number, self.origin + number * CHANGE_MILLIS)

        self.feed("consents", self.consents, parity * LATE_MILLIS, change)

    def feed(self, kind, acknowledged, lateness, record):
        client = self.client("application")
        number = 0
        while record(number)["timestamp"] < self.end:
            batch = []
            while len(batch) < BATCH and record(number)["timestamp"] < min(self.end, now() - lateness):
                batch.append(record(number))
                number += 1
            if batch:
                store(client, kind, batch)
                acknowledged.extend(batch)
                self.waits[kind].append((batch[0]["timestamp"] + lateness, now()))
            time.sleep(PAUSE_SECONDS)

    def check_before_use(self):
        """Grants and withdraws in turn. The check that follows each acknowledgement must know of it, on any replica."""
        client = self.client("application")
        purpose = history.PURPOSES[0]
        while now() < self.end:
            version = history.consent("checked", now(), [purpose] if len(self.checks) % 2 == 0 else [])
            store(client, "consents", [version])
            self.consents.append(version)
            event = {"userID": "checked", "timestamp": now(), "process": "shop", **history.use(purpose)}
            answer = json.loads(client.call("POST", "/v1/check", json.dumps(event), "application/json"))
            self.checks.append((history.right_reason(event, [version]), answer["reason"]))
            self.waits["checks"].append((event["timestamp"], now()))
            time.sleep(2 * PAUSE_SECONDS)

    def watch_index(self):
        """Asks how many events lie before a time, which moves on whenever the count is complete."""
        client = self.client("admin")
        found, stride = self.origin, 1_000
        while found < self.end:
            goal = min(found + stride, max(found + 1_000, now() - 2_000), self.end)
            expected = -((self.origin - goal) // EVENT_MILLIS)
            if goal <= now() and json.loads(client.call("GET", f"/v1/stats?to={goal}"))["events"] >= expected:
                self.waits["searchable"].append((found, now()))
                found, stride = goal, min(2 * stride, 32_000)
                Path("searchable.draft").write_text(str(found))
                os.replace("searchable.draft", "searchable")
            else:
                stride = 1_000
                time.sleep(PAUSE_SECONDS)

    def stop(self, *_):
        # A little ahead, so that no feed has passed it.
        self.end = now() + 500

    def journal(self):
        failures = sorted((failure for client in self.clients for failure in client.failures), key=lambda f: f["at"])
        return {
            "events": self.events,
            "consents": self.consents,
            "checks": self.checks,
            "waits": self.waits,
            "failures": failures,
        }


def store(client, kind, records):
    reply = json.loads(client.call("POST", "/v1/" + kind, "".join(json.dumps(record) + "\n" for record in records)))
    if reply["accepted"] != len(records):
        raise RuntimeError(f"of {len(records)} {kind}, not all were accepted: {reply}")


def main(name, journal):
    traffic = Traffic(name)

    def save():
        Path(journal).write_text(json.dumps(traffic.journal()))

    def abort(failure):
        traceback.print_exception(failure.exc_value)
        save()
        os._exit(1)

    threading.excepthook = abort
    signal.signal(signal.SIGTERM, traffic.stop)
    threads = [
        threading.Thread(target=traffic.send_events),
        threading.Thread(target=traffic.send_changes, args=[0]),
        threading.Thread(target=traffic.send_changes, args=[1]),
        threading.Thread(target=traffic.check_before_use),
        threading.Thread(target=traffic.watch_index),
    ]
    for thread in threads:
        thread.start()
    # The journal is saved now and then, so that a run that fails leaves one too.
    for thread in threads:
        while thread.is_alive():
            thread.join(20)
            save()


if __name__ == "__main__":
    main(*sys.argv[1:])
