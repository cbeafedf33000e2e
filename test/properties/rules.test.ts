import fc from 'fast-check';
import { expect, test } from 'vitest';
import { canonicalHost, classifyAddress } from '../../src/policy/addresses';
import { refusalOf, rulesOf } from '../../src/policy/domainRules';
import { isListed, parseHostEntry } from '../../src/policy/hostList';
import { endpointOf, toNavigableUrl } from '../../src/policy/urls';
import { TillerError } from '../../src/protocol/errors';
import { runs, textOf } from './check';

const byte = fc.nat(255);
const inRange = (...start: (number | fc.Arbitrary<number>)[]) =>
  fc.tuple(...[0, 1, 2, 3].map((at) => (typeof start[at] === 'number' ? fc.constant(start[at]) : (start[at] ?? byte))));
const closedAddress = fc.oneof(
  inRange(fc.constantFrom(0, 10, 127)),
  inRange(172, fc.integer({ min: 16, max: 31 })),
  inRange(192, 168),
  inRange(169, 254),
  inRange(100, fc.integer({ min: 64, max: 127 })),
  inRange(fc.integer({ min: 224, max: 255 })),
);

function spellingsOf([a, b, c, d]: number[]) {
  const whole = ((a * 256 + b) * 256 + c) * 256 + d;
  const halves = `${(a * 256 + b).toString(16)}:${(c * 256 + d).toString(16)}`;
  const dotted = `${a}.${b}.${c}.${d}`;
  return [
    dotted,
    `${dotted}.`,
    String(whole),
    `0X${whole.toString(16)}`,
    `0${a.toString(8)}.0x${b.toString(16)}.${c * 256 + d}`,
    dotted.replaceAll('.', '。'),
    `::ffff:${dotted}`,
    `[0:0:0:0:0:FFFF:${halves}]`,
  ];
}

test('every spelling of an address is the same host', () => {
  const property = fc.property(inRange(), (bytes) => {
    expect(new Set(spellingsOf(bytes).map(canonicalHost))).toEqual(new Set([bytes.join('.')]));
  });
  fc.assert(property, runs(300));
});

test('no spelling or IPv6 wrapping makes a closed address public', () => {
  const property = fc.property(closedAddress, ([a, b, c, d]) => {
    const halves = `${(a * 256 + b).toString(16)}:${(c * 256 + d).toString(16)}`;
    const wrapped = [`64:ff9b::${halves}`, `2002:${halves}::1`, `::${halves}`, `::ffff:0:${halves}`];
    expect([...spellingsOf([a, b, c, d]), ...wrapped].map(classifyAddress)).not.toContain('public');
  });
  fc.assert(property, runs(300));
});

const hostLike = textOf(
  ['a', 'B', 'é', 'xn--', '.', '.', '-', '1', '0x', '256', ':', '::', '[', ']', '%2e', 'ffff'],
  7,
);

test('a canonical host is its own canonical form', () => {
  const property = fc.property(hostLike, (text) => {
    const host = canonicalHost(text);
    if (host !== undefined) expect(canonicalHost(host)).toBe(host);
  });
  fc.assert(property, runs(3000));
});

test('only a web address, or the blank page, can be navigated to', () => {
  const pieces = [
    'http',
    'https',
    'file',
    'javascript',
    'about:blank',
    ':',
    '//',
    '/',
    '\\',
    '@',
    '\t',
    ' ',
    'a.b',
    '80',
  ];
  const property = fc.property(textOf(pieces, 6), (text) => {
    let url: URL;
    try {
      url = toNavigableUrl(text);
    } catch (error) {
      return void expect(error).toBeInstanceOf(TillerError);
    }
    expect(url.href).toMatch(/^https?:\/\/|^about:blank$/);
    expect(toNavigableUrl(url.href).href).toBe(url.href);
    // Rules are held against the endpoint, so an address without one would pass them all.
    expect(endpointOf(url) === undefined).toBe(url.href === 'about:blank');
  });
  fc.assert(property, runs(3000));
});

const labels = fc.array(fc.constantFrom('a', 'b', 'ab', 'ü'), { minLength: 1, maxLength: 3 });
const lists = fc.record({ allow: fc.array(labels, { maxLength: 3 }), deny: fc.array(labels, { maxLength: 2 }) });

test('a host passes when every layer allows it and none denies it, however it is written', () => {
  const property = fc.property(fc.array(lists, { maxLength: 3 }), labels, fc.nat(3), (layers, host, dots) => {
    const isUnder = (domain: string[]) => host.slice(-domain.length).join() === domain.join();
    const passes = layers.every(({ allow, deny }) => !deny.some(isUnder) && (!allow.length || allow.some(isUnder)));
    const written = (domains: string[][]) => domains.map((domain) => `${domain.join('.')}.test`);
    const rules = layers.flatMap(({ allow, deny }) =>
      rulesOf('a rule', { allow: written(allow), deny: written(deny) }),
    );
    const url = new URL(`https://user@${host.join('.').toUpperCase()}.test${'.'.repeat(dots)}:8443/a.test`);
    expect(refusalOf(rules, url) === undefined).toBe(passes);
  });
  fc.assert(property, runs(1000));
});

test('an allowed host admits that host and port alone', () => {
  const port = fc.constantFrom(80, 3000);
  const property = fc.property(labels, port, labels, port, (listed, listedPort, asked, askedPort) => {
    const entry = parseHostEntry(`${listed.join('.')}:${listedPort}`);
    const endpoint = endpointOf(new URL(`http://${asked.join('.')}:${askedPort}`));
    expect(isListed([entry], endpoint)).toBe(listed.join() === asked.join() && listedPort === askedPort);
  });
  fc.assert(property, runs(1000));
});
