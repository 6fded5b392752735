// People's and agents' text. Markdown is parsed to tokens, and only the elements below are ever made from them.
import { h, html, useMemo, useState } from "../lib/preact.js";
import { Marked } from "../vendor/marked.js";

const LONGEST_MARKDOWN = 100_000; // characters; parsing more would stall the page
const WEB_ADDRESS = /^(https?:\/\/|mailto:)/i;
const CODE_LIKE = /^(__\w+__$|\*+[./])/; // `__init__.py` and `src/*.py, lib/*.py` are not emphasis

// With no tokenizer for HTML, `List<String>` and `<script>` are text like any other.
const parser = new Marked({ breaks: true, tokenizer: { html() {}, tag() {} } });

const within = (tag) => (token) => h(tag, null, draw(token.tokens));
const stressed = (tag) => (token) => (CODE_LIKE.test(token.raw) ? token.raw : within(tag)(token));
const cells = (tag, row) => h("tr", null, row.map(within(tag)));
const ELEMENTS = {
  space: () => null,
  br: () => h("br"),
  hr: () => h("hr"),
  paragraph: within("p"),
  blockquote: within("blockquote"),
  strong: stressed("strong"),
  em: stressed("em"),
  del: within("del"),
  heading: (token) => h(`h${Math.min(token.depth + 2, 6)}`, null, draw(token.tokens)),
  text: (token) => (token.tokens ? draw(token.tokens) : token.text),
  escape: (token) => token.text,
  codespan: (token) => h("code", null, token.text),
  code: (token) => h("pre", null, token.text),
  checkbox: (token) => (token.checked ? "☑ " : "☐ "),
  list: (token) =>
    h(token.ordered ? "ol" : "ul", { start: token.start || null }, token.items.map(within("li"))),
  table: ({ header, rows }) =>
    html`<table><thead>${cells("th", header)}</thead><tbody>${rows.map((row) => cells("td", row))}</tbody></table>`,
  link: ({ href, tokens, raw }) =>
    WEB_ADDRESS.test(href)
      ? html`<a class="link" href=${href} title=${href} target="_blank" rel="noopener noreferrer">${draw(tokens)}</a>`
      : raw,
};

/** Any other token, such as a picture, is shown as it was written. */
const draw = (tokens) => tokens.map((token) => (ELEMENTS[token.type] ?? (({ raw }) => raw))(token));

function markdown(text) {
  try {
    return text.length <= LONGEST_MARKDOWN && draw(parser.lexer(text));
  } catch {
    return false; // nested too deeply
  }
}

/** Markdown, or with `plain` the text as it was written. The rest of a long one is drawn on request. */
export function Prose({ text, limit = 4000, plain }) {
  const [whole, setWhole] = useState(false);
  const cut = !whole && text.length > limit * 1.2;
  const shown = cut ? `${text.slice(0, limit).trimEnd()}… ` : text;
  const formatted = useMemo(() => !plain && markdown(shown), [shown, plain]);
  return html`
    <div class="prose ${formatted ? "markdown" : ""}">
      ${formatted || shown}
      ${cut && html`<button type="button" class="link" onClick=${() => setWhole(true)}>Show all</button>`}
    </div>`;
}
