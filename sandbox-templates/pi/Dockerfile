FROM factory-codex

# Factory speaks the protocol of exactly this Pi: keep it the same as in scripts/pi.sh.
RUN npm install --global --ignore-scripts @earendil-works/pi-coding-agent@1.11.0 \
    && npm cache clean --force
