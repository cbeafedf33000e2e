import type { ChallengeKind } from '../../protocol/challenge';
import { isShown, shown, type Outline } from './outline';

// Markup is matched without hosts: vendors serve from several, and sites proxy them.

/** Ordinary pages behind Cloudflare load a script from `challenge-platform` too, but none from `orchestrate`. */
const CLOUDFLARE = `script[src*="/cdn-cgi/challenge-platform/"][src*="/orchestrate/"], form[action*="__cf_chl"],
  #challenge-error-text, #challenge-running, #cf-challenge-running`;
const DUCKDUCKGO = '.anomaly-modal__modal, .anomaly-modal__title, form[action*="anomaly.js"]';
const OTHER_VENDORS = `#px-captcha, awswaf-captcha, input[name*=captcha i], input[id*=captcha i], iframe[src*=arkoselabs],
  iframe[src*=captcha i]:not([src*=recaptcha], [src*=hcaptcha]), iframe[src*=_Incapsula_Resource]`;

const PHRASES = [
  /\b(verify(ing)?|confirm|prove|making sure|make sure) (that )?you(['’]re| are) (a |not a )?(human|robot|bot)\b/i,
  /\bare you (a )?(human|robot)\b/i,
  /\bchecking (your browser|if the site connection is secure)\b/i,
  /\b(enter|type) the characters (you see|in the (image|picture))\b/i,
  /\bcomplete the (security check|captcha)\b/i,
];
/** Words alone count only on a page that says little else. */
const MAX_PROSE_FOR_PHRASES = 600;

interface Widget {
  kind: ChallengeKind;
  /** The box that a person ticks. The invisible variants show a badge, or nothing. */
  box: string;
  /** The puzzle that opens over the page. */
  puzzle: string;
  /** The field that holds a token once the check is passed. */
  answer: string;
}

const WIDGETS: Widget[] = [
  {
    kind: 'hcaptcha',
    box: 'iframe[src*=hcaptcha][src*="frame=checkbox"]:not([src*=invisible])',
    puzzle: 'iframe[src*=hcaptcha][src*="frame=challenge"]',
    answer: '[name=h-captcha-response]',
  },
  {
    kind: 'recaptcha',
    box: 'iframe[src*="/recaptcha/"][src*="/anchor"]:not([src*="size=invisible"])',
    puzzle: 'iframe[src*="/recaptcha/"][src*="/bframe"]',
    answer: '[name=g-recaptcha-response]',
  },
];

/** A page that is nothing but a vendor's check. */
export function findInterstitial(): ChallengeKind | undefined {
  if (document.querySelector(CLOUDFLARE)) return 'cloudflare';
  if (shown(DUCKDUCKGO).length > 0) return 'duckduckgo';
  const isGoogles = document.querySelector('form#captcha-form[action=index], form#captcha-form[action*="/sorry/"]');
  return isGoogles ? 'google' : undefined;
}

export function findPuzzle(): ChallengeKind | undefined {
  return WIDGETS.find(({ puzzle }) => shown(puzzle).length > 0)?.kind;
}

export function findUnpassedWidget(): ChallengeKind | undefined {
  const widget = WIDGETS.find(({ box, answer }) => shown(box).some((frame) => !isAnswered(frame, answer)));
  if (widget) return widget.kind;
  // Turnstile's frame is in a closed shadow root, beside its field. Where it asks nothing, that takes no room.
  const fields = document.querySelectorAll<HTMLInputElement>('input[name=cf-turnstile-response]');
  const isOpen = [...fields].some(({ value, parentElement }) => !value && parentElement && isShown(parentElement));
  return isOpen ? 'turnstile' : undefined;
}

export function isUnknownCheck({ prose }: Outline): boolean {
  if (shown(OTHER_VENDORS).length > 0) return true;
  if (prose.length > MAX_PROSE_FOR_PHRASES || document.querySelector('article')) return false;
  // The words may stay beside a widget that has been passed.
  const answers = document.querySelectorAll<HTMLInputElement>('[name$=captcha-response], [name=cf-turnstile-response]');
  if ([...answers].some(({ value }) => value)) return false;
  return PHRASES.some((phrase) => phrase.test(`${document.title} ${prose}`));
}

function isAnswered(frame: Element, answer: string): boolean {
  for (let around = frame.parentElement; around; around = around.parentElement) {
    const field = around.querySelector<HTMLTextAreaElement>(answer);
    if (field) return field.value !== '';
  }
  return false;
}
