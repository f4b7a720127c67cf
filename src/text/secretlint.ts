/** One secret in a text. */
export interface Finding {
  kind: string;
  value: string;
  at: number;
}

export type Scan = (text: string, path: string) => Finding[];

/** The part of secretlint's interface that its rules use. */
interface Rule {
  meta: { id: string };
  create(context: Context, options: object): { file(source: Source): void };
}

interface Source {
  content: string;
  filePath: string;
  /** Left empty, since one rule would open a `.p12` path on the host's own disk. */
  ext: "";
}

interface Context {
  createTranslator(): (kind: string, data: Record<string, string>) => Omit<Finding, "at">;
  report(report: { message: Omit<Finding, "at">; range: [number, number] }): void;
}

const login = /^[\w+:]+:\/\/([^:/\s]+):([^@/\s]+)@/;

/**
 * Secretlint's recommended rules, without its engine. That is asynchronous, which a logger cannot wait for, and it
 * keeps a profile of every call for as long as the process lives.
 */
export async function loadSecretlint(): Promise<Scan> {
  const { rules } = await import("@secretlint/secretlint-rule-preset-recommend");
  let reported: Finding[] = [];
  const context: Context = {
    createTranslator: () => (kind, data) => ({ kind, value: Object.values(data)[0] ?? "" }),
    report: ({ message, range: [at] }) => reported.push({ ...message, at }),
  };
  const checks = (rules as unknown as Rule[])
    // A comment in the text may not turn the scan off.
    .filter(({ meta }) => !meta.id.endsWith("filter-comments"))
    .map((rule) => rule.create(context, { enableIDScanRule: true }));

  return (content, filePath) => {
    reported = [];
    for (const check of checks) check.file({ content, filePath, ext: "" });
    return reported.flatMap((finding) => narrow(finding, content));
  };
}

/** Some ranges begin before their secret, and that of an address runs on into the text after it. */
function narrow({ kind, value, at }: Finding, content: string): Finding[] {
  const start = content.indexOf(value, at);
  const [whole, user, password] = login.exec(value) ?? [];
  if (kind === "AWSAccountID" || !value) return [];
  if (!whole || !password) return [{ kind, value, at: start }];
  // As in `postgres:postgres`, which is in half of all test suites.
  return user === password ? [] : [{ kind, value: password, at: start + whole.length - password.length - 1 }];
}
