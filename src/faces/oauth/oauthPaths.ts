export const RESOURCE_PATH = '/mcp';
export const CONSENT_PATH = '/consent';
export const RESOURCE_METADATA_PATH = `/.well-known/oauth-protected-resource${RESOURCE_PATH}`;

/** All but the consent form's are fixed by the SDK's router. */
export const OAUTH_ROUTES = [
  { method: 'GET', path: RESOURCE_METADATA_PATH },
  { method: 'GET', path: '/.well-known/oauth-authorization-server' },
  { method: 'POST', path: '/register' },
  { method: 'GET', path: '/authorize' },
  { method: 'POST', path: CONSENT_PATH },
  { method: 'POST', path: '/token' },
  { method: 'POST', path: '/revoke' },
] as const;
