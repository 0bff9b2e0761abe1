"""Labelled data, and the models learned from it."""
