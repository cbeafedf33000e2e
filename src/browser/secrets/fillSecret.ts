import { TillerError } from '../../protocol/errors';
import type { ElementFacts } from '../../protocol/pageApi';
import type { Vault, VaultSecret } from '../../protocol/vault';
import { isSecretName, nameInPlaceholder } from '../../secrets/secretInput';
import { unknownSecret } from '../../secrets/storedVault';
import { focusOn } from '../actions/keyActions';
import { releaseKeyOf } from '../actions/keyboard';
import type { StepContext, StepResult } from '../actions/step';
import type { Target } from '../target';
import { ignoreDialogOpen } from '../turn';
import { refuseScriptedPage } from './agentScripts';

/** Fills a field from the vault. No message from here may quote the value, or what the field has made of it. */
export async function fillSecret(
  { turn, permissions }: StepContext,
  target: Target,
  field: ElementFacts,
  placeholder: string,
): Promise<StepResult> {
  const secret = await turn.run(() => lookUp(permissions.vault, placeholder));
  refuseOtherOrigin(secret, field.origin);
  refuseUnfitField(secret, field);
  refuseScriptedPage(turn.tab, secret.name);
  const { session } = turn.tab;
  await turn.run(() => session.guard.protect(session, secret));
  await focusOn(turn, target, 'all');
  await turn.act(async () => {
    // The call goes to the very document whose origin was checked, or else fails.
    if (await target.document.call('enterSecret', target.id, secret.value, secret.origin)) return;
    throw new TillerError('action_failed', `The field did not keep ${secret.name} as it is, and was emptied.`);
  });
  // Some pages look only when a key goes up. This one may reach another frame, so it is none of the secret's.
  await releaseKeyOf(turn, ' ').catch(ignoreDialogOpen);
  return { isQuiet: true };
}

async function lookUp(vault: Vault | undefined, placeholder: string): Promise<VaultSecret> {
  const given = nameInPlaceholder(placeholder);
  // With a text before it, a site's own limit on length could be made to cut a secret anywhere.
  if (given === undefined) {
    throw new TillerError('invalid_input', 'A secret must be the whole value of a fill, with no text around it.');
  }
  if (!vault) throw new TillerError('no_keychain', 'This runtime has no keychain, so it has no secrets.');
  if (!isSecretName(given)) throw unknownSecret('of that name', await vault.names());
  const name = given.toUpperCase();
  const secret = await vault.get(name);
  if (!secret) throw unknownSecret(name, await vault.names());
  return secret;
}

function refuseOtherOrigin({ name, origin }: VaultSecret, framesOrigin: string): void {
  if (framesOrigin === origin) return;
  const place =
    framesOrigin === 'null' ? 'a frame with no origin, such as a sandboxed one' : `a frame of ${framesOrigin}`;
  const cause = `${name} is entered only at ${origin}, and this field is in ${place}.`;
  throw new TillerError(
    'blocked_by_policy',
    `${cause} Nothing was entered. A page that asks for it is not to be trusted.`,
  );
}

function refuseUnfitField({ name, value }: VaultSecret, { entry, maxLength = Infinity }: ElementFacts): void {
  if (entry !== 'text' && entry !== 'lines') {
    throw new TillerError('invalid_input', `${name} goes only into a text input or a text area, and this is neither.`);
  }
  if (value.length > maxLength) {
    throw new TillerError('invalid_input', `The field is too short for ${name}. Check that it is the right one.`);
  }
}
