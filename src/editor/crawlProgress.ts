import * as vscode from 'vscode';
import { PERSON } from '../protocol/caller';
import type { CrawlJob } from '../research/crawl/crawlJob';
import { count, withoutLinks } from './plainText';
import type { WindowRuntime } from './windowRuntime';

/** Shows each crawl while it runs, whoever started it, with a way to cancel it. */
export function showCrawls(runtime: WindowRuntime): void {
  runtime.onStart.on(({ crawls }) => crawls.onStart.on(show));
}

function show(job: CrawlJob): void {
  const { caller, plan, pages, errors } = job;
  const doing = caller.id === PERSON.id ? 'Crawling' : `${caller.name} is crawling`;
  const title = withoutLinks(`${doing} ${plan.url.host}`);
  const options = { title, location: vscode.ProgressLocation.Notification, cancellable: true };
  void vscode.window.withProgress(options, (progress, token) => {
    let shownPercent = 0;
    job.onChange.on(() => {
      const expected = Math.min(plan.maxPages, pages.length + job.queued);
      // The first page is read before its links are known, and a bar cannot go back.
      const percent = job.queued > 1 || pages.length > 1 ? (100 * pages.length) / expected : 0;
      const increment = Math.max(0, percent - shownPercent);
      shownPercent += increment;
      const failed = errors.length > 0 ? `, ${count(errors.length, 'error')}` : '';
      progress.report({ message: `${pages.length} of ${count(expected, 'page')}${failed}`, increment });
    });
    token.onCancellationRequested(() => job.cancel('The person watching cancelled it.'));
    return job.ended;
  });
}
