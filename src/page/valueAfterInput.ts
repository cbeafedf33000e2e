import type { ElementId } from '../protocol/pageApi';
import { runsCallbacks } from './activity';
import { fieldIn } from './fields';
import { presentElement } from './registry';
import { valueOf } from './states';

/** A field that refuses the text has no event to tell of that. */
const PATIENCE_MS = 50;

/** The runtime asks this together with the input, which takes a longer way through the browser. */
export async function valueAfterInput(id: ElementId, old: string): Promise<string> {
  const field = fieldIn(presentElement(id));
  if (valueOf(field, 'textbox') === old && runsCallbacks()) {
    const waiting = new AbortController();
    await new Promise((resolve) => {
      setTimeout(resolve, PATIENCE_MS);
      // A later task, so that all of the page's own listeners have had their say.
      field.addEventListener('input', () => setTimeout(resolve), { signal: waiting.signal });
    });
    waiting.abort();
  }
  return valueOf(fieldIn(presentElement(id)), 'textbox');
}
