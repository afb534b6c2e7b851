/** Commands, skills and subagents that hosts bring themselves. */
export const BUILT_IN_AGENTS =
  `agents batch bug clear commit compact config context cost debug doctor explore export feedback help hooks
  init login loop mcp memory model permissions plan plugin pr-comments release-notes resume review run schedule
  security-review simplify skills status tasks todos verify code-review claude-api skill-creator general-purpose`.split(
    /\s+/,
  );
