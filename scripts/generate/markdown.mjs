export function table(header, rows) {
  const line = (cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [header, header.map(() => '---'), ...rows].map(line).join('\n');
}

/** Replaces what stands between a page's two marker comments. */
export function replaceGenerated(page, content) {
  const start = '<!-- Written by "npm run generate". -->';
  const end = '<!-- End of the generated part. -->';
  if (!page.includes(start) || !page.includes(end)) throw new Error(`The page needs the lines ${start} and ${end}`);
  return `${page.slice(0, page.indexOf(start))}${start}\n\n${content}\n\n${page.slice(page.indexOf(end))}`;
}
