import { messageOf, UserError } from '../../../core/errors.ts';
import type { HostId } from '../../../formats/hosts/hosts.ts';

/** Plain JSON, since a worker gets it too. */
export interface Session {
  event: 'session-start' | 'prompt' | 'stop' | 'session-end';
  cwd: string;
  host: HostId;
  /** Empty if the host gives none. */
  id: string;
  transcript: string;
  /** Not resumed, cleared or compacted. */
  isStartup: boolean;
  isCompaction: boolean;
  /** The agent is still at work only because a hook kept it from stopping. */
  isContinued: boolean;
  now?: number;
  /** After this time nobody waits for the answer. */
  deadline: number;
}

export interface Answer {
  /** Lines for the agent. */
  context: string[];
  /** Sentences for the person. */
  messages: string[];
  hasMovedSkills?: boolean;
}

export const SILENCE: Answer = { context: [], messages: [] };

export function complaintOf(error: unknown): Answer {
  return { context: [], messages: [error instanceof UserError ? `${error.message} ${error.hint}` : messageOf(error)] };
}
