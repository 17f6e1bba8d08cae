import { call } from "./access.ts";
import { byId, toast } from "./dom.ts";
import { blank, type Draft, loadDraft, merge, ownerIn, saveDraft } from "./draft.ts";
import { submit } from "./forms.ts";
import { Suggestions } from "./suggestions.ts";

const onTouchScreen = (): boolean => matchMedia("(pointer: coarse)").matches;

/** The editor, its images, and its keys. */
export class Composer {
	private images: File[] = [];
	private waking = false;
	private owner = ownerIn(document);
	/** Names the owners whose drafts have changed. Tabs of one session show one draft, so none overwrites another's. */
	private readonly otherTabs = new BroadcastChannel("drafts");
	private readonly suggestions: Suggestions;

	constructor(
		private readonly form: HTMLFormElement,
		private readonly editor: HTMLTextAreaElement,
		draft: Draft,
	) {
		this.suggestions = new Suggestions(editor, (text) => this.change({ text }));
		this.show(draft);
		this.otherTabs.onmessage = async ({ data }: MessageEvent<string>) => {
			if (data === this.owner) this.show(await loadDraft(data));
		};
		editor.addEventListener("input", () => {
			this.change({ text: editor.value });
			void this.wake();
		});
		editor.addEventListener("keydown", (event) => this.key(event));
		form.addEventListener("submit", (event) => {
			event.preventDefault();
			void this.send(event.submitter);
		});
		this.acceptImages();
		if (!onTouchScreen()) this.focus(); // where it would bring up the keyboard
	}

	focus(): void {
		this.editor.focus();
	}

	suggest(): void {
		this.suggestions.update();
	}

	isBeingTypedIn(): boolean {
		return document.activeElement === this.editor && this.editor.value !== "";
	}

	/** Puts a draft back in front of whatever has been typed and attached since. */
	restore(draft: Draft): void {
		if (!draft.text && draft.images.length === 0) return;
		this.change(merge(draft, this.draft()));
		if (!document.activeElement?.closest(".question")) this.focus();
	}

	/** Moves the stored draft from the project to the session, once the conversation has begun. */
	followOwner(): void {
		const [old, owner] = [this.owner, ownerIn(document)];
		if (owner === old || owner !== location.pathname) return;
		this.save(blank);
		this.owner = owner;
		this.save(this.draft());
	}

	private draft(): Draft {
		return { text: this.editor.value, images: this.images };
	}

	private change(parts: Partial<Draft>): void {
		this.show(parts);
		this.save(parts);
	}

	private save(parts: Partial<Draft>): void {
		const { owner } = this;
		saveDraft(owner, parts).then(
			() => this.otherTabs.postMessage(owner),
			(error: unknown) => toast(`The browser cannot keep this draft, so leaving the page would lose it. ${error}`),
		);
	}

	private show({ text, images }: Partial<Draft>): void {
		if (images) this.showImages(images);
		if (text === undefined) return;
		if (text !== this.editor.value) this.editor.value = text; // Setting it moves the caret.
		this.editor.style.height = "auto";
		this.editor.style.height = `${this.editor.scrollHeight}px`;
		this.suggest();
	}

	/** Starts the session's extensions while the user types. Sending reports any problem. */
	private async wake(): Promise<void> {
		if (this.waking || !document.querySelector("[data-asleep]") || byId("elsewhere", HTMLElement)) return;
		this.waking = true;
		await call("wake", { method: "POST" }).catch(() => {});
		this.waking = false;
	}

	private key(event: KeyboardEvent): void {
		if (event.isComposing || this.suggestions.key(event) || event.key !== "Enter" || event.shiftKey) return;
		// A keyboard on a screen has no Shift+Enter, so there Enter makes a new line.
		if (onTouchScreen()) return;
		event.preventDefault();
		this.form.requestSubmit(event.altKey ? byId("later", HTMLElement) : undefined);
	}

	private async send(submitter: HTMLElement | null): Promise<void> {
		const draft = this.draft();
		if (!draft.text.trim() && draft.images.length === 0) return;
		const body = new FormData(this.form, submitter);
		for (const image of draft.images) body.append("image", image);
		this.change(blank);
		byId("log", HTMLElement)?.scrollTo(0, Number.MAX_SAFE_INTEGER);
		const sending = new AbortController();
		// Images can take long to upload, and until then they are nowhere else.
		if (draft.images.length > 0)
			addEventListener("beforeunload", (event) => event.preventDefault(), { signal: sending.signal });
		if (!(await submit(this.form.action, body, this))) this.restore(draft);
		sending.abort();
	}

	private acceptImages(): void {
		const add = (event: Event, files: FileList | null | undefined): void => {
			if (!files?.length) return;
			event.preventDefault();
			this.change({ images: [...this.images, ...files] });
		};
		this.editor.addEventListener("paste", (event) => add(event, event.clipboardData?.files));
		document.addEventListener("dragover", (event) => event.preventDefault());
		document.addEventListener("drop", (event) => add(event, event.dataTransfer?.files));
		const picker = byId("picker", HTMLInputElement);
		byId("attach", HTMLElement)?.addEventListener("click", () => picker?.click());
		picker?.addEventListener("change", (event) => {
			add(event, picker.files);
			picker.value = "";
		});
	}

	private showImages(images: File[]): void {
		this.images = images;
		const list = byId("attachments", HTMLElement);
		for (const preview of list?.querySelectorAll("img") ?? []) URL.revokeObjectURL(preview.src);
		const chips = images.map((image) => {
			const chip = document.createElement("button");
			chip.type = "button";
			chip.append(Object.assign(new Image(), { src: URL.createObjectURL(image), alt: "" }), `${image.name} ×`);
			chip.ariaLabel = `Remove ${image.name}`;
			chip.onclick = () => this.change({ images: this.images.filter((other) => other !== image) });
			return chip;
		});
		list?.replaceChildren(...chips);
	}
}
