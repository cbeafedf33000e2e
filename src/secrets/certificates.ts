import type { CertificateRequest, KeyPair } from './certificateBundle';

export type { KeyPair };

export async function makeCertificate(request: CertificateRequest): Promise<KeyPair> {
  return (await import('./certificateBundle')).makeCertificate(request);
}
