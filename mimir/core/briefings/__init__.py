"""The text for an agent's prompt, and reading more on request."""
