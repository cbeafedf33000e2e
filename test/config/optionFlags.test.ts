import { Command } from 'commander';
import { expect, test } from 'vitest';
import { addOptionFlags, givenOptions } from '../../src/cli/optionFlags';
import { OPTION_CATALOG } from '../../src/runtime/config/optionCatalog';

const given = (...args: string[]) => givenOptions(addOptionFlags(new Command()).parse(args, { from: 'user' }));

test('nothing is given unless it is typed', () => {
  expect(given()).toEqual({ explicit: {} });
});

test.each(OPTION_CATALOG)('$flag sets $key', ({ key, flag, kind }) => {
  const args = kind === 'boolean' ? [flag] : [flag, '1'];
  expect(Object.keys(given(...args).explicit)).toEqual([key]);
});

test('booleans turn both ways, lists add up, and numbers are numbers', () => {
  const typed = '--config a.toml --allow-root --no-headed --port 0 --allowed-hosts a,b --allowed-hosts c:1';
  expect(given(...typed.split(' '), '--chromium-args', '--window-size=8,6', '--chromium-args=--lang=de')).toEqual({
    configFile: 'a.toml',
    explicit: {
      allowRoot: true,
      headed: false,
      port: 0,
      allowedHosts: ['a', 'b', 'c:1'],
      chromiumArgs: ['--window-size=8,6', '--lang=de'],
    },
  });
});
