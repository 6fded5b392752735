"""How GraphQL's types and fields are made from records and functions."""
