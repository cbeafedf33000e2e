import type { UsedSecrets } from '../../secrets/usedSecrets';
import type { Reply } from '../command';
import { maskReply } from './maskReply';

/** The panel steers by these, and a secret may be any word. A HAR file is masked as it is written. */
const PANELS_FIELDS = new Set(['type', 'view', 'kind', 'code', 'session', 'tab', 'id', 'level', 'base64', 'har']);

/** The last guard for the vault's secrets. It needs no session, since the one that entered them may have closed. */
export function replyWithoutVaultSecrets(secrets: UsedSecrets, reply: Reply, isForPanel = false): Reply {
  if (secrets.isEmpty) return reply;
  return isForPanel ? forPanel(secrets, reply) : maskReply(reply, (text) => secrets.mask(text));
}

export function forPanel<Message>(secrets: UsedSecrets, message: Message): Message {
  return secrets.maskTexts(message, PANELS_FIELDS);
}
