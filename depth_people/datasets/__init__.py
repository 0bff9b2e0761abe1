"""Labelled data: scene folders, tables, the SRL data set, splits and metrics."""
