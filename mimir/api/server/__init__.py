"""The HTTP server: its endpoint, authentication and telemetry."""
