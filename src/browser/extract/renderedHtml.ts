import type { Turn } from '../turn';

/** The main document's markup as it is now. Serialised by the browser, so a page cannot forge it. */
export async function renderedHtml(turn: Turn): Promise<string> {
  const { objectId } = await turn.run(() => turn.tab.documents.main.invoke('documentObject', []));
  return (await turn.send('DOM.getOuterHTML', { objectId })).outerHTML;
}
