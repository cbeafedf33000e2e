import { readdirSync, readFileSync } from 'node:fs';
import { countTokens } from 'gpt-tokenizer';
import { withListener } from '../withListener.mjs';

/** Runs the work several times, and gives the median time and the median size of its reply. */
export async function sample(rounds, work) {
  const times = [];
  const replies = [];
  for (let round = 1; round <= rounds; round++) {
    const start = performance.now();
    replies.push(await work(round));
    times.push(performance.now() - start);
  }
  return { ms: Math.round(median(times)), tokens: median(replies.map((reply) => countTokens(reply))) };
}

export function median(values) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

/** The proportional memory of a process and all below it. Only Linux tells it. */
export function memoryMiB(pid) {
  if (process.platform !== 'linux') return undefined;
  return Math.round(familyOf(pid).reduce((total, id) => total + ownMemoryMiB(id), 0));
}

export function ownMemoryMiB(pid) {
  return Number(/^Pss:\s+(\d+)/m.exec(readProc(`${pid}/smaps_rollup`))?.[1] ?? 0) / 1024;
}

export function familyOf(pid) {
  const ids = readdirSync('/proc').filter((name) => /^\d+$/.test(name));
  const parents = new Map(ids.map((id) => [id, /^PPid:\s+(\d+)/m.exec(readProc(`${id}/status`))?.[1]]));
  const descends = (id) => id !== undefined && (id === String(pid) || descends(parents.get(id)));
  return ids.filter(descends);
}

/** One that has ended and waits to be reaped is not. */
export function isAlive(pid) {
  return /^State:\s+[^ZX\s]/m.test(readProc(`${pid}/status`));
}

function readProc(path) {
  try {
    return readFileSync(`/proc/${path}`, 'utf8');
  } catch (error) {
    if (error.code === 'ENOENT' || error.code === 'ESRCH') return '';
    throw error;
  }
}

/** Serves on loopback what `answer` gives for a path, lends the origin, and closes. */
export function withSite(answer, use) {
  const listener = async (request, response) => {
    const body = await answer(request.url);
    response.setHeader('content-type', 'text/html; charset=utf-8').end(body);
  };
  return withListener(listener, use);
}
