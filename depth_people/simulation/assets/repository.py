"""Some files of a public repository, at a pinned commit."""

import os
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from depth_people.errors import InputError

_GIT_ENVIRONMENT = {"GIT_LFS_SKIP_SMUDGE": "1", "GIT_TERMINAL_PROMPT": "0"}  # no textures, and no wait for a password


class Repository(NamedTuple):
    name: str  # owner/name on GitHub
    commit: str

    @property
    def url(self) -> str:
        return f"https://github.com/{self.name}"

    @contextmanager
    def files(self, patterns: Iterable[str]) -> Iterator[Path]:
        """A temporary checkout of the files that match these globs. Neither history nor other files are downloaded."""
        with tempfile.TemporaryDirectory() as scratch:
            folder, patterns = Path(scratch), list(patterns)
            self._git(folder, "init")
            self._git(folder, "remote", "add", "origin", self.url)
            self._git(folder, "sparse-checkout", "set", "--no-cone", *(f"/{pattern}" for pattern in patterns))
            self._git(folder, "fetch", "--depth=1", "--filter=blob:none", "origin", self.commit)
            self._git(folder, "-c", "core.autocrlf=false", "checkout", self.commit)
            for pattern in patterns:
                if not any(folder.glob(pattern)):
                    raise InputError(f"{self.url}: has no {pattern} at {self.commit}")
            yield folder

    def _git(self, folder: Path, *words: str) -> None:
        environment = os.environ | _GIT_ENVIRONMENT
        done = subprocess.run(["git", *words], cwd=folder, env=environment, capture_output=True, text=True)
        if done.returncode:
            raise InputError(f"{self.url}: git failed: {' '.join(done.stderr.split())}")
