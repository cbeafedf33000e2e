/** Each kind, as a sentence names it. */
export const CHALLENGE_NAMES = {
  cloudflare: 'a Cloudflare challenge',
  turnstile: 'a Turnstile check',
  recaptcha: 'a reCAPTCHA',
  hcaptcha: 'an hCaptcha',
  google: "Google's check for unusual traffic",
  duckduckgo: "DuckDuckGo's check for bots",
  unknown: 'a check for bots',
  login: 'a login form',
  one_time_code: 'a request for a one-time code',
} as const;

export type ChallengeKind = keyof typeof CHALLENGE_NAMES;

export interface Challenge {
  kind: ChallengeKind;
  /** It stands in place of the page's content, or over it. Otherwise it guards one form of a page that can be read. */
  isWall: boolean;
}

/** What one document shows of a challenge. */
export interface ChallengeSurvey {
  challenge?: Challenge | undefined;
  /** It has little to read. The fields below say nothing of any other page. */
  isSparse: boolean;
  /** It has an empty field, and so may be one more step of a login. */
  asksForInput: boolean;
  /** The ids of its frames. */
  frames: number[];
}
