/**
 * A command that joins a runtime upgrades its connection here, and then speaks MCP as it would over stdio. Unlike an
 * HTTP session, a socket ends with its process, so even a command that is killed leaves no browser behind.
 */
export const JOIN_PATH = '/join';
export const JOIN_PROTOCOL = 'tiller-join/1';

/** Like `tools/call`, but its result is `{ reply }` with the structured data, or `{ failure: { code, message } }`. */
export const RUN_METHOD = 'tiller/run';

/** A notification, with the `message` of a call that is being run. */
export const PROGRESS_METHOD = 'tiller/progress';

/** A notification: a person has stopped agents, and that is why the connection closes next. */
export const STOPPED_METHOD = 'tiller/stopped';

/** What a person sees as the maker of a command's session. */
export const COMMAND_CALLER_NAME = 'tiller command';
