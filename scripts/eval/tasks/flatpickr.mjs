import { deepEqual } from 'node:assert/strict';
import { click, fill, press, select } from '../steps.mjs';

const STATE = `Object.fromEntries(Object.entries(pickers).map(([name, { selectedDates }]) => [
  name,
  selectedDates.map((date) => flatpickr.formatDate(date, name === 'pilot' ? 'Y-m-d H:i' : 'Y-m-d')),
]))`;

const open = (agent, label) => agent.act(click(agent.ref(`textbox "${label}"`)));
const pick = (agent, day) => agent.act(click(agent.ref(`"${day}"`)));

const tasks = [
  {
    name: 'next-month',
    async run(agent) {
      await open(agent, 'Arrival');
      await agent.act(click(agent.hinted('next')));
      await pick(agent, 'April 22, 2031');
      agent.read('= "2031-04-22"');
    },
    judge: ({ arrival }) => deepEqual(arrival, ['2031-04-22']),
  },
  {
    name: 'far-date',
    async run(agent) {
      await open(agent, 'Arrival');
      const year = fill(agent.ref('spinbutton "Year"'), '2033');
      await agent.act(year, select(agent.ref('combobox "Month"'), 'November'));
      await pick(agent, 'November 9, 2033');
    },
    judge: ({ arrival }) => deepEqual(arrival, ['2033-11-09']),
  },
  {
    name: 'range',
    async run(agent) {
      await open(agent, 'Stay');
      await pick(agent, 'March 27, 2031');
      await agent.act(click(agent.hinted('next')));
      await pick(agent, 'April 14, 2031');
    },
    judge: ({ stay }) => deepEqual(stay, ['2031-03-27', '2031-04-14']),
  },
  {
    name: 'date-and-time',
    async run(agent) {
      await open(agent, 'Pilot');
      await pick(agent, 'March 20, 2031');
      const time = [fill(agent.ref('"Hour"'), '7'), fill(agent.ref('"Minute"'), '45')];
      await agent.act(...time, click(agent.ref('"PM"')), press('Escape'));
    },
    judge: ({ pilot }) => deepEqual(pilot, ['2031-03-20 07:45']),
  },
  {
    name: 'swap-days',
    async run(agent) {
      await open(agent, 'Crane days');
      await agent.act(click(agent.hinted('selected')));
      await pick(agent, 'March 13, 2031');
      await pick(agent, 'March 25, 2031');
    },
    judge: ({ crane }) => deepEqual(crane, ['2031-03-13', '2031-03-25']),
  },
  {
    name: 'first-free-day',
    async run(agent) {
      await open(agent, 'Survey');
      const firstFreeFrom15th = agent.read(/"(March (?:1[5-9]|2\d), 2031)" \[e\d+\]$/m);
      await pick(agent, firstFreeFrom15th);
    },
    judge: ({ survey }) => deepEqual(survey, ['2031-03-20']),
  },
];

export const flatpickr = { name: 'flatpickr', path: '/flatpickr.html', state: STATE, tasks };
