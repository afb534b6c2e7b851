import http from 'node:http';

const NAMES = ['https_proxy', 'HTTPS_PROXY', 'http_proxy', 'HTTP_PROXY'];

const hasProxy = (): boolean => NAMES.some((name) => process.env[name]);

/** Node's switch for proxies, from 24.14. It returns a function that switches them off again. */
function proxySwitch(): (() => () => void) | undefined {
  return Reflect.get(http, 'setGlobalProxyFromEnv');
}

/** Through the proxy that the environment names, where Node can. Other requests of a library's caller stay as they are. */
export function fetchByProxy(url: string | URL, init: RequestInit): Promise<Response> {
  const restore = hasProxy() ? proxySwitch()?.() : undefined;
  try {
    return fetch(url, init);
  } finally {
    restore?.();
  }
}

/** For a host that gave no answer. */
export function proxyHint(): string | undefined {
  if (!hasProxy()) return undefined;
  return proxySwitch()
    ? 'Check the proxy that HTTPS_PROXY or HTTP_PROXY names.'
    : 'To go through your proxy, use Node 24.14 or later, or set NODE_USE_ENV_PROXY=1 from Node 22.21.';
}
