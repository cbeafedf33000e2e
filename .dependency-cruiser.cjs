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

module.exports = {
  forbidden: [
    ...downwardOnly,
    forbid(
      'only-editor-imports-vscode',
      { pathNot: '^src/(editor/|extension\\.ts)' },
      { path: '(^|@types/)vscode(/|$)' },
    ),
    forbid('page-is-its-own-bundle', { path: '^src/page/' }, { path: '^src/', pathNot: '^src/(page|protocol)/' }),
    forbid('pdf-is-its-own-bundle', { path: '^src/pdf/' }, { path: '^src/', pathNot: '^src/(pdf|protocol)/' }),
    forbid('nothing-imports-pdf', { pathNot: '^src/pdf/' }, { path: '^src/pdf/' }),
    forbid('ocr-is-its-own-bundle', { path: '^src/ocr/' }, { path: '^src/', pathNot: '^src/(ocr|protocol)/' }),
    forbid('nothing-imports-ocr', { pathNot: '^src/ocr/' }, { path: '^src/ocr/' }),
    forbid('webview-is-its-own-bundle', { path: '^webview/' }, { path: '^src/', pathNot: '^src/protocol/' }),
    forbid('nothing-imports-a-bundle', { pathNot: '^(src/page|webview)/' }, { path: '^(src/page|webview)/' }),
    forbid('no-cycles', {}, { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } }),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
  },
};
