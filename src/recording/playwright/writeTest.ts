import { SECRET_VARIABLE_PREFIX } from '../../protocol/secretVariables';
import { shorten } from '../../protocol/shorten';
import { steadyPart } from '../../protocol/volatileText';
import type { Run, RunStep } from '../../store/runFormat';
import { gapsOf, isLoad, playableSteps, requireSteps, secretNamesOf, shownText } from '../playable';
import { withoutVault } from '../vaultPlaceholders';
import { fixedOptions } from './emulationCode';
import { isFaulty } from './faultCode';
import { stringLiteral } from './literals';
import { TestWriter } from './testWriter';

const MAX_TITLE_LENGTH = 80;

const SECRET_FUNCTION = [
  'function secret(name: string): string {',
  `  const value = process.env[\`${SECRET_VARIABLE_PREFIX}\${name}\`];`,
  `  if (value === undefined) throw new Error(\`Set ${SECRET_VARIABLE_PREFIX}\${name} to run this test.\`);`,
  '  return value;',
  '}',
];

export interface WrittenTest {
  code: string;
  /** What whoever runs it should know. They hold no text from the page. */
  remarks: string[];
}

/** A test for @playwright/test, in TypeScript. */
export function writeTest(recorded: Run): WrittenTest {
  const run = withoutVault(recorded);
  requireSteps(run);
  const steps = withoutIdleSteps(playableSteps(run));
  const firstAddress = URL.parse(shownText(steps.find(({ action }) => action === 'navigate')?.value ?? ''));
  const baseUrl = firstAddress?.origin.startsWith('http') ? firstAddress.origin : undefined;
  const fixed = fixedOptions(steps, run.viewport);
  const written = new TestWriter({ baseUrl, fixedOptions: fixed, viewport: run.viewport }).write(steps);

  // A page that throws as it loads would fail the test whatever its steps did.
  const watchesErrors = !steps.some((step) => step.exceptions && isLoad(step));
  const body = watchesErrors ? withErrorWatch(written, steps) : written;
  const options = [...(baseUrl ? [`baseURL: ${stringLiteral(baseUrl)}`] : []), ...fixed];
  const usesDevices = steps.some(({ settings }) => settings?.device);
  const secrets = secretNamesOf({ ...run, steps }).filter((name) =>
    [...options, ...body].some((line) => line.includes(`secret('${name}')`)),
  );
  const paragraphs = [
    [`import { ${usesDevices ? 'devices, ' : ''}expect, test } from '@playwright/test';`],
    secrets.length > 0 ? SECRET_FUNCTION : [],
    options.length > 1
      ? ['test.use({', ...options.map((line) => `  ${line},`), '});']
      : options.map((line) => `test.use({ ${line} });`),
    [
      `test(${stringLiteral(titleOf(run, steps))}, async ({ page }) => {`,
      ...body.map((line) => line && `  ${line}`),
      '});',
    ],
  ];
  const code = paragraphs.filter((lines) => lines.length > 0).map((lines) => lines.join('\n'));
  return { code: `${code.join('\n\n')}\n`, remarks: remarksOn(run, secrets, watchesErrors) };
}

function withErrorWatch(body: string[], steps: RunStep[]): string[] {
  const hasTabs = new Set(steps.flatMap(({ tab, opens = tab }) => [tab, opens])).size > 1;
  const listener = hasTabs
    ? "page.context().on('weberror', (thrown) => errors.push(thrown.error()));"
    : "page.on('pageerror', (error) => errors.push(error));";
  return ['const errors: Error[] = [];', listener, '', ...body, '', 'expect(errors).toEqual([]);'];
}

/** A person clicks a field before typing in it. */
function withoutIdleSteps(steps: RunStep[]): RunStep[] {
  return steps.filter((step, index) => {
    const next = steps[index + 1];
    const hasEffect = step.checks ?? step.url ?? step.opens ?? step.exceptions ?? step.requests ?? step.value;
    const leadsToFill =
      next?.action === 'fill' && step.target && JSON.stringify(next.target) === JSON.stringify(step.target);
    return !(step.action === 'click' && leadsToFill && hasEffect === undefined);
  });
}

function titleOf({ title }: Run, steps: RunStep[]): string {
  const pressed = steps.findLast(
    ({ action, target }) =>
      action === 'click' && target?.at(-1)?.role === 'button' && typeof target.at(-1)?.name === 'string',
  );
  const name = pressed?.target?.at(-1)?.name;
  const words = [title, name && shownText(name)]
    .map((text) => steadyPart(text ?? ''))
    .filter((text) => /\p{L}/u.test(text));
  return shorten([...new Set(words)].join(': '), MAX_TITLE_LENGTH) || 'recorded run';
}

function remarksOn(run: Run, secrets: string[], watchesErrors: boolean): string[] {
  const steps = playableSteps(run);
  const refused = run.steps.length - steps.length;
  const faulty = steps.filter(isFaulty).map(({ number }) => number);
  const faults = faulty.length > 1 ? `faults at steps ${faulty.join(', ')} are` : `fault at step ${faulty.join('')} is`;
  const remarks = [
    secrets.length > 0 &&
      `It reads ${secrets.map((name) => SECRET_VARIABLE_PREFIX + name).join(', ')} from the environment.`,
    refused > 0 && `${refused} refused ${refused === 1 ? 'step is' : 'steps are'} left out.`,
    faulty.length > 0 && watchesErrors && `It fails until the ${faults} mended.`,
    !watchesErrors && 'The page threw as it loaded, so the test does not watch for exceptions.',
    steps.some(({ unreachable }) => unreachable) &&
      'No locator reaches one of its targets, so it is marked fixme there.',
  ];
  return [...remarks.filter((remark) => remark !== false), ...gapsOf(run)];
}
