# folkgraph with Neo4j, Redis and workers. docs/deployment.md explains it.
name: folkgraph

x-folkgraph: &folkgraph
  build: .
  init: true
  restart: unless-stopped
  environment: &environment
    FOLKGRAPH_WORKSPACE: /data/workspace
    FOLKGRAPH_TOKEN: ${FOLKGRAPH_TOKEN:?set FOLKGRAPH_TOKEN in .env}
    FOLKGRAPH_REDIS_URL: redis://:${REDIS_PASSWORD:?set REDIS_PASSWORD in .env}@redis:6379/0
    NEO4J_URI: bolt://neo4j:7687
    NEO4J_PASSWORD: ${NEO4J_PASSWORD:?set NEO4J_PASSWORD in .env}
    HF_TOKEN: # passed on where it is set, for gated models and the hub's higher limits
  volumes:
    - workspace:/data
    - models:/home/folkgraph/.cache
  depends_on:
    neo4j: { condition: service_healthy }
    redis: { condition: service_healthy }

x-worker: &worker
  <<: *folkgraph
  healthcheck:
    # Passes when the workspace opens and the store answers.
    test: [CMD, folkgraph, status, --json]
    interval: 60s
    timeout: 30s
    start_period: 30s

services:
  neo4j:
    image: neo4j:5.26-community
    restart: unless-stopped
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?set NEO4J_PASSWORD in .env}
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - neo4j:/data
    healthcheck:
      test: [CMD, wget, --quiet, --spider, "http://127.0.0.1:7474"]
      interval: 5s
      start_period: 60s

  redis:
    image: redis:7
    restart: unless-stopped
    user: redis
    # The password goes in on standard input, so that it is in no process list.
    command: [sh, -c, 'echo "requirepass $$REDISCLI_AUTH" | redis-server - --appendonly yes']
    init: true
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set REDIS_PASSWORD in .env}
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s

  api:
    <<: *folkgraph
    command: [serve, --host, 0.0.0.0, --port, "8000", --no-worker]
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/health')"]
      interval: 10s
      start_period: 30s

  # More of them: docker compose up --scale worker=4
  worker:
    <<: *worker
    command: [worker, --queue, ingest]

  trainer:
    <<: *worker
    profiles: [cpu]
    command: [worker, --queue, training]

  gpu-trainer:
    <<: *worker
    profiles: [gpu]
    command: [worker, --queue, training]
    environment:
      <<: *environment
      FOLKGRAPH_DEVICE: cuda # without a usable GPU a job fails, and does not run on the CPU
    deploy:
      resources:
        reservations:
          devices:
            - { driver: nvidia, count: all, capabilities: [gpu] }

volumes:
  workspace:
  models:
  neo4j:
  redis:
