// Loaded into a server under measurement. It answers each message with the size of the heap after collection.
process.on('message', async () => {
  for (let round = 0; round < 3; round++) await globalThis.gc({ execution: 'async' });
  process.send(process.memoryUsage().heapUsed);
});
process.channel.unref();
