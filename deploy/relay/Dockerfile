FROM debian:bookworm-slim

RUN apt-get update \
    && apt-get install -y --no-install-recommends iproute2 socat \
    && rm -rf /var/lib/apt/lists/* \
    && install --directory --owner nobody --group nogroup /relay

COPY relay.sh /usr/local/bin/relay
ENTRYPOINT ["sh", "/usr/local/bin/relay"]
