"""Checking the classifiers against raters."""
