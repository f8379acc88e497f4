"""Puts the chapters and their reference pages in the wheel, without a reader's files among them."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Chapters(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        for pattern in () if version == "editable" else ("book/*.ipynb", "docs/*.md", "docs/*.png"):
            for path in root.glob(pattern):
                target = f"rcwidgets_book/{path.relative_to(root).as_posix()}"
                build_data["force_include"][str(path)] = target
