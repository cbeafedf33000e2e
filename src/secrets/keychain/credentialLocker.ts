import { join } from 'node:path';
import type { SecretStore } from '../storedVault';
import { KEYCHAIN_TITLE, runKeychain, type KeychainProgram } from './runKeychain';

const POWERSHELL: KeychainProgram = {
  // Given a bare name, Windows would look in the working folder first.
  file: join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'WindowsPowerShell', 'v1.0', 'powershell.exe'),
  remedy: "Run Tiller in the user's own desktop session, with Windows PowerShell allowed.",
  isAbsence: () => false,
};

/** Standard input brings the name, then the text. */
const PROLOGUE = [
  "$ErrorActionPreference = 'Stop'",
  '[void][Windows.Security.Credentials.PasswordVault, Windows.Security.Credentials, ContentType = WindowsRuntime]',
  '$vault = New-Object Windows.Security.Credentials.PasswordVault',
  '$name = [Console]::In.ReadLine()',
  '$text = [Console]::In.ReadLine()',
  "$ours = @($vault.RetrieveAll() | Where-Object { $_.Resource -eq 'tiller' })",
  '$named = @($ours | Where-Object { $_.UserName -eq $name })',
];

async function run(statement: string, ...inputLines: string[]): Promise<string> {
  const args = ['-NoProfile', '-NonInteractive', '-Command', [...PROLOGUE, statement].join('; ')];
  return (await runKeychain(POWERSHELL, args, `${inputLines.join('\n')}\n`))?.trim() ?? '';
}

/** Windows' Credential Locker. Entries are in base64, which passes through any console's code page. */
export const credentialLocker: SecretStore = {
  title: KEYCHAIN_TITLE,
  keys: async () => (await run('$ours | ForEach-Object { $_.UserName }')).split(/\s+/),
  async get(key) {
    const encoded = await run('$named | ForEach-Object { $_.RetrievePassword(); [Console]::Write($_.Password) }', key);
    return encoded ? Buffer.from(encoded, 'base64').toString() : undefined;
  },
  async store(key, text) {
    const credential = "New-Object Windows.Security.Credentials.PasswordCredential('tiller', $name, $text)";
    await run(`$vault.Add((${credential}))`, key, Buffer.from(text).toString('base64'));
  },
  async delete(key) {
    await run('$named | ForEach-Object { $vault.Remove($_) }', key);
  },
};
