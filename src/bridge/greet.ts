import { BRIDGE_VERSION, textToSign, type BridgeHello, type BridgeProof, type TillerHello } from '../protocol/bridge';
import { saveSettings, state } from './state';

export function helloOf(nonce: string): BridgeHello {
  return { version: BRIDGE_VERSION, nonce };
}

/** Undefined unless the other side has proved that it is the Tiller which gave the token. */
export async function answerHello(token: string, nonce: string, hello: TillerHello): Promise<BridgeProof | undefined> {
  if (hello.proof !== (await sign(token, textToSign('tiller', nonce, hello.nonce)))) return undefined;
  if (!state.instanceId) await saveSettings({ instanceId: crypto.randomUUID() });
  const proof = await sign(token, textToSign('bridge', nonce, hello.nonce));
  const product = /(Edg|Chrome)\/[\d.]+(?!.*Edg\/)/.exec(navigator.userAgent)?.[0] ?? 'Chromium';
  return { proof, instanceId: state.instanceId, product, profileName: state.profileName };
}

async function sign(token: string, text: string): Promise<string> {
  const bytes = new TextEncoder();
  const key = await crypto.subtle.importKey('raw', bytes.encode(token), { name: 'HMAC', hash: 'SHA-256' }, false, [
    'sign',
  ]);
  const signature = new Uint8Array(await crypto.subtle.sign('HMAC', key, bytes.encode(text)));
  return [...signature].map((byte) => byte.toString(16).padStart(2, '0')).join('');
}
