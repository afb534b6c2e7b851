import type { Selection } from '../../../report/selection.ts';

/** A section whose checks `skip` names is left empty, which saves its time. */
export interface HealthOptions extends Selection {
  at?: string;
  all?: boolean;
  env?: NodeJS.ProcessEnv;
  onProgress?: (text: string) => void;
}
