import type { PullRequest } from "../../core/snapshot.ts";
import type { Surface, SurfaceKind, Wording } from "../../core/surface.ts";
import { render } from "../../text/render.ts";
import type { Octokit } from "../probot.ts";

export interface Site {
  octokit: Octokit;
  repository: { owner: string; repo: string };
  botLogin: string;
  /** GitHub's id for the surface, if it is known to exist. */
  id: number | undefined;
  /** Whether an earlier write may have created it without our hearing so. */
  unsure: boolean;
  /** When the run was asked for, by GitHub's clock. */
  askedAt: number;
  /** Whether the branch has work that no receipt knows of, as it does after the loss of Redis. */
  inherited?: boolean;
  /** The target's page on the dashboard, if that has an address. */
  page?: string;
}

export interface Written {
  id?: number;
  pullRequest?: PullRequest;
}

/** Makes GitHub show a surface. Safe to repeat. */
export type Writer<K extends SurfaceKind> = (site: Site, surface: Surface<K>) => Promise<Written>;

export function renderWithLink(wording: Wording, { page }: Site): string {
  const link = page ? [render({ template: "dashboard/link", values: { page } })] : [];
  return [render(wording), ...link].join("\n\n");
}
