export const priceVariables = {};
