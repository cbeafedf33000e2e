import type { CertificateRequest, KeyPair } from './certificateBundle';

export type { KeyPair };

/** The X.509 library is loaded only when a certificate is needed. */
export async function makeCertificate(request: CertificateRequest): Promise<KeyPair> {
  return (await import('./certificateBundle')).makeCertificate(request);
}
