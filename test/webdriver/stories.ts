import { join } from 'node:path';
import { PNG } from 'pngjs';
import { Button, By, error, Key, Origin, Select, until } from 'selenium-webdriver';
import { FileDetector } from 'selenium-webdriver/remote';
import { Pointer } from 'selenium-webdriver/lib/input';
import { Command } from 'selenium-webdriver/lib/command';

// Each story drives a browser, and returns what it saw. Tiller and chromedriver must return the same.

/** The result, or the class of the driver's error. A story's own slip is thrown, since both sides would agree on it. */
const outcome = (work: Promise<unknown>) =>
  work.catch((cause) => {
    if (!(cause instanceof error.WebDriverError)) throw cause;
    return cause.name;
  });
const inOrder = async (items, use) => {
  const results = [];
  for (const item of items) results.push(await outcome(use(item)));
  return results;
};

const LOG = `<script>window.seen = []; const note = (...types) => types.forEach((type) => addEventListener(type, (e) =>
  seen.push([type, e.target.id, e.key, e.button, e.detail, e.pointerType, e.shiftKey && 'shift', e.ctrlKey && 'ctrl'].filter((part) => part).join(' ')), true))</script>`;

export const STORIES = {
  async 'timeouts and an implicit wait'({ driver, open }) {
    const before = await driver.manage().getTimeouts();
    await open(`<script>setTimeout(() => document.body.innerHTML = '<p id="late">Late', 400)</script><body>`);
    await driver.manage().setTimeouts({ implicit: 8000, script: 300 });
    const seen = [before, await driver.manage().getTimeouts(), await driver.findElement(By.id('late')).getText()];
    seen.push(await outcome(driver.executeAsyncScript('')));
    await driver.manage().setTimeouts(before);
    return seen;
  },

  async 'navigation, history and a page that never loads'({ driver, open, site }) {
    const where = async () => [await driver.getTitle(), new URL(await driver.getCurrentUrl()).hash];
    await open('<title>One</title>');
    await open('<title>Two</title><a href="#part">Down</a>');
    await driver.findElement(By.css('a')).click();
    const seen = [await where()];
    for (const move of ['back', 'back', 'forward', 'refresh']) seen.push(await driver.navigate()[move]().then(where));
    seen.push(await driver.get(`${site.origin}/missing`).then(() => driver.findElement(By.css('body')).getText()));
    seen.push(await outcome(driver.get('no address')));
    await open('<p>Source &amp; all');
    seen.push(await driver.getPageSource());
    await driver.manage().setTimeouts({ pageLoad: 500 });
    seen.push(await outcome(open(`<img src="${site.route('/never', () => undefined)}">`)));
    await driver.manage().setTimeouts({ pageLoad: 300_000 });
    return seen;
  },

  async 'all five locator strategies'({ driver, open }) {
    await open(
      `<ul id="list"><li><a href="#1">Read  <b>more</b></a><li><a href="#2">Read less</a><li><a hidden href="#3">Read on</a></ul><p>Out`,
    );
    const list = await driver.findElement(By.id('list'));
    const texts = (from) => (by) => from.findElements(by).then((all) => inOrder(all, (each) => each.getText()));
    const locators = [
      By.css('li > a'),
      By.linkText('Read more'),
      By.partialLinkText('Read'),
      new By('tag name', 'p'),
      By.xpath('.//a[@href="#2"]'),
    ];
    const wrong = [By.css('li >'), By.xpath('//['), By.xpath('//a/@href'), By.css('table'), new By('guess', 'a')];
    return [
      await inOrder(locators, texts(driver)),
      await inOrder(locators, texts(list)),
      await inOrder(wrong, (by) => driver.findElement(by)),
    ];
  },

  async 'visible text'({ driver, open }) {
    await open(`<div class="t"><p>One</p><p>Two <i>and</i>&nbsp; a<br>half</p><span hidden>No</span></div><pre class="t">a\n  b\tc</pre>
      <table class="t"><tr><th>A<th>B<tr><td>1<td>2</table><p class="t" style="text-transform: uppercase">loud</p>
      <p class="t" style="visibility: hidden">No <b style="visibility: visible">Yes</b></p><p class="t" style="opacity: 0">No</p>
      <select class="t"><option>S<option>L</select><ul class="t"><li>a<li>b<ul><li>c</ul></ul><p class="t">a<br><br>b</p>
      <div class="t"><template shadowrootmode="open">In <slot></slot></template>slot</div><textarea class="t">Typed</textarea>
      <div class="t">Fold<div style="height: 0; overflow: hidden"><p>No</p><p style="position: absolute">Out</div></div>
      <div class="t" style="width: 50px; overflow: hidden"><p>Slide<p style="margin-left: 90px; width: 30px">No</div>
      <div class="t" style="overflow: hidden"><div style="height: 20px; overflow: auto"><p style="margin-top: 90px">Below</div></div>`);
    return inOrder(await driver.findElements(By.css('.t')), (element) => element.getText());
  },

  async 'element state'({ driver, open }) {
    await open(`<input type="checkbox" checked title="Agree" style="position: absolute; left: 10px; top: 20px; width: 30px; height: 40px; margin: 0; color: red">
      <fieldset disabled><input value="v" aria-label="Field"></fieldset><button hidden>Go</button><script>document.querySelector('input').own = { a: [1] }</script>`);
    const [box, ...others] = await driver.findElements(By.css('input, button'));
    const displayed = (element) => driver.execute(new Command('isDisplayedNatively').setParameter('id', element));
    driver.getExecutor().defineCommand('isDisplayedNatively', 'GET', '/session/:sessionId/element/:id/displayed');
    const states = (each) =>
      inOrder(
        [
          () => each.isSelected(),
          () => each.isEnabled(),
          () => each.isDisplayed(),
          () => displayed(each),
          () => each.getTagName(),
          () => each.getAttribute('value'),
          () => each.getDomAttribute('checked'),
        ],
        (ask) => ask(),
      );
    const facts = [
      await box.getRect(),
      await box.getCssValue('color'),
      await box.getProperty('own'),
      await box.getAriaRole(),
      await box.getAccessibleName(),
    ];
    await driver.executeScript('arguments[0].remove()', box);
    const removed = await outcome(box.getText());
    const all = await inOrder(others, states);
    await driver.navigate().refresh();
    return [facts, removed, all, await outcome(others[0].click())];
  },

  async 'clicks, and what is in their way'({ driver, open, site }) {
    await open(`${LOG}<button id="hidden" hidden></button><button id="off" disabled>Off</button><input id="file" type="file">
      <div style="position: relative"><button id="under">Under</button><div style="position: absolute; inset: 0"></div></div>
      <select id="size"><option>S<option>L</select><select id="many" multiple><option>A<option>B</select>
      <button id="far" style="margin-top: 3000px">Far</button><a id="on" href="${site.page('<title>Next</title>')}">On</a><script>note('click', 'change')</script>`);
    const clicks = await inOrder(['hidden', 'off', 'file', 'under', 'far'], (id) =>
      driver.findElement(By.id(id)).click(),
    );
    const seen = await driver.executeScript('return seen.splice(0)');
    await new Select(driver.findElement(By.id('size'))).selectByVisibleText('L');
    for (const option of await driver.findElements(By.css('#many option'))) await option.click();
    const chosen = await driver.executeScript(
      'return [size.value, many.selectedOptions.length, seen.filter((line) => line.startsWith("change"))]',
    );
    await driver.findElement(By.id('on')).click();
    return [clicks, seen, chosen, await driver.getTitle()];
  },

  async 'typing and clearing'({ driver, open, site }) {
    await open(`${LOG}<form action="${site.page('<title>Sent</title>')}"><input id="a" name="a" value="Old"><input id="mail" type="email"><button>Go</button></form>
      <textarea id="lines"></textarea><div id="rich" contenteditable>Rich</div><input id="fixed" readonly value="x"><p id="plain">No<input id="gone" hidden>
      <input id="tint" type="color">`);
    const [a, mail, lines, rich, fixed, plain, gone] = await inOrder(
      ['a', 'mail', 'lines', 'rich', 'fixed', 'plain', 'gone'],
      (id) => driver.findElement(By.id(id)),
    );
    await a.sendKeys(' & Åb', Key.ARROW_LEFT, Key.BACK_SPACE, Key.END, Key.SHIFT, 'c1', Key.NULL, 'd');
    await mail.sendKeys('a@b.c');
    await lines.sendKeys('x', Key.chord(Key.CONTROL, 'a'), 'one\ntwo');
    await driver.findElement(By.id('tint')).sendKeys('#ff0000');
    await rich.sendKeys('er');
    const values = await driver.executeScript(
      'return [a.value, mail.value, lines.value, tint.value, rich.textContent, document.activeElement.id]',
    );
    const refusals = await inOrder(
      [() => fixed.clear(), () => plain.clear(), () => plain.sendKeys('x'), () => gone.sendKeys('x')],
      (act) => act(),
    );
    await inOrder([a, rich], (field) => field.clear());
    await driver.executeScript(`note('keydown', 'keyup')`);
    await a.sendKeys('k', Key.TAB);
    const after = [
      await driver.executeScript('return [seen, rich.textContent]'),
      await (await driver.switchTo().activeElement()).getAttribute('id'),
    ];
    await a.sendKeys(Key.ENTER);
    await driver.wait(until.titleIs('Sent'), 10_000);
    return [values, refusals, after, new URL(await driver.getCurrentUrl()).search];
  },

  async 'scripts with elements, both kinds'({ driver, open }) {
    await open('<p id="a">A</p><p id="b">B</p><script>window.own = window.nodes = 7</script>', {
      'content-security-policy': "script-src 'unsafe-inline'",
    });
    const a = await driver.findElement(By.id('a'));
    const found = await driver.executeScript(
      'return { all: document.querySelectorAll("p"), same: arguments[0].deep[0], own }',
      { deep: [a] },
    );
    const scripts = [
      'return [undefined, NaN, "é", { toJSON: () => 1 }, 1.5]',
      '',
      'return Promise.resolve(2)',
      'null.x',
      'let (',
      'const a = {}; a.a = a; return a',
      'return document.createElement("p")',
      'return await 3 // Last',
      'return [nodes, new Uint8Array(2)]',
      'Array.prototype.toJSON = () => "As Prototype.js does"; return [[1]]',
    ];
    return [
      await inOrder(found.all, (element) => element.getText()),
      [found.own, (await found.same.getId()) === (await a.getId())],
      await inOrder(scripts, (script) => driver.executeScript(script)),
      await driver.executeAsyncScript(
        'setTimeout(() => arguments[2](arguments[0].id + arguments[1]), 20); return 5',
        a,
        '!',
      ),
      await outcome(driver.executeAsyncScript('throw new Error("No")')),
    ];
  },

  async 'frames, near and far'({ driver, open, site }) {
    const inner = site.page(`<p>Inner</p><button style="margin-top: 900px" onclick="this.append('!')">Press</button>`);
    await open(`<title>Top</title><p>Outer</p><iframe src="${site.page('<p>Near')}"></iframe>
      <iframe style="margin: 900px 70px" src="${site.crossSite(site.page(`<p>Far</p><iframe src="${inner}"></iframe>`))}"></iframe>`);
    const text = () => driver.findElement(By.css('p')).getText();
    const outer = await driver.findElement(By.css('p'));
    await driver.switchTo().frame(0);
    const seen = [await text(), await driver.getTitle(), await outcome(outer.getText())];
    await driver.switchTo().defaultContent();
    await driver.switchTo().frame((await driver.findElements(By.css('iframe')))[1]);
    await driver.switchTo().frame(0);
    await driver.findElement(By.css('button')).click();
    await driver.wait(until.elementTextIs(driver.findElement(By.css('button')), 'Press!'), 10_000);
    seen.push(await driver.executeScript('return document.querySelector("p").textContent'));
    await driver.switchTo().parentFrame();
    seen.push(await text(), await outcome(driver.switchTo().frame(4)));
    await driver.switchTo().defaultContent();
    return [...seen, await outcome(driver.switchTo().frame(outer))];
  },

  async 'a page that a script sets off is waited for, at the top and in a frame'({ driver, open, site }) {
    const slow = (name) =>
      site.route(`/slow-${name}`, (_request, response) =>
        setTimeout(() => response.writeHead(200, { 'content-type': 'text/html' }).end(`<p>${name}`), 200),
      );
    const textAfter = (script, url) =>
      driver.executeScript(script, url).then(() => driver.findElement(By.css('p')).getText());
    await open('<p>Old');
    const seen = [await textAfter('location = arguments[0]', slow('top'))];
    await driver.executeScript(
      'document.body.appendChild(document.createElement("iframe")).src = arguments[0]',
      slow('added'),
    );
    await driver.switchTo().frame(0);
    seen.push(await textAfter('', ''), await textAfter('location = arguments[0]', slow('inner')));
    await driver.switchTo().defaultContent();
    return seen;
  },

  async 'shadow roots'({ driver, open }) {
    await open(
      `<div id="host"><template shadowrootmode="open"><button onclick="this.append('!')">In</button></template></div><p>`,
    );
    const root = await driver.findElement(By.id('host')).getShadowRoot();
    await (await root.findElement(By.css('button'))).click();
    const seen = await inOrder(await root.findElements(By.css('button')), (button) => button.getText());
    seen.push(
      (await driver.executeScript('return host.shadowRoot')).getId() === root.getId(),
      await outcome(driver.findElement(By.css('p')).getShadowRoot()),
    );
    await driver.executeScript('host.remove()');
    return [...seen, await outcome(root.findElement(By.css('button')))];
  },

  async windows({ driver, open, site }) {
    await open(`<title>First</title><a target="_blank" href="${site.page('<title>Popup</title>')}">Pop</a>`);
    const first = await driver.getWindowHandle();
    await driver.findElement(By.css('a')).click();
    await driver.wait(async () => (await driver.getAllWindowHandles()).length === 2, 10_000);
    await driver.switchTo().window((await driver.getAllWindowHandles()).find((handle) => handle !== first));
    await driver.wait(until.titleIs('Popup'), 10_000);
    await driver.close();
    const seen = [await outcome(driver.getTitle()), await outcome(driver.switchTo().window('none'))];
    await driver.switchTo().window(first);
    await driver.switchTo().newWindow('tab');
    seen.push(await driver.getCurrentUrl(), (await driver.getAllWindowHandles()).length);
    await driver.close();
    await driver.switchTo().window(first);
    const { width, height } = await driver.manage().window().setRect({ width: 900, height: 700 });
    await driver.wait(() => driver.executeScript('return innerWidth === 900'), 10_000);
    return [...seen, await driver.getTitle(), width, height];
  },

  async cookies({ driver, open }) {
    await open('<p>', { 'set-cookie': 'sid=4242424242424242; HttpOnly; SameSite=Strict' });
    const cookies = driver.manage();
    await cookies.addCookie({
      name: 'theme',
      value: 'dark',
      expiry: Math.floor(Date.now() / 86_400_000) * 86_400 + 200_000,
    });
    const seen = [
      (await cookies.getCookies()).sort((a, b) => a.name.localeCompare(b.name)),
      await driver.executeScript('return document.cookie'),
    ];
    seen.push(await outcome(cookies.addCookie({ name: 'a', value: 'b', domain: 'example.com' })));
    await cookies.deleteCookie('theme');
    seen.push(await outcome(cookies.getCookie('theme')), (await cookies.getCookie('sid')).value);
    await cookies.deleteAllCookies();
    return [...seen, await cookies.getCookies()];
  },

  async alerts({ driver, open }) {
    await open(`<button id="ask" onclick="window.said = prompt('Who?', 'Me')">Ask</button><button id="sure" onclick="window.said = confirm('Sure?')">Sure</button>
      <script>onbeforeunload = (event) => event.preventDefault()</script>`);
    const raise = (id) =>
      driver
        .findElement(By.id(id))
        .click()
        .then(() => driver.wait(until.alertIsPresent(), 10_000));
    const said = () => driver.executeScript('return said');
    const seen = [await outcome(driver.switchTo().alert())];
    const prompt = await raise('ask');
    await prompt.sendKeys('You');
    seen.push(await prompt.getText(), await prompt.accept().then(said));
    const confirm = await raise('sure');
    seen.push(await outcome(confirm.sendKeys('x')), await confirm.dismiss().then(said));
    await raise('ask');
    seen.push(await outcome(driver.getTitle()), await said());
    await open('<title>Left</title>');
    return [...seen, await driver.getTitle()];
  },

  async 'actions of keys, pointer, wheel and touch'({ driver, open }) {
    const box = 'style="width: 100px; height: 60px; touch-action: none; user-select: none"';
    await open(
      `${LOG}<div id="a" ${box}>A</div><div id="b" ${box}>B</div><input id="field"><div style="height: 3000px"></div>`,
    );
    const [a, b, field] = await inOrder(['a', 'b', 'field'], (id) => driver.findElement(By.id(id)));
    const take = () => driver.executeScript('return seen.splice(0)');
    await driver.executeScript(`note('mousedown', 'mouseup', 'dblclick', 'contextmenu'); oncontextmenu = () => false`);
    const seen = [await driver.actions().doubleClick(a).perform().then(take)];
    seen.push(
      await driver
        .actions()
        .keyDown(Key.SHIFT)
        .move({ origin: b })
        .press(Button.RIGHT)
        .release(Button.RIGHT)
        .keyUp(Key.SHIFT)
        .perform()
        .then(take),
    );
    seen.push(
      await driver
        .actions()
        .move({ origin: a, x: 5 })
        .press()
        .move({ origin: Origin.POINTER, y: 60 })
        .release()
        .perform()
        .then(take),
    );
    await driver.actions().click(field).keyDown(Key.SHIFT).sendKeys('a').perform();
    await driver.actions().clear();
    await driver.actions().sendKeys('b').perform();
    seen.push(await field.getProperty('value'), await outcome(driver.actions().move({ x: 5000, y: 5 }).perform()));
    await driver.executeScript(`seen.length = 0; note('touchstart', 'touchend')`);
    const finger = new Pointer('finger', Pointer.Type.TOUCH);
    const swipe = [
      finger.move({ origin: a, duration: 0 }),
      finger.press(),
      finger.move({ origin: b, duration: 50 }),
      finger.release(),
    ];
    await driver
      .actions({ async: true })
      .insert(finger, ...swipe)
      .perform();
    seen.push(await take());
    await driver.actions().scroll(0, 0, 0, 300, field).perform();
    await driver.wait(() => driver.executeScript('return scrollY === 300'), 10_000);
    return seen;
  },

  async 'uploads, by path and sent as a zip'({ driver, open, folder }) {
    await open('<input id="one" type="file" hidden><input id="two" type="file" multiple>');
    const [one, two] = await driver.findElements(By.css('input'));
    const note = join(folder, 'note.txt');
    const seen = [await outcome(one.sendKeys(join(folder, 'missing.txt')))];
    await two.sendKeys(`${note}\n${join(folder, 'other note.txt')}`);
    const before = driver.fileDetector_;
    driver.setFileDetector(new FileDetector());
    await driver.findElement(By.id('one')).sendKeys(note);
    driver.setFileDetector(before);
    return [
      ...seen,
      await driver.executeScript(
        'return Promise.all([...one.files, ...two.files].map(async (file) => [file.name, await file.text()]))',
      ),
    ];
  },

  async 'screenshots, print and the log'({ driver, open }) {
    await driver.manage().logs().get('browser');
    await open(`<body style="background: #00f"><p style="width: 300px; height: 40px; background: #f00">4242 4242 4242 4242</p>
      <link rel="icon" href="data:,"><script>console.error('Adrift'); console.warn('Low tide')</script>`);
    const [page, part] = [await driver.takeScreenshot(), await driver.findElement(By.css('p')).takeScreenshot()].map(
      (base64) => PNG.sync.read(Buffer.from(base64, 'base64')),
    );
    const pdf = Buffer.from(
      await driver.printPage({ orientation: 'landscape', width: 10.16, height: 20.32 }),
      'base64',
    ).toString('latin1');
    const log = (await driver.manage().logs().get('browser')).filter(({ message }) => /Adrift|Low tide/.test(message));
    const isMasked = part.data.filter((byte, index) => index % 4 === 0 && byte === 0).length > 1500;
    return [
      [...page.data.subarray(-4)],
      [part.width, part.height, isMasked],
      /MediaBox \[[\d. ]+\]/.exec(pdf)?.[0],
      log.map(({ level }) => level.name),
    ];
  },
};
