import type { FrameLocator, Page } from 'playwright-core';
import type { startSite } from '../support/site';

type Site = Awaited<ReturnType<typeof startSite>>;

export const THEMES = ['light', 'dark', 'high-contrast'] as const;

/** What differs between the dashboard and the editor's panel. */
export interface DrawerHost {
  name: string;
  /** The person's window, and the UI within it. */
  page: Page;
  root: Page | FrameLocator;
  /** Pages may reach `site`, and may not reach `forbidden`. */
  site: Site;
  forbidden: Site;
  caller: string;
  /** A width of the window that leaves the UI about as wide as a phone. */
  narrowWidth: number;
  /** An agent's call. Gives the reply's text, or the error's. */
  call(tool: string, input?: Record<string, unknown>): Promise<string>;
  /** The name and text of the file that `start` makes the UI save. */
  savedBy(start: () => Promise<void>): Promise<{ name: string; text: string }>;
  setTheme(theme: (typeof THEMES)[number]): Promise<void>;
}

/** The drawer as a person meets it. */
export function drawerOf({ page, root }: Pick<DrawerHost, 'page' | 'root'>) {
  const region = root.getByRole('region', { name: 'Views' });
  const rows = region.locator('[role="rowgroup"] > [role="row"]');
  const button = (name: string) => region.getByRole('button', { name, exact: true });
  const tab = (name: string) => region.getByRole('tab', { name, exact: true });
  const filter = region.getByRole('searchbox');
  return {
    region,
    rows,
    button,
    tab,
    filter,
    table: region.getByRole('grid'),
    details: region.getByRole('region', { name: 'Details' }),
    status: region.locator('.view-status'),
    lines: region.getByRole('listbox').getByRole('option'),
    row: (text: string | RegExp) => rows.filter({ hasText: text }),
    choose: (label: string, choice: string) =>
      region.getByRole('combobox', { name: label }).selectOption({ label: choice }),
    /** Opens a view with its filters off. */
    async show(view: string) {
      await tab(view).click();
      await region.getByRole('tabpanel', { name: view }).waitFor();
      await filter.fill('');
      for (const choice of await region.getByRole('combobox').all()) await choice.selectOption({ index: 0 });
    },
    /** Presses a copy button, and gives what it put on the clipboard. */
    async copiedBy(name: string) {
      await button(name).click();
      await button(name).locator('.codicon-check').waitFor();
      return page.evaluate(() => navigator.clipboard.readText());
    },
  };
}
