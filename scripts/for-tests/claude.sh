scripts/agents.sh claude
