import time
from collections.abc import Callable
from pathlib import Path


class DiskCache:
    def __init__(self, folder: str | Path, max_days: float = 7) -> None:
        self.folder = Path(folder).expanduser()
        self.max_days = max_days

    def get(self, key: str, fetch: Callable[[], str]) -> str:
        path = self.folder / key
        if not path.exists() or time.time() - path.stat().st_mtime > self.max_days * 86_400:
            self.folder.mkdir(parents=True, exist_ok=True)
            path.write_text(fetch())
        return path.read_text()
