"""Fetches the public sources of the simulator's assets and converts them: see docs/assets.md."""
