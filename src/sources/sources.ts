import { TillerError } from '../protocol/errors';
import type { Logger } from '../protocol/host';
import type { Options } from '../protocol/options';
import type { SourceName } from '../store/policyFile';
import { AttachedSource } from './attach/attachedSource';
import { BridgedSource } from './bridgedSource';
import { GridSource } from './grid/gridSource';
import { LaunchedSource } from './launchedSource';
import type { Source } from './source';

export interface SourceChoice {
  source?: SourceName | undefined;
  profile?: string | undefined;
  isThrowaway?: boolean | undefined;
}

/** A runtime's sources. Only the person turns on one that leads to their own browser. */
export class Sources {
  readonly launched: LaunchedSource;
  readonly attached: AttachedSource;
  readonly bridged: BridgedSource;
  readonly grid: GridSource | undefined;
  readonly #options: Options;

  constructor(options: Options, log: Logger) {
    this.#options = options;
    this.launched = new LaunchedSource(options, log);
    this.attached = new AttachedSource(options, log);
    this.bridged = new BridgedSource(options, log);
    this.grid = options.gridUrl === undefined ? undefined : new GridSource(options.gridUrl, options, log);
  }

  choose({ source, profile, isThrowaway }: SourceChoice): Source {
    if (profile !== undefined && (source ?? 'launched') !== 'launched') {
      throw new TillerError('invalid_input', 'A named profile needs a launched browser. Leave out source or profile.');
    }
    if (profile !== undefined) return this.launched;
    if (source === undefined) return isThrowaway ? (this.grid ?? this.launched) : this.#usual();
    const chosen = this.#turnedOn().find(({ name }) => name === source);
    if (chosen) return chosen;
    const option = { launched: '', attached: 'attach', bridged: 'bridge', grid: 'gridUrl' }[source];
    throw new TillerError('unsupported', `There is no ${source} browser. The person can set the option ${option}.`);
  }

  close(): void {
    this.attached.detach();
    this.bridged.close();
  }

  #usual(): Source {
    return this.#turnedOn()[0] ?? this.launched;
  }

  #turnedOn(): Source[] {
    const bridged = this.#options.bridge ? this.bridged : undefined;
    const all = [this.attached.isOn ? this.attached : undefined, bridged, this.grid, this.launched];
    return all.filter((source) => source !== undefined);
  }
}
