import { Composer } from "./composer.ts";
import { byId } from "./dom.ts";
import { follow } from "./events.ts";
import { handleForms, load } from "./forms.ts";

const editor = byId("editor", HTMLTextAreaElement);
const composer = editor?.form ? new Composer(editor.form, editor) : undefined;
handleForms(composer);

const board = byId("board", HTMLElement);
if (board?.dataset.events) follow(board.dataset.events, composer);

for (const element of document.querySelectorAll<HTMLElement>("[data-inspect]")) {
	void load(element, element.dataset.inspect ?? "", "POST");
}

document.addEventListener("click", ({ target }) => {
	if (!(target instanceof HTMLElement)) return;
	if (target.dataset.load) void load(target, target.dataset.load, "GET");
	closeMenus((menu) => !menu.contains(target));
});

// Escape undoes the innermost thing: a menu, then a question, then the run.
document.addEventListener("keydown", (event) => {
	if (event.key !== "Escape" || event.defaultPrevented || closeMenus(() => true)) return;
	if (document.querySelector(":popover-open")) return;
	document.querySelector<HTMLElement>(".question [name=dismiss], #stop")?.click();
});

function closeMenus(chosen: (menu: Element) => boolean): boolean {
	const menus = [...document.querySelectorAll("details.more[open]")].filter(chosen);
	for (const menu of menus) menu.removeAttribute("open");
	return menus.length > 0;
}
