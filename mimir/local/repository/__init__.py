"""The user's repository, and what `mimir init` finds and writes there."""
