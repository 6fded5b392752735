"""Setting Mimir up and running it on this machine."""
