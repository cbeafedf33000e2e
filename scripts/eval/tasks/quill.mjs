import { deepEqual } from 'node:assert/strict';
import { click, dblclick, fill, press, pressIn, select, type, upload } from '../steps.mjs';

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

const tasks = [
  {
    name: 'edit-the-text',
    async run(agent) {
      const text = JSON.parse(agent.read(/textbox \S+ = (".*")/));
      await agent.act(fill(agent.ref('textbox'), text.replace('channel', 'slipway')));
      await agent.act(press('Control+End'), press('Enter'), type('No wake'));
    },
    judge: (ops) => deepEqual(ops, [{ insert: 'Harbour rules\nKeep the slipway clear\nNo wake\n' }]),
  },
  {
    name: 'bold-a-word',
    async run(agent) {
      await agent.act(dblclick('channel'));
      await agent.act(click(agent.ref('button "bold"')));
      agent.read('(has bold)');
    },
    judge: (ops) =>
      deepEqual(ops, [
        { insert: 'Harbour rules\nKeep the ' },
        { insert: 'channel', attributes: { bold: true } },
        { insert: ' clear\n' },
      ]),
  },
  {
    name: 'centred-heading',
    async run(agent) {
      await agent.act(click('Harbour rules'), select(agent.ref('button "Normal"'), 'Heading 1'));
      await agent.act(click(agent.hinted('align')));
      await agent.act(click(agent.hinted('center')));
    },
    judge: (ops) =>
      deepEqual(ops, [
        { insert: 'Harbour rules' },
        { insert: '\n', attributes: { header: 1, align: 'center' } },
        { insert: 'Keep the channel clear\n' },
      ]),
  },
  {
    name: 'red-link',
    async run(agent) {
      await agent.act(dblclick('rules'), click(agent.hinted('color')));
      await agent.act(click(agent.hinted('#e60000')), click(agent.ref('button "link"')));
      await agent.act(fill(agent.ref(/textbox.* = "rules"/), 'https://example.com/rules'), click(agent.ref('"Save"')));
    },
    judge: (ops) =>
      deepEqual(ops[1], { insert: 'rules', attributes: { color: '#e60000', link: 'https://example.com/rules' } }),
  },
  {
    name: 'list-and-image',
    async run(agent) {
      const editor = agent.ref('textbox');
      await agent.act(fill(editor, 'Moor\nPay'), pressIn(editor, 'Control+a'), click(agent.ref('list: ordered')));
      const picture = upload(agent.ref('button "image"'), 'flag.png', Buffer.from(PIXEL, 'base64'));
      await agent.act(pressIn(editor, 'Control+End'), picture);
      agent.read('(has list, image)');
    },
    judge: (ops) =>
      deepEqual(ops, [
        { insert: 'Moor' },
        { insert: '\n', attributes: { list: 'ordered' } },
        { insert: 'Pay' },
        { insert: { image: `data:image/png;base64,${PIXEL}` } },
        { insert: '\n', attributes: { list: 'ordered' } },
      ]),
  },
];

export const quill = { name: 'quill', path: '/quill.html', state: 'quill.getContents().ops', tasks };
