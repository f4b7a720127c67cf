FROM node:24-bookworm-slim

RUN apt-get update \
    && apt-get install -y --no-install-recommends \
        build-essential ca-certificates curl gh git jq procps ripgrep unzip \
        python-is-python3 python3 python3-pip python3-venv \
    && rm -rf /var/lib/apt/lists/*

# Factory speaks the protocol of exactly this Codex: keep it the same as in package.json.
RUN npm install --global @openai/codex@0.177.4 pnpm@10.34.11 \
    && npm cache clean --force

# The base image gives uid 1000 to a user of its own.
RUN userdel --remove node \
    && useradd --uid 1000 --user-group --create-home --shell /bin/bash agent \
    && install --directory --owner agent --group agent /workspace

# No USER line: OpenSandbox's execd must be root to run commands as `agent`.
WORKDIR /workspace
