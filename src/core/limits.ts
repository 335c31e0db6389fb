const MB = 1024 * 1024;

export const MAX_MESSAGE_BYTES = MB;
export const MAX_LOG_LINE_BYTES = 64 * MB;
export const MAX_HTTP_BODY_BYTES = 2 * MB;
/** How many levels of workers may launch workers of their own. */
export const MAX_NESTING = 2;
