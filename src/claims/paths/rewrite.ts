import { isInside, nameOf, parentOf, relativePath } from '../../core/paths.ts';
import type { Span } from '../../core/text/text-file.ts';
import type { Missing } from './resolve.ts';

export interface Target {
  path: string;
  isFolder: boolean;
  /** The folder from which the reference named its old target, if that is known. */
  base: string | undefined;
}

/** A reference to `target` in the style of the old one. */
export function rewrite({ document, reference, readings, usage }: Missing, target: Target): string {
  const { file } = document.markdown;
  const written = file.slice(reference);
  const isLink = reference.form === 'link';
  const firstBase = readings[0]?.base ?? parentOf(document.path);
  const isRead = readings.some(({ base }) => base === target.base);
  const isEntered = Boolean(usage?.command.folder) && isRead;
  const isRunFromHere = usage?.role === 'runs' && reference.path.startsWith('./') && isRead;
  const mayClimb =
    isLink || reference.form === 'import' || reference.path.startsWith('../') || isEntered || isRunFromHere;
  const bases = [isRead || !mayClimb ? target.base : undefined, mayClimb ? firstBase : document.homes[0], ''];
  const base = bases.find((one) => one !== undefined && (mayClimb || isInside(parentOf(target.path), one))) ?? '';

  let path = relativePath(base, target.path);
  // Half a path is only worth keeping where the writer gave half of one.
  if (!isRead && !mayClimb && path.includes('/') && !reference.path.includes('/')) path = target.path;
  if (reference.path.startsWith('/')) path = `/${path}`;
  else if (!path.startsWith('../') && (/^\.\//.test(reference.path) || path.startsWith('-'))) path = `./${path}`;
  if (target.isFolder && (reference.path.endsWith('/') || nameOf(reference.path).includes('.', 1))) path += '/';
  if (/\\\w/.test(written) && !written.includes('/') && !written.includes('\\_')) return path.replaceAll('/', '\\');
  if (!isLink || file.text[reference.start - 1] === '<') return path;
  return written.includes('%')
    ? encodeURI(path).replace(/[()#?]/g, escapeByte)
    : path.replace(/[\s()#?%<>]/g, escapeByte);
}

function escapeByte(character: string): string {
  return character.charCodeAt(0) < 128
    ? `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`
    : encodeURI(character);
}

/** A link's text that repeats its old target, with what it should say instead. */
export function relabel(
  missing: Missing,
  oldPath: string,
  target: Target,
  suggestion: string,
): { span: Span; text: string } | undefined {
  const { label } = missing.reference;
  const { file } = missing.document.markdown;
  const [, opening = '', text = ''] = /^([`*]*)([^`*]+)[`*]*$/.exec(label ? file.slice(label) : '') ?? [];
  if (!label || !/[./]/.test(text)) return undefined;
  const span = { start: label.start + opening.length, end: label.start + opening.length + text.length };
  if (text === file.slice(missing.reference)) return { span, text: suggestion };
  const tail = text.replace(/\/$/, '');
  if (!`/${oldPath}`.endsWith(`/${tail}`) || `/${target.path}`.endsWith(`/${tail}`)) return undefined;
  const base = oldPath.slice(0, -tail.length);
  const path = !tail.includes('/')
    ? nameOf(target.path)
    : target.path.startsWith(base)
      ? target.path.slice(base.length)
      : target.path;
  return { span, text: text.endsWith('/') ? `${path}/` : path };
}
