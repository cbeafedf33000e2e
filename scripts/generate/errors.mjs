import { importSource } from '../importSource.mjs';
import { replaceGenerated, table } from './markdown.mjs';

const { ERROR_STATUS } = await importSource('src/protocol/errors.ts');

export function withErrorTable(page) {
  const codes = Object.keys(ERROR_STATUS);
  const statuses = [...new Set(Object.values(ERROR_STATUS))].sort((a, b) => a - b);
  const rows = statuses.map((status) => {
    const withStatus = codes.filter((code) => ERROR_STATUS[code] === status);
    return [String(status), withStatus.map((code) => `\`${code}\``).join(', ')];
  });
  return replaceGenerated(page, table(['Status', 'Codes'], rows));
}
