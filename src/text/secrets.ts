import { readAttemptId } from "../core/attempt-id.ts";
import { type Finding, loadSecretlint, type Scan } from "./secretlint.ts";

/** A plain word, so that it forms no Markdown with what stands around it. */
const mask = "REDACTED";

/** A value shorter than this is a stand-in such as `none`, and is a word in many other texts. */
const shortestOwn = 12;

/** An installation's token in its long form, and any token as git sends it. */
const githubToken = /ghs_[\w.-]{35,}[\w-]|eC1hY2Nlc3MtdG9rZW46[\w+/=]+/g;
const gatewayToken = /(?<![\w-])([\w-]{16,200})\.[\w-]{43}(?![\w-])/g;
const gatewayPass = /factory_pass_[\da-f]{64}/g;

/** Each one slows every search, and most have expired within the hour. */
const mostLearned = 500;

let secretlint: Promise<Scan> | undefined;

/** Finds and hides secrets: the deployment's own, tokens, and what secretlint knows. */
export class Secrets {
  readonly #scan: Scan;
  readonly #own: string[];
  readonly #learned = new Set<string>();

  private constructor(scan: Scan, own: readonly string[]) {
    this.#scan = scan;
    this.#own = own.filter((value) => value.length >= shortestOwn);
  }

  static async open(own: readonly string[] = []): Promise<Secrets> {
    secretlint ??= loadSecretlint();
    return new Secrets(await secretlint, own);
  }

  /** Adds secrets that came to be after the start. The oldest are forgotten. */
  learn(values: readonly string[]): void {
    for (const value of values) {
      if (value.length >= shortestOwn && !this.#own.includes(value)) this.#learned.add(value);
    }
    for (const oldest of [...this.#learned].slice(0, -mostLearned)) this.#learned.delete(oldest);
  }

  /** In the order of the text. Some rules apply only to a file of a certain name. */
  find(text: string, path = ""): Finding[] {
    if (text.length < shortestOwn) return [];
    const own = [...this.#own, ...this.#learned].flatMap((value) => occurrences(text, value));
    return [...own, ...tokensIn(text), ...this.#scan(text, path)]
      .filter(({ value }) => value !== mask)
      .sort((one, other) => one.at - other.at);
  }

  redact(text: string): string {
    return hide(text, this.find(text));
  }

  /** A copy of plain data, with every text in it redacted. */
  redactAll<T>(data: T): T {
    if (typeof data === "string") return this.redact(data) as T;
    if (Array.isArray(data)) return data.map((item) => this.redactAll(item)) as T;
    if (typeof data !== "object" || data === null) return data;
    return Object.fromEntries(Object.entries(data).map(([key, value]) => [key, this.redactAll(value)])) as T;
  }
}

/** Hides secrets that were found elsewhere. It goes line by line, since a diff puts a sign before each. */
export function redactValues(text: string, values: Iterable<string>): string {
  const lines = new Set([...values].flatMap((value) => value.split(/\s*\n\s*/)));
  const findings = [...lines].filter(Boolean).flatMap((line) => occurrences(text, line));
  return hide(
    text,
    findings.sort((one, other) => one.at - other.at),
  );
}

function occurrences(text: string, value: string): Finding[] {
  const found: Finding[] = [];
  for (let at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + value.length)) {
    found.push({ kind: "FACTORY_SECRET", value, at });
  }
  return found;
}

function tokensIn(text: string): Finding[] {
  const ours = [...text.matchAll(gatewayToken)].filter(([, attempt = ""]) =>
    readAttemptId(Buffer.from(attempt, "base64url").toString()),
  );
  return [
    ...[...ours, ...text.matchAll(gatewayPass)].map(({ 0: value, index: at }) => ({
      kind: "GATEWAY_TOKEN",
      value,
      at,
    })),
    ...Array.from(text.matchAll(githubToken), ({ 0: value, index: at }) => ({ kind: "GITHUB_TOKEN", value, at })),
  ];
}

function hide(text: string, findings: readonly Finding[]): string {
  let shown = "";
  let done = 0;
  for (const { at, value } of findings) {
    if (at >= done) shown += text.slice(done, at) + masked(value);
    done = Math.max(done, at + value.length);
  }
  return shown + text.slice(done);
}

/** Backticks stay, or quoted text could get out of its code span. */
function masked(value: string): string {
  const parts = value.split(/(\\*`+)/);
  return parts.map((part) => (part === "" || part.endsWith("`") ? part : mask)).join("");
}
