import { isAddress } from './addresses';

type SensitiveKind = 'banking' | 'health' | 'identity';

export interface Sensitivity {
  kind: SensitiveKind;
  /** The domain that is sensitive as a whole. A grant for a wider one does not open it. */
  domain: string;
}

/** Well-known sites whose names do not give them away. Subdomains count. */
const KNOWN: Record<SensitiveKind, string> = {
  banking: `
    chase.com wellsfargo.com citi.com capitalone.com americanexpress.com discover.com pnc.com truist.com ally.com
    usaa.com navyfederal.org schwab.com fidelity.com vanguard.com etrade.com robinhood.com interactivebrokers.com
    sofi.com chime.com mercury.com td.com rbc.com bmo.com cibc.com desjardins.com natwest.com rbs.co.uk
    halifax-online.co.uk nationwide.co.uk monzo.com revolut.com wise.com n26.com bunq.com ing.com ing.de ing.nl ing.be
    ing.es abnamro.nl dkb.de comdirect.de traderepublic.com ubs.com postfinance.ch credit-agricole.fr
    societegenerale.fr creditmutuel.fr caisse-epargne.fr lcl.fr unicredit.it intesasanpaolo.com nordea.com seb.se
    dnb.no anz.com anz.com.au nab.com.au westpac.com.au dbs.com.sg ocbc.com mufg.jp smbc.co.jp icbc.com.cn sbi.co.in
    itau.com.br bradesco.com.br bb.com.br paypal.com venmo.com cash.app klarna.com alipay.com westernunion.com
    coinbase.com binance.com kraken.com dashboard.stripe.com pay.google.com payments.google.com wallet.google.com`,
  health: `
    nhs.uk medicare.gov va.gov kp.org kaiserpermanente.org uhc.com myuhc.com aetna.com cigna.com anthem.com humana.com
    bcbs.com optum.com cvs.com walgreens.com labcorp.com questdiagnostics.com zocdoc.com teladoc.com onemedical.com
    betterhelp.com 23andme.com doctolib.fr doctolib.de ameli.fr monespacesante.fr tk.de aok.de barmer.de 1177.se
    sundhed.dk kanta.fi helsenorge.no`,
  identity: `
    myaccount.google.com passwords.google.com account.microsoft.com account.live.com account.apple.com
    appleid.apple.com accountscenter.facebook.com microsoftonline.com okta.com auth0.com onelogin.com duosecurity.com
    pingone.com 1password.com bitwarden.com lastpass.com dashlane.com keepersecurity.com login.gov id.me ssa.gov
    irs.gov uscis.gov account.gov.uk tax.service.gov.uk my.gov.au franceconnect.gouv.fr impots.gouv.fr elster.de
    digid.nl itsme-id.com mitid.dk clave.gob.es acesso.gov.br uidai.gov.in singpass.gov.sg experian.com equifax.com
    transunion.com`,
};

const KINDS = ['banking', 'health', 'identity'] as const;
const KIND_OF_DOMAIN = new Map(
  KINDS.flatMap((kind) => (KNOWN[kind].match(/\S+/g) ?? []).map((domain) => [domain, kind] as const)),
);

/** Tried on each label of a host. */
const NAME_PATTERNS: Record<SensitiveKind, RegExp> = {
  banking:
    /(?<!data|food|photo|image|word|power|sound|bur|fair|river|gen|world)bank(?!s[iy]|rupt|rate)|^banc[ao]|banque|credit-?union|sparkasse|raiffeisen|^(?:hsbc|barclays|santander|bbva|bnpparibas)/,
  health:
    /mychart|patient|health(?!y|line|check)|clinic(?!altrials)|klinik|hospital(?!ity)|pharmac(?:y|ie)|farmacia|apothe[ek]|krankenkasse/,
  identity: /^(?:passport|keycloak)$/,
};
/** These count only before a domain, as in `login.example.com`. */
const SIGN_IN_LABEL = /^(?:log-?[io]n|sign-?in|sso|idp?|identity|auth|accounts|adfs)$/;

/** Whether a canonical host looks like a bank's, a health service's or an identity provider's. It is a guess. */
export function sensitivityOf(host: string): Sensitivity | undefined {
  // The widest comes first, so that one grant opens a bank together with its login.
  for (const domain of domainsOf(host).reverse()) {
    const kind = KIND_OF_DOMAIN.get(domain) ?? kindByName(domain);
    if (kind) return { kind, domain };
  }
  return undefined;
}

/** A canonical host, and then each domain that it is in. */
export function domainsOf(host: string): string[] {
  if (isAddress(host)) return [host];
  return host.split('.').map((_label, index, labels) => labels.slice(index).join('.'));
}

function kindByName(domain: string): SensitiveKind | undefined {
  const [label = '', ...rest] = domain.split('.');
  if (rest.length === 0) return undefined;
  // A top-level domain such as .bank says it for every name in it.
  const named = rest.length === 1 ? [label, ...rest] : [label];
  const kind = KINDS.find((candidate) => named.some((part) => NAME_PATTERNS[candidate].test(part)));
  return kind ?? (rest.length > 1 && SIGN_IN_LABEL.test(label) ? 'identity' : undefined);
}
