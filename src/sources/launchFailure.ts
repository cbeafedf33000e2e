import { TillerError } from '../protocol/errors';

const CAUSES: { pattern: RegExp; explain: (match: RegExpExecArray) => string }[] = [
  {
    pattern: /error while loading shared libraries: ([^:\s]+)/,
    explain: ([, library = '']) =>
      `the library ${library} is missing. Install the package that provides it, or your system's own Chromium.`,
  },
  {
    pattern: /No usable sandbox|SUID sandbox helper|Failed to move to new namespace/,
    explain: () =>
      "Chromium's sandbox is not available, and Tiller does not run without it. Allow unprivileged user namespaces " +
      '(in a container, with a seccomp profile), or install Google Chrome or the chromium-sandbox package.',
  },
  {
    pattern: /Missing X server|cannot open display|Failed to connect to Wayland|platform failed to initialize/,
    explain: () => 'there is no display for its window. Turn headed off, or set DISPLAY.',
  },
  {
    pattern: /requires the chromium snap|SingletonLock: Permission denied/,
    explain: () =>
      'it is a snap that is missing or cannot use the data folder. Run `tiller install-browser` and set ' +
      'executablePath, or set dataDir to a folder in your home that is not hidden.',
  },
  {
    pattern: /remote debugging is disallowed/i,
    explain: () => "your organisation's policy forbids automating it. Set executablePath to another browser.",
  },
];

/** Words a failed launch from how the process ended and what it printed. */
export function launchFailure(executable: string, outcome: string, output: string): TillerError {
  const failure = (detail: string): TillerError =>
    new TillerError('launch_failed', `The browser ${executable} did not start: ${detail}`);

  for (const { pattern, explain } of CAUSES) {
    const match = pattern.exec(output);
    if (match) return failure(explain(match));
  }
  const lastLines = output.trim().split('\n').slice(-5).join('\n').slice(-1000);
  const remedy = 'Check that it is Chrome, Chromium or Edge, and run `tiller doctor`.';
  return failure(`${outcome}. ${remedy}${lastLines && ` It printed:\n${lastLines}`}`);
}
