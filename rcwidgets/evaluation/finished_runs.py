"""Where a sweep keeps the runs that it has finished."""

import json
import os
from pathlib import Path
from typing import Any

from rcwidgets._files import replacing

Scores = list[dict[str, Any]]

# Those of sweeps that had no folder and were interrupted.
_in_memory: dict[str, Scores] = {}


class FinishedRuns:
    def __init__(self, folder: str | os.PathLike[str] | None):
        self._folder = None if folder is None else Path(folder)
        if self._folder:
            self._folder.mkdir(parents=True, exist_ok=True)

    def get(self, key: str) -> Scores | None:
        if self._folder is None:
            return _in_memory.get(key)
        path = self._folder / f"{key}.json"
        return json.loads(path.read_bytes()) if path.exists() else None

    def put(self, key: str, scores: Scores) -> None:
        if self._folder is None:
            _in_memory[key] = scores
            return
        with replacing(self._folder / f"{key}.json") as file:
            file.write(json.dumps(scores).encode())

    def release(self, keys: list[str]) -> None:
        for key in keys:
            _in_memory.pop(key, None)
