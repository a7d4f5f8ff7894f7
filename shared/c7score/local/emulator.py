"""Start, check and stop one emulator's process."""

import contextlib
import errno
import http.client
import os
import signal
import socket
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

from c7score.errors import InputError, ServiceError

HOST = "127.0.0.1"
START_SECONDS = 120
LOG_LINES_IN_ERRORS = 20


def listen(port: int | None) -> socket.socket:
    """Claim a port before its emulator starts, so that nothing can take it in between."""
    if port is not None and not 0 <= port <= 65535:
        raise InputError(f"{port} is not a port. Choose one from 1 to 65535.")
    try:
        return socket.create_server((HOST, port or 0), backlog=1024)
    except OSError as error:
        busy = error.errno == errno.EADDRINUSE
        cause = "is already in use" if busy else f"cannot be opened ({error.strerror})"
        raise InputError(f"port {port} {cause}. Choose another with --port.") from error


class Emulator:
    """Runs in a process group of its own, which the Lambda workers that it starts inherit."""

    def __init__(
        self, name: str, listener: socket.socket, environment: Mapping[str, str], folder: Path
    ) -> None:
        self.name = name
        self._port: int = listener.getsockname()[1]
        self.url = f"http://{HOST}:{self._port}"
        self._log = folder / f"{name}.log"
        descriptor = listener.fileno()
        with listener, self._log.open("wb") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-m", "c7score.local.serve", name, str(descriptor), folder],
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                cwd=folder,
                env=environment,
                pass_fds=[descriptor],
                start_new_session=True,
            )

    def wait_until_serving(self, health_path: str) -> None:
        # The socket already listens, so one request waits in its backlog: no need to poll.
        connection = http.client.HTTPConnection(HOST, self._port, timeout=START_SECONDS)
        try:
            with contextlib.closing(connection):
                connection.request("GET", health_path)
                connection.getresponse().read()
        except (OSError, http.client.HTTPException) as error:
            raise self._failure("did not start") from error

    def check(self) -> None:
        if (status := self._process.poll()) is not None:
            raise self._failure(f"stopped with status {status}")

    def log(self) -> str:
        return self._log.read_text(encoding="utf-8", errors="replace")

    def stop(self) -> None:
        # All state is in memory or in the scratch folder, so there is nothing to shut down gently.
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.communicate()

    def _failure(self, what: str) -> ServiceError:
        tail = "\n".join(self.log().splitlines()[-LOG_LINES_IN_ERRORS:])
        return ServiceError(f"the emulator {self.name} {what}. Its log ends:\n{tail}")
