"""The programs that a run starts: their keys, their processes and their answers."""
