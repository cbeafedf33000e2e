export interface UiAssets {
  /** The address of the folder that holds webview.js and webview.css. */
  base: string;
  /** The same, as a source in a content security policy. */
  source: string;
}

export function uiPolicy({ source }: UiAssets): string {
  const allowed = ['script-src', 'style-src', 'font-src'].map((directive) => `${directive} ${source}`);
  const closed = ['default-src', 'base-uri', 'form-action'].map((directive) => `${directive} 'none'`);
  return [...closed, ...allowed].join('; ');
}

/** The one page of both the panel and the dashboard. `head` is the host's own markup. */
export function uiPage({ base }: UiAssets, head: string): string {
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    ${head}
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Tiller</title>
    <link rel="stylesheet" href="${base}/webview.css">
    <script defer src="${base}/webview.js"></script>
  </head>
  <body></body>
</html>
`;
}
