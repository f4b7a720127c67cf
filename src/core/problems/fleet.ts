import type { Catalogue } from "./explanation.ts";

export const fleetProblems = {
  no_worker: {
    cause: "No worker is running that has this task's agent and the labels that the repository asks for.",
    fix: "Ask the admin to start one. If the task has not begun, you can also choose another agent or other `workerLabels`. The run then goes on.",
  },
  agent_label_unclear: {
    cause: "This issue's `agent:` labels do not name exactly one agent that Factory has.",
    fix: "Leave one of `agent:codex`, `agent:claude` and `agent:pi`, or none. The run then goes on.",
  },
  aborted_by_admin: {
    cause: "The admin aborted the run.",
    fix: "Nothing more happens until a writer starts it again.",
  },
  repository_disabled: {
    cause: "The admin has turned Factory off for this repository.",
    fix: "Once they turn it on, start the run again.",
  },
  data_folder_in_use: {
    cause: "Another worker is running on this data folder.",
    fix: "Stop it, or give this one a `FACTORY_DATA` of its own.",
  },
  identity_damaged: {
    cause: "The file that holds this worker's id holds something else.",
    fix: "Restore it, or delete it, and the worker starts under a new id.",
  },
  identity_missing: {
    cause: "No worker has started on this data folder, so it has no id yet.",
    fix: "Start one, or set `FACTORY_DATA` to a worker's folder.",
  },
  bucket_incomplete: {
    cause: "The bucket's settings are incomplete.",
    fix: "Set `FACTORY_S3_BUCKET`, `FACTORY_S3_ACCESS_KEY_ID` and `FACTORY_S3_SECRET_ACCESS_KEY`. Or set no `FACTORY_S3_` variable, and artifacts stay in the data folder.",
  },
  bucket_unusable: {
    cause: "Factory cannot keep artifacts in its bucket.",
    fix: "Check the `FACTORY_S3_` settings, that the bucket exists, and that the key may list, read, write and delete in it.",
  },
} satisfies Catalogue;
