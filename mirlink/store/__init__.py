"""The only importer of the Neo4j driver: writes sources and results, and pulls matrices."""
