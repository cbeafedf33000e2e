import { describe, expect, test } from 'vitest';
import { useAgent } from '../support/agent';

const agent = useAgent();
const choose = (value: string) => agent.act({ action: 'select', text: 'Size', value });

describe('select in a native list', () => {
  const NATIVE = `<select aria-label=Size onchange="out.append('Chose ' + [...selectedOptions].map((o) => o.value))">
    <option value=s>Small<optgroup label=Big><option value=l>Large<option value=x disabled>Huge</select><p id=out></p>`;

  test.each(['Large', 'large', 'l'])('by %j', async (value) => {
    await agent.open(NATIVE);
    expect(await choose(value)).toContain('+ Chose l');
  });

  test('of several', async () => {
    await agent.open(NATIVE.replace('<select', '<select multiple'));
    expect(await choose('Small, Large')).toContain('+ Chose s,l');
  });

  test('refuses a missing or disabled option', async () => {
    await agent.open(NATIVE);
    await expect(choose('Tiny')).rejects.toThrow(/^not_found: .*"Small", "Large"/);
    await expect(choose('Huge')).rejects.toThrow(/^disabled: /);
  });
});

describe('select in a custom list', () => {
  const options = (role: string) =>
    ['Small', 'Large', 'Extra Large'].map((name) => `<div ${role}>${name}</div>`).join('');
  const list = (role = 'role=option', more = 'hidden') =>
    `<div id=l ${more} onclick="out.append('Chose ' + event.target.textContent + '.');hidden=true">${options(role)}</div>`;
  test.each([
    ['with ARIA roles', `<div role=combobox aria-label=Size onclick="l.hidden=false">Pick</div>${list()}`],
    ['with no roles', `<div onclick="l.hidden=false">Size</div>${list('')}`],
    ['that opens late', `<button onclick="setTimeout(() => l.hidden=false, 150)">Size</button>${list()}`],
    [
      'that opens on typing',
      `<input role=combobox aria-label=Size oninput="setTimeout(() => l.hidden=false, 200)">${list()}`,
    ],
    [
      'that opens on a key',
      `<div role=combobox tabindex=0 aria-label=Size onkeydown="l.hidden=event.key!='ArrowDown'">Pick</div>${list()}`,
    ],
    ['that is always open', list('role=option', 'role=listbox aria-label=Size')],
    [
      'that scrolls',
      `<button onclick="l.hidden=false">Size</button>${list('role=option style="height:90px"', 'hidden style="height:50px;overflow:auto"')}`,
    ],
  ])('%s', async (_kind, html) => {
    await agent.open(`<p>Large</p>${html}<p id=out></p>`);
    expect(await choose('Large')).toContain('+ Chose Large.');
  });

  test('that draws only the rows in view', async () => {
    await agent.open(`<button onclick="l.hidden=false;draw()">Size</button><p id=out></p>
      <div id=l role=listbox hidden style="height:100px;overflow:auto" onscroll="draw()" onclick="out.append('Chose ' + event.target.textContent)">
      <div id=rows style="height:2000px;box-sizing:border-box"></div></div><script>function draw() {
        const first = Math.floor(l.scrollTop / 20); rows.style.paddingTop = first * 20 + 'px';
        rows.innerHTML = [0, 1, 2, 3, 4].map((i) => '<div role=option style="height:20px">No. ' + (first + i + 100) + '</div>').join('');
      }</script>`);
    expect(await choose('No. 140')).toContain('+ Chose No. 140');
  });

  test('names the options that it has, for one that it lacks', async () => {
    await agent.open(`<button onclick="l.hidden=false">Size</button>${list()}<p id=out></p>`);
    await expect(choose('Tiny')).rejects.toThrow(/^not_found: .*"Small", "Large"/);
  });
});
