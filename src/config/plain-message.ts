import type { z } from "zod";

/** Says what a value must be in the words of someone who writes YAML. Undefined leaves zod's own. */
export function plainMessage(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case "invalid_type":
      return issue.input === undefined ? "must not be empty" : mustBe(issue.expected, issue.input);
    case "invalid_value":
      return `must be one of ${issue.values.join(", ")}`;
    case "too_small":
      return issue.origin === "number" ? `must be at least ${issue.minimum}` : "must not be empty";
    case "too_big":
      if (issue.origin === "array") return `must have at most ${issue.maximum} entries`;
      return `must be at most ${issue.maximum}${issue.origin === "string" ? " characters" : ""}`;
    default:
      return undefined;
  }
}

function mustBe(expected: string, input: unknown): string {
  switch (expected) {
    case "array":
      return 'must be a list. Put each entry on a line of its own, after "- "';
    case "object":
      return 'must be keys with values, each written as "key: value"';
    case "string":
      return Array.isArray(input) ? "must be one piece of text, not a list" : "must be text. Put it in quotes";
    case "boolean":
      return "must be true or false";
    default:
      return "must be a whole number, with no quotes or unit";
  }
}
