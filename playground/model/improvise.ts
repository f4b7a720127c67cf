import { approve, decide, report, run, type Step, write } from "./steps.ts";

/** The scripted model cannot read a task, so it only goes through the motions, and says so. */
export function improvise(prompt: string): Step[] {
  if (prompt.startsWith("You are the supervisor of a plan")) return [plan()];
  if (prompt.startsWith("You are the supervisor")) return [supervise(prompt)];
  return prompt.startsWith("You are finding") ? probe() : deliver(prompt);
}

function deliver(prompt: string): Step[] {
  const [, number = "0", title = "A task"] = /^# The task: issue #(\d+), (.*)$/m.exec(prompt) ?? [];
  const path = `notes/issue-${number}.md`;
  const completion = { changed: [path], proof: [`Wrote ${path}, and the command succeeded.`], remaining: [] };
  return [
    write(path, `# ${title}\n\nWritten by Codex, as the playground's scripted model told it to.\n`),
    approve(`Added \`${path}\`.`, { completion }),
  ];
}

function plan(): Step {
  const tasks = [
    { id: "first", title: "Lay the groundwork" },
    { title: "Build on the groundwork", dependsOn: ["first"] },
    { title: "Document the groundwork", dependsOn: ["first"] },
  ];
  const rationale = "The playground's scripted model splits every issue into the same three tasks.";
  return decide("apply_plan", tasks, { assessment: "on_track", rationale });
}

function supervise(prompt: string): Step {
  if (/^# Evidence so far$/m.test(prompt)) return decide("synthesize");
  return decide("apply_plan", [{ title: "Read the README" }, { title: "Read the history" }]);
}

function probe(): Step[] {
  const locations = [{ path: "README.md", from: 1, to: 1 }];
  const summary = "The playground's scripted model cannot read a question, so it only looked at the repository.";
  return [
    run("head README.md; git log --oneline -5"),
    report(summary, [{ claim: "The README is the place to start.", confidence: "inferred", locations }], "partial"),
  ];
}
