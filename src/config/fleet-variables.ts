export const fleetVariables = {};
