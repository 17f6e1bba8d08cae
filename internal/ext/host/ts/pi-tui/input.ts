import type { Component, Focusable } from "./component.ts";
import { Field } from "./field.ts";
import { cells, padToWidth, type Style } from "./text.ts";

export interface InputOptions {
	prompt?: string;
	placeholder?: string;
	placeholderStyle?: Style;
}

/** A one-line text field. */
export class Input implements Component, Focusable {
	focused = false;
	declare onSubmit?: (value: string) => void;
	declare onEscape?: () => void;
	readonly #options: InputOptions;
	readonly #field = new Field(({ type, text }) => (type === "submit" ? this.onSubmit?.(text) : this.onEscape?.()));

	constructor(options: InputOptions = {}) {
		this.#options = options;
	}

	getValue(): string {
		return this.#field.text;
	}

	setValue(text: string): void {
		this.#field.change("inputText", { text });
	}

	handleInput(text: string): void {
		this.#field.change("inputKey", { text });
	}

	/** Takes no mouse events, but subclasses pass theirs on. */
	handleMouse(): undefined {}

	invalidate(): void {}

	render(width: number): string[] {
		const { prompt = "> ", placeholder: hint, placeholderStyle } = this.#options;
		const placeholder = hint && (placeholderStyle?.(hint) ?? hint);
		const lines = this.#field.read("inputView", {
			width: cells(width),
			focused: this.focused,
			prompt,
			placeholder,
		});
		return lines.map((line) => padToWidth(line, width));
	}
}
