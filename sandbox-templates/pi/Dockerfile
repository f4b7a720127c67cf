FROM factory-codex

# Factory speaks the protocol of exactly this Pi: keep it the same as in scripts/agents.sh.
RUN npm install --global --ignore-scripts @earendil-works/pi-coding-agent@1.12.0 \
    && npm cache clean --force
