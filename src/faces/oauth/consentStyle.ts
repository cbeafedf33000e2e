/** The dashboard's colours. It is inline, so that the page's policy can name it by hash and allow nothing else. */
export const CONSENT_STYLE = `
:root {
  color-scheme: light dark;
  --muted: light-dark(#616161, #a6a6a6);
  --border: light-dark(#e5e5e5, #3c3c3c);
  --sunken: light-dark(#f8f8f8, #181818);
  --accent: light-dark(#005fb8, #0078d4);
  --error: light-dark(#c72e0f, #ff7b72);
}
* { box-sizing: border-box; }
body {
  margin: 0;
  padding: 24px 12px;
  color: light-dark(#2b2b2b, #ddd);
  background: var(--sunken);
  font: 15px/1.45 system-ui, sans-serif;
  overflow-wrap: anywhere;
}
main {
  max-width: 560px;
  margin: auto;
  padding: 24px 28px;
  border: 1px solid var(--border);
  border-radius: 8px;
  background: light-dark(#fff, #1f1f1f);
}
h1 { margin: 0 0 12px; font-size: 21px; line-height: 1.3; }
p { margin: 8px 0 0; }
a { color: light-dark(#005fb8, #4daafc); }
code { font: 13px ui-monospace, Menlo, Consolas, monospace; }
dl {
  display: grid;
  grid-template-columns: max-content 1fr;
  gap: 4px 16px;
  margin: 0;
  padding: 12px 16px;
  border-radius: 4px;
  background: var(--sunken);
}
dt, small { color: var(--muted); }
dd { margin: 0; overflow: hidden; }
small { display: block; font-size: 13px; }
fieldset, .entry { margin: 18px 0 0; padding: 0; border: 0; }
legend, .entry label { display: block; padding: 0; font-weight: 600; }
.scope { display: flex; gap: 10px; margin-top: 6px; }
.scope input { flex: none; width: 16px; height: 16px; margin: 3px 0 0; accent-color: var(--accent); }
.entry input {
  width: 100%;
  margin-top: 6px;
  padding: 7px 10px;
  border: 1px solid light-dark(#8a8a8a, #7a7a7a);
  border-radius: 4px;
  font: inherit;
}
.entry input[aria-invalid] { border-color: var(--error); }
.problem { color: var(--error); }
.buttons { display: flex; gap: 8px; margin-top: 22px; }
button {
  min-width: 96px;
  padding: 8px 16px;
  border: 1px solid var(--border);
  border-radius: 4px;
  color: inherit;
  background: light-dark(#e5e5e5, #313131);
  font: inherit;
  cursor: pointer;
}
button[value='allow'] { border-color: transparent; color: #fff; background: var(--accent); }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
`;
