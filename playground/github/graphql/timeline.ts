import { canSee } from "../access/caller.ts";
import { nodeId } from "../state/node-id.ts";
import type { Comment, Issue, Mention, TimelineEvent } from "../state/records.ts";
import { actorNode, labelNode } from "./actors.ts";
import { byId, connection, type Paging } from "./connection.ts";
import { type Resolvers, unimplemented, type Viewer } from "./context.ts";
import { commentNode, linkedNode } from "./issue.ts";

export interface TimelineArguments extends Paging {
  itemTypes?: string[] | null;
  since?: string | null;
}

const typeNames = {
  labeled: "LabeledEvent",
  unlabeled: "UnlabeledEvent",
  assigned: "AssignedEvent",
  unassigned: "UnassignedEvent",
  renamed: "RenamedTitleEvent",
  closed: "ClosedEvent",
  reopened: "ReopenedEvent",
  sub_issue_added: "SubIssueAddedEvent",
  sub_issue_removed: "SubIssueRemovedEvent",
  parent_issue_added: "ParentIssueAddedEvent",
  parent_issue_removed: "ParentIssueRemovedEvent",
  merged: "MergedEvent",
  ready_for_review: "ReadyForReviewEvent",
  convert_to_draft: "ConvertToDraftEvent",
  commented: "IssueComment",
  mentioned: "CrossReferencedEvent",
} as const;

const typeNameByItemType = new Map<string, string>(
  Object.values(typeNames).map((name) => [name.replace(/\B[A-Z]/g, "_$&").toUpperCase(), name]),
);

export function timelineItems(viewer: Viewer, issue: Issue, args: TimelineArguments): Resolvers {
  const wanted = args.itemTypes?.map((itemType) => {
    const name = typeNameByItemType.get(itemType);
    if (!name) throw unimplemented(viewer, `timelineItems(itemTypes: ${itemType})`);
    return name;
  });
  const mentions = issue.mentions.filter(({ source }) => canSee(viewer.caller, source.repository));
  const items = [...issue.timeline, ...issue.comments, ...mentions]
    .filter((item) => wanted?.includes(typeNameOf(item)) ?? true)
    .filter((item) => !args.since || Date.parse(item.createdAt) >= Date.parse(args.since));
  return connection(
    items,
    args,
    (item) => {
      if ("source" in item) return mentionNode(viewer, issue, item);
      return "event" in item ? eventNode(viewer, item) : commentNode(viewer, item);
    },
    byId,
  );
}

function typeNameOf(item: TimelineEvent | Comment | Mention): string {
  if ("source" in item) return typeNames.mentioned;
  return typeNames["event" in item ? item.event : "commented"];
}

function mentionNode(viewer: Viewer, issue: Issue, { id, source, actor, createdAt }: Mention): Resolvers {
  return {
    __typename: typeNames.mentioned,
    id: nodeId("E", id),
    createdAt,
    actor: actorNode(actor),
    isCrossRepository: source.repository !== issue.repository,
    source: () => linkedNode(viewer, source),
  };
}

function eventNode(viewer: Viewer, item: TimelineEvent): Resolvers {
  return {
    __typename: typeNameOf(item),
    id: nodeId("E", item.id),
    createdAt: item.createdAt,
    actor: actorNode(item.actor),
    ...("label" in item && { label: labelNode(item.label) }),
    ...("assignee" in item && { assignee: actorNode(item.assignee) }),
    ...("from" in item && { previousTitle: item.from, currentTitle: item.to }),
    ...("stateReason" in item && { stateReason: item.stateReason?.toUpperCase() ?? null }),
    ...("parent" in item && { parent: () => linkedNode(viewer, item.parent) }),
    ...("subIssue" in item && { subIssue: () => linkedNode(viewer, item.subIssue) }),
  };
}
