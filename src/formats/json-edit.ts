import { isDeepStrictEqual } from 'node:util';
import { type Node, parseTree } from 'jsonc-parser';
import { type Operation, PROJECT } from '../core/plan/plan.ts';
import { decode } from '../core/text/encoding.ts';
import type { TextFile } from '../core/text/text-file.ts';

interface EditOptions {
  /** A new key goes to its place in the alphabet, and not last. */
  sortsKeys?: boolean;
  /** For an item of an array that is a changed copy, the item that it was. */
  formerOf?(item: unknown): unknown;
}

interface Member {
  /** The white space and comments before it. */
  lead: string;
  text: string;
  key?: string;
  /** Where it stood before. */
  node?: Node;
}

/** Turns the value of a JSON file from `before` into `after`. Whatever is the same in both keeps its bytes. */
export function jsonEdit(file: TextFile, before: unknown, after: unknown, editOptions: EditOptions = {}): Operation[] {
  const decoded = decode(file.bytes);
  const root = decoded && parseTree(decoded.text, [], { allowTrailingComma: true });
  if (!decoded || !root) throw new Error(`${file.path} was read as JSON, and is none.`);
  const old = decoded.text.slice(root.offset, root.offset + root.length);
  const fresh = new Rewriter(decoded.text, file.lineEnd, editOptions).textOf(root, before, after);
  if (fresh === old) return [];

  let [head, tail] = [0, 0];
  const shortest = Math.min(old.length, fresh.length);
  while (head < shortest && old[head] === fresh[head]) head++;
  // Neither end may part the two halves of a character.
  if (/[\ud800-\udbff]/.test(old[head - 1] ?? '')) head--;
  while (tail < shortest - head && old.at(-1 - tail) === fresh.at(-1 - tail)) tail++;
  if (tail > 0 && /[\udc00-\udfff]/.test(old.at(-tail) ?? '')) tail--;
  const [offset, end] = [decoded.byteOffset(root.offset + head), decoded.byteOffset(root.offset + old.length - tail)];
  const edit = {
    offset,
    expected: file.bytes.subarray(offset, end),
    replacement: decoded.encode(fresh.slice(head, fresh.length - tail)),
  };
  return [{ op: 'edit', root: PROJECT, path: file.path, edits: [edit] }];
}

export function withSortedKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withSortedKeys);
  if (!(value instanceof Object)) return value;
  return Object.fromEntries(
    Object.entries(value)
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([key, inner]) => [key, withSortedKeys(inner)]),
  );
}

class Rewriter {
  private readonly unit: string;

  constructor(
    private readonly source: string,
    private readonly lineEnd: string,
    private readonly editOptions: EditOptions,
  ) {
    this.unit = /\n([ \t]+)\S/.exec(source)?.[1] ?? (source.trim().length > 2 ? '' : '  ');
  }

  textOf(node: Node, before: unknown, after: unknown): string {
    if (before === after || (!(before instanceof Object) && isDeepStrictEqual(before, after))) return this.slice(node);
    const children = node.children ?? [];
    const isAlike =
      before instanceof Object && after instanceof Object && Array.isArray(before) === Array.isArray(after);
    const [first, last] = [children[0], children.at(-1)];
    if (!isAlike || !first || !last)
      return isDeepStrictEqual(before, after) ? this.slice(node) : this.printed(after, this.indentAt(node.offset));

    const leads = children.map((child, at) => {
      const previous = children[at - 1];
      const gap = this.source.slice(previous ? previous.offset + previous.length : node.offset + 1, child.offset);
      return previous ? gap.replace(/^((?:\s|\/\*.*?\*\/|\/\/[^\n]*)*),/s, '$1') : gap;
    });
    const spacing = /(?:\r?\n)?[ \t]*$/.exec(leads.at(-1) ?? '')?.[0] ?? '';
    const fresh = (value: unknown): string =>
      this.printed(value, spacing.includes('\n') ? spacing.replace(/\r?\n/, '') : undefined);
    const members =
      Array.isArray(before) && Array.isArray(after)
        ? this.items(children, leads, before, after, (value) => ({ lead: spacing, text: fresh(value) }))
        : this.properties(children, leads, { ...before }, { ...after }, (key, value) => ({
            lead: spacing,
            key,
            text: `${JSON.stringify(key)}:${this.unit || spacing ? ' ' : ''}${fresh(value)}`,
          }));
    const [open, end] = [
      this.source[node.offset],
      this.source.slice(last.offset + last.length, node.offset + node.length),
    ];
    if (members.length === 0) return `${open}${end.at(-1)}`;
    const close = this.keepRemark(members, last, end);
    // On one line, the first member is spaced differently from the others.
    const leadOf = ({ lead }: Member, at: number): string =>
      lead.includes('\n') || lead.trim() ? lead : at === 0 ? (leads[0] ?? '') : spacing;
    const places = new Map(children.map((child, at) => [child, at]));
    const gapBefore = (member: Member, at: number): string => {
      const previous = members[at - 1]?.node;
      const areNeighbours = previous && member.node && places.get(member.node) === (places.get(previous) ?? 0) + 1;
      if (areNeighbours) return this.source.slice(previous.offset + previous.length, member.node?.offset);
      if (at === 0 && member.node === first) return member.lead;
      return (at === 0 ? '' : ',') + leadOf(member, at);
    };
    return `${open}${members.map((member, at) => gapBefore(member, at) + member.text).join('')}${close}`;
  }

  /** A comment on the line of the last member stays there when others follow. Returns what is left of `close`. */
  private keepRemark(members: Member[], last: Node, close: string): string {
    const at = members.findIndex(({ node }) => node === last);
    const next = at === -1 ? undefined : members[at + 1];
    const [whole = '', comma = '', remark] =
      /^([ \t]*,)?((?:[ \t]*\/\*.*?\*\/)*(?:[ \t]*\/\/[^\r\n]*)?)/.exec(close) ?? [];
    if (!next || !remark) return close;
    const needsLine = remark.includes('//') && !/^\r?\n/.test(next.lead);
    next.lead = remark + (needsLine ? this.lineEnd : '') + next.lead;
    return comma + close.slice(whole.length);
  }

  private items(
    nodes: Node[],
    leads: string[],
    before: unknown[],
    after: unknown[],
    added: (value: unknown) => Member,
  ): Member[] {
    const places = new Map(before.map((item, at) => [item, at]));
    return after.map((item, position) => {
      const former = this.editOptions.formerOf?.(item) ?? item;
      const known = before[position] === former ? position : places.get(former);
      const at = known ?? (isDeepStrictEqual(before[position], item) ? position : undefined);
      const node = nodes[at ?? -1];
      return at === undefined || !node
        ? added(item)
        : { lead: leads[at] ?? '', node, text: this.textOf(node, former, item) };
    });
  }

  private properties(
    nodes: Node[],
    leads: string[],
    before: Record<string, unknown>,
    after: Record<string, unknown>,
    added: (key: string, value: unknown) => Member,
  ): Member[] {
    const keys = nodes.map((node) => String(node.children?.[0]?.value));
    const members = nodes.flatMap((node, at): Member[] => {
      const [key = '', value] = [keys[at], node.children?.[1]];
      if (!value || !Object.hasOwn(after, key) || after[key] === undefined) return [];
      // Of a repeated key, the last one counts.
      const text =
        before[key] !== after[key] && keys.lastIndexOf(key) === at
          ? this.textOf(value, before[key], after[key])
          : this.slice(value);
      return [{ lead: leads[at] ?? '', key, node, text: this.source.slice(node.offset, value.offset) + text }];
    });
    for (const [key, value] of Object.entries(after)) {
      if (value === undefined || Object.hasOwn(before, key)) continue;
      const next = this.editOptions.sortsKeys ? members.findIndex((member) => (member.key ?? '') > key) : -1;
      members.splice(next === -1 ? members.length : next, 0, added(key, value));
    }
    return members;
  }

  /** On one line if there is no indent. */
  private printed(value: unknown, indent: string | undefined): string {
    const text = JSON.stringify(
      this.editOptions.sortsKeys ? withSortedKeys(value) : value,
      null,
      indent === undefined ? '' : this.unit,
    );
    return text.replaceAll('\n', this.lineEnd + (indent ?? ''));
  }

  private indentAt(offset: number): string {
    return /^[ \t]*/.exec(this.source.slice(this.source.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? '';
  }

  private slice({ offset, length }: Node): string {
    return this.source.slice(offset, offset + length);
  }
}
