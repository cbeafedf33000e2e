import { deepEqual } from 'node:assert/strict';
import { click, fill, press, select } from '../steps.mjs';

const STATE = '{ boat: lists.boat.items, cargo: lists.cargo.items }';

const tasks = [
  {
    name: 'search-and-change',
    async run(agent) {
      await agent.act(select(agent.ref('combobox "Boat"'), 'Heron 148'), select(agent.ref('combobox "Cargo"'), 'Wool'));
      await agent.act(press('Escape'), select(agent.ref('"Heron 148"'), 'Ibis 9'));
    },
    judge: (lists) => deepEqual(lists, { boat: ['Ibis 9'], cargo: ['Salt', 'Timber', 'Wool'] }),
  },
  {
    name: 'remove-and-create',
    async run(agent) {
      await agent.act(click(agent.ref('button "Remove"')));
      await agent.act(fill(agent.ref('combobox "Cargo"'), 'Tea'));
      await agent.act(click(agent.ref('Add Tea')));
    },
    judge: ({ cargo }) => deepEqual(cargo, ['Timber', 'Tea']),
  },
];

export const tomSelect = { name: 'tom-select', path: '/tomSelect.html', state: STATE, tasks };
