// The steps of browser_act. A target is a ref, or a text that a reply has shown.

function aimedAt(target) {
  return /^e\d+$/.test(target) ? { ref: target } : { text: target };
}

function targeted(action) {
  return (target, value) => ({ action, ...aimedAt(target), value });
}

export const click = targeted('click');
export const dblclick = targeted('dblclick');
export const hover = targeted('hover');
export const check = targeted('check');
export const uncheck = targeted('uncheck');
export const fill = targeted('fill');
export const typeIn = targeted('type');
export const pressIn = targeted('press');
export const select = targeted('select');
export const scroll = targeted('scroll');

export const type = (value) => ({ action: 'type', value });
export const press = (value) => ({ action: 'press', value });
export const wait = (value) => ({ action: 'wait', value });
export const drag = (target, to) => ({ action: 'drag', ...aimedAt(target), to });

export function upload(target, name, content) {
  return { action: 'upload', ...aimedAt(target), value: name, base64: Buffer.from(content).toString('base64') };
}
