"""What every other module builds on: records, errors, limits and settings."""
