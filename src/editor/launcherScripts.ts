import { forBatch, forShell } from '../policy/quoting';

export interface Launch {
  node: string;
  cliFile: string;
  /** How the folder of each installed version begins. */
  versionsPrefix: string;
  dataDir: string;
}

export function shellScript({ node, cliFile, versionsPrefix, dataDir }: Launch): string {
  return [
    '#!/bin/sh',
    `cli=${forShell(cliFile)}`,
    `[ -f "$cli" ] || for cli in ${forShell(versionsPrefix)}*/dist/cli.js; do :; done`,
    `[ -n "$TILLER_DATA_DIR" ] || export TILLER_DATA_DIR=${forShell(dataDir)}`,
    `ELECTRON_RUN_AS_NODE=1 exec ${forShell(node)} "$cli" "$@"`,
    '',
  ].join('\n');
}

/** cmd reads a batch file in the console's code page, which would garble a user's name such as José. */
export function batchScript({ node, cliFile, versionsPrefix, dataDir }: Launch, home: string): string {
  const pathOf = (path: string): string => {
    const isInHome = path.toLowerCase().startsWith(`${home.toLowerCase()}\\`);
    return isInHome ? `%USERPROFILE%${forBatch(path.slice(home.length))}` : forBatch(path);
  };
  return [
    '@echo off',
    'setlocal',
    `set "cli=${pathOf(cliFile)}"`,
    `if not exist "%cli%" for /d %%v in ("${pathOf(versionsPrefix)}*") do set "cli=%%~v\\dist\\cli.js"`,
    `if not defined TILLER_DATA_DIR set "TILLER_DATA_DIR=${pathOf(dataDir)}"`,
    'set ELECTRON_RUN_AS_NODE=1',
    `"${pathOf(node)}" "%cli%" %*`,
    '',
  ].join('\r\n');
}
