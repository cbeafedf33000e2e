import { Store } from '../store';

export const VIEW_NAMES = ['Snapshot', 'Network', 'Console', 'Activity', 'Audit'] as const;

export interface Layout {
  view: (typeof VIEW_NAMES)[number];
  isOpen: boolean;
  /** Beside the picture where there is room for that, and not under it. */
  isBeside: boolean;
  /** How much of the height or width the open drawer takes, in percent. */
  share: number;
}

export const MIN_SHARE = 15;
export const MAX_SHARE = 85;

const STORAGE_KEY = 'tiller.layout.v1';
const DEFAULT: Layout = { view: 'Snapshot', isOpen: false, isBeside: false, share: 45 };

export function withinLimits(share: number): number {
  return Math.min(Math.max(share, MIN_SHARE), MAX_SHARE);
}

/** The drawer as the person last left it, which outlasts the panel and a reload. */
export function storedLayout(): Store<Layout> {
  const store = new Store(load());
  store.onChange.on(() => {
    try {
      localStorage.setItem(STORAGE_KEY, JSON.stringify(store.state));
    } catch (error) {
      // Storage is full or turned off. The layout then lasts as long as the page.
      if (!(error instanceof DOMException)) throw error;
    }
  });
  return store;
}

function load(): Layout {
  try {
    const stored: unknown = JSON.parse(localStorage.getItem(STORAGE_KEY) ?? '{}');
    const { view, isOpen, isBeside, share }: Record<string, unknown> = { ...(typeof stored === 'object' && stored) };
    return {
      view: VIEW_NAMES.find((name) => name === view) ?? DEFAULT.view,
      isOpen: isOpen === true,
      isBeside: isBeside === true,
      share: typeof share === 'number' ? withinLimits(share) : DEFAULT.share,
    };
  } catch (error) {
    if (error instanceof SyntaxError || error instanceof DOMException) return DEFAULT;
    throw error;
  }
}
