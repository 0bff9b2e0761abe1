"""What is remembered from frame to frame: tracks, the clock and gender evidence."""
