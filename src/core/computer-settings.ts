import { z } from "zod";

/** What leads to the gateway, the proxy and the agent, and what bash keeps for itself. */
const reserved =
  /^((https?|all|no)_proxy|(FACTORY|CODEX|EXECD|BASH)_\w*|HOME|PATH|SHELL|SHELLOPTS|BASHOPTS|E?UID|PPID)$/i;

const Text = z
  .string()
  .max(10_000)
  .refine((text) => !text.includes("\0"), "must not hold a NUL");

const Value = z.union([Text, z.number(), z.boolean()], "must be one piece of text, a number, true or false");

const Env = z
  .record(z.string(), Value.transform(String), 'must be names with values, each written as "NAME: value"')
  .superRefine((env, context) => {
    for (const name of Object.keys(env)) {
      const message = objectionTo(name);
      if (message) context.addIssue({ code: "custom", path: [name], message });
    }
  });

function objectionTo(name: string): string | undefined {
  if (!/^[a-z_]\w*$/i.test(name)) return "must be a name of letters, digits and _, with no digit first";
  return reserved.test(name) ? "is the computer's own. If one command needs it, set it in that command" : undefined;
}

const Service = z.strictObject({
  name: z
    .string()
    .regex(/^[a-z0-9][\w-]{0,39}$/i, "must be up to 40 letters, digits, - and _, such as postgres")
    .describe("What results and logs call it."),
  run: Text.trim().min(1).describe("The shell command that runs it, in the foreground."),
  ready: Text.trim().min(1).describe("A shell command that exits 0 once it can be used."),
  seconds: z.int().min(1).max(600).default(60).describe("How long it may take to be ready."),
});
export type Service = z.infer<typeof Service>;

export const computerSettings = {
  env: Env.default({}).describe("Variables for services, setup, checks and the agent's commands. Not for secrets."),
  image: z
    .string()
    .trim()
    .max(255)
    .regex(/^\w[\w.:/@-]*$/, "must be an image's name, such as factory-java")
    .optional()
    .describe("The image of an OpenSandbox computer, from those that the admin allows. Unset, the deployment's."),
  services: z
    .array(Service)
    .max(10)
    .refine((all) => new Set(all.map(({ name }) => name)).size === all.length, "must each have a name of their own")
    .default([])
    .describe("Programs that tests need, such as a database. Each computer starts its own, in order, before setup."),
};
