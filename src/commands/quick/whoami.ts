import * as z from 'zod';
import { SCOPES } from '../../policy/scopes';
import { VERSION } from '../../protocol/version';
import { defineCommand } from '../command';

export const whoami = defineCommand({
  name: 'quick_whoami',
  title: 'Who am I',
  description: 'Whose token this is, its scopes, and which sessions it reaches.',
  effect: 'read',
  isQuick: true,
  input: {},
  output: () => ({
    name: z.string().describe("The token's name."),
    isOwner: z.boolean(),
    scopes: z.array(z.enum(SCOPES)),
    sessions: z.array(z.string()),
    defaultSession: z.string().optional(),
    version: z.string(),
  }),
  scope: () => undefined,
  run({ caller, sessions, access }) {
    const { tokenName: name, isOwner } = caller;
    const reach = {
      sessions: sessions.list(caller).map(({ id }) => id),
      defaultSession: sessions.selected(caller)?.id,
    };
    return Promise.resolve({
      text: `This is the token "${name}".`,
      data: { name, isOwner, scopes: access.grantOf(caller).scopes, ...reach, version: VERSION },
    });
  },
});
