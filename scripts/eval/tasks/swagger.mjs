import { deepEqual } from 'node:assert/strict';
import { API_KEY, COVER_TEXT } from '../libraryFacts.mjs';
import { click, fill, select, upload } from '../steps.mjs';

async function tryOut(agent, summary) {
  await agent.act(click(agent.ref(summary)));
  await agent.act(click(agent.ref('button "Try it out"')));
}

function execute(agent, ...steps) {
  return agent.act(...steps, click(agent.ref('button "Execute"')));
}

const bodyField = (agent) => agent.ref(/textbox.* = "\{/);
const titlesOf = ({ books }) => books.map(({ title }) => title);

const tasks = [
  {
    name: 'query',
    async run(agent) {
      await tryOut(agent, 'List books');
      await execute(agent, select(agent.ref('combobox "genre"'), 'craft'), fill(agent.ref('textbox "limit"'), '5'));
      agent.read('Knots');
    },
    judge: (_page, { searches }) => deepEqual(searches, [{ genre: 'craft', limit: '5' }]),
  },
  {
    name: 'list-parameter',
    async run(agent) {
      await tryOut(agent, 'List books');
      for (const word of ['tide', 'moon']) {
        await agent.act(click(agent.ref('Add string item')));
        await agent.act(fill(agent.inRow('words', /textbox[^[]*\[e\d+\] = "string"/), word));
      }
      await execute(agent);
    },
    judge: (_page, { searches }) => deepEqual(searches, [{ words: ['tide', 'moon'] }]),
  },
  {
    name: 'post-json',
    async run(agent) {
      await tryOut(agent, 'Add a book');
      const book = JSON.stringify({ title: 'Stars', genre: 'science', copies: 4 }, null, 2);
      await execute(agent, fill(bodyField(agent), book));
      agent.read(/201 \|.*Stars/);
    },
    judge: (_page, { books }) => deepEqual(books.slice(3), [{ id: 103, title: 'Stars', genre: 'science', copies: 4 }]),
  },
  {
    name: 'look-up-and-patch',
    async run(agent) {
      await tryOut(agent, 'List books');
      await execute(agent);
      const id = agent.read(/"id": (\d+),\s+"title": "Knots"/);
      await tryOut(agent, 'Change a book');
      await execute(agent, fill(agent.ref('textbox "id"'), id), fill(bodyField(agent), '{"copies": 9}'));
    },
    judge: (_page, { books }) => deepEqual(books[1], { id: 27, title: 'Knots', genre: 'craft', copies: 9 }),
  },
  {
    name: 'authorize-and-delete',
    async run(agent) {
      await tryOut(agent, 'Withdraw a book');
      await execute(agent, fill(agent.ref('textbox "id"'), '11'));
      agent.read('A key is needed');
      await agent.act(click(agent.ref('button "Authorize"')));
      await agent.act(fill(agent.ref('textbox "Value:"'), API_KEY), click(agent.ref('Apply credentials')));
      await agent.act(click(agent.ref('button "Close"')));
      await execute(agent);
    },
    judge: (_page, library) => deepEqual(titlesOf(library), ['Knots', 'The Long Reach']),
  },
  {
    name: 'upload',
    async run(agent) {
      await tryOut(agent, 'Store a cover');
      const cover = upload(agent.ref(/\bfile /), 'cover.txt', COVER_TEXT);
      await execute(agent, fill(agent.ref('textbox "id"'), '42'), cover);
    },
    judge: (_page, { covers }) => deepEqual(covers, [{ book: 42, name: 'cover.txt', isWhole: true }]),
  },
  {
    name: 'mend-a-form',
    async run(agent) {
      await tryOut(agent, 'Lend a book');
      const [book, reader] = [agent.ref('textbox "book"'), agent.ref('textbox "reader"')];
      const renewable = agent.inRow('renewable', 'combobox');
      await execute(agent, fill(book, 'Knots'), fill(reader, 'Ada'), select(renewable, 'false'));
      agent.read('must be an integer');
      await execute(agent, fill(agent.ref('textbox "book"'), '27'));
    },
    judge: (_page, { loans }) => deepEqual(loans, [{ book: '27', reader: 'Ada', renewable: 'false' }]),
  },
];

export const swagger = { name: 'swagger', path: '/swagger.html', tasks };
