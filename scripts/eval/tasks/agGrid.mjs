import { deepEqual, equal } from 'node:assert/strict';
import { check, click, dblclick, drag, fill, press, scroll, select, wait } from '../steps.mjs';

const MAX_SCREENS = 12;

const STATE = `{
  boats: Object.fromEntries(BOATS.map((boat) => [boat.name, boat])),
  selected: grid.getSelectedRows().map(({ name }) => name).sort(),
  columns: grid.getColumnState().map(({ colId }) => colId).slice(1),
  pageSize: grid.paginationGetPageSize(),
}`;

/** A header's icons borrow its name, and have a word after their ref. */
const header = (agent, name) => agent.ref(new RegExp(String.raw`clickable "${name}" \[e\d+\](?! \((filter|resize))`));
const rowBox = (agent, name) => agent.inRow(`"${name}"`, 'checkbox');

const tasks = [
  {
    name: 'heaviest',
    async run(agent) {
      await agent.act(click(header(agent, 'Tons')));
      agent.read('(sorted ascending)');
      await agent.act(click(header(agent, 'Tons')));
      agent.read('(sorted descending)');
      const first = agent.read(/row selection.*?clickable "(.*?)"/);
      await agent.act(check(rowBox(agent, first)));
    },
    judge: ({ selected }) => deepEqual(selected, ['Heron 28']),
  },
  {
    name: 'filter-and-select',
    async run(agent) {
      await agent.act(click(agent.hinted('filter', 'Tons')));
      await agent.act(select(agent.ref('Filtering operator'), 'Greater than'));
      await agent.act(fill(agent.ref('"Filter Value"'), '206'), wait('1 to 3 of 3'), press('Escape'));
      await agent.act(check(agent.ref('Header Selection')));
    },
    judge: ({ selected, boats }) => {
      const tons = selected.map((name) => boats[name].tons);
      deepEqual(tons.toSorted(), [207, 208, 209]);
    },
  },
  {
    name: 'edit-cells',
    async run(agent) {
      await agent.act(dblclick(agent.inRow('"Corvo 3"', '"84"')));
      await agent.act(fill(agent.inRow('"Corvo 3"', 'spinbutton'), '90'), press('Enter'));
      await agent.act(check(agent.inRow('"Corvo 3"', 'toggle cell value')));
    },
    judge: ({ boats }) => deepEqual(boats['Corvo 3'], { name: 'Corvo 3', port: 'Porto', tons: 90, insured: true }),
  },
  {
    name: 'choose-in-a-cell',
    async run(agent) {
      await agent.act(dblclick(agent.inRow('"Brisa 2"', '"Cork"')));
      await agent.act(select(agent.inRow('"Brisa 2"', 'combobox'), 'Riga'));
    },
    judge: ({ boats }) => equal(boats['Brisa 2'].port, 'Riga'),
  },
  {
    name: 'scroll-to-a-row',
    async run(agent) {
      agent.read('not all drawn');
      for (let screen = 0; screen < MAX_SCREENS && !agent.knows('"Gannet 57"'); screen++) {
        await agent.act(scroll(agent.ref(/\bgrid /), 'down'));
      }
      await agent.act(check(rowBox(agent, 'Gannet 57')));
    },
    judge: ({ selected }) => deepEqual(selected, ['Gannet 57']),
  },
  {
    name: 'pages',
    async run(agent) {
      await agent.act(select(agent.ref('combobox "Page Size"'), '20'), click(agent.ref('Last Page')));
      await agent.act(check(rowBox(agent, 'Ibis 199')));
    },
    judge: ({ selected, pageSize }) => deepEqual({ selected, pageSize }, { selected: ['Ibis 199'], pageSize: 20 }),
  },
  {
    name: 'move-columns',
    async run(agent) {
      await agent.act(drag(header(agent, 'Tons'), header(agent, 'Port')));
      await agent.act(drag(header(agent, 'Insured'), header(agent, 'Port')));
    },
    judge: ({ columns }) => deepEqual(columns, ['name', 'tons', 'insured', 'port']),
  },
];

export const agGrid = { name: 'ag-grid', path: '/agGrid.html', state: STATE, tasks };
