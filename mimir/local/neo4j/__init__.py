"""The Neo4j that Mimir downloads and runs."""
