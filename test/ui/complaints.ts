import type { Page } from 'playwright-core';

/** Adds the page's exceptions, and what its content security policy refuses, to the list. */
export function noteComplaints(page: Page, complaints: string[]): void {
  page.on('pageerror', ({ message }) => complaints.push(message));
  page.on('console', (message) => {
    if (message.text().includes('Content Security Policy')) complaints.push(message.text());
  });
}
