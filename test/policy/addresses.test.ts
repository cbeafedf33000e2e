import { describe, expect, test } from 'vitest';
import { canonicalHost, classifyAddress } from '../../src/policy/addresses';
import { isListed, parseHostEntry } from '../../src/policy/hostList';

const SPELLINGS = {
  public: '8.8.8.8 134744072 172.32.0.1 100.128.0.1 2606:4700::1111 ::ffff:8.8.8.8 64:ff9b::808:808',
  loopback:
    '127.0.0.1 127.1 127.9.9.9 127.0.0.1. 2130706433 0x7f000001 0X7F.1 0177.0.0.1 １２７。０。０。１ %31%32%37.1 ' +
    '0 0.0.0.0 :: ::1 [::1] 0:0:0:0:0:0:0:1 ::ffff:127.0.0.1 [::FFFF:7F00:1]',
  private: '10.0.0.1 012.1 172.16.0.1 172.31.255.255 192.168.1.1 0xc0a80101 fc00::1 fd12::1 fec0::1 ::ffff:10.0.0.1',
  'link-local': '169.254.1.1 fe80::1 fe80::1%eth0',
  'carrier-grade NAT': '100.64.0.1 100.127.255.255',
  multicast: '224.0.0.1 239.255.255.250 ff02::1',
  reserved:
    '0.1.2.3 192.0.2.1 198.18.0.1 240.0.0.1 255.255.255.255 ::7f00:1 ::127.0.0.1 64:ff9b::7f00:1 64:ff9b::a00:1 ' +
    '2002:7f00:1:: 2001::1 2001:db8::1 100::1 4000::1 example.com',
  metadata:
    '169.254.169.254 2852039166 0xa9fea9fe 0251.0376.0251.0376 169.254.43518 ::ffff:169.254.169.254 ::a9fe:a9fe ' +
    '64:ff9b::a9fe:a9fe 2002:a9fe:a9fe:: 169.254.170.2 100.100.100.200 168.63.129.16 FD00:EC2:0::254',
};

test.each(Object.entries(SPELLINGS))('every spelling of a %s address is known', (kind, spellings) => {
  for (const spelling of spellings.split(' ')) expect(classifyAddress(spelling), spelling).toBe(kind);
});

test('a host has one spelling', () => {
  expect(canonicalHost('Bücher.Example.')).toBe('xn--bcher-kva.example');
  for (const junk of ['', '.', 'a b', 'a/b', 'a@b', 'a:80', '[::1]:80', '1.2.3.4.5', '256.0.0.1']) {
    expect(canonicalHost(junk), junk).toBeUndefined();
  }
});

describe('allowedHosts', () => {
  test.each([
    ['localhost', { host: 'localhost' }],
    [' LOCALHOST:3000 ', { host: 'localhost', port: 3000 }],
    ['http://localhost:3000/', { host: 'localhost', port: 3000 }],
    ['localhost:80', { host: 'localhost', port: 80 }],
    ['HTTPS://Wiki.Corp.', { host: 'wiki.corp', port: 443 }],
    ['[::1]:3000', { host: '::1', port: 3000 }],
    ['0:0::1', { host: '::1' }],
    ['0x7f.1:8', { host: '127.0.0.1', port: 8 }],
  ])('reads %j', (entry, parsed) => expect(parseHostEntry(entry)).toEqual(parsed));

  test.each([
    ['', 'one host'],
    ['a.test, b.test', 'one host'],
    ['a.test,b.test', 'one host'],
    ['localhost:abc', 'one host'],
    ['3000', 'localhost:3000'],
    ['ftp://nas', 'one host'],
    ['me@nas', 'one host'],
    ['*.corp', 'wildcards'],
    ['localhost:0', '1 to 65535'],
    ['localhost:70000', '1 to 65535'],
    ['10.0.0.0/8', 'ranges'],
    ['http://localhost:3000/app', 'Write localhost:3000'],
  ])('refuses %j', (entry, reason) => {
    expect(() => parseHostEntry(entry)).toThrow(
      expect.objectContaining({ code: 'invalid_config', message: expect.stringContaining(reason) }),
    );
  });

  test.each([
    ['nas', 'nas', 8080, true],
    ['nas:80', 'nas', 8080, false],
    ['nas', 'files.nas', 80, false],
    ['localhost:3000', '127.0.0.1', 3000, true],
    ['127.0.0.1', '::1', 3000, true],
    ['localhost', '127.0.0.2', 3000, false],
    ['localhost', 'localhost.example.com', 80, false],
  ])('%s against %s port %d is %s', (entry, host, port, expected) => {
    expect(isListed([parseHostEntry(entry)], { host, port })).toBe(expected);
  });
});
