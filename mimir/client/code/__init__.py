"""Scans a folder into the code index. `indexer.Indexer` is the way in."""
