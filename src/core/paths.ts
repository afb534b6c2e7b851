// Project paths are relative to the root, with forward slashes. The root itself is ''.

/** The folder under which a snapshot shows the user's home. */
export const HOME = '~';

export function parentOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf('/'), 0));
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** Without the dot, in lower case. A dot-file such as `.env` has none. */
export function extensionOf(path: string): string {
  const name = nameOf(path);
  const dot = name.lastIndexOf('.');
  return dot > 0 ? name.slice(dot + 1).toLowerCase() : '';
}

export function stemOf(path: string): string {
  const name = nameOf(path);
  const dot = name.lastIndexOf('.');
  return dot > 0 ? name.slice(0, dot) : name;
}

/** What is left of a name without its extensions, letter case and separators: `Make-Index.test.ts` and `make_index` agree. */
export function looseNameOf(path: string): string {
  return nameOf(path)
    .replace(/\..*|[-_ ]/gs, '')
    .toLowerCase()
    .toUpperCase();
}

export function childOf(folder: string, name: string): string {
  return folder ? `${folder}/${name}` : name;
}

const NEEDS_RESOLVING = /(?:^|\/)\.{0,2}(?:\/|$)/;

/** Resolves `.` and `..`. Undefined when the result lies above the root. */
export function joinPath(folder: string, relative: string): string | undefined {
  if (relative !== '' && !NEEDS_RESOLVING.test(relative)) return childOf(folder, relative);
  const segments = folder ? folder.split('/') : [];
  for (const segment of relative.split('/')) {
    if (segment === '..') {
      if (segments.pop() === undefined) return undefined;
    } else if (segment !== '' && segment !== '.') segments.push(segment);
  }
  return segments.join('/');
}

/** The folder and each one above it, ending with the root. */
export function foldersUpFrom(folder: string): string[] {
  const folders = [folder];
  for (let current = folder; current !== ''; folders.push(current)) current = parentOf(current);
  return folders;
}

/** A folder counts as inside itself. */
export function isInside(path: string, folder: string): boolean {
  return folder === '' || path === folder || (path.startsWith(folder) && path[folder.length] === '/');
}

export function relativePath(fromFolder: string, to: string): string {
  const from = fromFolder ? fromFolder.split('/') : [];
  const target = to ? to.split('/') : [];
  let shared = 0;
  while (shared < from.length && from[shared] === target[shared]) shared++;
  return [...from.slice(shared).map(() => '..'), ...target.slice(shared)].join('/') || '.';
}

/** Two names that agree in this are one file on macOS. */
export function foldName(name: string): string {
  return name.normalize('NFC').toLowerCase();
}
