"""The built-in architectures, and models stored in folders."""
