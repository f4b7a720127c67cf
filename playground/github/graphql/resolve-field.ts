import { defaultFieldResolver, type GraphQLResolveInfo } from "graphql";
import { type Resolvers, unimplemented, type Viewer } from "./context.ts";

const pagingArguments = ["first", "last", "after", "before"];

/** What each connection understands besides paging. */
const filters: Record<string, string[]> = {
  issues: ["states", "labels", "orderBy", "filterBy"],
  pullRequests: ["states", "labels", "orderBy", "headRefName", "baseRefName"],
  reviews: ["states"],
  timelineItems: ["itemTypes", "since"],
};

/** What is not implemented is an error, never a silent null or an ignored filter. */
export function resolveField(source: Resolvers, args: object, viewer: Viewer, info: GraphQLResolveInfo): unknown {
  const field = `${info.parentType.name}.${info.fieldName}`;
  if (!(info.fieldName in source)) throw unimplemented(viewer, field);

  const given = info.fieldNodes[0]?.arguments?.map(({ name }) => name.value) ?? [];
  const isConnection = given.some((name) => pagingArguments.includes(name));
  const unknown = given.find((name) => !pagingArguments.includes(name) && !filters[info.fieldName]?.includes(name));
  if (isConnection && unknown) throw unimplemented(viewer, `${field}(${unknown})`);
  return defaultFieldResolver(source, args, viewer, info);
}
