"""The bundled recording, which is simulated."""

from pathlib import Path

DEMO_BAG = Path(__file__).with_name("simulated_walk.mcap")
DEMO_CAPTION = "Simulated recording"
