import { places } from "../computers/computer.ts";
import { render } from "../text/render.ts";
import { skillsOfBase, skillsOfOwner } from "./find-skills.ts";
import { fitting, rankFor } from "./rank.ts";
import type { Skill } from "./read-skills.ts";
import type { Services } from "./services.ts";
import type { Outset, Supply } from "./supplies.ts";

const folder = `${places.packet}/skills`;
const most = { skills: 20, bytes: 2 * 2 ** 20 };

/** The skills of the base and of the organisation. No task needs them so much that it should wait or fail. */
export async function supplySkills(services: Services, { target, attempt }: Outset): Promise<Supply> {
  function without(err: unknown): Skill[] {
    services.log.warn({ err, attempt: attempt.id }, "An attempt starts without some skills");
    return [];
  }
  const sources = [skillsOfBase(services, target), skillsOfOwner(services, target.place)];
  const found = (await Promise.all(sources.map((source) => source.catch(without)))).flat();
  const distinct = found.filter((skill) => found.find(({ name }) => name === skill.name) === skill);
  const ranked = rankFor(target, attempt, distinct, ({ name, description }) => `${name} ${description}`);
  const skills = fitting(ranked, most.bytes, ({ bytes }) => bytes).slice(0, most.skills);
  if (skills.length === 0) return {};

  const files = skills.flatMap(({ name, files }) =>
    Object.entries(files).map(([path, content]) => [`${folder}/${name}/${path}`, content]),
  );
  return { files: Object.fromEntries(files), guidance: render({ template: "skills-v1", values: { folder, skills } }) };
}
