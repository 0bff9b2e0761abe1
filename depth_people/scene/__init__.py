"""Geometry of one view: camera, floor, height map and tracks."""
