import type { Catalogue } from "./explanation.ts";

export const storedProblems = {
  chain_broken: {
    cause: "Stored receipts are damaged, so Factory does nothing more with them.",
    fix: "The admin mends a target with `factory import` of a good export, or runs `factory receipts set-aside`, after which `/factory run` goes on from the branch. `docs/stored-data.md` has the steps, for memory too.",
  },
  format_newer: {
    cause: "A newer release of Factory stored this, in a format that this one cannot read.",
    fix: "The admin must upgrade Factory, on every host. Nothing was changed.",
  },
  archive_unreadable: {
    cause: "This target's receipts were moved to the artifact store, and are missing or unreadable there.",
    fix: "The admin must give every process the same artifact store, with its `receipts` folder. If the file is lost, `factory import` of a good export or `factory receipts set-aside` mends the target.",
  },
} satisfies Catalogue;
