import { isExposed, MIN_EXPOSED_TOKEN_LENGTH } from '../policy/exposure';
import { messageOf, TillerError } from '../protocol/errors';
import type { Options } from '../protocol/options';
import { stampOf } from '../store/fileStamp';
import { readPolicyFile, type Policy } from '../store/policyFile';

/** The policy file as it is now. It throws at the start if the file is broken. */
export class PolicyWatch {
  /** The last one that could be read. */
  policy: Policy = {};
  /** Set while the file is broken. */
  fault: TillerError | undefined;
  readonly #options: Options;
  #stamp: string | undefined;

  constructor(options: Options) {
    this.#options = options;
    this.refresh();
    if (this.fault) throw this.fault;
  }

  /** Reads the file again if it has changed, and says whether it had. */
  refresh(): boolean {
    const { policyFile } = this.#options;
    if (policyFile === undefined) return false;
    const stamp = stampOf(policyFile);
    if (stamp === this.#stamp) return false;
    this.#stamp = stamp;
    try {
      this.policy = this.#withSoundTokens(readPolicyFile(policyFile));
      this.fault = undefined;
    } catch (error) {
      this.fault = new TillerError('invalid_config', messageOf(error));
    }
    return true;
  }

  #withSoundTokens(policy: Policy): Policy {
    const { token: owners, policyFile } = this.#options;
    for (const { name, token } of policy.tokens ?? []) {
      if (token === undefined) continue;
      const which = `The token "${name}" in ${policyFile ?? ''}`;
      if (token === owners) throw new Error(`${which} is the owner's, which has no limits. Give it another.`);
      if (isExposed(this.#options) && token.length < MIN_EXPOSED_TOKEN_LENGTH) {
        throw new Error(
          `${which} is too short for a port beyond loopback. Use ${MIN_EXPOSED_TOKEN_LENGTH} characters.`,
        );
      }
    }
    return policy;
  }
}
