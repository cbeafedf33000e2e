import { launch, makeGate } from '../egress/rig';

// A runtime that tests can kill, or run as another user. It opens one URL and prints what it saw.

async function main() {
  const { dataDir, url, profile, options } = JSON.parse(process.argv[2]);
  const gate = makeGate({ options: { allowPrivateNetwork: true } });
  const session = await launch(dataDir, gate, { profile, headed: false }, options);
  const tab = await session.newTab();
  await tab.goto(url);
  const text = await tab.run('document.body.innerText');
  const capabilities = [...session.browser.capabilities];
  console.log(JSON.stringify({ text, capabilities, processIds: await session.processIds() }));
  process.stdin.resume().on('end', session.close);
}

main().catch((error) => console.log(JSON.stringify({ error: error.message })));
