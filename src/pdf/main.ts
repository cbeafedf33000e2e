// A process of its own reads one PDF and ends, so that a slow or huge one costs the runtime nothing.

// pdf.js wants this class as it loads, but only draws with it.
Reflect.set(globalThis, 'DOMMatrix', Object);

process.once('disconnect', () => process.exit());
process.once('message', (bytes: Uint8Array) => {
  void import('./readPdf').then(async ({ readPdf }) => process.send?.(await readPdf(new Uint8Array(bytes))));
});
