import { parsePairingCode } from '../protocol/bridge';
import { parseEntry } from './allowlist';
import { loadState, onStateChange, revoke, saveRun, saveSettings, state, type Scope } from './state';

function part<Kind extends HTMLElement>(id: string, kind: new () => Kind): Kind {
  const element = document.getElementById(id);
  if (element instanceof kind) return element;
  throw new Error(`The popup has no ${id}.`);
}

const stop = part('stop', HTMLButtonElement);
const pairing = part('pairing', HTMLFormElement);
const allowlist = part('allowlist', HTMLTextAreaElement);
const fault = part('fault', HTMLElement);
const scopes = [...document.querySelectorAll<HTMLInputElement>('[name=scope]')];

function statusText(): string {
  const { pairingCode, isStopped, isConnected, trouble, tabsInUse } = state;
  if (!pairingCode) return 'Not paired. Run tiller bridge for a pairing code.';
  if (isStopped) return 'Stopped. Agents can use no tab until you resume.';
  if (!isConnected) return trouble || 'Waiting for Tiller. Start it with the bridge option.';
  return `Connected. Agents are using ${tabsInUse === 1 ? '1 tab' : `${tabsInUse} tabs`}.`;
}

function render(): void {
  const isPaired = state.pairingCode !== '';
  part('status', HTMLElement).textContent = statusText();
  part('paired', HTMLElement).hidden = !isPaired;
  pairing.hidden = isPaired;
  stop.hidden = !isPaired;
  stop.textContent = state.isStopped ? 'Resume' : 'Stop';
  stop.className = state.isStopped ? 'primary' : 'danger';
  allowlist.hidden = state.scope !== 'allowlist';
  for (const choice of scopes) choice.checked = choice.value === state.scope;
  for (const box of part('tabs', HTMLElement).querySelectorAll('input')) {
    box.checked = state.pickedTabs.includes(Number(box.value));
  }
}

function rowOf({ id = -1, title, url }: chrome.tabs.Tab): HTMLElement {
  const box = Object.assign(document.createElement('input'), { type: 'checkbox', value: String(id) });
  box.onchange = () => {
    const others = state.pickedTabs.filter((picked) => picked !== id);
    void saveRun({ pickedTabs: box.checked ? [...others, id] : others });
  };
  const row = Object.assign(document.createElement('label'), { title: url });
  row.append(box, ` ${title ?? ''}`);
  return row;
}

pairing.onsubmit = (event) => {
  event.preventDefault();
  const pairingCode = part('code', HTMLInputElement).value.trim();
  const isCode = parsePairingCode(pairingCode) !== undefined;
  fault.textContent = isCode ? '' : 'That is not a pairing code. Copy the whole line that starts with ws://.';
  if (isCode) void saveSettings({ pairingCode, profileName: part('name', HTMLInputElement).value.trim() });
};

// A popup can close at any moment, so each change is saved as it is made.
allowlist.oninput = () => {
  const lines = allowlist.value.split(/[\s,]+/).filter(Boolean);
  const unclear = lines.find((line) => !parseEntry(line));
  fault.textContent = unclear ? `"${unclear}" is not an address, and allows nothing. Write one like example.com.` : '';
  void saveSettings({ allowlist: lines });
};

// The markup has one choice for each scope.
for (const choice of scopes) choice.onchange = () => void saveSettings({ scope: choice.value as Scope });
stop.onclick = () => void (state.isStopped ? saveSettings({ isStopped: false }) : revoke());
part('unpair', HTMLElement).onclick = () => {
  void Promise.all([saveSettings({ pairingCode: '', scope: 'picked' }), saveRun({ pickedTabs: [] })]);
};

async function start(): Promise<void> {
  const [tabs] = await Promise.all([chrome.tabs.query({ url: ['http://*/*', 'https://*/*'] }), loadState()]);
  const lastUsedFirst = tabs.toSorted((a, b) => b.lastAccessed - a.lastAccessed);
  part('tabs', HTMLElement).replaceChildren(...lastUsedFirst.map(rowOf));
  allowlist.value = state.allowlist.join('\n');
  onStateChange(render);
  render();
}

void start();
