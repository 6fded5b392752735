// The GraphQL client. A field is named by its signature: get("task(id: String!)", { id }, "title status").
import { route } from "./router.js";
import { forget, session } from "./session.js";
import { store } from "./store.js";

const PAGE_SIZE = 1000;
export const AWAY = "The server is not answering. Check it with `mimir status`, or start it with `mimir up`.";

export class ApiError extends Error {
  constructor(message, code, field) {
    super(plainly(message, code, field));
    this.code = code;
    this.field = field
      ?.replace(/\[\d+\]/g, "")
      .split(".")
      .at(-1);
  }
}

/** The API names its arguments, as in "task.title: must not be blank." A form shows the rest beside the field. */
function plainly(message, code, field) {
  if (code === "ALREADY_EXISTS" && field === "id") return "That id is already in use. Choose another.";
  if (!field || !message.startsWith(`${field}: `)) return message;
  return message
    .slice(field.length + 2)
    .replace(/^(?:(?:string|input|list|value) should|must)/, "This must")
    .replace(/^field required/, "This must be filled in")
    .replace(/^./, (letter) => letter.toUpperCase());
}

/** What last changed, by this page's doing or anyone's: a list of `{kind, taskId}`, as in the feed of events. */
export const changes = store([]);
export const nounOf = (name) => name.match(/^[a-z]*/)[0];

let clockAhead = 0;
/** The time by the server's clock, by which leases run out. */
export const serverNow = () => Date.now() - clockAhead;

let unanswered = {};
/** A write that is sent again after a lost reply carries the same key, so that it takes effect once. */
function idempotencyKey(request) {
  if (unanswered.request !== request)
    unanswered = { request, key: crypto.getRandomValues(new Uint32Array(4)).join("-") };
  return unanswered.key;
}

/** Sends a request, and gives GraphQL's whole reply. */
export async function post(body, options = {}) {
  const { secret = session.get().secret, project = route.get().params.project, signal } = options;
  const text = JSON.stringify(body);
  const writes = /\bmutation\b/.test(body.query);
  const headers = {
    Authorization: `Bearer ${secret}`,
    "Content-Type": "application/json",
    "X-Mimir-Project": encodeURIComponent(project ?? ""),
    ...(writes && { "Idempotency-Key": idempotencyKey(text) }),
  };
  const sent = Date.now();
  try {
    const response = await fetch("graphql", { method: "POST", headers, body: text, signal });
    if (response.status === 429) {
      await new Promise((resolve) => setTimeout(resolve, 1000 * (response.headers.get("Retry-After") ?? 1)));
      return post(body, { ...options, secret, project });
    }
    const reply = await response.json();
    // Only a quick reply tells the time: a long poll's date may be that of its start.
    if (Date.now() - sent < 1000) clockAhead = sent - Date.parse(response.headers.get("Date")) || 0;
    if (writes && response.status < 500 && unanswered.request === text) unanswered = {};
    if (response.status === 401 && secret === session.get().secret) {
      forget("Your key has expired, was revoked or is not known to this server.");
    }
    return reply;
  } catch {
    throw new ApiError(AWAY, "UNAVAILABLE");
  }
}

async function call(operation, signature, variables, selection, options) {
  const [field, parameters = ""] = signature.split(/[()]/);
  const names = parameters.match(/\w+(?=:)/g);
  const declared = names ? `(${parameters.replace(/\w+:/g, "$$$&")})` : "";
  const passed = names ? `(${names.map((name) => `${name}: $${name}`)})` : "";
  const query = `${operation}${declared} { ${field}${passed} ${selection ? `{ ${selection} }` : ""} }`;
  const { data, errors } = await post({ query, variables }, options);
  if (errors) throw new ApiError(errors[0].message, errors[0].extensions?.code, errors[0].extensions?.field);
  return data[field];
}

export const get = (...request) => call("query", ...request);

/** Every item of a paged list. */
export async function all(signature, variables, selection, options) {
  const [field, parameters = ""] = signature.split(/[()]/);
  const paged = `${field}(first: Int!, after: String, ${parameters})`;
  const items = [];
  let after = null;
  do {
    const place = { first: PAGE_SIZE, after };
    const page = await get(paged, { ...place, ...variables }, `items { ${selection} } cursor`, options);
    items.push(...page.items);
    after = page.cursor;
  } while (after);
  return items;
}

/** Gives the `selection` of a mutation's result, and throws its refusal. */
export async function mutate(signature, variables, selection, options) {
  const wanted = `refusal { code field message } ${selection ? `result { ${selection} }` : ""}`;
  const { refusal, result } = await call("mutation", signature, variables, wanted, options);
  if (refusal) throw new ApiError(refusal.message, refusal.code, refusal.field);
  const kind = nounOf(signature);
  changes.set([{ kind, taskId: kind === "task" ? (variables.id ?? result?.id) : null }]);
  return result;
}
