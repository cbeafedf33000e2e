import type { RunSettings, RunStep } from '../../store/runFormat';
import { argumentsCode, comment, objectCode, stringLiteral, textCode } from './literals';

const PLAYWRIGHTS_VIEWPORT = '1280x720';

/** The options that Playwright takes only before the test begins, as lines of an object. */
export function fixedOptions(steps: RunStep[], viewport: string | undefined): string[] {
  const firstAction = steps.findIndex(({ action }) => !/^(emulate|open|navigate|reload)$/.test(action));
  const settingsOf = (some: RunStep[]): RunSettings[] => some.flatMap(({ settings }) => settings ?? []);
  const all = settingsOf(steps);
  const opening = settingsOf(firstAction < 0 ? steps : steps.slice(0, firstAction));
  const device = opening.find((settings) => settings.device)?.device;
  const locale = all.find((settings) => settings.locale)?.locale;
  const timezone = all.find((settings) => settings.timezone)?.timezone;
  const login = all.find((settings) => settings.credentials);
  const credentials =
    login?.credentials &&
    objectCode({
      username: textCode(login.credentials.username),
      password: textCode(login.credentials.password),
      origin: login.origin && stringLiteral(login.origin),
    });
  const size = !device && viewport && viewport !== PLAYWRIGHTS_VIEWPORT && sizeCode(viewport);
  return present([
    device && `...devices[${stringLiteral(device)}]`,
    // A phone's descriptor names its own browser.
    device && "defaultBrowserType: 'chromium'",
    size && `viewport: ${size}`,
    locale && `locale: ${stringLiteral(locale)}`,
    timezone && `timezoneId: ${stringLiteral(timezone)}`,
    credentials && `httpCredentials: ${credentials}`,
  ]);
}

/** `fixed` are the lines of `fixedOptions`. */
export function emulationCode(
  settings: RunSettings,
  page: string,
  fixed: string[],
  viewport = PLAYWRIGHTS_VIEWPORT,
): string[] {
  const { device, offline, geolocation, permissions, headers = [], origin, reset } = settings;
  const context = `${page}.context()`;
  const isLateDevice = device && !fixed.includes(`...devices[${stringLiteral(device)}]`);
  const isCleared = reset === true || device === '' || settings.viewport === '';
  const deviceSize = isLateDevice ? `devices[${stringLiteral(device)}].viewport` : undefined;
  const size = settings.viewport
    ? sizeCode(settings.viewport)
    : (deviceSize ?? (isCleared && !device && sizeCode(viewport)));
  const orReset = (value: string | undefined): string | undefined =>
    value ? stringLiteral(value) : reset ? 'null' : undefined;
  const motion = settings.reducedMotion === undefined ? undefined : settings.reducedMotion ? 'reduce' : 'no-preference';
  const media = objectCode({
    media: orReset(settings.media),
    colorScheme: orReset(settings.colorScheme),
    reducedMotion: orReset(motion),
  });
  const [latitude, longitude] = geolocation ? geolocation.split(',').map(Number) : [];
  const granted = [...new Set([...(permissions ?? []), ...(geolocation ? ['geolocation'] : [])])].map(stringLiteral);
  const grantOptions = objectCode({ origin: origin && stringLiteral(origin) });
  const added = headers.map(({ name, value }) => `${stringLiteral(name.toLowerCase())}: ${textCode(value)}`);
  return present([
    isLateDevice && comment("Within a test, Playwright can take on only a device's size."),
    size && `await ${page}.setViewportSize(${size});`,
    media && `await ${page}.emulateMedia(${media});`,
    (offline !== undefined || reset) && `await ${context}.setOffline(${offline === true});`,
    geolocation && `await ${context}.setGeolocation({ latitude: ${latitude}, longitude: ${longitude} });`,
    granted.length > 0 &&
      `await ${context}.grantPermissions(${argumentsCode(`[${granted.join(', ')}]`, grantOptions)});`,
    ...(added.length > 0 && origin
      ? [
          `await ${page}.route(${stringLiteral(`${origin}/**`)}, (route) =>`,
          `  route.continue({ headers: { ...route.request().headers(), ${added.join(', ')} } }),`,
          ');',
        ]
      : []),
  ]);
}

function present(lines: (string | false | undefined)[]): string[] {
  return lines.filter((line): line is string => Boolean(line));
}

function sizeCode(viewport: string): string {
  const [width = 0, height = 0] = viewport.match(/\d+/g)?.map(Number) ?? [];
  return `{ width: ${width}, height: ${height} }`;
}
