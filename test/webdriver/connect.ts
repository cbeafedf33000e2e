import { WebDriver } from 'selenium-webdriver';
import { Executor, HttpClient } from 'selenium-webdriver/http';

export function hubOf({ origin, agentToken }: { origin: string; agentToken: string }, token = agentToken) {
  return `${origin.replace('//', `//tiller:${token}@`)}/wd/hub`;
}

export async function connectDriver(url: string, capabilities: object = {}) {
  const driver = WebDriver.createSession(new Executor(new HttpClient(url)), { browserName: 'chrome', ...capabilities });
  await driver.getSession();
  return driver;
}
