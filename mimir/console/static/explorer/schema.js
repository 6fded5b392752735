// What the explorer knows of the API: the schema by introspection, and the example operations.
import { post } from "../lib/api.js";
import { buildClientSchema, getIntrospectionQuery } from "../vendor/editor.js";

export async function loadApi() {
  const [{ data, errors }, examples] = await Promise.all([
    post({ query: getIntrospectionQuery() }),
    fetch("console/examples.json").then((response) => response.json()),
  ]);
  if (errors) throw new Error(errors[0].message);
  const types = new Map(data.__schema.types.map((type) => [type.name, type]));
  const operations = ["Query", "Mutation"].flatMap((root) =>
    types.get(root).fields.map((field) => ({ ...field, root, example: examples[field.name] })),
  );
  return { schema: buildClientSchema(data), types, operations: operations.filter(({ example }) => example) };
}

export const namedType = (type) => type.name ?? namedType(type.ofType);

export function typeText({ kind, name, ofType }) {
  if (kind === "NON_NULL") return `${typeText(ofType)}!`;
  return kind === "LIST" ? `[${typeText(ofType)}]` : name;
}

/** A value to start from for each argument that must be given. */
export function blanks(values, types) {
  const needed = values.filter((value) => value.type.kind === "NON_NULL" && value.defaultValue === null);
  return Object.fromEntries(needed.map(({ name, type }) => [name, blank(type.ofType, types)]));
}

function blank({ kind, name }, types) {
  if (kind === "LIST") return [];
  if (kind === "ENUM") return types.get(name).enumValues[0].name;
  if (kind === "INPUT_OBJECT") return blanks(types.get(name).inputFields, types);
  return { Int: 0, Float: 0, Boolean: false, JSON: {} }[name] ?? "";
}
