# The toolchain alone: rustup would need to write where the agent cannot.
FROM rust:1.100-slim-bookworm AS rust
RUN rustup component add clippy rustfmt \
    && cp --archive "$(rustc --print sysroot)" /rust

FROM node:26-bookworm-slim

RUN apt-get update \
    && apt-get install -y --no-install-recommends \
        build-essential ca-certificates curl gh git jq pkg-config postgresql procps ripgrep unzip \
        python-is-python3 python3 python3-pip python3-venv \
        awscli kubernetes-client \
    && rm -rf /var/lib/apt/lists/*

# Factory speaks the protocol of exactly this Codex: keep it the same as in package.json.
# A repository that pins no package manager gets these, so keep the major versions that src/core/recipe.ts names.
# Corepack stands apart, because its package claims the names `pnpm` and `yarn` too.
RUN npm install --global @openai/codex@0.182.0 pnpm@10.34.11 yarn@1.22.22 bun@1.5.0 \
    && npm install --global --prefix /usr/local/corepack corepack@0.36.0 \
    && ln --symbolic /usr/local/corepack/bin/corepack /usr/local/bin \
    && npm cache clean --force \
    && pip install --no-cache-dir --break-system-packages uv==0.14.1

COPY --from=golang:1.27-bookworm /usr/local/go /usr/local/go
COPY --from=rust /rust /usr/local/rust
# Links, because a login shell resets PATH.
RUN ln --symbolic /usr/local/go/bin/* /usr/local/rust/bin/* /usr/local/bin

# The base image gives uid 1000 to a user of its own.
RUN userdel --remove node \
    && useradd --uid 1000 --user-group --create-home --shell /bin/bash agent \
    && install --directory --owner agent --group agent /workspace

# No USER line: OpenSandbox's execd must be root to run commands as `agent`.
WORKDIR /workspace
