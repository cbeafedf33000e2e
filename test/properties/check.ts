import fc from 'fast-check';

/** Every run tries the same cases. Set TEST_SEED for others, and TEST_RUNS to multiply their number. */
export function runs(count: number) {
  return { seed: Number(process.env.TEST_SEED ?? 1), numRuns: count * Number(process.env.TEST_RUNS ?? 1) };
}

export const anyText = fc.string({ unit: 'grapheme' });

/** Text made of these pieces and a few stray characters, which gets further into a parser than noise does. */
export function textOf(pieces: string[], maxLength = 12) {
  const piece = fc.oneof(
    { arbitrary: fc.constantFrom(...pieces), weight: 6 },
    { arbitrary: fc.string({ unit: 'binary', maxLength: 2 }), weight: 1 },
    { arbitrary: fc.string({ maxLength: 2 }), weight: 1 },
  );
  return fc.array(piece, { maxLength, size: 'max' }).map((parts) => parts.join(''));
}

/** The sample with a few stretches replaced, as a slip or a cut would leave it. */
export function damaged(sample: string) {
  const scrap = textOf([...'{}[]()"\'\\:,=#%/*.-+<>&; \n0', '\ufeff', '__proto__', 'null', '1e999'], 3);
  const edit = fc.tuple(fc.nat(sample.length), fc.nat(8), scrap);
  const apply = (text: string, [at, length, put]: [number, number, string]) =>
    text.slice(0, at) + put + text.slice(at + length);
  return fc.array(edit, { minLength: 1, maxLength: 4 }).map((edits) => edits.reduce(apply, sample));
}
