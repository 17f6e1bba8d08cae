import { closeMenus } from "./dom.ts";

/** Handles the keys that work on every page. */
export function handleKey(event: KeyboardEvent): void {
	const { key, target } = event;
	if (event.defaultPrevented || event.isComposing || event.altKey) return;
	if (event.ctrlKey || event.metaKey) {
		if (key === "v" && target instanceof Element && target.matches(".question")) focusField();
		return;
	}
	if (key === "Enter" && event.repeat && target instanceof Element && target.matches(".question :not(textarea)")) {
		event.preventDefault(); // It was pressed for the question before.
	} else if (key === "Escape") {
		if (!event.repeat) backOut(); // A key that is held would go on to the next question, and then stop the run.
	} else if (!(target instanceof HTMLElement) || target.matches("textarea, select, input:not([type=checkbox])")) {
		return;
	} else if (key === "ArrowDown" || key === "ArrowUp") {
		if (step(target, key === "ArrowDown" ? 1 : -1)) event.preventDefault();
	} else if (/^\S$/u.test(key)) {
		focusField();
	}
}

/** Moves to the page's main field, in which the key that is down then lands. */
function focusField(): void {
	document.querySelector<HTMLElement>("#editor, [type=search]")?.focus();
}

/** Undoes the innermost thing: a menu, then a question, then the run. */
function backOut(): void {
	if (closeMenus() || document.querySelector(":popover-open")) return;
	document.querySelector<HTMLElement>(".question [name=dismiss], #stop")?.click();
}

/** Moves the focus within a list, whose `data-arrows` selects its rows. It reports whether there is one. */
function step(from: HTMLElement, by: number): boolean {
	const list = from.closest<HTMLElement>("[data-arrows]");
	if (!list?.dataset.arrows) return false;
	const rows = [...list.querySelectorAll<HTMLElement>(list.dataset.arrows)];
	const current = rows.findLastIndex((row) => !(row.compareDocumentPosition(from) & Node.DOCUMENT_POSITION_PRECEDING));
	rows[current + by]?.focus();
	return true;
}
