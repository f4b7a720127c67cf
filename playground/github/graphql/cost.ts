import { type DocumentNode, type FieldNode, Kind, type SelectionSetNode, valueFromASTUntyped } from "graphql";
import { failure } from "./context.ts";

const mostNodes = 500_000;

/** Prices a query by GitHub's formula before it runs, and refuses the pages that GitHub refuses. */
export function costOf(document: DocumentNode, root: SelectionSetNode, variables: Record<string, unknown>): number {
  let requests = 0;
  let nodes = 0;

  function visit(selections: SelectionSetNode | undefined, parents: number): void {
    for (const field of fieldsOf(document, selections)) {
      const isPaged = fieldsOf(document, field.selectionSet).some(({ name }) =>
        ["nodes", "edges"].includes(name.value),
      );
      const size = pageSize(field, variables, isPaged);
      if (size) requests += parents;
      nodes += parents * (size ?? 0);
      visit(field.selectionSet, parents * (size ?? 1));
    }
  }

  visit(root, 1);
  if (nodes > mostNodes) {
    throw failure(
      "MAX_NODE_LIMIT_EXCEEDED",
      `This query requests up to ${nodes} possible nodes which exceeds the maximum limit of 500,000.`,
    );
  }
  return Math.max(1, Math.round(requests / 100));
}

function fieldsOf(document: DocumentNode, set: SelectionSetNode | undefined): FieldNode[] {
  return (set?.selections ?? []).flatMap((selection) => {
    if (selection.kind === Kind.FIELD) return [selection];
    if (selection.kind === Kind.INLINE_FRAGMENT) return fieldsOf(document, selection.selectionSet);
    const fragments = document.definitions.filter((definition) => definition.kind === Kind.FRAGMENT_DEFINITION);
    return fieldsOf(document, fragments.find(({ name }) => name.value === selection.name.value)?.selectionSet);
  });
}

function pageSize(field: FieldNode, variables: Record<string, unknown>, required: boolean): number | undefined {
  const name = `the \`${field.name.value}\` connection`;
  const [size, second] = (field.arguments ?? [])
    .filter((argument) => ["first", "last"].includes(argument.name.value))
    .map((argument) => valueFromASTUntyped(argument.value, variables))
    .filter((value) => typeof value === "number");

  if (size === undefined && required) {
    throw failure(
      "MISSING_PAGINATION_BOUNDARIES",
      `You must provide a \`first\` or \`last\` value to properly paginate ${name}.`,
    );
  }
  if (second !== undefined) {
    throw failure("INVALID_PAGINATION", `Passing both \`first\` and \`last\` to paginate ${name} is not supported.`);
  }
  if (size !== undefined && (size < 1 || size > 100)) {
    throw failure(
      "EXCESSIVE_PAGINATION",
      `Requesting ${size} records on ${name} is outside the limit of 1 to 100 records.`,
    );
  }
  return size;
}
