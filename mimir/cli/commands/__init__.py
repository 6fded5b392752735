"""The commands. The table in `mimir.cli.app` lists them."""
