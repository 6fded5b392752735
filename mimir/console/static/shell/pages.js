// The table of pages. A page's module is fetched when it is first opened.
import { isPlanner } from "../lib/session.js";

const page = (group, title, icon, file, options) => ({
  group,
  title,
  icon,
  module: `../${file}.js`,
  ...options,
});

export const PAGES = new Map([
  ["board", page("Work", "Board", "kanban", "work/board")],
  ["graph", page("Work", "Graph", "workflow", "work/graph")],
  ["inbox", page("Work", "Inbox", "inbox", "work/inbox", { planners: true })],
  ["activity", page("Work", "Activity", "activity", "work/activity", { planners: true })],
  ["report", page("Work", "Report", "receipt", "work/report", { planners: true })],
  ["notes", page("Work", "Research", "book-open", "work/notes")],
  ["rules", page("Work", "Rules", "scale", "work/rules", { planners: true })],
  ["roles", page("Contexts", "Roles", "columns-3", "contexts/roles")],
  ["reductions", page("Contexts", "Reductions", "chart-column", "contexts/reductions")],
  ["conversations", page("Contexts", "Conversations", "message-square", "contexts/conversations")],
  ["files", page("Code", "Files", "folder-tree", "code/files")],
  ["impact", page("Code", "Impact", "network", "code/impact")],
  ["composer", page("Code", "Composer", "layers", "code/composer")],
  ["presets", page("Code", "Presets", "bookmark", "code/presets", { planners: true })],
  ["explorer", page("API", "Explorer", "braces", "explorer/explorer")],
]);

export const mayOpen = (entry) => !entry.planners || isPlanner();
