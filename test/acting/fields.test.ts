import { describe, expect, test } from 'vitest';
import { pageText, refOf, useAgent } from '../support/agent';
import { library } from '../support/libraries';
import { REPORT, stateIn } from './pageState';

const agent = useAgent();

/** Fills the field, then has the page say what its own state holds. */
async function stateAfterFill(markup: string, script: string, value: string): Promise<unknown> {
  const snapshot = await agent.open(`${markup}${REPORT}<script>${script}</script>`);
  const reply = await agent.act(
    { action: 'fill', ref: refOf(snapshot, 'Field'), value },
    { action: 'click', text: 'Report' },
  );
  return stateIn(reply);
}

const input = (more = '') => `<input id=f aria-label=Field ${more}>`;

describe("fill leaves the page's own state right", () => {
  test.each(['Ada Lovelace', 'زيد 山田 👩‍🚀', '"</script>${x}\\', ' padded ', ''])(
    'in a React field: %j',
    async (value) => {
      const script = `let kept; const state = () => kept;
      function App() { const [text, set] = React.useState('old'); kept = text;
        return React.createElement('input', { 'aria-label': 'Field', value: text, onChange: (e) => set(e.target.value) }); }
      ReactDOM.flushSync(() => ReactDOM.createRoot(root).render(React.createElement(App)));`;
      expect(await stateAfterFill(`${library(agent.site, 'react')}<div id=root></div>`, script, value)).toBe(value);
    },
  );

  test.each([
    ['a phone mask', `{ mask: '(000) 000-0000', lazy: false }`, '2025550147', '2025550147'],
    ['a phone mask, given its punctuation', `{ mask: '(000) 000-0000' }`, '(202) 555-0147', '2025550147'],
    ['a number mask', `{ mask: Number, thousandsSeparator: ',', radix: '.' }`, '12345.5', '12345.5'],
  ])('in %s', async (_kind, options, value, expected) => {
    const script = `const mask = IMask(f, ${options}); mask.value = '999'; const state = () => mask.unmaskedValue;`;
    expect(await stateAfterFill(library(agent.site, 'imask') + input(), script, value)).toBe(expected);
  });

  const digit = `/^\\d$/.test(e.key)`;
  test.each([
    ['that commits on change', input('value=old'), `f.onchange = () => s = f.value`],
    ['that commits on key up', input('value=old'), `f.onkeyup = () => s = f.value`],
    [
      'that resets itself on focus',
      input('value=Search'),
      `f.onfocus = () => f.value = 'x'; f.oninput = () => s = f.value`,
    ],
    ['that is read-only until focused', input('readonly onfocus="readOnly=false"'), `f.oninput = () => s = f.value`],
    [
      'that is replaced as it is typed in',
      `<div id=w>${input()}</div>`,
      `w.oninput = (e) => { s = e.target.value; w.innerHTML = '${input()}'; f.value = s; f.focus(); }`,
    ],
    ['of numbers', input('type=number value=7'), `f.oninput = () => s = f.value`],
    [
      'whose keys its form handles',
      `<form id=w>${input()}</form>`,
      `w.onkeydown = (e) => { e.preventDefault(); if (${digit}) s += e.key; f.value = s; }; f.oninput = () => f.value = s`,
    ],
    [
      'that takes one character at a time',
      input(),
      `f.onbeforeinput = (e) => !(e.data?.length > 1); f.oninput = () => s = f.value`,
    ],
    [
      'that shifts digits in from the right',
      input('value=0.00'),
      `f.onkeydown = (e) => { e.preventDefault(); s = ${digit} ? s + e.key : s.slice(0, -1); f.value = (s / 100).toFixed(2); }`,
    ],
    [
      'that formats itself a frame late',
      input(),
      `f.oninput = () => requestAnimationFrame(() => { s = f.value.replace(/\\D/g, ''); f.value = s.replace(/^(\\d\\d)(\\d)/, '$1/$2'); })`,
    ],
  ])('in a field %s', async (_kind, markup, script) => {
    expect(await stateAfterFill(markup, `let s = ''; const state = () => s; ${script}`, '4711')).toBe('4711');
  });

  test.each([
    ['that move on at input', 'maxlength=1', `box.oninput = next`],
    ['that move on at key up', 'maxlength=1', `box.onkeyup = () => box.value && next()`],
    ['that move on later', 'maxlength=1', `box.oninput = () => setTimeout(next, 20)`],
    ['without a length', '', `box.oninput = () => { box.value = box.value.slice(0, 1); if (box.value) next(); }`],
    [
      'that handle keys',
      '',
      `box.onkeydown = (e) => { e.preventDefault(); if (${digit}) { box.value = e.key; next(); } }`,
    ],
    ['that never move on', 'maxlength=1', ''],
  ])('in code boxes %s', async (_kind, limit, wiring) => {
    const markup = `<div>${input(limit)}${`<input aria-label=Next ${limit}>`.repeat(3)}</div>`;
    const script = `const boxes = [...document.querySelectorAll('input')];
      boxes.forEach((box, i) => { const next = () => boxes[i + 1]?.focus(); ${wiring} });
      const state = () => boxes.map((box) => box.value).join('-')`;
    expect(await stateAfterFill(markup, script, '4711')).toBe('4-7-1-1');
  });

  test.each([
    ['date', '2031-03-14'],
    ['time', '18:45'],
    ['datetime-local', '2031-03-14T18:45'],
    ['month', '2031-03'],
    ['week', '2031-W11'],
    ['range', '80'],
    ['color', '#3366cc'],
  ])('in a %s input', async (type, value) => {
    const script = `const heard = []; f.oninput = f.onchange = () => heard.push(f.value); const state = () => heard`;
    expect(await stateAfterFill(input(`type=${type}`), script, value)).toEqual([value, value]);
  });

  test('in a slider made of ARIA', async () => {
    const markup = '<div id=f role=slider tabindex=0 aria-label=Field aria-valuenow=2 style="height:9px"></div>';
    const script = `f.onkeydown = (e) => f.ariaValueNow = +f.ariaValueNow + ({ ArrowRight: 1, ArrowLeft: -1 }[e.key] ?? 0);
      const state = () => f.ariaValueNow`;
    expect(await stateAfterFill(markup, script, '7')).toBe('7');
  });
});

describe('a new line in an editor does not send the message', () => {
  const SENDS = `let sent = false;
    f.addEventListener('keydown', (e) => { if (e.key === 'Enter' && !e.shiftKey) { e.preventDefault(); sent = true; } });`;
  test.each([
    ['a text area', '<textarea id=f aria-label=Field>old</textarea>', 'f.value'],
    ['an editable block', '<div id=f contenteditable aria-label=Field><p>old</p><p>text</p></div>', 'f.innerText'],
    ['a plain-text block', '<div id=f contenteditable=plaintext-only aria-label=Field>old</div>', 'f.innerText'],
  ])('in %s', async (_kind, markup, text) => {
    expect(await stateAfterFill(markup, `${SENDS} const state = () => sent || ${text}.trim()`, 'One\nTwo')).toBe(
      'One\nTwo',
    );
  });

  test('in Quill', async () => {
    const script = `const quill = new Quill('#q'); quill.setText('old\\ntext'); const f = quill.root; f.ariaLabel = 'Field';
      ${SENDS} const state = () => sent || quill.getText()`;
    expect(await stateAfterFill(`${library(agent.site, 'quill')}<div id=q></div>`, script, 'One\nTwo')).toBe(
      'One\nTwo\n',
    );
  });

  test.each([
    [
      'Shift+Enter',
      `f.onkeydown = (e) => { if (e.key === 'Enter' && e.shiftKey) { e.preventDefault(); model += '\\n'; draw(); } }`,
    ],
    [
      'its input event',
      `f.addEventListener('beforeinput', (e) => { if (e.inputType === 'insertLineBreak') { model += '\\n'; draw(); } })`,
    ],
  ])('in an editor that keeps its own model, and breaks lines on %s', async (_kind, breaking) => {
    const script = `let model = 'old'; ${SENDS}
      const draw = () => { f.textContent = model; getSelection().collapse(f, f.childNodes.length); };
      f.onbeforeinput = (e) => { e.preventDefault(); if (!getSelection().isCollapsed) model = ''; model += e.data ?? ''; draw(); };
      ${breaking}; const state = () => sent || model`;
    const markup = '<div id=f contenteditable aria-label=Field style="white-space:pre-wrap">old</div>';
    expect(await stateAfterFill(markup, script, 'One\nTwo')).toBe('One\nTwo');
  });

  test('in the body of a frame', async () => {
    const markup = `<iframe id=w srcdoc="<body contenteditable aria-label=Field>old"></iframe>`;
    expect(await stateAfterFill(markup, `const state = () => w.contentDocument.body.innerText`, 'One\nTwo')).toBe(
      'One\nTwo',
    );
  });
});

describe('fill is refused, or fails, with the cause', () => {
  const modal = '<dialog id=d aria-label=Quit><button>Stay</button></dialog><script>d.showModal()</script>';
  test.each([
    ['behind a modal dialog', input() + modal, 'x', /^covered: .*"Quit"/],
    [
      'behind an overlay',
      `${input()}<div style="position:fixed;inset:0">Sign up first</div>`,
      'x',
      /^covered: .*Sign up first/,
    ],
    ['when disabled', input('disabled'), 'x', /^disabled: /],
    ['when read-only', input('readonly'), 'x', /^disabled: .*read-only/],
    ['past its length', input('maxlength=3'), 'abcdef', /^action_failed: .*"abc".*at most 3/],
    ['when the page rejects the text', input(`oninput="value=''"`), 'abc', /^action_failed: .*holds ""/],
    ['with letters for a number', input('type=number'), 'many', /^action_failed: /],
    ['with a date in another form', input('type=date value=2030-01-01'), '14/03/2031', /^invalid_input: .*2031-03-14/],
    ['with two lines for one', input(), 'a\nb', /^invalid_input: .*one line/],
    ['on a button', '<button>Field</button>', 'x', /^invalid_input: A button takes no text/],
  ])('%s', async (_kind, html, value, refusal) => {
    const ref = refOf(await agent.open(html), 'Field');
    await expect(agent.act({ action: 'fill', ref, value })).rejects.toThrow(refusal);
  });

  test('typing into the focused field is refused too, once an overlay covers it', async () => {
    await agent.open(
      `${input('oninput="veil.hidden=false"')}<div id=veil hidden style="position:fixed;inset:0">Wait</div>`,
    );
    await agent.act({ action: 'type', text: 'Field', value: 'a' });
    await expect(agent.act({ action: 'type', value: 'b' })).rejects.toThrow(/^covered: /);
    await expect(agent.act({ action: 'press', value: 'b' })).rejects.toThrow(/^covered: /);
  });
});

describe('keys', () => {
  test('type adds to the text, key by key', async () => {
    await agent.open(`${input(`value=Hi onkeydown="out.append(event.key)"`)}<p id=out></p>`);
    const reply = await agent.act({ action: 'type', text: 'Field', value: ' Bo!' });
    expect(pageText(reply)).toBe('~ textbox "Field" [e] = "Hi Bo!"\n+ Bo!');
  });

  test('press takes chords, and Enter submits', async () => {
    await agent.open(
      `<form onsubmit="out.append('Sent ' + f.value);return false">${input('value=old')}</form><p id=out></p>`,
    );
    const keys = ['ControlOrMeta+a', 'n', 'Shift+e', 'enter'].map((value) => ({ action: 'press', value }));
    expect(await agent.act({ action: 'focus', text: 'Field' }, ...keys)).toContain('+ Sent nE');
  });

  test('an unknown key is refused', async () => {
    await agent.open(input());
    await expect(agent.act({ action: 'press', value: 'Entre' })).rejects.toThrow(/^invalid_input: .*no key/);
  });
});
