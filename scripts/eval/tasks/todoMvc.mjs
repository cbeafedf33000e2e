import { deepEqual } from 'node:assert/strict';
import { check, click, dblclick, fill, hover, press, uncheck } from '../steps.mjs';

const TITLES = ['Buy rope', 'Tar the hull', 'Mend the sail'];

function addAll(agent, titles = TITLES) {
  const field = agent.ref('textbox "What needs to be done?"');
  return agent.act(...titles.flatMap((title) => [fill(field, title), press('Enter')]));
}

const boxOf = (agent, title) => agent.ref(`checkbox "${title}"`);

const clearDone = {
  name: 'clear-done',
  async run(agent) {
    await addAll(agent);
    await agent.act(check(boxOf(agent, 'Tar the hull')));
    agent.read('2 items left');
    await agent.act(click(agent.ref('Clear completed')));
  },
  judge: (todos) => deepEqual(todos, ['[ ] Buy rope', '[ ] Mend the sail']),
};

const rename = {
  name: 'rename',
  async run(agent) {
    await addAll(agent);
    await agent.act(dblclick('Tar the hull'));
    await agent.act(fill(agent.ref(/textbox.* = "Tar the hull"/), 'Paint the hull'), press('Enter'));
    agent.read('Paint the hull');
  },
  judge: (todos) => deepEqual(todos, ['[ ] Buy rope', '[ ] Paint the hull', '[ ] Mend the sail']),
};

const remove = {
  name: 'delete',
  async run(agent) {
    await addAll(agent);
    await agent.act(hover('Tar the hull'));
    await agent.act(click(agent.hinted('destroy', 'Tar the hull')));
    agent.read('2 items left');
  },
  judge: (todos) => deepEqual(todos, ['[ ] Buy rope', '[ ] Mend the sail']),
};

const allButOne = {
  name: 'all-but-one',
  async run(agent) {
    await addAll(agent);
    await agent.act(check(agent.ref(/checkbox ("Mark all|.*\(toggle-all\))/)));
    await agent.act(uncheck(boxOf(agent, 'Mend the sail')));
    agent.read('1 item left');
  },
  judge: (todos) => deepEqual(todos, ['[x] Buy rope', '[x] Tar the hull', '[ ] Mend the sail']),
};

const reopen = {
  name: 'reopen-in-filter',
  async run(agent) {
    await addAll(agent);
    await agent.act(check(boxOf(agent, 'Buy rope')), check(boxOf(agent, 'Mend the sail')));
    await agent.act(click(agent.ref('[Completed]')));
    agent.read(/\[Completed\]\(e\d+\) \(selected\)/);
    await agent.act(uncheck(boxOf(agent, 'Buy rope')));
  },
  judge: (todos) => deepEqual(todos, ['[ ] Buy rope', '[ ] Tar the hull', '[x] Mend the sail']),
};

const resume = {
  name: 'resume-after-reload',
  async run(agent) {
    await addAll(agent, ['Buy rope']);
    await agent.reload();
    await addAll(agent, ['Coil it']);
    await agent.act(check(boxOf(agent, 'Buy rope')));
  },
  judge: (todos) => deepEqual(todos, ['[x] Buy rope', '[ ] Coil it']),
};

const stored = (key, otherwise = '[]') => `JSON.parse(localStorage['${key}'] ?? '${otherwise}')`;

const BACKBONE_TODOS = `(localStorage['todos-backbone'] ?? '').split(',').filter(Boolean)
  .map((id) => JSON.parse(localStorage['todos-backbone-' + id]))`;
const EMBER_TODOS = `Object.values(${stored('todos-emberjs', '{}')}.todo?.records ?? {})`;

function todoApp(framework, todos, tasks) {
  return {
    name: `todo-${framework}`,
    path: `/npm/todomvc/examples/${framework}/`,
    state: `${todos}.map((todo) => (todo.completed || todo.isCompleted ? '[x] ' : '[ ] ') + todo.title)`,
    tasks,
  };
}

export const todoApps = [
  todoApp('react', stored('react-todos'), [rename, reopen]),
  todoApp('vue', stored('todos-vuejs'), [remove, allButOne]),
  todoApp('angularjs', stored('todos-angularjs'), [clearDone, resume]),
  todoApp('backbone', BACKBONE_TODOS, [rename, remove]),
  todoApp('emberjs', EMBER_TODOS, [allButOne, reopen]),
  todoApp('knockoutjs', stored('todos-knockoutjs'), [clearDone, rename]),
  todoApp('vanillajs', `(${stored('todos-vanillajs', '{}')}.todos ?? [])`, [remove, resume]),
];
