"""Figures, drawn with matplotlib. None uses pyplot or changes a setting of matplotlib's."""
