import { spawn } from 'node:child_process';
import { afterAll, beforeAll, beforeEach, describe, expect, test, vi } from 'vitest';
import { useAgent } from '../support/agent';
import { startDisplay } from '../support/display';

const PAGE = `<title>Agent's page</title>
  <button onclick="this.after('Clicked')">Go</button> <input aria-label="Name">
  <a href="about:blank" target="_blank">Tab</a>
  <button onclick="open('about:blank', '', 'width=300,height=300')">Popup</button>
  <button onclick="alert('Ahoy')">Alert</button>`;

let screen: Awaited<ReturnType<typeof startDisplay>>;
const xdotool = (...args: string[]) => screen.xdotool(...args);
const activeTitle = () => xdotool('getactivewindow', 'getwindowname').catch(() => '');

describe.runIf(process.platform === 'linux')('a headed browser on an X11 desktop', () => {
  let endEditor = () => {};
  let typed = '';

  const goToEditor = async () => {
    await xdotool('search', '--name', '^Editor$', 'windowactivate').catch(() => '');
    return activeTitle();
  };

  beforeAll(async () => {
    screen = await startDisplay();
    vi.stubEnv('DISPLAY', screen.display);
    // It passes on each line that is typed into it.
    const editor = spawn('xterm', ['-T', 'Editor', '-e', 'sh', '-c', 'cat >&3'], {
      stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
    });
    editor.stdio[3]!.on('data', (text: Buffer) => (typed += text.toString()));
    endEditor = () => void editor.kill();
    await vi.waitUntil(async () => (await goToEditor()) === 'Editor', 20_000);
  });
  afterAll(() => {
    endEditor();
    screen.close();
  });

  const agent = useAgent({ headed: true, chromiumArgs: ['--ozone-platform=x11'] });

  beforeEach(async () => {
    await expect.poll(goToEditor).toBe('Editor');
    await agent.open(PAGE);
  });

  /** A change of focus can come late, so the person's window has to keep it through several lines of typing. */
  async function expectTypingInEditor() {
    const linesArrive = async () => {
      typed = '';
      await xdotool('type', '--delay', '60', 'one\ntwo\nthree\n');
      return typed;
    };
    await expect.poll(linesArrive).toMatch(/one\ntwo\n/);
    expect(await activeTitle()).toBe('Editor');
  }

  test('opening a page and filling a field leave the focus alone', async () => {
    await agent.act({ action: 'fill', text: 'Name', value: 'Ada' });
    expect(await activeTitle()).toBe('Editor');
    await expectTypingInEditor();
  });

  test("a person who clicks the browser's window stays in it while the agent works", async () => {
    const window = await xdotool('search', '--name', "^Agent's page");
    await agent.act({ action: 'hover', text: 'Go' });
    await xdotool('mousemove', '--window', window, '900', '700', 'mousedown', '1');
    await expect.poll(activeTitle).toContain("Agent's page");
    await agent.act({ action: 'click', text: 'Go' });
    await xdotool('mouseup', '1', 'sleep', '0.5');
    expect(await activeTitle()).toContain("Agent's page");
  });

  test.each([
    ['Go', 'Clicked'],
    ['Alert', 'Ahoy'],
    ['Popup', 'New tab'],
    ['Tab', 'New tab'],
  ])('after a click on %s the person types on in their own window', async (text, result) => {
    expect(await agent.act({ action: 'click', text })).toContain(result);
    await expectTypingInEditor();
  });
});
