import { execa } from "execa";
import { decodeJwt } from "jose";
import { z } from "zod";
import type { Minted } from "../../core/connection.ts";
import type { Access } from "../../core/connection-settings.ts";
import type { Caller } from "./caller.ts";
import { Denial } from "./denial.ts";

interface Credential {
  /** As the program in the computer reads it. Whatever else the command printed is left out. */
  answer: object;
  secrets: string[];
  expiresAt: number;
}

/** An hour, and room for clocks that differ. */
const longestMs: number = 65 * 60_000;
const timeoutSeconds: number = 30;

const Text = z.string().min(1);
const Time = z.iso.datetime({ offset: true });

const formats: Record<Minted["kind"], z.ZodType<Credential>> = {
  // A key with no session token is a lasting one, whatever date stands beside it.
  aws: z
    .object({ AccessKeyId: Text, SecretAccessKey: Text, SessionToken: Text, Expiration: Time })
    .transform((keys) => ({
      answer: { Version: 1, ...keys },
      secrets: [keys.SecretAccessKey, keys.SessionToken],
      expiresAt: Date.parse(keys.Expiration),
    })),
  gcp: z.object({ id_token: Text, expiration_time: z.int() }).transform((token) => ({
    answer: { version: 1, success: true, token_type: "urn:ietf:params:oauth:token-type:jwt", ...token },
    secrets: [token.id_token],
    expiresAt: token.expiration_time * 1000,
  })),
  kubernetes: z.object({ status: z.object({ token: Text, expirationTimestamp: Time }) }).transform(({ status }) => ({
    answer: { apiVersion: "client.authentication.k8s.io/v1beta1", kind: "ExecCredential", status },
    secrets: [status.token],
    expiresAt: Date.parse(status.expirationTimestamp),
  })),
};

/** Runs the admin's command on the host. Nothing from the computer reaches it, and no error repeats its output. */
export async function mint(connection: Minted, access: Access, caller: Caller): Promise<Credential> {
  const command = (access === "write" && connection.writeCommand) || connection.command;
  const env = { FACTORY_ATTEMPT: caller.computer, FACTORY_REPOSITORY_ID: `${caller.repositoryId}` };
  const options = { env, maxBuffer: 64 * 1024, stdin: "ignore", stderr: "ignore", reject: false } as const;
  // execa's own limit ends only the shell, and then waits for the program that hangs.
  const limited = ["-s", "KILL", `${timeoutSeconds}`, "/bin/sh", "-c", command];
  const { failed, exitCode, signal, stdout } = await execa("timeout", limited, options);

  function refuse(reason: string): never {
    throw new Denial(502, `The command of ${connection.name} ${reason}.`);
  }

  if (signal === "SIGKILL") refuse(`was killed, or took more than ${timeoutSeconds} s`);
  if (failed) refuse(`failed with exit code ${exitCode ?? "unknown"}`);
  const { data, error } = formats[connection.kind].safeParse(jsonOf(stdout));
  if (error) refuse(`printed no valid ${error.issues.map(({ path }) => path.join(".") || "JSON object").join(", ")}`);
  const left = Math.max(data.expiresAt, ...data.secrets.map(ownExpiry)) - Date.now();
  if (left > longestMs) refuse("printed a credential that lasts more than an hour");
  if (data.expiresAt <= Date.now()) refuse("printed a credential that has expired");
  return data;
}

function jsonOf(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** A JWT says for itself how long it lasts. */
function ownExpiry(secret: string): number {
  try {
    return (decodeJwt(secret).exp ?? Infinity) * 1000;
  } catch {
    return 0;
  }
}
