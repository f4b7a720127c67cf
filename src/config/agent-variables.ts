export const agentVariables = {};
