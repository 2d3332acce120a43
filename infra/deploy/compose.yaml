# The whole service on one machine. docs/operations.md shows how to write the .env beside this file.
name: makeready

x-kept: &kept
  restart: unless-stopped
  logging: {driver: local}  # rotates

x-makeready: &makeready
  <<: *kept
  build: {context: ../.., dockerfile: infra/deploy/Dockerfile}
  init: true
  stop_grace_period: 30s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on:
    redis: {condition: service_healthy}
    minio: {condition: service_healthy}
  environment: &environment
    MAKEREADY_BROKER_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis:6379/0
    MAKEREADY_STORE: ${STORE:-s3://makeready}
    MAKEREADY_TIMEZONE: ${TIMEZONE:?set it in .env, such as Europe/Paris}
    MAKEREADY_TEXT_MODELS: ${TEXT_MODELS:-}
    AWS_ENDPOINT_URL: http://minio:9000
    AWS_ACCESS_KEY_ID: makeready
    AWS_SECRET_ACCESS_KEY: ${MINIO_PASSWORD:?set it in .env}
    AWS_DEFAULT_REGION: us-east-1
    AWS_EC2_METADATA_DISABLED: "true"

x-check: &check
  interval: 30s
  timeout: 20s
  retries: 3
  start_period: 2m

x-gpu: &gpu
  <<: *makeready
  command: [worker, gpu, --metrics-host, 0.0.0.0]
  healthcheck: {<<: *check, test: [CMD, makeready, health, gpu, --local, --timeout, "10"]}

services:
  recommend:
    <<: *makeready
    command: [worker, recommend, --metrics-host, 0.0.0.0]
    healthcheck: {<<: *check, test: [CMD, makeready, health, recommend, --local]}

  catalogue:
    <<: *makeready
    command: [worker, catalogue, --metrics-host, 0.0.0.0]
    healthcheck: {<<: *check, test: [CMD, makeready, health, catalogue, --local]}

  gpu:
    <<: *gpu
    cpu_shares: 16  # niceness counts only within a container

  # In place of the above: docker compose --profile gpu up --detach --scale gpu=0
  gpu-cuda:
    <<: *gpu
    profiles: [gpu]
    build: {context: ../.., dockerfile: infra/deploy/Dockerfile, args: {TORCH: cuda}}
    networks:
      default: {aliases: [gpu]}  # under which Prometheus looks for it
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: 1, capabilities: [gpu]}]

  news:
    <<: *makeready
    command: [worker, news, --metrics-host, 0.0.0.0]
    volumes: ["models:/home/makeready/.cache"]
    healthcheck: {<<: *check, test: [CMD, makeready, health, news, --local]}

  beat:
    <<: *makeready
    command: [beat]

  http:
    <<: *makeready
    command: [serve, --host, 0.0.0.0, --port, "8000"]
    environment:
      <<: *environment
      MAKEREADY_API_TOKEN: ${API_TOKEN:?set it in .env}
    ports: ["127.0.0.1:8000:8000"]
    volumes: ["models:/home/makeready/.cache"]
    healthcheck:
      <<: *check
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/readyz')"]

  redis:
    <<: *kept
    image: redis:8
    command: [redis-server, /etc/redis.conf]
    configs: [{source: redis, target: /etc/redis.conf}]
    environment: {REDISCLI_AUTH: "${REDIS_PASSWORD:?set it in .env}"}
    ports: ["127.0.0.1:6379:6379"]
    volumes: ["redis:/data"]
    healthcheck: {<<: *check, interval: 5s, test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]}

  minio:
    <<: *kept
    image: quay.io/minio/minio:RELEASE.2025-01-20T14-49-07Z
    entrypoint: [sh, -c, "mkdir -p /data/makeready && exec minio server --quiet /data"]  # with its bucket
    environment:
      MINIO_ROOT_USER: makeready
      MINIO_ROOT_PASSWORD: ${MINIO_PASSWORD:?set it in .env}
      MINIO_BROWSER: "off"
      MINIO_UPDATE: "off"
    ports: ["127.0.0.1:9000:9000"]
    volumes: ["store:/data"]
    healthcheck: {<<: *check, interval: 5s, test: [CMD, mc, ready, local]}

  prometheus:
    <<: *kept
    image: prom/prometheus:v3.5.0
    secrets: [api_token]
    ports: ["127.0.0.1:9090:9090"]
    volumes: ["./prometheus:/etc/prometheus:ro", "prometheus:/prometheus"]
    healthcheck: {<<: *check, test: [CMD, promtool, check, healthy]}

  grafana:
    <<: *kept
    image: grafana/grafana:12.1.0
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?set it in .env}
      GF_ANALYTICS_REPORTING_ENABLED: "false"
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./grafana/datasource.yml:/etc/grafana/provisioning/datasources/makeready.yml:ro
      - ./grafana/dashboards.yml:/etc/grafana/provisioning/dashboards/makeready.yml:ro
      - ./grafana/makeready.json:/etc/grafana/dashboards/makeready.json:ro
      - grafana:/var/lib/grafana
    healthcheck: {<<: *check, test: [CMD, wget, -qO-, "http://127.0.0.1:3000/api/health"]}

configs:
  redis:  # a file, because any user of the host can read a command line
    content: |
      requirepass ${REDIS_PASSWORD:?set it in .env}
      appendonly yes
      save ""
      maxmemory-policy noeviction

secrets:
  api_token: {environment: API_TOKEN}

volumes: {store: {}, redis: {}, models: {}, prometheus: {}, grafana: {}}
