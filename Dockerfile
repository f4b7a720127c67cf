FROM node:26-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
# Codex's binaries are optional packages. Only the local computer needs them, and it cannot run in a container.
RUN npm run build \
    && npm prune --omit=dev --omit=optional --ignore-scripts --no-audit --no-fund \
    && chmod +x dist/cli/factory.js

FROM node:26-bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates curl git tini \
    && rm -rf /var/lib/apt/lists/* \
    && install --directory --owner node --group node --mode 700 /data \
    && ln -s /app/dist/cli/factory.js /usr/local/bin/factory

WORKDIR /app
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY package.json app.yml factory.schema.json ./
COPY prompts prompts
COPY templates templates

ENV NODE_ENV=production HOST=0.0.0.0 PORT=3000 FACTORY_DATA=/data
USER 1000:1000
VOLUME /data
EXPOSE 3000
HEALTHCHECK --interval=10s --timeout=3s --start-period=30s \
    CMD curl --fail --silent --show-error --noproxy '*' "http://127.0.0.1:$PORT/readyz"

# tini reaps the helpers that a killed git leaves behind.
ENTRYPOINT ["tini", "--", "factory"]
CMD ["start"]
