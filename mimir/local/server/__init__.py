"""The server that commands start and find in a home."""
