import type { Composer } from "./composer.ts";

type Field = HTMLInputElement | HTMLTextAreaElement;

const fieldOf = (question: Element | null) => question?.querySelector<Field>("textarea, input:not([type=hidden])");

/** Makes a change to the page in which a question may come or go, and loses nothing that is being typed. */
export function keepingInput(composer: Composer | undefined, change: () => void): void {
	const focused = document.activeElement?.closest(".dock *"); // such as Stop, which goes when the run ends
	const asked = document.querySelector<HTMLElement>(".question");
	change();
	const question = document.querySelector<HTMLElement>(".question");
	if (question === asked && (!focused || focused.isConnected)) return;

	// A question that timed out or was answered elsewhere leaves its unfinished answer in the editor.
	const field = asked?.isConnected || asked?.dataset.sent ? undefined : fieldOf(asked);
	if (field && field.type !== "password" && field.value !== field.defaultValue)
		composer?.restore({ text: field.value, images: [] });

	// A question's buttons never take the focus: a key meant for the editor must not approve anything.
	if (!question) composer?.focus();
	else if (!composer?.isBeingTypedIn()) (fieldOf(question) ?? question).focus();
}
