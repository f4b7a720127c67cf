scripts/agents.sh claude pi
