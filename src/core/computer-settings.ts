export const computerSettings = {};
