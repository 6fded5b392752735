"""The GraphQL fields. Each module declares some, and is found by the schema."""
