"""The pages and their data as static files, for any web host."""
