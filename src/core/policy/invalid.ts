import { UserError } from '../errors.ts';
import type { TextFile } from '../text/text-file.ts';

export function invalidPolicy(file: TextFile, offset: number, fault: string, hint: string): UserError {
  const { line, column } = file.position(offset);
  return new UserError(`${file.path}:${line}:${column}: ${fault}`, { code: 'invalid-policy', hint });
}
