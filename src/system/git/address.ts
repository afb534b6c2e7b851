import { decodeUrl } from '../../core/text/lenient.ts';

const WITH_SCHEME = /^([a-z][a-z0-9+.-]*:\/\/)(?:([^/]*|[^/@:]*:(?!\d+\/)[^@]*)@)?([^?#]*)/is;
/** `host:path`, as SSH has it. A single letter is a drive of Windows. */
const SHORT_SSH = /^(?:([^/@\s]+)@)?(\w[\w.-]+:(?!:)[^\s@]+)$/;

export interface Address {
  /** Safe to show, to store and to send. */
  url: string;
  /** The `user` or `user:password` that was in it. */
  login?: string;
}

/** Undefined for what is no git URL. */
export function parseAddress(text: string): Address | undefined {
  const [, scheme, userInfo, rest] = WITH_SCHEME.exec(text) ?? [];
  if (scheme !== undefined && /^https?:/i.test(scheme)) {
    // A user name without a password is taken out too, since it may be a token.
    const login = userInfo && decodeUrl(userInfo);
    return { url: scheme.toLowerCase() + rest, login };
  }
  const [, shortUser, shortRest] = (scheme === undefined && SHORT_SSH.exec(text)) || [];
  const [user] = (userInfo ?? shortUser ?? '').split(':');
  const tail = rest ?? shortRest;
  return tail === undefined ? undefined : { url: `${scheme ?? ''}${user ? `${user}@` : ''}${tail}` };
}
