# Neo4j from its official image, and mirlink beside it. See docs/docker.md.
name: mirlink

services:
  neo4j:
    image: neo4j:5.26.30-community
    ports:
      - 127.0.0.1:${NEO4J_HTTP_PORT:-7474}:7474
      - 127.0.0.1:${NEO4J_BOLT_PORT:-7687}:7687
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?set NEO4J_PASSWORD to a password of 8 or more characters}
      NEO4J_server_bolt_advertised__address: localhost:${NEO4J_BOLT_PORT:-7687}
      NEO4J_server_memory_heap_max__size: ${MIRLINK_HEAP:-2g}
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_server_bolt_telemetry_enabled: "false"
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
    volumes:
      - graph:/data
    stop_grace_period: 2m
    healthcheck:
      test: [CMD, wget, --quiet, --output-document=/dev/null, "http://127.0.0.1:7474"]
      interval: 3s
      retries: 100

  mirlink:
    profiles: [command] # `up` leaves it out; `run mirlink ...` runs one command
    build:
      context: ..
      dockerfile: docker/Dockerfile
    user: ${MIRLINK_USER:-1000:1000}
    environment:
      NEO4J_URI: bolt://neo4j:7687
      NEO4J_USERNAME: neo4j
      NEO4J_PASSWORD: ${NEO4J_PASSWORD:?set NEO4J_PASSWORD to a password of 8 or more characters}
    volumes:
      - ${MIRLINK_FILES:-..}:/work
      - home:/home/mirlink
    depends_on:
      neo4j:
        condition: service_healthy

volumes:
  graph:
  home:
