import { fetchPage, plainPage, showImage } from "./access.ts";
import { Composer } from "./composer.ts";
import { byId, closeMenus } from "./dom.ts";
import { blank, type Draft, draftFor } from "./draft.ts";
import { follow } from "./events.ts";
import { download, handleForms, load, refresh, unreachable } from "./forms.ts";
import { handleKey } from "./keys.ts";

function start(draft: Draft): void {
	const editor = byId("editor", HTMLTextAreaElement);
	const composer = editor?.form ? new Composer(editor.form, editor, draft) : undefined;
	handleForms(composer);

	const board = byId("board", HTMLElement);
	if (board?.dataset.events) follow(board.dataset.events, composer);

	const content = byId("content", HTMLElement);
	if (content?.dataset.source) void refresh(content);
	for (const image of document.querySelectorAll<HTMLImageElement>("img[data-src]")) void showImage(image);

	document.addEventListener("keydown", handleKey);
	document.addEventListener("click", (event) => {
		const { target } = event;
		if (!(target instanceof Element)) return;
		if (target instanceof HTMLElement && target.dataset.load) void load(target, target.dataset.load);
		// A fold whose content is not on the page yet fetches it when it opens.
		if (!target.closest("a"))
			target.closest("summary")?.parentNode?.querySelector<HTMLElement>("summary + [data-load]")?.click();
		const link = target.closest<HTMLAnchorElement>("a[download]");
		if (link) {
			event.preventDefault();
			void download(link.href);
		}
		closeMenus(link ? undefined : target);
	});
}

// The page goes in only once all is at hand, so that it never shows without working.
if (document.body.matches(".loader")) {
	const page = await fetchPage().catch(() => plainPage(unreachable));
	const draft = page.getElementById("composer") ? await draftFor(page).catch(() => blank) : blank;
	document.title = page.title;
	document.body = page.body;
	start(draft);
}
