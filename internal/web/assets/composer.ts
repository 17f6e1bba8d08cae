import { byId } from "./dom.ts";
import { submit } from "./forms.ts";
import { Suggestions } from "./suggestions.ts";

/** Keeps text for the editor of a page, across reloads of this tab. */
export function saveDraft(page: string, text: string): void {
	sessionStorage.setItem(`draft ${page}`, text);
}

const onTouchScreen = (): boolean => matchMedia("(pointer: coarse)").matches;

/** The editor, its images, and its keys. */
export class Composer {
	private images: File[] = [];
	private waking = false;
	private readonly suggestions: Suggestions;

	constructor(
		private readonly form: HTMLFormElement,
		private readonly editor: HTMLTextAreaElement,
	) {
		this.suggestions = new Suggestions(editor, (text) => this.setText(text));
		this.setText(sessionStorage.getItem(`draft ${location.pathname}`) ?? "");
		editor.addEventListener("input", () => {
			this.changed();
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

	setText(text: string): void {
		this.editor.value = text;
		this.changed();
	}

	/** Puts text back in front of whatever has been typed since. */
	restore(text: string): void {
		this.setText([text, this.editor.value].filter(Boolean).join("\n\n"));
		this.focus();
	}

	private changed(): void {
		this.editor.style.height = "auto";
		this.editor.style.height = `${this.editor.scrollHeight}px`;
		this.suggest();
		saveDraft(location.pathname, this.editor.value);
	}

	/** Starts the session's extensions while the user types. Sending reports any problem. */
	private async wake(): Promise<void> {
		if (this.waking || !document.querySelector("[data-asleep]") || byId("elsewhere", HTMLElement)) return;
		this.waking = true;
		await fetch("wake", { method: "POST" }).catch(() => {});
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
		const { images } = this;
		const text = this.editor.value;
		if (!text.trim() && images.length === 0) return;
		const body = new FormData(this.form, submitter);
		for (const image of images) body.append("image", image);
		this.setText("");
		this.setImages([]);
		byId("log", HTMLElement)?.scrollTo(0, Number.MAX_SAFE_INTEGER);
		if (await submit(this.form.action, body, this)) return;
		this.restore(text);
		this.setImages([...images, ...this.images]);
	}

	private acceptImages(): void {
		const add = (event: Event, files: FileList | null | undefined): void => {
			if (!files?.length) return;
			event.preventDefault();
			this.setImages([...this.images, ...files]);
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

	private setImages(images: File[]): void {
		this.images = images;
		const chips = images.map((image) => {
			const chip = document.createElement("button");
			chip.type = "button";
			chip.textContent = `${image.name} ×`;
			chip.ariaLabel = `Remove ${image.name}`;
			chip.onclick = () => this.setImages(this.images.filter((other) => other !== image));
			return chip;
		});
		byId("attachments", HTMLElement)?.replaceChildren(...chips);
	}
}
