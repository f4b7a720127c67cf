import { z } from "zod";
import { StrictDecision, sizes } from "../core/inquiry/decision.ts";
import type { Supervision } from "../core/inquiry/supervision.ts";
import { withoutHidden } from "../text/hidden.ts";
import { render } from "../text/render.ts";
import type { Question } from "./ask.ts";
import { exhibits, subjectOf } from "./inquiry-context.ts";
import { visibleSteer } from "./packet.ts";

/** The file in `prompts/`. A change of meaning gets a new version. */
const promptName = "supervise-v1";

const schema: Record<string, unknown> = z.toJSONSchema(StrictDecision);

interface Surroundings {
  repository: string;
  /** The connected systems that the repository may use. */
  connections: { name: string; kind: string; description: string }[];
}

export function questionFor({ dossier, flaw }: Supervision, surroundings: Surroundings): Question {
  const values = {
    ...dossier,
    ...surroundings,
    ...sizes[dossier.kind],
    charge: dossier.kind === "plan" ? "a plan" : "an investigation",
    issue: subjectOf(dossier),
    question: withoutHidden(dossier.question),
    steers: dossier.steers.map(visibleSteer),
    evidence: exhibits(dossier.evidence),
    flaw,
  };
  return { prompt: render({ template: promptName, values }), name: "decision", schema };
}
