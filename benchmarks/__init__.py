"""Measurements, each run as `python -m benchmarks.NAME`. docs/figures.md gives the results."""
