"""The connection to Neo4j, transactions, statements, migrations and what is stored."""
