/** Where a project commits what harness-gc keeps for the team. It quotes the project, and is no part of it. */
export const OWN_FOLDER = '.harness-gc';

export function isInOwnFolder(path: string): boolean {
  return path === OWN_FOLDER || path.startsWith(`${OWN_FOLDER}/`) || path.includes(`/${OWN_FOLDER}/`);
}
