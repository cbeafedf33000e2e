const NAMES = ['Alba', 'Brisa', 'Corvo', 'Dunlin', 'Eider', 'Fulmar', 'Gannet', 'Heron', 'Ibis', 'Jaeger'];

globalThis.PORTS = ['Bergen', 'Cork', 'Porto', 'Riga'];
globalThis.BOATS = Array.from({ length: 200 }, (_, index) => ({
  name: `${NAMES[index % NAMES.length]} ${index + 1}`,
  port: globalThis.PORTS[index % 4],
  // No two are the same, so a sort has one result.
  tons: 10 + ((index * 37) % 200),
  insured: index % 3 === 0,
}));
