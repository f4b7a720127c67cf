export const budgetSettings = {};
