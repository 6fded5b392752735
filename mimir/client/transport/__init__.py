"""How a method's call becomes a GraphQL request, and how that is sent."""
