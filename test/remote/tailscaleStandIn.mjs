// Stands in for the tailscale command, with the JSON that Tailscale documents. Its tailnet lies on loopback.
import { appendFileSync, readFileSync } from 'node:fs';

const [command, ...args] = process.argv.slice(2);
const { status, whois } = JSON.parse(readFileSync(process.env.TAILNET_FILE, 'utf8'));
const note = (line) => appendFileSync(`${process.env.TAILNET_FILE}.log`, `${line}\n`);

if (process.env.TAILSCALE_BE_CLI !== '1') {
  // As the Mac app does when no terminal started it.
  console.log('The window could not be opened.');
} else if (command === 'status') {
  console.log(JSON.stringify(status));
} else if (command === 'whois') {
  const answer = whois[args.at(-1)];
  if (answer) console.log(JSON.stringify(answer));
  else process.exitCode = 1;
} else {
  note([command, ...args].join(' '));
  process.on('SIGTERM', () => process.exit(note('ended')));
  setInterval(() => undefined, 1000);
  console.log(`Available ${command === 'funnel' ? 'on the internet' : 'within your tailnet'}:`);
}
