# A Neo4j with GDS for one study, in place of the private server. See docs/server.md.
#   export NEO4J_PASSWORD=...   (8 characters or more)
#   docker compose up --wait
#   stancegraph run posts.csv --seeds seeds.csv --neo4j bolt://127.0.0.1:7687
services:
  neo4j:
    image: neo4j:5.26-community
    ports:
      - "127.0.0.1:7474:7474"
      - "127.0.0.1:7687:7687"
    environment:
      # The image turns every other NEO4J_ variable into a setting, so the password has none.
      NEO4J_AUTH: "neo4j/${NEO4J_PASSWORD:?Set NEO4J_PASSWORD, to 8 characters or more}"
      NEO4J_PLUGINS: '["graph-data-science"]'
      NEO4J_dbms_security_procedures_unrestricted: "gds.*"
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_dbms_security_http__static__content__security__policy__header: >-
        default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline';
        base-uri 'none'; object-src 'none';
        connect-src 'self' ws://127.0.0.1:* ws://localhost:*; frame-ancestors 'none'
      NEO4J_server_memory_heap_max__size: 2g
      NEO4J_server_memory_pagecache_size: 2g
    volumes:
      - data:/data
    healthcheck:
      test: ["CMD", "wget", "--quiet", "--spider", "http://127.0.0.1:7474"]
      interval: 3s
      retries: 60
volumes:
  data:
