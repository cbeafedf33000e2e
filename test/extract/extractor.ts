import { pageText, useAgent } from '../support/agent';

/** An agent with shorthands for extraction. */
export function useExtractor() {
  const agent = useAgent();
  const reply = (input: Record<string, unknown> = {}) => agent.call('browser_extract', input);
  const extract = async (input?: Record<string, unknown>) => pageText(await reply(input));
  /** Opens the markup, and gives what is extracted from it. */
  const from = async (html: string, input?: Record<string, unknown>) => {
    await agent.open(html);
    return extract(input);
  };
  /** The same over REST, for the structured fields. */
  const bodyFrom = async (html: string, input: Record<string, unknown>) => {
    await agent.runtime.rest('POST', '/v1/tools/browser_navigate', { url: agent.site.page(html) });
    return (await agent.runtime.rest('POST', '/v1/tools/browser_extract', input)).body;
  };
  return { agent, reply, extract, from, bodyFrom };
}

/** Paragraphs that read like an article's. */
export function prose(topic: string, count: number): string {
  const sentence = 'was measured again in spring, and the keepers, who had doubted it, wrote the figure into the log.';
  return Array.from({ length: count }, (_, n) => `<p>${topic} ${n + 1} ${sentence} It ${sentence}</p>`).join('');
}
