// Questions over Debian's python3-doc, each with the one section that answers it. A model wrote them. Do not edit them.

/** Written before the ranking was. */
export const FIRST_QUESTIONS = [
  ['How do I make two argparse options mutually exclusive?', 'library/argparse.html', 'Mutual exclusion'],
  [
    'Is it safe to run a subprocess with shell=True on untrusted input?',
    'library/subprocess.html',
    'Security Considerations',
  ],
  [
    'How do I avoid SQL injection when passing values to a sqlite3 query?',
    'library/sqlite3.html',
    'How to use placeholders to bind values in SQL queries',
  ],
  [
    'How can I protect an asyncio task from being cancelled?',
    'library/asyncio-task.html',
    'Shielding From Cancellation',
  ],
  [
    'What does json do when an object has the same key repeated twice?',
    'library/json.html',
    'Repeated Names Within an Object',
  ],
  ['Which kinds of objects can be pickled?', 'library/pickle.html', 'What can be pickled and unpickled?'],
  ['How do I skip a unit test on a certain platform?', 'library/unittest.html', 'Skipping tests and expected failures'],
  [
    'In which directories does Python look when it imports a module?',
    'tutorial/modules.html',
    'The Module Search Path',
  ],
  [
    'How do I make a regular expression match as little text as possible?',
    'howto/regex.html',
    'Greedy versus Non-Greedy',
  ],
  ['How do I make the instances of a dataclass immutable?', 'library/dataclasses.html', 'Frozen instances'],
];
