import { z } from "zod";
import { maxSettingsBytes, readSettings } from "../config/settings.ts";
import { settingsPath } from "../core/settings.ts";
import type { SettingsSeen } from "../core/snapshot.ts";
import type { Octokit } from "./probot.ts";

const folderPath = ".github/factory";
const subfolders = ["prompts", "templates"];

const text = "... on Blob { byteSize text }";

/** Fields of a Repository, from its default branch. */
export const settingsFields = `
settings: object(expression: "HEAD:${settingsPath}") { oid ${text} }
folder: object(expression: "HEAD:${folderPath}") { oid ... on Tree { entries { name object {
  ${text} ... on Tree { entries { name object { ${text} } } }
} } } }`;

/** Enough to tell whether the settings have changed. */
export const versionFields = `
settings: object(expression: "HEAD:${settingsPath}") { oid }
folder: object(expression: "HEAD:${folderPath}") { oid }`;

const GitObject = z.object({
  oid: z.string().optional(),
  byteSize: z.int().optional(),
  text: z.string().nullish(),
  get entries(): z.ZodOptional<
    z.ZodArray<z.ZodObject<{ name: z.ZodString; object: z.ZodNullable<typeof GitObject> }>>
  > {
    return z.array(z.object({ name: z.string(), object: GitObject.nullable() })).optional();
  },
});
type GitObject = z.infer<typeof GitObject>;

export const SettingsNode = z.object({ settings: GitObject.nullable(), folder: GitObject.nullable() });
export type SettingsNode = z.infer<typeof SettingsNode>;

const query = `
query Settings($repository: ID!) { repository: node(id: $repository) { ... on Repository { ${settingsFields} } } }`;

export async function readSettingsNode(octokit: Octokit, repository: string): Promise<SettingsNode> {
  return z.object({ repository: SettingsNode }).parse(await octokit.graphql(query, { repository })).repository;
}

export function versionOf({ settings, folder }: SettingsNode): string {
  return `${settings?.oid ?? ""}/${folder?.oid ?? ""}`;
}

export function settingsIn({ settings, folder }: SettingsNode): SettingsSeen {
  if (settings && !fits(settings)) return unreadable(settingsPath);
  // What is not text, such as a picture, is nothing that the settings could use.
  const files = filesIn(folder, "").filter(([, file]) => typeof file.text === "string");
  const [tooLarge] = files.find(([, file]) => !fits(file)) ?? [];
  if (tooLarge) return unreadable(`${folderPath}/${tooLarge}`);
  return readSettings(settings?.text ?? "", Object.fromEntries(files.map(([path, file]) => [path, file.text ?? ""])));
}

function filesIn(folder: GitObject | null, prefix: string): [string, GitObject][] {
  return (folder?.entries ?? []).flatMap(({ name, object }): [string, GitObject][] => {
    if (object?.entries) return subfolders.includes(name) ? filesIn(object, `${name}/`) : [];
    return object ? [[prefix + name, object]] : [];
  });
}

function fits({ text, byteSize = 0 }: GitObject): boolean {
  return typeof text === "string" && byteSize <= maxSettingsBytes;
}

function unreadable(path: string): SettingsSeen {
  const detail = `${path} must be a UTF-8 text file of at most ${maxSettingsBytes} bytes.`;
  return { problem: { code: "settings_invalid", detail } };
}
