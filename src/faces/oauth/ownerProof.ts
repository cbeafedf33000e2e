import { randomInt } from 'node:crypto';
import { isSameSecret } from '../http/tokens';

export const CONSENT_CODE_MINUTES = 5;
const MAX_WRONG_TRIES = 10;
const TRIES_MINUTES = 5;
/** No 0, 1, I or O, which are misread. Twelve of these hold 60 bits. */
const ALPHABET = '23456789ABCDEFGHJKLMNPQRSTUVWXYZ';

export interface ProofRefusal {
  readonly status: 403 | 429;
  readonly message: string;
}

const WRONG: ProofRefusal = {
  status: 403,
  message: "That is not the owner's token or a current consent code. An agent's token cannot allow a client.",
};
const TOO_MANY: ProofRefusal = {
  status: 429,
  message: `There were too many wrong tries. Wait ${TRIES_MINUTES} minutes, or use a consent code from the editor.`,
};

/** How the person at the consent page shows that they are the owner: by their token, or by a code from the editor. */
export class OwnerProof {
  readonly #ownerToken: string;
  #code: { text: string; expiresAt: number } | undefined;
  /** Counted for everyone together, since behind a tunnel all requests come from one address. */
  #wrongTimes: number[] = [];

  constructor(ownerToken: string) {
    this.#ownerToken = ownerToken;
  }

  /** Good for one consent. It replaces the last. */
  newCode(): string {
    const group = (): string => Array.from({ length: 4 }, () => ALPHABET.charAt(randomInt(ALPHABET.length))).join('');
    const text = [group(), group(), group()].join('-');
    this.#code = { text, expiresAt: Date.now() + CONSENT_CODE_MINUTES * 60_000 };
    return text;
  }

  forgetCode(): void {
    this.#code = undefined;
  }

  /** Gives nothing if it is the owner. A code passes the limit on tries, so that a stranger cannot lock it out. */
  check(entered: string): ProofRefusal | undefined {
    if (this.#isCode(entered)) {
      this.forgetCode();
      return undefined;
    }
    this.#wrongTimes = this.#wrongTimes.filter((time) => Date.now() - time < TRIES_MINUTES * 60_000);
    if (this.#wrongTimes.length >= MAX_WRONG_TRIES) return TOO_MANY;
    if (isSameSecret(entered.trim(), this.#ownerToken)) return undefined;
    this.#wrongTimes.push(Date.now());
    return WRONG;
  }

  #isCode(entered: string): boolean {
    if (!this.#code || this.#code.expiresAt <= Date.now()) return false;
    const bare = (text: string): string => text.replace(/[\s-]/g, '').toUpperCase();
    return isSameSecret(bare(entered), bare(this.#code.text));
  }
}
