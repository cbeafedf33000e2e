import { describe, expect, test } from 'vitest';
import { pageText, refOf, useAgent } from '../support/agent';
import { library } from '../support/libraries';

const agent = useAgent();
const seen = async (html: string) => pageText(await agent.open(html));
const ICON = 'display:inline-block;width:16px;height:16px;background:tan';

describe('a data grid', () => {
  const row = (index: number, text: string) =>
    `<div role=row aria-rowindex=${index}><div role=gridcell>${text}</div></div>`;

  test('is read in the order of its rows, and says that it draws only some', async () => {
    const grid = `<div role=grid aria-rowcount=200 onclick=";">${row(3, 'Cedar')}${row(1, 'Ash')}${row(2, 'Birch')}</div>`;
    expect(await seen(grid)).toBe('grid [e] (200 rows, not all drawn)\nAsh\nBirch\nCedar');
  });

  test('says which column it is sorted by', async () => {
    const table = '<table><tr><th aria-sort=none>Name<th aria-sort=descending>Tons<tr><td>Ash<td>3</table>';
    expect(await seen(table)).toContain('Name | Tons (sorted descending)\nAsh | 3');
  });

  test("gives a ref to a header's own icon, and none to a column's edge", async () => {
    const filter = `<span class=icon-filter style="${ICON}" onclick="event.stopPropagation(); out.append('Filtering')"></span>`;
    const edge = '<span style="display:inline-block;width:4px;height:30px" onmousedown=";"></span>';
    const page = await agent.open(
      `<div role=row><div style="width:200px" onclick=";">Tons ${filter}</div>${edge}</div><p id=out>`,
    );
    expect(page.match(/\[e\d+\]/g)).toHaveLength(2);
    const [, ref] = /\[(e\d+)\] \(filter\)/.exec(page)!;
    expect(await agent.act({ action: 'click', ref })).toContain('+ Filtering');
  });
});

describe('what only the styling tells', () => {
  test.each([
    ['is-active', ' (active)'],
    ['tab--selected', ' (selected)'],
    ['not-active', ''],
    ['inactive', ''],
    ['active:underline', ''],
  ])('a button of the class %s', async (name, note) => {
    expect(await seen(`<button class="${name}">Open</button>`)).toBe(`button "Open" [e]${note}`);
  });

  test('a declared state needs no such note', async () => {
    expect(await seen('<button class=active aria-pressed=true>Bold</button>')).toBe('button "Bold" [e] pressed');
  });

  test('a day that cannot be chosen, and a swatch', async () => {
    const day = '<span onclick=";" style="cursor:not-allowed">14</span>';
    expect(await seen(day)).toBe('clickable "14" [e] disabled');
    expect(await seen(`<span role=button data-value="#e60000" style="${ICON}"></span>`)).toBe('button [e] (#e60000)');
  });

  test("a calendar's arrows are not named after its days", async () => {
    const header = `<div><span class=prev-month onclick=";" style="${ICON}"></span><select aria-label=Month><option>May</select></div>`;
    expect(await seen(`<div>${header}<div>Mon Tue Wed</div></div>`)).toMatch(/^clickable \[e\] \(prev\)/);
  });
});

test("a row's text is the target, and not the controls that borrow it", async () => {
  const remove = `<button class=destroy style="${ICON}" onclick="out.append('Removed')"></button>`;
  const label = `<span ondblclick="out.append('Editing')">Buy rope</span>`;
  await agent.open(`<ul><li><input type=checkbox>${label}${remove}</ul><p id=out>`);
  expect(pageText(await agent.act({ action: 'dblclick', text: 'Buy rope' }))).toBe('+ Editing');
});

describe('a rich editor', () => {
  const openQuill = () =>
    agent.open(`${library(agent.site, 'quill')}<div id=q><p>Harbour rules</p><p>Keep the channel clear</p></div>
      <script>const quill = new Quill('#q'); quill.root.ariaLabel = 'Notes'</script>`);

  test('gives a value that can be written back as it is', async () => {
    const page = await openQuill();
    const value = JSON.parse(/= (".*")/.exec(page)![1]);
    expect(value).toBe('Harbour rules\nKeep the channel clear');
    await agent.act({ action: 'fill', ref: refOf(page, 'Notes'), value });
    expect(await agent.call('browser_evaluate', { expression: 'quill.getLines().length' })).toMatch(/^2$/m);
  });

  test('takes a click on its very words, and says how it is formatted', async () => {
    await openQuill();
    const reply = await agent.act({ action: 'dblclick', text: 'channel' }, { action: 'press', value: 'Control+b' });
    expect(reply).toContain('(has bold)');
    const bold = await agent.call('browser_evaluate', { expression: 'q.querySelector("strong").textContent' });
    expect(bold).toContain('"channel"');
  });
});
