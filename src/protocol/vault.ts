/** What may be known of a secret. */
export interface SecretLabel {
  name: string;
  /** The only origin whose frames it is entered in. */
  origin: string;
}

export interface VaultSecret extends SecretLabel {
  value: string;
}

/** Where a host keeps the secrets that `{{secret:NAME}}` stands for. */
export interface Vault {
  get(name: string): Promise<VaultSecret | undefined>;
  names(): Promise<string[]>;
}
