import type { RunHooks } from '../engine/extensions.ts';
import { loadAttestation } from '../features/crewhaus/index.ts';
import { isKindFolder, restartNotes } from '../features/twining/index.ts';

export const RUN_HOOKS: RunHooks = {
  afterApply: restartNotes,
  keepsFolder: isKindFolder,
  afterUndo: async (options, attests) =>
    attests === undefined ? [] : (await loadAttestation()).attestUndo(options, attests),
  applyAttested: async (...run) => (await loadAttestation()).executeAttested(...run),
};
