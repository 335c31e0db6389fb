export const unattendedSettings = {};
