import { approve, run } from "../../playground/model/steps.ts";

/** One issue that the agent works on. */
export class Task {
  readonly issue: number;
  readonly blockers: Task[];
  readonly attempts = new Set<string>();
  /** When the model's last answer set out for the agent, and whether the worker has shown that it arrived. */
  answer: { at: number; arrived: boolean } | undefined;
  /** The worker has stopped dead since the model was last asked. */
  cutOff = false;

  constructor(issue: number, blockers: Task[] = []) {
    this.issue = issue;
    this.blockers = blockers;
  }

  get file() {
    return `done-${this.issue}.txt`;
  }

  /** What its file should hold: its blockers' work, and then its own. */
  get text(): string {
    return `${this.blockers.map(({ text }) => text).join("")}Done ${this.issue}\n`;
  }

  /** As an agent would, it tries again if the disk is full. */
  get steps() {
    const print = [...this.blockers.map(({ file }) => `cat ${file}`), `echo Done ${this.issue}`].join("; ");
    return [run(`until { ${print}; } > ${this.file}; do sleep 0.5; done`), approve("Did it.")];
  }
}

/** Two sub-issues that run side by side, and one that waits for both. The target is issue 1. */
export function smallGraph() {
  const first = [new Task(2), new Task(3)];
  return [...first, new Task(4, first)];
}
