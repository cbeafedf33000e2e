import type { CommandInfo, Reply } from '../command';

/** A person never waits behind an agent: the call that they want to end may be the one that holds the tab. */
export const BY_A_PERSON = { effect: 'write', ownerOnly: true, passesQueue: true } satisfies Partial<CommandInfo>;

/** The same for a command that changes nothing. */
export const LOOKING = { ...BY_A_PERSON, effect: 'read' } satisfies Partial<CommandInfo>;

/** The live view shows the outcome. Reading the page here would use up what the agent has yet to be told. */
export const DONE: Reply = { text: 'Done.' };
