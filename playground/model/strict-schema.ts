type Schema = Record<string, unknown>;

const unsupported: readonly string[] = [
  "allOf",
  "oneOf",
  "not",
  "if",
  "then",
  "else",
  "dependentRequired",
  "dependentSchemas",
  "propertyNames",
  "uniqueItems",
];

/** Why the API would refuse this schema for strict structured output. Empty if it would not. */
export function strictSchemaErrors(schema: Schema): string[] {
  if (schema.type !== "object") return ['#: the root must have type "object"'];
  return errorsAt("#", schema);
}

function errorsAt(path: string, schema: Schema): string[] {
  const own = ownErrors(schema).map((error) => `${path}: ${error}`);
  return [...own, ...children(schema).flatMap(([name, child]) => errorsAt(`${path}/${name}`, child))];
}

function ownErrors(schema: Schema): string[] {
  const errors = unsupported.filter((keyword) => keyword in schema).map((keyword) => `${keyword} is not permitted`);
  const types = [schema.type].flat();
  if (!(schema.type || schema.anyOf || schema.$ref)) errors.push("a schema must have a type");
  if (types.includes("array") && !schema.items) errors.push("an array must have items");
  if (!types.includes("object")) return errors;

  if (schema.additionalProperties !== false) errors.push("additionalProperties must be false");
  const required = [schema.required].flat();
  const optional = Object.keys(schema.properties ?? {}).filter((name) => !required.includes(name));
  return [...errors, ...optional.map((name) => `${name} must be in required`)];
}

function children(schema: Schema): Array<[string, Schema]> {
  const named = ["properties", "$defs", "anyOf"].flatMap((keyword) =>
    Object.entries(schema[keyword] ?? {}).map(([name, child]): [string, Schema] => [
      `${keyword}/${name}`,
      child as Schema,
    ]),
  );
  return schema.items ? [...named, ["items", schema.items as Schema]] : named;
}
