import { expect, test } from 'vitest';
import { refOf, useAgent } from '../support/agent';
import { library } from '../support/libraries';

const agent = useAgent();
const board = (distance: number, card = '') =>
  `<p id=out></p><div id=card ${card} style="width:90px;height:40px;background:tan;user-select:none">Card</div>
  <div id=bin aria-label=Bin style="margin-top:${distance}px;width:200px;height:90px;border:1px solid"></div>`;
const HTML5 = `card.ondragstart = (e) => e.dataTransfer.setData('text/x-id', '7'); bin.ondragover = (e) => e.preventDefault();
  bin.ondrop = (e) => out.append('Dropped ' + e.dataTransfer.getData('text/x-id'));`;
const POINTER = `let moves = 0; card.onpointerdown = (e) => card.setPointerCapture(e.pointerId);
  card.onpointermove = (e) => e.buttons && moves++;
  card.onpointerup = (e) => moves > 3 && document.elementsFromPoint(e.x, e.y).includes(bin) && out.append('Dropped 7');`;
const GHOST = `let held; card.onmousedown = () => held = true;
  onmousemove = (e) => { if (held) card.style.cssText += ';position:fixed;pointer-events:none;left:' + (e.x - 9) + 'px;top:' + (e.y - 9) + 'px'; };
  bin.onmouseup = () => held && out.append('Dropped 7');`;
const HOLD = `let timer, held; card.onpointerdown = () => timer = setTimeout(() => held = true, 200);
  onpointermove = () => held || clearTimeout(timer); bin.onpointerup = () => held && out.append('Dropped 7');`;

async function dragCard(markup: string, script: string) {
  const snapshot = await agent.open(`${markup}<script>${script}</script>`);
  return agent.act({ action: 'drag', ref: refOf(snapshot, 'Card'), to: refOf(snapshot, 'Bin') });
}

test.each([
  ['with HTML events', board(90, 'draggable=true'), HTML5],
  ['with HTML events, to far down the page', board(3000, 'draggable=true'), HTML5],
  ['with a captured pointer', board(90), POINTER],
  ['with a captured pointer, to far down the page', board(3000), POINTER],
  ['with mouse events and a card that leaves the flow', board(90), GHOST],
  ['that starts only after a hold', board(90), HOLD],
])('a drag %s', async (_kind, markup, script) => {
  expect(await dragCard(markup, script)).toContain('+ Dropped 7');
});

test.each([false, true])('a drag reorders a SortableJS list (pointer fallback: %s)', async (forceFallback) => {
  const items = ['One', 'Two', 'Three'].map((name) => `<li style="height:50px">${name}</li>`).join('');
  const snapshot = await agent.open(`${library(agent.site, 'sortable')}<ul id=l>${items}</ul><p id=out></p><script>
    new Sortable(l, { forceFallback: ${forceFallback}, onEnd: () => out.append('Order ' + l.textContent) })</script>`);
  const reply = await agent.act({ action: 'drag', ref: refOf(snapshot, 'One'), to: refOf(snapshot, 'Three') });
  expect(reply).toContain('Order TwoThreeOne');
});

test('a drag moves a slider to coordinates', async () => {
  await agent.open(`<body style="margin:0"><input type=range aria-label=Level style="width:200px;margin:0">`);
  expect(await agent.act({ action: 'drag', text: 'Level', to: '199,8' })).toContain('= "100"');
});

test('a drag fails if the destination takes no drop', async () => {
  const drag = dragCard(board(90, 'draggable=true'), `${HTML5} bin.ondragover = null`);
  await expect(drag).rejects.toThrow(/^action_failed: .*did not take/);
});
