import type { Span } from '../../core/text/text-file.ts';
import type { Field } from './fields.ts';

/** A constraint or a GC rule. Its span is its heading or its row. */
export interface Item extends Span {
  kind: 'constraint' | 'rule';
  /** Such as `C3`. */
  id: string | undefined;
  name: string;
  /** What it demands or checks. */
  text: string;
  fields: Field[];
  /** False when it is commented out. */
  isLive: boolean;
}
