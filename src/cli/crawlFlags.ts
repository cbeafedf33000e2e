import { Command, InvalidArgumentError } from 'commander';
import { DEFAULT_CRAWL_DEPTH, DEFAULT_CRAWL_PAGES, MAX_CRAWL_DEPTH, MAX_CRAWL_PAGES } from '../protocol/crawl';
import { addOptionFlags } from './optionFlags';
import { collect } from './repeatedFlags';

function between(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

export function crawlCommand(): Command {
  const command = new Command('crawl')
    .description("Read a site's pages as Markdown, from a throw-away session.")
    .argument('<url>', 'The page to start at.')
    .option('--out <folder>', 'Save a file for each page there, and print their paths.')
    .option('--json', 'Print one JSON object.')
    .option(
      '--max-pages <n>',
      `At most ${MAX_CRAWL_PAGES}. Default: ${DEFAULT_CRAWL_PAGES}.`,
      between(1, MAX_CRAWL_PAGES),
    )
    .option(
      '--max-depth <n>',
      `Links from the start, at most ${MAX_CRAWL_DEPTH}. Default: ${DEFAULT_CRAWL_DEPTH}.`,
      between(0, MAX_CRAWL_DEPTH),
    )
    .option('--include <pattern>', "Read only such paths, as in '/docs/*'. Can be repeated.", collect)
    .option('--exclude <pattern>', 'Leave such paths out. Can be repeated.', collect)
    .option('--any-origin', 'Follow links to other origins too.')
    .option('--ignore-robots', 'Ignore robots.txt and nofollow, on a site of your own.')
    .option('--no-sitemaps', 'Follow links alone.');
  return addOptionFlags(command).action(async (url: string) => (await import('./crawlCommand')).crawl(url, command));
}
