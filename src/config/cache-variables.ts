export const cacheVariables = {};
