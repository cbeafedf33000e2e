import type { Protocol } from 'devtools-protocol';
import type { CdpSession } from '../../cdp/cdpSession';

const MAX_TOOLS = 500;
const MAX_TOOL_SIZE = 50_000;

export interface PageTool {
  /** The page's name for it, with a number added if another frame has a tool of that name. */
  name: string;
  cdp: CdpSession;
  declared: Protocol.WebMCP.Tool;
}

/** The WebMCP tools of a tab's frames. They are followed from the start: asked later, Chromium omits some frames. */
export class OfferedTools {
  /** The browser has the protocol's WebMCP domain. */
  isSupported = false;
  /** How many of this page's were past the limits. */
  dropped = 0;
  readonly #mainFrameId: string;
  #tools: PageTool[] = [];

  constructor(mainFrameId: string) {
    this.#mainFrameId = mainFrameId;
  }

  /** The main frame's come first, so no frame can take one of their names. */
  get all(): PageTool[] {
    const rank = ({ declared }: PageTool): number => (declared.frameId === this.#mainFrameId ? 0 : 1);
    const counts = new Map<string, number>();
    return this.#tools
      .toSorted((a, b) => rank(a) - rank(b))
      .map((tool) => {
        const count = (counts.get(tool.name) ?? 0) + 1;
        counts.set(tool.name, count);
        return count === 1 ? tool : { ...tool, name: `${tool.name}#${count}` };
      });
  }

  async watch(cdp: CdpSession): Promise<void> {
    const forgetFrame = (frameId: string): void => {
      if (frameId === this.#mainFrameId) this.dropped = 0;
      this.#forget(cdp, (tool) => frameId === this.#mainFrameId || tool.frameId === frameId);
    };
    cdp.on('WebMCP.toolsAdded', ({ tools }) => {
      for (const tool of tools) this.#add(cdp, tool);
    });
    cdp.on('WebMCP.toolsRemoved', ({ tools }) => {
      for (const removed of tools) this.#forget(cdp, (tool) => isSame(tool, removed));
    });
    cdp.on('Page.frameNavigated', ({ frame }) => forgetFrame(frame.id));
    cdp.on('Page.frameDetached', ({ frameId }) => forgetFrame(frameId));
    cdp.onDetached.on(() => this.#forget(cdp, () => true));
    await cdp.send('WebMCP.enable');
    this.isSupported = true;
  }

  #add(cdp: CdpSession, declared: Protocol.WebMCP.Tool): void {
    this.#forget(cdp, (tool) => isSame(tool, declared));
    if (this.#tools.length >= MAX_TOOLS || JSON.stringify(declared).length > MAX_TOOL_SIZE) this.dropped++;
    else this.#tools.push({ name: declared.name, cdp, declared });
  }

  #forget(cdp: CdpSession, matches: (tool: Protocol.WebMCP.Tool) => boolean): void {
    this.#tools = this.#tools.filter((tool) => tool.cdp !== cdp || !matches(tool.declared));
  }
}

function isSame(a: Protocol.WebMCP.RemovedTool, b: Protocol.WebMCP.RemovedTool): boolean {
  return a.frameId === b.frameId && a.name === b.name;
}
