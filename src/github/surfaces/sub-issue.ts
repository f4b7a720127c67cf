import type { Surface } from "../../core/surface.ts";
import type { Site, Written } from "./writer.ts";

export async function writeSubIssue(_site: Site, _surface: Surface<"sub-issue">): Promise<Written> {
  throw new Error("Not written yet");
}

export async function writeLink(_site: Site, _surface: Surface<"link">): Promise<Written> {
  throw new Error("Not written yet");
}
