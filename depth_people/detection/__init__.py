"""From one segmented frame to its floor and its people."""
