"""The program of an emulator's process: `python -m c7score.local.serve NAME SOCKET_FD FOLDER`."""

import asyncio
import contextlib
import os
import resource
import shutil
import signal
import sys
import threading

from c7score.local.error_names import patch_error_names
from c7score.local.origins import guard_asgi, guard_wsgi
from c7score.local.roles import patch_batch_actions, patch_moto_credentials
from c7score.local.workers import limit_workers


def serve_ministack(listener: int) -> None:
    from hypercorn.asyncio import serve
    from hypercorn.config import Config
    from ministack.app import app

    patch_error_names()
    patch_batch_actions()
    limit_workers()
    config = Config()
    config.bind = [f"fd://{listener}"]
    config.backlog = 1024
    config.keep_alive_timeout = 75
    asyncio.run(serve(guard_asgi(app), config))


def serve_moto(listener: int) -> None:
    from moto.core.config import default_user_config
    from moto.moto_server.werkzeug_app import DomainDispatcherApplication, create_backend_app
    from werkzeug.serving import make_server

    default_user_config["stepfunctions"]["execute_state_machine"] = True
    patch_moto_credentials()
    app = guard_wsgi(DomainDispatcherApplication(create_backend_app))
    make_server("127.0.0.1", 0, app, threaded=True, fd=listener).serve_forever()


def die_with_parent(folder: str) -> None:
    """Standard input closes however the parent ends, even by SIGKILL."""
    os.read(sys.stdin.fileno(), 1)
    shutil.rmtree(folder, ignore_errors=True)
    os.killpg(os.getpid(), signal.SIGKILL)


def main() -> None:
    name, listener, folder = sys.argv[1:]
    threading.Thread(target=die_with_parent, args=[folder], daemon=True).start()
    # Each Lambda worker costs three pipes, and macOS allows 256 files unless asked.
    with contextlib.suppress(ValueError, OSError):
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 4096), hard))
    {"ministack": serve_ministack, "moto": serve_moto}[name](int(listener))


if __name__ == "__main__":
    main()
