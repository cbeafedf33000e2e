import * as z from 'zod';
import { VERSION } from '../../protocol/version';
import { defineCommand } from '../command';

export const whoami = defineCommand({
  name: 'quick_whoami',
  title: 'Who am I',
  description: 'Whose token this is, and which sessions it reaches.',
  effect: 'read',
  isQuick: true,
  input: {},
  output: () => ({
    name: z.string().describe("The token's name."),
    isOwner: z.boolean(),
    sessions: z.array(z.string()),
    defaultSession: z.string().optional(),
    version: z.string(),
  }),
  run({ caller, sessions }) {
    const { tokenName: name, isOwner } = caller;
    const reach = { sessions: sessions.list(caller).map(({ id }) => id), defaultSession: sessions.selected(caller)?.id };
    return Promise.resolve({ text: `This is the token "${name}".`, data: { name, isOwner, ...reach, version: VERSION } });
  },
});
