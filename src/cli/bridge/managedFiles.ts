import { VERSION } from '../../protocol/version';

export const CRX_NAME = 'tiller-bridge.crx';

/** What an administrator needs beside the package, by file name. */
export function managedFiles(id: string, baseUrl: URL): Record<string, string> {
  // In a parsed URL, this is the only character left that XML or a .reg file would read as its own.
  const addressOf = (name: string): string => new URL(name, baseUrl).href.replaceAll('&', '%26');
  const entry = `${id};${addressOf('update.xml')}`;
  const registryKey = (browser: string): string =>
    `[HKEY_LOCAL_MACHINE\\SOFTWARE\\Policies\\${browser}\\ExtensionInstallForcelist]\r\n"9001"="${entry}"\r\n`;
  return {
    'update.xml': `<?xml version="1.0" encoding="UTF-8"?>
<gupdate xmlns="http://www.google.com/update2/response" protocol="2.0">
  <app appid="${id}">
    <updatecheck codebase="${addressOf(CRX_NAME)}" version="${VERSION}" />
  </app>
</gupdate>
`,
    'policy-linux.json': `${JSON.stringify({ ExtensionInstallForcelist: [entry] }, undefined, 2)}\n`,
    'policy-macos.plist': `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0">
  <dict>
    <key>ExtensionInstallForcelist</key>
    <array><string>${entry}</string></array>
  </dict>
</plist>
`,
    'policy-windows.reg': [
      'Windows Registry Editor Version 5.00\r\n',
      ...['Google\\Chrome', 'Chromium', 'Microsoft\\Edge'].map(registryKey),
    ].join('\r\n'),
  };
}
