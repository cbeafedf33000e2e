/** From the least to the most that an agent may do on a site. */
export const SITE_LEVELS = ['read', 'act', 'full'] as const;
export type SiteLevel = (typeof SITE_LEVELS)[number];

export const LEVEL_MEANINGS: Record<SiteLevel, string> = {
  read: 'Agents only look and navigate.',
  act: 'Agents act. In a signed-in session they ask before they pay, send, delete or upload.',
  full: 'Agents never ask.',
};

/** Why a step needs a card, in words that follow "wants to". */
export const CONSEQUENCES = {
  pay: 'pay or order',
  send: 'send something',
  delete: 'delete something',
  upload: 'upload a file',
  confirm: "confirm the page's question",
  script: 'run a script',
  request: 'send a request',
  pageTool: 'call a tool of the page',
} as const;
export type Consequence = keyof typeof CONSEQUENCES;

export const ANSWERS = ['once', 'always', 'deny'] as const;
export type Answer = (typeof ANSWERS)[number];

export const ANSWER_TITLES: Record<Answer, string> = { once: 'Allow Once', always: 'Always Here', deny: 'Deny' };

export interface CardValue {
  name: string;
  value: string;
}

/** What a person is asked. A page or an agent chooses most of these texts, so they are text wherever they are shown. */
export interface Card {
  /** No agent learns it. */
  id: string;
  agent: string;
  session: string;
  tab: string;
  profile?: string | undefined;
  /** The host that gets the step, and that `always` grants. */
  site: string;
  /** The tab's address. */
  url: string;
  consequence: Consequence;
  /** Such as `Click button "Pay now"`. */
  step: string;
  values: CardValue[];
  /** How many more there are. */
  moreValues: number;
}

export function headlineOf({ agent, consequence, site }: Card): string {
  return `${agent} wants to ${CONSEQUENCES[consequence]} on ${site}`;
}

export function meaningOfAlways({ site }: Card): string {
  return `${ANSWER_TITLES.always} lets agents do anything on ${site} without asking.`;
}
