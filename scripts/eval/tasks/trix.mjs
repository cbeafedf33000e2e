import { equal } from 'node:assert/strict';
import { click, dblclick, fill, press, type, typeIn } from '../steps.mjs';

const tasks = [
  {
    name: 'type-in-bold',
    async run(agent) {
      const bold = agent.ref('button "Bold"');
      await agent.act(typeIn(agent.ref('textbox "Message"'), ', we sail at '), click(bold));
      agent.read(/"Bold" \S+ \(active\)/);
      await agent.act(type('six'), click(bold), type('.'));
    },
    judge: (html) => equal(html, '<div>Dear crew, we sail at <strong>six</strong>.</div>'),
  },
  {
    name: 'link-a-word',
    async run(agent) {
      await agent.act(dblclick('crew'), click(agent.ref('button "Link"')));
      // The toolbar's button of the same name is marked as active by now.
      const confirm = agent.ref(/button "Link" \S+$/);
      await agent.act(fill(agent.ref('textbox "URL"'), 'https://example.com/crew'), click(confirm));
    },
    judge: (html) => equal(html, '<div>Dear <a href="https://example.com/crew">crew</a></div>'),
  },
  {
    name: 'nested-list',
    async run(agent) {
      await agent.act(fill(agent.ref('textbox "Message"'), 'Stores'), click(agent.ref('button "Bullets"')));
      await agent.act(press('Enter'), type('Tea'), click(agent.ref('button "Increase Level"')));
    },
    judge: (html) => equal(html, '<ul><li>Stores<ul><li>Tea</li></ul></li></ul>'),
  },
  {
    name: 'undo-a-slip',
    async run(agent) {
      await agent.act(click('Dear crew'), click(agent.ref('button "Code"')));
      agent.read('(has code)');
      await agent.act(click(agent.ref('button "Undo"')), click(agent.ref('button "Quote"')));
    },
    judge: (html) => equal(html, '<blockquote>Dear crew</blockquote>'),
  },
];

/** Trix keeps a space that was once at the end of a line as a hard one. */
const STATE = `document.querySelector('trix-editor').value.replaceAll('&nbsp;', ' ')`;

export const trix = { name: 'trix', path: '/trix.html', state: STATE, tasks };
