"""The HTTP server: the JSON API and the pages."""
