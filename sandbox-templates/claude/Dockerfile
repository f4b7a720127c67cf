FROM factory-codex

# Factory speaks the protocol of exactly this Claude Code: keep it the same as in scripts/agents.sh.
RUN npm install --global @anthropic-ai/claude-code@2.1.361 \
    && npm cache clean --force \
    && claude --version
