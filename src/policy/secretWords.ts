import { looksRandom } from './withoutSecrets';

const SECRET_NAME =
  /pass(?:word|wd|code|phrase|wort)|secret|token|credential|(?:api|access|private|licen[sc]e)[ _-]?key|card[ _-]?n|(?:security|verification|one[ -]time|recovery) code|\b(?:pwd|pin|otp|cv[cv]|ssn|iban)\b/i;
/** In an address, these short names mostly stand for secrets too. */
const SECRET_PARAMETER = /^(?:key|code|pw|pass|auth\w*|sig|jwt|sid|session\w*|ticket|nonce)$|signature/i;

/** Whether a field or a question with this text asks for a secret. */
export function namesSecret(label: string): boolean {
  return SECRET_NAME.test(label);
}

export function isSecretParameter(name: string): boolean {
  return namesSecret(name) || SECRET_PARAMETER.test(name);
}

/** Whether some long word in it looks generated. The parts of an e-mail address do not count. */
export function holdsToken(text: string): boolean {
  return (text.match(/[\w+=@-]{16,}/g) ?? []).some((word) => !word.includes('@') && looksRandom(word));
}
