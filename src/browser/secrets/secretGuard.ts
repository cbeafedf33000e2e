import { Emitter } from '../../protocol/emitter';
import type { Logger } from '../../protocol/host';
import type { VaultSecret } from '../../protocol/vault';
import type { UsedSecrets } from '../../secrets/usedSecrets';
import type { Session } from '../session';

/** What a runtime knows of the secrets that its sessions have entered. */
export class SecretGuard {
  /** Something for the person to know. */
  readonly onWarning = new Emitter<string>();
  readonly log: Logger;
  readonly #ofRuntime: UsedSecrets;
  readonly #ofProfiles = new Map<string, VaultSecret[]>();

  constructor(ofRuntime: UsedSecrets, log: Logger) {
    this.#ofRuntime = ofRuntime;
    this.log = log;
  }

  /** A page may have stored a secret in the profile, so the profile's next session is guarded from its start. */
  async adopt(session: Session): Promise<void> {
    const inherited = session.profile === undefined ? undefined : this.#ofProfiles.get(session.profile);
    await Promise.all((inherited ?? []).map((secret) => this.protect(session, secret)));
  }

  /** Resolves once the secret is masked everywhere, and the session's requests are checked for it. */
  async protect(session: Session, secret: VaultSecret): Promise<void> {
    this.#ofRuntime.add(secret);
    session.secrets.add(secret);
    if (session.profile !== undefined) this.#ofProfiles.set(session.profile, session.secrets.all);
    await session.egress.intercept();
  }
}
