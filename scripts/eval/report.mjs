export function printResult({ name, failure, calls, tokens, transcript }, isVerbose) {
  console.log(`${failure ? 'FAIL' : 'pass'}  ${name.padEnd(36)} ${calls} calls, ${tokens} tokens`);
  // The last call and its reply mostly explain a failure.
  const shown = isVerbose ? transcript : failure ? transcript.slice(-2) : [];
  for (const text of shown) console.log(text);
  if (failure) console.log(`${failure}\n`);
}

export function printTotals(results) {
  const apps = [...new Set(results.map(({ app }) => app))];
  const rows = apps.map((name) => [name, totalOf(results.filter(({ app }) => app === name))]);
  console.table({ ...Object.fromEntries(rows), all: totalOf(results) });
}

function totalOf(results) {
  const sum = (key) => results.reduce((total, result) => total + result[key], 0);
  const passes = results.filter(({ failure }) => !failure).length;
  return { tasks: results.length, passes, calls: sum('calls'), tokens: sum('tokens') };
}
