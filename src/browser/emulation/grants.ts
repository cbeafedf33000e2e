import { CdpError, ignoreCdpError, type CdpSession } from '../../cdp/cdpSession';
import { TillerError } from '../../protocol/errors';

export interface Position {
  latitude: number;
  longitude: number;
  accuracy: number;
}

interface State {
  position: Position | undefined;
  /** The names of the permissions that each origin has been granted. */
  permissions: ReadonlyMap<string, readonly string[]>;
}

/**
 * A session's permissions and position. The browser keeps permissions for all tabs at once. A position lets every
 * site ask for it, so every tab has to have it, or another would give away the real one.
 */
export class Grants {
  readonly #documents = new Set<CdpSession>();
  #state: State = { position: undefined, permissions: new Map() };

  get state(): State {
    return this.#state;
  }

  async adopt(cdp: CdpSession): Promise<void> {
    this.#documents.add(cdp);
    cdp.onDetached.on(() => this.#documents.delete(cdp));
    if (this.#state.position) await cdp.send('Emulation.setGeolocationOverride', this.#state.position);
  }

  /** Takes all of the state, or none. */
  async change(root: CdpSession, state: State): Promise<void> {
    const before = this.#state;
    try {
      await this.#apply(root, state);
    } catch (error) {
      await this.#apply(root, before);
      throw error;
    }
  }

  async #apply(root: CdpSession, state: State): Promise<void> {
    const before = this.#state;
    const { position, permissions } = state;
    this.#state = state;
    const losesGrant = [...before.permissions].some(([origin, names]) =>
      names.some((name) => !permissions.get(origin)?.includes(name)),
    );
    // A reset ends a page's watch of its position, so it is kept for when something is taken away.
    if (losesGrant || (before.position && !position)) await root.send('Browser.resetPermissions', {});
    if (position !== before.position) {
      const move = (cdp: CdpSession): Promise<unknown> =>
        position
          ? cdp.send('Emulation.setGeolocationOverride', position)
          : cdp.send('Emulation.clearGeolocationOverride');
      await Promise.all([...this.#documents].map((cdp) => move(cdp).catch(ignoreCdpError)));
    }
    if (position) await grant(root, 'geolocation', undefined);
    for (const [origin, names] of permissions) {
      for (const name of names) await grant(root, name, origin);
    }
  }
}

async function grant(root: CdpSession, name: string, origin: string | undefined): Promise<void> {
  try {
    await root.send('Browser.setPermission', { permission: { name }, setting: 'granted', origin });
  } catch (error) {
    if (!(error instanceof CdpError) || error.cause) throw error;
    const cause = `The browser cannot grant ${JSON.stringify(name)}, and nothing changed.`;
    const remedy =
      'Use a name of the Permissions API, such as notifications, camera or clipboard-read, on https or localhost.';
    throw new TillerError('invalid_input', `${cause} ${remedy}`, { cause: error });
  }
}
