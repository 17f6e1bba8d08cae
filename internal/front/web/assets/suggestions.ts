import { byId } from "./dom.ts";

/** The list of slash commands that match what is in the editor. */
export class Suggestions {
	private readonly list = byId("commands", HTMLElement);
	private matches: HTMLElement[] = [];
	private chosen = 0;

	constructor(
		private readonly editor: HTMLTextAreaElement,
		private readonly setText: (text: string) => void,
	) {
		this.list?.addEventListener("click", ({ target }) => {
			if (target instanceof Element) this.accept(target.closest<HTMLElement>("[data-name]") ?? undefined);
		});
	}

	update(): void {
		const typed = this.editor.value;
		const options = [...(this.list?.querySelectorAll<HTMLElement>("[data-name]") ?? [])];
		this.matches = options.filter(({ dataset }) => typed.startsWith("/") && dataset.name?.includes(typed.slice(1)));
		for (const option of options) option.hidden = !this.matches.includes(option);
		const exact = this.matches.findIndex(({ dataset }) => dataset.name === typed);
		const prefix = this.matches.findIndex(({ dataset }) => dataset.name?.startsWith(typed));
		this.choose(exact >= 0 ? exact : Math.max(prefix, 0));
	}

	/** Handles a key and reports whether it was for the list. */
	key(event: KeyboardEvent): boolean {
		const option = this.matches[this.chosen];
		if (!option || event.shiftKey) return false;
		const completes = event.key === "Tab" || (event.key === "Enter" && option.dataset.name !== this.editor.value);
		if (event.key === "ArrowDown" || event.key === "ArrowUp") {
			this.choose((this.chosen + (event.key === "ArrowUp" ? this.matches.length - 1 : 1)) % this.matches.length);
		} else if (completes) {
			this.accept(option);
		} else if (event.key === "Escape") {
			this.matches = [];
			this.choose(0);
		} else {
			return false;
		}
		event.preventDefault();
		return true;
	}

	private choose(index: number): void {
		this.chosen = index;
		if (this.list) this.list.hidden = this.matches.length === 0;
		for (const [i, option] of this.matches.entries()) option.ariaSelected = String(i === index);
		this.editor.setAttribute("aria-activedescendant", this.matches[index]?.id ?? "");
		this.matches[index]?.scrollIntoView({ block: "nearest" });
	}

	private accept(option: HTMLElement | undefined): void {
		if (option) this.setText(`${option.dataset.name} `);
		this.editor.focus();
	}
}
