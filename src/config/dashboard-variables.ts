export const dashboardVariables = {};
