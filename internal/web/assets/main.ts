import { Composer } from "./composer.ts";
import { byId, closeMenus } from "./dom.ts";
import { follow } from "./events.ts";
import { handleForms, load, refresh } from "./forms.ts";
import { handleKey } from "./keys.ts";

const editor = byId("editor", HTMLTextAreaElement);
const composer = editor?.form ? new Composer(editor.form, editor) : undefined;
handleForms(composer);

const board = byId("board", HTMLElement);
if (board?.dataset.events) follow(board.dataset.events, composer);

const content = byId("content", HTMLElement);
if (content?.dataset.source) void refresh(content);

document.addEventListener("keydown", handleKey);
document.addEventListener("click", ({ target }) => {
	if (!(target instanceof Element)) return;
	if (target instanceof HTMLElement && target.dataset.load) void load(target, target.dataset.load);
	closeMenus(target);
});
