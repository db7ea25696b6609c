"""Processes, threads and limits: all that keeps the server up, and none of what it answers."""
