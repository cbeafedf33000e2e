import { Emitter } from '../../protocol/emitter';
import type { Logger } from '../../protocol/host';
import type { VaultSecret } from '../../protocol/vault';
import type { UsedSecrets } from '../../secrets/usedSecrets';
import type { Session } from '../session';

/** What a runtime's sessions share of the egress watch: a secret that one of them enters may leave from none. */
export class SecretGuard {
  readonly secrets: UsedSecrets;
  /** Something for the person to know. */
  readonly onWarning = new Emitter<string>();
  readonly log: Logger;
  readonly #sessions = new Set<Session>();

  constructor(secrets: UsedSecrets, log: Logger) {
    this.secrets = secrets;
    this.log = log;
  }

  /** A session is handed out only after this. */
  async adopt(session: Session): Promise<void> {
    this.#sessions.add(session);
    session.onClosing.on(() => this.#sessions.delete(session));
    if (!this.secrets.isEmpty) await session.egress.intercept();
  }

  /** Resolves once the secret is masked everywhere, and every session's requests are checked for it. */
  async protect(secret: VaultSecret): Promise<void> {
    this.secrets.add(secret);
    const intercept = (session: Session): Promise<unknown> =>
      session.egress.intercept().catch((error: unknown) => {
        if (!session.isClosed) throw error;
      });
    await Promise.all([...this.#sessions].map(intercept));
  }
}
