import { Container, getKeybindings, hyperlink, Input, Text, type TUI } from "../pi-tui/index.ts";
import { Dialog } from "./dialogs.ts";
import { colored, theme } from "./theme.ts";

/** The steps of a sign-in, as an extension's own flow reports them. */
export class LoginDialogComponent extends Dialog<Container> {
	readonly #tui: TUI;
	readonly #controller = new AbortController();
	#input: Input | undefined;

	constructor(
		tui: TUI,
		providerId: string,
		onComplete: (success: boolean, message?: string) => void,
		name = providerId,
		title = `Sign in to ${name}`,
	) {
		super(title, new Container(), () => this.#controller.abort());
		this.#tui = tui;
		this.signal.addEventListener("abort", () => onComplete(false, "Login cancelled"));
	}

	get signal(): AbortSignal {
		return this.#controller.signal;
	}

	showAuth(url: string, instructions = ""): void {
		this.showDetails([theme.fg("accent", hyperlink(url, url)), instructions]);
	}

	showDeviceCode({ verificationUri, userCode }: { verificationUri: string; userCode: string }): void {
		this.showAuth(verificationUri, `Enter the code ${theme.bold(userCode)} there.`);
	}

	showDetails(lines: string[]): void {
		this.body.clear();
		for (const line of lines) this.#say(line);
	}

	showInfo(message: string, links: readonly { url: string; label?: string }[] = []): void {
		this.#say(message);
		for (const { url, label } of links) this.#say(theme.fg("accent", hyperlink(label ? `${label}: ${url}` : url, url)));
	}

	showWaiting(message: string): void {
		this.showProgress(message);
	}

	showProgress(message: string): void {
		this.#say(theme.fg("dim", message));
	}

	showManualInput(prompt: string): Promise<string> {
		return this.showPrompt(prompt);
	}

	showPrompt(message: string, placeholder?: string): Promise<string> {
		const input = new Input({ placeholder, placeholderStyle: colored("dim") });
		input.focused = true;
		this.#input = input;
		this.#say(message);
		this.body.addChild(input);
		return new Promise((resolve, reject) => {
			this.signal.addEventListener("abort", () => reject(new Error("Login cancelled")));
			input.onSubmit = (value) => {
				this.body.removeChild(input);
				this.#input = undefined;
				resolve(value);
			};
		});
	}

	override handleInput(data: string): void {
		if (getKeybindings().matches(data, "tui.select.cancel")) this.#controller.abort();
		else this.#input?.handleInput(data);
	}

	#say(text: string): void {
		this.body.addChild(new Text(text, 1, 0));
		this.#tui.requestRender();
	}
}
