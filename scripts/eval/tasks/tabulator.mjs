import { deepEqual, equal } from 'node:assert/strict';
import { click, drag, fill, press, select, uncheck } from '../steps.mjs';

const boatOf = (boats, wanted) => boats.find(({ name }) => name === wanted);

const tasks = [
  {
    name: 'filter-and-edit',
    async run(agent) {
      await agent.act(fill(agent.ref('searchbox "Name"'), 'Heron 148'));
      await agent.act(click(agent.inRow('clickable "Heron 148"', /clickable "\d+"/)));
      await agent.act(fill(agent.ref('spinbutton'), '75'), press('Enter'));
    },
    judge: (boats) => equal(boatOf(boats, 'Heron 148').tons, 75),
  },
  {
    name: 'choose-on-a-page',
    async run(agent) {
      await agent.act(click(agent.ref('Show Page 3')));
      agent.read(/"Show Page 3" \S+ \(active\)/);
      await agent.act(select(agent.inRow('"Eider 25"', '"Bergen"'), 'Cork'));
    },
    judge: (boats) => equal(boatOf(boats, 'Eider 25').port, 'Cork'),
  },
  {
    name: 'sort-and-rename',
    async run(agent) {
      const header = agent.ref('clickable "Name"');
      await agent.act(click(header), click(header));
      agent.read('(sorted descending)');
      const last = agent.read(/clickable "(\w+ \d+)"/);
      await agent.act(click(agent.ref(`"${last}"`)));
      await agent.act(fill(agent.ref('textbox'), 'Kestrel'), press('Enter'));
    },
    // As text, "Jaeger 90" comes last.
    judge: (boats) => equal(boats[89].name, 'Kestrel'),
  },
  {
    name: 'clear-a-tick',
    async run(agent) {
      await agent.act(click(agent.inRow('"Dunlin 4"', /\[e\d+\] checked/)));
      await agent.act(uncheck(agent.ref('checkbox')), press('Enter'));
    },
    judge: (boats) => equal(boatOf(boats, 'Dunlin 4').insured, false),
  },
  {
    name: 'move-rows',
    async run(agent) {
      // Tabulator puts a row before the one on whose middle it is dropped.
      await agent.act(drag(agent.ref('"Alba 1"'), agent.ref('"Dunlin 4"')));
      await agent.act(drag(agent.ref('"Eider 5"'), agent.ref('"Brisa 2"')));
    },
    judge: (boats) => {
      const names = boats.slice(0, 5).map(({ name }) => name);
      deepEqual(names, ['Eider 5', 'Brisa 2', 'Corvo 3', 'Alba 1', 'Dunlin 4']);
    },
  },
];

export const tabulator = { name: 'tabulator', path: '/tabulator.html', state: 'table.getData()', tasks };
