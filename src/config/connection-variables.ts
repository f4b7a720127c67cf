export const connectionVariables = {};
