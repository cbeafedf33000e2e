const HEADERS = { 'content-type': 'application/json' };

export function post(path, body) {
  return fetch(path, { method: 'POST', headers: HEADERS, body: JSON.stringify(body) });
}
