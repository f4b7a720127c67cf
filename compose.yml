# Factory on one Docker host. docs/deployment.md is the manual.
name: factory

x-service: &service
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  # Unlike the default driver, this one rotates.
  logging: { driver: local }

x-factory: &factory
  <<: *service
  build: .
  env_file: .env
  volumes: ["data:/data"]
  cap_drop: [ALL]
  # Factory gives itself 20 s to shut down.
  stop_grace_period: 25s

x-environment: &environment
  HOST: 0.0.0.0
  PORT: 3000
  FACTORY_DATA: /data
  REDIS_URL: redis://:${REDIS_PASSWORD:?set it in .env, as .env.example shows}@redis:6379

x-relay: &relay
  <<: *service
  build: deploy/relay
  init: true
  volumes: ["relay:/relay"]
  cap_drop: [ALL]

# Has an image ready before the first computer needs it, and exits.
x-image: &image
  entrypoint: ["true"]
  network_mode: none

services:
  setup:
    <<: *factory
    restart: "no"
    command: [setup]
    # The page listens on loopback alone, and not on the port that a public proxy points at.
    network_mode: host
    environment: { <<: *environment, PORT: 3001 }
    healthcheck: { disable: true }

  server:
    <<: *factory
    command: [serve]
    environment:
      <<: *environment
      FACTORY_DASHBOARD_HOST: 0.0.0.0
      FACTORY_DASHBOARD_PORT: 3100
      FACTORY_DASHBOARD_PASSWORD: ${FACTORY_DASHBOARD_PASSWORD:?set it in .env, as .env.example shows}
    ports: ["${WEBHOOK_ADDRESS:-127.0.0.1:3000}:3000", "${DASHBOARD_ADDRESS:-127.0.0.1:3100}:3100"]
    networks: [webhooks, redis]
    depends_on:
      setup: { condition: service_completed_successfully }
      redis: { condition: service_healthy }

  worker:
    <<: *factory
    command: [worker]
    environment:
      <<: *environment
      OPEN_SANDBOX_URL: http://opensandbox:8080
      FACTORY_GATEWAY_URL: http://${GATEWAY_IP:-172.17.255.254}:8787
      FACTORY_GATEWAY_HOST: 0.0.0.0
      FACTORY_GATEWAY_PORT: 8787
      FACTORY_METRICS_PORT: 9464
    networks: [computers, redis]
    healthcheck:
      test: [CMD, curl, --fail, --silent, --show-error, --noproxy, "*", "http://127.0.0.1:9464/readyz"]
      # It is ready only once it has tried its computers and agents, which a busy host is slow to start.
      start_period: 5m
    depends_on:
      setup: { condition: service_completed_successfully }
      redis: { condition: service_healthy }
      opensandbox: { condition: service_healthy }
      relay-front: { condition: service_started }
      relay-back: { condition: service_started }

  redis:
    <<: *service
    image: redis:7.4.6
    user: redis
    command: [redis-server, --requirepass, "${REDIS_PASSWORD:?}", --appendonly, "yes", --maxmemory-policy, noeviction]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?}
    volumes: ["redis:/data"]
    networks: [redis]
    cap_drop: [ALL]
    healthcheck:
      test: redis-cli ping | grep -q PONG
      interval: 5s

  opensandbox:
    <<: *service
    image: opensandbox/server:release-1.3.2
    environment:
      OPENSANDBOX_SERVER_API_KEY: ${OPEN_SANDBOX_API_KEY:?set it in .env, as .env.example shows}
    volumes:
      - ${DOCKER_SOCKET:-/var/run/docker.sock}:/var/run/docker.sock
      - ./deploy/opensandbox.toml:/etc/opensandbox/config.toml:ro
      # Its list of snapshots. Without that, nothing would delete their images.
      - opensandbox:/root/.opensandbox
    networks: [computers]
    extra_hosts: ["host.docker.internal:host-gateway"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8080/health')"]
      interval: 10s
      start_period: 30s
    depends_on:
      computer-image: { condition: service_completed_successfully }
      execd-image: { condition: service_completed_successfully }
      egress-image: { condition: service_completed_successfully }

  relay-front:
    <<: *relay
    command: [front, "${GATEWAY_IP:-172.17.255.254}", "8787"]
    network_mode: bridge
    # To take its address, become `nobody`, and pass a stop on.
    cap_add: [NET_ADMIN, SETGID, SETUID, KILL]

  relay-back:
    <<: *relay
    command: [back, worker, "8787"]
    networks: [computers]
    cap_add: [SETGID, SETUID, KILL]

  computer-image: { <<: *image, image: factory-codex, build: sandbox-templates/codex, pull_policy: build }
  execd-image: { <<: *image, image: "opensandbox/execd:release-1.3.2" }
  egress-image: { <<: *image, image: "opensandbox/egress:release-1.3.2" }

networks:
  webhooks:
  computers:
  redis: { internal: true }

volumes:
  data:
  opensandbox:
  redis:
  relay:
