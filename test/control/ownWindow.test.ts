import { expect, test } from 'vitest';
import { useAgent } from '../support/agent';
import { personAt } from './person';

// A browser with windows, which it draws on no display.
const agent = useAgent({
  headed: true,
  chromiumArgs: ['--ozone-platform=headless', '--ozone-override-screen-size=1280,720'],
});

test("in the browser's own window, the person's first click after a handoff takes the tab", async () => {
  await agent.open('<input aria-label="Name" style="position:fixed;inset:0;width:100%;height:100%">');
  const asked = await agent.call('browser_challenge', { action: 'handoff', reason: 'Enter your name' });
  expect(asked).toContain("in the browser's window");

  const { session, tab, handBack } = personAt(agent.runtime);
  // Sent past Tiller's panel, as a window's own input is.
  const clickAndSeeHold = async () => {
    for (const type of ['mousePressed', 'mouseReleased'] as const) {
      await tab.cdp.send('Input.dispatchMouseEvent', { type, x: 50, y: 50, button: 'left', clickCount: 1 });
    }
    return session.control.holdOn(tab) !== undefined;
  };
  await expect.poll(clickAndSeeHold).toBe(true);
  await tab.cdp.send('Input.insertText', { text: 'Ada Byron' });
  await handBack();
  const reply = await agent.call('browser_challenge', { action: 'wait' });
  expect(reply).toMatch(/handed it back[^]*filled by a person/);
  expect(reply).not.toContain('Byron');
});
