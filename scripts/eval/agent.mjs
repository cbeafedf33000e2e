// What a task may use: Tiller's tools, and the text of their replies. It has no way into the page.
import { countTokens } from 'gpt-tokenizer';

const REF = /[[(](e\d+)[\])]/;

export class Agent {
  calls = 0;
  tokens = 0;
  /** Each call and its reply. */
  transcript = [];
  /** The last reply. */
  reply = '';
  #call;
  /** The lines that it has been shown and not told are gone, the newest reply's first. */
  #lines = [];

  constructor(call) {
    this.#call = call;
  }

  open(url) {
    return this.#send('browser_navigate', { url });
  }

  reload() {
    return this.#send('browser_navigate', { action: 'reload' });
  }

  act(...steps) {
    return this.#send('browser_act', { steps });
  }

  /** The first ref at or after a text or pattern, in the newest line that has one. */
  ref(wanted) {
    const ref = this.#find(wanted);
    if (!ref) throw new Error(`No reply gives a ref for ${wanted}.`);
    return ref;
  }

  /** The control that a word in brackets follows, such as `clickable "Port" [e7] (filter)`. */
  hinted(word, name) {
    const named = name === undefined ? '' : `"${name}" `;
    return this.ref(new RegExp(String.raw`${named}\[e\d+\] \(${word}\)`));
  }

  /** A control in the row that holds a text. */
  inRow(text, wanted) {
    const row = this.#lines.find((line) => line.includes(text)) ?? '';
    const ref = refAt(row, wanted);
    if (!ref) throw new Error(`No reply gives a ref for ${wanted} in the row of ${text}.`);
    return ref;
  }

  knows(wanted) {
    return this.#find(wanted) !== undefined;
  }

  /** Fails unless the last reply shows a text or pattern. Returns what the pattern's group holds. */
  read(wanted) {
    const shown = linesOf(this.reply).shown.join('\n');
    if (indexIn(shown, wanted) < 0) throw new Error(`The reply does not show ${wanted}.`);
    return typeof wanted === 'string' ? wanted : wanted.exec(shown)[1];
  }

  #find(wanted) {
    return this.#lines.map((line) => refAt(line, wanted)).find(Boolean);
  }

  async #send(name, input) {
    const request = JSON.stringify(input);
    this.calls++;
    this.transcript.push(`> ${name} ${request}`);
    this.reply = await this.#call(name, input);
    this.transcript.push(this.reply);
    this.tokens += countTokens(request) + countTokens(this.reply);

    const { isSnapshot, shown, gone } = linesOf(this.reply);
    const replaced = new Set([...shown, ...gone].map(refIn));
    const kept = isSnapshot ? [] : this.#lines.filter((line) => !replaced.has(refIn(line)));
    this.#lines = [...shown, ...kept];
  }
}

/** In a snapshot a dash is a bullet. In a list of changes, where every line has a sign, it means "gone". */
function linesOf(reply) {
  const lines = reply.split('\n');
  const body = lines.slice(lines.findIndex((line) => line.startsWith('<untrusted-page')) + 1, -1);
  const isSnapshot = reply.includes('<untrusted-page url=') && !body.every((line) => /^[-+~! ] /.test(line));
  const isGone = (line) => !isSnapshot && line.startsWith('- ');
  return { isSnapshot, shown: lines.filter((line) => !isGone(line)), gone: lines.filter(isGone) };
}

function indexIn(text, wanted) {
  return typeof wanted === 'string' ? text.indexOf(wanted) : text.search(wanted);
}

function refAt(line, wanted) {
  const start = indexIn(line, wanted);
  return start < 0 ? undefined : refIn(line.slice(start));
}

function refIn(text) {
  return REF.exec(text)?.[1];
}
