"""The mathematics of sliding windows, free of torch."""
