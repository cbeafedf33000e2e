import { visit, type JSONPath } from 'jsonc-parser';
// Reached as `z.core`, this would put all of zod's translations in the bundle.
import { toDotPath } from 'zod/v4/core';
import { shorten } from '../../protocol/shorten';

/** A refusal has to be quick. */
const MAX_SEARCHED = 100_000;
const MAX_PATH_LENGTH = 80;

/** Where a text stops being JSON, such as ` at line 2, column 9, at or after "url"`. It quotes no value. */
export function placeOfFault(text: string): string {
  let field: JSONPath = [];
  let place: string | undefined;
  try {
    visit(
      text.slice(0, MAX_SEARCHED),
      {
        onObjectProperty(name, _offset, _length, _line, _column, pathOf) {
          if (place === undefined) field = [...pathOf(), name];
        },
        onError(_code, offset, length, line, column) {
          if (text.length > MAX_SEARCHED && offset + length >= MAX_SEARCHED) return;
          const near =
            field.length > 0 ? `, at or after ${JSON.stringify(shorten(toDotPath(field), MAX_PATH_LENGTH))}` : '';
          place ??= ` at line ${line + 1}, column ${column + 1}${near}`;
        },
      },
      { disallowComments: true },
    );
  } catch (error) {
    // The parser calls itself for each level of nesting.
    if (!(error instanceof RangeError)) throw error;
  }
  return place ?? '';
}
