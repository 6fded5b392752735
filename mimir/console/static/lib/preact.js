// Preact, with tagged templates in place of JSX so that nothing needs building.
import htm from "../vendor/htm.js";
import { h } from "../vendor/preact.js";

export { createContext, h, render } from "../vendor/preact.js";
export * from "../vendor/hooks.js";
export const html = htm.bind(h);
