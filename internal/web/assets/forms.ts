import { type Composer, saveDraft } from "./composer.ts";
import { parse, toast } from "./dom.ts";

/** What to do after a form; see `outcome` in call.go. */
interface Outcome {
	go?: string;
	reload?: boolean;
	editor?: string;
}

/** How many forms await their outcome, which may have text for the page that comes next. */
let pending = 0;
let destination: string | undefined;

/** Goes to another page, once no form is pending. */
export function go(url: string): void {
	destination = url;
	if (pending === 0) location.assign(url);
}

/** Returns the text of a response or, having shown the problem, undefined. */
async function request(url: string, init: RequestInit): Promise<string | undefined> {
	try {
		const response = await fetch(url, init);
		const text = await response.text();
		if (response.ok) return text;
		if (text.trim() !== "cancelled") toast(init.method === "GET" ? response.statusText : text.trim());
	} catch {
		toast("Tau cannot be reached. Is tau web still running?");
	}
	return undefined;
}

/** Posts a form, carries out the outcome, and reports whether it worked. */
export async function post(url: string, body: FormData, composer: Composer | undefined): Promise<boolean> {
	toast("");
	pending++;
	const text = await request(url, { method: "POST", body });
	pending--;
	const outcome: Outcome = text ? JSON.parse(text) : {};
	const stays = !outcome.go || outcome.go === location.pathname;
	if (outcome.editor && stays) composer?.restore(outcome.editor);
	else if (outcome.editor && outcome.go) saveDraft(outcome.go, outcome.editor);

	const next = stays ? destination : outcome.go;
	if (next) location.assign(next);
	else if (outcome.reload) location.reload();
	return text !== undefined;
}

/** Replaces an element by what the server sends, and keeps what follows it still on the screen. */
export async function load(element: HTMLElement, url: string, method: string): Promise<void> {
	const html = await request(url, { method });
	if (html === undefined) return;
	const next = element.nextElementSibling;
	const before = next?.getBoundingClientRect().top ?? 0;
	element.replaceWith(parse(html));
	next?.closest(".scroll")?.scrollBy(0, next.getBoundingClientRect().top - before);
}

/** Sends every form but the composer without leaving the page. */
export function handleForms(composer: Composer | undefined): void {
	document.addEventListener("submit", async (event) => {
		const { target: form, submitter } = event;
		// A field hides the form's property of the same name, so these read attributes.
		if (!(form instanceof HTMLFormElement) || form.getAttribute("method") !== "post" || event.defaultPrevented) return;
		event.preventDefault();
		if (form.ariaBusy || (form.dataset.confirm && !confirm(form.dataset.confirm))) return;
		form.closest("details.more")?.removeAttribute("open");
		form.ariaBusy = "true";
		const url = submitter?.getAttribute("formaction") ?? form.getAttribute("action") ?? "";
		const worked = await post(url, new FormData(form, submitter), composer);
		form.ariaBusy = null;
		if (!worked && !submitter) form.reset();
	});
	document.addEventListener("change", ({ target }) => {
		const control = target instanceof HTMLSelectElement || target instanceof HTMLInputElement;
		if (control && "submit" in target.dataset) target.form?.requestSubmit();
	});
}
