import type { Logger } from "pino";
import { parseDocument } from "yaml";
import { z } from "zod";
import type { PlainFile } from "../git/read.ts";
import type { Repository } from "../git/repository.ts";
import { withoutInvisible } from "../text/invisible.ts";
import { cut } from "../text/quote.ts";
import { fitting } from "./rank.ts";

export interface Skill {
  /** Its folder's name, in lower case. */
  name: string;
  description: string;
  /** By their paths within its folder. */
  files: Record<string, Buffer>;
  bytes: number;
}

/** One skill's folder, before anything in it is read. */
interface Listed {
  folder: string;
  files: PlainFile[];
  bytes: number;
}

/** Of two skills with one name, that in the earlier folder counts. */
const folders = [".agents/skills", ".codex/skills", ".claude/skills"];
const most = { skills: 200, bytes: 8 * 2 ** 20, filesPerSkill: 100, bytesPerSkill: 2 ** 20, description: 500 };

const Header = z.object({ description: z.string().trim().min(1) });

/** The skills of one commit. Undefined if it has not been fetched. */
export async function readSkills(repository: Repository, commit: string, log: Logger): Promise<Skill[] | undefined> {
  const files = await repository.files(commit, folders);
  if (!files) return undefined;
  const all = listSkills(files);
  const small = all.filter(({ files, bytes }) => files.length <= most.filesPerSkill && bytes <= most.bytesPerSkill);
  const taken = fitting(small.slice(0, most.skills), most.bytes, ({ bytes }) => bytes);
  const blobs = await repository.blobs(taken.flatMap(({ files }) => files.map(({ blob }) => blob)));

  return all.flatMap((listed) => {
    const skill = taken.includes(listed) ? skillOf(listed, blobs) : "It is over a cap on size.";
    if (typeof skill !== "string") return skill;
    log.info({ commit, skill: listed.folder, reason: skill }, "A skill was skipped");
    return [];
  });
}

function listSkills(all: readonly PlainFile[]): Listed[] {
  const byFolder = new Map<string, PlainFile[]>();
  for (const file of folders.flatMap((folder) => all.filter(({ path }) => path.startsWith(`${folder}/`)))) {
    const parts = file.path.split("/");
    // Git can hold a tree with such names, though it would never check one out.
    if (parts.length < 4 || parts.some((part) => /^\.{0,2}$|[\p{Cc}\uFFFD]/u.test(part))) continue;
    const folder = parts.slice(0, 3).join("/");
    if (!byFolder.has(folder)) byFolder.set(folder, []);
    byFolder.get(folder)?.push({
      ...file,
      path: parts
        .slice(3)
        .join("/")
        .replace(/^skill\.md$/i, "SKILL.md"),
    });
  }
  return Array.from(byFolder, ([folder, files]) => {
    return { folder, files, bytes: files.reduce((sum, { bytes }) => sum + bytes, 0) };
  });
}

/** Or why it is none. */
function skillOf({ folder, files: listed, bytes }: Listed, blobs: Map<string, Buffer>): Skill | string {
  const name = folder.slice(folder.lastIndexOf("/") + 1).toLowerCase();
  if (!/^[\p{L}\p{N}][\p{L}\p{N}._-]{0,63}$/u.test(name)) return "Its folder's name is not one plain word.";
  const files = Object.fromEntries(listed.map(({ path, blob }) => [path, blobs.get(blob) ?? Buffer.alloc(0)]));
  const description = descriptionIn(new TextDecoder().decode(files["SKILL.md"]));
  if (!description) return "It has no SKILL.md that begins with a YAML header with a description.";
  return { name, description, files, bytes };
}

function descriptionIn(markdown: string): string | undefined {
  const [, header = ""] =
    /^---[ \t]*\n([\s\S]{0,16000}?)\n---/.exec(markdown.replaceAll("\r\n", "\n").trimStart()) ?? [];
  const document = parseDocument(header);
  const { data } = Header.safeParse({ description: document.get("description") });
  if (!data || document.errors.length > 0) return undefined;
  return cut(withoutInvisible(data.description).replaceAll(/\s+/g, " "), most.description);
}
