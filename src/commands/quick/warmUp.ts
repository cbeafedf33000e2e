import { Extractor } from '../../browser/extract/extractor';
import { PageReader } from '../../browser/extract/pageReader';
import type { Session } from '../../browser/session';
import { Turn } from '../../browser/turn';
import type { Services } from '../command';

const SECTION = `<h2>Title</h2><p>${'Some <b>bold</b> and <i>slanted</i> <a href="#">words</a>, with <code>code</code>. '.repeat(8)}</p>
  <ul><li>One<li>Two</ul><table><tr><th>A<th>B<tr><td>1<td>2</table><pre>code</pre>`;
const PAGE = `<!doctype html><nav><a href="#">Menu</a></nav><article>${SECTION.repeat(12)}</article>`;

/**
 * A browser's first page is slow: its process starts, its fonts load and Tiller's scripts are compiled. So a spare
 * browser reads a page of Tiller's own in its blank tab, which leaves nothing that a site could find.
 */
export function warmUp({ host, options }: Services): (spare: Session) => Promise<void> {
  return async (spare) => {
    const turn = new Turn(await spare.openTab(), AbortSignal.timeout(options.callTimeoutMs));
    try {
      await turn.send('Page.setDocumentContent', { frameId: turn.tab.targetId, html: PAGE });
      await Promise.all([
        new PageReader(turn, new Extractor(host.assetsDir)).markdown('main'),
        // The cookie store opens on first use.
        turn.send('Network.getCookies', { urls: ['http://localhost'] }),
      ]);
    } finally {
      turn.close();
    }
  };
}
