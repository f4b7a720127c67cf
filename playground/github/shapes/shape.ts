import type { components } from "@octokit/openapi-types";

type Schemas = components["schemas"];
type Some<T> = T extends (infer Item)[] ? Some<Item>[] : T extends object ? { [Key in keyof T]?: Some<T[Key]> } : T;

/** The fields that matter of one of GitHub's published schemas. A field that GitHub lacks does not compile. */
export type Shape<Name extends keyof Schemas> = Some<Schemas[Name]>;
