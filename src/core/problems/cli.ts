import type { Catalogue } from "./explanation.ts";

export const cliProblems = {
  target_unknown: {
    cause: "Factory has no target of that name.",
    fix: "`factory status` lists those that it has. For a sub-issue, name the target that it is under.",
  },
  target_idle: {
    cause: "That target has no run and no inquiry to act on.",
    fix: "`factory status` with its name shows where it stands.",
  },
  argument_invalid: {
    cause: "The command cannot use one of its arguments.",
    fix: "Correct it. The command's `--help` has examples.",
  },
  export_invalid: {
    cause: "That is not a whole export of Factory's records.",
    fix: "Run `factory export` again, and import what it writes.",
  },
} satisfies Catalogue;
