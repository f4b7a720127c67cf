export const connectionSettings = {};
