"""The program of an emulator's process: `python -m c7score.local.serve NAME SOCKET_FD FOLDER`.

An emulator runs whatever code it is sent, and loopback does not stop a page in the user's own
browser. So the guards check `Origin`, which a browser sends whenever it could change something.
"""

import asyncio
import contextlib
import os
import re
import resource
import shutil
import signal
import sys
import threading
from typing import Any

from c7score.local import patches

_LOOPBACK = re.compile(r"https?://(localhost|127\.0\.0\.1|\[::1\])(:\d+)?")
_REFUSAL = b"c7score local refuses requests from web pages on other hosts.\n"


def serve_ministack(listener: int) -> None:
    from hypercorn.asyncio import serve
    from hypercorn.config import Config
    from ministack.app import app

    patches.patch_error_names()
    patches.patch_batch_actions()
    patches.limit_workers()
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
    patches.patch_moto_credentials()
    app = guard_wsgi(DomainDispatcherApplication(create_backend_app))
    make_server("127.0.0.1", 0, app, threaded=True, fd=listener).serve_forever()


def guard_asgi(app: Any) -> Any:
    async def guarded(scope: Any, receive: Any, send: Any) -> None:
        origin = dict(scope.get("headers", ())).get(b"origin", b"").decode("latin-1")
        if not _is_foreign(origin):
            await app(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            await send({"type": "http.response.start", "status": 403, "headers": []})
            await send({"type": "http.response.body", "body": _REFUSAL})

    return guarded


def guard_wsgi(app: Any) -> Any:
    def guarded(environ: Any, start_response: Any) -> Any:
        if not _is_foreign(environ.get("HTTP_ORIGIN", "")):
            return app(environ, start_response)
        start_response("403 Forbidden", [])
        return [_REFUSAL]

    return guarded


def _is_foreign(origin: str) -> bool:
    return bool(origin) and not _LOOPBACK.fullmatch(origin)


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
