import type { Conversation } from "../agents/agent.ts";
import { buildPacket, sourcesOf } from "../agents/packet.ts";
import { type Computer, places } from "../computers/computer.ts";
import { webUrlOf } from "../config/config.ts";
import { chooseModel } from "../config/model.ts";
import { probeOf } from "../core/inquiry/inquiry.ts";
import { Later } from "../core/later.ts";
import { Fault } from "../core/problem.ts";
import { canSearch } from "../core/provider.ts";
import type { Attempt, Target } from "../core/state.ts";
import { unheard } from "../core/steers.ts";
import { fetchImages } from "../github/images/images.ts";
import { render } from "../text/render.ts";
import type { Watched } from "./attend.ts";
import { grantOf } from "./grant.ts";
import { chargedTo } from "./inquiry-grant.ts";
import type { Sitting } from "./pick-up.ts";
import type { Workplace } from "./prepare.ts";
import { leaseMs } from "./renewing.ts";
import type { Services } from "./services.ts";
import { supplyConnections } from "./supply-connections.ts";
import { supplyMemory } from "./supply-memory.ts";
import { supplySkills } from "./supply-skills.ts";

/** A sitting whose attempt has its computer. */
export interface Seated extends Sitting {
  target: Target;
  attempt: Attempt;
  workplace: Workplace;
}

/** Follows the agent that another worker started. */
export async function follow(
  { live }: Services,
  { agent, form, dialogue, workplace }: Seated,
): Promise<Watched["start"]> {
  const { session = "", said } = dialogue.bookmark;
  await live.clear(dialogue.attempt);
  return async (signal) => agent.attach(workplace.computer, { session, said, resultSchema: form.schema, signal });
}

/** Issues a token and writes the packet, for a new process of the agent's. */
export async function brief(services: Services, seated: Seated): Promise<Watched["start"]> {
  const { artifacts, config, github, grants, log } = services;
  const { target, attempt, agent, form, dialogue, workplace } = seated;
  const { computer, footing, recipe, setupLog } = workplace;
  const { broad = false, inquiry } = probeOf(target, attempt) ?? {};
  const webSearch = broad && canSearch(agent.name);
  const search = { github, log, place: target.place, webUrl: webUrlOf(config), most: config.FACTORY_ATTACHMENTS };
  const token = await grants.issue({ ...chargedTo(inquiry, grantOf(config, target, attempt.id)), webSearch }, leaseMs);
  const [attachments, ...supplies] = await Promise.all([
    fetchImages(search, sourcesOf(target, attempt)),
    ...[supplyMemory, supplySkills, supplyConnections].map((supply) =>
      supply(services, { target, attempt, computer, token }),
    ),
  ]);
  const { files, images, prompt } = buildPacket(target, attempt, footing, { recipe, setupLog, attachments, supplies });
  const { session } = dialogue.bookmark;
  await Promise.all([computer.write(files), !session && artifacts.save(attempt.id, "prompt.md", prompt)]);

  const { model, effort } = chooseModel(config, target.settings, attempt.agent);
  const { repository } = target.place;
  const terms = { prompt, images, resultSchema: form.schema, model, effort, webSearch, token, repository };
  if (!session) return (signal) => agent.start(computer, { ...terms, signal });
  return async (signal) => {
    const conversation = await agent.resume(computer, { ...terms, signal }, session);
    await goOn(conversation, computer, seated);
    return conversation;
  };
}

async function goOn(
  conversation: Conversation,
  computer: Computer,
  { target, attempt, dialogue }: Seated,
): Promise<void> {
  const nudge = render({ template: "resume-v1", values: { packet: places.packet } });
  await dialogue.say(conversation, unheard(target, attempt), nudge).catch(async (cause) => {
    if (cause instanceof Later) throw cause;
    throw new Fault("agent_died", await computer.attach("agent").errors(), { cause });
  });
}
