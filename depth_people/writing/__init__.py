"""Results as topics, markers, pictures, video and files."""
