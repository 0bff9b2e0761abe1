"""Labelled, simulated depth frames to train on."""
