/** A button that has the page say what its own `state()` returns. */
export const REPORT = `<button onclick="out.textContent = 'State ' + JSON.stringify(state())">Report</button><pre id=out></pre>`;

/** The state in the reply to a click on that button. */
export const stateIn = (reply: string): unknown => JSON.parse(/State (.*)/.exec(reply)?.[1] ?? 'null');
