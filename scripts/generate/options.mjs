import { importSource } from '../importSource.mjs';
import { replaceGenerated, table } from './markdown.mjs';

const { optionsSchema, OPTION_CATALOG, WORKSPACE_FREE_KEYS, WORKSPACE_SAFE_KEYS } = await importSource(
  'src/protocol/options.ts',
  'src/runtime/config/optionCatalog.ts',
  'src/runtime/config/workspaceRules.ts',
);
const { properties } = optionsSchema.toJSONSchema({ io: 'input', target: 'draft-7' });

/** Settings are plain text that people share, and the editor's log channel has a level of its own. */
const NOT_SETTINGS = ['token', 'remote', 'remoteToken', 'proxyHeaders', 'proxyCookies', 'logLevel', 'logFormat'];

const asJson = (value) => `${JSON.stringify(value, null, 2)}\n`;

export function configSchema() {
  return asJson({
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'Tiller configuration',
    type: 'object',
    allowComments: true,
    allowTrailingCommas: true,
    properties: { $schema: { type: 'string' }, ...properties },
    additionalProperties: false,
  });
}

function setting(key, order) {
  const schema = properties[key];
  // The editor shows a number with no default as 0, which is a value in its own right.
  const unset = schema.type === 'string' ? { default: '' } : { type: [schema.type, 'null'], default: null };
  return {
    ...schema,
    ...(schema.default === undefined && unset),
    scope: WORKSPACE_SAFE_KEYS.has(key) ? 'window' : 'machine',
    order,
  };
}

export function withSettings(manifestText) {
  const manifest = JSON.parse(manifestText);
  const keys = Object.keys(properties).filter((key) => !NOT_SETTINGS.includes(key));
  const settings = Object.fromEntries(keys.map((key, order) => [`tiller.${key}`, setting(key, order)]));
  manifest.contributes = { ...manifest.contributes, configuration: { title: 'Tiller', properties: settings } };
  return asJson(manifest);
}

function optionRow({ key, kind, choices, defaultValue, description }) {
  const { minimum, maximum } = properties[key];
  const values = { choice: choices.map((choice) => `\`${choice}\``).join(', '), number: `${minimum} to ${maximum}` };
  const narrowing = WORKSPACE_SAFE_KEYS.has(key) ? 'narrow' : '';
  return [
    `\`${key}\``,
    values[kind] ?? kind,
    defaultValue === undefined ? '' : `\`${JSON.stringify(defaultValue)}\``,
    WORKSPACE_FREE_KEYS.has(key) ? 'set' : narrowing,
    NOT_SETTINGS.includes(key) ? `${description} Not an editor setting.` : description,
  ];
}

export function withOptionsTable(page) {
  const header = ['Key', 'Value', 'Default', 'A workspace may', 'Meaning'];
  return replaceGenerated(page, table(header, OPTION_CATALOG.map(optionRow)));
}
