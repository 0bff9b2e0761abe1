"""Makes an assets folder, part by part."""

import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path


def build(out: Path, parts: Mapping[str, Callable[[Path], None]]) -> None:
    """A part appears whole or not at all, and one that is there is kept: so a run that broke off can be repeated."""
    out.mkdir(parents=True, exist_ok=True)
    for name, convert in parts.items():
        if (out / name).exists():
            print(f"{out / name}: kept")
            continue
        with tempfile.TemporaryDirectory(dir=out, prefix=".partial") as scratch:
            partial = Path(scratch, name)
            partial.mkdir()
            convert(partial)
            partial.rename(out / name)
        print(f"{out / name}: made", flush=True)
