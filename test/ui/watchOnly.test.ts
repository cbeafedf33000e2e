import { expect, test } from 'vitest';
import { personAt } from '../control/person';
import { violationsIn } from './accessibility';
import { useLiveDashboard } from './liveDashboard';

const { agent, watch } = useLiveDashboard();
const ASKS = `<button onclick="log('answer', prompt('Name?', 'nobody'))">Ask</button>`;

test("the toolbar leaves an agent's page alone and says what to do, until the person takes over", async () => {
  await agent.open('<title>Before</title>');
  const { page, view, shoot } = await watch('<title>Now</title>', { hold: false });
  const address = await view.address.inputValue();
  const calls = () => agent.runtime.pipeline.activity.calls.after(0).filter(({ caller }) => caller === 'You');
  for (const name of ['Back', 'Forward', 'Reload']) {
    expect(await view.button(name).getAttribute('title')).toBe(`${name} (take over to use this)`);
    await view.button(name).press('Enter');
  }
  await page.getByText('Take over to use this page.').waitFor();
  await view.address.pressSequentially('elsewhere\n');
  expect(await view.address.inputValue()).toBe(address);
  expect(await page.getByLabel('Device Size').isDisabled()).toBe(true);
  expect(await violationsIn(page)).toEqual([]);
  await shoot('watch-only');

  await view.takeOver();
  await view.button('Back').click();
  await view.currentTab.getByText('Before').waitFor();
  expect(calls().map(({ title, asked }) => [title, ...asked].join(' '))).toEqual(['Take Over', 'Go Back']);
});

test("a page's dialog is the agent's to answer, until the person takes over", async () => {
  const { page, view, sees, shoot } = await watch(ASKS, { hold: false });
  await view.canvas.click();
  await agent.act({ action: 'click', text: 'Ask' });
  await view.button('Take Over to Answer').waitFor();
  await page.keyboard.press('Enter');
  await view.button('Take Over to Answer').press('Escape');
  expect(await violationsIn(page)).toEqual([]);
  await shoot('watch-only-dialog');
  await view.button('Take Over to Answer').press('Enter');
  await page.locator('[aria-label="Answer"]:focus').waitFor();
  await page.keyboard.type('Ada\n');
  await sees('answer Ada');
});

test('the runtime refuses too, for a view that has yet to learn of a hand-back', async () => {
  await agent.open(`<button onclick="prompt('Name?')">Ask</button>`);
  await agent.act({ action: 'click', text: 'Ask' });
  const person = personAt(agent.runtime);
  for (const [command, input] of Object.entries({
    panel_navigate: { url: agent.site.page('Elsewhere') },
    panel_history: { action: 'reload' },
    panel_dialog: { accept: true },
    panel_device: { viewport: '500x500' },
  })) {
    await expect(person.run(command, input), command).rejects.toThrow('Take over, and try again.');
  }
  expect(person.tab.dialog?.message).toBe('Name?');
});
