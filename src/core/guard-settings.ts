export const guardSettings = {};
