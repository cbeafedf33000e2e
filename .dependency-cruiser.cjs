/** Imports point down this list. Folders on one row may import each other. */
const layers = [
  ['editor', 'cli'],
  ['runtime'],
  ['faces'],
  ['commands'],
  ['locate', 'recording', 'research'],
  ['browser'],
  ['sources', 'cdp', 'egress', 'access'],
  ['store', 'secrets'],
  ['policy'],
  ['protocol'],
];

const inFolders = (folders) => `^src/(${folders.join('|')})/`;
const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

const downwardOnly = layers.slice(1).map((folders, index) => {
  const above = layers.slice(0, index + 1).flat();
  return forbid(`${folders[0]}-imports-down`, { path: inFolders(folders) }, { path: inFolders(above) });
});

const ownBundle = (folder) => {
  const path = inFolders([folder]);
  return [
    forbid(`${folder}-is-its-own-bundle`, { path }, { path: '^src/', pathNot: inFolders([folder, 'protocol']) }),
    forbid(`nothing-imports-${folder}`, { pathNot: path }, { path }),
  ];
};

module.exports = {
  forbidden: [
    ...downwardOnly,
    forbid(
      'only-editor-imports-vscode',
      { pathNot: '^src/(editor/|extension\\.ts)' },
      { path: '(^|@types/)vscode(/|$)' },
    ),
    ...['page', 'pdf', 'ocr', 'bridge', 'snippet'].flatMap(ownBundle),
    forbid('webview-is-its-own-bundle', { path: '^webview/' }, { path: '^src/', pathNot: '^src/protocol/' }),
    forbid('nothing-imports-webview', { pathNot: '^webview/' }, { path: '^webview/' }),
    forbid('no-cycles', {}, { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } }),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
  },
};
