// From the address and the key to a page: sign in, choose the project, follow its events.
import { AWAY, all, get } from "../lib/api.js";
import { follow, online, useLoad } from "../lib/live.js";
import { html, useEffect, useErrorBoundary, useLayoutEffect } from "../lib/preact.js";
import { amend, link, route } from "../lib/router.js";
import { forget, me, session } from "../lib/session.js";
import { Button } from "../ui/basics.js";
import { Overlays } from "../ui/overlays.js";
import { Empty, Loaded, Notice } from "../ui/states.js";
import { forgetSummaries } from "../work/summaries.js";
import { TaskDrawer } from "../work/task.js";
import { PAGES, mayOpen } from "./pages.js";
import { Sidebar } from "./sidebar.js";
import { Redeem, SignIn } from "./sign-in.js";

const ANY_PROJECT = { project: "" };

export function App() {
  const { secret, reason } = session.use();
  const { page, params } = route.use();
  if (params.ticket) return html`<${Redeem} key=${params.ticket} ticket=${params.ticket} />`;
  if (!secret) return html`<${SignIn} reason=${reason} />`;
  return html`<${SignedIn} key=${secret} page=${page} params=${params} />`;
}

async function identify() {
  const [key, projects] = await Promise.all([
    get("me", {}, "id name role project", ANY_PROJECT),
    all("projects", {}, "id", ANY_PROJECT),
  ]);
  me.set(key);
  return projects.map((project) => project.id);
}

function SignedIn({ page, params }) {
  const state = useLoad(identify, [], ["project", "plan"]);
  const own = me.get()?.project;
  useEffect(() => {
    const projects = state.data;
    if (!projects || params.project) return;
    amend({ project: own ?? (projects.includes("default") ? "default" : (projects[0] ?? "default")) });
  }, [state.data, params.project]);

  function draw(projects) {
    if (own && own !== params.project) {
      return html`
        <${Empty} icon="lock" title="This link is to another project"
          advice="Your key opens ${own}, not ${params.project}.">
          <${Button} kind="primary" href=${link("board", { project: own })}>Go to ${own}<//>
          <${Button} onClick=${() => forget()}>Use another key<//>
        <//>`;
    }
    return html`<${Project} key=${params.project} projects=${projects} page=${page} params=${params} />`;
  }
  return html`<${Loaded} state=${params.project || state.error ? state : {}}>${draw}<//>`;
}

function Project({ projects, page, params }) {
  const state = useLoad(
    () => get("progress", {}, "cursor needsPm proposed awaitingApproval"),
    [],
    ["task", "plan"],
  );
  const connected = online.use();
  useLayoutEffect(() => forgetSummaries, []);
  // Pages load only once the feed's place is known, so that no change falls between the two.
  useEffect(() => state.data && follow(state.data.cursor), [Boolean(state.data)]);
  useEffect(() => {
    document.title = `${PAGES.get(page)?.title ?? "Not found"} · ${params.project} · Mimir`;
  }, [page]);
  return html`
    <div class="app">
      <${Sidebar} projects=${projects} progress=${state.data} page=${page} project=${params.project} />
      <main id="main" tabindex="-1">
        ${
          !connected &&
          html`
          <${Notice} tone="warn" text="The server is not answering, so this may be out of date. \`mimir up\` starts it." />`
        }
        <${Loaded} state=${state}>${() => html`<${Content} key=${page} page=${page} params=${params} />`}<//>
      </main>
      ${params.task && state.data && html`<${TaskDrawer} id=${params.task} tab=${params.tab} />`}
      <${Overlays} />
    </div>`;
}

function Content({ page, params }) {
  const entry = PAGES.get(page);
  const [fault] = useErrorBoundary((error) => reportError(error));
  const code = useLoad(async () => entry && import(entry.module), []);
  if (!entry)
    return html`<${Empty} icon="search" title="There is no such page" advice="Choose one from the menu." />`;
  if (!mayOpen(entry)) {
    return html`<${Empty} icon="lock" title="This page is the PM's" advice="Sign in with a PM's or an admin's key." />`;
  }
  // A browser remembers that a module failed, so only a reload tries again.
  const error = fault ?? (code.error && new Error(AWAY));
  return html`
    <${Loaded} state=${error ? { error, retry: () => location.reload() } : code}>${(module) => html`<${module.default} params=${params} />`}<//>`;
}
