// Questions over Debian's python3-doc, each with the one section that answers it. A model wrote them. Do not edit them.

/** Written before the ranking was. Its weights were then chosen with these in view. */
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

/** The weights were chosen with these in view too. */
export const LATER_QUESTIONS = [
  ['How do I add sub-commands to a command line program?', 'library/argparse.html', 'Sub-commands'],
  [
    'How can I check that a mock was called several times with different arguments?',
    'library/unittest.mock-examples.html',
    'Checking multiple calls with mock',
  ],
  ['How do I send log messages to a file?', 'howto/logging.html', 'Logging to a file'],
  [
    'Why does changing one list also change another list?',
    'faq/programming.html',
    'Why did changing list ‘y’ also change list ‘x’?',
  ],
  ['How do I sort in descending order?', 'howto/sorting.html', 'Ascending and Descending'],
  ['Which format codes does strftime accept?', 'library/datetime.html', 'strftime() and strptime() Format Codes'],
  [
    'How do I share state between processes in multiprocessing?',
    'library/multiprocessing.html',
    'Sharing state between processes',
  ],
  ['How do I make sure that enum values are unique?', 'howto/enum.html', 'Ensuring unique enumeration values'],
  ['How do I raise an exception from another exception?', 'tutorial/errors.html', 'Exception Chaining'],
  [
    'How do I parse an XML document that has namespaces?',
    'library/xml.etree.elementtree.html',
    'Parsing XML with Namespaces',
  ],
];

/** Written before the ranking was tuned, and kept from it until that was done. */
export const HELD_OUT_QUESTIONS = [
  ['How do I get the same random numbers on every run?', 'library/random.html', 'Notes on Reproducibility'],
  [
    'How can I refer to one option from another in a configparser file?',
    'library/configparser.html',
    'Interpolation of values',
  ],
  ['How do I compute the hash of a file?', 'library/hashlib.html', 'File hashing'],
  ['How do I pack a struct as big-endian?', 'library/struct.html', 'Byte Order, Size, and Alignment'],
  [
    'How do I pass a Python function as a callback to a C library with ctypes?',
    'library/ctypes.html',
    'Callback functions',
  ],
  ['How do I silence a warning for one block of code?', 'library/warnings.html', 'Temporarily Suppressing Warnings'],
  ['Which thread runs a signal handler?', 'library/signal.html', 'Signals and threads'],
  ['Does Python have private instance variables in classes?', 'tutorial/classes.html', 'Private Variables'],
  [
    'How do I fetch a URL that needs a username and password with urllib?',
    'howto/urllib2.html',
    'Basic Authentication',
  ],
  ['How do I create a self-signed certificate for an SSL server?', 'library/ssl.html', 'Self-signed certificates'],
];
