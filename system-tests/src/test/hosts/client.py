"""An HTTPS client that behaves as docs/operations.md asks: it sends again whatever got 503, 429 or no answer."""

import http.client
import socket
import ssl
import time
from pathlib import Path

AUTHORITY = "cluster/secrets/web-ca.crt"
CONNECT_SECONDS = 2
REPLY_SECONDS = 30
AVOID_SECONDS = 5
GIVE_UP_SECONDS = 300


def now():
    return time.time_ns() // 1_000_000


class Client:
    """Takes turns among the addresses of a name, and keeps a connection to each. For one thread."""

    def __init__(self, name, token_file, port=443, certified_name=None):
        self.addresses = sorted({found[4] for found in socket.getaddrinfo(name, port, socket.AF_INET)})
        self.certified_name = certified_name or name
        self.token_file = Path(token_file)
        self.tls = ssl.create_default_context(cafile=AUTHORITY)
        self.connections = {}
        self.avoided_until = dict.fromkeys(self.addresses, 0)
        self.failures = []

    def call(self, method, path, body=None, media_type="application/x-ndjson"):
        """Returns the body of the first reply that succeeds. Any refusal other than a passing one is an error."""
        deadline = time.monotonic() + GIVE_UP_SECONDS
        while time.monotonic() < deadline:
            address = self._next_address()
            began = now()
            try:
                status, reply = self._send(address, method, path, body, media_type)
            except (OSError, http.client.HTTPException) as error:
                self._note(began, address, path, type(error).__name__)
                self.avoided_until[address] = time.monotonic() + AVOID_SECONDS
                if address in self.connections:
                    self.connections.pop(address).close()
            else:
                if status == 200:
                    return reply
                if status not in (429, 503):
                    raise RuntimeError(f"{method} {path} at {address[0]} got {status}: {reply}")
                self._note(began, address, path, str(status), reply)
            time.sleep(0.25)
        raise RuntimeError(f"{method} {path} did not succeed within {GIVE_UP_SECONDS} s: {self.failures[-1]}")

    def _next_address(self):
        self.addresses.append(self.addresses.pop(0))
        return min(self.addresses, key=lambda address: max(self.avoided_until[address], time.monotonic() // 1))

    def _send(self, address, method, path, body, media_type):
        connection = self.connections.get(address)
        if connection is None or connection.sock is None:
            connection = self.connections[address] = http.client.HTTPConnection(self.certified_name)
            plain = socket.create_connection(address, CONNECT_SECONDS)
            connection.sock = self.tls.wrap_socket(plain, server_hostname=self.certified_name)
            connection.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            # A proxy whose host has fallen silent is given up as soon as one that cannot be reached.
            connection.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, CONNECT_SECONDS * 1000)
            connection.sock.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
            connection.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPIDLE, 1)
            connection.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPINTVL, 1)
            connection.sock.settimeout(REPLY_SECONDS)
        headers = {"Authorization": "Bearer " + self.token_file.read_text().strip(), "Content-Type": media_type}
        connection.request(method, path, body, headers)
        reply = connection.getresponse()
        return reply.status, reply.read().decode()

    def _note(self, began, address, path, cause, reply=""):
        self.failures.append(
            {"at": began, "took": now() - began, "address": address[0], "path": path, "cause": cause, "reply": reply}
        )
