// What a change to a task or a rule touches, shown before it is saved.
import { get } from "../lib/api.js";
import { html } from "../lib/preact.js";
import { AskFirst } from "../ui/overlays.js";
import { TaskList } from "./tasks.js";

const GROUPS = {
  finished: "Finished under the old text. The inbox will offer to reopen these",
  underWay: "Started under the old text. Their agents will be told",
  builtOn: "Built on the finished ones",
};

/** For a form's `onSubmit`: throws a question if a batch's `operation` would touch a task other than `besides`. */
export async function askIfTouching(operation, action, besides) {
  const fields = Object.keys(GROUPS);
  const request = [
    "batchPreview(operations: [OperationInput!]!)",
    { operations: [operation] },
    fields.join(" "),
  ];
  // A change that is refused touches nothing, and saving it says why, beside the field.
  const touched = await get(...request).catch((error) => {
    if (error.code === "UNAVAILABLE") throw error;
  });
  const groups = fields.filter((field) => touched?.[field].some((id) => id !== besides));
  if (!groups.length) return;
  const list = (field) => html`<h3>${GROUPS[field]}</h3><${TaskList} ids=${touched[field]} />`;
  throw new AskFirst(`${action} anyway`, groups.map(list));
}
