"""Depth frames from messages, bags, point files and folders."""
