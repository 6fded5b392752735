"""Commits, and the work behind them."""
