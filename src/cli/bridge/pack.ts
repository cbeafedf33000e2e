import { execFile } from 'node:child_process';
import { createHash, createPublicKey, generateKeyPairSync } from 'node:crypto';
import { existsSync } from 'node:fs';
import { copyFile, cp, mkdir, mkdtemp, readFile, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import type { Command } from 'commander';
import { messageOf, TillerError } from '../../protocol/errors';
import { resolveTypedPath } from '../../runtime/config/optionText';
import { findBrowser } from '../../sources/findBrowser';
import { checkRoot, isRoot } from '../../sources/launchedSource';
import { bridgeDir, loadBridgePairing, saveBridgePairing } from '../../store/bridgePairing';
import { removeFolder } from '../../store/sessionFolder';
import { storageFailure } from '../../store/storageFailure';
import { optionsOf } from '../optionFlags';
import { BUILT_EXTENSION } from './extensionFolder';
import { CRX_NAME, managedFiles } from './managedFiles';

const PACK_LIMIT_MS = 60_000;

export async function pack(command: Command): Promise<void> {
  const { options } = optionsOf(command);
  const { dataDir } = options;
  const flags = command.opts<{ out: string; key?: string; baseUrl?: string }>();
  checkRoot(options);
  const out = resolveTypedPath(flags.out, process.cwd());
  const baseUrl = URL.parse((flags.baseUrl ?? pathToFileURL(out).href).replace(/\/?$/, '/'));
  if (!baseUrl) {
    throw new TillerError('invalid_input', '--base-url takes an address such as https://example.com/tiller.');
  }
  const [executable, pairing] = await Promise.all([findBrowser(options.executablePath), loadBridgePairing(dataDir)]);
  const keyFile = resolveTypedPath(flags.key ?? join(bridgeDir(dataDir), 'signing-key.pem'), process.cwd());
  const id = await idOfKey(keyFile);
  try {
    await mkdir(out, { recursive: true });
    await sign(executable, keyFile, join(out, CRX_NAME));
    for (const [name, text] of Object.entries(managedFiles(id, baseUrl))) await writeFile(join(out, name), text);
  } catch (error) {
    throw storageFailure(out, error);
  }
  await saveBridgePairing(dataDir, { ...pairing, packedIds: [...new Set([...pairing.packedIds, id])] });
  console.log(`Wrote the extension ${id} to ${out}, to be served at ${baseUrl.href}`);
  console.log(`Keep ${keyFile} private, and use it for each update. Each person still pairs with tiller bridge.`);
}

/** Chromium writes the start of the public key's hash with the letters a to p. */
async function idOfKey(keyFile: string): Promise<string> {
  try {
    if (!existsSync(keyFile)) {
      const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
      await writeFile(keyFile, privateKey.export({ type: 'pkcs8', format: 'pem' }), { mode: 0o600, flag: 'wx' });
    }
    const publicKey = createPublicKey(await readFile(keyFile)).export({ type: 'spki', format: 'der' });
    const digits = createHash('sha256').update(publicKey).digest('hex').slice(0, 32);
    return digits.replace(/./g, (digit) => (parseInt(digit, 16) + 10).toString(26));
  } catch (error) {
    throw new TillerError(
      'invalid_input',
      `${keyFile} cannot be the key: ${messageOf(error)}. Name an RSA key in PEM.`,
    );
  }
}

async function sign(executable: string, keyFile: string, crx: string): Promise<void> {
  const stage = await mkdtemp(join(tmpdir(), 'tiller-bridge-'));
  try {
    const folder = join(stage, 'extension');
    await cp(BUILT_EXTENSION, folder, { recursive: true });
    // The id of a package follows from its signature, which the manifest's own key would contradict.
    const manifest = JSON.parse(await readFile(join(folder, 'manifest.json'), 'utf8')) as object;
    await writeFile(join(folder, 'manifest.json'), JSON.stringify({ ...manifest, key: undefined }));
    const packing = [`--pack-extension=${folder}`, `--pack-extension-key=${keyFile}`, '--no-message-box'];
    const apart = [
      `--user-data-dir=${join(stage, 'browser')}`,
      '--headless',
      '--disable-background-networking',
      '--host-resolver-rules=MAP * ^NOTFOUND',
    ];
    const args = [...packing, ...apart, ...(isRoot() ? ['--no-sandbox'] : [])];
    await promisify(execFile)(executable, args, { timeout: PACK_LIMIT_MS }).catch((error: unknown) => {
      throw new TillerError('launch_failed', `The browser did not pack the extension. ${messageOf(error)}`);
    });
    await copyFile(`${folder}.crx`, crx);
  } finally {
    await removeFolder(stage);
  }
}
