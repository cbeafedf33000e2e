import axe from 'axe-core';
import type { FrameLocator, Page } from 'playwright-core';

/**
 * What axe-core finds wrong with the dashboard or the editor's panel as it is now, one line for each element.
 * Use it as `expect(await violationsIn(page)).toEqual([])`.
 */
export async function violationsIn(root: Page | FrameLocator): Promise<string[]> {
  const frame = (await (await root.locator('html').elementHandle())!.ownerFrame())!;
  // Evaluated, because the UI's content security policy lets no script tag in.
  if (!(await frame.evaluate('"axe" in window'))) await frame.evaluate(axe.source);
  const { violations } = await frame.evaluate<axe.AxeResults>(
    'axe.run(document, { iframes: false, preload: false, resultTypes: ["violations"] })',
  );
  return violations.flatMap(({ id, nodes }) =>
    nodes.map(({ html, failureSummary }) => `${id}: ${html.slice(0, 200)}: ${failureSummary}`),
  );
}
