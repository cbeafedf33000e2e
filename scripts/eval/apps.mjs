// An app has a `path`, a `state` expression that reads its model in the page, and `tasks`. A task has `run`, which gets
// an Agent, and `judge`, which asserts on that state and on the API's.
import { agGrid } from './tasks/agGrid.mjs';
import { flatpickr } from './tasks/flatpickr.mjs';
import { quill } from './tasks/quill.mjs';
import { swagger } from './tasks/swagger.mjs';
import { tabulator } from './tasks/tabulator.mjs';
import { todoApps } from './tasks/todoMvc.mjs';
import { tomSelect } from './tasks/tomSelect.mjs';
import { trix } from './tasks/trix.mjs';

export const APPS = [...todoApps, swagger, quill, trix, agGrid, tabulator, flatpickr, tomSelect];
