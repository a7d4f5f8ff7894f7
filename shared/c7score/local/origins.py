"""Keeps web pages out of the emulators.

They run whatever code they are sent, and loopback does not stop a page in the user's own browser.
A browser names the page in `Origin` on every request that could change something.
"""

import re
from typing import Any

_LOOPBACK = re.compile(r"https?://(localhost|127\.0\.0\.1|\[::1\])(:\d+)?")
_REFUSAL = b"c7score local answers no web page from another machine.\n"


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
