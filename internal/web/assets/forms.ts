import { type Composer, saveDraft } from "./composer.ts";
import { byId, closeMenus, morph, parse, toast } from "./dom.ts";

/** What to do after a form; see `outcome` in call.go. */
interface Outcome {
	go?: string;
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

/** Posts a form, and returns its outcome if it worked. */
async function post(url: string, body: FormData): Promise<Outcome | undefined> {
	toast("");
	pending++;
	const text = await request(url, { method: "POST", body });
	pending--;
	return text === undefined ? undefined : JSON.parse(text || "{}");
}

/** Posts a form, carries out the outcome, and reports whether it worked. */
export async function submit(url: string, body: FormData, composer: Composer | undefined): Promise<boolean> {
	const outcome = await post(url, body);
	const next = outcome?.go === location.pathname ? undefined : outcome?.go;
	if (outcome?.editor && next) saveDraft(next, outcome.editor);
	else if (outcome?.editor) composer?.restore(outcome.editor);
	if (next) location.assign(next);
	else if (destination) go(destination);
	return outcome !== undefined;
}

/** Brings a page's content up to date in place, which keeps the focus and the scroll position. */
export async function refresh(content: HTMLElement): Promise<void> {
	const { source } = content.dataset;
	const html = await request(source ?? location.href, { method: source ? "POST" : "GET" });
	if (html === undefined) return;
	const fresh = parse(html);
	morph(content, fresh.getElementById(content.id) ?? fresh);
	for (const form of content.querySelectorAll("form")) form.reset();
	const [recent, freshRecent] = [byId("recent", HTMLElement), fresh.getElementById("recent")];
	if (recent && freshRecent) morph(recent, freshRecent);
}

/** Replaces a button by what it names, and keeps what follows it still on the screen. */
export async function load(button: HTMLElement, url: string): Promise<void> {
	const html = await request(url, { method: "GET" });
	if (html === undefined) return;
	const next = button.nextElementSibling;
	const before = next?.getBoundingClientRect().top ?? 0;
	button.replaceWith(parse(html));
	next?.closest(".scroll")?.scrollBy(0, next.getBoundingClientRect().top - before);
}

/** Sends every form but the composer without leaving the page. */
export function handleForms(composer: Composer | undefined): void {
	// The arrow keys run through a list's choices faster than the server answers, and the last must win.
	let choosing = Promise.resolve();
	document.addEventListener("submit", (event) => {
		const { target: form, submitter } = event;
		// A field hides the form's property of the same name, so these read attributes.
		if (!(form instanceof HTMLFormElement) || form.getAttribute("method") !== "post" || event.defaultPrevented) return;
		event.preventDefault();
		const url = submitter?.getAttribute("formaction") ?? form.getAttribute("action") ?? "";
		const body = new FormData(form, submitter);
		if (!submitter) {
			choosing = choosing.then(async () => {
				if (!(await send(form, url, body, composer))) form.reset();
			});
		} else if (!form.ariaBusy && (!form.dataset.confirm || confirm(form.dataset.confirm))) {
			closeMenus();
			void send(form, url, body, composer);
		}
	});
	document.addEventListener("change", ({ target }) => {
		const control = target instanceof HTMLSelectElement || target instanceof HTMLInputElement;
		if (control && "submit" in target.dataset) target.form?.requestSubmit();
	});
}

/** Sends a form. If it is part of a page's content, that then shows what became of it. */
async function send(form: HTMLFormElement, url: string, body: FormData, composer?: Composer): Promise<boolean> {
	const content = form.closest<HTMLElement>("#content");
	const stays = content && !form.hasAttribute("data-leaves");
	form.ariaBusy = "true";
	const worked = stays ? (await post(url, body)) !== undefined : await submit(url, body, composer);
	if (worked && stays) await refresh(content);
	form.ariaBusy = null;
	return worked;
}
